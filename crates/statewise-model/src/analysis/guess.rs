//! Made-up outputs, which let `check` look behind a step that takes an id from the program.

use super::Bound;
use crate::script::Problem;
use crate::source::{mentions, words};
use crate::{Model, Oracle, Output};
use statewise_engine::Value;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

/// An id is looked for as the whole output, as a field, and as a field of a field.
const DEEPEST_ID: usize = 2;

pub(crate) struct Guesses {
    /// Any word of an action that reads `out` may be the name of a field.
    fields: BTreeSet<String>,
    /// One for each operation that has needed a guess.
    pub(super) bounds: BTreeSet<Bound>,
}

impl Guesses {
    pub(super) fn new(model: &Model) -> Guesses {
        let readers = model.actions().filter(|code| mentions(&code.value, "out"));
        let fields = readers.flat_map(|code| words(&code.value)).map(|(_, word)| word.to_owned());
        Guesses { fields: fields.collect(), bounds: BTreeSet::new() }
    }

    fn output(&self, id: u64, depth: usize) -> Rc<Output> {
        let nest = |inner: Value, _| Value::map(self.fields.iter().map(|it| (it, inner.clone())));
        let stdout = (0..depth).fold(id.into(), nest).to_json();
        Rc::new(Output { stdout, ..Output::default() })
    }
}

impl Oracle {
    /// Takes a `step` of `op` without an output. If it needs one and the oracle may guess, it is
    /// taken again with made-up ones, until it can use one.
    pub(super) fn guessing<T>(
        &mut self,
        op: usize,
        step: impl Fn(&Oracle, Option<Rc<Output>>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Some(mut guesses) = self.guesses.take() else { return step(self, None) };
        let before = self.save();
        let mut result = step(self, None);
        if let Err(Problem::Unknown(_)) = result {
            self.restore(&before);
            let id = self.unused_number();
            let guessed = (0..=DEEPEST_ID).find_map(|depth| {
                self.restore(&before);
                step(self, Some(guesses.output(id, depth))).ok()
            });
            if let Some(outcome) = guessed {
                guesses.bounds.insert(Bound::Guessed(self.model.ops[op].name.value.clone()));
                result = Ok(outcome);
            }
            // What the step promises must not be held against a guess.
            self.script.scope.output.take();
        }
        self.guesses = Some(guesses);
        result
    }

    /// The least that no variable holds. It depends on the state alone, so a finite model stays so.
    fn unused_number(&self) -> u64 {
        let vars: Vec<_> = self.script.scope.vars.borrow().iter().map(|it| it.to_json()).collect();
        let used: HashSet<u64> =
            vars.iter().flat_map(|json| words(json)).flat_map(|(_, word)| word.parse()).collect();
        (1..).find(|number| !used.contains(number)).unwrap_or_default()
    }
}
