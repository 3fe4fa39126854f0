//! A beam search for one word that separates a state from as many rivals as it can. Only the size
//! of a suite depends on how well it does: callers work out for themselves what a word separates.

use std::collections::HashSet;

use crate::methods::Problem;
use crate::{Edge, Word};

/// How long a search goes on without finding a better word, beyond the distance to its rivals.
const PATIENCE: usize = 4;

pub(crate) struct Search<'a> {
    pub problem: &'a Problem<'a>,
    /// How many words of each length are followed up.
    pub width: usize,
    /// What one more word in an identifier costs, apart from its own inputs.
    pub word_cost: f32,
    /// What it costs to end a word in each state.
    pub end_cost: Vec<f32>,
    /// Whether a word should also avoid merging rivals with each other.
    pub spares_rivals: bool,
    /// Which input is tried first, and so wins a tie.
    pub first_input: usize,
    /// How many steps of rivals have been followed, as a measure of time.
    pub work: u64,
    /// For each state, the value of `work` at the last step in which a rival came to it, and the
    /// output on the way.
    arrivals: Vec<(u64, usize)>,
}

#[derive(Clone, Copy)]
struct Rival {
    state: usize,
    /// Its distance before the word began, which a further word would have to cover.
    distance: usize,
}

/// Some rivals, in summary.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    farthest: usize,
}

impl Tally {
    fn add(&mut self, rival: Rival) {
        self.count += 1;
        self.farthest = self.farthest.max(rival.distance);
    }
}

struct Branch {
    word: Word,
    state: usize,
    /// Rivals that have answered alike so far, and can still be separated.
    alive: Vec<Rival>,
    /// Rivals that no continuation separates.
    lost: Tally,
}

/// What one more input does to a branch.
#[derive(Default)]
struct Outcome {
    lost: Tally,
    unseparated: Tally,
    /// The sum of the distances to the rivals that are alive.
    distance: usize,
    /// Equal for outcomes that leave all in the same states.
    fingerprint: u64,
    separates: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>) -> Self {
        let states = problem.machine.states();
        let mean_depth = problem.access.depth.iter().sum::<usize>() as f32 / states as f32;
        Self {
            problem,
            width: 4,
            word_cost: mean_depth + (problem.options.extra_states + 2) as f32,
            end_cost: vec![0.0; states],
            spares_rivals: false,
            first_input: 0,
            work: 0,
            arrivals: vec![(0, 0); states],
        }
    }

    /// Words that separate `state` from all its rivals, with no regard to other states' words.
    pub(crate) fn identifier(&mut self, state: usize) -> Vec<Word> {
        let machine = self.problem.machine;
        let mut rivals: Vec<_> = self.problem.rivals(state).collect();
        let mut words = Vec::new();
        while !rivals.is_empty() {
            let word = self.word(state, &rivals);
            rivals.retain(|&rival| machine.separating_prefix(&word, state, rival).is_none());
            words.push(word);
        }
        words
    }

    /// A word that separates `state` from at least one of `rivals`, all of which are separable.
    pub(crate) fn word(&mut self, state: usize, rivals: &[usize]) -> Word {
        let Problem { machine, distances, .. } = self.problem;
        let distance = |rival| distances.between(state, rival).expect("a rival is separable");
        let alive: Vec<_> =
            rivals.iter().map(|&state| Rival { state, distance: distance(state) }).collect();
        let patience = PATIENCE + alive.iter().map(|rival| rival.distance).max().unwrap_or(0);
        let start = Branch { word: Word::new(), state, alive, lost: Tally::default() };
        let mut beam = vec![(start, false)];
        let mut seen = HashSet::new();
        let (mut best, mut best_cost) = (Word::new(), f32::INFINITY);
        let mut length = 1;
        while !beam.is_empty() && (length as f32) < best_cost && length <= best.len() + patience {
            let mut steps = Vec::new();
            for (index, (branch, has_separated)) in beam.iter().enumerate() {
                let inputs = (self.first_input..machine.inputs()).chain(0..self.first_input);
                for edge in inputs.filter_map(|input| machine.edge(branch.state, input)) {
                    let outcome = self.follow(branch, edge, |_| ());
                    let separated = *has_separated || outcome.separates;
                    let cost = length as f32
                        + self.end_cost[edge.target]
                        + self.cost_of_more_words(outcome.unseparated);
                    if separated && cost < best_cost {
                        (best, best_cost) = ([&branch.word[..], &[edge.input]].concat(), cost);
                    }
                    let certain = self.cost_of_more_words(outcome.lost);
                    if outcome.distance > 0 && length as f32 + certain < best_cost {
                        let promise = certain + 2.0 * log2(1 + outcome.distance);
                        steps.push((promise, outcome.fingerprint, index, edge, separated));
                    }
                }
            }
            steps.sort_by(|a, b| a.0.total_cmp(&b.0));
            let fresh = steps.into_iter().filter(|step| seen.insert(step.1)).take(self.width);
            beam = fresh
                .map(|(.., index, edge, separated)| (self.extend(&beam[index].0, edge), separated))
                .collect();
            length += 1;
        }
        if best.is_empty() { distances.shortest_word(machine, state, rivals[0]) } else { best }
    }

    /// A guess at the cost of the further words that these rivals need.
    fn cost_of_more_words(&self, rivals: Tally) -> f32 {
        if rivals.count == 0 {
            return 0.0;
        }
        (self.word_cost + rivals.farthest as f32) * (1.0 + 0.3 * log2(rivals.count))
    }

    fn extend(&mut self, branch: &Branch, edge: Edge) -> Branch {
        let mut alive = Vec::new();
        let lost = self.follow(branch, edge, |rival| alive.push(rival)).lost;
        Branch { word: [&branch.word[..], &[edge.input]].concat(), state: edge.target, alive, lost }
    }

    fn follow(&mut self, branch: &Branch, edge: Edge, mut keep: impl FnMut(Rival)) -> Outcome {
        let Problem { machine, distances, .. } = self.problem;
        self.work += 1 + branch.alive.len() as u64;
        let mut outcome = Outcome {
            lost: branch.lost,
            unseparated: branch.lost,
            fingerprint: scramble(!edge.target),
            ..Outcome::default()
        };
        for &rival in &branch.alive {
            let mut distance = None;
            if let Some(Edge { output, target, .. }) = machine.edge(rival.state, edge.input) {
                let arrival = (self.work, output);
                let merges = self.spares_rivals
                    && std::mem::replace(&mut self.arrivals[target], arrival) == arrival;
                outcome.separates |= output != edge.output;
                if !merges && output != edge.output {
                    continue;
                } else if !merges {
                    distance = distances.between(edge.target, target).map(|d| (d, target));
                }
            }
            outcome.unseparated.add(rival);
            if let Some((distance, state)) = distance {
                outcome.distance += distance;
                outcome.fingerprint = outcome.fingerprint.wrapping_add(scramble(state));
                keep(Rival { state, ..rival });
            } else {
                outcome.lost.add(rival);
            }
        }
        outcome
    }
}

/// The logarithm, linear between powers of two. The library's may differ between platforms.
fn log2(number: usize) -> f32 {
    let whole = number.ilog2();
    whole as f32 + number as f32 / (1usize << whole) as f32 - 1.0
}

fn scramble(number: usize) -> u64 {
    let product = (u64::from(number as u32) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product ^ (product >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}
