//! The command line.

use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;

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
    /// Draw a model's chart
    #[command(after_help = "Example: statewise draw microwave.yaml -o microwave.svg")]
    Draw(Draw),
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

/// What every command that runs a program takes.
#[derive(Args)]
pub struct Target {
    /// The model file, or a chart
    pub model: PathBuf,
    /// The program to run, in place of the model's `system.command`
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
    /// Run the model against a subtype's program: guards are preconditions, and `holds` is left out
    #[arg(long)]
    pub as_parent: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub target: Target,
    /// The seed of every random choice [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Search for at most this many steps. Without --time, it lifts the time limit
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Search for at most this long, such as 90s or 10m [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time: Option<Duration>,
    /// How many copies of the program to run at once [default: the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Search on after a failure, and report each distinct one
    #[arg(long)]
    pub keep_going: bool,
}

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    pub target: Target,
    /// The files to run [default: the model's saved failures]
    #[arg(value_name = "FAILURE")]
    pub failures: Vec<PathBuf>,
}

fn time(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(text)
        .or_else(|error| humantime::parse_duration(&format!("{text}s")).map_err(|_| error))
}
