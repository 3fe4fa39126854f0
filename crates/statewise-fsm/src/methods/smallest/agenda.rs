//! The transitions that are still to be proved: which comes next, and what a test that ends in each
//! state is worth to them. Only the size of the suite depends on this.

use std::collections::{BinaryHeap, VecDeque};

use super::Problem;
use super::catalogue::Catalogue;
use super::evidence::Evidence;
use super::tuning::Tuning;
use crate::Edge;

/// How often in one proof the worth of states is worked out anew.
const APPRAISALS: usize = 24;

pub(super) struct Agenda<'a> {
    problem: &'a Problem<'a>,
    tuning: Tuning,
    /// For each state, its unproved transitions, with the fixed part of their priorities.
    pending: Vec<Vec<(Edge, f32)>>,
    /// For each state, about how many words it takes to prove a transition into it.
    demand: Vec<f32>,
    /// The priority of each state's best transition. Entries that differ from `latest` are stale.
    queue: BinaryHeap<(i64, usize)>,
    latest: Vec<Option<(i64, usize)>>,
    until_appraisal: usize,
    /// For each state, what it saves to have a test end there.
    pub worth: Vec<f32>,
    /// For each state, about how many more times it will be identified.
    pub uses: Vec<f32>,
}

impl<'a> Agenda<'a> {
    pub(super) fn new(
        problem: &'a Problem<'a>,
        catalogue: &Catalogue,
        usage: &[f32],
        tuning: Tuning,
    ) -> Self {
        let Problem { machine, access, horizon, .. } = problem;
        let states = machine.states();
        let unproved = |state| machine.edges_from(state).filter(|&edge| !access.contains(edge));
        // For each state, the words that follow it, and those of them whose tests can go on.
        let mut words: Vec<(f32, f32)> = (0..states)
            .map(|state| {
                let shortest = catalogue.choices[state].iter().min_by_key(|i| i.words.len());
                let words = shortest.map_or(&[][..], |identifier| &identifier.words);
                let ends = words.iter().filter_map(|word| machine.walk(state, word).last());
                (words.len().max(1) as f32, ends.map(|edge| usage[edge.target]).sum())
            })
            .collect();
        let mut uses = vec![0.0; states];
        (0..states).flat_map(unproved).for_each(|edge| uses[edge.target] += 1.0);
        for _ in 1..horizon.length {
            let (mut longer, mut later) = (vec![(0.0, 0.0); states], vec![0.0; states]);
            for Edge { source, target, .. } in machine.edges() {
                longer[source].0 += words[target].0;
                longer[source].1 += words[target].1;
                later[target] += uses[source];
            }
            words = longer
                .into_iter()
                .map(|(all, fertile): (f32, f32)| (all.max(1.0), fertile))
                .collect();
            uses = later;
        }
        let deepest = access.depth.iter().copied().fold(1, usize::max) as f32;
        let most_uses = uses.iter().copied().fold(1.0, f32::max);
        let priority = |Edge { source, target, .. }| {
            2.0 * tuning.fertility * words[target].1 / words[target].0
                - tuning.shallowness * access.depth[source] as f32 / deepest
                + tuning.popularity * (uses[source] / most_uses).sqrt()
        };
        Self {
            problem,
            tuning,
            pending: (0..states).map(|s| unproved(s).map(|e| (e, priority(e))).collect()).collect(),
            demand: words.iter().map(|words| words.0).collect(),
            queue: BinaryHeap::new(),
            latest: vec![None; states],
            until_appraisal: 0,
            worth: (0..states).map(|state| usage[state] * problem.restart_cost(state)).collect(),
            uses,
        }
    }

    pub(super) fn next(&mut self, evidence: &mut Evidence) -> Option<Edge> {
        let mut changed = std::mem::take(&mut evidence.changed);
        if self.until_appraisal == 0 {
            self.appraise(evidence);
            changed.extend(0..self.pending.len());
        }
        self.until_appraisal -= 1;
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().for_each(|state| self.rank(state, evidence));
        loop {
            let (priority, state) = self.queue.pop()?;
            if let Some((_, index)) = self.latest[state].take_if(|latest| latest.0 == priority) {
                evidence.changed.push(state);
                return Some(self.pending[state].swap_remove(index).0);
            }
        }
    }

    fn rank(&mut self, state: usize, evidence: &Evidence) {
        let supply = evidence.ends(state) as f32;
        let priorities = self.pending[state].iter().map(|&(edge, fixed)| {
            let demand = self.demand[edge.target];
            let waiting = evidence.child(state, edge.input).map_or(0, |node| evidence.ends(node));
            let priority = fixed
                + 4.0 * self.tuning.release * waiting as f32 / (waiting as f32 + demand)
                + 2.0 * self.tuning.supply * (supply / demand).min(1.0);
            (priority * 1e6) as i64
        });
        let best = priorities.zip(0..).max();
        let before = std::mem::replace(&mut self.latest[state], best);
        if let Some((priority, _)) = best.filter(|best| before.is_none_or(|b| b.0 != best.0)) {
            self.queue.push((priority, state));
        }
    }

    /// A test is worth a restart where more words must start than tests end, and one less for each
    /// step that it is away from such a state.
    fn appraise(&mut self, evidence: &Evidence) {
        let machine = self.problem.machine;
        let transitions = machine.states() * machine.inputs();
        self.until_appraisal = 1 + transitions / APPRAISALS;
        evidence.spend(transitions);
        for (state, pending) in self.pending.iter().enumerate() {
            let demand: f32 = pending.iter().map(|(edge, _)| self.demand[edge.target]).sum();
            let wanted = demand > evidence.ends_in[state] as f32;
            self.worth[state] = if wanted { self.problem.restart_cost(state) } else { 0.0 };
        }
        let mut raised: VecDeque<_> = (0..machine.states()).rev().collect();
        while let Some(state) = raised.pop_front() {
            for edge in &self.problem.incoming[state] {
                if self.worth[edge.source] < self.worth[state] - 1.0 {
                    self.worth[edge.source] = self.worth[state] - 1.0;
                    raised.push_back(edge.source);
                }
            }
        }
    }
}
