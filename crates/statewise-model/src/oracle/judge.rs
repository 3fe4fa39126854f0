//! Judges one step against the model.

use super::observe::Prober;
use crate::compare::{excerpt, same, side_by_side};
use crate::script::{Code, Output, Problem};
use crate::source::mentions;
use crate::{ModelError, Oracle};
use statewise_engine::{Breach, Fault, Stop, Value};
use std::rc::Rc;

impl Oracle {
    /// Starts a step of `op`, before the program runs.
    pub fn begin(&mut self, op: usize, args: &[Value]) -> Result<(), Stop> {
        self.prepare(op, args).map_err(|problem| self.stop(problem))
    }

    pub(crate) fn prepare(&self, op: usize, args: &[Value]) -> Result<(), Problem> {
        let scope = &self.script.scope;
        scope.old.borrow_mut().clone_from(&scope.vars.borrow());
        scope.output.take();
        self.charted.trace.borrow_mut().clear();
        self.act(&self.ops[op].before, args)
    }

    /// Checks the program's `output` for a step of `op`, and updates the variables and the chart.
    /// With `whole_state`, the program's state is observed and checked too.
    pub fn judge(
        &mut self,
        op: usize,
        args: &[Value],
        output: Rc<Output>,
        whole_state: bool,
        prober: &mut Prober,
    ) -> Result<(), Stop> {
        self.script.scope.probed.take();
        self.script.scope.output.replace(Some(output.clone()));
        let judged = self.check_step(op, args, &output, whole_state, prober);
        self.script.scope.output.take();
        self.count_step();
        judged.map_err(|problem| self.stop(problem))
    }

    /// Observes the program's state, and checks it.
    pub fn check_state(&mut self, prober: &mut Prober) -> Result<(), Stop> {
        self.script.scope.probed.take();
        self.look(prober).and_then(|()| self.check_seen()).map_err(|problem| self.stop(problem))
    }

    fn check_step(
        &self,
        op: usize,
        args: &[Value],
        output: &Output,
        whole_state: bool,
        prober: &mut Prober,
    ) -> Result<(), Problem> {
        // During `setup`, the state may be too incomplete to look at, so it is looked at only on demand.
        let compiled = &self.ops[op];
        let own = [&compiled.action, &compiled.promise.output, &compiled.promise.expect];
        let looks = whole_state
            || own
                .into_iter()
                .flatten()
                .chain(&compiled.promise.status)
                .any(|code| mentions(&code.expr.value, "seen"));
        if looks && self.looks_early {
            // A crash explains a state that cannot be read better than that state does.
            self.look(prober)
                .or_else(|problem| self.check_status(op, args, &[], output).and(Err(problem)))?;
        }
        let chosen = self.select(op, args, false)?;
        self.check_status(op, args, &chosen, output)?;
        self.take_effect(op, args, &chosen)?;
        if looks {
            self.look(prober)?;
        }
        for code in self.outputs(op, &chosen) {
            self.check_output(op, code, &self.script.run(code, args)?, output)?;
        }
        for expect in self.expects(op, &chosen) {
            if !self.script.holds(expect, args)? {
                let message = format!("the result of `{}` is not as expected", self.name(op));
                return Err(self.false_condition("expect".into(), message, expect, Some(output)));
            }
        }
        if whole_state { self.check_seen() } else { Ok(()) }
    }

    /// Runs the `do` of `op`, takes the `chosen` transitions, and lets the chart come to rest.
    pub(crate) fn take_effect(
        &self,
        op: usize,
        args: &[Value],
        chosen: &[usize],
    ) -> Result<(), Problem> {
        self.act(&self.ops[op].action, args)?;
        self.come_to_rest(self.take(op, args, chosen)?)
    }

    /// The outputs that the `chosen` transitions give, or else the one that `op` does.
    pub(crate) fn outputs(&self, op: usize, chosen: &[usize]) -> impl Iterator<Item = &Code> {
        let of_transitions = self.promises(op, chosen).flat_map(|promise| &promise.output);
        let own = self.ops[op]
            .promise
            .output
            .as_ref()
            .filter(|_| of_transitions.clone().next().is_none());
        of_transitions.chain(own)
    }

    pub(crate) fn expects(&self, op: usize, chosen: &[usize]) -> impl Iterator<Item = &Code> {
        self.promises(op, chosen).chain([&self.ops[op].promise]).flat_map(|promise| &promise.expect)
    }

    /// The statuses that each of the `chosen` transitions accepts, or else those that `op` does.
    pub(crate) fn accepted_statuses(
        &self,
        op: usize,
        args: &[Value],
        chosen: &[usize],
    ) -> Result<Vec<Vec<Value>>, Problem> {
        let mut promises: Vec<_> =
            self.promises(op, chosen).filter(|promise| !promise.status.is_empty()).collect();
        promises.extend(promises.is_empty().then_some(&self.ops[op].promise));
        promises.into_iter().map(|promise| self.statuses(&promise.status, args)).collect()
    }

    /// How the representation states fail to match the chart, if they do.
    pub(crate) fn breach(&self) -> Result<Option<Breach>, Problem> {
        Ok(self.representation.check(&self.script)?.map(|label| self.label.set(label)).err())
    }

    fn check_seen(&self) -> Result<(), Problem> {
        let Some(breach) = self.breach()? else { return self.check_invariants() };
        let (mut fault, seen) = (breach.fault(), self.script.scope.seen.borrow());
        fault.actual = fault.actual.map(|holding| {
            seen.iter().fold(holding, |text, (name, value)| {
                format!("{text}\nseen.{name} = {}", excerpt(&value.to_json()))
            })
        });
        Err(Problem::Program(fault))
    }

    fn name(&self, op: usize) -> &str {
        &self.model.ops[op].name.value
    }

    pub(super) fn act(&self, action: &Option<Code>, args: &[Value]) -> Result<(), Problem> {
        action.iter().try_for_each(|action| self.script.run(action, args).map(drop))
    }

    fn statuses(&self, codes: &[Code], args: &[Value]) -> Result<Vec<Value>, Problem> {
        let any = Value::from("any");
        let mut accepted = if codes.is_empty() { vec![Value::Int(0)] } else { Vec::new() };
        for code in codes {
            let values = match self.script.run(code, args.iter().chain([&any]))? {
                Value::List(values) => values,
                value => vec![value],
            };
            if let Some(other) =
                values.iter().find(|value| !matches!(value, Value::Int(_)) && **value != any)
            {
                let message = format!(
                    "a status must be a whole number, a list of them or `any`, and this is {other}"
                );
                return Err(ModelError::new(&code.expr.place, message).into());
            }
            accepted.extend(values);
        }
        Ok(accepted)
    }

    pub(super) fn check_status(
        &self,
        op: usize,
        args: &[Value],
        chosen: &[usize],
        output: &Output,
    ) -> Result<(), Problem> {
        let takes = |status: &Value| match (status, output.headers.is_some()) {
            (Value::Int(0), _) => output.is_ok(),
            (Value::Int(status), _) => *status == output.status.into(),
            (_, http) => !http || output.status < 500,
        };
        let refuses = |accepted: &Vec<Value>| !accepted.iter().any(takes);
        let Some(accepted) = self.accepted_statuses(op, args, chosen)?.into_iter().find(refuses)
        else {
            return Ok(());
        };
        let spell = |status: &Value| match (status, output.headers.is_some()) {
            (Value::Int(0), true) => "below 400".to_owned(),
            (Value::Text(_), _) => "below 500".to_owned(),
            _ => status.to_string(),
        };
        let accepted: Vec<_> = accepted.iter().map(spell).collect();
        Err(Problem::Program(Fault {
            check: "status".into(),
            message: format!("`{}` ended with status {}", self.name(op), output.status),
            expected: Some(format!("status {}", accepted.join(" or "))),
            actual: Some(output.account()),
            state: None,
        }))
    }

    fn check_output(
        &self,
        op: usize,
        code: &Code,
        expected: &Value,
        output: &Output,
    ) -> Result<(), Problem> {
        if output.truncated && crate::template::spell(expected).len() * 2 > output.stdout.len() {
            return Err(ModelError::new(
                &code.expr.place,
                "the output is past the limit of what is kept, and cannot be compared",
            )
            .into());
        }
        let ignore = &self.model.ignore;
        let is_shown = |text: &str| {
            let alike = |shown: &str| {
                text == shown || !ignore.is_empty() && ignore.text(text) == ignore.text(shown)
            };
            alike(output.text())
                || alike(&output.stdout)
                || output.speaks_json
                    && matches!(output.value(), Value::Text(quoted) if alike(&quoted))
        };
        let [expected, actual] = match expected {
            Value::Text(text) if is_shown(text) => return Ok(()),
            Value::Text(text) if output.truncated => [text.clone(), excerpt(output.text())],
            Value::Text(text) => [text.clone(), output.text().to_owned()],
            _ => {
                let not_json = |fault| {
                    Problem::Program(Fault {
                        expected: Some(excerpt(&expected.to_json())),
                        ..fault
                    })
                };
                let actual = output.json().map_err(not_json)?;
                if same(expected, &actual) {
                    return Ok(());
                }
                let [expected, actual] = [expected, &actual].map(|value| ignore.value(value));
                if same(&expected, &actual) {
                    return Ok(());
                }
                side_by_side([&expected, &actual])
            }
        };
        let message = format!("the output of `{}` is wrong", self.name(op));
        Err(Problem::Program(Fault {
            check: "output".into(),
            message,
            expected: Some(expected),
            actual: Some(actual),
            state: None,
        }))
    }

    fn check_invariants(&self) -> Result<(), Problem> {
        for ((name, _), code) in self.model.invariants.iter().zip(&self.invariants) {
            if !self.script.holds(code, &[])? {
                let message = format!("the invariant `{}` does not hold", name.value);
                return Err(self.false_condition(
                    format!("invariant {}", name.value),
                    message,
                    code,
                    None,
                ));
            }
        }
        Ok(())
    }

    /// The fault of a false condition, with the values that it reads.
    fn false_condition(
        &self,
        check: String,
        message: String,
        code: &Code,
        output: Option<&Output>,
    ) -> Problem {
        let (scope, text) = (&self.script.scope, &code.expr.value);
        let mut values = Vec::new();
        if let Some(output) = output {
            if mentions(text, "status") || mentions(text, "ok") {
                values.push(("out.status".to_owned(), output.status.to_string()));
            }
            if mentions(text, "stderr") {
                values.push(("out.stderr".to_owned(), format!("{:?}", output.stderr)));
            }
            values.push(match output.json() {
                Ok(value) if mentions(text, "json") => ("out.json".to_owned(), value.to_json()),
                _ => ("out.text".to_owned(), format!("{:?}", output.text())),
            });
        }
        let seen = scope.seen.borrow();
        let observed =
            seen.iter().filter(|(name, _)| mentions(text, "seen") && mentions(text, name));
        values.extend(observed.map(|(name, value)| (format!("seen.{name}"), value.to_json())));
        for (index, name) in
            self.script.var_names().iter().enumerate().filter(|(_, name)| mentions(text, name))
        {
            if text.contains(&format!("old.{name}")) {
                values.push((format!("old.{name}"), scope.old.borrow()[index].to_json()));
            }
            values.push((name.clone(), scope.vars.borrow()[index].to_json()));
        }
        let lines: Vec<_> =
            values.iter().map(|(name, value)| format!("{name} = {}", excerpt(value))).collect();
        let actual = if lines.is_empty() { "false".to_owned() } else { lines.join("\n") };
        Problem::Program(Fault {
            check,
            message,
            expected: Some(text.trim().to_owned()),
            actual: Some(actual),
            state: None,
        })
    }
}
