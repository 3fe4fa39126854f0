//! A chart with its code compiled, and how an oracle follows it.

use crate::chart::events::literal_calls;
use crate::chart::run::{Deed, Layout, Performer, Run};
use crate::oracle::{Promise, arg_names};
use crate::script::{Code, Problem, Role, Script};
use crate::source::mentions;
use crate::{Chart, Expr, Model, ModelError, Oracle, ROOT, suggest};
use statewise_engine::{Coverage, Value};
use std::cell::{Cell, RefCell};

/// A chart that has not come to rest after this many rounds of eventless transitions never will.
const MOST_ROUNDS: usize = 100_000;

/// A transition's code, for the arguments of one operation or for none.
struct Variant {
    op: Option<usize>,
    when: Option<Code>,
    action: Option<Code>,
    promise: Promise,
}

struct StateCode {
    entry: Option<Code>,
    initial: Option<Code>,
    exit: Option<Code>,
}

pub(crate) struct Charted {
    pub layout: Layout,
    states: Vec<StateCode>,
    transitions: Vec<Vec<Variant>>,
    /// Whether the chart names each operation anywhere.
    pub mentioned: Vec<bool>,
    /// What the current step has entered and taken, and which guards it found to overlap.
    pub trace: RefCell<Trace>,
    /// Whether to look for guards that overlap, which costs their evaluation.
    pub thorough: Cell<bool>,
    pub visits: Vec<u64>,
    pub takings: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Trace {
    pub entered: Vec<usize>,
    pub taken: Vec<usize>,
    pub overlaps: Vec<(usize, usize)>,
}

impl Charted {
    pub(crate) fn new(model: &Model, script: &Script) -> Result<Charted, ModelError> {
        let chart = &model.chart;
        check_names(model)?;
        let mut states = Vec::new();
        for state in &chart.states {
            let compile = |action| script.compile_if(action, Role::Before, &[]);
            states.push(StateCode {
                entry: compile(&state.entry)?,
                initial: compile(&state.initial_action)?,
                exit: compile(&state.exit)?,
            });
        }
        let by_name: std::collections::HashMap<_, _> = model
            .ops
            .iter()
            .enumerate()
            .map(|(index, op)| (op.name.value.as_str(), index))
            .collect();
        let raises = model.behaviour().any(|code| mentions(&code.value, "raise"));
        let (mut transitions, mut mentioned) = (Vec::new(), vec![false; model.ops.len()]);
        for transition in &chart.transitions {
            let ops: Vec<_> = match &transition.events[..] {
                [only] if !only.value.ends_with('*') => {
                    by_name.get(only.value.as_str()).copied().into_iter().collect()
                }
                _ => (0..model.ops.len())
                    .filter(|op| transition.is_triggered_by(Some(&model.ops[*op].name.value)))
                    .collect(),
            };
            ops.iter().for_each(|op| mentioned[*op] = true);
            let variant = |op: Option<usize>| {
                let names = op.map_or_else(Vec::new, |op| arg_names(&model.ops[op]));
                let (when, action) = if op.is_some() {
                    (Role::Expect, Role::Action)
                } else {
                    (Role::Guard, Role::Before)
                };
                let (when, action) = (
                    script.compile_if(&transition.when, when, &names)?,
                    script.compile_if(&transition.action, action, &names)?,
                );
                Ok(Variant {
                    op,
                    when,
                    action,
                    promise: Promise::new(
                        script,
                        &transition.status,
                        &transition.output,
                        &transition.expect,
                        &names,
                    )?,
                })
            };
            let promises = !transition.status.is_empty()
                || transition.output.is_some()
                || transition.expect.is_some();
            if ops.is_empty() && promises {
                return Err(ModelError::new(
                    &transition.place,
                    "no operation takes this transition, so it has no result to check",
                ));
            }
            let mut variants =
                ops.iter().map(|op| variant(Some(*op))).collect::<Result<Vec<_>, ModelError>>()?;
            if ops.is_empty() {
                variants.push(variant(None)?);
            } else if raises
                || transition.events.len() > 1
                || transition.events[0].value.ends_with('*')
            {
                // It serves a raised event too, unless it needs an operation's arguments.
                variants.extend(variant(None));
            }
            transitions.push(variants);
        }
        let (visits, takings) = (vec![0; states.len()], vec![0; transitions.len()]);
        Ok(Charted {
            layout: Layout::new(chart),
            states,
            transitions,
            mentioned,
            trace: RefCell::default(),
            thorough: Cell::new(false),
            visits,
            takings,
        })
    }

    fn variant(&self, transition: usize, op: Option<usize>) -> Option<&Variant> {
        self.transitions[transition].iter().find(|variant| variant.op == op)
    }
}

fn check_names(model: &Model) -> Result<(), ModelError> {
    let (chart, ops) = (&model.chart, || model.ops.iter().map(|op| op.name.value.as_str()));
    for input in chart.inputs(model.behaviour()) {
        if !ops().any(|op| {
            op.strip_prefix(&input.value)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        }) {
            return Err(ModelError::new(
                &input.place,
                format!("there is no operation `{}`", input.value),
            )
            .hints(suggest(&input.value, ops())));
        }
    }
    for code in model.code() {
        if let Some(name) =
            literal_calls(&code.value, "inState").find(|name| chart.find(name).is_none())
        {
            let known = (1..chart.states.len()).map(|state| chart.name(state));
            return Err(ModelError::new(&code.place, format!("there is no state `{name}`"))
                .focus(name)
                .hints(suggest(name, known)));
        }
    }
    Ok(())
}

/// Runs the chart's code for one operation's step, or for none.
struct Stage<'a> {
    oracle: &'a Oracle,
    op: Option<usize>,
    args: &'a [Value],
    /// Whether a guard that needs the program's result counts as true, since it has not run yet.
    hopeful: bool,
}

impl Performer for Stage<'_> {
    type Error = Problem;

    fn allows(&self, transition: usize) -> Result<bool, Problem> {
        match self.oracle.charted.variant(transition, self.op).map(|variant| &variant.when) {
            Some(Some(when)) => match self.oracle.script.holds(when, self.args) {
                Err(Problem::Unknown(_)) if self.hopeful => Ok(true),
                holds => holds,
            },
            found => Ok(found.is_some()),
        }
    }

    fn perform(&self, deed: Deed) -> Result<Vec<String>, Problem> {
        let charted = &self.oracle.charted;
        let (action, args) = match deed {
            Deed::Enter(state) => {
                charted.trace.borrow_mut().entered.push(state);
                (&charted.states[state].entry, &[][..])
            }
            Deed::Initial(state) => (&charted.states[state].initial, &[][..]),
            Deed::Exit(state) => (&charted.states[state].exit, &[][..]),
            Deed::Take(transition) => {
                charted.trace.borrow_mut().taken.push(transition);
                (
                    charted.variant(transition, self.op).map_or(&None, |variant| &variant.action),
                    self.args,
                )
            }
        };
        self.oracle.act(action, args).map(|()| self.oracle.script.scope.raised.take())
    }

    fn prefers(&self, taken: usize, later: &mut dyn Iterator<Item = usize>) {
        let (charted, transitions) = (&self.oracle.charted, &self.oracle.model.chart.transitions);
        if charted.thorough.get() {
            // One without a guard after one with a guard is a plain "otherwise".
            let rivals = later.filter(|other| {
                transitions[*other].when.is_some() || transitions[taken].when.is_none()
            });
            let overlaps: Vec<_> = rivals
                .filter(|other| self.allows(*other).unwrap_or(false))
                .map(|other| (taken, other))
                .collect();
            charted.trace.borrow_mut().overlaps.extend(overlaps);
        }
    }
}

impl Oracle {
    pub(crate) fn run(&self) -> Run<'_> {
        let scope = &self.script.scope;
        Run {
            chart: &self.model.chart,
            layout: &self.charted.layout,
            position: &scope.position,
            raised: scope.raised.take().into(),
        }
    }

    fn stage<'a>(&'a self, op: Option<usize>, args: &'a [Value]) -> Stage<'a> {
        Stage { oracle: self, op, args, hopeful: false }
    }

    /// Enters the chart's first states.
    pub(crate) fn enter_chart(&self) -> Result<(), Problem> {
        self.charted.trace.take();
        let mut run = self.run();
        run.start(&self.stage(None, &[]))?;
        self.come_to_rest(run)
    }

    /// The transitions that a step of `op` takes. Before the program has run, the choice is `hopeful`.
    pub(crate) fn select(
        &self,
        op: usize,
        args: &[Value],
        hopeful: bool,
    ) -> Result<Vec<usize>, Problem> {
        if !self.charted.mentioned[op] {
            return Ok(Vec::new());
        }
        let run = self.run();
        let chosen = run.select(
            Some(&self.model.ops[op].name.value),
            &Stage { hopeful, ..self.stage(Some(op), args) },
        );
        self.script.scope.raised.replace(run.raised.into());
        chosen
    }

    /// Takes the `chosen` transitions. The rest of the step is then [`Oracle::come_to_rest`].
    pub(crate) fn take(
        &self,
        op: usize,
        args: &[Value],
        chosen: &[usize],
    ) -> Result<Run<'_>, Problem> {
        let mut run = self.run();
        run.take(chosen, &self.stage(Some(op), args), &self.stage(None, &[])).map(|()| run)
    }

    pub(crate) fn come_to_rest(&self, mut run: Run) -> Result<(), Problem> {
        let mut last = None;
        for _ in 0..MOST_ROUNDS {
            match run.drift(&self.stage(None, &[]))? {
                Some(taken) => last = taken.first().copied().or(last),
                None => return Ok(()),
            }
        }
        let place =
            last.map_or(0..0, |transition| self.model.chart.transitions[transition].place.clone());
        Err(ModelError::new(
            &place,
            "the chart never comes to rest: this transition is taken again and again",
        )
        .into())
    }

    /// What the `chosen` transitions promise of a step of `op`.
    pub(crate) fn promises(
        &self,
        op: usize,
        chosen: &[usize],
    ) -> impl Iterator<Item = &Promise> + Clone {
        chosen
            .iter()
            .filter_map(move |transition| self.charted.variant(*transition, Some(op)))
            .map(|variant| &variant.promise)
    }

    /// The innermost active states, if there is a chart.
    pub fn design_state(&self) -> Option<String> {
        let (chart, position) = (&self.model.chart, self.script.scope.position.borrow());
        let leaves: Vec<_> = position
            .active
            .iter()
            .filter(|state| chart.is_leaf(**state))
            .map(|state| chart.name(*state))
            .collect();
        (!leaves.is_empty()).then(|| leaves.join(" and "))
    }

    /// The transitions that the last step took, by their index in the chart.
    pub fn taken(&self) -> Vec<usize> {
        self.charted.trace.borrow().taken.clone()
    }

    /// Counts the current step, which has been checked against the program.
    pub(crate) fn count_step(&mut self) {
        let trace = self.charted.trace.borrow();
        trace.entered.iter().for_each(|state| self.charted.visits[*state] += 1);
        trace.taken.iter().for_each(|transition| self.charted.takings[*transition] += 1);
    }

    /// What has been covered of the chart, if there is one, and which representation states were seen.
    pub fn coverage(&self) -> Option<Coverage> {
        let chart = &self.model.chart;
        let coverage = Coverage {
            states: chart
                .real_states()
                .map(|state| (chart.name(state).to_owned(), self.charted.visits[state]))
                .collect(),
            transitions: self
                .charted
                .takings
                .iter()
                .enumerate()
                .map(|(index, count)| (chart.describe(index), *count))
                .collect(),
            representation: self.representation.counts(),
            ..Coverage::default()
        };
        (!chart.is_empty()).then_some(coverage)
    }
}

impl Chart {
    /// A transition as `Source: event [guard] → Target`.
    pub(crate) fn describe(&self, index: usize) -> String {
        let transition = &self.transitions[index];
        let events: Vec<_> =
            transition.events.iter().map(|event| event.value.trim_end_matches(".*")).collect();
        let one_line = |when: &Expr| {
            format!(" [{}]", when.value.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let targets: Vec<_> = transition.targets.iter().map(|target| self.name(*target)).collect();
        format!(
            "{}: {}{}{}{}",
            if transition.source == ROOT { "anywhere" } else { self.name(transition.source) },
            if events.is_empty() { "always".to_owned() } else { events.join(", ") },
            transition.when.as_ref().map_or_else(String::new, one_line),
            if targets.is_empty() { "" } else { " → " },
            targets.join(" and ")
        )
    }
}
