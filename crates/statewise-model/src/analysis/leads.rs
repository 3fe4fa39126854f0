//! Finds, in the model alone, sequences that take the transitions which a run has not yet taken.

use super::relevance::Relevance;
use super::simulate::Event;
use crate::Oracle;
use statewise_engine::Trail;
use std::ops::ControlFlow;

/// This search delays the run, so it is a small one.
const MOST_STATES: usize = 20_000;

impl Oracle {
    /// Sequences from the current state, the shortest last. Ask in the state after `setup`.
    pub fn leads(&mut self) -> Vec<Trail> {
        let mut wanted: Vec<_> = self.charted.takings.iter().map(|count| *count == 0).collect();
        let (mut left, mut leads) = (wanted.iter().filter(|wanted| **wanted).count(), Vec::new());
        let start = self.save();
        self.script.scope.blind.set(true);
        self.explore(MOST_STATES, &Relevance::new(&self.model), |oracle, frontier, event| {
            if let Event::Step { from: Some((node, input)), .. } = event {
                let taken = oracle
                    .charted
                    .trace
                    .borrow()
                    .taken
                    .iter()
                    .filter(|transition| std::mem::take(&mut wanted[**transition]))
                    .count();
                left -= taken;
                leads.extend((taken > 0).then(|| frontier.witness(node, Some(input))));
            }
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.script.scope.blind.set(false);
        self.restore(&start);
        leads.retain(|lead| lead.iter().all(|(op, _)| self.model.ops[*op].weight > 0.0));
        leads.sort_by_key(|lead| std::cmp::Reverse(lead.len()));
        leads.into_iter().map(Trail::of).collect()
    }
}
