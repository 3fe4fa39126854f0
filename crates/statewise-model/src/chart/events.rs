//! Which of a chart's events are operations, and which it raises itself.

use super::{Chart, ROOT, StateKind, Transition};
use crate::{Expr, Name};
use std::collections::HashSet;

/// The text of each call of `function` in `code` whose argument is a plain literal.
pub(crate) fn literal_calls<'a>(code: &'a str, function: &'a str) -> impl Iterator<Item = &'a str> {
    let calls = crate::source::words(code).filter(move |(_, word)| *word == function);
    calls.filter_map(|(offset, word)| {
        let argument = code[offset + word.len()..].trim_start().strip_prefix('(')?.trim_start();
        let quote = argument.chars().next().filter(|quote| ['\'', '"'].contains(quote))?;
        let (text, rest) = argument[1..].split_once(quote)?;
        (!text.contains('\\') && rest.trim_start().starts_with(')')).then_some(text)
    })
}

/// What the names of all the events that say that a state is done begin with.
const DONE: &str = "done.state";

/// Whether `event` is `stem`, or that with more words after a dot.
pub(crate) fn descends_from(event: &str, stem: &str) -> bool {
    event.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn matches(pattern: &str, event: &str) -> bool {
    match pattern.strip_suffix(".*") {
        Some(stem) => descends_from(event, stem),
        None => pattern == "*" || pattern == event,
    }
}

impl Transition {
    /// Whether `event` triggers it. Without one, whether it is eventless.
    pub(crate) fn is_triggered_by(&self, event: Option<&str>) -> bool {
        let Some(event) = event else { return self.events.is_empty() };
        self.events.iter().any(|pattern| matches(&pattern.value, event))
    }

    /// Whether a wildcard of its own matches events that do not trigger `other`.
    pub(crate) fn is_wider_than(&self, other: &Transition) -> bool {
        let mut wildcards = self.events.iter().filter(|pattern| pattern.value.ends_with('*'));
        wildcards.any(|pattern| !other.is_triggered_by(Some(pattern.value.trim_end_matches(".*"))))
    }
}

impl Chart {
    /// The event that is raised when `state` has come to its end.
    pub(crate) fn done_event(&self, state: usize) -> String {
        format!("{DONE}.{}", self.name(state))
    }

    /// Every guard and action.
    pub(crate) fn behaviour(&self) -> impl Iterator<Item = &Expr> {
        let of_states =
            self.states.iter().flat_map(|state| [&state.entry, &state.initial_action, &state.exit]);
        of_states
            .chain(
                self.transitions
                    .iter()
                    .flat_map(|transition| [&transition.when, &transition.action]),
            )
            .flatten()
    }

    /// The events that must come from outside, once each and in order. `other_code` may raise some too.
    pub fn inputs<'a>(&'a self, other_code: impl Iterator<Item = &'a Expr>) -> Vec<Name> {
        let code = self.behaviour().chain(other_code);
        let mut raised: HashSet<_> =
            code.flat_map(|it| literal_calls(&it.value, "raise")).collect();
        // Where no state can be done, `done` is a name like any other.
        let can_be_done =
            self.states.iter().any(|state| state.kind == StateKind::Final && state.parent != ROOT);
        raised.extend(can_be_done.then_some(DONE));
        let (mut patterns, mut stems, mut inputs) = (HashSet::new(), HashSet::new(), Vec::new());
        let events = self.transitions.iter().flat_map(|transition| &transition.events);
        for Name { value: pattern, place } in events.filter(|it| patterns.insert(&it.value)) {
            let stem = pattern.trim_end_matches(".*");
            let is_own = stem == "*"
                || descends_from(stem, DONE)
                || raised.iter().any(|event| matches(pattern, event));
            if !is_own && stems.insert(stem) {
                inputs.push(Name { value: stem.to_owned(), place: place.clone() });
            }
        }
        inputs
    }
}
