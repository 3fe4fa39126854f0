//! Walks the sequences of a log on a system, to see which states they show.

use super::LogError;
use super::sequences::{Call, Sequence};
use crate::trial::{admit, member_among};
use crate::wording::listed;
use statewise_engine::{Rng, Runner, Shortcuts, Stop, System, counted};

pub(super) fn notes<S: System>(system: S, sequences: &[Sequence]) -> Result<Vec<String>, LogError> {
    let unseen = system.state_names();
    let mut walk = Walk { runner: Runner::new(system), rng: Rng::new(0, 0), unseen, line: 0 };
    walk.runner.allow(Shortcuts::None);
    let mut stuck_at = Vec::new();
    for sequence in sequences {
        match walk.follow(sequence) {
            Ok(true) => {}
            Ok(false) | Err(Stop::Failed(_)) => stuck_at.push(walk.line),
            Err(Stop::Broken(error)) => return Err(LogError::at(walk.line, error)),
            Err(Stop::Interrupted) => return Err(LogError::at(walk.line, "interrupted")),
        }
    }
    let states = (!walk.unseen.is_empty())
        .then(|| format!("states that the log never shows: {}", listed(&walk.unseen)));
    let stuck = stuck_at.iter().min().map(|line| {
        let sequences = counted(stuck_at.len() as u64, "sequence");
        format!("{sequences} could not be followed to the end, the first at line {line}")
    });
    Ok(states.into_iter().chain(stuck).collect())
}

struct Walk<S: System> {
    runner: Runner<S>,
    rng: Rng,
    unseen: Vec<String>,
    /// The line of the current call.
    line: u64,
}

impl<S: System> Walk<S> {
    /// Returns whether every call could be made.
    fn follow(&mut self, sequence: &Sequence) -> Result<bool, Stop> {
        self.line = sequence.calls[0].line;
        self.runner.reset()?;
        self.look();
        let implied =
            self.runner.signature.init.map(|op| Call { line: self.line, op, args: vec![] });
        for call in sequence.init.iter().chain(&implied).take(1).chain(&sequence.calls) {
            self.line = call.line;
            if !self.make(call)? {
                return Ok(false);
            }
            self.look();
        }
        Ok(true)
    }

    fn look(&mut self) {
        if !self.runner.awaits_init() {
            self.unseen.retain(|state| !self.runner.system.is_in(state));
        }
    }

    /// An argument that the log lacks, or that is not there to be chosen, is drawn.
    fn make(&mut self, Call { op, args, .. }: &Call) -> Result<bool, Stop> {
        let runner = &mut self.runner;
        if !runner.enabled(*op)? {
            return Ok(false);
        }
        for index in 0..runner.signature.operations[*op].parameters.len() {
            let logged = args.get(index).and_then(Option::as_ref);
            let arg = match member_among(runner, *op, |domain| admit(domain, logged?))? {
                None => runner.sample(*op, &mut self.rng)?,
                member => member,
            };
            let Some(arg) = arg else { return Ok(false) };
            runner.trail.choose(arg);
        }
        if !runner.system.accepts(*op, runner.trail.pending())? {
            return Ok(false);
        }
        runner.apply(*op).map(|()| true)
    }
}
