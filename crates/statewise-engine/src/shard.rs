use std::fmt;
use std::str::FromStr;

/// One of several parts of a run, which can each be done on another machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which part it is, from 1.
    pub index: u64,
    /// How many parts there are.
    pub count: u64,
}

impl Shard {
    /// The whole of a run.
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// More than any scheduler hands out, and few enough to list those that are missing.
    const MOST: u64 = 1_000_000;

    /// This shard's part of `0..all`.
    pub fn part_of(self, all: u64) -> std::ops::Range<u64> {
        let end =
            |index: u64| (u128::from(all) * u128::from(index) / u128::from(self.count)) as u64;
        end(self.index - 1)..end(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= Shard::MOST => {
                Ok(Shard { index, count })
            }
            _ => Err("a shard is I/N, with I from 1 to N and N up to a million, as in 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {} of {}", self.index, self.count)
    }
}
