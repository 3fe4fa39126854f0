//! What some work cost in a process of its own, where its peak memory can be read.

use crate::usage;
use cpu_time::ProcessTime;
use std::{str::FromStr, time::Instant};

#[derive(Clone, Copy)]
pub struct Cost {
    pub states: u64,
    pub steps: u64,
    pub cpu_microseconds: u64,
    pub wall_microseconds: u64,
    pub peak_kilobytes: u64,
}

impl Cost {
    /// Does `work`, which gives its states and steps, and prints the line that the parent reads.
    pub fn report(work: impl FnOnce() -> (usize, u64)) {
        // The ticks of /proc are too coarse for small inputs.
        let (cpu_start, start) = (ProcessTime::now(), Instant::now());
        let (states, steps) = work();
        let wall = start.elapsed().as_micros();
        let (cpu, peak) = (cpu_start.elapsed().as_micros(), usage::peak_kilobytes());
        println!("{states} {steps} {cpu} {wall} {peak}");
    }

    /// The cheaper counts, as other work on the machine can only slow a run down.
    pub fn min(self, other: Cost) -> Cost {
        std::cmp::min_by_key(self, other, |cost| cost.cpu_microseconds)
    }
}

impl FromStr for Cost {
    type Err = ();

    fn from_str(line: &str) -> std::result::Result<Self, ()> {
        let numbers: Option<Vec<u64>> = line.split(' ').map(|word| word.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[states, steps, cpu_microseconds, wall_microseconds, peak_kilobytes]) => {
                Ok(Self { states, steps, cpu_microseconds, wall_microseconds, peak_kilobytes })
            }
            _ => Err(()),
        }
    }
}
