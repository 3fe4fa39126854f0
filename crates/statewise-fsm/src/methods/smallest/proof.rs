//! Adds tests until every transition is proved. Completeness rests on this file and on `evidence`.
//!
//! To prove an edge, follow each word up to the horizon from both sides: from where the edge leads,
//! and from the basis node of its target. Every node on the way must be apart from the basis nodes
//! of other states, and from the earlier nodes of other states on either side. If the two sides
//! then failed to converge, the implementation would need too many states.

use super::Problem;
use super::agenda::Agenda;
use super::catalogue::{Catalogue, Identifier};
use super::evidence::{Evidence, Gap, NodeId};
use super::tuning::Tuning;
use crate::{Edge, Refusal, Word};

/// A word that a state's basis node must have.
type Support<'a> = (usize, &'a [usize]);

pub(super) struct Proof<'a> {
    problem: &'a Problem<'a>,
    catalogue: &'a Catalogue,
    tuning: Tuning,
    agenda: Agenda<'a>,
    /// For each identifier of each state, the words that rivals' basis nodes may still lack,
    /// without which it shows nothing.
    support: Vec<Vec<Option<Vec<Support<'a>>>>>,
    /// For each rival, the last identification that looked at it, and whether it was apart already.
    compared: Vec<(u64, bool)>,
    identifications: u64,
    scratch: Word,
    evidence: Evidence<'a>,
}

/// A sequence that no test need have run yet.
#[derive(Clone, Copy)]
struct Spot<'p> {
    from: NodeId,
    path: &'p [usize],
    state: usize,
}

impl<'a> Proof<'a> {
    pub(super) fn new(
        problem: &'a Problem<'a>,
        catalogue: &'a Catalogue,
        usage: &[f32],
        tuning: Tuning,
    ) -> Self {
        Self {
            problem,
            catalogue,
            tuning,
            agenda: Agenda::new(problem, catalogue, usage, tuning),
            support: catalogue.choices.iter().map(|choices| vec![None; choices.len()]).collect(),
            compared: vec![(0, false); problem.machine.states()],
            identifications: 0,
            scratch: Word::new(),
            evidence: Evidence::new(problem, tuning.thrift),
        }
    }

    pub(super) fn complete(mut self) -> Result<Evidence<'a>, Refusal> {
        for &state in self.problem.access.order.iter().rev() {
            self.identify(Spot { from: state, path: &[], state }, &[]);
        }
        while let Some(edge) = self.agenda.next(&mut self.evidence) {
            self.identify_traversals(edge, &mut vec![edge.input], &mut vec![edge.target])?;
            let taken = self.evidence.child(edge.source, edge.input).expect("it was identified");
            self.separate_traversals([taken, edge.target], &mut Vec::new(), &mut vec![edge.target]);
            self.evidence.fold(edge);
        }
        Ok(self.evidence)
    }

    /// Identifies both sides after `path` and its continuations. The longest come first, since
    /// their words often identify the shorter ones too. `path` starts with the edge's own input,
    /// and `visited` has the state after each of its inputs.
    fn identify_traversals(
        &mut self,
        edge: Edge,
        path: &mut Word,
        visited: &mut Vec<usize>,
    ) -> Result<(), Refusal> {
        let last = path.len() - 1;
        let state = visited[last];
        for next in self.problem.continuations(visited) {
            path.push(next.input);
            visited.push(next.target);
            self.identify_traversals(edge, path, visited)?;
            path.pop();
            visited.pop();
        }
        let earlier: Vec<_> = (0..last)
            .map(|index| Spot { from: edge.source, path: &path[..=index], state: visited[index] })
            .collect();
        self.identify(Spot { from: edge.target, path: &path[1..], state }, &earlier);
        self.identify(Spot { from: edge.source, path, state }, &earlier);
        self.problem.options.admit_forecast(self.evidence.size.symbols)
    }

    /// Sets `sides` and their continuations apart from the `earlier` nodes of their traversal.
    fn separate_traversals(
        &mut self,
        sides: [NodeId; 2],
        earlier: &mut Vec<[NodeId; 2]>,
        visited: &mut Vec<usize>,
    ) {
        for &before in earlier.iter().flatten() {
            sides.into_iter().for_each(|node| self.separate(node, before));
        }
        for edge in self.problem.continuations(visited) {
            let next = |node| self.evidence.child(node, edge.input).expect("it was identified");
            earlier.push(sides);
            visited.push(edge.target);
            self.separate_traversals(sides.map(next), earlier, visited);
            earlier.pop();
            visited.pop();
        }
    }

    /// Makes some test reach `spot`, and sets it apart from the basis nodes of its state's rivals.
    fn identify(&mut self, spot: Spot, earlier: &[Spot]) {
        let (from, path) = self.evidence.follow(spot.from, spot.path);
        if path.is_empty() && self.evidence.is_identified(from) {
            return;
        }
        self.identifications += 1;
        let spot = Spot { from, path, ..spot };
        let choice = self.cheapest_identifier(spot, earlier);
        let identifier = &self.catalogue.choices[spot.state][choice];
        for (rival, word) in std::mem::take(self.missing_support(spot.state, choice)) {
            self.evidence.add(rival, word);
        }
        for index in 0..identifier.words.len() {
            let word = self.needed_prefix(spot, identifier, index);
            if !word.is_empty() {
                self.evidence.add(from, &[path, word].concat());
            }
        }
        self.evidence.add(from, path);
        self.evidence.mark_identified(self.evidence.follow(from, path).0);
        self.agenda.uses[spot.state] -= 1.0;
    }

    /// As much of an identifier's word as separates the rivals that are not apart from `spot` yet.
    fn needed_prefix(
        &mut self,
        spot: Spot,
        identifier: &'a Identifier,
        index: usize,
    ) -> &'a [usize] {
        let word = &identifier.words[index];
        let is_hanging = spot.path.is_empty() && !self.evidence.is_basis(spot.from);
        let Some(duties) = identifier.duties.as_ref().filter(|_| is_hanging) else { return word };
        let open = duties[index].iter().find(|&&(rival, _)| {
            if self.compared[rival].0 != self.identifications {
                self.compared[rival] =
                    (self.identifications, self.evidence.apart(spot.from, rival));
            }
            !self.compared[rival].1
        });
        &word[..open.map_or(0, |&(_, length)| length)]
    }

    fn missing_support(&mut self, state: usize, choice: usize) -> &mut Vec<Support<'a>> {
        let Identifier { words, duties } = &self.catalogue.choices[state][choice];
        self.support[state][choice].get_or_insert_with(|| {
            let of_words = words.iter().zip(duties.iter().flatten());
            of_words
                .flat_map(|(word, duties)| {
                    duties.iter().map(|&(rival, length)| (rival, &word[..length]))
                })
                .collect()
        })
    }

    fn cheapest_identifier(&mut self, spot: Spot, earlier: &[Spot]) -> usize {
        let choices = &self.catalogue.choices[spot.state];
        if choices.len() == 1 {
            return 0;
        }
        let mut best = (0, f32::INFINITY);
        for (choice, identifier) in choices.iter().enumerate() {
            let mut cost = 0.0;
            for index in 0..identifier.words.len() {
                let word = self.needed_prefix(spot, identifier, index);
                if !word.is_empty() {
                    cost += self.price_after(spot, word);
                }
            }
            for &before in earlier.iter().filter(|before| before.state != spot.state) {
                if cost < best.1 {
                    cost += self.tuning.ancestry
                        * self.price_of_telling(before, spot.state, identifier);
                }
            }
            if cost < best.1 {
                let share = self.tuning.support / self.agenda.uses[spot.state].max(1.0);
                cost += self.price_of_support(spot.state, choice, share, best.1 - cost);
            }
            if cost < best.1 {
                best = (choice, cost);
            }
        }
        best.0
    }

    /// What `before` needs in order to be apart from a node of `state` that has `identifier`.
    fn price_of_telling(&mut self, before: Spot, state: usize, identifier: &Identifier) -> f32 {
        let machine = self.problem.machine;
        let prefixes = identifier
            .words
            .iter()
            .filter_map(|w| machine.separating_prefix(w, state, before.state));
        // A single input comes with the traversal.
        let price = |word: &[usize]| {
            if word.len() == 1 { 0.0 } else { self.price_after(before, word) }
        };
        prefixes.map(price).reduce(f32::min).unwrap_or(0.0)
    }

    /// A `share` of the price of an identifier's missing support. It stops counting at `enough`.
    fn price_of_support(&mut self, state: usize, choice: usize, share: f32, enough: f32) -> f32 {
        let mut missing = std::mem::take(self.missing_support(state, choice));
        let mut total = 0.0;
        for index in (0..missing.len()).rev() {
            match self.evidence.gap(missing[index].0, missing[index].1) {
                Some(gap) => total += share * self.price(gap),
                None => _ = missing.swap_remove(index),
            }
            if total >= enough {
                break;
            }
        }
        *self.missing_support(state, choice) = missing;
        total
    }

    fn price_after(&mut self, spot: Spot, word: &[usize]) -> f32 {
        self.scratch.clear();
        self.scratch.extend(spot.path.iter().chain(word));
        self.evidence.gap(spot.from, &self.scratch).map_or(0.0, |gap| self.price(gap))
    }

    /// The inputs that fill a gap and the test that they take, less the test that they leave.
    fn price(&self, Gap { from, inputs, end }: Gap) -> f32 {
        let worth = |state: usize| self.tuning.foresight * self.agenda.worth[state];
        let start = if self.evidence.ends(from) > 0 {
            worth(self.evidence.state(from))
        } else {
            self.problem.restart_cost(from)
        };
        (start + inputs as f32 - worth(end)).max(0.01)
    }

    /// Sets two identified nodes apart, if their states can be separated.
    fn separate(&mut self, a: NodeId, b: NodeId) {
        let Problem { machine, distances, .. } = self.problem;
        let evidence = &self.evidence;
        let (state_a, state_b) = (evidence.state(a), evidence.state(b));
        if evidence.is_basis(a)
            || evidence.is_basis(b)
            || distances.between(state_a, state_b).is_none()
            || evidence.apart(a, b)
        {
            return;
        }
        let shortest = distances.shortest_word(machine, state_a, state_b);
        let identifiers = [state_a, state_b].into_iter().flat_map(|s| &self.catalogue.choices[s]);
        let words = identifiers.flat_map(|identifier| &identifier.words).chain([&shortest]);
        let price =
            |word| [a, b].map(|node| evidence.gap(node, word).map_or(0.0, |gap| self.price(gap)));
        let (_, word) = words
            .filter_map(|word| machine.separating_prefix(word, state_a, state_b))
            .map(|word| (price(word).iter().sum::<f32>(), word))
            .min_by(|x, y| x.0.total_cmp(&y.0))
            .expect("the shortest word separates them");
        self.evidence.add(a, word);
        self.evidence.add(b, word);
    }
}
