//! An operation with its code compiled.

use crate::script::{Code, Problem, Role, Script};
use crate::source::mentions;
use crate::{Expr, Kind, ModelError, Op};
use statewise_engine::{Operation, Parameter};

/// What an operation or a transition says of the program's result.
pub(super) struct Promise {
    pub status: Vec<Code>,
    pub output: Option<Code>,
    pub expect: Option<Code>,
}

pub(super) struct CompiledOp {
    pub args: Vec<Kind<Code>>,
    pub when: Option<Code>,
    pub before: Option<Code>,
    pub action: Option<Code>,
    pub promise: Promise,
}

impl Promise {
    pub(super) fn new(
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
    pub(super) fn new(script: &Script, op: &Op) -> Result<CompiledOp, ModelError> {
        op.args.iter().try_for_each(|(name, _)| script.check_new_name(name))?;
        let names = op.arg_names();
        let when = script.compile_if(&op.when, Role::Guard, &[]).map_err(|error| {
            let early = op.when.iter().any(|when| mentions_any(when, &names));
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

    /// What the engine needs to know of `op`, which this was compiled from.
    pub(super) fn describe(&self, script: &Script, op: &Op) -> Result<Operation, ModelError> {
        let names = op.arg_names();
        let parameter = |(index, kind): (usize, &Kind<Code>)| {
            let fixed = match kind.is_fixed().then(|| kind.domain(script, &[])).transpose() {
                Err(Problem::Model(error)) => return Err(error),
                fixed => fixed.ok().flatten(),
            };
            let traceable =
                matches!(kind, Kind::From(list) if !mentions_any(&list.expr, &names[..index]));
            Ok(Parameter { name: names[index].to_owned(), fixed, traceable })
        };
        Ok(Operation {
            name: op.name.value.clone(),
            weight: op.weight,
            effect: op.effect,
            parameters: self.args.iter().enumerate().map(parameter).collect::<Result<_, _>>()?,
        })
    }
}

fn mentions_any(code: &Expr, names: &[&str]) -> bool {
    names.iter().any(|name| mentions(&code.value, name))
}
