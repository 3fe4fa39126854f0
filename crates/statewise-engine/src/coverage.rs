//! What a run covered of the design, and apart from that, which representation states it saw.

use std::collections::BTreeSet;

/// Names, each with how often a checked step met it.
pub type Counts = Vec<(String, u64)>;

/// Covering a design says nothing about the program's own states, so the two are kept apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The design's states.
    pub states: Counts,
    /// The design's transitions.
    pub transitions: Counts,
    /// The program's representation states.
    pub representation: Counts,
    /// The moves that were seen between representation states, where they are recorded.
    pub moves: BTreeSet<Move>,
}

/// A step from one representation state to another of its group.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// The group.
    pub group: String,
    /// The state before, with the operation. A move from reset has none.
    pub from: Option<(String, String)>,
    /// The state after.
    pub to: String,
}

/// The names in `counts` that were never met.
fn missed(counts: &Counts) -> Vec<&str> {
    counts.iter().filter(|(_, count)| *count == 0).map(|(name, _)| name.as_str()).collect()
}

impl Coverage {
    /// Adds what `other` covered of the same design.
    pub fn merge(&mut self, other: Coverage) {
        for (totals, counts) in [
            (&mut self.states, other.states),
            (&mut self.transitions, other.transitions),
            (&mut self.representation, other.representation),
        ] {
            totals.iter_mut().zip(counts).for_each(|((_, total), (_, count))| *total += count);
        }
        self.moves.extend(other.moves);
    }

    /// The design's states and transitions that were never met.
    pub fn gaps(&self) -> [Vec<&str>; 2] {
        [missed(&self.states), missed(&self.transitions)]
    }

    /// The representation states that were never seen.
    pub fn unseen(&self) -> Vec<&str> {
        missed(&self.representation)
    }

    /// The moves as a Mermaid state diagram, which is a start for a design.
    pub fn observed_mermaid(&self) -> String {
        let arrow = |seen: &Move| match &seen.from {
            Some((from, op)) => format!("{from} --> {} : {op}", seen.to),
            None => format!("[*] --> {}", seen.to),
        };
        let moves = Vec::from_iter(self.moves.iter().cloned());
        let groups = moves.chunk_by(|a, b| a.group == b.group);
        let groups: Vec<Vec<_>> = groups.map(|group| group.iter().map(arrow).collect()).collect();
        let mut lines = groups.join(&"--".to_owned());
        if groups.len() > 1 {
            lines.iter_mut().for_each(|line| line.insert_str(0, "    "));
            lines.splice(..0, ["[*] --> Machine".into(), "state Machine {".into()]);
            lines.push("}".into());
        }
        lines.iter().fold("stateDiagram-v2\n".to_owned(), |text, line| text + "    " + line + "\n")
    }
}
