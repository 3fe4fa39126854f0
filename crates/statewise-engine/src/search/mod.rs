//! The state-guided search. It shares its effort among four kinds of episode, each a sequence from
//! reset or from a state that it has reached before.

mod archive;
mod climb;
mod draw;
mod effects;
mod mood;
mod sweep;
mod walk;
mod wander;

pub(crate) use archive::Witness;

use crate::pace::Pace;
use crate::runner::{Found, Runner};
use crate::{Ending, Rng, Signature, Stop, System};
use walk::{Halt, Walk};

/// No sequence grows past this, which bounds memory however long the run.
const LONGEST: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
enum Lane {
    /// Random stretches from reset.
    Wander,
    /// Drive a measure to an extreme, and test there.
    Climb,
    /// Go on from a rarely tried state.
    Revisit,
    /// Try every input in every state, where there are few enough.
    Sweep,
}

const LANES: [Lane; 4] = [Lane::Wander, Lane::Climb, Lane::Revisit, Lane::Sweep];

pub(crate) struct Search<S: System> {
    rng: Rng,
    mood: mood::Mood,
    drawer: draw::Drawer,
    effects: effects::Effects,
    archive: archive::Archive<S>,
    wander: wander::Wander,
    climb: climb::Climb,
    sweep: Option<sweep::Sweep<S>>,
    /// The effort spent in each lane, divided by its share.
    spent: [u64; LANES.len()],
    has_run_a_step: bool,
}

impl<S: System> Search<S> {
    /// Only one job `sweeps`, as snapshots belong to the job that made them.
    pub(crate) fn new(signature: &Signature, rng: Rng, sweeps: bool) -> Self {
        Search {
            rng,
            mood: mood::Mood::new(signature),
            drawer: draw::Drawer::new(signature),
            effects: effects::Effects::new(signature),
            archive: archive::Archive::new(signature),
            wander: wander::Wander::new(signature),
            climb: climb::Climb::new(signature),
            sweep: sweeps.then(sweep::Sweep::default),
            spent: [0; LANES.len()],
            has_run_a_step: false,
        }
    }

    /// Whether any operation but the constructor has been tested.
    pub(crate) fn has_run_a_step(&self) -> bool {
        self.has_run_a_step
    }

    /// Searches until a sequence fails or the search must end.
    pub(crate) fn next_failure(
        &mut self,
        runner: &mut Runner<S>,
        pace: &mut Pace,
    ) -> Result<Result<Found, Ending>, Stop> {
        loop {
            if pace.is_saturated(&runner.tally) {
                return Ok(Err(Ending::Saturated));
            }
            for witness in pace.inbox.drain(..) {
                self.archive.adopt(witness);
            }
            let lane = self.next_lane();
            let before = runner.tally.effort;
            let mut walk = Walk { search: self, runner, pace };
            let result = match lane {
                Lane::Wander => walk.wander(),
                Lane::Climb => walk.climb(),
                Lane::Revisit => walk.revisit(),
                Lane::Sweep => walk.sweep(),
            };
            let result = result.and_then(|()| walk.finish());
            self.archive.close_episode(&runner.trail, pace.is_shared().then_some(&mut pace.outbox));
            self.spent[lane as usize] += 1 + (runner.tally.effort - before) * 16 / self.share(lane);
            let Err(halt) = result else { continue };
            return match *halt {
                Halt::Over(ending) => Ok(Err(ending)),
                Halt::Stopped { stop: Stop::Failed(fault), at_end } => {
                    Ok(Ok(runner.found(*fault, at_end)))
                }
                Halt::Stopped { stop, .. } => Err(stop),
            };
        }
    }

    fn share(&self, lane: Lane) -> u64 {
        match lane {
            Lane::Wander => 4,
            Lane::Climb => 4,
            Lane::Revisit => 2,
            Lane::Sweep => 4,
        }
    }

    fn next_lane(&mut self) -> Lane {
        if self.wander.is_opening() {
            return Lane::Wander;
        }
        let open = |lane: &Lane| match lane {
            Lane::Wander => true,
            Lane::Climb => self.climb.has_goals(),
            Lane::Revisit => self.archive.len() > 1,
            Lane::Sweep => self.sweep.is_some(),
        };
        let lane = LANES.into_iter().filter(open).min_by_key(|lane| self.spent[*lane as usize]);
        let lane = lane.unwrap_or(Lane::Wander);
        // A lane that opens late must not make up for lost time all at once.
        let level = self.spent[lane as usize];
        self.spent.iter_mut().for_each(|spent| *spent = level.max(*spent));
        lane
    }
}
