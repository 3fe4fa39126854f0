//! The rules of subtyping that the two charts show without being run.

use super::{ADDS_STATES, DELETES_NOTHING, KEEPS_PROMISES, breach, twin};
use crate::analysis::Finding;
use crate::{Chart, Model, ModelError, Op, StateKind, Transition};
use statewise_engine::Effect;
use std::collections::BTreeSet;

/// Arguments are paired by position, so the same ones in another order cannot be compared.
pub(super) fn refuse_other_order(child: &Model, parent: &Model) -> Result<(), ModelError> {
    let is_reordered = |own: &Op, other: &Op| {
        let [ours, theirs] = [own, other].map(Op::arg_names);
        own.name.value == other.name.value
            && ours != theirs
            && BTreeSet::from_iter(ours) == BTreeSet::from_iter(theirs)
    };
    let reordered =
        child.ops.iter().find(|own| parent.ops.iter().any(|other| is_reordered(own, other)));
    reordered.map_or(Ok(()), |op| {
        Err(ModelError::new(&op.name.place, "the parent has these arguments in another order")
            .hint("list them as the parent does"))
    })
}

pub(super) fn breaches(child: &Model, parent: &Model) -> Vec<Finding> {
    let mut found = Vec::new();
    for op in &parent.ops {
        let name = &op.name.value;
        let (rule, message) = match child.ops.iter().find(|other| other.name.value == *name) {
            None => (DELETES_NOTHING, format!("the child has no operation `{name}`")),
            Some(other) if other.arg_names() != op.arg_names() => {
                (DELETES_NOTHING, format!("the child's `{name}` has other arguments"))
            }
            Some(other) if op.effect == Effect::Readonly && other.effect != op.effect => {
                (KEEPS_PROMISES, format!("the child's `{name}` is not `readonly`"))
            }
            Some(_) => continue,
        };
        found.push(breach(rule, &op.name.place, message));
    }
    for entry in child.ignore.beyond(&parent.ignore) {
        let message = format!("the child ignores `{entry}` in outputs, and the parent does not");
        found.push(breach(KEEPS_PROMISES, &crate::NOWHERE, message));
    }
    let (ours, theirs) = (&child.chart, &parent.chart);
    let twin = |state: usize| twin(ours, theirs, state);
    for state in theirs.real_states() {
        let (name, outer) = (&theirs.states[state].name, theirs.states[state].parent);
        match (twin(state), twin(outer)) {
            (None, _) => found.push(breach(
                DELETES_NOTHING,
                &name.place,
                format!("the child has no state `{}`", name.value),
            )),
            (Some(inner), Some(around)) if !ours.is_inside(inner, around) => {
                found.push(breach(
                    ADDS_STATES,
                    &name.place,
                    format!("the child has moved `{}` out of `{}`", name.value, theirs.name(outer)),
                ));
            }
            _ => {}
        }
    }
    for (index, transition) in theirs.transitions.iter().enumerate() {
        let twins = (
            twin(transition.source),
            transition.targets.iter().map(|target| twin(*target)).collect::<Option<Vec<_>>>(),
        );
        if let (Some(source), Some(targets)) = twins
            && !ours
                .transitions
                .iter()
                .any(|own| stands_for(ours, own, transition, source, &targets))
        {
            found.push(breach(
                DELETES_NOTHING,
                &transition.place,
                format!("the child has no transition for `{}`", theirs.describe(index)),
            ));
        }
    }
    for state in ours.real_states().filter(|state| is_intruder(ours, theirs, *state)) {
        let message = format!(
            "the child adds `{}` beside the parent's states, and not within or concurrent with them",
            ours.name(state)
        );
        found.push(breach(ADDS_STATES, &crate::NOWHERE, message));
    }
    found
}

/// Whether the child's transition `own` can do what `inherited` does, from `source` to `targets` in the child's chart.
fn stands_for(
    chart: &Chart,
    own: &Transition,
    inherited: &Transition,
    source: usize,
    targets: &[usize],
) -> bool {
    let within = |state: usize, outer: usize| state == outer || chart.is_inside(state, outer);
    let triggered = match &inherited.events[..] {
        [] => own.events.is_empty(),
        events => {
            events.iter().any(|event| own.is_triggered_by(Some(event.value.trim_end_matches(".*"))))
        }
    };
    let stays = [source];
    let wanted = if targets.is_empty() { &stays[..] } else { targets };
    // It may get there by way of eventless transitions, or by default entry.
    let passes_through = |state: &usize| {
        chart.transitions.iter().any(|next| next.events.is_empty() && within(*state, next.source))
    };
    let reached =
        if own.targets.is_empty() { std::slice::from_ref(&own.source) } else { &own.targets };
    let related = |a: usize, b: usize| within(a, b) || within(b, a);
    triggered
        && related(own.source, source)
        && reached.iter().any(|state| {
            passes_through(state) || wanted.iter().any(|target| related(*state, *target))
        })
}

/// Whether `state` is new in the child, and an alternative to states of the parent.
fn is_intruder(ours: &Chart, theirs: &Chart, state: usize) -> bool {
    let holds_inherited = |outer: usize| {
        theirs
            .real_states()
            .filter_map(|state| twin(ours, theirs, state))
            .any(|twin| twin == outer || ours.is_inside(twin, outer))
    };
    let outer = ours.states[state].parent;
    !holds_inherited(state)
        && ours.states[state].kind != StateKind::Choice
        && ours.states[outer].kind != StateKind::Parallel
        && ours.substates(outer).any(holds_inherited)
}
