//! A model without its program, as a system. No step of it can fail.

use super::Bound;
use super::simulate::Undrawn;
use crate::script::Problem;
use crate::{Model, ModelError, Oracle};
use statewise_engine::{Domain, Fault, Signature, Stop, System, Tally, Trail, Value, View};
use std::ops::Range;
use std::sync::Arc;

/// A model that runs by itself. A step that needs the program ends the run as broken.
pub struct Alone {
    oracle: Oracle,
    view: View,
}

impl Alone {
    /// Compiles `model`.
    pub fn new(model: &Arc<Model>) -> Result<Alone, ModelError> {
        Ok(Alone { oracle: Oracle::alone(model)?, view: View::default() })
    }

    /// The names of the design states and of the representation states. Only a program can show
    /// the latter, so [`System::state_names`] leaves them out.
    pub fn all_state_names(&self) -> Vec<String> {
        self.oracle.state_names()
    }

    fn stop(&self, name: &str, problem: Problem) -> Stop {
        match problem {
            Problem::Model(error) => self.oracle.broken(error),
            _ => Stop::Broken(Bound::NeedsProgram(name.to_owned()).to_string()),
        }
    }

    fn stop_in(&self, op: usize, problem: Problem) -> Stop {
        self.stop(&self.oracle.model.ops[op].name.value, problem)
    }
}

impl System for Alone {
    type Snapshot = ();

    const DEAR_STEPS: bool = false;

    fn signature(&self) -> Signature {
        Signature { measures: Vec::new(), ..self.oracle.signature().clone() }
    }

    fn reset(&mut self, _: &mut Tally) -> Result<(), Stop> {
        self.oracle.simulate_reset().map_err(|problem| self.stop("setup", problem))
    }

    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        self.oracle.is_enabled(op).map_err(|problem| self.stop_in(op, problem))
    }

    fn domain(&mut self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.oracle.domain_of(op, earlier).map_err(|problem| self.stop_in(op, problem))
    }

    fn things(
        &mut self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        let things = self.oracle.things_of(op, parameter, earlier);
        let things = things.map_err(|problem| self.stop_in(op, problem))?;
        Ok(things.into_iter().take(positions.end).skip(positions.start).collect())
    }

    fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.oracle.accepts(op, args)
    }

    fn state_names(&self) -> Vec<String> {
        let chart = &self.oracle.model.chart;
        chart.real_states().map(|state| chart.name(state).to_owned()).collect()
    }

    fn is_in(&self, state: &str) -> bool {
        self.oracle.is_in(state)
    }

    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        let (op, args) = trail.last();
        tally.ran(op);
        let sent = self.oracle.simulate(op, args, Undrawn::Send);
        sent.map(drop).map_err(|problem| self.stop_in(op, problem))
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn script(&self, _: &Trail, _: &Fault, _: bool) -> String {
        String::new()
    }
}
