//! What may be asked for, and why it may be refused.

use std::fmt;

use crate::Size;

/// How a suite is built. All but `Tour` give the same [`Guarantee`](crate::Guarantee).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// One set of words that separates all states is run everywhere.
    W,
    /// As `W`, but the longest sequences get only the words that identify their state.
    Wp,
    /// Each state has its own words, and any two states share a prefix that separates them.
    Hsi,
    /// Proves one transition at a time, and runs later tests through those that are proved.
    #[default]
    Smallest,
    /// Takes every transition, and proves nothing more.
    Tour,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 5] = [Self::W, Self::Wp, Self::Hsi, Self::Smallest, Self::Tour];

    /// The name by which users choose it.
    pub fn name(self) -> &'static str {
        match self {
            Self::W => "w",
            Self::Wp => "wp",
            Self::Hsi => "hsi",
            Self::Smallest => "smallest",
            Self::Tour => "tour",
        }
    }
}

/// What kind of suite to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The construction. The default is [`Method::Smallest`].
    pub method: Method,
    /// How many states the implementation may have beyond the minimised machine's. Default: 0.
    pub extra_states: usize,
    /// The price of a reset, in inputs, which `Smallest` and `Tour` weigh. Default: 1.
    pub reset_cost: u64,
    /// The most symbols that the suite may have. Default: 100,000,000. A limit above 4,000,000,000
    /// counts as that.
    pub max_symbols: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { method: Method::default(), extra_states: 0, reset_cost: 1, max_symbols: 100_000_000 }
    }
}

impl Options {
    /// Refuses a forecast beyond the limit, unless the suite is so small that it is better to build
    /// it and see.
    pub(crate) fn admit_forecast(&self, symbols: u64) -> Result<(), Refusal> {
        const QUICK_TO_BUILD: u64 = 5_000_000;
        if symbols <= QUICK_TO_BUILD { Ok(()) } else { self.admit(Size { tests: 1, symbols }) }
    }

    /// Refuses a size beyond the limit.
    pub(crate) fn admit(&self, size: Size) -> Result<(), Refusal> {
        // The nodes of a prefix tree are numbered in 32 bits.
        let limit = self.max_symbols.min(4_000_000_000);
        if size.symbols > limit { Err(Refusal::TooLarge { estimate: size, limit }) } else { Ok(()) }
    }
}

/// Why no suite was built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The suite would have more symbols than the limit.
    TooLarge {
        /// Its size, erring low. A count of `u64::MAX` means that many or more.
        estimate: Size,
        /// The limit on symbols.
        limit: u64,
    },
    /// More extra states were asked for than any method supports.
    TooManyExtraStates {
        /// The most that are supported.
        most: usize,
    },
    /// The machine is partial, and has too many states to compare them in pairs.
    TooManyPartialStates {
        /// The states of the minimised machine.
        states: usize,
        /// The most that are supported.
        most: usize,
    },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { estimate: Size { symbols, .. }, limit } => {
                write!(
                    f,
                    "the suite would have about {symbols} inputs or more; the limit is {limit}"
                )
            }
            Self::TooManyExtraStates { most } => {
                write!(f, "a suite can allow for at most {most} extra states")
            }
            Self::TooManyPartialStates { states, most } => {
                write!(f, "the machine is partial and has {states} states; the limit is {most}")
            }
        }
    }
}

impl std::error::Error for Refusal {}
