//! SCXML's data and executable content, as variables and JavaScript.

use super::element::{self, attribute, children, required, tag};
use crate::import::Builder;
use crate::import::code::{append, call};
use crate::{Expr, Located, ModelError, ROOT};
use roxmltree::Node;
use statewise_engine::Value;

const SYSTEM_VARIABLES: [&str; 5] = ["_event", "_sessionid", "_name", "_ioprocessors", "_x"];

/// Declares the variables of a `<datamodel>`.
pub(super) fn declare(builder: &mut Builder, datamodel: Node) -> Result<(), ModelError> {
    for data in children(datamodel) {
        if tag(data) != "data" {
            element::refuse(builder, data);
            continue;
        }
        let name = required(data, "id")?;
        let Expr { value: code, place } = value(builder, data)?;
        let literal = Value::from_json(&code).ok();
        if literal.is_none() {
            let assignment =
                Expr { value: format!("{} = {code}", name.value), place: place.clone() };
            append(&mut builder.chart.states[ROOT].entry, Some(assignment));
        }
        builder.declare(name, Located { value: literal.unwrap_or(Value::Null), place })?;
    }
    Ok(())
}

/// The statements that the children of `node` stand for.
pub(super) fn block(builder: &mut Builder, node: Node) -> Result<Option<Expr>, ModelError> {
    statements(builder, children(node))
}

pub(super) fn statements<'a, 'x: 'a>(
    builder: &mut Builder,
    nodes: impl IntoIterator<Item = Node<'a, 'x>>,
) -> Result<Option<Expr>, ModelError> {
    let mut code = None;
    for node in nodes {
        let statement = statement(builder, node)?;
        append(&mut code, statement.map(|value| Expr { value, place: node.range() }));
    }
    Ok(code)
}

pub(super) fn expression(builder: &mut Builder, code: Expr) -> Expr {
    let code = translate(builder, code);
    builder.expression(code)
}

/// An expression that means the same within other code, though it may have a comma or a comment.
fn operand(builder: &mut Builder, code: Expr) -> Expr {
    let Expr { value, place } = expression(builder, code);
    let value = value.trim_end_matches(';');
    let stands_alone = builder.compiler.is_expression(&format!("0 ? {value} : 0"));
    Expr { value: if stands_alone { value.to_owned() } else { format!("({value}\n)") }, place }
}

fn statement(builder: &mut Builder, node: Node) -> Result<Option<String>, ModelError> {
    Ok(match tag(node) {
        "raise" => {
            children(node).for_each(|child| element::refuse(builder, child));
            Some(call("raise", &required(node, "event")?.value))
        }
        "assign" => {
            let location = operand(builder, required(node, "location")?);
            Some(format!("{} = {}", location.value, value(builder, node)?.value))
        }
        "script" => element::content(node).map(|code| {
            let code = translate(builder, code);
            builder.global_statements(code).value
        }),
        "if" => Some(conditional(builder, node)?),
        "foreach" => Some(iteration(builder, node)?),
        "log" => None,
        _ => {
            element::refuse(builder, node);
            None
        }
    })
}

fn conditional(builder: &mut Builder, node: Node) -> Result<String, ModelError> {
    let nodes: Vec<_> = std::iter::once(node).chain(children(node)).collect();
    let mut branches: Vec<String> = Vec::new();
    let mut ended = false;
    for branch in nodes.chunk_by(|_, next| !matches!(tag(*next), "elseif" | "else")) {
        if ended {
            return Err(ModelError::new(&branch[0].range(), "no branch can follow `<else>`"));
        }
        ended = tag(branch[0]) == "else";
        if branch[0] != node {
            children(branch[0]).for_each(|child| element::refuse(builder, child));
        }
        let body = braces(statements(builder, branch[1..].iter().copied())?);
        branches.push(if ended {
            body
        } else {
            format!("if ({}) {body}", operand(builder, required(branch[0], "cond")?).value)
        });
    }
    Ok(branches.join(" else "))
}

fn iteration(builder: &mut Builder, node: Node) -> Result<String, ModelError> {
    let array = operand(builder, required(node, "array")?).value;
    let (item, index) = (required(node, "item")?, attribute(node, "index"));
    let head = match &index {
        Some(index) => format!("[{}, {}] of [...{array}].entries()", index.value, item.value),
        None => format!("{} of [...{array}]", item.value),
    };
    // As in SCXML, these outlive the loop.
    index.into_iter().chain([item]).for_each(|name| builder.imply(name, Value::Null));
    Ok(format!("for ({head}) {}", braces(block(builder, node)?)))
}

pub(super) fn braces(body: Option<Expr>) -> String {
    let body = body.map(|body| body.value).unwrap_or_default();
    let gap = if body.contains("//") { '\n' } else { ' ' };
    format!("{{ {body}{gap}}}")
}

/// The value of `<data>` or `<assign>`: its `expr`, or its content as JSON or else as text.
fn value(builder: &mut Builder, node: Node) -> Result<Expr, ModelError> {
    children(node).for_each(|child| element::refuse(builder, child));
    Ok(match (attribute(node, "expr"), element::content(node)) {
        (Some(_), Some(Located { place, .. })) => {
            let message = format!("`<{}>` has `expr` or content, but not both", tag(node));
            return Err(ModelError::new(&place, message));
        }
        (Some(code), None) => operand(builder, code),
        (None, Some(Located { value, place })) => {
            let words =
                || Value::Text(value.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
            Expr { value: Value::from_json(&value).unwrap_or_else(|_| words()).to_json(), place }
        }
        (None, None) => Expr { value: "null".to_owned(), place: node.range() },
    })
}

/// A variable without a value is null here and undefined in SCXML. Refuses code that looks for that.
fn refuse_undefined(builder: &mut Builder, code: &Expr) {
    let text = code.value.replace("!==", "===").replace(['(', ')'], " ");
    let operands: Vec<_> = text.split("===").map(str::trim).collect();
    let is_in_path = |c: char| c.is_alphanumeric() || "_$.[".contains(c);
    let ends = |text: &str, word: &str| {
        text.strip_suffix(word).is_some_and(|rest| !rest.ends_with(is_in_path))
    };
    let starts = |text: &str, word: &str| {
        text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_in_path))
    };
    let compares = |a: &str, b: &str| {
        let pairs = || operands.windows(2);
        pairs()
            .any(|two| ends(two[0], a) && starts(two[1], b) || ends(two[0], b) && starts(two[1], a))
    };
    let asks_type = |name| text.split("typeof").skip(1).any(|rest| starts(rest.trim(), name));
    // Code that looks for null as well means the same here.
    let looks = |name| {
        (compares(name, "undefined") || asks_type(name) && text.contains("undefined"))
            && !compares(name, "null")
    };
    let mut blanks = builder.chart.vars.iter().filter(|(_, first)| first.value == Value::Null);
    if let Some((name, _)) = blanks.find(|(name, _)| looks(&name.value)) {
        let problem = format!("`{}` is null until it has a value, and not undefined", name.value);
        builder.refuse(&code.place, problem, "compare it with `== null`");
    }
}

/// Turns `In` into `inState`, and refuses what would have another meaning here.
fn translate(builder: &mut Builder, code: Expr) -> Expr {
    refuse_undefined(builder, &code);
    let wanted = |word: &str, after: &str| {
        word == "In" && after.starts_with('(') || SYSTEM_VARIABLES.contains(&word)
    };
    let mut value = code.value.clone();
    for (offset, name) in builder.compiler.names(&code.value, wanted).into_iter().rev() {
        if name == "In" {
            value.replace_range(offset..offset + name.len(), "inState");
        } else {
            let hint = "there are no system variables: use an operation's arguments by name";
            builder.refuse(&code.place, format!("`{name}` cannot be run"), hint);
        }
    }
    Expr { value, place: code.place }
}
