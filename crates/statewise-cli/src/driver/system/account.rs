//! What can be told of the last step and of the state, for reports and comparisons.

use super::ProgramSystem;
use super::send::{is_readonly, probe};
use crate::driver::{hide_passwords, transcript};
use statewise_engine::{Fault, Moment, Stop, System, Tally, Value};
use statewise_model::excerpt;

/// A longer reading is cut short in the account of a failure.
const LONGEST_READING: usize = 2000;

impl ProgramSystem<'_> {
    /// What the last step ran and what came of it, as labels and texts.
    pub fn last_step(&self) -> Vec<(&'static str, String)> {
        let Some(output) = self.output() else { return Vec::new() };
        let (moment, stand_ins) = (self.last_moment(), self.site.environment.stand_ins());
        let done = self
            .site
            .log
            .iter()
            .skip(self.log_start)
            .map(|done| ("$ ", transcript::line(&done.action, &stand_ins)));
        let results = [
            ("output: ", self.mask(output.text())),
            ("stderr: ", self.mask(output.stderr.trim_end())),
            ("status: ", if output.status > 0 { output.status.to_string() } else { String::new() }),
            ("state:  ", self.oracle.design_state().unwrap_or_default()),
            ("folder: ", moment.files.join(", ")),
            ("rows:   ", moment.rows.join("\n")),
        ];
        done.chain(results).filter(|(_, text)| !text.is_empty()).collect()
    }

    /// All that can be seen of the state. A program with memory is asked, through its readonly operations.
    pub fn describe_state(&mut self, tally: &mut Tally) -> Result<Value, Stop> {
        let (ignore, mut outputs) = (&self.oracle.model().ignore, Vec::new());
        for op in self.readers() {
            if self.oracle.enabled(op)?
                && let Ok(output) = probe(&mut self.site, &self.oracle, op, &[], tally)?
            {
                let name = &self.oracle.signature().operations[op].name;
                outputs.push((
                    name,
                    crate::compare::result(&output, &self.mask(output.exact_text()), ignore),
                ));
            }
        }
        let stored = self
            .site
            .storage
            .state()
            .parts(self.site.storage.filter(), ignore, |text| self.mask(text));
        let seen = ignore.value(&self.mask_texts(Value::Map(self.oracle.seen())));
        let parts = stored.into_iter().chain([("seen", seen), ("outputs", Value::map(outputs))]);
        Ok(Value::map(parts.filter(|(_, part)| part.nested_count() > 0)))
    }

    fn readers(&self) -> Vec<usize> {
        let (program, operations) = (self.program(), &self.oracle.signature().operations);
        let reads =
            |op: &usize| is_readonly(&self.oracle, *op) && operations[*op].parameters.is_empty();
        (0..operations.len()).filter(|op| program.has_memory() && reads(op)).collect()
    }

    pub(super) fn last_moment(&self) -> Moment {
        let (before, after, model) = (&self.before, self.site.storage.state(), self.oracle.model());
        let seen = self.oracle.seen().into_iter().map(|(name, _)| format!("seen.{name}"));
        let names = seen.chain(model.vars.iter().map(|(name, _)| name.value.clone()));
        let brief = |value: Value| match value.to_json() {
            json if json.len() > LONGEST_READING => Value::Text(excerpt(&json)),
            _ => value,
        };
        let masked = |lines: Vec<String>| lines.iter().map(|line| self.mask(line)).collect();
        Moment {
            output: self
                .output()
                .map(|output| self.mask(&excerpt(output.text())))
                .filter(|text| !text.is_empty()),
            design_state: self.oracle.design_state(),
            transitions: self.oracle.taken(),
            readings: names.zip(self.readings().into_iter().map(brief)).collect(),
            files: masked(before.tree.changes(&after.tree, self.site.storage.filter())),
            rows: masked(before.changed_rows(&after)),
        }
    }

    /// `stop` without secrets.
    pub(super) fn fit_to_show(&self, stop: Stop) -> Stop {
        let mask = |text: String| self.mask(&text);
        match stop {
            Stop::Interrupted => stop,
            // What Ctrl-C has cut short may look like anything.
            _ if crate::signals::interrupted() => Stop::Interrupted,
            Stop::Broken(error) => Stop::Broken(hide_passwords(&mask(error))),
            Stop::Failed(fault) => {
                let Fault { check, message, expected, actual, state } = *fault;
                let (expected, actual) = (expected.map(mask), actual.map(mask));
                Fault { check, message: mask(message), expected, actual, state }.into()
            }
        }
    }
}
