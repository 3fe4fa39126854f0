//! Writing JavaScript, and asking about imported code.

use crate::source::{mentions, words};
use crate::{Expr, Syntax};

/// Answers questions about code by compiling variations of it.
#[derive(Default)]
pub(super) struct Compiler(Syntax);

impl Compiler {
    pub fn is_expression(&self, code: &str) -> bool {
        self.0.is_expression(code)
    }

    pub fn is_statements(&self, code: &str) -> bool {
        self.is_expression(&format!("function() {{ {code}\n}}"))
    }

    /// Whether the statements `code` have a variable of their own called `name`.
    pub fn declares(&self, code: &str, name: &str) -> bool {
        mentions(code, name)
            && self.is_statements(code)
            && !self.is_statements(&format!("let {name}; {code}"))
    }

    /// The words of `code` that are `wanted`, given what follows them, with their offsets.
    /// Fields, strings and comments are left out: only the last two can hold an `@`.
    pub fn names<'c>(
        &self,
        code: &'c str,
        wanted: impl Fn(&str, &str) -> bool,
    ) -> Vec<(usize, &'c str)> {
        let is_name = |(offset, word): &(usize, &str)| {
            let (before, after) = (&code[..*offset], &code[offset + word.len()..]);
            let quoted = || format!("{before}@{after}");
            wanted(word, after.trim_start())
                && (!before.ends_with(['.', '$']) || before.ends_with("..."))
                && !self.is_statements(&quoted())
                && !self.is_expression(&quoted())
        };
        words(code).filter(is_name).collect()
    }
}

/// A call of `function` with one string.
pub(super) fn call(function: &str, argument: &str) -> String {
    format!("{function}('{}')", argument.replace('\\', r"\\").replace('\'', r"\'"))
}

/// Adds the statements `more` to those in `slot`, whose place grows to hold both.
pub(super) fn append(slot: &mut Option<Expr>, more: Option<Expr>) {
    let Some(more) = more else { return };
    let Some(code) = slot else { return *slot = Some(more) };
    // A comment would swallow what follows on its line.
    let separator = if code.value.contains("//") { "\n; " } else { "; " };
    code.value = [code.value.trim_end_matches(';'), separator, &more.value].concat();
    code.place = code.place.start.min(more.place.start)..code.place.end.max(more.place.end);
}
