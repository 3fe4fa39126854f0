//! A transition tour: go on to the nearest transition not yet taken, by a reset if that is cheaper.

use std::collections::{HashSet, VecDeque};

use crate::access::Access;
use crate::tree::{Place, Tree};
use crate::{Edge, Mealy, Options, Refusal, Size};

pub(crate) fn build(machine: &Mealy, options: &Options) -> Result<Tree, Refusal> {
    let access = Access::new(machine);
    let symbols = access.order.iter().flat_map(|&state| machine.edges_from(state)).count() as u64;
    options.admit(Size { tests: 1, symbols })?;
    let mut tour = Tour {
        machine,
        tree: Tree::new(),
        untaken: (0..machine.states()).map(|state| machine.edges_from(state).collect()).collect(),
        place: Tree::ROOT,
        state: machine.start(),
    };
    for &shallowest in &access.order {
        while !tour.untaken[shallowest].is_empty() {
            let by_reset = options.reset_cost.saturating_add(access.depth[shallowest] as u64);
            let route = tour.route_to_untaken(by_reset).unwrap_or_else(|| {
                (tour.place, tour.state) = (Tree::ROOT, machine.start());
                access.witness(shallowest)
            });
            tour.take(&route);
            // Loops come first, since they save a return to this state.
            let untaken = &tour.untaken[tour.state];
            let next = untaken.iter().find(|edge| edge.target == edge.source).or(untaken.first());
            if let Some(&Edge { input, .. }) = next {
                tour.take(&[input]);
            }
            options.admit(tour.tree.size())?;
        }
    }
    Ok(tour.tree)
}

struct Tour<'a> {
    machine: &'a Mealy,
    tree: Tree,
    untaken: Vec<Vec<Edge>>,
    place: Place,
    state: usize,
}

impl Tour<'_> {
    fn take(&mut self, word: &[usize]) {
        self.place = self.tree.extend(self.place, word);
        for edge in self.machine.walk(self.state, word) {
            self.untaken[edge.source].retain(|&other| other != edge);
            self.state = edge.target;
        }
    }

    /// The shortest word of at most `longest` inputs to a state with a transition not yet taken.
    fn route_to_untaken(&self, longest: u64) -> Option<Vec<usize>> {
        let mut seen = HashSet::from([self.state]);
        let mut queue = VecDeque::from([(self.state, Vec::new())]);
        while let Some((state, route)) = queue.pop_front() {
            if !self.untaken[state].is_empty() {
                return Some(route);
            }
            for edge in self.machine.edges_from(state) {
                if (route.len() as u64) < longest && seen.insert(edge.target) {
                    queue.push_back((edge.target, [&route[..], &[edge.input]].concat()));
                }
            }
        }
        None
    }
}
