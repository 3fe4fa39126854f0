//! How an oracle follows its chart, and counts what it has covered.

use super::operation::Promise;
use crate::chart::run::{Deed, Performer, Run};
use crate::script::Problem;
use crate::{ModelError, Oracle};
use statewise_engine::{Coverage, Value, grouped};
use std::time::{Duration, Instant};

/// A chart that has not come to rest after this many rounds of eventless transitions never will.
const MOST_ROUNDS: usize = 100_000;

/// Rounds get slow where they fill a variable. The clock starts after a few, which most steps never see.
const LONGEST_DRIFT: Duration = Duration::from_secs(4);
const UNTIMED_ROUNDS: usize = 100;

/// Runs the chart's code for one operation's step, or for none.
struct Stage<'a> {
    oracle: &'a Oracle,
    op: Option<usize>,
    args: &'a [Value],
    /// Whether a guard that needs the program's result counts as true, since it has not run yet.
    hopeful: bool,
}

impl Performer for Stage<'_> {
    type Error = Problem;

    fn allows(&self, transition: usize) -> Result<bool, Problem> {
        match self.oracle.charted.variant(transition, self.op).map(|variant| &variant.when) {
            Some(Some(when)) => match self.oracle.script.holds(when, self.args) {
                Err(Problem::Unknown(_)) if self.hopeful => Ok(true),
                holds => holds,
            },
            found => Ok(found.is_some()),
        }
    }

    fn perform(&self, deed: Deed) -> Result<Vec<String>, Problem> {
        let charted = &self.oracle.charted;
        let (action, args) = match deed {
            Deed::Enter(state) => {
                charted.trace.borrow_mut().entered.push(state);
                (&charted.states[state].entry, &[][..])
            }
            Deed::Initial(state) => (&charted.states[state].initial, &[][..]),
            Deed::Exit(state) => (&charted.states[state].exit, &[][..]),
            Deed::Take(transition) => {
                charted.trace.borrow_mut().taken.push(transition);
                (
                    charted.variant(transition, self.op).map_or(&None, |variant| &variant.action),
                    self.args,
                )
            }
        };
        self.oracle.act(action, args).map(|()| self.oracle.script.scope.raised.take())
    }

    fn prefers(&self, taken: usize, later: &mut dyn Iterator<Item = usize>) {
        let (charted, transitions) = (&self.oracle.charted, &self.oracle.model.chart.transitions);
        if charted.thorough.get() {
            // One without a guard after one with a guard is a plain "otherwise", and so is a wildcard.
            let rivals = later.filter(|other| {
                let (other, taken) = (&transitions[*other], &transitions[taken]);
                (other.when.is_some() || taken.when.is_none()) && !other.is_wider_than(taken)
            });
            let overlaps: Vec<_> = rivals
                .filter(|other| self.allows(*other).unwrap_or(false))
                .map(|other| (taken, other))
                .collect();
            charted.trace.borrow_mut().overlaps.extend(overlaps);
        }
    }
}

impl Oracle {
    fn run(&self) -> Run<'_> {
        let scope = &self.script.scope;
        Run {
            chart: &self.model.chart,
            layout: &self.charted.layout,
            position: &scope.position,
            raised: scope.raised.take().into(),
        }
    }

    fn stage<'a>(&'a self, op: Option<usize>, args: &'a [Value]) -> Stage<'a> {
        Stage { oracle: self, op, args, hopeful: false }
    }

    /// Enters the chart's first states.
    pub(crate) fn enter_chart(&self) -> Result<(), Problem> {
        self.charted.trace.borrow_mut().clear();
        let mut run = self.run();
        run.start(&self.stage(None, &[]))?;
        self.come_to_rest(run)
    }

    /// The transitions that a step of `op` takes. Before the program has run, the choice is `hopeful`.
    pub(crate) fn select(
        &self,
        op: usize,
        args: &[Value],
        hopeful: bool,
    ) -> Result<Vec<usize>, Problem> {
        if !self.charted.mentioned[op] {
            return Ok(Vec::new());
        }
        let run = self.run();
        let chosen = run.select(
            Some(&self.model.ops[op].name.value),
            &Stage { hopeful, ..self.stage(Some(op), args) },
        );
        self.script.scope.raised.replace(run.raised.into());
        chosen
    }

    /// Takes the `chosen` transitions. The rest of the step is then [`Oracle::come_to_rest`].
    pub(crate) fn take(
        &self,
        op: usize,
        args: &[Value],
        chosen: &[usize],
    ) -> Result<Run<'_>, Problem> {
        let mut run = self.run();
        run.take(chosen, &self.stage(Some(op), args), &self.stage(None, &[])).map(|()| run)
    }

    pub(crate) fn come_to_rest(&self, mut run: Run) -> Result<(), Problem> {
        let (mut last, mut start) = (None, None);
        for round in 0..MOST_ROUNDS {
            if round >= UNTIMED_ROUNDS
                && start.get_or_insert_with(Instant::now).elapsed() > LONGEST_DRIFT
            {
                break;
            }
            match run.drift(&self.stage(None, &[]))? {
                Some(taken) => last = taken.first().copied().or(last),
                None => return Ok(()),
            }
        }
        let place =
            last.map_or(0..0, |transition| self.model.chart.transitions[transition].place.clone());
        let message = "the chart does not come to rest: this transition is taken again and again";
        let (rounds, seconds) = (grouped(MOST_ROUNDS as u64), LONGEST_DRIFT.as_secs());
        let limits = format!("a step may go on by itself for {rounds} transitions or {seconds} s");
        Err(ModelError::new(&place, message).hint(limits).into())
    }

    /// What the `chosen` transitions promise of a step of `op`.
    pub(super) fn promises(
        &self,
        op: usize,
        chosen: &[usize],
    ) -> impl Iterator<Item = &Promise> + Clone {
        chosen
            .iter()
            .filter_map(move |transition| self.charted.variant(*transition, Some(op)))
            .map(|variant| &variant.promise)
    }

    /// The innermost active states, if there is a chart.
    pub fn design_state(&self) -> Option<String> {
        let (chart, position) = (&self.model.chart, self.script.scope.position.borrow());
        let leaves: Vec<_> = position
            .active
            .iter()
            .filter(|state| chart.is_leaf(**state))
            .map(|state| chart.name(*state))
            .collect();
        (!leaves.is_empty()).then(|| leaves.join(" and "))
    }

    /// The transitions that the last step took, by their index in the chart.
    pub fn taken(&self) -> Vec<usize> {
        self.charted.trace.borrow().taken.clone()
    }

    /// Counts the current step, which has been checked against the program.
    pub(crate) fn count_step(&mut self) {
        let trace = self.charted.trace.borrow();
        trace.entered.iter().for_each(|state| self.charted.visits[*state] += 1);
        trace.taken.iter().for_each(|transition| self.charted.takings[*transition] += 1);
    }

    /// What has been covered of the chart, if there is one, and which representation states were seen.
    pub fn coverage(&self) -> Option<Coverage> {
        let chart = &self.model.chart;
        let coverage = Coverage {
            states: chart
                .real_states()
                .map(|state| (chart.name(state).to_owned(), self.charted.visits[state]))
                .collect(),
            transitions: self
                .charted
                .takings
                .iter()
                .enumerate()
                .map(|(index, count)| (chart.describe(index), *count))
                .collect(),
            representation: self.representation.counts(),
            ..Coverage::default()
        };
        (!chart.is_empty()).then_some(coverage)
    }
}
