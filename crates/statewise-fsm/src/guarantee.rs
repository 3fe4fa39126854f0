//! What passing a suite proves.

use std::fmt;

/// What is known of an implementation that passes every test of a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarantee {
    /// It answers every sequence that the machine defines as the machine does, provided that it is
    /// deterministic, resets reliably, and has at most `implementation_states` states.
    Complete {
        /// The states of the minimised machine.
        model_states: usize,
        /// `model_states` and the extra states together.
        implementation_states: usize,
        /// Whether some inputs are undefined. They are never sent, and nothing is proved of them.
        partial: bool,
    },
    /// The suite is not complete. The machine is partial, and has states that no sequence defined
    /// in both can separate, so an implementation may merge them and hide a fault in the state that
    /// it saves. Longer tests make up for a few such states, but here they are too many, or those
    /// tests would pass the size limit. Every transition of the minimised machine was taken.
    Incomplete,
    /// Every reachable transition was taken once or more, and gave the right output. Nothing is
    /// proved of the state that it led to.
    TransitionsOnly,
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Complete { model_states, implementation_states, partial } => {
                let sequences =
                    if partial { "sequence that the model defines" } else { "sequence" };
                let states = if implementation_states == 1 { "state" } else { "states" };
                write!(
                    f,
                    "a program that passes agrees with the model on every {sequences}, if it is \
                     deterministic, resets reliably and has at most {implementation_states} \
                     {states} (the minimised model has {model_states})"
                )
            }
            Self::Incomplete => f.write_str(
                "the suite is not complete: the model has states that differ only in which inputs \
                 they define, and tests that make up for that would be too many",
            ),
            Self::TransitionsOnly => {
                f.write_str("the suite takes every reachable transition, and proves nothing more")
            }
        }
    }
}
