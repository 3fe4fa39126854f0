//! From a model to a test suite: a complete one where it unfolds to a Mealy machine, and otherwise
//! one that covers its abstract states.

mod abstraction;
mod expected;
mod machine;
mod plain;
mod unfold;

pub use expected::Expected;
pub(crate) use unfold::lone_oracle;

use super::Input;
use super::repeat::refuse_hidden_state;
use crate::{Expr, Model, ModelError, Template};
use machine::Machine;
use statewise_engine::{Step, counted};
use statewise_fsm::{Guarantee, Mealy, Options, Size, Suite};
use std::collections::HashMap;
use std::sync::Arc;

/// Suites that are held as lists take more memory than those that are streamed.
const MOST_LISTED_SYMBOLS: u64 = 20_000_000;

/// A test: its inputs, and what each must give.
pub type Test = (Vec<usize>, Vec<usize>);

#[derive(Debug)]
enum Tests {
    Streamed(Suite),
    Listed(Vec<Test>),
}

/// A model's suite.
#[derive(Debug)]
pub struct Plan {
    inputs: Vec<Input>,
    tests: Tests,
    /// The inputs that tests refer to.
    pub steps: Vec<Step>,
    /// The results that tests refer to.
    pub outputs: Vec<Expected>,
    /// What is established if every test passes.
    pub claim: String,
    /// What was minimised, left out or not realised.
    pub notes: Vec<String>,
}

/// Derives a suite for a program that is sent these `templates`. The error is ready to be shown.
pub fn plan(
    model: &Arc<Model>,
    templates: &[&Template],
    options: &Options,
) -> Result<Plan, String> {
    let sent: Vec<_> = templates.iter().flat_map(|template| &template.holes).collect();
    let blurred = "`system.ignore.output` may hide what tells its states apart";
    plan_unless(model, &sent, options, (!model.ignore.is_empty()).then(|| blurred.into()))
}

/// The same, where there may be a known `obstacle` to unfolding the model.
pub(crate) fn plan_unless(
    model: &Arc<Model>,
    sent: &[&Expr],
    options: &Options,
    obstacle: Option<String>,
) -> Result<Plan, String> {
    let render = |error: ModelError| model.source.render(&error);
    refuse_conflicts(model).and_then(|()| refuse_hidden_state(model)).map_err(render)?;
    let unfolded = match obstacle {
        Some(obstacle) => Err(obstacle),
        None => match plain::machine(model, sent) {
            Some(machine) => Ok(machine),
            None => unfold::machine(model, sent).map_err(render)?,
        },
    };
    let plan = match unfolded.and_then(|machine| machine.ambiguity().map_or(Ok(machine), Err)) {
        Ok(machine) => complete(machine, options)?,
        Err(obstacle) if model.chart.is_empty() => {
            return Err(format!(
                "the model is no finite Mealy machine, since {obstacle}; give it a chart to get a suite for that"
            ));
        }
        Err(obstacle) => abstraction::plan(model, options, &obstacle)?,
    };
    match plan.size().tests {
        0 => Err("the model allows no step, so its suite would have no test".into()),
        _ => Ok(plan),
    }
}

/// Two unguarded transitions on one event leave open what is right, whatever their order.
fn refuse_conflicts(model: &Model) -> Result<(), ModelError> {
    let (chart, mut earlier) = (&model.chart, HashMap::new());
    for (index, transition) in
        chart.transitions.iter().enumerate().filter(|(_, transition)| transition.when.is_none())
    {
        for event in &transition.events {
            let first = *earlier.entry((transition.source, event.value.as_str())).or_insert(index);
            let effect = |index: usize| {
                let crate::Transition { targets, output, action, expect, status, .. } =
                    &chart.transitions[index];
                let status: Vec<_> = status.iter().map(|code| &code.value).collect();
                (
                    targets,
                    status,
                    [output, action, expect].map(|code| code.as_ref().map(|code| &code.value)),
                )
            };
            if effect(first) != effect(index) {
                let line =
                    model.source.locate(&ModelError::new(&chart.transitions[first].place, ""));
                let line = line.map_or(String::new(), |(_, line)| format!(" on line {line}"));
                let message = format!(
                    "the machine is not deterministic: `{}` conflicts with `{}`{line}",
                    chart.describe(index),
                    chart.describe(first)
                );
                return Err(ModelError::new(&transition.place, message));
            }
        }
    }
    Ok(())
}

fn complete(machine: Machine, options: &Options) -> Result<Plan, String> {
    let Machine { inputs, steps, outputs, mut edges, start, looks } = machine;
    let build = |inputs, edges: &[_]| {
        Mealy::new(inputs, start, edges).expect("conflicts have been refused")
    };
    let (mut mealy, mut options) = (build(inputs.len(), &edges), *options);
    // States that share no input can still be told apart by a look, which is no step.
    let looked = mealy.is_partial() && !looks.is_empty();
    if looked {
        edges.extend(machine::look_edges(
            looks.iter().map(|look| outputs.len() + look),
            inputs.len(),
        ));
        mealy = build(inputs.len() + 1, &edges);
        options.max_symbols = options.max_symbols.min(MOST_LISTED_SYMBOLS);
    }
    let suite = Suite::new(&mealy, &options).map_err(|refusal| refusal.to_string())?;
    let mut notes = Vec::new();
    if let Some(minimised) = suite.minimised().filter(|it| it.merged + it.unreachable > 0) {
        notes.push(format!(
            "the machine was minimised to {}: {} behaved like others, and {} could not be reached",
            counted(minimised.machine.states() as u64, "state"),
            minimised.merged,
            minimised.unreachable
        ));
    }
    if outputs.iter().all(|expected| expected.output.is_none() && expected.states.is_empty()) {
        notes.push(
            "the model has no `output` and no `holds`, so only statuses tell its states apart"
                .into(),
        );
    }
    if suite.is_partial() {
        notes.push("the machine is partial: an input is never sent where it is undefined, and nothing is proved of it there".into());
    }
    if suite.guarantee() == Guarantee::Incomplete {
        notes.push("to get a complete suite, add an operation that is allowed everywhere and shows the state".into());
    }
    let claim = suite.guarantee().to_string();
    let tests = if looked {
        let without_looks = |test: statewise_fsm::Test| {
            test.inputs
                .into_iter()
                .zip(test.outputs)
                .filter(|(input, _)| *input < inputs.len())
                .unzip()
        };
        Tests::listed(suite.tests().map(without_looks).collect())
    } else {
        Tests::Streamed(suite)
    };
    Ok(Plan { steps, inputs, tests, outputs, claim, notes })
}

impl Tests {
    /// In order, and without those that are empty or a prefix of another.
    fn listed(mut tests: Vec<Test>) -> Tests {
        tests.retain(|(inputs, _)| !inputs.is_empty());
        tests.sort_unstable_by(|a, b| b.cmp(a));
        tests.dedup_by(|shorter, longer| longer.0.starts_with(&shorter.0));
        tests.reverse();
        Tests::Listed(tests)
    }
}

impl Plan {
    /// Each test, with those that share a prefix together.
    pub fn tests(&self) -> Box<dyn Iterator<Item = Test> + '_> {
        match &self.tests {
            Tests::Streamed(suite) => {
                Box::new(suite.tests().map(|test| (test.inputs, test.outputs)))
            }
            Tests::Listed(tests) => Box::new(tests.iter().cloned()),
        }
    }

    /// How many tests there are, and how many inputs in all.
    pub fn size(&self) -> Size {
        match &self.tests {
            Tests::Streamed(suite) => suite.size(),
            Tests::Listed(tests) => Size {
                tests: tests.len() as u64,
                symbols: tests.iter().map(|(inputs, _)| inputs.len() as u64).sum(),
            },
        }
    }
}

impl statewise_engine::Suite for Plan {
    fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    fn tests(&self) -> Box<dyn Iterator<Item = Vec<usize>> + '_> {
        Box::new(Plan::tests(self).map(|(inputs, _)| inputs))
    }

    fn test_count(&self) -> u64 {
        self.size().tests
    }

    fn claim(&self) -> String {
        format!("the whole suite of {} passed; {}", counted(self.size().tests, "test"), self.claim)
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
