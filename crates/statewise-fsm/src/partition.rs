//! Sorts states into blocks that behave the same. Round r parts the states that differ on some
//! sequence of r inputs. An undefined input counts as an answer of its own.

use std::ops::Range;

use crate::Mealy;

pub(crate) struct Partition {
    /// The block of each state.
    pub block: Vec<usize>,
    /// Where each state stands in a row in which every block, of any round, is contiguous.
    pub position: Vec<usize>,
    /// The round that parted each position from the one before it.
    pub cut: Vec<u32>,
    row: Vec<usize>,
    spans: Vec<Range<usize>>,
}

impl Partition {
    pub(crate) fn new(machine: &Mealy) -> Self {
        let states = machine.states();
        let mut partition = Self {
            block: vec![0; states],
            position: (0..states).collect(),
            cut: vec![u32::MAX; states],
            row: (0..states).collect(),
            spans: std::iter::once(0..states).collect(),
        };
        let incoming = machine.incoming();
        let mut suspects: Vec<usize> = (0..states).collect();
        let mut round = 1;
        while !suspects.is_empty() {
            let signature = |state: usize| -> Vec<_> {
                let answers = machine.edges_from(state);
                answers
                    .map(|edge| (edge.input, edge.output, partition.block[edge.target]))
                    .collect()
            };
            let mut signed: Vec<_> =
                suspects.iter().map(|&s| (partition.block[s], signature(s), s)).collect();
            signed.sort_unstable();
            let mut moved = Vec::new();
            for of_block in signed.chunk_by(|a, b| a.0 == b.0) {
                let groups = of_block.chunk_by(|a, b| a.1 == b.1);
                let groups = groups.map(|group| group.iter().map(|&(.., state)| state));
                partition.split(of_block[0].0, groups, round, &mut moved);
            }
            // Only a state whose successor has a new block can differ from its own block now.
            suspects = moved.iter().flat_map(|&s| &incoming[s]).map(|edge| edge.source).collect();
            suspects.sort_unstable();
            suspects.dedup();
            round += 1;
        }
        partition
    }

    /// Cuts each of `groups` off `block`, and lists the states whose block has changed.
    fn split(
        &mut self,
        block: usize,
        groups: impl Iterator<Item = impl Iterator<Item = usize>>,
        round: u32,
        moved: &mut Vec<usize>,
    ) {
        let mut rest = self.spans[block].clone();
        let mut parts = Vec::new();
        for group in groups {
            let start = rest.start;
            for state in group {
                let displaced = self.row[rest.start];
                self.row.swap(rest.start, self.position[state]);
                self.position.swap(state, displaced);
                rest.start += 1;
            }
            parts.push(start..rest.start);
        }
        parts.extend((!rest.is_empty()).then_some(rest));
        for part in &parts[1..] {
            self.cut[part.start] = round;
        }
        // The largest part keeps the number, so a state moves only when its block halves.
        parts.sort_by_key(Range::len);
        self.spans[block] = parts.pop().expect("a block has a state");
        for part in parts {
            for &state in &self.row[part.clone()] {
                self.block[state] = self.spans.len();
                moved.push(state);
            }
            self.spans.push(part);
        }
    }
}
