//! Makes chosen things and recorded steps fit the current state.

use super::Runner;
use crate::{Choice, Domain, Stop, System, Value, hash_of};
use std::ops::Range;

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
        let thing = self.things(op, position..position + 1)?.pop().ok_or_else(|| {
            let name = &self.signature.operations[op].name;
            Stop::Broken(format!("the choices of `{name}` changed between two looks at one state"))
        })?;
        Ok(self.picked(op, position, thing))
    }

    /// The things at `positions` for the next argument of `op`. A collection that is built afresh
    /// may have another order at each look.
    pub(crate) fn things(
        &mut self,
        op: usize,
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        let earlier = self.trail.pending();
        self.system.things(op, earlier.len(), earlier, positions)
    }

    /// `thing`, which stood at `position`, as the next argument of `op`.
    pub(crate) fn picked(&self, op: usize, position: usize, thing: Value) -> Value {
        let origin = self.origins.origin_of(op, self.trail.pending().len(), position, &thing);
        Value::picked(thing, Choice { position, origin })
    }

    /// Finds a recorded thing among the `count` that exist now: by origin, value, or position.
    fn pick_again(
        &mut self,
        op: usize,
        wanted: &Value,
        count: usize,
    ) -> Result<Option<Value>, Stop> {
        let (parameter, choice) = (self.trail.pending().len(), wanted.choice());
        let by_origin =
            choice.and_then(|choice| self.origins.find(op, parameter, wanted.plain(), choice));
        let is_wanted = |thing: &Value| match by_origin {
            Some((_, hash)) => hash_of(thing) == hash,
            None => thing == wanted.plain(),
        };
        let likely = by_origin.map(|(position, _)| position).or(choice.map(|it| it.position));
        let mut there = None;
        if let Some(position) = likely {
            let thing = there.insert(self.pick(op, position.min(count - 1))?);
            if is_wanted(thing.plain()) {
                return Ok(there);
            }
        }
        let found = self.things(op, 0..count)?.into_iter().enumerate().find(|it| is_wanted(&it.1));
        Ok(found.map(|(position, thing)| self.picked(op, position, thing)).or(there))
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
