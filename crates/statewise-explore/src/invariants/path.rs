//! The way from an observed value to something inside it.

use statewise_engine::{Value, hash_of};
use std::cmp::Ordering;

/// Up to here every whole number is exact as a float, which is all that JavaScript has.
pub(crate) const MAX_EXACT: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hop {
    Field(String),
    Items,
    Length,
    KeyCount,
}

/// One thing at the end of a path.
#[derive(Clone, Copy)]
pub(crate) enum Atom<'a> {
    Number(f64),
    Other(&'a Value),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Number,
    Bool,
    Text,
    List,
    Map,
}

/// Why a path leads nowhere in some state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gap {
    /// A null lies this many hops before its end.
    Null(usize),
    /// The value has another shape.
    Unfit,
}

/// Adds to `found` what `hops` lead to: one atom, or one for each item of a list.
pub(crate) fn follow<'a>(
    value: &'a Value,
    hops: &[Hop],
    found: &mut Vec<Atom<'a>>,
) -> Result<(), Gap> {
    let value = value.plain();
    let atom = match (hops.first(), value) {
        (_, Value::Null) => return Err(Gap::Null(hops.len())),
        (None, Value::Int(whole)) if whole.unsigned_abs() > MAX_EXACT.into() => {
            return Err(Gap::Unfit);
        }
        (None, Value::Int(whole)) => Atom::Number(*whole as i64 as f64),
        // Adding zero turns -0.0 into 0.0.
        (None, Value::Float(number)) => Atom::Number(number + 0.0),
        (None, _) => Atom::Other(value),
        (Some(Hop::Field(name)), _) => {
            return follow(value.get(name).ok_or(Gap::Unfit)?, &hops[1..], found);
        }
        (Some(Hop::Items), Value::List(items)) => {
            let mut each = items.iter();
            return each.try_for_each(|item| follow(item, &hops[1..], found).or(Err(Gap::Unfit)));
        }
        (Some(Hop::Length), Value::List(items)) => Atom::Number(items.len() as f64),
        (Some(Hop::Length), Value::Text(text)) => Atom::Number(text.encode_utf16().count() as f64),
        (Some(Hop::KeyCount), Value::Map(fields)) => Atom::Number(fields.len() as f64),
        _ => return Err(Gap::Unfit),
    };
    found.push(atom);
    Ok(())
}

impl Atom<'_> {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Atom::Number(_) => Kind::Number,
            Atom::Other(Value::Bool(_)) => Kind::Bool,
            Atom::Other(Value::Text(_)) => Kind::Text,
            Atom::Other(Value::List(_)) => Kind::List,
            Atom::Other(_) => Kind::Map,
        }
    }

    pub(crate) fn hash(self) -> u64 {
        match self {
            Atom::Number(number) => number.to_bits(),
            Atom::Other(value) => hash_of(value),
        }
    }

    /// The order that JavaScript gives to two numbers or two texts.
    pub(crate) fn compare(self, other: Atom) -> Option<Ordering> {
        match (self, other) {
            (Atom::Number(a), Atom::Number(b)) => a.partial_cmp(&b),
            (Atom::Other(Value::Text(a)), Atom::Other(Value::Text(b))) => {
                Some(a.encode_utf16().cmp(b.encode_utf16()))
            }
            _ => None,
        }
    }

    pub(crate) fn is(self, value: &Value) -> bool {
        match self {
            Atom::Number(number) => same(&Value::Float(number), value),
            Atom::Other(own) => same(own, value),
        }
    }
}

/// One hash for a whole reading.
pub(crate) fn hash_all(atoms: &[Atom]) -> u64 {
    atoms.iter().fold(0, |hash, atom| hash_of(&(hash, atom.hash())))
}

/// A model's `same`, but false where that would refuse a number as too large.
fn same(a: &Value, b: &Value) -> bool {
    match (a.plain(), b.plain()) {
        (Value::Int(whole), _) | (_, Value::Int(whole))
            if whole.unsigned_abs() > MAX_EXACT.into() =>
        {
            false
        }
        (Value::Int(a), Value::Float(b)) | (Value::Float(b), Value::Int(a)) => *a as f64 == *b,
        (Value::Float(a), Value::Float(b)) => a == b,
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Map(a), whole @ Value::Map(b)) => {
            // Keys are mostly in the same order, which spares the search.
            let mut fields = a.iter().zip(b);
            a.len() == b.len()
                && fields.all(|((name, a), (beside, b))| match name == beside {
                    true => same(a, b),
                    false => whole.get(name).is_some_and(|b| same(a, b)),
                })
        }
        (a, b) => a == b,
    }
}
