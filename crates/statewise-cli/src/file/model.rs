//! Reads the part of a model file that says what is right.

use super::kinds;
use super::layout::{self, Layout};
use super::node::{Data, Entries, Node};
use statewise_engine::Value;
use statewise_model::{Expr, Function, Located, Model, ModelError, Name, Op, Source};

pub fn read(layout: &Layout, source: &Source) -> Result<Model, ModelError> {
    if layout.ops.0.is_empty() {
        return Err(ModelError::new(&(0..0), "the model has no operations")
            .hint("list them under `ops`; `statewise init` writes an example"));
    }
    let expressions = |entries: &Entries<Node>| each(&entries.0, |node| node.expr(source));
    Ok(Model {
        source: source.clone(),
        vars: each(&layout.vars.0, |node| {
            Ok(Located { value: node.literal()?, place: node.place.clone() })
        })?,
        functions: functions(&layout.functions, source)?,
        ops: layout
            .ops(&layout::Op::default())
            .map(|(name, op)| read_op(name, op, source))
            .collect::<Result<_, _>>()?,
        observe: expressions(&layout.observe)?,
        invariants: expressions(&layout.invariants)?,
    })
}

/// Reads the value of each entry.
pub fn each<T>(
    entries: &[(Name, Node)],
    read: impl Fn(&Node) -> Result<T, ModelError>,
) -> Result<Vec<(Name, T)>, ModelError> {
    entries.iter().map(|(name, node)| Ok((name.clone(), read(node)?))).collect()
}

fn functions(node: &Node, source: &Source) -> Result<Vec<Function>, ModelError> {
    match &node.data {
        Data::Map(named) => named
            .iter()
            .map(|(name, node)| Ok(Function::Named(name.clone(), node.expr(source)?)))
            .collect(),
        _ => node.items().iter().map(|script| script.expr(source).map(Function::Script)).collect(),
    }
}

fn read_op(name: &Name, op: &layout::Op, source: &Source) -> Result<Op, ModelError> {
    let optional = |node: &Node| -> Result<Option<Expr>, _> {
        node.given().map(|node| node.expr(source)).transpose()
    };
    let weight = match op.weight.data {
        Data::Absent => 1.0,
        Data::Scalar(Value::Int(weight)) if weight >= 0 => weight as f64,
        Data::Scalar(Value::Float(weight)) if weight >= 0.0 => weight,
        _ => return Err(op.weight.error("a weight must be a number, 0 or more")),
    };
    if op.status.given().is_some() && op.status.items().is_empty() {
        return Err(op.status.error("this list accepts no status"));
    }
    Ok(Op {
        name: name.clone(),
        weight,
        args: each(&op.args.0, |node| kinds::read(node, source))?,
        when: optional(&op.when)?,
        before: optional(&op.before)?,
        status: op
            .status
            .items()
            .iter()
            .map(|status| status.expr(source))
            .collect::<Result<_, _>>()?,
        action: optional(&op.r#do)?,
        output: optional(&op.output)?,
        expect: optional(&op.expect)?,
    })
}
