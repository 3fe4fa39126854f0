//! A chart with its code compiled.

use super::operation::Promise;
use crate::chart::events::{descends_from, literal_calls};
use crate::chart::run::Layout;
use crate::script::{Code, Role, Script};
use crate::source::mentions;
use crate::{Expr, Model, ModelError, State, Transition, suggest};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

/// A transition's code, for the arguments of one operation or for none.
pub(super) struct Variant {
    op: Option<usize>,
    pub when: Option<Code>,
    pub action: Option<Code>,
    pub promise: Promise,
}

pub(super) struct StateCode {
    pub entry: Option<Code>,
    pub initial: Option<Code>,
    pub exit: Option<Code>,
}

pub(crate) struct Charted {
    pub layout: Layout,
    pub(super) states: Vec<StateCode>,
    transitions: Vec<Vec<Variant>>,
    /// Whether the chart names each operation anywhere.
    pub mentioned: Vec<bool>,
    /// What the current step has entered and taken, and which guards it found to overlap.
    pub trace: RefCell<Trace>,
    /// Whether to look for guards that overlap, which costs their evaluation.
    pub thorough: Cell<bool>,
    pub visits: Vec<u64>,
    pub takings: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Trace {
    pub entered: Vec<usize>,
    pub taken: Vec<usize>,
    pub overlaps: Vec<(usize, usize)>,
}

impl Trace {
    pub(super) fn clear(&mut self) {
        self.entered.clear();
        self.taken.clear();
        self.overlaps.clear();
    }
}

impl Charted {
    pub(super) fn new(model: &Model, script: &Script) -> Result<Charted, ModelError> {
        let chart = &model.chart;
        let ops: HashMap<_, _> = model
            .ops
            .iter()
            .enumerate()
            .map(|(index, op)| (op.name.value.as_str(), index))
            .collect();
        check_events(model, &ops)?;
        check_states(model)?;
        let states = chart.states.iter().map(|state| StateCode::new(script, state));
        let states = states.collect::<Result<_, _>>()?;
        let raises = model.behaviour().any(|code| mentions(&code.value, "raise"));
        let (mut transitions, mut mentioned) = (Vec::new(), vec![false; model.ops.len()]);
        for transition in &chart.transitions {
            let (triggers, may_be_raised): (Vec<_>, _) = match &transition.events[..] {
                [only] if !only.value.ends_with('*') => {
                    (ops.get(only.value.as_str()).copied().into_iter().collect(), raises)
                }
                _ => {
                    let triggers =
                        |op: &usize| transition.is_triggered_by(Some(&model.ops[*op].name.value));
                    ((0..model.ops.len()).filter(triggers).collect(), true)
                }
            };
            triggers.iter().for_each(|op| mentioned[*op] = true);
            transitions.push(variants(model, script, transition, &triggers, may_be_raised)?);
        }
        Ok(Charted {
            layout: Layout::new(chart),
            states,
            transitions,
            mentioned,
            trace: RefCell::default(),
            thorough: Cell::new(false),
            visits: vec![0; chart.states.len()],
            takings: vec![0; chart.transitions.len()],
        })
    }

    pub(super) fn variant(&self, transition: usize, op: Option<usize>) -> Option<&Variant> {
        self.transitions[transition].iter().find(|variant| variant.op == op)
    }
}

impl StateCode {
    fn new(script: &Script, state: &State) -> Result<StateCode, ModelError> {
        let compile = |action| script.compile_if(action, Role::Before, &[]);
        Ok(StateCode {
            entry: compile(&state.entry)?,
            initial: compile(&state.initial_action)?,
            exit: compile(&state.exit)?,
        })
    }
}

/// The code of `transition` for each of the `ops` that trigger it, and for the chart's own events.
fn variants(
    model: &Model,
    script: &Script,
    transition: &Transition,
    ops: &[usize],
    may_be_raised: bool,
) -> Result<Vec<Variant>, ModelError> {
    let Transition { when, action, status, output, expect, place, .. } = transition;
    let when = if model.chart.has_truthy_guards { when.as_ref().map(truth) } else { when.clone() };
    let variant = |op: Option<usize>| {
        let (names, guard_role, action_role) = match op {
            Some(op) => (model.ops[op].arg_names(), Role::Expect, Role::Action),
            None => (Vec::new(), Role::Guard, Role::Before),
        };
        Ok(Variant {
            op,
            when: script.compile_if(&when, guard_role, &names)?,
            action: script.compile_if(action, action_role, &names)?,
            promise: Promise::new(script, status, output, expect, &names)?,
        })
    };
    if !ops.is_empty() {
        let for_ops = ops.iter().map(|op| variant(Some(*op)));
        // It serves a raised event too, unless it needs an operation's arguments.
        let for_events = may_be_raised.then(|| variant(None)).filter(Result::is_ok);
        for_ops.chain(for_events).collect()
    } else if status.is_empty() && output.is_none() && expect.is_none() {
        Ok(vec![variant(None)?])
    } else {
        let message = "no operation takes this transition, so it has no result to check";
        Err(ModelError::new(place, message))
    }
}

/// Whether JavaScript's `if` would take `guard` for true.
fn truth(guard: &Expr) -> Expr {
    Expr { value: format!("!!({}\n)", guard.value.trim_end_matches(';')), ..guard.clone() }
}

fn check_events(model: &Model, ops: &HashMap<&str, usize>) -> Result<(), ModelError> {
    let names = || model.ops.iter().map(|op| op.name.value.as_str());
    for input in model.chart.inputs(model.behaviour()) {
        let stem = input.value.as_str();
        if !ops.contains_key(stem) && !names().any(|op| descends_from(op, stem)) {
            let message = format!("there is no operation `{stem}`");
            return Err(ModelError::new(&input.place, message).hints(suggest(stem, names())));
        }
    }
    Ok(())
}

fn check_states(model: &Model) -> Result<(), ModelError> {
    let names = || model.chart.real_states().map(|state| model.chart.name(state));
    let known: HashSet<_> = names().collect();
    for code in model.code() {
        if let Some(name) = literal_calls(&code.value, "inState").find(|it| !known.contains(it)) {
            return Err(ModelError::new(&code.place, format!("there is no state `{name}`"))
                .focus(name)
                .hints(suggest(name, names())));
        }
    }
    Ok(())
}
