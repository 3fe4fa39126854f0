//! SCXML's algorithm for taking transitions. It evaluates nothing itself.

use super::{Chart, ROOT, StateKind, Transition};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

/// Where a chart is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// Every active state but [`ROOT`], in document order.
    pub active: Vec<usize>,
    /// What each history state remembers.
    pub history: BTreeMap<usize, Vec<usize>>,
}

/// A piece of a chart's code to run.
#[derive(Clone, Copy)]
pub(crate) enum Deed {
    Enter(usize),
    Initial(usize),
    Exit(usize),
    Take(usize),
}

/// Runs a chart's code.
pub(crate) trait Performer {
    type Error;

    /// Whether the guard of `transition` holds.
    fn allows(&self, transition: usize) -> Result<bool, Self::Error>;

    /// Does `deed`, and returns the events that it raises.
    fn perform(&self, deed: Deed) -> Result<Vec<String>, Self::Error>;

    /// `taken` has won over the `later` transitions of its state.
    fn prefers(&self, _taken: usize, _later: &mut dyn Iterator<Item = usize>) {}
}

/// What is worked out once about a chart.
pub(crate) struct Layout {
    /// Each state's place in document order.
    rank: Vec<usize>,
    outgoing: Vec<Vec<usize>>,
    has_eventless: bool,
}

impl Layout {
    pub(crate) fn new(chart: &Chart) -> Layout {
        let (mut rank, mut waiting) = (vec![0; chart.states.len()], vec![ROOT]);
        for next in 0.. {
            let Some(state) = waiting.pop() else { break };
            rank[state] = next;
            waiting.extend(chart.states[state].children.iter().rev());
        }
        let mut outgoing = vec![Vec::new(); chart.states.len()];
        chart
            .transitions
            .iter()
            .enumerate()
            .for_each(|(index, transition)| outgoing[transition.source].push(index));
        let has_eventless = chart.transitions.iter().any(|transition| transition.events.is_empty());
        Layout { rank, outgoing, has_eventless }
    }

    pub(crate) fn sort(&self, states: &mut [usize]) {
        states.sort_unstable_by_key(|state| self.rank[*state]);
    }
}

/// One step of a chart, under way.
pub(crate) struct Run<'a> {
    pub chart: &'a Chart,
    pub layout: &'a Layout,
    /// In a cell, because the code that runs may ask where the chart is.
    pub position: &'a RefCell<Position>,
    pub raised: VecDeque<String>,
}

#[derive(Default)]
struct Entry {
    states: Vec<usize>,
    /// Each state that is entered by default, with the state whose initial action that runs.
    defaults: Vec<(usize, usize)>,
}

impl Run<'_> {
    fn kind(&self, state: usize) -> StateKind {
        self.chart.states[state].kind
    }

    /// The transitions that `event` takes. Inner states come first, and then earlier ones.
    pub(crate) fn select<P: Performer>(
        &self,
        event: Option<&str>,
        performer: &P,
    ) -> Result<Vec<usize>, P::Error> {
        let mut chosen: Vec<usize> = Vec::new();
        if event.is_none() && !self.layout.has_eventless {
            return Ok(chosen);
        }
        let position = self.position.borrow();
        for leaf in position.active.iter().copied().filter(|state| self.chart.is_leaf(*state)) {
            let Some(found) =
                self.first_enabled(leaf, event, performer)?.filter(|found| !chosen.contains(found))
            else {
                continue;
            };
            let left = if chosen.is_empty() { Vec::new() } else { self.exit_set(&[found]) };
            let conflicts =
                |other: &usize| self.exit_set(&[*other]).iter().any(|state| left.contains(state));
            let source = |transition: usize| self.chart.transitions[transition].source;
            if chosen
                .iter()
                .filter(|other| conflicts(other))
                .all(|other| self.chart.is_inside(source(found), source(*other)))
            {
                chosen.retain(|other| !conflicts(other));
                chosen.push(found);
            }
        }
        Ok(chosen)
    }

    fn first_enabled<P: Performer>(
        &self,
        leaf: usize,
        event: Option<&str>,
        performer: &P,
    ) -> Result<Option<usize>, P::Error> {
        for state in std::iter::once(leaf).chain(self.chart.ancestors(leaf)) {
            let mut triggered = self.layout.outgoing[state]
                .iter()
                .copied()
                .filter(|index| self.chart.transitions[*index].is_triggered_by(event));
            while let Some(transition) = triggered.next() {
                if performer.allows(transition)? {
                    performer.prefers(transition, &mut triggered);
                    return Ok(Some(transition));
                }
            }
        }
        Ok(None)
    }

    /// Enters the first states.
    pub(crate) fn start<P: Performer>(&mut self, performer: &P) -> Result<(), P::Error> {
        let mut entry = Entry::default();
        self.add_descendants(ROOT, &mut entry);
        self.enter(entry, performer)
    }

    /// Takes `transitions` together: leaves, acts, and enters. `own` runs their actions.
    pub(crate) fn take<P: Performer>(
        &mut self,
        transitions: &[usize],
        own: &P,
        performer: &P,
    ) -> Result<(), P::Error> {
        let left = self.exit_set(transitions);
        left.iter().for_each(|state| self.remember(*state));
        for state in left.into_iter().rev() {
            self.raised.extend(performer.perform(Deed::Exit(state))?);
            self.position.borrow_mut().active.retain(|other| *other != state);
        }
        let mut entry = Entry::default();
        for index in transitions {
            self.raised.extend(own.perform(Deed::Take(*index))?);
            if let Some(domain) = self.domain(*index) {
                self.add_targets(&self.chart.transitions[*index].targets, domain, &mut entry);
            }
        }
        self.enter(entry, performer)
    }

    /// Takes the next transitions that need no operation. Returns them, or `None` once the chart is at rest.
    pub(crate) fn drift<P: Performer>(
        &mut self,
        performer: &P,
    ) -> Result<Option<Vec<usize>>, P::Error> {
        let mut transitions = self.select(None, performer)?;
        if transitions.is_empty() {
            let Some(event) = self.raised.pop_front() else { return Ok(None) };
            transitions = self.select(Some(&event), performer)?;
        }
        self.take(&transitions, performer, performer).map(|()| Some(transitions))
    }

    fn remember(&self, state: usize) {
        for child in &self.chart.states[state].children {
            let StateKind::History { deep } = self.kind(*child) else { continue };
            let mut position = self.position.borrow_mut();
            let kept = |other: &usize| {
                if deep {
                    self.chart.is_leaf(*other) && self.chart.is_inside(*other, state)
                } else {
                    self.chart.states[*other].parent == state
                }
            };
            let remembered = position.active.iter().copied().filter(kept).collect();
            position.history.insert(*child, remembered);
        }
    }

    /// `targets` with each history state replaced by where it leads. `on_default` hears of those
    /// that remember nothing.
    fn effective(&self, targets: &[usize], on_default: &mut dyn FnMut(usize)) -> Vec<usize> {
        let mut effective = Vec::with_capacity(targets.len());
        for &target in targets {
            if !self.chart.is_history(target) {
                effective.push(target);
            } else if let Some(remembered) = self.position.borrow().history.get(&target) {
                effective.extend(remembered);
            } else {
                on_default(target);
                effective
                    .extend(self.effective(&self.chart.default_of_history(target), on_default));
            }
        }
        effective
    }

    /// The innermost state that a transition neither leaves nor enters, if it has targets.
    fn domain(&self, index: usize) -> Option<usize> {
        let Transition { source, targets, internal, .. } = &self.chart.transitions[index];
        let targets =
            Some(self.effective(targets, &mut drop)).filter(|targets| !targets.is_empty())?;
        let holds_all = |state: &usize| {
            self.kind(*state) != StateKind::Parallel
                && targets.iter().all(|target| self.chart.is_inside(*target, *state))
        };
        Some(
            internal
                .then_some(*source)
                .into_iter()
                .chain(self.chart.ancestors(*source))
                .find(holds_all)
                .unwrap_or(ROOT),
        )
    }

    fn exit_set(&self, transitions: &[usize]) -> Vec<usize> {
        let domains: Vec<_> = transitions.iter().filter_map(|index| self.domain(*index)).collect();
        let leaves =
            |state: &usize| domains.iter().any(|domain| self.chart.is_inside(*state, *domain));
        self.position.borrow().active.iter().copied().filter(leaves).collect()
    }

    /// Adds `targets`, what lies below them, and what lies between them and `within`.
    fn add_targets(&self, targets: &[usize], within: usize, entry: &mut Entry) {
        let targets = self.effective(targets, &mut |history| {
            entry.defaults.push((self.chart.states[history].parent, history));
        });
        targets.iter().for_each(|target| self.add_descendants(*target, entry));
        for target in targets {
            for ancestor in self.chart.ancestors(target).take_while(|ancestor| *ancestor != within)
            {
                entry.states.push(ancestor);
                self.add_regions(ancestor, entry);
            }
        }
        // Only the root can be both parallel and the state that a transition stays within.
        if within == ROOT {
            self.add_regions(ROOT, entry);
        }
    }

    fn add_descendants(&self, state: usize, entry: &mut Entry) {
        entry.states.push(state);
        let explicit = !self.chart.states[state].initial.is_empty();
        if !self.chart.is_leaf(state) && (explicit || self.kind(state) != StateKind::Parallel) {
            entry.defaults.push((state, state));
            self.add_targets(&self.chart.initial_of(state), state, entry);
        }
        self.add_regions(state, entry);
    }

    fn add_regions(&self, state: usize, entry: &mut Entry) {
        for region in
            self.chart.substates(state).filter(|_| self.kind(state) == StateKind::Parallel)
        {
            if !entry
                .states
                .iter()
                .any(|other| *other == region || self.chart.is_inside(*other, region))
            {
                self.add_descendants(region, entry);
            }
        }
    }

    fn enter<P: Performer>(&mut self, mut entry: Entry, performer: &P) -> Result<(), P::Error> {
        self.layout.sort(&mut entry.states);
        entry.states.dedup();
        for state in entry.states {
            if state != ROOT {
                let active = &mut self.position.borrow_mut().active;
                active.push(state);
                self.layout.sort(active);
            }
            self.raised.extend(performer.perform(Deed::Enter(state))?);
            for (_, owner) in entry.defaults.iter().filter(|(entered, _)| *entered == state) {
                self.raised.extend(performer.perform(Deed::Initial(*owner))?);
            }
            if self.kind(state) == StateKind::Final {
                self.announce_done(self.chart.states[state].parent);
            }
        }
        Ok(())
    }

    /// Raises the events that follow when `state` has entered a final substate.
    fn announce_done(&mut self, state: usize) {
        let outer = self.chart.states[state].parent;
        let completes = self.kind(outer) == StateKind::Parallel && self.is_done(outer);
        let done = std::iter::once(state).chain(completes.then_some(outer));
        self.raised.extend(done.filter(|it| *it != ROOT).map(|it| self.chart.done_event(it)));
    }

    /// Whether `state` has come to its end, in each of its regions.
    fn is_done(&self, state: usize) -> bool {
        let mut substates = self.chart.substates(state);
        match self.kind(state) {
            StateKind::Parallel => substates.all(|region| self.is_done(region)),
            _ => substates.any(|child| {
                self.kind(child) == StateKind::Final
                    && self.position.borrow().active.contains(&child)
            }),
        }
    }
}
