//! Holds each step's result against that of a reference.

use super::follower::Follower;
use super::structure::result;
use super::variation::{Side, Variation};
use crate::driver::ProgramSystem;
use statewise_engine::{Fault, Shortcuts, Stop, System, Tally, Trail, Value};
use statewise_model::{Output, side_by_side};

pub struct Reference<'a> {
    pub follower: Follower<'a>,
    /// A second copy, which runs only when the results differ, and never takes a shortcut.
    twin: Follower<'a>,
    /// What to call it.
    pub name: &'static str,
    /// Whether it could not take a step of the current sequence, and whether that has ever been so.
    pub lost: bool,
    pub was_lost: bool,
}

fn outcome(system: &ProgramSystem) -> Option<Value> {
    let output = system.output()?;
    Some(result(output, &system.mask(output.exact_text()), &system.oracle().model().ignore))
}

/// `stop`, as something that happened to the copy of this `name`.
pub fn blame(name: &str, stop: Stop) -> Stop {
    match stop {
        Stop::Failed(fault) => Fault {
            check: format!("{name}: {}", fault.check),
            message: format!("in {name}, {}", fault.message),
            ..*fault
        }
        .into(),
        Stop::Broken(error) => Stop::Broken(format!("in {name}: {error}")),
        Stop::Interrupted => stop,
    }
}

impl<'a> Reference<'a> {
    pub fn new(name: &'static str, system: ProgramSystem<'a>, mut twin: ProgramSystem<'a>) -> Self {
        twin.allow(Shortcuts::None);
        Reference {
            follower: Follower::new(system),
            twin: Follower::new(twin),
            name,
            lost: false,
            was_lost: false,
        }
    }

    /// Another sequence begins.
    pub fn forget(&mut self) {
        self.lost = false;
        self.follower.forget();
        self.twin.forget();
    }

    pub fn follow(&mut self, trail: &Trail) -> Result<(), Stop> {
        self.lost = self.lost
            || !self.follower.follow(trail, trail.len()).map_err(|stop| blame(self.name, stop))?;
        self.was_lost |= self.lost;
        Ok(())
    }

    /// Identifies its state, if that can be told.
    pub fn fingerprint(&self) -> Option<u64> {
        self.follower.runner.system.view().fingerprint.filter(|_| !self.lost)
    }

    /// Compares the last step of `trail`, which it and the `subject` have just taken under these `shortcuts`.
    pub fn compare(
        &mut self,
        subject: &mut Follower,
        trail: &Trail,
        shortcuts: Shortcuts,
        variation: &mut Variation,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        let systems = [&self.follower.runner.system, &subject.runner.system];
        let [Some(expected), Some(actual)] = systems.map(ProgramSystem::output) else {
            return Ok(());
        };
        let op = &subject.runner.signature.operations[trail.last().0].name;
        if self.lost {
            return Ok(());
        } else if (expected.status, &expected.stdout, &expected.spelt_out)
            == (actual.status, &actual.stdout, &actual.spelt_out)
        {
            return match expected.truncated || actual.truncated {
                true => Err(Stop::Broken(format!(
                    "the output of `{op}` is past the limit of what is kept, and cannot be compared"
                ))),
                false => Ok(()),
            };
        }
        let op = op.clone();
        let fault = self.fault(&op, systems, [expected, actual]);
        let [Some(expected), Some(actual)] = systems.map(outcome) else { return Ok(()) };
        let may_be_old =
            shortcuts != Shortcuts::None && !subject.runner.system.program().has_memory();
        let mut has_caught_up = false;
        let mut rerun = |side| {
            if side == Side::Actual {
                subject.forget();
                subject.runner.allow(Shortcuts::None);
                let followed = subject.counted(tally, |subject| subject.follow(trail, trail.len()));
                subject.runner.allow(shortcuts);
                return Ok(followed?.then(|| outcome(&subject.runner.system)).flatten());
            }
            if std::mem::replace(&mut has_caught_up, true) {
                self.twin.forget();
            }
            match self.twin.follow(trail, trail.len()) {
                Ok(followed) => Ok(followed.then(|| outcome(&self.twin.runner.system)).flatten()),
                Err(Stop::Failed(_)) => Ok(None),
                Err(stop) => Err(blame(self.name, stop)),
            }
        };
        if variation.differs(&op, [expected, actual], may_be_old, &mut rerun)? {
            Err(fault.into())
        } else {
            Ok(())
        }
    }

    fn fault(&self, op: &str, systems: [&ProgramSystem; 2], outputs: [&Output; 2]) -> Fault {
        let mask = |texts: [String; 2]| [0, 1].map(|side| systems[side].mask(&texts[side]));
        let (what, [expected, actual]) = match outputs.map(Output::value) {
            _ if outputs[0].status != outputs[1].status => {
                ("status", mask(outputs.map(Output::account)))
            }
            [
                expected @ (Value::List(_) | Value::Map(_)),
                actual @ (Value::List(_) | Value::Map(_)),
            ] if outputs.iter().all(|output| output.spelt_out.is_none()) => {
                let ignore = &systems[0].oracle().model().ignore;
                ("output", mask(side_by_side([&ignore.value(&expected), &ignore.value(&actual)])))
            }
            _ => ("output", mask(outputs.map(|output| output.exact_text().to_owned()))),
        };
        Fault {
            check: "difference".into(),
            message: format!("the {what} of `{op}` differs from that of {}", self.name),
            expected: Some(expected),
            actual: Some(actual),
            state: None,
        }
    }
}
