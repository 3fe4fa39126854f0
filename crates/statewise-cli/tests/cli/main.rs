//! Runs the `statewise` binary as its users do.

mod arguments;
mod charts;
mod check;
mod checks;
mod comparisons;
mod databases;
mod draw;
mod examples;
mod failures;
mod mistakes;
mod processes;
mod reliability;
mod reports;
mod safety;
mod search;
mod servers;
mod shards;
mod strategies;
mod suites;
mod support;
mod system_examples;
