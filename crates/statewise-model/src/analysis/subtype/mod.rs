//! Whether one model is a subtype of another. Guards are preconditions here, and the parent's
//! view of its own representation is left out.

mod behaviour;
mod shape;

use super::repeat::refuse_hidden_state;
use super::{Bound, Finding};
use crate::{Chart, Model, ModelError, ROOT};
use std::sync::Arc;

/// How a child stands to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It can stand in for the parent.
    Subtype,
    /// It keeps the parent's structure and promises, but strengthens a guard.
    Specialisation,
    /// It breaks another rule.
    Neither,
}

/// The answer of [`compare`].
#[derive(Clone, Debug)]
pub struct Kinship {
    /// The relation.
    pub relation: Relation,
    /// The broken rules, the gravest first. Each `kind` is the rule, and each place is in the parent's text.
    pub breaches: Vec<Finding>,
    /// How many pairs of states were visited.
    pub states: usize,
    /// Why not finding a breach is no proof, if it is not.
    pub bounds: Vec<Bound>,
}

const ADDS_STATES: &str = "a subtype adds states only as substates or concurrent states";
const DELETES_NOTHING: &str = "a subtype deletes no state, transition or operation";
const KEEPS_TARGETS: &str = "a subtype's transitions lead where the parent's do";
const KEEPS_PROMISES: &str = "a subtype only strengthens postconditions";
const KEEPS_INVARIANTS: &str = "a subtype only strengthens invariants";
const WEAKENS_GUARDS: &str = "a subtype only weakens guards";

/// Compares two models. The error is a mistake in one of them, ready to be shown.
pub fn compare(child: &Model, parent: &Model) -> Result<Kinship, String> {
    let (child, parent) = (Arc::new(child.as_parent()), Arc::new(parent.as_parent()));
    for model in [&child, &parent] {
        refuse_hidden_state(model).map_err(|error| model.source.render(&error))?;
    }
    shape::refuse_other_order(&child, &parent).map_err(|error| child.source.render(&error))?;
    let walked = behaviour::walk(&child, &parent)?;
    let mut breaches = shape::breaches(&child, &parent);
    for breach in &mut breaches {
        // The first step on which the two part ways at that place shows it.
        let same_place = |other: &&Finding| other.error.place() == breach.error.place();
        breach.witness = walked
            .breaches
            .iter()
            .find(same_place)
            .or(walked.breaches.first())
            .and_then(|other| other.witness.clone());
    }
    let explained =
        |found: &Finding| breaches.iter().any(|breach| breach.error.place() == found.error.place());
    breaches.extend(
        walked.breaches.iter().filter(|found| !explained(found)).cloned().collect::<Vec<_>>(),
    );
    breaches.sort_by_key(|breach| breach.kind == WEAKENS_GUARDS);
    let relation = match breaches.first() {
        None => Relation::Subtype,
        Some(gravest) if gravest.kind == WEAKENS_GUARDS => Relation::Specialisation,
        Some(_) => Relation::Neither,
    };
    Ok(Kinship {
        relation,
        breaches,
        states: walked.states,
        bounds: walked.bounds.into_iter().collect(),
    })
}

/// The child's state for one of the parent's. A namesake in the child makes it `Outer.Name` there.
fn twin(child: &Chart, parent: &Chart, state: usize) -> Option<usize> {
    if state == ROOT {
        return Some(ROOT);
    }
    child.find(parent.name(state)).or_else(|| {
        let outer = twin(child, parent, parent.states[state].parent)?;
        child.find(&format!("{}.{}", child.name(outer), parent.name(state)))
    })
}

fn breach(rule: &'static str, place: &crate::Place, message: String) -> Finding {
    Finding { kind: rule, error: ModelError::new(place, message), witness: None }
}
