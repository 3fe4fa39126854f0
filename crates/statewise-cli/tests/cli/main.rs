//! Runs the `statewise` binary as its users do.

mod arguments;
mod charts;
mod check;
mod checks;
mod draw;
mod examples;
mod failures;
mod mistakes;
mod safety;
mod search;
mod suites;
mod support;
