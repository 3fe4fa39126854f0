//! Reasons about bounds and orders as constraints `x - y <= limit`, by shortest paths.

use crate::invariants::claim::{Claim, Fact, Line, Orders};
use crate::invariants::summary::Summary;
use crate::invariants::term::Term;
use statewise_engine::Value;

/// A limit, and whether it may be reached. So the tighter of two is the smaller.
type Limit = (f64, bool);

struct Constraint {
    x: usize,
    y: usize,
    limit: Limit,
}

pub(crate) struct Differences<'a> {
    terms: &'a [Term],
    summaries: &'a [Summary],
    /// Each with the index of its fact, if that may be withdrawn.
    assumed: Vec<(Constraint, Option<usize>)>,
}

impl<'a> Differences<'a> {
    /// Knows only that sizes are not negative. The node after the last term stands for zero.
    pub(crate) fn new(terms: &'a [Term], summaries: &'a [Summary]) -> Self {
        let sizes = (0..terms.len()).filter(|id| terms[*id].is_size());
        let assumed = sizes.map(|y| (Constraint { x: terms.len(), y, limit: (0.0, true) }, None));
        Differences { terms, summaries, assumed: assumed.collect() }
    }

    pub(crate) fn assume(&mut self, fact: &Fact, index: Option<usize>) {
        self.assumed.extend(self.constraints(fact).into_iter().map(|each| (each, index)));
    }

    /// Takes the fact away if the others imply it, and tells whether they do.
    pub(crate) fn withdraw_if_implied(&mut self, fact: &Fact, index: usize) -> bool {
        // A chain may pass only through terms that are there whenever the fact's own are.
        let granted: Vec<_> = fact.terms.iter().flat_map(|id| self.terms[*id].needs()).collect();
        let there = |term: &Term| term.needs().all(|need| granted.contains(&need));
        let open: Vec<_> = self.terms.iter().map(there).chain([true]).collect();
        let others = self.assumed.iter().filter(|(_, source)| *source != Some(index));
        let premises: Vec<_> = others.map(|(each, _)| each).filter(|each| open[each.y]).collect();

        let goals = self.constraints(fact);
        let says_more = matches!(&fact.claim, Claim::OneOf(values) if values.len() > 1);
        let implied = !goals.is_empty()
            && !says_more
            && goals.iter().all(|goal| follows(goal, &premises, open.len()));
        if implied {
            self.assumed.retain(|(_, source)| *source != Some(index));
        }
        implied
    }

    fn constraints(&self, fact: &Fact) -> Vec<Constraint> {
        let (x, y) = (fact.terms[0], fact.terms.get(1).copied().unwrap_or(self.terms.len()));
        let number = |value: &Value| match value {
            Value::Int(whole) => Some(*whole as f64),
            Value::Float(number) => Some(*number),
            _ => None,
        };
        // How `x - y` compares with a least and a greatest value.
        let (orders, least, greatest) = match &fact.claim {
            Claim::Order(orders) => (*orders, 0.0, 0.0),
            Claim::Bound(orders, limit) => (*orders, *limit, *limit),
            Claim::Line(Line { a: 1, b: -1, c }) => (Orders::EQUAL, *c as f64, *c as f64),
            Claim::OneOf(values) => match [0, values.len() - 1].map(|end| number(&values[end])) {
                [Some(least), Some(greatest)] => (Orders::EQUAL, least, greatest),
                _ => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let whole = fact.terms.iter().all(|id| !self.summaries[*id].fractional);
        let limit = |value: f64| match Orders::EQUAL.within(orders) {
            true => (value, true),
            false if whole => (value - 1.0, true),
            false => (value, false),
        };
        let above = orders.within(Orders::AT_MOST).then(|| (x, y, limit(greatest)));
        let below = orders.within(Orders::AT_LEAST).then(|| (y, x, limit(-least)));
        above.into_iter().chain(below).map(|(x, y, limit)| Constraint { x, y, limit }).collect()
    }
}

/// Bellman and Ford's method, from the goal's `x`.
fn follows(goal: &Constraint, premises: &[&Constraint], nodes: usize) -> bool {
    let mut best = vec![(f64::INFINITY, false); nodes];
    best[goal.x] = (0.0, true);
    for _ in 0..nodes {
        let before = best.clone();
        for Constraint { x, y, limit } in premises {
            let through = (best[*x].0 + limit.0, best[*x].1 && limit.1);
            if through < best[*y] {
                best[*y] = through;
            }
        }
        if best == before {
            break;
        }
    }
    best[goal.y] <= goal.limit
}
