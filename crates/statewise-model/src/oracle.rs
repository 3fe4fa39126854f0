//! A compiled model with its current state: which steps may be taken, and what goes into them.

use crate::script::{Code, Files, Problem, Role, Script};
use crate::source::mentions;
use crate::template::{Compiled, spell};
use crate::{Expr, Kind, Model, ModelError, Op, Template, TemplateId, arguments};
use statewise_engine::{
    Domain, MeasureKind, Operation, Parameter, Signature, Stop, Value, hash_of,
};
use std::rc::Rc;
use std::sync::Arc;

/// The values of the variables, and of what was last observed.
#[derive(Clone)]
pub struct Vars(Vec<Rc<Value>>, Vec<(String, Value)>);

pub(crate) struct CompiledOp {
    pub args: Vec<Kind<Code>>,
    pub when: Option<Code>,
    pub before: Option<Code>,
    pub status: Vec<Code>,
    pub action: Option<Code>,
    pub output: Option<Code>,
    pub expect: Option<Code>,
}

/// Runs a model beside a program.
pub struct Oracle {
    pub(crate) model: Arc<Model>,
    pub(crate) ops: Vec<CompiledOp>,
    pub(crate) observe: Vec<Code>,
    pub(crate) invariants: Vec<Code>,
    templates: Vec<Compiled>,
    signature: Signature,
    initial: Vars,
    /// Last, so that all code is dropped before it.
    pub(crate) script: Script,
}

fn arg_names(op: &Op) -> Vec<&str> {
    op.args.iter().map(|(name, _)| name.value.as_str()).collect()
}

impl CompiledOp {
    fn new(script: &Script, op: &Op) -> Result<CompiledOp, ModelError> {
        op.args.iter().try_for_each(|(name, _)| script.check_new_name(name, script.var_names()))?;
        let names = arg_names(op);
        let compile = |expr: &Option<Expr>, role, names: &[&str]| {
            expr.as_ref().map(|expr| script.compile(expr, role, names)).transpose()
        };
        let when = compile(&op.when, Role::Guard, &[]).map_err(|error| {
            let early = op.when.iter().any(|when| names.iter().any(|name| mentions(&when.value, name)));
            error.hints(early.then(|| "`when` is decided before the arguments are drawn: limit them with `from`, `min` or `max`".to_owned()))
        })?;
        let with_any: Vec<_> =
            names.iter().copied().chain((!names.contains(&"any")).then_some("any")).collect();
        Ok(CompiledOp {
            when,
            args: (op.args.iter().enumerate())
                .map(|(index, (_, kind))| kind.compile(script, &names[..index]))
                .collect::<Result<_, _>>()?,
            before: compile(&op.before, Role::Before, &names)?,
            status: op
                .status
                .iter()
                .map(|expr| script.compile(expr, Role::Result, &with_any))
                .collect::<Result<_, _>>()?,
            action: compile(&op.action, Role::Action, &names)?,
            output: compile(&op.output, Role::Result, &names)?,
            expect: compile(&op.expect, Role::Expect, &names)?,
        })
    }
}

impl Oracle {
    /// Compiles `model`, whose `observe` will look at `files`.
    pub fn new(model: Arc<Model>, files: Rc<dyn Files>) -> Result<Oracle, ModelError> {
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
        let operations = model
            .ops
            .iter()
            .zip(&ops)
            .map(|(op, compiled)| operation(&script, op, compiled))
            .collect::<Result<_, _>>()?;
        let measures = [MeasureKind::Number, MeasureKind::Label]
            .repeat(model.vars.len() + model.observe.len());
        let initial = Vars(script.scope.vars.borrow().clone(), Vec::new());
        let signature = Signature { operations, init: None, measures };
        Ok(Oracle {
            model,
            ops,
            observe,
            invariants,
            templates: Vec::new(),
            signature,
            initial,
            script,
        })
    }

    /// The operations, and the kinds of the values of [`Oracle::measures`].
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// A mistake in the model, as the end of a run.
    pub fn broken(&self, error: ModelError) -> Stop {
        Stop::Broken(self.model.source.render(&error))
    }

    pub(crate) fn stop(&self, problem: Problem) -> Stop {
        match problem {
            Problem::Model(error) => self.broken(error),
            Problem::Program(fault) => fault.into(),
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

    fn fill(&self, template: TemplateId, extra: &[Value], args: &[Value]) -> Result<Value, Stop> {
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

    /// Gives the variables their first values.
    pub fn reset(&mut self) {
        self.restore(&self.initial.clone());
    }

    /// The current state.
    pub fn save(&self) -> Vars {
        Vars(self.script.scope.vars.borrow().clone(), self.script.scope.seen.borrow().clone())
    }

    /// Returns to a saved state.
    pub fn restore(&mut self, vars: &Vars) {
        let scope = &self.script.scope;
        scope.vars.replace(vars.0.clone());
        scope.old.replace(vars.0.clone());
        scope.seen.replace(vars.1.clone());
        scope.output.take();
    }

    /// Whether `op` may be sent.
    pub fn enabled(&self, op: usize) -> Result<bool, Stop> {
        let holds = self.ops[op].when.as_ref().map(|when| self.script.holds(when, &[]));
        holds.unwrap_or(Ok(true)).map_err(|problem| self.stop(problem))
    }

    /// The domain of the argument of `op` that follows the `earlier` ones.
    pub fn domain(&self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.ops[op].args[earlier.len()]
            .domain(&self.script, earlier)
            .map_err(|problem| self.stop(problem))
    }

    /// What the argument at `parameter` of `op` may be, if it is chosen `from` a list.
    pub fn things(
        &self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
    ) -> Result<Vec<Value>, Stop> {
        let Kind::From(list) = &self.ops[op].args[parameter] else { return Ok(Vec::new()) };
        arguments::items(&self.script, list, earlier).map_err(|problem| self.stop(problem))
    }

    /// A number and a label for each variable and each observation.
    pub fn measures(&self) -> Vec<i64> {
        let (vars, seen) = (self.script.scope.vars.borrow(), self.script.scope.seen.borrow());
        let values = vars.iter().map(|value| &**value).chain(seen.iter().map(|(_, value)| value));
        let mut measures: Vec<_> = values.flat_map(measure).collect();
        measures.resize(self.signature.measures.len(), 0);
        measures
    }

    /// A hash of the variables.
    pub fn fingerprint(&self) -> u64 {
        hash_of(&*self.script.scope.vars.borrow())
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
    Ok(Operation { name: op.name.value.clone(), weight: op.weight, parameters })
}

fn measure(value: &Value) -> [i64; 2] {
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
