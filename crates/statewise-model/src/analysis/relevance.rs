//! Which variables and arguments can affect where a model goes. Leaving out the others makes many
//! models finite. It errs towards relevance.

use crate::source::{mentions, words};
use crate::{Function, Model, Syntax};
use std::collections::HashSet;

/// The words that matter.
pub(super) struct Relevance(HashSet<String>);

/// The one variable that `statement` changes, if that is plain to see.
fn sole_target(statement: &str) -> Option<&str> {
    let statement = statement.trim();
    let (_, name) = words(statement).next().filter(|(offset, _)| *offset == 0)?;
    let rest = statement[name.len()..].trim_start();
    // A plain `=` could share an object, which a later statement might change through either name.
    let value = match rest.strip_prefix(".push(") {
        Some(arguments) => arguments.strip_suffix(')')?,
        None => rest.strip_prefix(['+', '-', '*'])?.strip_prefix('=')?,
    };
    (!value.contains(['=', '(', '`'])
        && !value.contains("++")
        && !value.contains("--")
        && !mentions(value, "delete"))
    .then_some(name)
}

fn all_words(text: &str) -> impl Iterator<Item = String> {
    words(text).map(|(_, word)| word.to_owned())
}

impl Relevance {
    /// For comparing `models`, where what they promise matters as much as where they go.
    pub(super) fn of_all(models: &[&Model]) -> Relevance {
        Relevance(
            models
                .iter()
                .flat_map(|model| model.code())
                .flat_map(|code| all_words(&code.value))
                .collect(),
        )
    }

    /// For a complete suite, where an argument matters even if only the program reads it.
    pub(super) fn of_everything(model: &Model) -> Relevance {
        let args = model.ops.iter().flat_map(|op| &op.args).map(|(name, _)| name);
        Relevance(
            args.chain(model.vars.iter().map(|(name, _)| name))
                .map(|name| name.value.clone())
                .collect(),
        )
    }

    pub(super) fn new(model: &Model) -> Relevance {
        let mut relevant: HashSet<_> = model
            .conditions()
            .flat_map(|code| all_words(&code.value))
            .chain(["raise".to_owned()])
            .collect();
        let syntax = Syntax::default();
        let mut statements: Vec<&str> = Vec::new();
        for action in model.actions() {
            let pieces: Vec<_> =
                action.value.split(';').filter(|piece| !piece.trim().is_empty()).collect();
            let separable = !action.value.contains("//")
                && pieces.iter().all(|piece| syntax.is_expression(piece));
            statements.extend(if separable { pieces } else { vec![action.value.as_str()] });
        }
        let functions: Vec<_> = model.functions.iter().map(Function::text).collect();
        loop {
            let is_declared = |word: &str| {
                model.vars.iter().any(|(name, _)| name.value == word)
                    || word == "raise"
                    || functions.iter().any(|text| mentions(text, word))
            };
            let touches = |text: &str| {
                words(text).any(|(_, word)| relevant.contains(word) && is_declared(word))
            };
            let matters = |statement: &&str| {
                sole_target(statement).filter(|_| !statement.contains('\n')).map_or_else(
                    || touches(statement),
                    |name| relevant.contains(name) || !is_declared(name) && touches(statement),
                )
            };
            let reached = statements
                .iter()
                .copied()
                .filter(matters)
                .chain(functions.iter().map(String::as_str).filter(|text| touches(text)));
            let more: Vec<_> =
                reached.flat_map(all_words).filter(|word| !relevant.contains(word)).collect();
            if more.is_empty() {
                return Relevance(relevant);
            }
            relevant.extend(more);
        }
    }

    pub(super) fn includes(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// The indices of the variables of `model` that matter.
    pub(super) fn vars_of(&self, model: &Model) -> Vec<usize> {
        (0..model.vars.len()).filter(|var| self.includes(&model.vars[*var].0.value)).collect()
    }
}
