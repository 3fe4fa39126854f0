//! Which of a chart's events are operations, and which it raises itself.

use super::Chart;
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

impl Chart {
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
        let raised: Vec<_> = self
            .behaviour()
            .chain(other_code)
            .flat_map(|code| literal_calls(&code.value, "raise"))
            .collect();
        let (mut seen, mut inputs) = (HashSet::new(), Vec::new());
        for event in self
            .transitions
            .iter()
            .flat_map(|transition| &transition.events)
            .filter(|event| seen.insert(&event.value))
        {
            let stem = event.value.trim_end_matches(".*");
            let covers = |name: &str| {
                name == stem
                    || stem != event.value
                        && name.strip_prefix(stem).is_some_and(|rest| rest.starts_with('.'))
            };
            let own = stem == "*"
                || covers("done.state")
                || stem.starts_with("done.state.")
                || raised.iter().any(|name| covers(name));
            if !own && inputs.iter().all(|input: &Name| input.value != stem) {
                inputs.push(Name { value: stem.to_owned(), place: event.place.clone() });
            }
        }
        inputs
    }
}
