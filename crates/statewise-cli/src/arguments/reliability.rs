//! The command line of `statewise reliability`.

use super::Target;
use super::budget::{LEAST_SHRINK_TIME, seed_or_new, time};
use clap::Args;
use statewise_engine::Shard;
use statewise_reliability::{Settings, proportion};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Reliability {
    #[command(flatten)]
    pub target: Target,
    /// Show that the share of sequences that fail is below this: 1e-4, 0.01% or 1/10000
    #[arg(long, value_name = "R", value_parser = share)]
    failure_rate: Option<f64>,
    /// The confidence of every figure: 0.95, 95 or 95%
    #[arg(long, value_name = "C", value_parser = confidence, default_value = "0.95")]
    confidence: f64,
    /// Run exactly this many trials, or in a life test at most this many
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    /// Estimate the mean trials to failure from this many runs, each up to its first failure
    #[arg(long, value_name = "M")]
    life_test: Option<u64>,
    /// Push the profile to its extremes, with trials this many times as long [default there: 2]
    #[arg(long, value_name = "FACTOR", num_args = 0..=1, default_missing_value = "2")]
    stress: Option<f64>,
    /// Also give the bound under these shares, such as reader=1,writer=3
    #[arg(long, value_name = "KIND=SHARE", value_parser = named_share, value_delimiter = ',')]
    shares: Vec<(String, f64)>,
    /// Take the `profile` key of this file, in place of the model's
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// Only show what the trials will look like, without running the program
    #[arg(long, conflicts_with_all = ["html", "junit"])]
    pub preview: bool,
    /// Only print a profile that is fitted to this log, in JSON Lines or CSV
    #[arg(long, value_name = "LOG")]
    #[arg(conflicts_with_all = ["failure_rate", "trials", "life_test", "stress", "profile", "preview", "html", "junit"])]
    pub fit: Option<PathBuf>,
    /// The seed of every random choice [default: a new one, or 0 with --shard]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run trials for at most this long, such as 90s or 10m [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = time)]
    time: Option<Duration>,
    /// How many copies of the program to run at once [default: the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Run only this part of the trials, from 1/N to N/N
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl Reliability {
    pub fn settings(&self, jobs: usize) -> Result<Settings, String> {
        let has_an_end = self.failure_rate.is_some() || self.trials.or(self.life_test).is_some();
        if !has_an_end && !self.preview {
            return Err("say what to run: --failure-rate R, --trials N or --life-test M".into());
        }
        let settings = Settings {
            // Shards are parts of one run only if they have one seed.
            seed: seed_or_new(self.seed.or(self.shard.map(|_| 0))),
            failure_rate: self.failure_rate,
            confidence: self.confidence,
            trials: self.trials.or((!has_an_end).then_some(1)),
            life_test: self.life_test,
            stress: self.stress,
            other_shares: self.shares.clone(),
            time: self.time,
            shrink_time: Some(LEAST_SHRINK_TIME),
            jobs,
            shard: self.shard.unwrap_or(Shard::WHOLE),
        };
        settings.check().map(|()| settings)
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    proportion(text).ok_or("write it as 0.001, 1e-3, 0.1% or 1/1000")
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    let fraction = match proportion(text) {
        Some(number) if number > 1.0 => proportion(&format!("{text}%")),
        fraction => fraction,
    };
    fraction.filter(|it| *it > 0.0 && *it < 1.0).ok_or("write it as 0.95, 95 or 95%, below 100%")
}

fn named_share(text: &str) -> Result<(String, f64), &'static str> {
    let (name, number) = text.rsplit_once('=').ok_or("write it as KIND=SHARE")?;
    Ok((name.trim().to_owned(), share(number)?))
}
