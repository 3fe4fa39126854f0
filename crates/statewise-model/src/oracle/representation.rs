//! Holds the program's representation states against the state that the chart is in.

use crate::script::{Code, Problem, Role, Script};
use crate::{Chart, Model, ModelError, ROOT, StateKind};
use statewise_engine::{Breach, Counts, Value};
use std::cell::Cell;

struct Predicate {
    name: String,
    state: usize,
    code: Code,
    /// The variable, if the condition is nothing else, as each predicate of a Rust type is.
    flag: Option<usize>,
    sightings: Cell<u64>,
}

impl Predicate {
    fn holds(&self, script: &Script) -> Result<bool, Problem> {
        if let Some(Value::Bool(flag)) =
            self.flag.map(|var| script.scope.vars.borrow()[var].clone()).as_deref()
        {
            return Ok(*flag);
        }
        script.holds(&self.code, &[])
    }
}

/// The predicates of which just one may hold while the state `scope` is active.
struct Group {
    scope: usize,
    predicates: Vec<Predicate>,
}

pub(crate) struct Representation(Vec<Group>);

/// Each region has a group of its own, and so do the substates of a state that has a predicate itself.
fn scope_of(chart: &Chart, state: usize) -> usize {
    let is_region = |state: usize| {
        state != ROOT && chart.states[chart.states[state].parent].kind == StateKind::Parallel
    };
    let around = chart
        .ancestors(state)
        .find(|outer| is_region(*outer) || !chart.states[*outer].holds.is_empty());
    if is_region(state) { state } else { around.unwrap_or(ROOT) }
}

impl Representation {
    pub(crate) fn new(model: &Model, script: &Script) -> Result<Representation, ModelError> {
        let chart = &model.chart;
        let mut groups: Vec<((usize, bool), Group)> = Vec::new();
        for (state, declared) in chart.states.iter().enumerate() {
            for (name, condition) in &declared.holds {
                let scope = scope_of(chart, state);
                // A region's own predicate stands apart from those of its substates.
                let key = (scope, scope == state);
                let index =
                    groups.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
                        groups.push((key, Group { scope, predicates: Vec::new() }));
                        groups.len() - 1
                    });
                let code = script.compile(condition, Role::Guard, &[])?;
                groups[index].1.predicates.push(Predicate {
                    name: name.value.clone(),
                    state,
                    code,
                    flag: model.vars.iter().position(|(var, _)| var.value == condition.value),
                    sightings: Cell::new(0),
                });
            }
        }
        Ok(Representation(groups.into_iter().map(|(_, group)| group).collect()))
    }

    /// Evaluates the predicates of the active groups. Returns a label for those that hold, or the first breach.
    pub(crate) fn check(&self, script: &Script) -> Result<Result<u64, Breach>, Problem> {
        let is_active =
            |state: usize| state == ROOT || script.scope.position.borrow().active.contains(&state);
        let mut label = 0;
        for group in self.0.iter().filter(|group| is_active(group.scope)) {
            let mut holding = Vec::new();
            for predicate in &group.predicates {
                if predicate.holds(script)? {
                    predicate.sightings.set(predicate.sightings.get() + 1);
                    holding.push(predicate.name.as_str());
                }
            }
            let expected: Vec<_> = group
                .predicates
                .iter()
                .filter(|predicate| is_active(predicate.state))
                .map(|predicate| predicate.name.as_str())
                .collect();
            if let Some(breach) = Breach::find(&expected, &holding) {
                return Ok(Err(breach));
            }
            label = statewise_engine::hash_of(&(label, holding));
        }
        Ok(Ok(label))
    }

    /// For each group that is checked while the states `active` are, the predicates that may hold.
    pub(crate) fn expected(&self, active: &[usize]) -> Vec<Option<Vec<String>>> {
        let names = |group: &Group| {
            let right =
                group.predicates.iter().filter(|predicate| active.contains(&predicate.state));
            (group.scope == ROOT || active.contains(&group.scope))
                .then(|| right.map(|predicate| predicate.name.clone()).collect())
        };
        self.0.iter().map(names).collect()
    }

    /// Whether a predicate of this `name` holds, in a design state that is active.
    pub(crate) fn holds(&self, script: &Script, name: &str) -> bool {
        let is_active = |predicate: &&Predicate| {
            script.scope.position.borrow().active.contains(&predicate.state)
                && predicate.name == name
        };
        let mut named = self.0.iter().flat_map(|group| &group.predicates).filter(is_active);
        named.any(|predicate| predicate.holds(script).unwrap_or(false))
    }

    pub(crate) fn counts(&self) -> Counts {
        self.0
            .iter()
            .flat_map(|group| &group.predicates)
            .map(|predicate| (predicate.name.clone(), predicate.sightings.get()))
            .collect()
    }
}
