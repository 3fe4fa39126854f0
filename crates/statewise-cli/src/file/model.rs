//! Reads the part of a model file that says what is right.

use super::kinds;
use super::layout::{self, Layout};
use super::node::{Data, Entries, Node};
use statewise_engine::{Argument, Step, Value};
use statewise_model::{
    Chart, Expr, Function, Located, Model, ModelError, Name, Op, Source, suggest,
};

pub fn read(layout: &Layout, chart: Chart, source: &Source) -> Result<Model, ModelError> {
    let expressions = |entries: &Entries<Node>| each(&entries.0, |node| node.expr(source));
    let mut vars = each(&layout.vars.0, |node| {
        Ok(Located { value: node.literal()?, place: node.place.clone() })
    })?;
    // The model's own value of a variable replaces its chart's.
    vars.extend(
        chart
            .vars
            .iter()
            .filter(|(name, _)| layout.vars.0.iter().all(|(own, _)| own.value != name.value))
            .cloned(),
    );
    let mut model = Model {
        vars,
        functions: functions(&layout.functions, source)?,
        ops: layout
            .ops(&layout::Op::default())
            .map(|(name, op)| read_op(name, op, source))
            .collect::<Result<_, _>>()?,
        observe: expressions(&layout.observe)?,
        invariants: expressions(&layout.invariants)?,
        skips: skips(&layout.otherwise, source)?.unwrap_or(chart.is_partial),
        chart,
        ..Model::new(source.clone())
    };
    if model.ops.is_empty() {
        model.ops = model.chart.inputs(model.behaviour()).into_iter().map(Op::new).collect();
    }
    if model.ops.is_empty() && model.chart.is_empty() {
        let hint = "list them under `ops`; `statewise init` writes an example";
        return Err(ModelError::new(&(0..0), "the model has no operations").hint(hint));
    }
    model.setup =
        layout.setup.items().iter().map(|node| step(node, &model)).collect::<Result<_, _>>()?;
    Ok(model)
}

fn skips(otherwise: &Node, source: &Source) -> Result<Option<bool>, ModelError> {
    match otherwise.given().map(|node| node.text(source, "`skip` or `stay`")).transpose()? {
        Some(word) if word.value != "skip" && word.value != "stay" => {
            Err(otherwise.error("`skip` or `stay` belongs here"))
        }
        word => Ok(word.map(|word| word.value == "skip")),
    }
}

fn step(node: &Node, model: &Model) -> Result<Located<Step>, ModelError> {
    let [op, args] = if let Data::Map(_) = node.data {
        node.fields(["op", "args"])?
    } else {
        [Some(node), None]
    };
    let op = op
        .ok_or_else(|| node.error("a step needs `op`"))?
        .text(&model.source, "the name of an operation")?;
    let names = || model.ops.iter().map(|op| op.name.value.as_str());
    if !names().any(|name| name == op.value) {
        return Err(ModelError::new(&op.place, format!("there is no operation `{}`", op.value))
            .hints(suggest(&op.value, names())));
    }
    let args = each(args.map_or(Ok(&[][..]), |args| args.entries("arguments"))?, Node::literal)?;
    let args = args.into_iter().map(|(name, value)| Argument { name: name.value, value }).collect();
    Ok(Located { value: Step { op: op.value, args }, place: op.place })
}

pub fn statuses(node: &Node, source: &Source) -> Result<Vec<Expr>, ModelError> {
    if node.given().is_some() && node.items().is_empty() {
        return Err(node.error("this list accepts no status"));
    }
    node.items().iter().map(|status| status.expr(source)).collect()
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
    Ok(Op {
        name: name.clone(),
        weight,
        args: each(&op.args.0, |node| kinds::read(node, source))?,
        when: optional(&op.when)?,
        before: optional(&op.before)?,
        status: statuses(&op.status, source)?,
        action: optional(&op.r#do)?,
        output: optional(&op.output)?,
        expect: optional(&op.expect)?,
    })
}
