//! What one tester did on one subject with one seed, and its form as a line of text.

use std::{fmt, str::FromStr};

/// The steps that a peer may spend searching, and what any tester's miss counts as.
pub const BUDGET: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Run {
    /// Every operation executed, replays and shrinking included.
    pub steps: u64,
    pub cpu_milliseconds: u64,
    pub peak_kilobytes: u64,
    pub finding: Option<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    pub steps_to_failure: u64,
    pub shrunk_length: u64,
    /// The benchmark stopped the shrinking before the tester did.
    pub cut_short: bool,
}

impl Run {
    pub fn search_steps(&self) -> u64 {
        self.finding.map_or(BUDGET, |found| found.steps_to_failure)
    }

    pub fn shrinking_steps(&self) -> Option<u64> {
        Some(self.steps - self.finding?.steps_to_failure)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.steps, self.cpu_milliseconds, self.peak_kilobytes)?;
        let Some(found) = self.finding else { return Ok(()) };
        let cut_short = u8::from(found.cut_short);
        write!(f, " {} {} {cut_short}", found.steps_to_failure, found.shrunk_length)
    }
}

impl FromStr for Run {
    type Err = ();

    fn from_str(line: &str) -> Result<Self, ()> {
        let numbers: Result<Vec<u64>, _> = line.split_whitespace().map(str::parse).collect();
        let Ok(&[steps, cpu_milliseconds, peak_kilobytes, ref rest @ ..]) = numbers.as_deref()
        else {
            return Err(());
        };
        let finding = match *rest {
            [] => None,
            [steps_to_failure, shrunk_length, cut_short] => {
                Some(Finding { steps_to_failure, shrunk_length, cut_short: cut_short != 0 })
            }
            _ => return Err(()),
        };
        Ok(Self { steps, cpu_milliseconds, peak_kilobytes, finding })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_survives_its_line() {
        let found = Finding { steps_to_failure: 4, shrunk_length: 5, cut_short: true };
        for finding in [None, Some(found)] {
            let run = Run { steps: 9, cpu_milliseconds: 2, peak_kilobytes: 3, finding };
            assert_eq!(run.to_string().parse(), Ok(run));
        }
    }
}
