//! The command line.

mod budget;
mod reliability;
mod strategy;
mod target;

pub use budget::Budget;
pub use reliability::Reliability;
pub use strategy::{Rounds, Strategy, SuiteSize};
pub use target::Target;

use crate::render::Reports;
use clap::{Args, Parser, Subcommand, ValueEnum};
use statewise_engine::Shard;
use std::path::PathBuf;

/// Finds and shrinks the failing sequence in any program that keeps state.
#[derive(Parser)]
#[command(
    name = "statewise",
    version,
    after_help = "Exit codes: 0 passed, 1 failed, 2 bad usage or model, 3 inconclusive, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented starter model
    #[command(after_help = "Example: statewise init todo.yaml")]
    Init(Init),
    /// Find mistakes in a model, without running the program
    #[command(after_help = "Example: statewise check bounded.yaml --subtype-of stack.yaml")]
    Check(Check),
    /// Search for a failing sequence, and shrink it
    #[command(after_help = "Example: statewise test todo.yaml --time 2m --keep-going")]
    Test(Test),
    /// Run saved sequences, step by step
    #[command(after_help = "Example: statewise replay todo.yaml statewise-failures/lost-item.json")]
    Replay(Replay),
    /// Map the states that the program reaches, and the invariants that hold in them
    #[command(after_help = "Example: statewise explore todo.yaml --depth 4 -o states.svg")]
    Explore(Explore),
    /// Write a test suite that is complete for a model
    #[command(after_help = "Example: statewise suite tls.dot --extra-states 1 -o tls.jsonl")]
    Suite(Suite),
    /// Bound how often the program fails when it is used as the model's profile says
    #[command(after_help = "Example: statewise reliability todo.yaml --failure-rate 1e-3")]
    Reliability(Reliability),
    /// Join the results of shards, or show one result
    #[command(after_help = "Example: statewise merge shard-*.json --html report.html")]
    Merge(Merge),
    /// Draw a model's chart
    #[command(after_help = "Example: statewise draw microwave.yaml -o microwave.svg")]
    Draw(Draw),
    /// Print the JSON Schema of a model file, for editors
    #[command(after_help = "Example: statewise schema > statewise.schema.json")]
    Schema,
    /// Print the completions for a shell
    #[command(after_help = "Example: source <(statewise completions bash)")]
    Completions(Completions),
}

#[derive(Args)]
pub struct Completions {
    pub shell: clap_complete::Shell,
}

impl Command {
    /// The report files that are asked for and whether JSON is, if the command has such flags.
    pub fn reports(&self) -> Option<(Reports, bool)> {
        match self {
            Command::Check(Check { reports, json, .. })
            | Command::Merge(Merge { reports, json, .. }) => Some((reports.clone(), *json)),
            Command::Test(Test { target, .. })
            | Command::Replay(Replay { target, .. })
            | Command::Reliability(Reliability { target, .. })
            | Command::Explore(Explore { target, .. }) => {
                Some((target.reports.clone(), target.json))
            }
            Command::Init(_)
            | Command::Suite(_)
            | Command::Draw(_)
            | Command::Schema
            | Command::Completions(_) => None,
        }
    }
}

#[derive(Args)]
pub struct Init {
    /// The file to write
    #[arg(default_value = "statewise.yaml")]
    pub model: PathBuf,
}

#[derive(Args)]
pub struct Check {
    /// The model file, or a chart
    pub model: PathBuf,
    /// Say whether the model is a subtype of this one, a specialisation, or neither
    #[arg(long, value_name = "PARENT")]
    pub subtype_of: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
pub struct Merge {
    /// Files with what `--json` has printed
    #[arg(value_name = "RESULT", required = true)]
    pub results: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
pub struct Suite {
    /// The model file, or a chart
    pub model: PathBuf,
    #[command(flatten)]
    pub size: SuiteSize,
    /// [default: that of the output file's extension, or else jsonl]
    #[arg(long)]
    pub format: Option<Export>,
    /// The Rust expression that makes a fresh value of the type
    #[arg(long, value_name = "EXPR", default_value = "Machine::default()")]
    pub constructor: String,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Export {
    Jsonl,
    Rust,
    Pytest,
}

#[derive(Args)]
pub struct Draw {
    /// The model file, or a chart
    pub model: PathBuf,
    /// [default: that of the output file's extension, or else svg]
    #[arg(long)]
    pub format: Option<Picture>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Picture {
    Svg,
    #[value(alias = "mmd")]
    Mermaid,
    #[value(alias = "gv")]
    Dot,
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub budget: Budget,
    /// How many copies of the program to run at once [default: the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Do this part of the work, for `statewise merge` to join with the others
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Search on after a failure, and report each distinct one
    #[arg(long)]
    pub keep_going: bool,
    /// The most steps to spend on finding what matters in each shrunk failure
    #[arg(long, value_name = "N", default_value_t = 120)]
    pub region_steps: u64,
    /// How steps are chosen [default: search, or preferences if the model has any]
    #[arg(long)]
    pub strategy: Option<Strategy>,
    /// The k of R_k for enumerate, or the length of a sequence for random and art [default there: 100]
    #[arg(long, value_name = "K")]
    pub depth: Option<usize>,
    #[command(flatten, next_help_heading = "With --strategy sarte")]
    pub rounds: Rounds,
    #[command(flatten, next_help_heading = "With --strategy suite")]
    pub size: SuiteSize,
}

#[derive(Args)]
pub struct Explore {
    #[command(flatten)]
    pub target: Target,
    /// Stop at the states that this many steps reach [default: go on until no state is new]
    #[arg(long, value_name = "K")]
    pub depth: Option<usize>,
    #[command(flatten)]
    pub budget: Budget,
    /// Draw the graph of the states in this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// [default: that of the file's extension]
    #[arg(long, requires = "output")]
    pub format: Option<Picture>,
}

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    pub target: Target,
    /// The files to run [default: the model's saved failures]
    #[arg(value_name = "FAILURE")]
    pub failures: Vec<PathBuf>,
}
