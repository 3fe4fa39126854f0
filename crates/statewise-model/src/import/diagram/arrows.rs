//! What an arrow means, which depends on the sort of state at each end.

use super::{Dialect, label, name_within};
use crate::import::Builder;
use crate::import::code::{append, call};
use crate::{Chart, Expr, Name, ROOT, StateKind, Transition};
use std::collections::BTreeMap;

pub(super) struct Arrow<'a> {
    pub source: Source,
    pub target: usize,
    /// Whether the target is a fork or a join.
    pub into_bar: bool,
    pub label: &'a str,
    pub line: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// The `[*]` within this state.
    Start(usize),
    /// A fork or a join. They are drawn alike, so its arrows decide which it is.
    Bar(usize),
    State(usize),
}

pub(super) fn add(builder: &mut Builder, dialect: Dialect, arrows: Vec<Arrow>) {
    let mut leaving: BTreeMap<Source, Vec<Transition>> = BTreeMap::new();
    let mut joined: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for arrow in arrows {
        let (Source::Start(source) | Source::Bar(source) | Source::State(source)) = arrow.source;
        let place = builder.text.place(arrow.line);
        let mut transition = label::read(builder, dialect, arrow.label, source, place);
        transition.targets.push(arrow.target);
        leaving.entry(arrow.source).or_default().push(transition);
        if arrow.into_bar {
            joined.entry(arrow.target).or_default().push(source);
        }
    }
    joined.retain(|_, sources| sources.len() > 1);
    for (source, mut transitions) in leaving {
        for transition in &mut transitions {
            if let Some(sources) = joined.get(&transition.targets[0]) {
                wait_for_all(builder, transition, sources);
            }
        }
        match source {
            Source::Start(state) => add_start(builder, state, transitions),
            Source::Bar(_) => add_fork(builder, transitions),
            Source::State(state) => match builder.chart.states[state].kind {
                StateKind::History { .. } => set_initial(builder, state, transitions),
                _ => transitions.into_iter().for_each(|it| add_transition(builder, it)),
            },
        }
    }
}

fn is_unconditional(transition: &Transition) -> bool {
    transition.events.is_empty() && transition.when.is_none()
}

fn add_transition(builder: &mut Builder, mut transition: Transition) {
    let (source, place) = (transition.source, transition.place.clone());
    match builder.chart.states[source].kind {
        StateKind::Choice => {
            if let Some(event) = transition.events.first() {
                let problem = "an arrow from a choice cannot wait for an event";
                builder.refuse(&event.place, problem, "write a condition in brackets: `[n < 0]`");
            }
        }
        StateKind::Final => builder.refuse(
            &place,
            "this arrow leaves a final state",
            "start it at the state around it",
        ),
        _ if !is_unconditional(&transition) => {}
        _ if can_complete(&builder.chart, source) => {
            let value = builder.chart.done_event(source);
            transition.events.push(Name { value, place });
        }
        _ => {
            let hint = "label it with an event, or with `[true]` to take it at once";
            builder.refuse(&place, "nothing says when this arrow is taken", hint);
        }
    }
    builder.chart.transitions.push(transition);
}

fn can_complete(chart: &Chart, state: usize) -> bool {
    match chart.states[state].kind {
        StateKind::Parallel => chart.substates(state).all(|region| can_complete(chart, region)),
        _ => chart.substates(state).any(|child| chart.states[child].kind == StateKind::Final),
    }
}

/// Where the arrows from `[*]` have events or guards, it becomes a state in which to wait or choose.
fn add_start(builder: &mut Builder, state: usize, transitions: Vec<Transition>) {
    if transitions.iter().all(is_unconditional) {
        return set_initial(builder, state, transitions);
    }
    let waits = transitions.iter().any(|transition| !transition.events.is_empty());
    let name =
        Name { value: name_within(builder, state, "start"), place: transitions[0].place.clone() };
    let source =
        builder.add_state(name, state, if waits { StateKind::Plain } else { StateKind::Choice });
    builder.chart.states[state].initial = vec![source];
    for transition in transitions {
        add_transition(builder, Transition { source, ..transition });
    }
}

/// Reads the arrows from `[*]` within `state`, or from `state` if that is a history state.
fn set_initial(builder: &mut Builder, state: usize, transitions: Vec<Transition>) {
    for transition in transitions {
        let (chart, target) = (&mut builder.chart, transition.targets[0]);
        let outer = if chart.is_history(state) { chart.states[state].parent } else { state };
        let problem = if !is_unconditional(&transition) {
            "the default of a history state cannot have an event or a guard"
        } else if !chart.is_inside(target, outer) || outer != state && chart.is_history(target) {
            "this arrow must lead to a state inside the one that it starts in"
        } else if !chart.states[state].initial.is_empty() {
            "this arrow gives a second initial state"
        } else {
            chart.states[state].initial = transition.targets;
            chart.states[state].initial_action = transition.action;
            continue;
        };
        let whole =
            if outer == ROOT { "the chart".to_owned() } else { format!("`{}`", chart.name(outer)) };
        builder.refuse(
            &transition.place,
            problem,
            &format!("one plain arrow says where {whole} starts"),
        );
    }
}

/// The arrows from a fork are one transition with several targets.
fn add_fork(builder: &mut Builder, transitions: Vec<Transition>) {
    let targets: Vec<_> = transitions.iter().map(|transition| transition.targets[0]).collect();
    if transitions.len() == 1 {
        return transitions.into_iter().for_each(|it| add_transition(builder, it));
    }
    let mut fork = Transition::new(transitions[0].source, transitions[0].place.clone());
    if !transitions.iter().all(is_unconditional) || !builder.chart.can_be_active_together(&targets)
    {
        let hint =
            "its arrows must lead to different regions of one state, without events or guards";
        builder.refuse(&fork.place, "this fork cannot be run", hint);
        return builder.chart.transitions.extend(transitions);
    }
    for transition in transitions {
        append(&mut fork.action, transition.action);
    }
    builder.chart.transitions.push(Transition { targets, ..fork });
}

/// An arrow into a join is taken once the `sources` of all of them are active.
fn wait_for_all(builder: &mut Builder, transition: &mut Transition, sources: &[usize]) {
    let place = transition.place.clone();
    let runs = is_unconditional(transition)
        && transition.action.is_none()
        && builder.chart.states[transition.source].children.is_empty()
        && builder.chart.can_be_active_together(sources)
        && !builder.chart.can_be_active_together(&[sources[0], transition.targets[0]]);
    if !runs {
        let hint =
            "its arrows must have no labels, and lead out of simple states in different regions";
        builder.refuse(&place, "this join cannot be run", hint);
    }
    let others = sources.iter().filter(|source| **source != transition.source);
    let active: Vec<_> =
        others.map(|source| call("inState", builder.chart.name(*source))).collect();
    if is_unconditional(transition) && !active.is_empty() {
        transition.when = Some(Expr { value: active.join(" && "), place });
    }
}
