//! The crate as its two doors use it.

mod coverage;
mod drawing;
mod logs;
mod profiles;
mod runs;
mod shards;
mod shop;
mod stopping;
