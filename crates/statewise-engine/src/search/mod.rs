//! The state-guided search. It shares its effort among several kinds of episode, each a sequence from
//! reset or from a state that it has reached before.

mod aim;
mod archive;
mod climb;
mod draw;
mod effects;
mod mood;
mod preload;
mod revisit;
mod sweep;
mod walk;
mod wander;

pub(crate) use archive::{Witness, Witnesses, cell_of};

pub use preload::Preload;
pub(crate) use walk::{Go, Walk};

use crate::pace::Pace;
use crate::reach::{Identity, Reach};
use crate::runner::{Found, Runner};
use crate::strategy::Tester;
use crate::{Ending, Rng, Signature, Stop, System, Tally, Trail};
use walk::Halt;

/// No sequence grows past this, which bounds memory however long the run.
const LONGEST: usize = 1 << 15;

/// A lone measure that climbing reaches anyway has shown its cells by this many steps.
const ROUTINE_STEPS: u64 = 20_000;

/// After this many episodes in a row without a step, no step can be drawn any more.
const MOST_BARREN_EPISODES: usize = 1000;

/// Most faults are shallow. Where steps are dear, this many go by before any is spent on depth.
const SHALLOW_DEAR_STEPS: u64 = 100;

const TYPICAL_EPISODE: u64 = 32;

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
    /// Follow the design to what is still uncovered.
    Aim,
}

const LANES: [Lane; 5] = [Lane::Wander, Lane::Climb, Lane::Revisit, Lane::Sweep, Lane::Aim];

pub(crate) struct Search<S: System> {
    rng: Rng,
    mood: mood::Mood,
    drawer: draw::Drawer,
    effects: effects::Effects,
    survey: effects::Survey,
    archive: archive::Archive<S>,
    wander: wander::Wander,
    climb: climb::Climb,
    sweep: Option<Reach<S>>,
    /// Those not yet followed, the next one last. They are `None` until they have been asked for.
    leads: Option<Vec<Trail>>,
    start: Option<std::rc::Rc<preload::Start<S>>>,
    /// The length of the pre-load, if it met a dead end.
    pub shortfall: Option<usize>,
    /// Whether a pre-load is yet to be made, if the settings have one.
    wants_start: bool,
    /// The effort spent in each lane, divided by its share.
    spent: [u64; LANES.len()],
    /// Whether any operation but the constructor has been tested.
    pub has_run_a_step: bool,
    /// How many of the latest episodes took no step.
    barren: usize,
    designed: bool,
    /// The most steps in a sequence.
    longest: usize,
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
            wander: wander::Wander::default(),
            survey: effects::Survey::default(),
            climb: climb::Climb::new::<S>(signature),
            sweep: (sweeps && signature.init.is_none()).then(|| {
                Reach::new(signature, signature.searched().collect(), Identity::InView, None, None)
            }),
            leads: (!(sweeps && signature.designed)).then(Vec::new),
            start: None,
            shortfall: None,
            wants_start: true,
            spent: [0; LANES.len()],
            has_run_a_step: false,
            barren: 0,
            designed: signature.designed,
            longest: LONGEST,
        }
    }

    /// It, for sequences of up to `longest` steps.
    pub(crate) fn up_to(self, longest: usize) -> Self {
        Search { longest: longest.min(LONGEST), ..self }
    }

    /// The shortest known way to each cell.
    pub(crate) fn witnesses(&self) -> Witnesses {
        self.archive.witnesses()
    }

    /// Searches, or lets `tester` do so, until a sequence fails or the run must end.
    pub(crate) fn next_failure(
        &mut self,
        runner: &mut Runner<S>,
        pace: &mut Pace,
        mut tester: Option<&mut (dyn Tester<S> + '_)>,
    ) -> Result<Result<Found, Ending>, Stop> {
        let halt = loop {
            let has_an_end = tester.as_ref().is_some_and(|tester| tester.has_an_end());
            if !has_an_end
                && (pace.is_saturated(&runner.tally) || self.barren > MOST_BARREN_EPISODES)
            {
                return Ok(Err(Ending::Saturated));
            }
            let taken = runner.tally.steps + runner.tally.recalled;
            let result = match &mut tester {
                Some(tester) => tester.advance(&mut Walk { search: self, runner, pace }),
                None => self.episode(runner, pace),
            };
            self.barren = if runner.tally.steps + runner.tally.recalled == taken {
                self.barren + 1
            } else {
                0
            };
            if let Err(halt) = result {
                break halt;
            }
        };
        match *halt {
            Halt::Over(ending) => Ok(Err(ending)),
            Halt::Stopped { stop: Stop::Failed(fault), at_end } => {
                Ok(Ok(runner.found(*fault, at_end)))
            }
            Halt::Stopped { stop, .. } => Err(stop),
        }
    }

    fn episode(&mut self, runner: &mut Runner<S>, pace: &mut Pace) -> Go<()> {
        for witness in pace.inbox.drain(..) {
            self.archive.adopt(witness);
        }
        let lane = self.next_lane(runner.tally.effort);
        self.effects.routine = match &self.survey.climbable[..] {
            [only] if self.survey.slippery == 0 && runner.tally.steps > ROUTINE_STEPS => *only,
            _ => usize::MAX,
        };
        let (share, before) = (self.share(lane), runner.tally.effort);
        let mut walk = Walk { search: self, runner, pace };
        let result = match lane {
            Lane::Wander => walk.wander(),
            Lane::Climb => walk.climb(),
            Lane::Revisit => walk.revisit(),
            Lane::Sweep => walk.sweep(),
            Lane::Aim => walk.aim_at_design(),
        };
        let result = result.and_then(|()| walk.finish());
        self.archive.close_episode(&runner.trail, pace.is_shared().then_some(&mut pace.outbox));
        self.spent[lane as usize] += charge(runner.tally.effort - before, share);
        result
    }

    /// Whether a design's guards may be too narrow for chance to get past.
    fn is_held_up(&self) -> bool {
        self.designed && self.barren > 0
    }

    fn goes_deep(&self, effort: u64) -> bool {
        !S::DEAR_STEPS || effort >= SHALLOW_DEAR_STEPS * Tally::STEP || self.is_held_up()
    }

    /// The lane's share of the effort, against the others'.
    fn share(&self, lane: Lane) -> u64 {
        let effects::Survey { climbable, slippery } = &self.survey;
        match lane {
            Lane::Wander => 16,
            Lane::Climb if climbable.is_empty() => 0,
            Lane::Climb if climbable.iter().all(|measure| self.climb.is_bounded(*measure)) => 6,
            Lane::Climb => 16,
            // A state that climbing reaches anyway is hardly worth a replay.
            Lane::Revisit if *slippery > 0 || self.is_held_up() => 32,
            Lane::Revisit => [0, 1, 8][climbable.len().min(2)],
            Lane::Sweep => self.sweep.as_ref().map_or(0, |_| 8),
            Lane::Aim if self.leads.as_ref().is_some_and(Vec::is_empty) => 0,
            Lane::Aim => 32,
        }
    }

    fn next_lane(&mut self, effort: u64) -> Lane {
        if self.wander.is_opening::<S>(self.mood.ops.len()) {
            return Lane::Wander;
        }
        self.survey = self.effects.survey(&self.mood.ops);
        let too_soon = !self.is_held_up() && effort < aim::EFFORT_BEFORE_AIMING;
        let shares = LANES.map(|lane| match lane {
            Lane::Aim if too_soon => 0,
            Lane::Climb | Lane::Revisit if !self.goes_deep(effort) => 0,
            _ => self.share(lane),
        });
        // Each lane is charged for an episode in advance, so that a small share also means a late start.
        let due = |index: &usize| {
            self.spent[*index] + charge(TYPICAL_EPISODE * Tally::STEP, shares[*index])
        };
        let next = (0..LANES.len()).filter(|index| shares[*index] > 0).min_by_key(due).unwrap_or(0);
        // A lane that opens late must not make up for lost time all at once.
        let level = self.spent[next];
        self.spent
            .iter_mut()
            .zip(shares)
            .filter(|(_, share)| *share == 0)
            .for_each(|(spent, _)| *spent = level.max(*spent));
        LANES[next]
    }
}

/// What `effort` costs a lane that has this `share`.
fn charge(effort: u64, share: u64) -> u64 {
    1 + effort * 16 / share
}
