//! The settings of a run: those that are given, those of the environment, and the defaults.

use super::Check;
use crate::{Machine, Strategy};
use statewise_engine::Settings;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const DEFAULT_STEPS: u64 = 100_000;
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Where there is a time limit, shrinking a failure may take as long again, and at least this.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(30);

impl<M: Machine + 'static> Check<M> {
    #[track_caller]
    pub(super) fn from_environment() -> Self {
        let number = |text: &str| text.replace(['_', ','], "").parse().ok();
        let time = |text: &str| {
            humantime::parse_duration(text).ok().or(number(text).map(Duration::from_secs))
        };
        Check {
            seed: variable("STATEWISE_SEED", "a whole number", number),
            steps: variable("STATEWISE_STEPS", "a whole number", number),
            time: variable("STATEWISE_TIME", "a time such as 90s or 10m", time),
            timeout: variable("STATEWISE_TIMEOUT", "a time such as 90s or 10m", time),
            ..Check::new()
        }
    }

    /// These settings, and `other`'s where there are none. Steps and time are one setting, the budget.
    pub(super) fn or(self, other: Self) -> Self {
        let (steps, time) = if self.steps.is_some() || self.time.is_some() {
            (self.steps, self.time)
        } else {
            (other.steps, other.time)
        };
        Check {
            seed: self.seed.or(other.seed),
            steps,
            time,
            timeout: self.timeout.or(other.timeout),
            design: self.design.or(other.design),
            json: self.json.or(other.json),
            strategy: self.strategy.or(other.strategy),
            depth: self.depth.or(other.depth),
            region_steps: self.region_steps.or(other.region_steps),
            ..self
        }
    }

    /// A strategy that has an end of its own gets no budget by default, or only one of time.
    pub(super) fn settings(&self) -> Settings {
        let (steps, time) = match (self.steps, self.time, self.strategy) {
            (None, None, Some(Strategy::Enumerate)) => (None, Some(DEFAULT_TIME)),
            (None, None, Some(Strategy::Sarte(sarte))) if sarte.sequences.is_some() => (None, None),
            #[cfg(feature = "design")]
            (None, None, Some(Strategy::Suite { .. })) => (None, None),
            (None, None, _) => (Some(DEFAULT_STEPS), Some(DEFAULT_TIME)),
            (steps, time, _) => (steps, time),
        };
        Settings {
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000),
            steps,
            time,
            shrink_time: time.map(|time| time.max(LEAST_SHRINK_TIME)),
            depth: self.depth,
            ..Settings::default()
        }
    }

    /// What trials take from these settings. The environment `overrides` them, or fills them in.
    /// Its budget is for searches, and would only cut trials short.
    #[cfg(feature = "reliability")]
    #[track_caller]
    pub(crate) fn terms(self, overrides: bool) -> crate::reliability::Terms {
        let (time, environment) = (self.time, Check::from_environment());
        let check = if overrides { environment.or(self) } else { self.or(environment) };
        crate::reliability::Terms {
            seed: check.settings().seed,
            time,
            timeout: check.step_timeout(),
            json: check.json_file(),
            design: check.design,
            folder: super::crate_folder(),
        }
    }

    pub(super) fn step_timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }
}

#[track_caller]
fn variable<T>(name: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
    let text = std::env::var(name).ok().filter(|text| !text.is_empty())?;
    let Some(value) = parse(text.trim()) else { panic!("{name} must be {kind}, and is {text:?}") };
    Some(value)
}
