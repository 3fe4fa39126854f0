//! Runs both sequences of a law from one state, and compares where they end.

use super::follower::Follower;
use super::structure::readable;
use super::variation::{Side, Variation};
use crate::driver::{Law, Snapshot};
use statewise_engine::{Fault, Shortcuts, Stop, System, Tally, Trail, Value};
use statewise_model::{Output, excerpt, side_by_side};

/// The sequence that the law's step stands for. The search goes on from its end.
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// One check of the law that is the last step of `trail`.
pub struct Hearing<'h, 'a> {
    pub subject: &'h mut Follower<'a>,
    pub law: &'a Law,
    pub trail: &'h Trail,
    pub shortcuts: Shortcuts,
    pub tally: &'h mut Tally,
    /// The transcript of the right sequence, if there are no shortcuts.
    pub script: &'h mut Option<String>,
}

/// Where the subject stands.
enum Place {
    Before,
    After(usize),
}

impl Hearing<'_, '_> {
    pub fn hold(mut self, variation: &mut Variation) -> Result<(), Stop> {
        let (saved, mut place) = (self.subject.runner.system.save(), Place::Before);
        let right = self.run(RIGHT, saved.as_ref(), &mut place)?;
        let left = self.run(LEFT, saved.as_ref(), &mut place)?;
        place = Place::After(LEFT);
        let (Some(left), Some(right)) = (left, right) else { return Ok(()) };
        let (op, args) = self.trail.last();
        self.tally.did(op);
        if self.law.expect.is_some() {
            let results = [left, right];
            let holds = self.subject.runner.system.relates(self.law, op, args, &results)?;
            return if holds { Ok(()) } else { Err(self.unrelated(&results).into()) };
        }
        let name = self.subject.runner.signature.operations[op].name.clone();
        let may_be_old = saved.is_some();
        let mut rerun = |side| {
            self.subject.runner.allow(if may_be_old { Shortcuts::None } else { self.shortcuts });
            let ended = self.run(
                if side == Side::Actual { LEFT } else { RIGHT },
                saved.as_ref(),
                &mut place,
            );
            self.subject.runner.allow(self.shortcuts);
            ended
        };
        let differs =
            variation.differs(&name, [right.clone(), left.clone()], may_be_old, &mut rerun)?;
        if let Place::After(RIGHT) = place {
            self.run(LEFT, saved.as_ref(), &mut place)?;
        }
        if differs { Err(self.unequal([&right, &left]).into()) } else { Ok(()) }
    }

    /// What there is to compare after a `sequence`, if all of its steps could be taken.
    fn run(
        &mut self,
        sequence: usize,
        saved: Option<&Snapshot>,
        place: &mut Place,
    ) -> Result<Option<Value>, Stop> {
        let (trail, (op, args)) = (self.trail, self.trail.last());
        // An empty sequence leaves no way back to go.
        let stays = self.law.sequences[sequence].is_empty() && matches!(place, Place::Before);
        let reached = if stays { Place::Before } else { Place::After(sequence) };
        let applied = self.subject.counted(self.tally, |subject| {
            let replays =
                matches!((std::mem::replace(place, reached), saved), (Place::After(_), None));
            if replays {
                subject.forget();
                if !subject.follow(trail, trail.len() - 1)? {
                    return Ok(false);
                }
            }
            let runner = &mut subject.runner;
            saved.map_or(Ok(()), |saved| runner.system.restore(saved))?;
            runner.system.sequence = sequence;
            // A replay has made things of its own.
            let taken = match replays {
                true => runner.repeat(op, args),
                false => runner.system.apply(trail, &mut runner.tally).map(|()| true),
            };
            runner.system.sequence = LEFT;
            Ok::<_, Stop>(taken? && runner.system.applied)
        })?;
        let system = &mut self.subject.runner.system;
        let ended = match (applied, &self.law.expect) {
            (false, _) => return Ok(None),
            (true, None) => system.describe_state(self.tally)?,
            (true, Some(_)) => {
                let fields = system.output().into_iter().flat_map(fields);
                system.mask_ports(Value::map(
                    fields.chain([("seen", Value::Map(system.oracle().seen()))]),
                ))
            }
        };
        if sequence == RIGHT && self.shortcuts == Shortcuts::None {
            *self.script = Some(system.script(trail, &Fault::default(), false));
        }
        Ok(Some(ended))
    }

    fn fault(&self, what: &str, [expected, actual]: [String; 2]) -> Fault {
        let name = |sequence: usize| {
            let operations = &self.subject.runner.signature.operations;
            let names: Vec<_> = self.law.sequences[sequence]
                .iter()
                .map(|step| operations[step.op].name.as_str())
                .collect();
            format!("[{}]", names.join(", "))
        };
        let sides =
            if self.law.expect.is_none() { ", whose state is the expected one" } else { "" };
        Fault {
            check: "law".into(),
            message: format!(
                "the law `{}` does not hold: {} {what} {}{sides}",
                self.law.name,
                name(LEFT),
                name(RIGHT)
            ),
            expected: Some(self.subject.runner.system.mask(&expected)),
            actual: Some(self.subject.runner.system.mask(&actual)),
            state: None,
        }
    }

    fn unequal(&self, states: [&Value; 2]) -> Fault {
        let [right, left] = states.map(readable);
        self.fault("ends in another state than", side_by_side([&right, &left]))
    }

    fn unrelated(&self, results: &[Value; 2]) -> Fault {
        let condition = self.law.expect.as_ref().map_or("", |expect| expect.code().trim());
        let read = ["left", "right"].into_iter().zip(results).flat_map(|(side, result)| {
            let Value::Map(fields) = result else { return Vec::new() };
            let shown =
                fields.iter().filter(|(name, _)| condition.contains(&format!("{side}.{name}")));
            shown
                .map(|(name, value)| format!("{side}.{name} = {}", excerpt(&value.to_json())))
                .collect()
        });
        self.fault(
            "is not related as it should be to",
            [condition.to_owned(), read.collect::<Vec<_>>().join("\n")],
        )
    }
}

fn fields(output: &Output) -> impl Iterator<Item = (&'static str, Value)> {
    let fields = [
        ("status", Value::Int(output.status.into())),
        ("ok", output.is_ok().into()),
        ("text", output.text().into()),
    ];
    fields.into_iter().chain(Value::from_json(&output.stdout).map(|json| ("json", json)))
}
