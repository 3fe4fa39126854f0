use crate::Profile;
use crate::result::MOST_RUNS;
use crate::wording::{listed, quoted};
use statewise_engine::Shard;
use std::time::Duration;

/// What to run. At least one of `failure_rate`, `trials` and `life_test` must be given.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Decides every trial, together with the trial's index.
    pub seed: u64,
    /// The target: the run passes only if it shows a failure rate below this. Given alone, it also
    /// decides the number of trials.
    pub failure_rate: Option<f64>,
    /// The confidence of every bound and interval. By default 0.95.
    pub confidence: f64,
    /// The exact number of trials. In a life test it is the most, and by default 10,000 a run.
    pub trials: Option<u64>,
    /// The number of runs of a life test, each of which lasts until a trial fails.
    pub life_test: Option<u64>,
    /// A safety factor from 1 up. The profile is pushed to its extremes, and trials are this many
    /// times as long as its longest.
    pub stress: Option<f64>,
    /// Shares by the names of kinds of use, under which the bound is also given. Kinds that are not
    /// named get none.
    pub other_shares: Vec<(String, f64)>,
    /// When the trials end at the latest. A target that needs more is refused after a short pilot,
    /// as is one that needs more than a day if there is no limit.
    pub time: Option<Duration>,
    /// The most time to spend on shrinking each failure.
    pub shrink_time: Option<Duration>,
    /// How many systems run trials at once. It changes no figure.
    pub jobs: usize,
    /// The part of the trials to run here.
    pub shard: Shard,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            seed: 0,
            failure_rate: None,
            confidence: 0.95,
            trials: None,
            life_test: None,
            stress: None,
            other_shares: Vec::new(),
            time: None,
            shrink_time: None,
            jobs: 1,
            shard: Shard::WHOLE,
        }
    }
}

impl Settings {
    /// The other shares in the order of the kinds of `profile`, adding up to 1.
    pub(crate) fn other_shares_of(&self, profile: &Profile) -> Result<Option<Vec<f64>>, String> {
        if self.other_shares.is_empty() {
            return Ok(None);
        }
        let names = profile.kinds.iter().map(|kind| &kind.name);
        let mut by_kind = vec![0.0; profile.kinds.len()];
        for (name, share) in &self.other_shares {
            let kind = names.clone().position(|known| known == name).ok_or_else(|| {
                let (name, known) = (quoted(name), listed(names.clone()));
                format!("there is no kind of use {name}; the profile has {known}")
            })?;
            by_kind[kind] += share;
        }
        let total: f64 = by_kind.iter().sum();
        if !(total.is_normal() && by_kind.iter().all(|share| *share >= 0.0)) {
            return Err("shares must be numbers from 0 up, and not all 0".into());
        }
        Ok(Some(by_kind.iter().map(|share| share / total).collect()))
    }

    /// Finds the first setting that makes no sense.
    pub fn check(&self) -> Result<(), String> {
        let is_chance = |number: f64| number > 0.0 && number < 1.0;
        let rules = [
            (
                self.failure_rate.is_some() || self.trials.is_some() || self.life_test.is_some(),
                "give a failure rate to show, a number of trials, or a life test",
            ),
            (
                self.failure_rate.is_none_or(is_chance),
                "the failure rate must be between 0 and 1, such as 0.001",
            ),
            (is_chance(self.confidence), "the confidence must be between 0 and 1, such as 0.95"),
            (self.trials != Some(0), "there must be at least one trial"),
            (self.life_test != Some(0), "a life test needs at least one run"),
            (self.life_test <= Some(MOST_RUNS), "a life test has at most 100,000,000 runs"),
            (
                self.stress.is_none_or(|factor| factor >= 1.0 && factor.is_finite()),
                "the safety factor must be a number from 1 up",
            ),
            (
                self.other_shares.is_empty() || self.life_test.is_none(),
                "a life test draws its trials by share, so it gives no bound under other shares",
            ),
            (self.jobs > 0, "there must be at least one job"),
            (
                (1..=self.shard.count).contains(&self.shard.index),
                "a shard's index must be from 1 to the number of shards",
            ),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(rule.into()))
    }
}
