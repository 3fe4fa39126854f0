//! The chart as it is being read, with what all formats need to build one.

use super::{Text, limit_depth};
use crate::{Chart, Expr, Located, ModelError, Name, Place, State, StateKind, Syntax};
use statewise_engine::Value;
use std::collections::HashMap;

const JAVASCRIPT: &str = "guards and actions are run as JavaScript";

pub(super) struct Builder<'a> {
    pub text: Text<'a>,
    pub chart: Chart,
    pub compiler: Syntax,
    /// [`Chart::find`] is too slow for thousands of states.
    index: HashMap<String, usize>,
    /// The number that each name was last given, where the search for an unused one goes on.
    numbers: HashMap<String, usize>,
    /// Each with its offset, so that the first in the text is reported first.
    unsupported: Vec<(usize, ModelError)>,
}

impl<'a> Builder<'a> {
    pub fn new(text: Text<'a>) -> Builder<'a> {
        Builder {
            text,
            chart: Chart::default(),
            compiler: Syntax::default(),
            index: HashMap::new(),
            numbers: HashMap::new(),
            unsupported: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Result<Chart, ModelError> {
        if self.index.is_empty() {
            return Err(ModelError::new(&(0..0), "the chart has no states"));
        }
        for state in 0..self.chart.states.len() {
            let State { name: Name { place, .. }, parent, .. } = &self.chart.states[state];
            limit_depth(self.chart.ancestors(state).count(), place)?;
            if self.chart.is_history(state) && self.chart.is_leaf(*parent) {
                let problem = "this history has no states to remember";
                self.refuse(&place.clone(), problem, "only a state with states inside it has one");
            }
        }
        self.unsupported.sort_by_key(|(offset, _)| *offset);
        self.chart.unsupported = self.unsupported.into_iter().map(|(_, error)| error).collect();
        Ok(self.chart)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    /// Adds a state. If its name is taken, a number is put after it.
    pub fn add_state(&mut self, mut name: Name, parent: usize, kind: StateKind) -> usize {
        if self.index.contains_key(&name.value) {
            name.value = self.unused_name(&name.value, |_| false);
        }
        self.index.insert(name.value.clone(), self.chart.states.len());
        self.chart.add_state(name, parent, kind)
    }

    /// `name`, with a number after it if a state has it or it is `reserved` for one.
    pub fn unused_name(&mut self, name: &str, reserved: impl Fn(&str) -> bool) -> String {
        let number = self.numbers.entry(name.to_owned()).or_insert(1);
        let mut candidate = name.to_owned();
        while self.index.contains_key(&candidate) || reserved(&candidate) {
            *number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.chart.vars.iter().any(|(known, _)| known.value == name)
    }

    pub fn declare(&mut self, name: Name, value: Located<Value>) -> Result<(), ModelError> {
        if self.is_variable(&name.value) {
            let message = format!("the variable `{}` is declared twice", name.value);
            return Err(ModelError::new(&name.place, message));
        }
        self.chart.vars.push((name, value));
        Ok(())
    }

    /// Declares a variable that comes into being when it is assigned, unless it is known.
    pub fn imply(&mut self, name: Name, value: Value) {
        if !self.is_variable(&name.value) {
            let place = name.place.clone();
            self.chart.vars.push((name, Located { value, place }));
        }
    }

    /// Notes a construct that keeps the chart from being run.
    pub fn refuse(&mut self, place: &Place, problem: impl Into<String>, hint: &str) {
        self.unsupported.push((place.start, ModelError::new(place, problem).hint(hint)));
    }

    /// Passes `code` on, so that it is drawn, and refuses it if it is no expression.
    pub fn expression(&mut self, code: Expr) -> Expr {
        if !self.compiler.is_expression(&code.value) {
            let problem = format!("`{}` is not a JavaScript expression", code.value);
            self.refuse(&code.place, problem, JAVASCRIPT);
        }
        code
    }

    /// Passes `code` on, so that it is drawn, and refuses it if it is not statements.
    pub fn statements(&mut self, code: Expr) -> Expr {
        if !self.compiler.is_statements(&code.value) {
            self.refuse(&code.place, format!("`{}` is not JavaScript", code.value), JAVASCRIPT);
        }
        code
    }

    /// As [`Self::statements`], for formats in which `var` makes a global. Here it would hide one.
    pub fn global_statements(&mut self, code: Expr) -> Expr {
        let mut names = self.chart.vars.iter().map(|(name, _)| &name.value);
        if let Some(name) = names.find(|name| self.compiler.declares(&code.value, name)) {
            let problem = format!("this declares the variable `{name}` again");
            self.refuse(&code.place, problem, "assign to it without `var` or `let`");
        }
        self.statements(code)
    }

    /// Passes on an event of a format without wildcards, and refuses it if it looks like one.
    pub fn exact_event(&mut self, event: Name) -> Name {
        if event.value.ends_with('*') {
            let problem = format!("the event `{}` would be taken for a wildcard", event.value);
            self.refuse(&event.place, problem, "name each event, without a final `*`");
        }
        event
    }
}
