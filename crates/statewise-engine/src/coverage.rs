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
        let mut lines = Vec::new();
        for (index, seen) in self.moves.iter().enumerate() {
            if index > 0
                && self.moves.iter().nth(index - 1).is_some_and(|before| before.group != seen.group)
            {
                lines.push("--".to_owned());
            }
            lines.push(match &seen.from {
                Some((from, op)) => format!("{from} --> {} : {op}", seen.to),
                None => format!("[*] --> {}", seen.to),
            });
        }
        if lines.iter().any(|line| line == "--") {
            let regions = lines.iter().map(|line| format!("    {line}"));
            lines = ["[*] --> Machine".to_owned(), "state Machine {".to_owned()]
                .into_iter()
                .chain(regions)
                .chain(["}".to_owned()])
                .collect();
        }
        lines
            .iter()
            .fold("stateDiagram-v2\n".to_owned(), |text, line| format!("{text}    {line}\n"))
    }
}
