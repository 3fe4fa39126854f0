//! The strategies that are compared, and their names.

use statewise::{Check, Machine, Sarte, Strategy};
use std::{fmt, str::FromStr};

/// The usual length limit of the peers, and that of their long settings.
const LENGTHS: [usize; 2] = [100, 2_000];
const SARTE_INPUTS: [usize; 3] = [2, 4, 16];
const SARTE_MOVES: [usize; 3] = [10, 100, 2_000];

#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    strategy: Strategy,
    length: Option<usize>,
    /// Whether a subject that can be cloned returns to its states that way, and not by replay.
    pub takes_snapshots: bool,
}

impl Setting {
    pub const DEFAULT: Self =
        Self { strategy: Strategy::Search, length: None, takes_snapshots: true };

    /// The default comes first.
    pub fn all() -> Vec<Self> {
        let sarte = |inputs, moves, adapts| Self {
            strategy: Strategy::Sarte(Sarte {
                inputs,
                moves,
                sequences: None,
                adaptive_inputs: adapts,
                adaptive_states: adapts,
            }),
            ..Self::DEFAULT
        };
        let by_replay = |setting| Self { takes_snapshots: false, ..setting };
        let mut all = vec![Self::DEFAULT, by_replay(Self::DEFAULT)];
        for strategy in [Strategy::Random, Strategy::Art] {
            all.extend(LENGTHS.map(|length| Self {
                strategy,
                length: Some(length),
                ..Self::DEFAULT
            }));
        }
        for inputs in SARTE_INPUTS {
            all.extend(SARTE_MOVES.map(|moves| sarte(inputs, moves, true)));
        }
        all.extend([sarte(4, 100, false), by_replay(sarte(4, 100, true))]);
        all
    }

    pub fn is_search(self) -> bool {
        self.strategy == Strategy::Search
    }

    pub fn configure<M: Machine + 'static>(self, check: Check<M>) -> Check<M> {
        self.length.into_iter().fold(check.strategy(self.strategy), Check::depth)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.strategy {
            Strategy::Sarte(Sarte { inputs, moves, adaptive_inputs, .. }) => {
                write!(f, "sarte-{inputs}-{moves}{}", if adaptive_inputs { "" } else { "-plain" })?
            }
            other => f.write_str(&format!("{other:?}").to_lowercase())?,
        }
        if let Some(length) = self.length {
            write!(f, "-{length}")?;
        }
        f.write_str(if self.takes_snapshots { "" } else { "-replay" })
    }
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = Self::all().into_iter().find(|setting| setting.to_string() == name);
        named.ok_or_else(|| format!("no setting is named {name}"))
    }
}
