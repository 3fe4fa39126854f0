//! Times the first trials, to tell how long all will take.

use super::Settings;
use super::schedule::Schedule;
use crate::result::Completion;
use crate::wording::roughly;
use statewise_engine::counted;
use std::fmt;
use std::time::Duration;

/// The pilot lasts this long, or a tenth of the time limit if that is less.
const PILOT_TIME: Duration = Duration::from_secs(1);

/// Without a time limit, a target that needs longer than this is out of reach.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);

/// The first trials tend to be slow ones, so an estimate may be above the limit by this factor.
const TOLERANCE: f64 = 1.25;

/// What a run is about to take, and how far it is. Its text is one line for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Given before the first trial.
    Planned {
        /// The trials of this shard.
        trials: u64,
        /// Whether failures may end the run sooner, as in a life test.
        at_most: bool,
    },
    /// The time for all planned trials. It is given after the pilot, if the run lasts that long.
    Estimate(Duration),
    /// The trials that have run so far. It is given often.
    Progress(u64),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Planned { trials, at_most } => {
                let limit = if *at_most { "at most " } else { "" };
                write!(f, "This takes {limit}{}.", counted(*trials, "trial"))
            }
            Notice::Estimate(time) => write!(f, "All of them would take about {}.", roughly(*time)),
            Notice::Progress(trials) => write!(f, "{} so far", counted(*trials, "trial")),
        }
    }
}

pub(super) struct Pilot<'a> {
    began: Duration,
    /// `None` once it is over.
    length: Option<Duration>,
    planned: u64,
    /// The time within which a target must be reached.
    reach: Option<Duration>,
    notify: &'a (dyn Fn(Notice) + Sync),
}

impl<'a> Pilot<'a> {
    pub(super) fn new(
        schedule: &Schedule,
        settings: &Settings,
        began: Duration,
        notify: &'a (dyn Fn(Notice) + Sync),
    ) -> Self {
        let is_for_target = settings.trials.is_none() && settings.life_test.is_none();
        Pilot {
            began,
            length: Some(settings.time.map_or(PILOT_TIME, |limit| PILOT_TIME.min(limit / 10))),
            planned: schedule.len(),
            reach: is_for_target.then(|| settings.time.unwrap_or(PATIENCE)),
            notify,
        }
    }

    pub(super) fn began(&self) -> Duration {
        self.began
    }

    /// Notes that `trials` have run by `now`, and says if the run should not go on.
    pub(super) fn observe(&mut self, trials: u64, now: Duration) -> Option<Completion> {
        (self.notify)(Notice::Progress(trials));
        let spent = now.saturating_sub(self.began);
        self.length.take_if(|length| spent >= *length && trials > 0)?;
        let seconds = spent.as_secs_f64() * self.planned as f64 / trials as f64;
        let estimate = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        (self.notify)(Notice::Estimate(estimate));
        let is_out_of_reach = seconds > self.reach?.as_secs_f64() * TOLERANCE;
        is_out_of_reach.then_some(Completion::OutOfReach(estimate.as_secs()))
    }
}
