//! The median of runs that may be censored, with an interval that assumes no distribution.

use super::BUDGET;
use crate::report::table::count;
use std::fmt;

/// Each end of a 95% interval may be wrong this often.
const TAIL: f64 = 0.025;

/// With fewer runs, not even the least and the greatest make a 95% interval.
pub const FEWEST_RUNS: u64 = 6;

/// Steps to the first failure. A miss is greater than any find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Steps {
    Found(u64),
    Missed,
}

impl Steps {
    pub fn spent(self) -> u64 {
        match self {
            Self::Found(steps) => steps,
            Self::Missed => BUDGET,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub low: Steps,
    pub median: Steps,
    pub high: Steps,
    pub finds: usize,
    pub runs: usize,
}

impl Estimate {
    pub fn of(mut runs: Vec<Steps>) -> Self {
        runs.sort_unstable();
        let rank = rank_of_lower_end(runs.len());
        Self {
            low: runs[rank - 1],
            median: runs[runs.len() / 2],
            high: runs[runs.len() - rank],
            finds: runs.partition_point(|&steps| steps != Steps::Missed),
            runs: runs.len(),
        }
    }

    pub fn clearly_beats(&self, other: &Self) -> bool {
        self.high < other.low
    }
}

/// The greatest rank, from 1, whose run exceeds the true median with a chance of at most `TAIL`.
fn rank_of_lower_end(runs: usize) -> usize {
    let (mut rank, mut chance_of_exactly) = (0, 0.5_f64.powi(runs as i32));
    let mut chance_of_at_most = chance_of_exactly;
    while chance_of_at_most <= TAIL {
        chance_of_exactly *= (runs - rank) as f64 / (rank + 1) as f64;
        chance_of_at_most += chance_of_exactly;
        rank += 1;
    }
    rank
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Found(steps) => f.write_str(&count(Some(steps as f64))),
            Self::Missed => f.write_str("miss"),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { low, median, high, finds, runs } = self;
        write!(f, "{median}")?;
        if *low != Steps::Missed {
            write!(f, " ({low}–{high})")?;
        }
        if finds < runs {
            write!(f, " {finds}/{runs}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ranks_are_those_of_the_sign_test() {
        let fewest = FEWEST_RUNS as usize;
        assert_eq!([fewest - 1, fewest, 9, 17, 100].map(rank_of_lower_end), [0, 1, 2, 5, 40]);
    }

    #[test]
    fn misses_leave_the_interval_open() {
        let runs = (1..=7).map(Steps::Found).chain([Steps::Missed; 2]);
        assert_eq!(Estimate::of(runs.collect()).to_string(), "5 (2–miss) 7/9");
    }
}
