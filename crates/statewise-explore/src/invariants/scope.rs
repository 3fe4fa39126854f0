//! What has been seen overall, or while one design state was active.

use crate::invariants::claim::{Claim, Fact, Orders};
use crate::invariants::evidence::Thresholds;
use crate::invariants::pair::Pair;
use crate::invariants::summary::Summary;
use crate::invariants::term::{MAX_TERMS, Row, Term};
use std::collections::HashSet;

/// Rows remembered, in about 150 kB. A row that is not among them counts as new.
const MAX_ROWS: usize = 14_000;

#[derive(Default)]
pub(crate) struct Scope {
    pub state: Option<String>,
    /// The design states that have been active whenever this one was, itself included.
    pub within: Vec<String>,
    pub summaries: Vec<Summary>,
    pairs: Vec<Pair>,
    rows: HashSet<u64>,
}

impl Scope {
    /// The scope of a design state that is first seen among `active`.
    pub(crate) fn of(state: &str, active: &[&str]) -> Scope {
        let within = active.iter().map(|name| name.to_string()).collect();
        Scope { state: Some(state.into()), within, ..Scope::default() }
    }

    pub(crate) fn add(&mut self, hash: u64, row: &Row, terms: &[Term]) {
        let known = match self.rows.len() < MAX_ROWS {
            true => !self.rows.insert(hash),
            false => self.rows.contains(&hash),
        };
        if known {
            return;
        }
        for new in self.summaries.len()..terms.len() {
            self.summaries.push(Summary::default());
            if new < MAX_TERMS {
                self.pairs.extend((0..new).filter_map(|old| Pair::new([old, new], terms)));
            }
        }
        for (id, summary) in self.summaries.iter_mut().enumerate() {
            if !terms[id].dropped {
                summary.add(row.get(id));
            }
        }
        self.pairs.retain_mut(|pair| pair.add(row, terms));
    }

    /// Whether `other` has been active only while this one was.
    pub(crate) fn encloses(&self, other: &Scope) -> bool {
        self.state.as_ref().is_none_or(|state| other.within.contains(state))
    }

    /// All that has held: equalities first, since they decide which terms lead, and then by rank.
    pub(crate) fn facts(&self, terms: &[Term], rank: &[usize], least: &Thresholds) -> Vec<Fact> {
        let alone = self.summaries.iter().enumerate();
        let mut facts: Vec<_> = alone
            .flat_map(|(id, summary)| summary.facts(id, &terms[id], least))
            .chain(self.pairs.iter().filter_map(|pair| pair.fact(&self.summaries, rank, least)))
            .filter(|fact| fact.terms.iter().all(|id| !terms[*id].dropped))
            .collect();
        facts.sort_by_cached_key(|fact| {
            let class = match fact.claim {
                Claim::Same => 0,
                Claim::Order(Orders::EQUAL) => 1,
                Claim::Line(_) => 2,
                Claim::Order(_) => 3,
                _ => 4,
            };
            (class, fact.terms.iter().map(|id| rank[*id]).collect::<Vec<_>>())
        });
        facts
    }
}
