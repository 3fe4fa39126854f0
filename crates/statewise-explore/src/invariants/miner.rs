use crate::invariants::claim::Fact;
use crate::invariants::evidence::{COMPLETE, SAMPLED, Thresholds};
use crate::invariants::invariant::Invariant;
use crate::invariants::path::Hop;
use crate::invariants::prune::{Known, prune};
use crate::invariants::scope::Scope;
use crate::invariants::term::{Row, Term};
use crate::invariants::wording;
use statewise_engine::{Value, hash_of};
use std::collections::HashSet;

/// Finds what has held in every state shown to it, in memory that does not grow with their number.
pub struct Miner {
    terms: Vec<Term>,
    /// The first is for all states, and each other for one design state.
    scopes: Vec<Scope>,
    least: &'static Thresholds,
}

impl Miner {
    /// `names` are the expressions by which the observed values are written, such as `seen.size`
    /// or `self.len()`. Those at the indices in `of_model` are the model's own variables: an
    /// invariant is reported only if it involves at least one other value.
    pub fn new(names: Vec<String>, of_model: &[usize]) -> Miner {
        let term = |(index, name)| Term::observed(index, name, of_model.contains(&index));
        let terms = names.into_iter().enumerate().map(term).collect();
        Miner { terms, scopes: vec![Scope::default()], least: &SAMPLED }
    }

    /// Shows it one state: the names of the active design states, and the values.
    ///
    /// # Panics
    ///
    /// If there are fewer values than names.
    pub fn observe(&mut self, design_states: &[&str], values: &[Value]) {
        let (hash, row) = (hash_of(values), Row::read(&mut self.terms, values));
        self.scopes[0].add(hash, &row, &self.terms);
        for &state in design_states {
            let known = self.scopes.iter().position(|scope| scope.state.as_deref() == Some(state));
            let index = known.unwrap_or_else(|| {
                self.scopes.push(Scope::of(state, design_states));
                self.scopes.len() - 1
            });
            let scope = &mut self.scopes[index];
            scope.within.retain(|other| design_states.contains(&other.as_str()));
            scope.add(hash, &row, &self.terms);
        }
    }

    /// Says that the states shown are all that can be reached, so that far less support will do.
    pub fn complete(&mut self) {
        self.least = &COMPLETE;
    }

    /// What has held so far: overall first, and then by design state, outer ones before inner ones.
    pub fn invariants(&self) -> Vec<Invariant> {
        let mut scopes: Vec<_> = self.scopes.iter().collect();
        scopes.sort_by_key(|scope| scope.within.len());
        let rank = self.rank();
        let mut done: Vec<(&Scope, Vec<Fact>, Vec<Fact>)> = Vec::new();
        for scope in scopes {
            let mut known = Known::default();
            for (_, held, kept) in done.iter().filter(|(outer, ..)| outer.encloses(scope)) {
                known.held.extend(held);
                known.kept.extend(kept);
            }
            let mut held = scope.facts(&self.terms, &rank, self.least);
            held.retain(|fact| !fact.terms.iter().any(|id| self.counts_a_record(*id)));
            let kept = prune(&held, &known, &self.terms, &self.scopes[0].summaries);
            done.push((scope, held, kept));
        }
        let mut names = HashSet::new();
        let facts = done.iter().flat_map(|(scope, _, kept)| kept.iter().map(move |f| (scope, f)));
        facts
            .filter(|(_, fact)| fact.terms.iter().any(|id| !self.terms[*id].of_model))
            .map(|(scope, Fact { claim, terms, support, .. })| {
                let terms: Vec<_> = terms.iter().map(|id| self.terms[*id].clone()).collect();
                let (state, claim) = (scope.state.clone(), claim.clone());
                let name = wording::name(state.as_deref(), &claim, &terms, &mut names);
                Invariant { name, state, support: *support, claim, terms }
            })
            .collect()
    }

    /// Each term's place among leaders: the program's first, then those that are more often there.
    fn rank(&self) -> Vec<usize> {
        let key = |id: usize| (self.terms[id].of_model, self.terms[id].needs().count(), id);
        let keys: Vec<_> = (0..self.terms.len()).map(key).collect();
        keys.iter().map(|own| keys.iter().filter(|other| *other < own).count()).collect()
    }

    /// Whether the term is the number of keys of a map that always has as many.
    fn counts_a_record(&self, id: usize) -> bool {
        self.terms[id].hops.ends_with(&[Hop::KeyCount]) && !self.scopes[0].summaries[id].varies()
    }
}
