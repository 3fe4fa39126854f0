//! One checker on one machine, in a process of its own so that its peak memory can be read.

use super::{checker::Checker, commit::Commit, counters::Counters, grid::Grid};
use crate::{Result, cli::name_of, usage, worker};
use cpu_time::ProcessTime;
use std::{str::FromStr, time::Instant};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shape {
    Counters,
    Commit,
    Grid,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Size {
    Small,
    Large,
}

#[derive(clap::Args)]
pub struct Task {
    pub shape: Shape,
    pub size: Size,
    pub checker: Checker,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub states: u64,
    pub steps: u64,
    pub cpu_microseconds: u64,
    pub wall_microseconds: u64,
    pub peak_kilobytes: u64,
}

impl Task {
    pub fn perform(&self) -> Result<()> {
        let visit_all = match (self.shape, self.size) {
            (Shape::Counters, Size::Small) => Checker::visit_all::<Counters<5>>,
            (Shape::Counters, Size::Large) => Checker::visit_all::<Counters<6>>,
            (Shape::Commit, Size::Small) => Checker::visit_all::<Commit<7>>,
            (Shape::Commit, Size::Large) => Checker::visit_all::<Commit<8>>,
            (Shape::Grid, Size::Small) => Checker::visit_all::<Grid<316>>,
            (Shape::Grid, Size::Large) => Checker::visit_all::<Grid<1_000>>,
        };
        // The ticks of /proc are too coarse for the small machines.
        let (cpu_start, start) = (ProcessTime::now(), Instant::now());
        let (states, steps) = visit_all(self.checker);
        let wall = start.elapsed().as_micros();
        let (cpu, peak) = (cpu_start.elapsed().as_micros(), usage::peak_kilobytes());
        println!("{states} {steps} {cpu} {wall} {peak}");
        Ok(())
    }

    pub fn in_new_process(&self) -> Result<Cost> {
        let (shape, size) = (name_of(self.shape), name_of(self.size));
        worker::result_of(&["enumerator".to_owned(), shape, size, name_of(self.checker)])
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
