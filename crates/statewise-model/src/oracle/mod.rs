//! A compiled model with its current state.

mod charted;
mod follow;
mod judge;
mod observe;
mod offer;
mod operation;
mod representation;
mod templates;

use crate::analysis::{Guesses, Input};
use crate::chart::run::Position;
use crate::script::{Code, Files, Problem, Role, Script};
use crate::source::mentions;
use crate::template::Compiled;
use crate::{Expr, Model, ModelError, Place};
use charted::Charted;
use operation::CompiledOp;
use representation::Representation;
use statewise_engine::{MeasureKind, Signature, Step, Stop, Value, hash_of};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

/// A model's state: its variables, where its chart is, and what was last observed.
#[derive(Clone)]
pub struct Vars {
    values: Vec<Rc<Value>>,
    position: Position,
    seen: Vec<(String, Value)>,
    label: u64,
}

impl Vars {
    pub(crate) fn value(&self, index: usize) -> &Value {
        &self.values[index]
    }
}

/// Runs a model beside a program.
pub struct Oracle {
    pub(crate) model: Arc<Model>,
    ops: Vec<CompiledOp>,
    observe: Vec<Code>,
    pub(crate) invariants: Vec<Code>,
    pub(crate) charted: Charted,
    pub(crate) representation: Representation,
    /// Whether anything reads `seen` before the variables have been updated.
    looks_early: bool,
    /// Tells apart the representation states that hold.
    label: Cell<u64>,
    /// What makes up the program's output, if the model runs alone and may guess.
    pub(crate) guesses: Option<Guesses>,
    templates: Vec<Compiled>,
    signature: Signature,
    setup: Vec<(usize, Vec<Value>, Place)>,
    initial: Vars,
    /// Last, so that all code is dropped before it.
    pub(crate) script: Script,
}

impl Oracle {
    /// Compiles `model`, whose `observe` will look at `files`.
    pub fn new(model: Arc<Model>, files: Rc<dyn Files>) -> Result<Oracle, ModelError> {
        if let Some(error) = model.chart.unsupported.first() {
            return Err(error.clone().hint("the chart can be drawn, but not run"));
        }
        let script = Script::new(&model, &files)?;
        let compile = |named: &[(_, Expr)], role| {
            named
                .iter()
                .map(|(_, expr)| script.compile(expr, role, &[]))
                .collect::<Result<Vec<_>, _>>()
        };
        let ops = model
            .ops
            .iter()
            .map(|op| CompiledOp::new(&script, op))
            .collect::<Result<Vec<_>, _>>()?;
        let (observe, invariants) =
            (compile(&model.observe, Role::Observation)?, compile(&model.invariants, Role::Guard)?);
        let (charted, representation) =
            (Charted::new(&model, &script)?, Representation::new(&model, &script)?);
        let signature = signature(&model, &ops, &script)?;
        let setup = model.setup.iter().map(|step| {
            let (op, args) = signature
                .resolve(&step.value)
                .map_err(|reason| ModelError::new(&step.place, reason))?;
            Ok((op, args, step.place.clone()))
        });
        let setup = setup.collect::<Result<_, ModelError>>()?;
        let looks_early =
            model.behaviour().chain(model.statuses()).any(|code| mentions(&code.value, "seen"));
        let initial = Vars {
            values: script.scope.vars.borrow().clone(),
            position: Position::default(),
            seen: Vec::new(),
            label: 0,
        };
        Ok(Oracle {
            model,
            ops,
            observe,
            invariants,
            charted,
            representation,
            looks_early,
            label: Cell::new(0),
            guesses: None,
            templates: Vec::new(),
            signature,
            setup,
            initial,
            script,
        })
    }

    /// The operations, and the kinds of the values of [`Oracle::measures`].
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    pub(crate) fn steps(&self, inputs: &[Input]) -> Vec<Step> {
        inputs.iter().map(|(op, args)| self.signature.step(*op, args)).collect()
    }

    /// The model that it runs.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The steps that follow every reset, each with its place.
    pub fn setup(&self) -> &[(usize, Vec<Value>, Place)] {
        &self.setup
    }

    /// A mistake in the model, as the end of a run.
    pub fn broken(&self, error: ModelError) -> Stop {
        Stop::Broken(self.model.source.render(&error))
    }

    pub(crate) fn stop(&self, problem: Problem) -> Stop {
        match problem {
            Problem::Model(error) | Problem::Unknown(error) => self.broken(error),
            Problem::Program(fault) => fault.into(),
            Problem::Stopped(stop) => stop,
        }
    }

    /// Gives the variables their first values, and enters the chart.
    pub fn reset(&mut self) -> Result<(), Stop> {
        self.clear();
        self.enter_chart().map_err(|problem| self.stop(problem))?;
        self.count_step();
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.restore(&self.initial.clone());
    }

    /// The current state.
    pub fn save(&self) -> Vars {
        let scope = &self.script.scope;
        Vars {
            values: scope.vars.borrow().clone(),
            position: scope.position.borrow().clone(),
            seen: scope.seen.borrow().clone(),
            label: self.label.get(),
        }
    }

    /// Returns to a saved state.
    pub fn restore(&mut self, vars: &Vars) {
        let scope = &self.script.scope;
        scope.vars.borrow_mut().clone_from(&vars.values);
        scope.old.borrow_mut().clone_from(&vars.values);
        // Field by field, so that the list keeps its allocation.
        let Position { active, history } = &mut *scope.position.borrow_mut();
        active.clone_from(&vars.position.active);
        history.clone_from(&vars.position.history);
        scope.seen.borrow_mut().clone_from(&vars.seen);
        scope.output.take();
        scope.raised.take();
        self.label.set(vars.label);
    }

    /// A number and a label for each variable and each observation, and then a label for the chart.
    pub fn measures(&self) -> Vec<i64> {
        let (vars, seen) = (self.script.scope.vars.borrow(), self.script.scope.seen.borrow());
        let values = vars.iter().map(|value| &**value).chain(seen.iter().map(|(_, value)| value));
        let mut measures: Vec<_> = values.flat_map(measure).collect();
        measures.resize(self.signature.measures.len() - 1, 0);
        measures.push(self.chart_label());
        measures
    }

    pub(crate) fn chart_label(&self) -> i64 {
        hash_of(&(&*self.script.scope.position.borrow(), self.label.get())) as i64
    }

    /// A hash of the variables and of where the chart is.
    pub fn fingerprint(&self) -> u64 {
        hash_of(&(&*self.script.scope.vars.borrow(), &*self.script.scope.position.borrow()))
    }
}

fn signature(model: &Model, ops: &[CompiledOp], script: &Script) -> Result<Signature, ModelError> {
    let operations = ops.iter().zip(&model.ops).map(|(compiled, op)| compiled.describe(script, op));
    let mut measures =
        [MeasureKind::Number, MeasureKind::Label].repeat(model.vars.len() + model.observe.len());
    measures.push(MeasureKind::Label);
    Ok(Signature {
        operations: operations.collect::<Result<_, _>>()?,
        init: None,
        designed: !model.chart.is_empty(),
        has_final_checks: false,
        measures,
    })
}

/// A number and a label for `value`, of which one is 0.
pub(crate) fn measure(value: &Value) -> [i64; 2] {
    match value {
        Value::Int(number) => [*number as i64, 0],
        Value::Float(number) => [*number as i64, 0],
        // Short text is likely the name of a mode.
        Value::Text(text) if text.len() <= 24 => [0, hash_of(text) as i64],
        Value::Text(text) => [text.len() as i64, 0],
        Value::List(_) | Value::Map(_) => [value.nested_count() as i64, 0],
        other => [0, hash_of(other) as i64],
    }
}
