//! Claims about integers, booleans and labels as Rust.

use crate::invariants::claim::{Claim, Orders};
use crate::invariants::path::{Hop, Kind};
use crate::invariants::term::Term;
use crate::invariants::wording::{comparison, operand, sides};
use statewise_engine::Value;

pub(crate) fn condition(claim: &Claim, terms: &[Term]) -> String {
    let (x, y) = (access(&terms[0]), access(&terms[terms.len() - 1]));
    let wide = |code: &str| format!("({code} as i128)");
    match claim {
        Claim::Same => format!("{x} == {y}"),
        Claim::Line(line) => {
            let (left, right) = sides(*line, &wide(&x), &wide(&y));
            format!("{left} == {right}")
        }
        Claim::Order(orders) => format!("{} {} {}", wide(&x), comparison(*orders).0, wide(&y)),
        Claim::Null(null) => format!("{x}.{}()", if *null { "is_none" } else { "is_some" }),
        Claim::OneOf(values) => match &values[..] {
            [Value::Bool(flag)] => format!("{}{x}", if *flag { "" } else { "!" }),
            [only] => format!("{x} == {only}"),
            several => {
                let patterns: Vec<_> = several.iter().map(Value::to_string).collect();
                let borrowed = if terms[0].kind == Some(Kind::Text) { ".as_str()" } else { "" };
                format!("matches!({x}{borrowed}, {})", patterns.join(" | "))
            }
        },
        // The compiler warns of a comparison that an unsigned type makes true.
        Claim::Bound(Orders::AT_LEAST, 0.0) => format!("{} >= 0", wide(&x)),
        Claim::Bound(orders, limit) => format!("{x} {} {limit}", comparison(*orders).0),
        Claim::Sorted(orders) => format!("{x}.is_sorted_by(|a, b| a {} b)", comparison(*orders).0),
        Claim::Unique => {
            format!("std::collections::HashSet::<_>::from_iter(&{x}).len() == {x}.len()")
        }
    }
}

fn access(term: &Term) -> String {
    let code = operand(term);
    // A label's type is unknown, but not what `Debug` prints for it.
    let text = format!("format!(\"{{:?}}\", {code})");
    match term.hops.last() {
        Some(Hop::Length) => format!("{text}.encode_utf16().count()"),
        _ if term.kind == Some(Kind::Text) => text,
        _ => code,
    }
}
