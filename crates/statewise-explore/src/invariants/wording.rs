//! Names for invariants, and the notation that JavaScript and Rust share.

use crate::invariants::claim::{Claim, Line, Orders};
use crate::invariants::path::Hop;
use crate::invariants::term::Term;
use std::collections::HashSet;

/// A name that is not yet `taken`, and is from then on.
pub(crate) fn name(
    state: Option<&str>,
    claim: &Claim,
    terms: &[Term],
    taken: &mut HashSet<String>,
) -> String {
    let verb = match claim {
        Claim::Same => "equals",
        Claim::Line(_) => "tracks",
        Claim::Order(orders) => comparison(*orders).1,
        Claim::Null(true) => "absent",
        Claim::Null(false) => "present",
        Claim::OneOf(values) if values.len() == 1 => "constant",
        Claim::OneOf(_) => "values",
        Claim::Bound(Orders::AT_LEAST, _) => "min",
        Claim::Bound(..) => "max",
        Claim::Sorted(Orders::LESS | Orders::AT_MOST) => "ascending",
        Claim::Sorted(_) => "descending",
        Claim::Unique => "unique",
    };
    let mut phrase = vec![state.unwrap_or_default()];
    phrase.extend(nouns(&terms[0]).chain([verb]).chain(terms[1..].iter().flat_map(nouns)));
    let mut base = snake_case(&phrase.join(" "));
    // One word might be a keyword.
    if !base.contains('_') || base.starts_with(|c: char| c.is_ascii_digit()) {
        base.insert_str(0, "value_");
    }
    let (mut name, mut number) = (base.clone(), 1);
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{base}_{number}");
    }
    name
}

fn nouns(term: &Term) -> impl Iterator<Item = &str> {
    let root = term.name.trim_start_matches("self.");
    [root].into_iter().chain(term.hops.iter().map(|hop| match hop {
        Hop::Field(name) => name,
        Hop::Items => "each",
        Hop::Length => "length",
        Hop::KeyCount => "keys",
    }))
}

fn snake_case(phrase: &str) -> String {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in phrase.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().collect::<Vec<_>>().join("_")
}

/// The operator, and the words for it.
pub(crate) fn comparison(orders: Orders) -> (&'static str, &'static str) {
    match orders {
        Orders::LESS => ("<", "below"),
        Orders::AT_MOST => ("<=", "at most"),
        Orders::EQUAL => ("==", "equals"),
        Orders::AT_LEAST => (">=", "at least"),
        Orders::GREATER => (">", "above"),
        _ => ("!=", "differs from"),
    }
}

/// The two sides of a line's equation, without negative factors.
pub(crate) fn sides(Line { a, b, c }: Line, x: &str, y: &str) -> (String, String) {
    let times = |factor: i64, name: &str| match factor {
        1 => name.to_owned(),
        _ => format!("{factor} * {name}"),
    };
    let (x, y) = (times(a, x), times(b.abs(), y));
    match c {
        _ if b > 0 => (format!("{x} + {y}"), c.to_string()),
        0 => (x, y),
        1.. => (x, format!("{y} + {c}")),
        _ => (x, format!("{y} - {}", -c)),
    }
}

/// The observed value's expression, in brackets unless it binds as tightly as a name does.
pub(crate) fn operand(term: &Term) -> String {
    match term.name.chars().all(|c| c.is_alphanumeric() || "_$.()[]".contains(c)) {
        true => term.name.clone(),
        false => format!("({})", term.name),
    }
}
