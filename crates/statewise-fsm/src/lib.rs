//! Mealy machines and their complete test suites. States, inputs and outputs are plain indices.
//! Nothing here does I/O, and equal arguments give equal suites on every platform.
//!
//! ```
//! use statewise_fsm::{Edge, Guarantee, Mealy, Options, Suite};
//!
//! // Input 0 flips a switch, and input 1 reads it.
//! let edges = [(0, 0, 0, 1), (1, 0, 0, 0), (0, 1, 0, 0), (1, 1, 1, 1)]
//!     .map(|(source, input, output, target)| Edge { source, input, output, target });
//! let switch = Mealy::new(2, 0, &edges)?;
//!
//! let suite = Suite::new(&switch, &Options { extra_states: 1, ..Options::default() })?;
//! assert!(matches!(suite.guarantee(), Guarantee::Complete { implementation_states: 3, .. }));
//! for test in suite.tests() {
//!     assert_eq!(switch.run(&test.inputs), Some(test.outputs));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod distances;
mod guarantee;
mod identify;
mod mealy;
mod methods;
mod options;
mod partition;
mod size;
mod suite;
mod tree;

pub use guarantee::Guarantee;
pub use mealy::{Conflict, Edge, Mealy, Minimised};
pub use options::{Method, Options, Refusal};
pub use size::Size;
pub use suite::{Suite, Test};

/// A sequence of inputs.
type Word = Vec<usize>;
