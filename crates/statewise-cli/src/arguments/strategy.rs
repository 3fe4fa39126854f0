//! The flags that say how steps are chosen.

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use statewise_engine::Sarte;
use statewise_model::{Method, Options};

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
