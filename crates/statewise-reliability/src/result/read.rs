//! Takes the counts back from a result's JSON.

use super::json::BERNOULLI_NAMES;
use super::{Cause, Completion, Group, KindRecord, LifeRecord, MOST_RUNS, Reliability, Terms};
use crate::stats::{Bernoulli, Count};
use statewise_engine::Value;
use statewise_store::fields::{Damage, Field, Read, Wide, get, needs};

struct Share(f64);
/// A confidence or a target, neither of which can be 0 or 1.
struct Chance(f64);
struct Runs(u64);
struct Checkpoint(Vec<Count>);

/// Reads the field `reliability` of [`Reliability::json_fields`].
impl Field for Reliability {
    fn read(json: &Value) -> Read<Self> {
        let shares = |shares: Vec<Share>| shares.into_iter().map(|Share(it)| it).collect();
        let history: Vec<Checkpoint> = get(json, "history")?;
        let reliability = Reliability {
            terms: Terms::read(json)?,
            shards: get(json, "shards")?,
            lacks_shards: get(json, "lacks_shards")?,
            completion: Completion::read(json)?,
            kinds: get(json, "kinds")?,
            other_shares: get::<Option<_>>(json, "other_shares")?.map(shares),
            stray_failures: get(json, "stray_failures")?,
            without_weight: get(json, "without_weight")?,
            never_drawn: get(json, "never_drawn")?,
            groups: get(json, "groups")?,
            history: history.into_iter().map(|Checkpoint(counts)| counts).collect(),
            life: get(json, "life")?,
        };
        let is_consistent = reliability.is_consistent();
        is_consistent.then_some(reliability).ok_or_else(|| Damage::new("the counts do not agree"))
    }
}

impl Reliability {
    fn is_consistent(&self) -> bool {
        let (kinds, counts) = (self.kinds.len(), self.counts());
        let failures = counts.iter().copied().sum::<Count>().failures;
        let is_possible = |counts: &Vec<Count>| {
            counts.len() == kinds && counts.iter().all(|count| count.failures <= count.trials)
        };
        let has_its_runs = |life: &LifeRecord| {
            life.finished.len() as u64 == failures
                && Some(life.runs) <= self.terms.life_test
                && failures + life.censored.len() as u64 <= life.runs
        };
        kinds > 0
            && !self.shards.is_empty()
            && self.shards.iter().all(|shard| (1..=self.terms.shard_count).contains(shard))
            && self.trials() <= self.terms.planned_trials
            && self.history.iter().chain([&counts]).all(is_possible)
            && self.groups.iter().all(|group| group.counts.len() == kinds)
            && self.other_shares.as_ref().is_none_or(|shares| shares.len() == kinds)
            && self.life.is_some() == self.terms.life_test.is_some()
            && self.life.as_ref().is_none_or(has_its_runs)
    }
}

impl Field for Share {
    fn read(value: &Value) -> Read<Self> {
        match f64::read(value)? {
            share @ 0.0..=1.0 => Ok(Share(share)),
            _ => needs("a number from 0 to 1"),
        }
    }
}

impl Field for Chance {
    fn read(value: &Value) -> Read<Self> {
        match f64::read(value)? {
            chance if chance > 0.0 && chance < 1.0 => Ok(Chance(chance)),
            _ => needs("a number between 0 and 1"),
        }
    }
}

impl Field for Runs {
    fn read(value: &Value) -> Read<Self> {
        match u64::read(value)? {
            runs @ ..=MOST_RUNS => Ok(Runs(runs)),
            _ => needs("a smaller number of runs"),
        }
    }
}

impl Field for Terms {
    fn read(json: &Value) -> Read<Self> {
        Ok(Terms {
            profile: get(json, "profile")?,
            seed: get::<Wide>(json, "seed")?.0,
            confidence: get::<Chance>(json, "confidence")?.0,
            failure_rate: get::<Option<_>>(json, "failure_rate")?.map(|Chance(rate)| rate),
            planned_trials: get(json, "planned_trials")?,
            life_test: get::<Option<_>>(json, "life_test")?.map(|Runs(runs)| runs),
            stress: get(json, "stress")?,
            shard_count: get(json, "shard_count")?,
        })
    }
}

impl Field for Completion {
    fn read(json: &Value) -> Read<Self> {
        Ok(match get::<String>(json, "ending")?.as_str() {
            "complete" => Completion::Complete,
            "time" => Completion::Time,
            "out-of-reach" => Completion::OutOfReach(get::<Wide>(json, "estimated_seconds")?.0),
            "error" => Completion::Broken(get(json, "error")?),
            "interrupted" => Completion::Interrupted,
            other => {
                return Err(Damage::new(format!("there is no ending {other:?}")).within("ending"));
            }
        })
    }
}

impl Field for KindRecord {
    fn read(json: &Value) -> Read<Self> {
        Ok(KindRecord {
            name: get(json, "name")?,
            share: get::<Share>(json, "share")?.0,
            trials: get(json, "trials")?,
            failures: get(json, "failures")?,
            dead_ends: get(json, "dead_ends")?,
            endless: get(json, "endless")?,
            narrowed: get(json, "narrowed")?,
            steps: get(json, "steps")?,
            bernoulli: get(json, "bernoulli")?,
        })
    }
}

impl Field for Bernoulli {
    fn read(value: &Value) -> Read<Self> {
        let name = String::read(value)?;
        let finding = BERNOULLI_NAMES.iter().find(|(_, known)| *known == name).map(|it| it.0);
        finding.ok_or_else(|| Damage::new(format!("there is no finding {name:?}")))
    }
}

impl Field for Group {
    fn read(json: &Value) -> Read<Self> {
        let cause = Cause {
            check: get(json, "check")?,
            op: get(json, "op")?,
            state: get(json, "design_state")?,
        };
        let counts = get(json, "failures_by_kind")?;
        Ok(Group { cause, counts, is_confirmed: get(json, "confirmed")? })
    }
}

impl Field for Checkpoint {
    fn read(json: &Value) -> Read<Self> {
        let trials: Vec<u64> = get(json, "trials_by_kind")?;
        let pairs = trials.into_iter().zip(get::<Vec<_>>(json, "failures_by_kind")?);
        Ok(Checkpoint(pairs.map(|(trials, failures)| Count { trials, failures }).collect()))
    }
}

impl Field for LifeRecord {
    fn read(json: &Value) -> Read<Self> {
        Ok(LifeRecord {
            runs: get(json, "runs")?,
            finished: get(json, "run_lengths")?,
            censored: get(json, "censored")?,
        })
    }
}
