//! Test invariants: conditions that have held in every state seen. They are observed, not proved.
//!
//! ```
//! use statewise_engine::Value;
//! use statewise_explore::Miner;
//!
//! let mut miner = Miner::new(vec!["used".into(), "free".into()], &[]);
//! for used in 0..=8 {
//!     miner.observe(&[], &[Value::Int(used), Value::Int(8 - used)]);
//! }
//! assert_eq!(miner.invariants()[0].javascript(), "used + free === 8");
//! ```

mod claim;
mod differences;
mod evidence;
mod invariant;
mod javascript;
mod miner;
mod pair;
mod path;
mod prune;
mod rust;
mod scope;
mod summary;
mod term;
mod wording;

pub use invariant::{Invariant, yaml};
pub use miner::Miner;
