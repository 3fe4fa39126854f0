//! Reads the part of a model file that says what is right.

use super::keys;
use super::kinds;
use super::layout::{self, Layout};
use super::node::{Data, Entries, Field, Node};
use statewise_engine::{Argument, Effect, Preload, Step, Value};
use statewise_model::{
    Chart, Expr, Function, Ignore, Located, Model, ModelError, Name, Op, Source, suggest,
};

/// It leaves room for the rest of a sequence, whose length the search bounds.
const LONGEST_PRELOAD: i128 = 20_000;

pub fn read(layout: &Layout, chart: Chart, source: &Source) -> Result<Model, ModelError> {
    let expressions = |entries: &Entries<Node>| each(&entries.0, |node| node.expr(source));
    let ignore = layout.system.as_ref().and_then(|system| system.ignore.as_ref());
    let patterns = ignore.map_or(&[][..], |ignore| ignore.output.items());
    let mut model = Model {
        vars: vars(layout, &chart)?,
        functions: functions(&layout.functions, source)?,
        ops: layout
            .ops(&layout::Op::default())
            .map(|(name, op)| read_op(name, op, source))
            .collect::<Result<_, _>>()?,
        observe: expressions(&layout.observe)?,
        invariants: expressions(&layout.invariants)?,
        skips: skips(&layout.otherwise, source)?.unwrap_or(chart.is_partial),
        ignore: Ignore::new(
            &patterns
                .iter()
                .map(|node| node.text(source, "a pattern"))
                .collect::<Result<Vec<_>, _>>()?,
        )?,
        chart,
        ..Model::new(source.clone())
    };
    if model.ops.iter().any(|op| op.effect == Effect::Preference) {
        for (op, (_, written)) in model.ops.iter_mut().zip(layout.ops(&layout::Op::default())) {
            if op.effect == Effect::Any && op.weight > 0.0 && written.write.given().is_none() {
                op.effect = Effect::Readonly;
            }
        }
    }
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

/// The model's own value of a variable replaces its chart's.
fn vars(layout: &Layout, chart: &Chart) -> Result<Vec<(Name, Located<Value>)>, ModelError> {
    let own = &layout.vars.0;
    if let Some((name, _)) = own.iter().find(|(name, _)| chart.computes(&name.value)) {
        let message =
            format!("the chart computes `{}` at reset, which would undo this", name.value);
        return Err(ModelError::new(&name.place, message).hint("give it a JSON value in the chart"));
    }
    let mut vars =
        each(own, |node| Ok(Located { value: node.literal()?, place: node.place.clone() }))?;
    let is_left = |name: &Name| own.iter().all(|(other, _)| other.value != name.value);
    vars.extend(chart.vars.iter().filter(|(name, _)| is_left(name)).cloned());
    Ok(vars)
}

fn skips(otherwise: &Node, source: &Source) -> Result<Option<bool>, ModelError> {
    match otherwise.given().map(|node| node.text(source, "`skip` or `stay`")).transpose()? {
        Some(word) if word.value != "skip" && word.value != "stay" => {
            Err(otherwise.error("`skip` or `stay` belongs here"))
        }
        word => Ok(word.map(|word| word.value == "skip")),
    }
}

fn find(name: &Name, model: &Model) -> Result<usize, ModelError> {
    let names = || model.ops.iter().map(|op| op.name.value.as_str());
    names().position(|known| known == name.value).ok_or_else(|| {
        ModelError::new(&name.place, format!("there is no operation `{}`", name.value))
            .hints(suggest(&name.value, names()))
    })
}

/// The operation that a step names, and the arguments that it gives.
pub fn operation<'a>(node: &'a Node, model: &Model) -> Result<(usize, &'a [Field]), ModelError> {
    let [op, args] =
        if let Data::Map(_) = node.data { node.fields(&keys::STEP)? } else { [Some(node), None] };
    let op = op
        .ok_or_else(|| node.error("a step needs `op`"))?
        .text(&model.source, "the name of an operation")?;
    Ok((find(&op, model)?, args.map_or(Ok(&[][..]), |args| args.entries("arguments"))?))
}

fn step(node: &Node, model: &Model) -> Result<Located<Step>, ModelError> {
    let (op, args) = operation(node, model)?;
    let args = each(args, Node::literal)?
        .into_iter()
        .map(|(name, value)| Argument { name: name.value, value });
    Ok(Located {
        value: Step { op: model.ops[op].name.value.clone(), args: args.collect() },
        place: node.place.clone(),
    })
}

pub fn preload(node: &Node, model: &Model) -> Result<Preload, ModelError> {
    let [steps, weights] = node.fields(&keys::PRELOAD)?;
    let steps = match steps.map(|steps| &steps.data) {
        Some(Data::Scalar(Value::Int(steps @ 1..=LONGEST_PRELOAD))) => *steps as usize,
        _ => {
            return Err(steps
                .unwrap_or(node)
                .error(format!("a pre-load needs `steps`, a number from 1 to {LONGEST_PRELOAD}")));
        }
    };
    let mut preload = Preload {
        steps,
        weights: model
            .ops
            .iter()
            .map(|op| if weights.is_some() { 0.0 } else { op.weight })
            .collect(),
    };
    for (name, node) in weights.map_or(Ok(&[][..]), |weights| weights.entries("weights"))? {
        preload.weights[find(name, model)?] = weight(node)?;
    }
    if preload.weights.iter().all(|weight| *weight == 0.0) {
        return Err(weights.unwrap_or(node).error("no operation has a weight in this pre-load"));
    }
    Ok(preload)
}

fn weight(node: &Node) -> Result<f64, ModelError> {
    match node.data {
        Data::Absent => Ok(1.0),
        Data::Scalar(Value::Int(weight)) if weight >= 0 => Ok(weight as f64),
        Data::Scalar(Value::Float(weight)) if weight >= 0.0 => Ok(weight),
        _ => Err(node.error("a weight must be a number, 0 or more")),
    }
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
    Ok(Op {
        name: name.clone(),
        weight: weight(&op.weight)?,
        effect: match (op.readonly.flag(false)?, op.preference.flag(false)?) {
            (true, true) => {
                return Err(op
                    .readonly
                    .error("an operation that sets a preference cannot be readonly"));
            }
            (true, _) if op.write.given().is_some() => {
                return Err(op.readonly.error(
                    "an operation with `write` changes the folder itself, and cannot be readonly",
                ));
            }
            (true, _) => Effect::Readonly,
            (_, true) => Effect::Preference,
            _ => Effect::Any,
        },
        args: each(&op.args.0, |node| kinds::read(node, source))?,
        when: optional(&op.when)?,
        before: optional(&op.before)?,
        status: statuses(&op.status, source)?,
        action: optional(&op.r#do)?,
        output: optional(&op.output)?,
        expect: optional(&op.expect)?,
    })
}
