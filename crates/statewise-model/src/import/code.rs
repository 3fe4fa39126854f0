//! Writing JavaScript.

use crate::Expr;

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
