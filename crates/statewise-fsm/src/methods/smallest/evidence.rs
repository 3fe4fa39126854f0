//! What the tests so far show of any implementation that passes them.
//!
//! It is their prefix tree, folded wherever two sequences are proved to *converge*: to reach states
//! that answer alike ever after. The witnesses are the *basis*, and node `s` is that of state `s`.
//! A proved transition leads from basis to basis, and a tree hangs from each of the others. An edge
//! exists only if a test has taken it, so the evidence never says more than the tests do.

use super::Problem;
use crate::{Edge, Mealy, Size, Word};

pub(super) type NodeId = usize;

const NONE: u32 = u32::MAX;

/// How many transitions are looked at in a search for a test to extend, before a new one is
/// started. Dear resets multiply it, by up to `DEAREST_SEARCH`.
const SUPPLY_SEARCH: usize = 512;
const DEAREST_SEARCH: u64 = 8;

fn some(index: u32) -> Option<usize> {
    (index != NONE).then_some(index as usize)
}

#[derive(Clone, Copy)]
struct Node {
    state: u32,
    /// Where a hanging node hangs.
    parent: u32,
    input: u32,
    first_child: u32,
    sibling: u32,
    /// The first of a list of tests that end here.
    first_end: u32,
    /// How many tests end here or, for a hanging node, beneath.
    ends: u32,
    identified: bool,
}

impl Node {
    fn new(state: usize) -> Self {
        Self {
            state: state as u32,
            parent: NONE,
            input: NONE,
            first_child: NONE,
            sibling: NONE,
            first_end: NONE,
            ends: 0,
            identified: false,
        }
    }
}

struct Test {
    inputs: Vec<u32>,
    /// The next test that ends at the same node.
    next_end: u32,
}

/// What it takes to add a word that is missing.
pub(super) struct Gap {
    /// The nearest node on the way at which a test ends, or else the last of the basis.
    pub from: NodeId,
    /// The number of inputs from there on.
    pub inputs: usize,
    /// The state in which the word ends.
    pub end: usize,
}

pub(super) struct Evidence<'a> {
    problem: &'a Problem<'a>,
    machine: &'a Mealy,
    nodes: Vec<Node>,
    /// Nodes that have been folded away, whose places can be used again.
    spare: Vec<NodeId>,
    /// The children of the basis, in a row for each state.
    rows: Vec<u32>,
    /// For each state, a proved edge into it from each state that has one.
    proved_into: Vec<Vec<Edge>>,
    tests: Vec<Test>,
    /// For each state, the last search for a test that came to it, and the next step of the route.
    routes: Vec<(u64, Option<Edge>)>,
    /// A state for which no test can be extended until another transition is proved.
    unsupplied: [Option<usize>; 2],
    /// The share of a test's worth that a detour must leave, for the test to be extended.
    thrift: f32,
    pub size: Size,
    /// For each state, how many tests end in it.
    pub ends_in: Vec<u32>,
    /// For each state, how many times a test that ended in it was extended.
    extended_in: Vec<u32>,
    /// States at or beneath whose nodes the count of ends has changed.
    pub changed: Vec<usize>,
    /// A measure of the time spent.
    work: std::cell::Cell<u64>,
}

impl<'a> Evidence<'a> {
    /// Starts with tests that run the witnesses.
    pub(super) fn new(problem: &'a Problem<'a>, thrift: f32) -> Self {
        let Problem { machine, access, .. } = problem;
        let states = machine.states();
        let mut evidence = Self {
            problem,
            machine,
            nodes: (0..states).map(Node::new).collect(),
            spare: Vec::new(),
            rows: vec![NONE; states * machine.inputs()],
            proved_into: vec![Vec::new(); states],
            tests: Vec::new(),
            routes: vec![(0, None); states],
            unsupplied: [None; 2],
            thrift,
            size: Size::default(),
            ends_in: vec![0; states],
            extended_in: vec![0; states],
            changed: Vec::new(),
            work: 0.into(),
        };
        for state in 0..states {
            let mut onward = machine.edges_from(state).filter(|&e| access.contains(e)).peekable();
            if onward.peek().is_none() && state != machine.start() {
                let test = evidence.start_test(state);
                evidence.leave_end(state, test);
            }
            onward.for_each(|edge| evidence.close(edge));
        }
        evidence
    }

    pub(super) fn into_tests(self) -> Vec<Vec<u32>> {
        self.tests.into_iter().map(|test| test.inputs).collect()
    }

    /// For each state, about the share of the tests that came to an end in it and were extended.
    pub(super) fn usage(&self) -> Vec<f32> {
        let share =
            |(&extended, &left): (&u32, &u32)| (extended + 1) as f32 / (extended + left + 1) as f32;
        self.extended_in.iter().zip(&self.ends_in).map(share).collect()
    }

    pub(super) fn work(&self) -> u64 {
        self.work.get()
    }

    pub(super) fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work as u64);
    }

    pub(super) fn is_basis(&self, node: NodeId) -> bool {
        node < self.machine.states()
    }

    pub(super) fn state(&self, node: NodeId) -> usize {
        self.nodes[node].state as usize
    }

    /// How many tests end at a node of the basis, or at or beneath a hanging one.
    pub(super) fn ends(&self, node: NodeId) -> usize {
        self.nodes[node].ends as usize
    }

    /// Whether the node is known to be apart from the basis nodes of all its state's rivals.
    pub(super) fn is_identified(&self, node: NodeId) -> bool {
        self.nodes[node].identified
    }

    pub(super) fn mark_identified(&mut self, node: NodeId) {
        self.nodes[node].identified = true;
    }

    pub(super) fn child(&self, node: NodeId, input: usize) -> Option<NodeId> {
        self.spend(1);
        if self.is_basis(node) {
            return some(self.rows[node * self.machine.inputs() + input]);
        }
        self.hanging_children(node).find(|&child| self.nodes[child].input as usize == input)
    }

    fn hanging_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = some(self.nodes[node].first_child);
        std::iter::successors(first, |&child| some(self.nodes[child].sibling))
    }

    /// The last node on the way of `word` from `node`, and the rest of the word.
    pub(super) fn follow<'w>(
        &self,
        mut node: NodeId,
        mut word: &'w [usize],
    ) -> (NodeId, &'w [usize]) {
        while let Some(child) = word.first().and_then(|&input| self.child(node, input)) {
            (node, word) = (child, &word[1..]);
        }
        (node, word)
    }

    /// Whether the tests show that two nodes are different states of the implementation. It may
    /// miss a difference, but never invents one. At least one of the nodes must be hanging.
    pub(super) fn apart(&self, a: NodeId, b: NodeId) -> bool {
        const DEEPEST: usize = 200;
        if self.is_basis(a) { self.differ(b, a, DEEPEST) } else { self.differ(a, b, DEEPEST) }
    }

    fn differ(&self, hanging: NodeId, other: NodeId, depth: usize) -> bool {
        let output = |node, input| self.machine.edge(self.state(node), input).map(|e| e.output);
        depth > 0
            && self.state(hanging) != self.state(other)
            && self.hanging_children(hanging).any(|child| {
                let input = self.nodes[child].input as usize;
                self.child(other, input).is_some_and(|counterpart| {
                    output(hanging, input) != output(other, input)
                        || self.differ(child, counterpart, depth - 1)
                })
            })
    }

    /// What is missing of `word` after `node`, if anything.
    pub(super) fn gap(&self, node: NodeId, word: &[usize]) -> Option<Gap> {
        let (mut from, rest) = self.follow(node, word);
        let end = self.machine.walk(self.state(from), rest).last()?.target;
        self.spend(rest.len());
        let mut inputs = rest.len();
        while !self.is_basis(from) && self.nodes[from].first_end == NONE {
            (from, inputs) = (self.nodes[from].parent as usize, inputs + 1);
        }
        Some(Gap { from, inputs, end })
    }

    /// Makes some test run `word` after a sequence that converges with `node`.
    pub(super) fn add(&mut self, node: NodeId, word: &[usize]) {
        let Some(Gap { from, .. }) = self.gap(node, word) else { return };
        let test = self.take_end(from).or_else(|| self.fetch_end(from));
        let test = test.unwrap_or_else(|| self.start_test(from));
        let (mut last, rest) = self.follow(node, word);
        let climb = std::iter::successors(Some(last), |&node| some(self.nodes[node].parent));
        let mut inputs: Word =
            climb.take_while(|&node| node != from).map(|n| self.nodes[n].input as usize).collect();
        inputs.reverse();
        inputs.extend(rest);
        self.append(test, &inputs);
        for edge in self.machine.walk(self.state(last), rest) {
            let child = self.new_node(edge.target);
            self.hang(last, edge.input, child);
            last = child;
        }
        self.leave_end(last, test);
        self.spend(20 + 2 * inputs.len());
    }

    /// Records that `edge` is proved: the tree that hangs from it is folded into its target.
    pub(super) fn fold(&mut self, edge: Edge) {
        let hanging = self.child(edge.source, edge.input).expect("a proved edge has been taken");
        self.close(edge);
        self.unsupplied = [None; 2];
        let mut pairs = vec![(hanging, edge.target)];
        while let Some((node, onto)) = pairs.pop() {
            self.spare.push(node);
            self.nodes[onto].identified |= self.nodes[node].identified;
            let mut next_end = self.nodes[node].first_end;
            while let Some(test) = some(next_end) {
                next_end = self.tests[test].next_end;
                self.link_end(onto, test);
            }
            let mut next_child = self.nodes[node].first_child;
            while let Some(child) = some(next_child) {
                next_child = self.nodes[child].sibling;
                let input = self.nodes[child].input as usize;
                if let Some(counterpart) = self.child(onto, input) {
                    pairs.push((child, counterpart));
                } else {
                    self.hang(onto, input, child);
                    self.count_ends(child, self.nodes[child].ends as i32, false);
                }
            }
        }
    }

    /// Makes `edge` lead from basis to basis.
    fn close(&mut self, edge: Edge) {
        self.rows[edge.source * self.machine.inputs() + edge.input] = edge.target as u32;
        let into = &mut self.proved_into[edge.target];
        if let Err(place) = into.binary_search_by_key(&!edge.source, |edge| !edge.source) {
            into.insert(place, edge);
        }
    }

    fn new_node(&mut self, state: usize) -> NodeId {
        if let Some(node) = self.spare.pop() {
            self.nodes[node] = Node::new(state);
            return node;
        }
        self.nodes.push(Node::new(state));
        self.nodes.len() - 1
    }

    fn hang(&mut self, parent: NodeId, input: usize, child: NodeId) {
        let sibling = if self.is_basis(parent) {
            self.rows[parent * self.machine.inputs() + input] = child as u32;
            NONE
        } else {
            std::mem::replace(&mut self.nodes[parent].first_child, child as u32)
        };
        let node = &mut self.nodes[child];
        (node.parent, node.input, node.sibling) = (parent as u32, input as u32, sibling);
    }

    fn start_test(&mut self, state: usize) -> usize {
        self.tests.push(Test { inputs: Vec::new(), next_end: NONE });
        self.size.tests += 1;
        self.append(self.tests.len() - 1, &self.problem.access.witness(state));
        self.tests.len() - 1
    }

    fn append(&mut self, test: usize, word: &[usize]) {
        self.tests[test].inputs.extend(word.iter().map(|&input| input as u32));
        self.size.symbols += word.len() as u64;
    }

    fn leave_end(&mut self, node: NodeId, test: usize) {
        self.ends_in[self.nodes[node].state as usize] += 1;
        self.link_end(node, test);
    }

    fn link_end(&mut self, node: NodeId, test: usize) {
        self.tests[test].next_end = std::mem::replace(&mut self.nodes[node].first_end, test as u32);
        self.count_ends(node, 1, true);
    }

    fn take_end(&mut self, node: NodeId) -> Option<usize> {
        let test = some(self.nodes[node].first_end)?;
        self.nodes[node].first_end = self.tests[test].next_end;
        self.count_ends(node, -1, true);
        let state = self.state(node);
        self.ends_in[state] -= 1;
        self.extended_in[state] += 1;
        Some(test)
    }

    /// Changes the count of each hanging node above `node`, and its own if `inclusive`.
    fn count_ends(&mut self, mut node: NodeId, change: i32, inclusive: bool) {
        if inclusive {
            self.nodes[node].ends = self.nodes[node].ends.wrapping_add_signed(change);
        }
        while let Some(parent) = some(self.nodes[node].parent) {
            node = parent;
            if !self.is_basis(node) {
                self.nodes[node].ends = self.nodes[node].ends.wrapping_add_signed(change);
            }
        }
        self.changed.push(node);
    }

    /// Brings the nearest test to `goal` along proved transitions, if that beats a new test.
    fn fetch_end(&mut self, goal: usize) -> Option<usize> {
        if self.unsupplied.contains(&Some(goal)) {
            return None;
        }
        let Some(source) = self.nearest_end(goal) else {
            self.unsupplied = [Some(goal), self.unsupplied[0]];
            return None;
        };
        let test = self.take_end(source)?;
        let route = std::iter::successors(self.routes[source].1, |edge| self.routes[edge.target].1);
        self.append(test, &route.map(|edge| edge.input).collect::<Word>());
        Some(test)
    }

    fn nearest_end(&mut self, goal: usize) -> Option<usize> {
        self.spend(1);
        let search = self.work.get();
        self.routes[goal] = (search, None);
        let mut queue = vec![(goal, 0.0)];
        let mut allowance =
            SUPPLY_SEARCH * self.problem.options.reset_cost.clamp(1, DEAREST_SEARCH) as usize;
        let mut visited = 0;
        while let Some(&(state, distance)) = queue.get(visited) {
            visited += 1;
            let saving = self.problem.restart_cost(goal) - (distance + 1.0);
            if saving <= 0.0 {
                break;
            }
            for &edge in self.proved_into[state].iter().take(allowance) {
                allowance -= 1;
                self.spend(1);
                if self.routes[edge.source].0 != search {
                    self.routes[edge.source] = (search, Some(edge));
                    if self.ends(edge.source) > 0
                        && saving >= self.thrift * self.problem.restart_cost(edge.source)
                    {
                        return Some(edge.source);
                    }
                    queue.push((edge.source, distance + 1.0));
                }
            }
        }
        None
    }
}
