//! A chart held against a program that reports its own measures and predicates, as a Rust type does.

mod lone;

use crate::script::{NoFiles, Problem};
use crate::source::{mentions, unplaced};
use crate::{
    Chart, Kind, Model, ModelError, NOWHERE, Name, Op, Oracle, Source, StateKind, Vars, suggest,
};
use statewise_engine::{Breach, Coverage, Domain, Operation, Parameter, Signature, Stop, Value};
use std::rc::Rc;
use std::sync::Arc;

/// A predicate of the program.
pub struct Predicate<'a> {
    /// Its own name.
    pub name: &'a str,
    /// The name of the design state that it stands for.
    pub state: &'a str,
}

/// Follows a chart beside a program.
pub struct Design {
    oracle: Oracle,
    /// For each variable that the program supplies, its index among the measures and then the predicates.
    supplied: Vec<usize>,
    /// How many of those are measures.
    measures: usize,
}

/// `NotFull` in a chart is `not_full` in Rust.
fn alike(a: &str, b: &str) -> bool {
    let letters = |name: &str| {
        name.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    letters(a) == letters(b)
}

/// The variable that says whether the predicate at `index` holds.
fn predicate_var(index: usize) -> String {
    format!("predicate_{index}")
}

/// Gives each predicate's state a condition that reads the variable of that predicate. Returns an
/// error for each that has no state.
fn attach(chart: &mut Chart, predicates: &[Predicate]) -> Vec<ModelError> {
    let mut errors = Vec::new();
    for (index, Predicate { name, state }) in predicates.iter().enumerate() {
        let similar = || chart.real_states().find(|other| alike(chart.name(*other), state));
        if let Some(state) = chart.find(state).or_else(similar) {
            let holds = (unplaced(name.to_string()), unplaced(predicate_var(index)));
            chart.states[state].holds.push(holds);
        } else {
            let message = format!("the chart has no state for the predicate `{name}`");
            let hint = suggest(state, chart.real_states().map(|state| chart.name(state)));
            let error = ModelError::new(&NOWHERE, message).hints(hint);
            errors.push(error.hint("`#[state(of = NAME)]` names one"));
        }
    }
    errors
}

fn states_without_predicates(chart: &Chart) -> impl Iterator<Item = ModelError> {
    let needs_one = |state: &usize| {
        let mut around = std::iter::once(*state).chain(chart.ancestors(*state));
        chart.is_leaf(*state)
            && chart.states[*state].kind == StateKind::Plain
            && around.all(|state| chart.states[state].holds.is_empty())
    };
    chart.real_states().filter(needs_one).map(|state| {
        let Name { value, place } = &chart.states[state].name;
        ModelError::new(place, format!("the code has no `#[state]` for `{value}`"))
    })
}

fn events_without_ops(chart: &Chart, signature: &Signature) -> impl Iterator<Item = ModelError> {
    let names = || signature.operations.iter().map(|op| op.name.as_str());
    let inputs = chart.inputs(std::iter::empty()).into_iter();
    inputs.filter(move |input| names().all(|name| name != input.value)).map(move |input| {
        let message = format!("the code has no `#[op]` called `{}`", input.value);
        ModelError::new(&input.place, message).hints(suggest(&input.value, names()))
    })
}

/// A step holds the upper half of `u128` as negative numbers, and a float that is not finite as its name.
fn unreadable_arguments(chart: &Chart, signature: &Signature) -> impl Iterator<Item = ModelError> {
    let parameters = signature.operations.iter().flat_map(|op| &op.parameters);
    parameters.filter_map(|Parameter { name, fixed, .. }| {
        let has = |values: &[Value], kind: fn(&Value) -> bool| values.iter().any(kind);
        let what = match fixed.as_ref()? {
            Domain::Int(i128::MIN, i128::MAX) => "have all of 128 bits",
            Domain::OneOf(values)
                if has(values, |it| matches!(it, Value::Float(_)))
                    && has(values, |it| matches!(it, Value::Text(_))) =>
            {
                "be infinite or NaN"
            }
            _ => return None,
        };
        let code = chart.behaviour().find(|code| mentions(&code.value, name))?;
        let message = format!("`{name}` may {what}, and a chart cannot read such a number");
        Some(ModelError::new(&code.place, message).hint("narrow it with `#[from]`"))
    })
}

/// Only what the chart reads gets its own name, since Rust allows names that JavaScript does not.
fn reads(chart: &Chart, name: &str) -> bool {
    chart.behaviour().any(|code| mentions(&code.value, name))
}

/// `operation`, with arguments that the engine draws.
fn op_of(chart: &Chart, operation: &Operation) -> Op {
    let argument = |(index, Parameter { name, .. }): (usize, &Parameter)| {
        let name = if reads(chart, name) { name.clone() } else { format!("argument_{index}") };
        (unplaced(name), Kind::OneOf(Vec::new()))
    };
    let args = operation.parameters.iter().enumerate().map(argument).collect();
    Op { args, ..Op::new(unplaced(operation.name.clone())) }
}

impl Design {
    /// The error lists every name that the chart and the code do not share.
    pub fn new(
        source: Source,
        mut chart: Chart,
        signature: &Signature,
        measures: &[&str],
        predicates: &[Predicate],
    ) -> Result<Design, String> {
        let mut errors = attach(&mut chart, predicates);
        errors.extend(states_without_predicates(&chart));
        errors.extend(events_without_ops(&chart, signature));
        errors.extend(unreadable_arguments(&chart, signature));
        if !errors.is_empty() {
            let reports: Vec<_> = errors.iter().map(|error| source.render(error)).collect();
            return Err(reports.join("\n\n"));
        }
        let is_wanted = |(_, name): &(usize, String)| {
            reads(&chart, name) && chart.vars.iter().all(|(own, _)| own.value != *name)
        };
        let (mut supplied, mut names): (Vec<_>, Vec<_>) =
            measures.iter().map(ToString::to_string).enumerate().filter(is_wanted).unzip();
        let read_measures = supplied.len();
        supplied.extend(measures.len()..measures.len() + predicates.len());
        names.extend((0..predicates.len()).map(predicate_var));
        let vars = names.into_iter().map(|name| (unplaced(name), unplaced(Value::Null)));
        let vars = vars.chain(chart.vars.clone()).collect();
        let ops = signature.operations.iter().map(|operation| op_of(&chart, operation)).collect();
        let model = Arc::new(Model { vars, ops, chart, ..Model::new(source) });
        let oracle = Oracle::new(model.clone(), Rc::new(NoFiles)).map_err(|error| {
            let names = if measures.is_empty() { "none".into() } else { measures.join(", ") };
            let hint =
                format!("a chart can read the arguments and the measures, which are: {names}");
            model.source.render(&error.hint(hint))
        })?;
        Ok(Design { oracle, supplied, measures: read_measures })
    }

    fn supply(&self, readings: &[Value]) {
        let mut vars = self.oracle.script.scope.vars.borrow_mut();
        for (var, reading) in vars
            .iter_mut()
            .zip(&self.supplied)
            .filter(|(var, reading)| ***var != readings[**reading])
        {
            *var = Rc::new(readings[*reading].clone());
        }
    }

    /// Starts a sequence. `readings` are the values of the measures, and then of the predicates.
    pub fn reset(&mut self, readings: &[Value]) -> Result<Option<Breach>, Stop> {
        self.oracle.clear();
        self.supply(readings);
        let entered = self.oracle.enter_chart();
        self.conclude(entered)
    }

    /// Follows a step that has led to `readings`. The guards of its own transitions read the
    /// measures as they were before it, and those of eventless ones as they are now.
    pub fn step(
        &mut self,
        op: usize,
        args: &[Value],
        readings: &[Value],
    ) -> Result<Option<Breach>, Stop> {
        self.oracle.begin(op, args)?;
        let oracle = &self.oracle;
        let run = oracle.select(op, args, false).and_then(|chosen| oracle.take(op, args, &chosen));
        self.supply(readings);
        let rested = run.and_then(|run| oracle.come_to_rest(run));
        self.conclude(rested)
    }

    fn conclude(&mut self, moved: Result<(), Problem>) -> Result<Option<Breach>, Stop> {
        let breach = moved
            .and_then(|()| self.oracle.breach())
            .map_err(|problem| self.oracle.stop(problem))?;
        self.oracle.count_step();
        Ok(breach)
    }

    /// The innermost active states.
    pub fn state(&self) -> Option<String> {
        self.oracle.design_state()
    }

    /// Tells the state of the chart and of the representation from the others.
    pub fn label(&self) -> i64 {
        self.oracle.chart_label()
    }

    /// What runs the chart.
    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    /// The current state.
    pub fn save(&self) -> Vars {
        self.oracle.save()
    }

    /// Returns to a saved state.
    pub fn restore(&mut self, vars: &Vars) {
        self.oracle.restore(vars);
    }

    /// What has been covered of the chart.
    pub fn coverage(&self) -> Coverage {
        self.oracle.coverage().unwrap_or_default()
    }
}
