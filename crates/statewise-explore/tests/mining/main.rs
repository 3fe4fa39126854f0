//! The miner, through its public interface.

mod examples;
mod kinds;
mod pruning;
mod random;
mod writing;

use statewise_engine::Value;
use statewise_explore::{Invariant, Miner};

/// The values in a JSON list.
fn row(json: &str) -> Vec<Value> {
    match Value::from_json(json) {
        Ok(Value::List(values)) => values,
        other => panic!("{json} is not a list: {other:?}"),
    }
}

/// A miner that has seen `states`, each as its design states and then a JSON list: `A B [1, 2]`.
/// Names that start with `model` are the model's.
fn shown(names: &str, states: impl IntoIterator<Item = String>) -> Miner {
    let names: Vec<_> = names.split(' ').map(String::from).collect();
    let of_model: Vec<_> = (0..names.len()).filter(|i| names[*i].starts_with("model")).collect();
    let mut miner = Miner::new(names, &of_model);
    for state in states {
        let (active, values) = state.split_at(state.find('[').unwrap());
        miner.observe(&active.split_whitespace().collect::<Vec<_>>(), &row(values));
    }
    miner
}

fn complete(mut miner: Miner) -> Miner {
    miner.complete();
    miner
}

/// A state for every two numbers below `size`, except where `state` gives none.
fn grid(size: i64, state: impl Fn(i64, i64) -> Option<String>) -> Vec<String> {
    (0..size * size).filter_map(|n| state(n / size, n % size)).collect()
}

fn conditions(miner: &Miner) -> Vec<String> {
    miner.invariants().iter().map(Invariant::javascript).collect()
}

#[track_caller]
fn check(miner: &Miner, expected: &[&str]) {
    assert_eq!(conditions(miner), expected);
}

#[track_caller]
fn find(miner: &Miner, code: &str) -> Invariant {
    let found = miner.invariants().into_iter().find(|found| found.javascript() == code);
    found.unwrap_or_else(|| panic!("`{code}` is not among {:#?}", conditions(miner)))
}
