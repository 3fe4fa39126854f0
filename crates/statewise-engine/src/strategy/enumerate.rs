//! Every input in every state of R_k, and random points of it where that is too many.

use super::Tester;
use super::adaptive::Chooser;
use crate::reach::{Identity, Reach};
use crate::runner::{Found, Runner};
use crate::search::{Go, Walk};
use crate::{Ending, Outcome, Rng, Settings, Signature, System, counted};

pub(super) struct Enumeration<S: System> {
    reach: Reach<S>,
    chooser: Chooser,
    /// Whether the enumeration has come to its end, or to a depth that the budget cannot hold.
    stopped: bool,
    too_many: bool,
    /// The effort spent on enumerating, and on random points.
    efforts: [u64; 2],
    points: u64,
}

impl<S: System> Enumeration<S> {
    pub(super) fn new(signature: &Signature, rng: Rng, settings: &Settings) -> Self {
        let ops = signature.init.into_iter().chain(signature.searched()).collect();
        let reach = Reach::new(
            signature,
            ops,
            Identity::Exact,
            settings.depth.map(|depth| depth.saturating_add(1)),
            Some(settings.seed),
        );
        Enumeration {
            reach,
            chooser: Chooser::new(signature, rng),
            stopped: false,
            too_many: false,
            efforts: [0; 2],
            points: 0,
        }
    }

    fn enumerate(&mut self, walk: &mut Walk<S>) -> Go<()> {
        if self
            .reach
            .cost_of_next_depth()
            .zip(walk.pace.steps_left(&walk.runner.tally))
            .is_some_and(|(cost, left)| cost > left)
        {
            (self.stopped, self.too_many) = (true, true);
            return Ok(());
        }
        let Some(step) = self.reach.advance(walk, Walk::test)? else {
            self.stopped = true;
            return Ok(());
        };
        if step.is_new {
            self.reach.displace();
            walk.finish()?;
        }
        Ok(())
    }

    /// A random state of R_k with a random input.
    fn point(&mut self, walk: &mut Walk<S>) -> Go<()> {
        let state = self.chooser.rng.below(self.reach.states_within_limit());
        if !self.reach.visit(walk, state)? {
            return Ok(());
        }
        walk.keep_pace()?;
        let op = match walk.runner.signature.init.filter(|_| walk.runner.awaits_init()) {
            Some(init) => self.chooser.choose_args(walk.runner, init, None)?.then_some(init),
            None => self.chooser.choose(walk.runner, None)?,
        };
        let Some(op) = op else { return Ok(()) };
        self.points += 1;
        walk.test(op)?;
        walk.finish()
    }

    /// Before the constructor there is no state.
    fn state_count(&self, signature: &Signature) -> usize {
        self.reach.state_count() - usize::from(signature.init.is_some())
    }

    /// What the enumeration itself has shown.
    fn claim(&self) -> Option<String> {
        let length = self.reach.proven_length();
        let states = counted(self.reach.states_before(length) as u64, "state");
        (length > 0).then(|| {
            let steps = counted(length as u64, "step");
            if !self.reach.merges() {
                return format!("no sequence of up to {steps} fails: each was run");
            }
            format!(
                "no sequence of up to {steps} fails: every input was tried in the {states} of R_{}",
                length - 1
            )
        })
    }
}

impl<S: System> Tester<S> for Enumeration<S> {
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()> {
        let wants_points = self.too_many || !self.reach.is_whole();
        if self.stopped && !wants_points {
            let ending = self.claim().filter(|_| !self.reach.is_closed()).map(Ending::Finished);
            return Err(ending
                .unwrap_or(Ending::Exhausted(self.state_count(&walk.runner.signature)))
                .into());
        }
        let (before, takes_point) = (
            walk.runner.tally.effort,
            self.stopped || wants_points && self.efforts[1] < self.efforts[0],
        );
        let result = if takes_point { self.point(walk) } else { self.enumerate(walk) };
        if wants_points {
            self.efforts[usize::from(takes_point)] += 1 + walk.runner.tally.effort - before;
        }
        result
    }

    fn has_an_end(&self) -> bool {
        !self.stopped || !self.too_many && self.reach.is_whole()
    }

    fn failed(&mut self, _: Option<&Found>) {
        self.reach.displace();
    }

    fn least_length(&self) -> Option<usize> {
        (self.reach.state_count() > 0).then(|| self.reach.proven_length() + 1)
    }

    fn conclude(&mut self, runner: &Runner<S>, outcome: &mut Outcome) {
        outcome.states =
            outcome.states.or(self.reach.merges().then(|| self.state_count(&runner.signature)));
        if !outcome.failures.is_empty() || !runner.trusts_snapshots {
            return;
        }
        outcome.established = self.claim();
        outcome.notes.extend(self.reach.gaps());
        let is_cut_short = !self.stopped
            && self.reach.is_whole()
            && matches!(outcome.ending, Ending::Steps | Ending::Time);
        outcome.notes.extend(is_cut_short.then(|| match outcome.established {
            Some(_) => "the budget ended before the enumeration did".into(),
            None => "the budget ended before any length was proved".into(),
        }));
        outcome.notes.extend(
            self.too_many
                .then(|| "the next depth has more inputs than the budget has steps".into()),
        );
        outcome.notes.extend((self.points > 0).then(|| {
            format!(
                "{} tested, each a reached state with a random input",
                counted(self.points, "random point")
            )
        }));
    }
}
