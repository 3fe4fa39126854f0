//! A compiled model with its current state: which steps may be taken, and what goes into them.

use crate::chart::run::Position;
use crate::charted::Charted;
use crate::representation::Representation;
use crate::script::{Code, Files, Problem, Role, Script};
use crate::source::mentions;
use crate::template::{Compiled, spell};
use crate::{Expr, Kind, Model, ModelError, Op, Place, Template, TemplateId, arguments};
use statewise_engine::{
    Domain, MeasureKind, Operation, Parameter, Signature, Stop, Value, hash_of,
};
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

/// What an operation or a transition says of the program's result.
pub(crate) struct Promise {
    pub status: Vec<Code>,
    pub output: Option<Code>,
    pub expect: Option<Code>,
}

pub(crate) struct CompiledOp {
    pub args: Vec<Kind<Code>>,
    pub when: Option<Code>,
    pub before: Option<Code>,
    pub action: Option<Code>,
    pub promise: Promise,
}

/// Runs a model beside a program.
pub struct Oracle {
    pub(crate) model: Arc<Model>,
    pub(crate) ops: Vec<CompiledOp>,
    pub(crate) observe: Vec<Code>,
    pub(crate) invariants: Vec<Code>,
    pub(crate) charted: Charted,
    pub(crate) representation: Representation,
    /// Whether anything reads `seen` before the variables have been updated.
    pub(crate) looks_early: bool,
    /// Tells apart the representation states that hold.
    pub(crate) label: Cell<u64>,
    templates: Vec<Compiled>,
    signature: Signature,
    setup: Vec<(usize, Vec<Value>, Place)>,
    initial: Vars,
    /// Last, so that all code is dropped before it.
    pub(crate) script: Script,
}

pub(crate) fn arg_names(op: &Op) -> Vec<&str> {
    op.args.iter().map(|(name, _)| name.value.as_str()).collect()
}

impl Promise {
    pub(crate) fn new(
        script: &Script,
        status: &[Expr],
        output: &Option<Expr>,
        expect: &Option<Expr>,
        names: &[&str],
    ) -> Result<Promise, ModelError> {
        let with_any: Vec<_> =
            names.iter().copied().chain((!names.contains(&"any")).then_some("any")).collect();
        Ok(Promise {
            status: status
                .iter()
                .map(|expr| script.compile(expr, Role::Result, &with_any))
                .collect::<Result<_, _>>()?,
            output: script.compile_if(output, Role::Result, names)?,
            expect: script.compile_if(expect, Role::Expect, names)?,
        })
    }
}

impl CompiledOp {
    fn new(script: &Script, op: &Op) -> Result<CompiledOp, ModelError> {
        op.args.iter().try_for_each(|(name, _)| script.check_new_name(name, script.var_names()))?;
        let names = arg_names(op);
        let when = script.compile_if(&op.when, Role::Guard, &[]).map_err(|error| {
            let early = op.when.iter().any(|when| names.iter().any(|name| mentions(&when.value, name)));
            let hint = "`when` is decided before the arguments are drawn: limit them with `from`, `min` or `max`";
            error.hints(early.then(|| hint.to_owned()))
        })?;
        Ok(CompiledOp {
            when,
            args: (op.args.iter().enumerate())
                .map(|(index, (_, kind))| kind.compile(script, &names[..index]))
                .collect::<Result<_, _>>()?,
            before: script.compile_if(&op.before, Role::Before, &names)?,
            action: script.compile_if(&op.action, Role::Action, &names)?,
            promise: Promise::new(script, &op.status, &op.output, &op.expect, &names)?,
        })
    }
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
            (Charted::new(&model, &script)?, Representation::new(&model.chart, &script)?);
        let operations = model
            .ops
            .iter()
            .zip(&ops)
            .map(|(op, compiled)| operation(&script, op, compiled))
            .collect::<Result<_, _>>()?;
        let mut measures = [MeasureKind::Number, MeasureKind::Label]
            .repeat(model.vars.len() + model.observe.len());
        measures.push(MeasureKind::Label);
        let signature = Signature {
            operations,
            init: None,
            designed: !model.chart.is_empty(),
            has_final_checks: false,
            measures,
        };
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
        let (label, templates) = (Cell::new(0), Vec::new());
        Ok(Oracle {
            model,
            ops,
            observe,
            invariants,
            charted,
            representation,
            looks_early,
            label,
            templates,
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

    /// Compiles a template that may read the arguments of `op` and the names in `extra`.
    /// An argument or a variable hides an extra name.
    pub fn compile(
        &mut self,
        template: &Template,
        op: Option<usize>,
        extra: &[&str],
    ) -> Result<TemplateId, ModelError> {
        let args = op.map_or_else(Vec::new, |op| arg_names(&self.model.ops[op]));
        let hidden = |name: &&str| {
            args.contains(name) || self.script.var_names().iter().any(|var| var == name)
        };
        let extra: Vec<_> = extra
            .iter()
            .map(|name| if hidden(name) { format!("${name}") } else { name.to_string() })
            .collect();
        let parameters: Vec<_> =
            extra.iter().map(String::as_str).chain(args.iter().copied()).collect();
        self.templates.push(template.compile(&self.script, &parameters)?);
        Ok(TemplateId(self.templates.len() - 1))
    }

    /// The text of a template, with each value as `encoding` spells it after the text so far.
    pub fn encode(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
        encoding: fn(&str, &Value) -> String,
    ) -> Result<String, Stop> {
        let text =
            self.templates[template.0].encode(&self.script, extra.iter().chain(args), encoding);
        text.map_err(|problem| self.stop(problem))
    }

    /// The text of a template, or the value of one that is a lone hole.
    pub fn fill(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
    ) -> Result<Value, Stop> {
        self.templates[template.0]
            .fill(&self.script, extra.iter().chain(args))
            .map_err(|problem| self.stop(problem))
    }

    /// The text of a template, given the values of its extra names and of the arguments.
    pub fn text(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
    ) -> Result<String, Stop> {
        self.fill(template, extra, args).map(|value| spell(&value))
    }

    /// The words of a template: one, or one for each item if it is a lone hole that holds a list.
    pub fn words(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
    ) -> Result<Vec<String>, Stop> {
        Ok(match self.fill(template, extra, args)? {
            Value::List(items) => items.iter().map(spell).collect(),
            other => vec![spell(&other)],
        })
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
        scope.position.borrow_mut().clone_from(&vars.position);
        scope.seen.borrow_mut().clone_from(&vars.seen);
        scope.output.take();
        scope.raised.take();
        self.label.set(vars.label);
    }

    pub(crate) fn is_enabled(&self, op: usize) -> Result<bool, Problem> {
        self.ops[op].when.as_ref().map_or(Ok(true), |when| self.script.holds(when, &[]))
    }

    pub(crate) fn domain_of(&self, op: usize, earlier: &[Value]) -> Result<Domain, Problem> {
        self.ops[op].args[earlier.len()].domain(&self.script, earlier)
    }

    pub(crate) fn things_of(
        &self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
    ) -> Result<Vec<Value>, Problem> {
        let Kind::From(list) = &self.ops[op].args[parameter] else { return Ok(Vec::new()) };
        arguments::items(&self.script, list, earlier)
    }

    /// Whether a step of `op` that would take the `chosen` transitions is left unsent.
    pub(crate) fn skips(&self, op: usize, chosen: &[usize]) -> bool {
        self.model.skips && self.charted.mentioned[op] && chosen.is_empty()
    }

    /// Whether `op` may be sent, as far as that can be told without its arguments.
    pub fn enabled(&self, op: usize) -> Result<bool, Stop> {
        self.is_enabled(op).map_err(|problem| self.stop(problem))
    }

    /// Whether `op` may be sent with these `args`.
    pub fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        if !self.skips(op, &[]) {
            return Ok(true);
        }
        let now = self.save();
        let chosen = self.prepare(op, args).and_then(|()| self.select(op, args, true));
        self.restore(&now);
        chosen.map(|chosen| !chosen.is_empty()).map_err(|problem| self.stop(problem))
    }

    /// Whether a step of `op` with these `args` is one that could be drawn now.
    pub fn admits(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        if !self.enabled(op)? {
            return Ok(false);
        }
        for (index, arg) in args.iter().enumerate() {
            let is_member = match (self.domain(op, &args[..index])?, arg.plain()) {
                (Domain::Things(_), _) => self
                    .things(op, index, &args[..index])?
                    .iter()
                    .any(|thing| crate::same(thing, arg)),
                (Domain::Text(language), Value::Text(text)) => language.allows(text),
                (domain, _) => domain.admit(arg).is_some(),
            };
            if !is_member {
                return Ok(false);
            }
        }
        self.accepts(op, args)
    }

    /// The domain of the argument of `op` that follows the `earlier` ones.
    pub fn domain(&self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.domain_of(op, earlier).map_err(|problem| self.stop(problem))
    }

    /// What the argument at `parameter` of `op` may be, if it is chosen `from` a list.
    pub fn things(
        &self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
    ) -> Result<Vec<Value>, Stop> {
        self.things_of(op, parameter, earlier).map_err(|problem| self.stop(problem))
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

fn operation(script: &Script, op: &Op, compiled: &CompiledOp) -> Result<Operation, ModelError> {
    let names = arg_names(op);
    let parameter = |(index, kind): (usize, &Kind<Code>)| {
        let fixed = match kind.is_fixed().then(|| kind.domain(script, &[])).transpose() {
            Err(Problem::Model(error)) => return Err(error),
            fixed => fixed.ok().flatten(),
        };
        let traceable = matches!(kind, Kind::From(list) if !names[..index].iter().any(|name| mentions(&list.expr.value, name)));
        Ok(Parameter { name: names[index].to_owned(), fixed, traceable })
    };
    let parameters = compiled.args.iter().enumerate().map(parameter).collect::<Result<_, _>>()?;
    Ok(Operation { name: op.name.value.clone(), weight: op.weight, effect: op.effect, parameters })
}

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
