//! The command line.

use crate::{enumeration, run::BUDGET, subjects::Group, tenfold, testers::Tester, worker::Task};
use clap::{Args, Parser, Subcommand, ValueEnum};

/// Measures statewise against its peers. Without a command, runs the first four.
#[derive(Parser)]
pub struct Cli {
    #[command(subcommand)]
    pub job: Option<Job>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Job {
    /// Steps to find each fault and to shrink it
    Faults,
    /// Steps a second on a trivial subject, in the profile of this build
    Speed,
    /// CPU time of a clean debug build that depends on one tester
    BuildTime,
    /// Peak memory of statewise after 100M steps with a growing measure
    Memory,
    /// Time and memory of 10M reliability trials, with one job and with two
    Reliability,
    /// Steps to the first failure of random testing, ART, SARTE and the default search
    Strategies,
    /// ART against random testing, on a square failure region
    Block,
    /// Time and memory of enumeration, against stateright
    Enumeration,
    /// Time and memory of each feature on a usual input, and on one ten times the size
    Tenfold,
    /// The verdicts on the examples, for 100 seeds under every strategy
    Alarms,
    /// One run of `tenfold`
    Sized(tenfold::Task),
    /// One run of `enumeration`
    Enumerator(enumeration::Task),
    /// One run, with the tester's own output
    Worker(Task),
}

#[derive(Args)]
pub struct Options {
    /// Only these faults
    #[arg(long = "fault", global = true, value_delimiter = ',')]
    pub faults: Vec<String>,
    /// Only these groups of faults
    #[arg(long = "group", global = true, value_delimiter = ',')]
    pub groups: Vec<Group>,
    /// Only these testers
    #[arg(long = "tester", global = true, value_delimiter = ',')]
    testers: Vec<Tester>,
    /// How many seeds to run
    #[arg(long, global = true, default_value_t = 11)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub seeds: u64,
    /// The lowest seed
    #[arg(long, global = true, default_value_t = 0)]
    pub first_seed: u64,
    /// The step budget of statewise; a miss still counts as the peers' budget
    #[arg(long, global = true, default_value_t = BUDGET)]
    pub steps: u64,
    /// Run the peers again, in place of their cached results
    #[arg(long, global = true)]
    pub rerun_peers: bool,
    /// Run a peer on every seed, even after it has missed on more than half and found nothing
    #[arg(long, global = true)]
    pub every_seed: bool,
}

impl Options {
    pub fn testers(&self) -> impl Iterator<Item = Tester> {
        let all = Tester::value_variants().iter().copied();
        all.filter(|tester| selects(&self.testers, tester))
    }
}

/// An empty filter selects everything.
pub fn selects<T: PartialEq<U>, U>(filter: &[T], item: &U) -> bool {
    filter.is_empty() || filter.iter().any(|wanted| wanted == item)
}

/// How a value is spelt on the command line, and so in the tables.
pub fn name_of(value: impl ValueEnum) -> String {
    let spelling = value.to_possible_value().expect("no variant is skipped");
    spelling.get_name().to_owned()
}
