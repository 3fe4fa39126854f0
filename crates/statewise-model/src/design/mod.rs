//! A chart held against a program that reports its own measures and predicates, as a Rust type does.

mod lone;

use crate::script::NoFiles;
use crate::source::{mentions, unplaced};
use crate::{Chart, Kind, Model, ModelError, Name, Op, Oracle, Source, StateKind, Vars, suggest};
use statewise_engine::{Breach, Coverage, Parameter, Signature, Stop, Value};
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

/// Gives each predicate's state a condition that reads the variable of that predicate.
fn attach(chart: &mut Chart, predicates: &[Predicate]) -> Vec<ModelError> {
    let mut errors = Vec::new();
    for (index, predicate) in predicates.iter().enumerate() {
        match chart.find(predicate.state).or_else(|| {
            chart.real_states().find(|state| alike(chart.name(*state), predicate.state))
        }) {
            Some(state) => chart.states[state].holds.push((
                unplaced(predicate.name.to_owned()),
                unplaced(format!("predicate_{index}")),
            )),
            None => {
                let error = ModelError::new(
                    &crate::NOWHERE,
                    format!("the chart has no state for the predicate `{}`", predicate.name),
                );
                errors.push(
                    error
                        .hints(suggest(
                            predicate.state,
                            chart.real_states().map(|state| chart.name(state)),
                        ))
                        .hint("`#[state(of = NAME)]` names one"),
                );
            }
        }
    }
    let described = |state: usize| {
        std::iter::once(state)
            .chain(chart.ancestors(state))
            .any(|state| !chart.states[state].holds.is_empty())
    };
    for state in chart.real_states().filter(|state| {
        chart.is_leaf(*state) && chart.states[*state].kind == StateKind::Plain && !described(*state)
    }) {
        let Name { value, place } = &chart.states[state].name;
        errors.push(ModelError::new(place, format!("the code has no `#[state]` for `{value}`")));
    }
    errors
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
        let names = || signature.operations.iter().map(|op| op.name.as_str());
        for input in chart
            .inputs(std::iter::empty())
            .into_iter()
            .filter(|input| !names().any(|name| name == input.value))
        {
            errors.push(
                ModelError::new(
                    &input.place,
                    format!("the code has no `#[op]` called `{}`", input.value),
                )
                .hints(suggest(&input.value, names())),
            );
        }
        if !errors.is_empty() {
            return Err(errors
                .iter()
                .map(|error| source.render(error))
                .collect::<Vec<_>>()
                .join("\n\n"));
        }
        // Only what the chart reads gets a name, since Rust allows names that JavaScript does not.
        let is_read = |name: &str| chart.behaviour().any(|code| mentions(&code.value, name));
        let argument = |(index, parameter): (usize, &Parameter)| {
            (
                unplaced(if is_read(&parameter.name) {
                    parameter.name.clone()
                } else {
                    format!("argument_{index}")
                }),
                Kind::OneOf(Vec::new()),
            )
        };
        let ops = signature
            .operations
            .iter()
            .map(|op| Op {
                args: op.parameters.iter().enumerate().map(argument).collect(),
                ..Op::new(unplaced(op.name.clone()))
            })
            .collect();
        let readable = measures
            .iter()
            .enumerate()
            .filter(|(_, name)| {
                is_read(name) && chart.vars.iter().all(|(own, _)| own.value != **name)
            })
            .map(|(index, name)| (index, name.to_string()));
        let (supplied, names): (Vec<_>, Vec<_>) = readable
            .chain(
                (0..predicates.len())
                    .map(|index| (measures.len() + index, format!("predicate_{index}"))),
            )
            .unzip();
        let vars = names
            .into_iter()
            .map(|name| (unplaced(name), unplaced(Value::Null)))
            .chain(chart.vars.clone())
            .collect();
        let model = Arc::new(Model { vars, ops, chart, ..Model::new(source) });
        let oracle = Oracle::new(model.clone(), Rc::new(NoFiles)).map_err(|error| {
            let readable = format!(
                "a chart can read the arguments and the measures, which are: {}",
                if measures.is_empty() { "none".into() } else { measures.join(", ") }
            );
            model.source.render(&error.hint(readable))
        })?;
        let measures = supplied.iter().filter(|index| **index < measures.len()).count();
        Ok(Design { oracle, supplied, measures })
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

    fn conclude(
        &mut self,
        moved: Result<(), crate::script::Problem>,
    ) -> Result<Option<Breach>, Stop> {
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
