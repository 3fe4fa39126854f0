//! SARTE: n inputs in a state, then a move to one of the states that they led to, m times over.

use super::Tester;
use super::adaptive::{Chooser, History};
use super::sampling::begin;
use crate::runner::Saved;
use crate::search::{Go, Walk};
use crate::{Ending, MeasureKind, Rng, Signature, System, Trail, hash_of};
use std::collections::HashMap;

/// What has been tried in each state is forgotten after this many states or inputs, which bounds the memory.
const MOST_HISTORIES: usize = 4096;
const MOST_INPUTS: usize = 1 << 20;

/// The settings of SARTE.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sarte {
    /// n: the inputs that are run in a state, which is restored before each.
    pub inputs: usize,
    /// m: how often a sequence does that, moving on to one of the next states each time.
    pub moves: usize,
    /// How many sequences to run. Without a number, as many as the budget allows.
    pub sequences: Option<u64>,
    /// Whether inputs are chosen as in ART, and not at random.
    pub adaptive_inputs: bool,
    /// Whether the next state is the one farthest from the current one, and not a random one.
    pub adaptive_states: bool,
}

impl Default for Sarte {
    fn default() -> Sarte {
        Sarte {
            inputs: 4,
            moves: 100,
            sequences: None,
            adaptive_inputs: true,
            adaptive_states: true,
        }
    }
}

/// A state that can be returned to.
struct Spot<S: System> {
    /// It tells states apart, if anything does.
    key: Option<u64>,
    measures: Box<[i64]>,
    /// The step that led here from the current state.
    step: Trail,
    saved: Option<Saved<S>>,
}

#[derive(Default)]
struct Histories {
    by_state: HashMap<Option<u64>, History>,
    inputs: usize,
    are_kept: bool,
}

impl Histories {
    /// The history of the state `key`, for one more input.
    fn of(&mut self, key: Option<u64>) -> Option<&mut History> {
        self.inputs += 1;
        // A lone history has a bound of its own.
        let states = self.by_state.len();
        if states > MOST_HISTORIES || states > 1 && self.inputs > MOST_INPUTS {
            (self.by_state, self.inputs) = Default::default();
        }
        self.are_kept.then(|| self.by_state.entry(key).or_default())
    }
}

pub(super) struct Rounds {
    settings: Sarte,
    chooser: Chooser,
    /// Apart from the chooser's, so that without state the inputs are just those of ART.
    rng: Rng,
    histories: Histories,
    /// The least and the greatest value of each measure so far.
    ranges: Vec<(i64, i64)>,
    /// This job's share of the sequences.
    left: u64,
}

fn spot<S: System>(walk: &mut Walk<S>) -> Go<Spot<S>> {
    let runner = &mut *walk.runner;
    let measures = runner.system.view().measures.clone();
    let exact = runner.system.fingerprint()?;
    let step = Trail::of(
        runner
            .trail
            .iter()
            .skip(runner.trail.len().saturating_sub(1))
            .map(|(op, args)| (op, args.to_vec())),
    );
    Ok(Spot {
        key: exact.or((!measures.is_empty()).then(|| hash_of(&measures))),
        measures,
        step,
        saved: runner.save(),
    })
}

impl Rounds {
    pub(super) fn new(
        signature: &Signature,
        rng: Rng,
        settings: Sarte,
        job: usize,
        jobs: usize,
    ) -> Rounds {
        let share = |all: u64| (all + (jobs - 1 - job) as u64) / jobs as u64;
        Rounds {
            settings,
            rng: Rng::new(rng.clone().bits(), 0),
            chooser: Chooser::new(signature, rng),
            histories: Histories { are_kept: settings.adaptive_inputs, ..Histories::default() },
            ranges: vec![(i64::MAX, i64::MIN); signature.measures.len()],
            left: settings.sequences.map_or(u64::MAX, share),
        }
    }

    /// Runs the inputs of one round from `here`, where the system is. Returns the distinct next states.
    fn round<S: System>(
        &mut self,
        walk: &mut Walk<S>,
        here: &Spot<S>,
        witness: &Trail,
    ) -> Go<Vec<Spot<S>>> {
        let mut next: Vec<Spot<S>> = Vec::new();
        for input in 0..self.settings.inputs {
            if input > 0 && !walk.go_to(witness, here.saved.as_ref())? {
                break;
            }
            walk.keep_pace()?;
            let history = self.histories.of(here.key);
            let Some(op) = self.chooser.choose(walk.runner, history)? else { break };
            walk.test(op)?;
            let reached = spot(walk)?;
            if reached.key.is_none() || next.iter().all(|known| known.key != reached.key) {
                next.push(reached);
            }
        }
        Ok(next)
    }

    fn choose_state<S: System>(
        &mut self,
        kinds: &[MeasureKind],
        here: &Spot<S>,
        next: &[Spot<S>],
    ) -> usize {
        for spot in next.iter().chain([here]) {
            for ((least, most), value) in self.ranges.iter_mut().zip(&spot.measures) {
                (*least, *most) = (*value.min(least), *value.max(most));
            }
        }
        let distance = |spot: &Spot<S>| {
            let along = |index: usize| match (
                kinds[index],
                spot.measures[index].abs_diff(here.measures[index]),
            ) {
                (_, 0) => 0.0,
                (MeasureKind::Label, _) => 1.0,
                (MeasureKind::Number, gap) => (gap as f64
                    / self.ranges[index].1.abs_diff(self.ranges[index].0) as f64)
                    .powi(2),
            };
            if self.settings.adaptive_states { (0..kinds.len()).map(along).sum() } else { 0.0 }
        };
        let farthest = next.iter().map(distance).fold(0.0, f64::max);
        let best: Vec<_> =
            (0..next.len()).filter(|index| distance(&next[*index]) == farthest).collect();
        *self.rng.choose(&best)
    }
}

impl<S: System> Tester<S> for Rounds {
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()> {
        let Sarte { inputs, moves, .. } = self.settings;
        let Some(left) = self.left.checked_sub(1) else {
            return Err(
                Ending::Finished(format!("no failure found by SARTE({inputs}, {moves})")).into()
            );
        };
        self.left = left;
        if !begin(walk, &mut self.chooser, self.histories.of(None))? {
            return Ok(());
        }
        let (mut here, mut witness) = (spot(walk)?, walk.runner.trail.clone());
        for turn in 1..=moves {
            let mut next = self.round(walk, &here, &witness)?;
            if next.is_empty() || turn == moves {
                break;
            }
            here =
                next.swap_remove(self.choose_state(&walk.runner.signature.measures, &here, &next));
            witness.push(here.step.last());
            let is_there = walk.runner.trail.len() == witness.len()
                && walk.runner.trail.last() == witness.last();
            if !is_there && !walk.go_to(&witness, here.saved.as_ref())? {
                break;
            }
        }
        walk.finish()
    }

    fn has_an_end(&self) -> bool {
        self.settings.sequences.is_some()
    }
}
