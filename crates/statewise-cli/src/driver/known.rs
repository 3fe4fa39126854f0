//! What came of each action in each stored state, so that it need not run there again.

use super::action::{Action, Mishap, Reply};
use super::memory::{Charge, Meter};
use super::state::State;
use statewise_model::Output;
use std::cell::Cell;
use std::hash::Hash;
use std::rc::Rc;
use xxhash_rust::xxh3::Xxh3;

pub struct Known {
    pub output: Rc<Output>,
    pub mishap: Option<Mishap>,
    pub after: Rc<State>,
    /// Whether the model rejected it when it really ran.
    pub failed: Cell<bool>,
    _charge: Charge,
}

impl Known {
    pub fn new(Reply { output, mishap }: Reply, after: Rc<State>, meter: &Meter) -> Rc<Known> {
        let _charge =
            meter.charge(2 * size_of::<Known>() + output.stdout.len() + output.stderr.len());
        Rc::new(Known { output: Rc::new(output), mishap, after, failed: Cell::new(false), _charge })
    }

    pub fn key(before: &State, action: &Action) -> u128 {
        let mut hasher = Xxh3::new();
        (before.hash(), action).hash(&mut hasher);
        hasher.digest128()
    }
}
