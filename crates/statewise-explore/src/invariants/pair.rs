//! How two terms have stood to each other.

use crate::invariants::claim::{Claim, Fact, Line, Orders};
use crate::invariants::evidence::{Points, Thresholds};
use crate::invariants::path::{Atom, hash_all};
use crate::invariants::summary::Summary;
use crate::invariants::term::{Row, Term};
use statewise_engine::hash_of;

/// Ranges that share fewer values than this differ nearly as a matter of course.
const MIN_OVERLAP: f64 = 3.0;

pub(crate) struct Pair {
    pub terms: [usize; 2],
    rows: u64,
    points: Points,
    orders: Orders,
    fit: Fit,
}

/// The line through the points so far.
enum Fit {
    Open,
    Point([f64; 2]),
    Line(Line),
    None,
}

impl Pair {
    /// A pair, if a relation between these two could mean anything.
    pub(crate) fn new(ids: [usize; 2], terms: &[Term]) -> Option<Pair> {
        let [x, y] = ids.map(|id| &terms[id]);
        let of_items = x.is_items() || y.is_items();
        let unlike = x.is_items() && y.is_items() || of_items && (x.is_size() || y.is_size());
        (!unlike).then(|| Pair {
            terms: ids,
            rows: 0,
            points: Points::default(),
            orders: Orders::default(),
            fit: if of_items { Fit::None } else { Fit::Open },
        })
    }

    /// Takes in a row, and tells whether any relation is left.
    pub(crate) fn add(&mut self, row: &Row, terms: &[Term]) -> bool {
        let [Ok(xs @ [x, ..]), Ok(ys @ [y, ..])] = self.terms.map(|id| row.get(id)) else {
            return self.terms.iter().all(|id| !terms[*id].dropped);
        };
        self.rows += 1;
        self.points.add(|| hash_of(&(hash_all(xs), hash_all(ys))));
        let (Atom::Number(x), Atom::Number(y)) = (*x, *y) else {
            return matches!(self.fit, Fit::Open) && Claim::Same.holds(xs, ys);
        };
        for x in xs {
            self.orders = ys.iter().fold(self.orders, |orders, y| orders.with(*x, *y));
        }
        match self.fit {
            Fit::Open => self.fit = Fit::Point([x, y]),
            Fit::Point(first) if first != [x, y] => {
                self.fit = Line::through(first, [x, y]).map_or(Fit::None, Fit::Line);
            }
            Fit::Line(line) if !line.has([x, y]) => self.fit = Fit::None,
            _ => {}
        }
        self.orders != Orders::ANY || !matches!(self.fit, Fit::None)
    }

    /// The strongest relation, with the terms in the order of `rank`.
    pub(crate) fn fact(
        &self,
        summaries: &[Summary],
        rank: &[usize],
        least: &Thresholds,
    ) -> Option<Fact> {
        let [x, y] = self.terms.map(|id| &summaries[id]);
        let points = self.points.count();
        let equal = points >= least.line_points || points > 1 && self.rows >= least.rows;
        let ordered = points >= least.order_points && x.varies() && y.varies();
        let overlap = x.high.value.min(y.high.value) - x.low.value.max(y.low.value);
        let (claim, justified) = match (&self.fit, self.orders) {
            _ if points == 0 => return None,
            (Fit::Open, _) => (Claim::Same, equal),
            (_, Orders::EQUAL) => (Claim::Order(Orders::EQUAL), equal),
            (Fit::Line(line), _) => (Claim::Line(*line), points >= least.line_points),
            (_, Orders::UNEQUAL) => {
                let shared = overlap + 1.0;
                let collisions = self.rows as f64 * shared / (x.width() * y.width());
                let could_meet = !x.fractional && !y.fractional && shared >= MIN_OVERLAP;
                (Claim::Order(self.orders), ordered && could_meet && collisions >= least.collisions)
            }
            // Ranges that do not overlap settle the order.
            (_, Orders::LESS | Orders::GREATER) => {
                (Claim::Order(self.orders), ordered && overlap >= 0.0)
            }
            _ => (Claim::Order(self.orders), ordered && overlap > 0.0),
        };
        let [first, second] = self.terms;
        let (claim, terms) = match claim {
            _ if rank[first] < rank[second] => (claim, vec![first, second]),
            Claim::Order(orders) => (Claim::Order(orders.reversed()), vec![second, first]),
            Claim::Line(Line { a, b, c }) => {
                let line = Line { a: b.abs(), b: a * b.signum(), c: c * b.signum() };
                (Claim::Line(line), vec![second, first])
            }
            claim => (claim, vec![second, first]),
        };
        Some(Fact { claim, terms, support: self.rows, justified })
    }
}
