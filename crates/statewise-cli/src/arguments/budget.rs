//! The flags that say how much to run.

use clap::Args;
use statewise_engine::Settings;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Shrinking a failure may take as long as the search may, and at least this.
pub const LEAST_SHRINK_TIME: Duration = Duration::from_secs(60);

/// How much to run.
#[derive(Args)]
pub struct Budget {
    /// The seed of every random choice [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Search for at most this many steps. Without --time, it lifts the time limit
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Search for at most this long, such as 90s or 10m [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time: Option<Duration>,
}

impl Budget {
    /// A run that `has_an_end` of its own gets no time limit by default.
    pub fn settings(&self, has_an_end: bool) -> Settings {
        let time = self.time.or((self.steps.is_none() && !has_an_end).then_some(DEFAULT_TIME));
        Settings {
            seed: seed_or_new(self.seed),
            steps: self.steps,
            time,
            shrink_time: time.map(|time| time.max(LEAST_SHRINK_TIME)),
            ..Settings::default()
        }
    }
}

pub fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000)
}

pub fn time(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(text)
        .or_else(|error| humantime::parse_duration(&format!("{text}s")).map_err(|_| error))
}
