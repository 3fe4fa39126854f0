//! Runs a child and its parent side by side, and notes where the child falls short.

use super::{KEEPS_INVARIANTS, KEEPS_PROMISES, KEEPS_TARGETS, WEAKENS_GUARDS, breach, twin};
use crate::analysis::frontier::Frontier;
use crate::analysis::inputs::landmarks;
use crate::analysis::relevance::Relevance;
use crate::analysis::{Bound, Finding, Input, MOST_STATES};
use crate::compare::same;
use crate::script::{Code, Problem};
use crate::{Function, Model, Oracle, Output, Place, Vars};
use statewise_engine::{Domain, Value, hash_of};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// A pattern that is narrower than `text` is likely to refuse one of these.
const UNUSUAL_TEXTS: [&str; 4] = ["7", "A b", "é", "it's"];

#[derive(Default)]
pub(super) struct Walked {
    pub breaches: Vec<Finding>,
    pub states: usize,
    pub bounds: BTreeSet<Bound>,
}

/// What a model promises of a step that it has just taken.
struct Taken {
    chosen: Vec<usize>,
    statuses: Vec<Value>,
    outputs: Vec<Value>,
    expects: Vec<Code>,
}

/// Why a step could not be compared.
enum Trouble {
    /// A mistake in one of the models, ready to be shown.
    Mistake(String),
    NeedsProgram,
}

impl Oracle {
    fn trouble(&self, problem: Problem) -> Trouble {
        match problem {
            Problem::Model(error) => Trouble::Mistake(self.model.source.render(&error)),
            _ => Trouble::NeedsProgram,
        }
    }

    /// Takes the step, if its preconditions hold.
    fn attempt(&self, op: usize, args: &[Value]) -> Result<Option<Taken>, Trouble> {
        let attempt = |oracle: &Oracle| {
            if !oracle.is_enabled(op)? || !oracle.fits(op, args)? {
                return Ok(None);
            }
            let chosen = oracle.simulate_choice(op, args)?;
            if oracle.skips(op, &chosen) {
                return Ok(None);
            }
            let statuses = oracle.accepted_statuses(op, args, &chosen)?.concat();
            oracle.take_effect(op, args, &chosen)?;
            let outputs = oracle
                .outputs(op, &chosen)
                .map(|output| oracle.script.run(output, args))
                .collect::<Result<_, _>>()?;
            Ok(Some(Taken {
                statuses,
                outputs,
                expects: oracle.expects(op, &chosen).cloned().collect(),
                chosen,
            }))
        };
        attempt(self).map_err(|problem| self.trouble(problem))
    }

    fn active(&self) -> BTreeSet<usize> {
        self.script.scope.position.borrow().active.iter().copied().collect()
    }

    /// The value of the variable `name`, if there is one.
    fn var(&self, name: &str) -> Option<Rc<Value>> {
        let index = self.script.var_names().iter().position(|own| own == name)?;
        Some(self.script.scope.vars.borrow()[index].clone())
    }

    /// Gives the variables that `other` has too its values, where `wanted` says so of its index there.
    fn adopt_vars(&self, other: &Oracle, wanted: impl Fn(usize) -> bool) {
        for (index, name) in
            other.script.var_names().iter().enumerate().filter(|(index, _)| wanted(*index))
        {
            if let Some(own) = self.script.var_names().iter().position(|own| own == name) {
                self.script.scope.vars.borrow_mut()[own] =
                    other.script.scope.vars.borrow()[index].clone();
            }
        }
    }
}

struct Pair {
    child: Oracle,
    parent: Oracle,
    walked: Walked,
    /// Each of the parent's states that the child has, with its index there.
    twins: Vec<(usize, usize)>,
}

impl Pair {
    /// The child's active states, as far as the parent has them.
    fn projection(&self) -> BTreeSet<usize> {
        let active = self.child.active();
        self.twins.iter().filter(|(_, own)| active.contains(own)).map(|(state, _)| *state).collect()
    }

    /// Whether `code` means the same in both: they agree on every variable and function that it may use.
    fn agree_on(&self, code: &Code) -> bool {
        let model = &self.parent.model;
        let agrees = |name: &String| {
            self.parent.var(name) == self.child.var(name) || !model.may_read(&code.expr.value, name)
        };
        let is_inherited = |function: &Function| {
            self.child.model.functions.iter().any(|own| own.text() == function.text())
        };
        self.parent.script.var_names().iter().all(agrees)
            && (model.functions.iter().all(is_inherited) || !model.may_call(&code.expr.value))
    }

    /// The first rule that the current states break, if any.
    fn compare_states(&mut self, place: &Place) -> Option<Finding> {
        if self.projection() != self.parent.active() {
            let [ours, theirs] = [&self.child, &self.parent]
                .map(|oracle| oracle.design_state().unwrap_or("no state".into()));
            return Some(breach(
                KEEPS_TARGETS,
                place,
                format!("the parent is then in `{theirs}`, and the child in `{ours}`"),
            ));
        }
        let own = self.parent.save();
        self.parent.adopt_vars(&self.child, |_| true);
        let mut invariants = self.parent.model.invariants.iter().zip(&self.parent.invariants);
        let broken =
            invariants.find(|(_, code)| matches!(self.parent.script.holds(code, &[]), Ok(false)));
        let found = broken.map(|((name, _), _)| {
            breach(
                KEEPS_INVARIANTS,
                &name.place,
                format!("the child breaks the invariant `{}`", name.value),
            )
        });
        self.parent.restore(&own);
        found
    }

    fn compare_promises(
        &mut self,
        name: &str,
        args: &[Value],
        ours: &Taken,
        theirs: &Taken,
    ) -> Option<String> {
        let any = Value::from("any");
        if let Some(status) = ours
            .statuses
            .iter()
            .find(|status| !theirs.statuses.contains(&any) && !theirs.statuses.contains(status))
        {
            return Some(format!(
                "the child's `{name}` may end with status {status}, and the parent's may not"
            ));
        }
        if let Some(output) =
            theirs.outputs.iter().find(|output| !ours.outputs.iter().any(|own| same(own, output)))
        {
            return Some(format!(
                "the parent's `{name}` gives {output}, and the child's {}",
                ours.outputs.first().map_or("anything".into(), Value::to_string)
            ));
        }
        for expect in &theirs.expects {
            let text = expect.expr.value.trim();
            let repeats = |own: &Code| {
                own.expr.value.trim() == text
                    || !own.expr.value.contains(['|', '?'])
                        && own.expr.value.split("&&").any(|part| part.trim() == text)
            };
            let by_output = ours.outputs.first().and_then(|output| {
                let status = if let [Value::Int(status)] = ours.statuses[..] {
                    status as i32
                } else {
                    return None;
                };
                self.parent.script.scope.output.replace(Some(Rc::new(Output {
                    status,
                    stdout: crate::template::spell(output),
                    ..Output::default()
                })));
                let holds = self.parent.script.holds(expect, args);
                self.parent.script.scope.output.take();
                holds.ok()
            });
            match by_output {
                Some(true) => {}
                None if ours.expects.iter().any(repeats) && self.agree_on(expect) => {}
                None if !ours.expects.is_empty() || !ours.outputs.is_empty() => {
                    self.walked.bounds.extend([Bound::Incomparable(name.to_owned())])
                }
                _ => return Some(format!("the child's `{name}` does not promise `{text}`")),
            }
        }
        None
    }

    /// Takes one of the child's inputs in both. Returns whether to go on from there, or the breach.
    fn step(
        &mut self,
        (op, args): &Input,
        inherited: Option<usize>,
    ) -> Result<Result<bool, Finding>, Trouble> {
        let before = self.child.script.scope.vars.borrow().clone();
        let start = self.parent.save();
        let theirs = inherited.map(|op| self.parent.attempt(op, args)).transpose()?.flatten();
        let (model, name) =
            (self.parent.model.clone(), self.child.model.ops[*op].name.value.clone());
        let transition = theirs.as_ref().and_then(|taken| taken.chosen.first());
        let place = transition
            .map(|index| &model.chart.transitions[*index].place)
            .or(inherited.map(|op| &model.ops[op].name.place))
            .unwrap_or(&crate::NOWHERE);
        let state =
            self.child.design_state().map_or(String::new(), |state| format!(" in `{state}`"));
        match (self.child.attempt(*op, args)?, &theirs) {
            (None, None) => return Ok(Ok(false)),
            (None, Some(_)) => {
                return Ok(Err(breach(
                    WEAKENS_GUARDS,
                    place,
                    format!("the parent allows this `{name}`, and the child{state} does not"),
                )));
            }
            (Some(ours), Some(theirs)) => {
                if let Some(message) = self.compare_promises(&name, args, &ours, theirs) {
                    return Ok(Err(breach(KEEPS_PROMISES, place, message)));
                }
            }
            // The parent says nothing of this step, so it is taken to be wherever the child has gone.
            (Some(_), None) => {
                self.parent.restore(&start);
                self.parent.adopt_vars(&self.child, |index| {
                    self.child.script.scope.vars.borrow()[index] != before[index]
                });
                let mut active: Vec<_> = self.projection().into_iter().collect();
                self.parent.charted.layout.sort(&mut active);
                self.parent.script.scope.position.borrow_mut().active = active;
            }
        }
        Ok(self.compare_states(place).map_or(Ok(true), Err))
    }

    fn note(&mut self, mut found: Finding, inputs: impl FnOnce() -> Vec<Input>) {
        if !self.walked.breaches.iter().any(|known| known.is_like(&found)) {
            found.witness = Some(self.child.steps(&inputs()));
            self.walked.breaches.push(found);
        }
    }

    fn absorb<T>(&mut self, name: &str, result: Result<T, Trouble>) -> Result<Option<T>, String> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Trouble::Mistake(error)) => Err(error),
            Err(Trouble::NeedsProgram) => {
                self.walked.bounds.insert(Bound::NeedsProgram(name.to_owned()));
                Ok(None)
            }
        }
    }
}

pub(super) fn walk(child: &Arc<Model>, parent: &Arc<Model>) -> Result<Walked, String> {
    let oracle =
        |model: &Arc<Model>| Oracle::alone(model).map_err(|error| model.source.render(&error));
    let twins = parent
        .chart
        .real_states()
        .filter_map(|state| Some((state, twin(&child.chart, &parent.chart, state)?)))
        .collect();
    let mut pair =
        Pair { child: oracle(child)?, parent: oracle(parent)?, walked: Walked::default(), twins };
    let start =
        |oracle: &mut Oracle| oracle.simulate_reset().map_err(|problem| oracle.trouble(problem));
    let started = start(&mut pair.child).and_then(|()| start(&mut pair.parent));
    if pair.absorb("setup", started)?.is_none() {
        return Ok(pair.walked);
    }
    if let Some(found) = pair.compare_states(&crate::NOWHERE) {
        pair.note(found, Vec::new);
        return Ok(pair.walked);
    }
    let (relevance, mut landmarks) =
        (Relevance::of_all(&[child, parent]), landmarks(&[child, parent]));
    landmarks.extend(UNUSUAL_TEXTS.map(Value::from));
    let mut frontier: Frontier<(Vars, Vars)> = Frontier::new(MOST_STATES);
    let (our_vars, their_vars) = (relevance.vars_of(child), relevance.vars_of(parent));
    let reach = |frontier: &mut Frontier<_>, from: Option<(usize, &Input)>, pair: &Pair| {
        let Pair { child, parent, .. } = pair;
        let mut summary = child.summary(&our_vars);
        summary.key = hash_of(&(summary.key, parent.summary(&their_vars).key));
        frontier
            .reach(from, summary, || (child.magnitudes(&our_vars), (child.save(), parent.save())));
    };
    reach(&mut frontier, None, &pair);
    while let Some((node, (ours, theirs))) = frontier.next() {
        let restore = |pair: &mut Pair| {
            pair.child.restore(&ours);
            pair.parent.restore(&theirs);
        };
        for (op, own) in child.ops.iter().enumerate().filter(|(_, op)| !child.is_only_setup(op)) {
            let name = &own.name.value;
            let inherited = parent.ops.iter().position(|other| {
                other.name.value == *name && other.arg_names() == own.arg_names()
            });
            restore(&mut pair);
            let mut rows = Vec::new();
            let ours = pair.child.enabled_inputs(op, &relevance, &landmarks);
            let ours = ours.map_err(|problem| pair.child.trouble(problem));
            // An argument that no code reads still matters where the child may take fewer values.
            let matters = |name: &str, earlier: &[Value], domain: &Domain| {
                relevance.includes(name) || !pair.child.offers_all(op, earlier, domain)
            };
            let theirs = inherited.map(|op| {
                let listed = pair.parent.inputs_where(op, &landmarks, matters);
                listed.map_err(|problem| pair.parent.trouble(problem))
            });
            for listed in [ours].into_iter().chain(theirs) {
                let (listed, complete) = pair.absorb(name, listed)?.unwrap_or((Vec::new(), true));
                pair.walked.bounds.extend((!complete).then(|| Bound::Sampled(name.clone())));
                rows.extend(
                    listed.into_iter().filter(|row| !rows.contains(row)).collect::<Vec<_>>(),
                );
            }
            for input in rows.into_iter().map(|args| (op, args)) {
                restore(&mut pair);
                let stepped = pair.step(&input, inherited);
                match pair.absorb(name, stepped)? {
                    Some(Ok(true)) => reach(&mut frontier, Some((node, &input)), &pair),
                    Some(Err(found)) => pair.note(found, || frontier.witness(node, Some(&input))),
                    _ => {}
                }
            }
        }
    }
    pair.walked.bounds.extend(frontier.cut.then_some(Bound::States));
    Ok(Walked { states: frontier.len(), ..pair.walked })
}
