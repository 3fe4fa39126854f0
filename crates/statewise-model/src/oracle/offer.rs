//! Which steps may be taken in the current state, and with which arguments.

use crate::script::Problem;
use crate::{Kind, Oracle, arguments};
use statewise_engine::{Domain, Stop, Value};

impl Oracle {
    pub(crate) fn is_enabled(&self, op: usize) -> Result<bool, Problem> {
        self.ops[op].when.as_ref().map_or(Ok(true), |when| self.script.holds(when, &[]))
    }

    pub(crate) fn domain_of(&self, op: usize, earlier: &[Value]) -> Result<Domain, Problem> {
        self.ops[op].args[earlier.len()].domain(&self.script, earlier)
    }

    pub(crate) fn things_of(
        &self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
    ) -> Result<Vec<Value>, Problem> {
        let Kind::From(list) = &self.ops[op].args[parameter] else { return Ok(Vec::new()) };
        arguments::items(&self.script, list, earlier)
    }

    /// Whether a step of `op` that would take the `chosen` transitions is left unsent.
    pub(crate) fn skips(&self, op: usize, chosen: &[usize]) -> bool {
        self.model.skips && self.charted.mentioned[op] && chosen.is_empty()
    }

    /// Whether `op` may be sent, as far as that can be told without its arguments.
    pub fn enabled(&self, op: usize) -> Result<bool, Stop> {
        self.is_enabled(op).map_err(|problem| self.stop(problem))
    }

    /// Whether `op` may be sent with these `args`.
    pub fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        if !self.skips(op, &[]) {
            return Ok(true);
        }
        let now = self.save();
        let chosen = self.prepare(op, args).and_then(|()| self.select(op, args, true));
        self.restore(&now);
        chosen.map(|chosen| !chosen.is_empty()).map_err(|problem| self.stop(problem))
    }

    /// Whether a step of `op` with these `args` is one that could be drawn now.
    pub fn admits(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        if !self.enabled(op)? {
            return Ok(false);
        }
        for (index, arg) in args.iter().enumerate() {
            let is_member = match (self.domain(op, &args[..index])?, arg.plain()) {
                (Domain::Things(_), _) => self
                    .things(op, index, &args[..index])?
                    .iter()
                    .any(|thing| crate::same(thing, arg)),
                (Domain::Text(language), Value::Text(text)) => language.allows(text),
                (domain, _) => domain.admit(arg).is_some(),
            };
            if !is_member {
                return Ok(false);
            }
        }
        self.accepts(op, args)
    }

    /// The domain of the argument of `op` that follows the `earlier` ones.
    pub fn domain(&self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.domain_of(op, earlier).map_err(|problem| self.stop(problem))
    }

    /// What the argument at `parameter` of `op` may be, if it is chosen `from` a list.
    pub fn things(
        &self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
    ) -> Result<Vec<Value>, Stop> {
        self.things_of(op, parameter, earlier).map_err(|problem| self.stop(problem))
    }
}
