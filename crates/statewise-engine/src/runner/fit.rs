//! Makes chosen things and recorded steps fit the current state.

use super::Runner;
use crate::{Choice, Domain, Stop, System, Value};

/// What to do with an argument that is no longer in its domain.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    /// Refuse the step.
    Strict,
    /// Take the nearest number that is.
    Nearest,
}

/// Why a step cannot run in the current state.
#[derive(Clone, Copy)]
pub(crate) enum Misfit {
    Disabled,
    Argument(usize),
}

impl<S: System> Runner<S> {
    /// The existing thing at `position`, as the next argument of `op`.
    pub fn pick(&mut self, op: usize, position: usize) -> Result<Value, Stop> {
        let earlier = self.trail.pending();
        let thing = self.system.things(op, earlier.len(), earlier, position..position + 1)?.pop();
        let thing = thing.ok_or_else(|| {
            let name = &self.signature.operations[op].name;
            Stop::Broken(format!("the choices of `{name}` changed between two looks at one state"))
        })?;
        let origin = self.origins.origin_at(op, earlier.len(), position);
        Ok(Value::picked(thing, Choice { position, origin }))
    }

    /// Finds a recorded thing among the `count` that exist now: by origin, value, or position.
    fn pick_again(
        &mut self,
        op: usize,
        wanted: &Value,
        count: usize,
    ) -> Result<Option<Value>, Stop> {
        let parameter = self.trail.pending().len();
        let choice = wanted.choice();
        let recorded = choice.map(|choice| choice.position.min(count - 1));
        let by_origin = choice
            .and_then(|choice| self.origins.position_of(op, parameter, wanted.plain(), choice));
        if let Some(position) = by_origin.or(recorded).filter(|position| *position < count) {
            let thing = self.pick(op, position)?;
            if by_origin.is_some() || thing.plain() == wanted.plain() {
                return Ok(Some(thing));
            }
        }
        let things = self.system.things(op, parameter, self.trail.pending(), 0..count)?;
        let by_value = things.iter().position(|thing| thing == wanted.plain());
        by_value.or(recorded).map(|position| self.pick(op, position)).transpose()
    }

    /// Makes recorded `args` the pending arguments of `op`, and shows `each` domain on the way.
    pub(crate) fn fit(
        &mut self,
        op: usize,
        args: &[Value],
        fit: Fit,
        mut each: impl FnMut(Domain),
    ) -> Result<Result<(), Misfit>, Stop> {
        if !self.enabled(op)? {
            return Ok(Err(Misfit::Disabled));
        }
        for (index, arg) in args.iter().enumerate() {
            let domain = self.domain(op)?;
            let member = match (&domain, arg) {
                _ if domain.is_empty() => None,
                (Domain::Things(count), _) => self.pick_again(op, arg, *count)?,
                (Domain::Int(min, max), Value::Int(n)) if fit == Fit::Nearest => {
                    Some(Value::Int(*n.clamp(min, max)))
                }
                (Domain::Text(language), Value::Text(text)) if fit == Fit::Strict => {
                    language.allows(text).then(|| arg.clone())
                }
                _ => domain.admit(arg),
            };
            let Some(member) = member else {
                self.trail.drop_pending();
                return Ok(Err(Misfit::Argument(index)));
            };
            // Under a looser fit the sequence itself has changed, and ids may change with it.
            self.drifts |=
                fit == Fit::Strict && arg.choice().is_some() && member.plain() != arg.plain();
            self.trail.args.push(member);
            each(domain);
        }
        if !self.system.accepts(op, self.trail.pending())? {
            self.trail.drop_pending();
            return Ok(Err(Misfit::Disabled));
        }
        Ok(Ok(()))
    }

    /// Makes `args`, which were listed in this state or an equal one, the pending ones. Returns whether they fit.
    #[inline]
    pub(crate) fn offer(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        // After a replay, things may have other values.
        let is_a_clone = self.restored && !S::DEAR_STEPS;
        if !is_a_clone && args.iter().any(|arg| arg.choice().is_some()) {
            return Ok(self.fit(op, args, Fit::Strict, drop)?.is_ok());
        }
        self.trail.args.extend_from_slice(args);
        Ok(true)
    }

    /// Runs a step that was chosen in another run, or on another system. Returns whether it fits here.
    pub fn repeat(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.play(op, args).map(|fitted| fitted.is_ok())
    }

    /// Runs a recorded step, unless it does not fit the current state.
    pub(crate) fn play(&mut self, op: usize, args: &[Value]) -> Result<Result<(), Misfit>, Stop> {
        let fitted = self.fit(op, args, Fit::Strict, drop)?;
        if fitted.is_ok() {
            self.apply(op)?;
        }
        Ok(fitted)
    }
}
