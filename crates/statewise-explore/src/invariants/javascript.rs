//! Claims as JavaScript.

use crate::invariants::claim::{Claim, Orders};
use crate::invariants::path::{Hop, Kind};
use crate::invariants::term::Term;
use crate::invariants::wording::{comparison, operand, sides};
use statewise_engine::Value;

pub(crate) fn condition(state: Option<&str>, claim: &Claim, terms: &[Term]) -> String {
    let mut ways = Vec::from_iter(state.map(|state| format!("!inState({})", quoted(state))));
    for term in terms {
        let guarded = term.hops.len() + usize::from(!matches!(claim, Claim::Null(_)));
        for depth in (0..guarded).filter(|depth| term.nullable[*depth]) {
            let guard = format!("{} == null", access(operand(term), &term.hops[..depth]));
            if !ways.contains(&guard) {
                ways.push(guard);
            }
        }
    }
    ways.push(unguarded(claim, terms));
    ways.join(" || ")
}

fn unguarded(claim: &Claim, terms: &[Term]) -> String {
    // The name for a list's item must not hide an observed value.
    let mut item = String::from("item");
    while terms.iter().any(|term| term.name.split(|c| !is_word(c)).any(|word| word == item)) {
        item.push('_');
    }
    let (mut list, mut inside) = (None, &[][..]);
    let mut operands = Vec::new();
    for term in terms {
        operands.push(match term.hops.iter().position(|hop| *hop == Hop::Items) {
            Some(at) => {
                list = Some(access(operand(term), &term.hops[..at]));
                inside = &term.hops[at + 1..];
                access(item.clone(), inside)
            }
            None => access(operand(term), &term.hops),
        });
    }
    let (x, y) = (&operands[0], &operands[operands.len() - 1]);
    let all = list.as_deref().unwrap_or_default();
    let test = match claim {
        Claim::Same if terms[0].kind == Some(Kind::Bool) => format!("{x} === {y}"),
        Claim::Same => format!("same({x}, {y})"),
        Claim::Line(line) => {
            let (left, right) = sides(*line, x, y);
            format!("{left} === {right}")
        }
        Claim::Order(orders) => format!("{x} {} {y}", operator(*orders)),
        Claim::Null(null) => format!("{x} {} null", if *null { "==" } else { "!=" }),
        Claim::OneOf(values) => match &values.iter().map(literal).collect::<Vec<_>>()[..] {
            [only] => format!("{x} === {only}"),
            several => format!("[{}].includes({x})", several.join(", ")),
        },
        Claim::Bound(orders, limit) => format!("{x} {} {limit}", operator(*orders)),
        Claim::Sorted(orders) => {
            let (previous, sign) = (access("all[i - 1]".into(), inside), operator(*orders));
            return format!("{all}.every(({item}, i, all) => i === 0 || {previous} {sign} {x})");
        }
        Claim::Unique if inside.is_empty() => {
            return format!("new Set({all}).size === {all}.length");
        }
        Claim::Unique => return format!("new Set({all}.map({item} => {x})).size === {all}.length"),
    };
    match list {
        Some(list) => format!("{list}.every({item} => {test})"),
        None => test,
    }
}

fn access(start: String, hops: &[Hop]) -> String {
    let is_name =
        |name: &str| name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_word);
    hops.iter().fold(start, |code, hop| match hop {
        Hop::Field(name) if is_name(name) => format!("{code}.{name}"),
        Hop::Field(name) => format!("{code}[{}]", quoted(name)),
        Hop::Length => format!("{code}.length"),
        Hop::KeyCount => format!("Object.keys({code}).length"),
        Hop::Items => unreachable!("a path is split at its items"),
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

fn operator(orders: Orders) -> &'static str {
    match orders {
        Orders::EQUAL => "===",
        Orders::UNEQUAL => "!==",
        _ => comparison(orders).0,
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(text),
        scalar => scalar.to_string(),
    }
}

/// In single quotes, which need no escape in YAML's double ones, and with nothing invisible.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '\'' | '\\' | '\n' => c.escape_default().to_string(),
        _ if c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() => c.to_string(),
        _ => c.escape_unicode().to_string(),
    };
    format!("'{}'", text.chars().map(escaped).collect::<String>())
}
