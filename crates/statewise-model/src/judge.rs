//! Judges one step against the model.

use crate::compare::{excerpt, same, side_by_side};
use crate::script::{Code, Output, Problem};
use crate::source::mentions;
use crate::{ModelError, Oracle};
use statewise_engine::{Fault, Stop, Value};
use std::rc::Rc;

impl Oracle {
    /// Starts a step of `op`, before the program runs.
    pub fn begin(&mut self, op: usize, args: &[Value]) -> Result<(), Stop> {
        let scope = &self.script.scope;
        scope.old.replace(scope.vars.borrow().clone());
        scope.output.take();
        self.act(&self.ops[op].before, args).map_err(|problem| self.stop(problem))
    }

    /// Checks the program's `output` for a step of `op`, and updates the variables.
    /// With `whole_state`, the observations and invariants are brought up to date and checked too.
    pub fn judge(
        &mut self,
        op: usize,
        args: &[Value],
        output: Rc<Output>,
        whole_state: bool,
    ) -> Result<(), Stop> {
        self.script.scope.output.replace(Some(output.clone()));
        let judged = self.check_step(op, args, &output, whole_state);
        self.script.scope.output.take();
        judged.map_err(|problem| self.stop(problem))
    }

    /// Observes the program's state and checks the invariants.
    pub fn check_state(&mut self) -> Result<(), Stop> {
        self.look().and_then(|()| self.check_invariants()).map_err(|problem| self.stop(problem))
    }

    fn check_step(
        &self,
        op: usize,
        args: &[Value],
        output: &Output,
        whole_state: bool,
    ) -> Result<(), Problem> {
        let code = &self.ops[op];
        let reads_seen = |code: &Code| mentions(&code.expr.value, "seen");
        if code.status.iter().any(reads_seen) {
            self.look()?;
        }
        self.check_status(op, args, output)?;
        if code.action.iter().any(reads_seen)
            || whole_state && code.action.is_some() && self.functions_read_seen()
        {
            self.look()?;
        }
        self.act(&code.action, args)?;
        if whole_state || code.output.iter().chain(&code.expect).any(reads_seen) {
            self.look()?;
        }
        if let Some(expected) = &code.output {
            self.check_output(op, &self.script.run(expected, args)?, output)?;
        }
        if let Some(expect) = &code.expect
            && !self.script.holds(expect, args)?
        {
            let message = format!("the result of `{}` is not as expected", self.name(op));
            return Err(self.false_condition("expect".into(), message, expect, Some(output)));
        }
        if whole_state { self.check_invariants() } else { Ok(()) }
    }

    fn functions_read_seen(&self) -> bool {
        use crate::Function::{Named, Script};
        self.model
            .functions
            .iter()
            .any(|(Named(_, expr) | Script(expr))| mentions(&expr.value, "seen"))
    }

    fn name(&self, op: usize) -> &str {
        &self.model.ops[op].name.value
    }

    fn act(&self, action: &Option<Code>, args: &[Value]) -> Result<(), Problem> {
        action.iter().try_for_each(|action| self.script.run(action, args).map(drop))
    }

    /// Evaluates `observe` in order, so that each may read those before it.
    fn look(&self) -> Result<(), Problem> {
        let seen = &self.script.scope.seen;
        seen.borrow_mut().clear();
        for ((name, _), code) in self.model.observe.iter().zip(&self.observe) {
            let value = self.script.run(code, &[])?;
            seen.borrow_mut().push((name.value.clone(), value));
        }
        Ok(())
    }

    fn check_status(&self, op: usize, args: &[Value], output: &Output) -> Result<(), Problem> {
        let any = Value::Text("any".into());
        let mut accepted =
            if self.ops[op].status.is_empty() { vec![Value::Int(0)] } else { Vec::new() };
        for code in &self.ops[op].status {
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
        if accepted.contains(&any) || accepted.contains(&Value::Int(output.status.into())) {
            return Ok(());
        }
        let accepted: Vec<_> = accepted.iter().map(Value::to_string).collect();
        Err(Problem::Program(Fault {
            check: "status".into(),
            message: format!("`{}` ended with status {}", self.name(op), output.status),
            expected: Some(format!("status {}", accepted.join(" or "))),
            actual: Some(output.with_last_words(&format!("status {}", output.status))),
        }))
    }

    fn check_output(&self, op: usize, expected: &Value, output: &Output) -> Result<(), Problem> {
        if let Some(code) = self.ops[op].output.as_ref().filter(|_| output.truncated)
            && crate::template::spell(expected).len() * 2 > output.stdout.len()
        {
            return Err(ModelError::new(
                &code.expr.place,
                "the output is past the limit of what is kept, and cannot be compared",
            )
            .into());
        }
        let [expected, actual] = match expected {
            Value::Text(text) if *text == output.text() || *text == output.stdout => return Ok(()),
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
                side_by_side([expected, &actual])
            }
        };
        let message = format!("the output of `{}` is wrong", self.name(op));
        Err(Problem::Program(Fault {
            check: "output".into(),
            message,
            expected: Some(expected),
            actual: Some(actual),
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
        })
    }
}
