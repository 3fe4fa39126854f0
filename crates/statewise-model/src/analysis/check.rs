//! `statewise check`: mistakes that the model has by itself.

use super::frontier::Frontier;
use super::relevance::Relevance;
use super::sightings::{Sighting, Sightings};
use super::{Bound, Guesses, MOST_STATES, repeat, structure};
use crate::script::Problem;
use crate::{Model, ModelError, Oracle, Place, ROOT, Vars};
use statewise_engine::Step;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Something that is, or may be, wrong with a model.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its sort, such as `unreachable state`.
    pub kind: &'static str,
    /// What and where.
    pub error: ModelError,
    /// Steps from reset that show it, or that lead to where it is.
    pub witness: Option<Vec<Step>>,
}

/// The answer of [`check`].
#[derive(Clone, Debug)]
pub struct Checked {
    /// What is surely wrong.
    pub mistakes: Vec<Finding>,
    /// What a bounded search did not reach, and what is wrong only if a made-up output is realistic.
    pub undecided: Vec<Finding>,
    /// How many states of the model were visited.
    pub states: usize,
    /// Why the answer is not exhaustive, if it is not.
    pub bounds: Vec<Bound>,
    /// The variables whose values were not told apart, as they cannot affect where the model goes.
    pub left_out: Vec<String>,
}

/// Searches the model's states. An error means that the model cannot be run at all.
pub fn check(model: &Arc<Model>) -> Result<Checked, ModelError> {
    repeat::refuse_hidden_state(model)?;
    let sure = Survey::of(model, None)?.answer();
    let needs_program = sure.bounds.iter().any(|bound| matches!(bound, Bound::NeedsProgram(_)));
    if sure.undecided.is_empty() || !needs_program {
        return Ok(sure);
    }
    let Ok(survey) = Survey::of(model, Some(Guesses::new(model))) else { return Ok(sure) };
    let guessed = survey.answer();
    let is_new = |finding: &Finding| sure.mistakes.iter().all(|known| !known.is_like(finding));
    let undecided = guessed.mistakes.into_iter().filter(is_new).chain(guessed.undecided).collect();
    Ok(Checked { mistakes: sure.mistakes, undecided, ..guessed })
}

impl Finding {
    /// Whether `other` is of the same kind, and in the same place.
    pub(super) fn is_like(&self, other: &Finding) -> bool {
        (self.kind, self.error.place()) == (other.kind, other.error.place())
    }
}

/// One search of a model's states.
struct Survey {
    oracle: Oracle,
    relevance: Relevance,
    seen: Sightings,
    /// It is empty if `setup` needs the program.
    frontier: Frontier<Vars>,
    bounds: Vec<Bound>,
}

impl Survey {
    fn of(model: &Arc<Model>, guesses: Option<Guesses>) -> Result<Survey, ModelError> {
        let mut oracle = Oracle::alone(model)?;
        oracle.charted.thorough.set(true);
        oracle.guesses = guesses;
        let (mut seen, relevance) = (Sightings::default(), Relevance::new(model));
        let (frontier, mut bounds) = match oracle.simulate_reset() {
            Err(Problem::Model(error)) => return Err(error),
            Err(_) => (Frontier::new(0), [Bound::NeedsProgram("setup".into())].into()),
            Ok(()) => {
                let explored = oracle.explore(MOST_STATES, &relevance, |oracle, _, event| {
                    seen.watch(oracle, event);
                    ControlFlow::Continue(())
                });
                (explored.frontier, explored.bounds)
            }
        };
        bounds.extend(oracle.guesses.take().into_iter().flat_map(|guesses| guesses.bounds));
        seen.note_dead_ends(model, frontier.len());
        Ok(Survey { oracle, relevance, seen, frontier, bounds: bounds.into_iter().collect() })
    }

    fn answer(self) -> Checked {
        let mistakes = self.seen.mistakes.iter().map(|((_, kind), (error, at))| Finding {
            kind,
            error: error.clone(),
            witness: Some(self.witness(at)),
        });
        let names = self.oracle.script.var_names().iter();
        let mut checked = Checked {
            mistakes: mistakes.collect(),
            undecided: Vec::new(),
            states: self.frontier.len(),
            bounds: self.bounds.clone(),
            left_out: names.filter(|name| !self.relevance.includes(name)).cloned().collect(),
        };
        self.add_unreached_states(&mut checked);
        self.add_untaken_transitions(&mut checked);
        self.add_unused_operations(&mut checked);
        checked
    }

    fn witness(&self, (node, last): &Sighting) -> Vec<Step> {
        self.oracle.steps(&self.frontier.witness(*node, last.as_ref()))
    }

    /// What lies behind an error was not reached, but may well be once that is mended.
    fn is_complete(&self) -> bool {
        self.bounds.is_empty() && !self.seen.has_errors()
    }

    fn has_reached(&self, state: usize) -> bool {
        state == ROOT || self.seen.states.contains_key(&state)
    }

    /// Names only the outermost ones.
    fn add_unreached_states(&self, checked: &mut Checked) {
        let (chart, is_complete) = (&self.oracle.model.chart, self.is_complete());
        let within_reach = structure::within_reach(chart);
        for state in chart.real_states().filter(|state| !self.has_reached(*state)) {
            let (name, parent) = (&chart.states[state].name, chart.states[state].parent);
            if self.has_reached(parent) || !within_reach[state] && within_reach[parent] {
                let is_sure = is_complete || !within_reach[state];
                let verdict = if is_sure { "is unreachable" } else { "was not reached" };
                let message = format!("`{}` {verdict}", name.value);
                checked.add(is_sure, "unreachable state", &name.place, message, None);
            }
        }
    }

    fn add_untaken_transitions(&self, checked: &mut Checked) {
        let (chart, is_sure) = (&self.oracle.model.chart, self.is_complete());
        let verdict = if is_sure { "can never be taken" } else { "was not taken" };
        for (index, transition) in chart.transitions.iter().enumerate() {
            if self.has_reached(transition.source) && !self.seen.transitions.contains(&index) {
                let message = format!("`{}` {verdict}", chart.describe(index));
                let witness = self.seen.states.get(&transition.source).map(|at| self.witness(at));
                checked.add(is_sure, "dead transition", &transition.place, message, witness);
            }
        }
    }

    fn add_unused_operations(&self, checked: &mut Checked) {
        let is_sure = self.is_complete();
        let verdict = if is_sure { "is never enabled" } else { "was not seen enabled" };
        for (index, op) in self.oracle.model.ops.iter().enumerate() {
            let name = &op.name.value;
            let needs_program = self.frontier.len() == 0
                || self.bounds.contains(&Bound::NeedsProgram(name.clone()));
            if op.weight > 0.0 && !self.seen.ops.contains(&index) && !needs_program {
                let message = format!("`{name}` {verdict}");
                checked.add(is_sure, "dead operation", &op.name.place, message, None);
            }
        }
    }
}

impl Checked {
    fn add(
        &mut self,
        is_sure: bool,
        kind: &'static str,
        place: &Place,
        message: String,
        witness: Option<Vec<Step>>,
    ) {
        let list = if is_sure { &mut self.mistakes } else { &mut self.undecided };
        list.push(Finding { kind, error: ModelError::new(place, message), witness });
    }
}
