//! The command line.

use crate::driver::{hide_passwords, quote};
use crate::render::Reports;
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use statewise_engine::{Sarte, Settings, Shard};
use statewise_model::{Method, Options};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Shrinking a failure may take as long as the search may, and at least this.
pub const LEAST_SHRINK_TIME: Duration = Duration::from_secs(60);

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
    Reliability(crate::commands::Reliability),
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
    /// The report files that are asked for, if the command writes any.
    pub fn reports(&self) -> Option<&Reports> {
        match self {
            Command::Check(Check { reports, .. }) | Command::Merge(Merge { reports, .. }) => {
                Some(reports)
            }
            Command::Test(Test { target, .. })
            | Command::Replay(Replay { target, .. })
            | Command::Reliability(crate::commands::Reliability { target, .. })
            | Command::Explore(Explore { target, .. }) => Some(&target.reports),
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

/// Which suite to build.
#[derive(Args, Default, PartialEq)]
pub struct SuiteSize {
    /// How the suite is built [default: smallest]
    #[arg(long, value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name)))]
    method: Option<String>,
    /// How many states the program may have beyond the model's [default: 0]
    #[arg(long, value_name = "K")]
    extra_states: Option<usize>,
    /// The price of a reset, in inputs [default: 1]
    #[arg(long, value_name = "N")]
    reset_cost: Option<u32>,
    /// Refuse a suite with more inputs than this [default: 100000000]
    #[arg(long, value_name = "N")]
    max_inputs: Option<u64>,
}

impl SuiteSize {
    pub fn options(&self) -> Options {
        let usual = Options::default();
        Options {
            method: Method::ALL
                .into_iter()
                .find(|method| Some(method.name()) == self.method.as_deref())
                .unwrap_or(usual.method),
            extra_states: self.extra_states.unwrap_or(usual.extra_states),
            reset_cost: self.reset_cost.map_or(usual.reset_cost, u64::from),
            max_symbols: self.max_inputs.unwrap_or(usual.max_symbols),
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Strategy {
    /// A search that is guided by the states it reaches
    Search,
    /// Operations by their weights, and arguments uniformly
    Random,
    /// Of ten random inputs, the one farthest from those before it
    Art,
    /// Several inputs in each state, and then on to a state that one of them led to
    Sarte,
    /// Every input in every state within --depth steps, nearest first
    Enumerate,
    /// Each setting that the `preference` operations reach, and the other operations there
    Preferences,
    /// Every test of the model's suite, with no time limit unless you set one
    Suite,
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
    /// The program to run, in place of the model's
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
    /// A long-lived process to run in place of the model's program: a line in, a line out
    #[arg(long, value_name = "CMD", conflicts_with = "command")]
    pub process: Option<String>,
    /// Another version of the program, whose statuses and outputs must agree with the program's
    #[arg(long, value_name = "CMD", group = "other")]
    pub against: Option<String>,
    /// An old version that runs the start of each sequence, and leaves its state to the program
    #[arg(long, value_name = "CMD", group = "other")]
    pub upgrade_from: Option<String>,
    /// What that other version runs in place of `system.prepare`. Repeat it for several, or give '' for none
    #[arg(long, value_name = "CMD", requires = "other")]
    pub other_prepare: Vec<String>,
    /// Run the model against a subtype's program: guards are preconditions, and `holds` is left out
    #[arg(long)]
    pub as_parent: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reports: Reports,
}

impl Target {
    /// The shell command that replays the `saved` failure in the same way.
    pub fn replay_command(&self, saved: &Path) -> String {
        let files = [&self.model, saved].map(|path| quote(&path.to_string_lossy())).join(" ");
        format!("statewise replay {files} {}", self.program_flags()).trim_end().to_owned()
    }

    /// The flags that say which programs run, as a shell takes them.
    pub fn program_flags(&self) -> String {
        let flags = [
            ("command", &self.command),
            ("process", &self.process),
            ("against", &self.against),
            ("upgrade-from", &self.upgrade_from),
        ];
        let mut words = Vec::from_iter(
            flags
                .iter()
                .filter_map(|(flag, value)| Some(format!("--{flag} {}", quote(value.as_ref()?)))),
        );
        words.extend(
            self.other_prepare.iter().map(|command| format!("--other-prepare {}", quote(command))),
        );
        words.extend(self.as_parent.then(|| "--as-parent".into()));
        hide_passwords(&words.join(" "))
    }
}

/// How much to run.
#[derive(Args)]
pub struct Budget {
    /// The seed of every random choice [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Search for at most this many steps. Without --time, it lifts the time limit
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Search for at most this long, such as 90s or 10m [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time: Option<Duration>,
}

impl Budget {
    /// A run that `has_an_end` of its own gets no time limit by default.
    pub fn settings(&self, has_an_end: bool) -> Settings {
        let time = self.time.or((self.steps.is_none() && !has_an_end).then_some(DEFAULT_TIME));
        Settings {
            seed: seed_or_new(self.seed),
            steps: self.steps,
            time,
            shrink_time: time.map(|time| time.max(LEAST_SHRINK_TIME)),
            ..Settings::default()
        }
    }
}

pub fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000)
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Choice {
    Plain,
    Adaptive,
}

/// The settings of SARTE.
#[derive(Args, Default, PartialEq)]
pub struct Rounds {
    /// n: the inputs to run in each state [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    inputs: Option<u32>,
    /// m: how often a sequence does that [default: 100]
    #[arg(long, value_name = "M", value_parser = clap::value_parser!(u32).range(1..))]
    moves: Option<u32>,
    /// How many sequences to run [default: as many as the budget allows]
    #[arg(long, value_name = "N")]
    pub sequences: Option<u64>,
    /// How inputs are chosen [default: adaptive]
    #[arg(long, value_name = "HOW")]
    choose_inputs: Option<Choice>,
    /// How the next state is chosen [default: adaptive]
    #[arg(long, value_name = "HOW")]
    choose_states: Option<Choice>,
}

impl Rounds {
    pub fn sarte(&self) -> Sarte {
        let usual = Sarte::default();
        Sarte {
            inputs: self.inputs.map_or(usual.inputs, |inputs| inputs as usize),
            moves: self.moves.map_or(usual.moves, |moves| moves as usize),
            sequences: self.sequences,
            adaptive_inputs: self.choose_inputs != Some(Choice::Plain),
            adaptive_states: self.choose_states != Some(Choice::Plain),
        }
    }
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

pub fn time(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(text)
        .or_else(|error| humantime::parse_duration(&format!("{text}s")).map_err(|_| error))
}
