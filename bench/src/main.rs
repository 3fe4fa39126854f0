//! Measures statewise against proptest-state-machine, hegeltest and chaos_theory.
//!
//! ```text
//! cargo run --release --manifest-path bench/Cargo.toml                # against these peers
//! cargo run --release --manifest-path bench/Cargo.toml -- faults --group real
//! ```
//!
//! Each subject is written once, with `subject!`, so every tester gets the same operations,
//! guards and argument domains. Every operation executed is a step, replays included, and a miss
//! counts as 1,000,000 steps. The peers' results are cached under `bench/target/`; pass
//! `--rerun-peers` after changing a subject or an adapter. The tables are Markdown on standard
//! output. CPU time and memory come from `/proc`, so the benchmark needs Linux.

mod alarms;
mod block;
mod cache;
mod cli;
mod cost;
mod costs;
mod domain;
mod enumeration;
mod faults;
mod meter;
mod reliability;
mod report;
mod run;
mod strategies;
mod subject;
mod subjects;
mod tenfold;
mod testers;
mod usage;
mod worker;

use clap::Parser;
use cli::{Cli, Job};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The folder that holds this package's manifest.
const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> Result<()> {
    let Cli { job, options } = Cli::parse();
    match job {
        Some(Job::Faults) => faults::compare(&options),
        Some(Job::Speed) => costs::speed(&options),
        Some(Job::BuildTime) => costs::build_time(),
        Some(Job::Memory) => costs::memory(),
        Some(Job::Reliability) => reliability::trials(),
        Some(Job::Strategies) => strategies::compare(&options),
        Some(Job::Block) => block::compare(),
        Some(Job::Enumeration) => enumeration::compare(),
        Some(Job::Tenfold) => tenfold::compare(),
        Some(Job::Alarms) => alarms::count_false_ones(),
        Some(Job::Sized(task)) => task.perform(),
        Some(Job::Enumerator(task)) => task.perform(),
        Some(Job::Worker(task)) => task.perform(),
        None => {
            // First, since it reads the peak memory of this process.
            reliability::trials()?;
            faults::compare(&options)?;
            costs::speed(&options)?;
            costs::speed_in_debug_build(&options)?;
            costs::build_time()?;
            costs::memory()
        }
    }
}
