//! The kinds of things that may be said of one term or two.

use crate::invariants::path::{Atom, MAX_EXACT};
use statewise_engine::Value;
use std::cmp::Ordering;

/// Larger factors than this are chance, not a change of unit such as 1024 or 3600.
const MAX_FACTOR: i64 = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    /// Two lists, maps, texts or booleans are equal.
    Same,
    Line(Line),
    /// How one number compares with another.
    Order(Orders),
    /// The term is null, or else it is not.
    Null(bool),
    /// A constant, or a small set.
    OneOf(Vec<Value>),
    /// How a number compares with a constant.
    Bound(Orders, f64),
    /// How each item compares with the next.
    Sorted(Orders),
    Unique,
}

/// A set of outcomes of a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Orders(u8);

impl Orders {
    pub const LESS: Orders = Orders(0b001);
    pub const EQUAL: Orders = Orders(0b010);
    pub const AT_MOST: Orders = Orders(0b011);
    pub const GREATER: Orders = Orders(0b100);
    pub const UNEQUAL: Orders = Orders(0b101);
    pub const AT_LEAST: Orders = Orders(0b110);
    pub const ANY: Orders = Orders(0b111);

    /// These and the outcome for `a` and `b`. Things without an order allow no claim.
    pub(crate) fn with(self, a: Atom, b: Atom) -> Orders {
        let bit = |order: Ordering| 1 << (order as i8 + 1);
        Orders(self.0 | a.compare(b).map_or(Orders::ANY.0, bit))
    }

    pub(crate) fn within(self, other: Orders) -> bool {
        self.0 & !other.0 == 0
    }

    /// The same relation, seen from the other side.
    pub(crate) fn reversed(self) -> Orders {
        Orders(self.0.reverse_bits() >> 5)
    }

    fn allow(self, a: Atom, b: Atom) -> bool {
        self.with(a, b) == self
    }
}

/// `a·x + b·y = c`, in lowest terms and with `a` positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line {
    pub a: i64,
    pub b: i64,
    pub c: i64,
}

impl Line {
    /// The line through two points, if both coordinates change along it.
    pub(crate) fn through(p: [f64; 2], q: [f64; 2]) -> Option<Line> {
        let ([x, y], [next_x, next_y]) = (whole(p)?, whole(q)?);
        let (a, b) = (next_y - y, x - next_x);
        if a == 0 || b == 0 {
            return None;
        }
        let divisor = gcd(a.abs(), b.abs()) * a.signum();
        let (a, b) = (a / divisor, b / divisor);
        let line = Line { a, b, c: 0 };
        let c = line.sum(p).filter(|_| a.max(b.abs()) <= MAX_FACTOR)?;
        Some(Line { c, ..line }).filter(|line| line.has(q))
    }

    pub(crate) fn has(self, point: [f64; 2]) -> bool {
        self.sum(point) == Some(self.c)
    }

    /// `a·x + b·y`, if JavaScript would compute it exactly.
    fn sum(self, point: [f64; 2]) -> Option<i64> {
        let [x, y] = whole(point)?;
        let (ax, by) = (self.a.checked_mul(x)?, self.b.checked_mul(y)?);
        (ax.unsigned_abs().saturating_add(by.unsigned_abs()) <= MAX_EXACT).then(|| ax + by)
    }
}

fn whole(point: [f64; 2]) -> Option<[i64; 2]> {
    point.iter().all(|number| is_whole(*number)).then(|| point.map(|number| number as i64))
}

pub(crate) fn is_whole(number: f64) -> bool {
    number.abs() <= MAX_EXACT as f64 && number as i64 as f64 == number
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub(crate) fn unique(atoms: &[Atom]) -> bool {
    let mut sorted = atoms.to_vec();
    sorted.sort_unstable_by(|a, b| a.compare(*b).unwrap_or(Ordering::Equal));
    sorted.windows(2).all(|pair| Orders::LESS.allow(pair[0], pair[1]))
}

impl Claim {
    /// Whether it is true of terms that are there. `ys` is empty for a claim about one term.
    pub(crate) fn holds(&self, xs: &[Atom], ys: &[Atom]) -> bool {
        match (self, xs, ys) {
            (Claim::Same, [x], [Atom::Other(y)]) => x.is(y),
            (Claim::Line(line), [Atom::Number(x)], [Atom::Number(y)]) => line.has([*x, *y]),
            (Claim::Same | Claim::Line(_), ..) => false,
            (Claim::Order(orders), ..) => {
                xs.iter().all(|x| ys.iter().all(|y| orders.allow(*x, *y)))
            }
            (Claim::Null(null), ..) => !null,
            (Claim::OneOf(values), ..) => xs.iter().all(|x| values.iter().any(|value| x.is(value))),
            (Claim::Bound(orders, limit), ..) => {
                xs.iter().all(|x| orders.allow(*x, Atom::Number(*limit)))
            }
            (Claim::Sorted(orders), ..) => xs.windows(2).all(|pair| orders.allow(pair[0], pair[1])),
            (Claim::Unique, ..) => unique(xs),
        }
    }
}

/// A claim that has held.
#[derive(Clone)]
pub(crate) struct Fact {
    pub claim: Claim,
    pub terms: Vec<usize>,
    /// The rows in which it said something.
    pub support: u64,
    /// Whether it is unlikely to have held by chance.
    pub justified: bool,
}
