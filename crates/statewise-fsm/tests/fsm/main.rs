//! Tests of the crate's public interface.

mod adversary;
mod completeness;
mod machines;
mod suites;
mod support;
