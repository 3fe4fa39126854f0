//! Evaluates `observe`, and runs the probes that it asks for.

use crate::script::{Code, Output, Problem};
use crate::{ModelError, Oracle};
use statewise_engine::{Step, Stop, Value};
use std::rc::Rc;

/// Runs an operation on the program for `probe`, or says why it may not be a probe.
pub type Prober<'a> =
    dyn FnMut(&Oracle, usize, &[Value]) -> Result<Result<Rc<Output>, String>, Stop> + 'a;

impl Oracle {
    /// What was last observed of the program's state, by name.
    pub fn seen(&self) -> Vec<(String, Value)> {
        self.script.scope.seen.borrow().clone()
    }

    /// The value of each observation, and then of each variable.
    pub fn readings(&self) -> Vec<Value> {
        let (seen, vars) = (self.script.scope.seen.borrow(), self.script.scope.vars.borrow());
        seen.iter()
            .map(|(_, value)| value)
            .chain(vars.iter().map(|value| &**value))
            .cloned()
            .collect()
    }

    /// The names of the design states, and of the representation states that have names of their own.
    pub fn state_names(&self) -> Vec<String> {
        let chart = &self.model.chart;
        let own = self
            .representation
            .counts()
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| chart.find(name).is_none());
        chart.real_states().map(|state| chart.name(state).to_owned()).chain(own).collect()
    }

    /// Whether the design state or the representation state of this name is active.
    pub fn is_in(&self, name: &str) -> bool {
        let is_active = self
            .script
            .scope
            .position
            .borrow()
            .active
            .iter()
            .any(|state| self.model.chart.name(*state) == name);
        is_active || self.representation.holds(&self.script, name)
    }

    /// Evaluates `observe` in order, so that each may read those before it.
    pub(super) fn look(&self, prober: &mut Prober) -> Result<(), Problem> {
        let seen = &self.script.scope.seen;
        seen.borrow_mut().clear();
        for ((name, _), code) in self.model.observe.iter().zip(&self.observe) {
            let value = self.observation(code, prober)?;
            seen.borrow_mut().push((name.value.clone(), value));
        }
        Ok(())
    }

    /// Sending a probe runs JavaScript too, so the expression is left for that and then begun again.
    fn observation(&self, code: &Code, prober: &mut Prober) -> Result<Value, Problem> {
        let scope = &self.script.scope;
        loop {
            scope.observes.set(true);
            let result = self.script.run(code, &[]);
            scope.observes.set(false);
            let Some(step) = scope.wanted.take() else { return result };
            let value = self.probe(&step, code, prober)?;
            scope.probed.borrow_mut().push((step, value));
        }
    }

    fn probe(&self, step: &Step, code: &Code, prober: &mut Prober) -> Result<Value, Problem> {
        let mistake = |reason| ModelError::new(&code.expr.place, reason);
        let (op, args) = self.signature().resolve(step).map_err(mistake)?;
        let output = prober(self, op, &args).map_err(Problem::Stopped)?.map_err(mistake)?;
        self.check_status(op, &args, &[], &output)?;
        Ok(output.value())
    }
}
