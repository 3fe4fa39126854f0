//! Steps as users read and write them.

use crate::{Signature, Trail, Value};
use std::fmt;

/// An operation with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The operation's name.
    pub op: String,
    /// The arguments.
    pub args: Vec<Argument>,
}

/// A parameter's name and value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    /// The parameter's name.
    pub name: String,
    /// Its value.
    pub value: Value,
}

impl Step {
    /// The arguments by name.
    pub fn named_args(&self) -> Value {
        Value::map(self.args.iter().map(|arg| (&arg.name, arg.value.clone())))
    }

    /// It as `{op, args}`.
    pub fn to_value(&self) -> Value {
        Value::map([("op", (&self.op).into()), ("args", self.named_args())])
    }
}

impl Signature {
    /// The step that runs `op` on `args`.
    pub fn step(&self, op: usize, args: &[Value]) -> Step {
        let operation = &self.operations[op];
        let args = (operation.parameters.iter().zip(args)).map(|(parameter, value)| Argument {
            name: parameter.name.clone(),
            value: value.clone(),
        });
        Step { op: operation.name.clone(), args: args.collect() }
    }

    /// The steps of `trail`.
    pub fn steps(&self, trail: &Trail) -> Vec<Step> {
        trail.iter().map(|(op, args)| self.step(op, args)).collect()
    }

    /// The operation and arguments that `step` names, or why it names none.
    pub fn resolve(&self, step: &Step) -> Result<(usize, Vec<Value>), String> {
        let name = &step.op;
        let op = (self.operations.iter().position(|operation| operation.name == *name))
            .ok_or_else(|| format!("there is no operation `{name}`"))?;
        let parameters = &self.operations[op].parameters;
        if let Some(extra) =
            step.args.iter().find(|arg| parameters.iter().all(|p| p.name != arg.name))
        {
            return Err(format!("`{name}` has no argument `{}`", extra.name));
        }
        let args = parameters.iter().map(|parameter| {
            let given = step.args.iter().find(|arg| arg.name == parameter.name);
            given
                .map(|arg| arg.value.clone())
                .ok_or_else(|| format!("`{name}` needs the argument `{}`", parameter.name))
        });
        Ok((op, args.collect::<Result<_, _>>()?))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: Vec<_> = match &self.args[..] {
            [] => return f.write_str(&self.op),
            [only] => vec![only.value.to_string()],
            several => several.iter().map(|arg| format!("{}: {}", arg.name, arg.value)).collect(),
        };
        write!(f, "{}({})", self.op, args.join(", "))
    }
}
