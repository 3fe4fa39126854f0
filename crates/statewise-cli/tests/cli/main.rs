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
mod manual;
mod markdown;
mod mistakes;
mod processes;
mod reliability;
mod reports;
mod safety;
mod schema;
mod search;
mod servers;
mod shards;
mod strategies;
mod suites;
mod support;
mod system_examples;
mod terminal;
