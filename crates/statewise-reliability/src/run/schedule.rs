//! Which trials run, and of which kind each is.

use super::Settings;
use crate::stats::{at_least_in_proportion, largest_remainder, trials_needed};
use crate::trial::Weighted;
use statewise_engine::Rng;
use std::ops::Range;

/// A life test ends after this many trials for each of its runs, unless it is told otherwise.
const TRIALS_A_RUN: u64 = 10_000;

/// Up to here the statistics count exactly, and no machine gets further.
const MOST_TRIALS: u64 = 1 << 48;

pub(super) struct Schedule {
    /// The trials of all shards together.
    pub all: u64,
    /// The indices of this shard's trials.
    pub indices: Range<u64>,
    /// This shard's runs, in a life test.
    pub runs: Option<u64>,
    kinds: Kinds,
}

enum Kinds {
    /// So many trials of each.
    Counted(Vec<u64>),
    Drawn(Weighted<usize>),
}

impl Schedule {
    pub(super) fn new(shares: &[f64], settings: &Settings) -> Result<Schedule, String> {
        let needed =
            || trials_needed(settings.failure_rate.unwrap_or(1.0), 1.0 - settings.confidence);
        let for_life = settings.life_test.map(|runs| runs.saturating_mul(TRIALS_A_RUN));
        let trials = settings.trials.or(for_life).unwrap_or_else(needed);
        if trials > MOST_TRIALS {
            return Err(format!(
                "more than {MOST_TRIALS:.1e} trials are out of any machine's reach"
            ));
        }
        let kinds = match (settings.life_test, settings.trials) {
            (Some(_), _) => Kinds::Drawn(Weighted::new(shares.iter().copied().enumerate())),
            (None, Some(_)) => Kinds::Counted(largest_remainder(shares, trials)),
            (None, None) => Kinds::Counted(at_least_in_proportion(shares, trials)),
        };
        let all = if let Kinds::Counted(counts) = &kinds { counts.iter().sum() } else { trials };
        let runs = settings.life_test.map(|runs| settings.shard.part_of(runs));
        let runs = runs.map(|part| part.end - part.start);
        Ok(Schedule { all, indices: settings.shard.part_of(all), runs, kinds })
    }

    pub(super) fn len(&self) -> u64 {
        self.indices.end - self.indices.start
    }

    /// Counted kinds are spread evenly, so that each shard and each beginning has its share of all.
    #[inline]
    pub(super) fn kind(&self, mut index: u64, rng: &mut Rng) -> usize {
        let counts = match &self.kinds {
            Kinds::Drawn(shares) => return shares.draw(rng).copied().unwrap_or(0),
            Kinds::Counted(counts) => counts,
        };
        let (mut remaining, mut kind) = (self.all, 0);
        while counts[kind] < remaining {
            let among_first = |trials: u64| {
                (u128::from(trials) * u128::from(counts[kind]) / u128::from(remaining)) as u64
            };
            let earlier = among_first(index);
            if among_first(index + 1) > earlier {
                break;
            }
            (index, remaining, kind) = (index - earlier, remaining - counts[kind], kind + 1);
        }
        kind
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_get_their_exact_counts_and_are_spread_evenly() {
        let shares = [0.07, 0.0001, 0.33, 0.5999];
        let settings = Settings { trials: Some(1_000), ..Settings::default() };
        let schedule = Schedule::new(&shares, &settings).unwrap();
        let mut counts = [0u64; 4];
        for index in 0..1_000 {
            counts[schedule.kind(index, &mut Rng::new(0, 0))] += 1;
            for (count, share) in counts.iter().zip(shares) {
                assert!((*count as f64 - share * index as f64).abs() < 3.0);
            }
        }
        assert_eq!(counts, [70, 0, 330, 600]);
    }
}
