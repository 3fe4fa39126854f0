//! GraphWalker's variables, which exist once an action has assigned them.

use super::file::Element;
use crate::import::Builder;
use crate::import::code::append;
use crate::script::begins_assignment;
use crate::{Expr, Name, ROOT};
use statewise_engine::Value;

/// The object that all models of a file share.
const GLOBAL: &str = "global";

/// Declares the variables of `model`, and has its own actions run at reset.
pub(super) fn declare(builder: &mut Builder, model: &Element) {
    let inherited = builder.chart.vars.len();
    for action in &model.actions {
        // Out here, `var` declares a variable of the model.
        let code = action.value.strip_prefix("var ").or(action.value.strip_prefix("let "));
        let action = Expr { value: code.unwrap_or(&action.value).to_owned(), ..action.clone() };
        if !declare_literal(builder, &action) {
            declare_assigned(builder, &action, inherited);
            let action = builder.global_statements(action);
            append(&mut builder.chart.states[ROOT].entry, Some(action));
        }
    }
    for action in model.vertices.iter().chain(&model.edges).flat_map(|element| &element.actions) {
        declare_assigned(builder, action, inherited);
    }
}

/// Declares a variable with its first value, if `action` does nothing else.
fn declare_literal(builder: &mut Builder, action: &Expr) -> bool {
    let Some((name, value)) = action.value.split_once('=') else { return false };
    let name = name.trim();
    let is_new =
        name.chars().all(|c| c.is_alphanumeric() || c == '_') && !builder.is_variable(name);
    let literal = Value::from_json(value.trim_end_matches(';')).ok().filter(|_| is_new);
    let name = Name { value: name.to_owned(), place: action.place.clone() };
    literal.map(|literal| builder.imply(name, literal)).is_some()
}

/// Declares what `action` assigns. The first `inherited` variables are those of other models.
fn declare_assigned(builder: &mut Builder, action: &Expr, inherited: usize) {
    let is_assigned = |word: &str, after: &str| word == GLOBAL || begins_assignment(after);
    for (_, word) in builder.compiler.names(&action.value, is_assigned) {
        let name = Name { value: word.to_owned(), place: action.place.clone() };
        if word == GLOBAL {
            builder.imply(name, Value::Map(Vec::new()));
        } else if builder.chart.vars[..inherited].iter().any(|(known, _)| known.value == word) {
            let hint = format!("rename one, or share it as `{GLOBAL}.{word}`");
            builder.refuse(&name.place, format!("two models each have a variable `{word}`"), &hint);
        } else if !builder.compiler.declares(&action.value, word) {
            builder.imply(name, Value::Null);
        }
    }
}
