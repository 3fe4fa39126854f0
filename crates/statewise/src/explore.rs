//! The states that a machine reaches, and what holds in them.

use crate::{Check, Machine};
use statewise_engine::{Ending, Extent, Outcome, Step, Value, counted};
use statewise_explore::{Invariant, Readings};
use std::fmt;

/// What [`Check::explore`] found. It prints as a report.
#[derive(Debug)]
pub struct Exploration {
    found: statewise_explore::Exploration,
}

/// Rust can be written for whole numbers, flags and the variants of an enum.
fn is_usable(value: &Value) -> bool {
    match value {
        Value::Text(text) => {
            text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric)
        }
        other => matches!(other, Value::Int(_) | Value::Bool(_)),
    }
}

impl<M: Machine + 'static> Check<M> {
    /// Finds the states within [`depth`](Check::depth) steps of reset, which `#[fingerprint]` tells
    /// apart, and the invariants over the measures in them.
    ///
    /// # Panics
    ///
    /// If the machine has no fingerprint, has a mistake of its own, or hangs.
    #[track_caller]
    pub fn explore(self) -> Exploration {
        let names: Vec<_> =
            M::measure_names().iter().map(|name| format!("self.{name}()")).collect();
        let readings = Readings { own: names.len(), names, is_usable };
        let json = self.json_file();
        let mut found = self.work(|build, settings, host| {
            Ok(statewise_explore::explore(build.subject()?, readings, settings, host))
        });
        // Only a predicate tells the code which state it is in.
        let is_predicate =
            |state: &String| M::predicates().iter().any(|predicate| predicate.name == state);
        found.invariants.retain(|invariant| invariant.state.as_ref().is_none_or(is_predicate));
        let mut outcome = found.outcome.clone();
        json.write::<M>(&mut outcome, &[], 1, || found.json_fields(condition));
        if let Ending::Broken(..) = outcome.ending {
            panic!("{}", crate::report::complaint::<M>(&outcome, &[]));
        }
        Exploration { found }
    }
}

impl Exploration {
    /// The number of states. They are numbered from 0, nearest first.
    pub fn states(&self) -> usize {
        self.found.reachable.count()
    }

    /// The shortest way to `state`.
    pub fn witness(&self, state: usize) -> Vec<Step> {
        self.found.reachable.witness(state)
    }

    /// How many states were new at each depth, from 0.
    pub fn growth(&self) -> &[u64] {
        &self.found.reachable.growth
    }

    /// Whether those are all, and why not.
    pub fn extent(&self) -> Extent {
        self.found.reachable.extent
    }

    /// How many states lie behind each design state, or each representation state if there is no design.
    pub fn behind(&self) -> &std::collections::BTreeMap<String, u64> {
        &self.found.reachable.behind
    }

    /// The conditions that held in every state seen, as Rust. They are observed, and not proved.
    pub fn invariants(&self) -> Vec<String> {
        self.found.invariants.iter().map(condition).collect()
    }

    /// The work done, and any step that failed.
    pub fn outcome(&self) -> &Outcome {
        &self.found.outcome
    }

    /// The graph of the nearest 300 states, in Graphviz's DOT.
    pub fn to_dot(&self) -> String {
        let reachable = &self.found.reachable;
        let quoted = |lines: Vec<String>| {
            format!(
                "\"{}\"",
                lines.join("\n").replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
            )
        };
        let state = |(state, (design, _)): (usize, &(Option<String>, _))| {
            let lines = [format!("s{state}")]
                .into_iter()
                .chain(design.clone())
                .chain(self.found.describe(state));
            format!("    s{state} [label={}]\n", quoted(lines.collect()))
        };
        let arrow = |((from, to), steps): (&(usize, usize), &Vec<Step>)| {
            format!("    s{from} -> s{to} [label={}]\n", quoted(statewise_explore::label(steps)))
        };
        let lines = reachable
            .descriptions
            .iter()
            .enumerate()
            .map(state)
            .chain(reachable.transitions.iter().map(arrow));
        format!("digraph states {{\n{}}}\n", lines.collect::<String>())
    }
}

fn condition(invariant: &Invariant) -> String {
    invariant.state.as_ref().map_or(String::new(), |state| format!("!self.{state}() || "))
        + &invariant.rust()
}

impl fmt::Display for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = |invariant: &Invariant| {
            format!(
                "#[invariant]\nfn {}(&self) -> bool {{ {} }}\n",
                invariant.name,
                condition(invariant)
            )
        };
        write!(f, "{}", self.found.to_text(|invariants| invariants.iter().map(method).collect()))?;
        let outcome = self.outcome();
        for failure in &outcome.failures {
            let steps: Vec<_> = failure.steps().iter().map(ToString::to_string).collect();
            write!(
                f,
                "\n\nA step failed after {}: {}\n{}",
                counted(steps.len() as u64, "step"),
                steps.join(", "),
                failure.fault.message
            )?;
        }
        outcome.notes.iter().try_for_each(|note| write!(f, "\nNote: {note}."))
    }
}
