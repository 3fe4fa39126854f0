//! Takes the counts back from a result's JSON.

use super::json::{BERNOULLI_NAMES, VERSION};
use super::{Cause, Completion, Group, KindRecord, LifeRecord, Reliability, Terms};
use crate::stats::Count;
use statewise_engine::Value;

type Read<T> = Result<T, String>;

/// Larger counts come from no run, and their sums could overflow.
const MOST_COUNTED: u64 = 1 << 56;

fn field<T>(map: &Value, key: &str, read: impl Fn(&Value) -> Option<T>) -> Read<T> {
    map.get(key).and_then(read).ok_or_else(|| format!("its `{key}` is missing or damaged"))
}

fn optional<T>(map: &Value, key: &str, read: impl Fn(&Value) -> Option<T>) -> Read<Option<T>> {
    field(map, key, |value| if *value == Value::Null { Some(None) } else { read(value).map(Some) })
}

fn list<T>(map: &Value, key: &str, read: impl Fn(&Value) -> Read<T>) -> Read<Vec<T>> {
    field(map, key, |value| match value {
        Value::List(items) => Some(items.iter().map(&read).collect()),
        _ => None,
    })?
}

fn counts(map: &Value, key: &str) -> Read<Vec<u64>> {
    list(map, key, |item| count(item).ok_or_else(|| format!("its `{key}` is damaged")))
}

fn whole(value: &Value) -> Option<u64> {
    if let Value::Int(number) = value { u64::try_from(*number).ok() } else { None }
}

fn count(value: &Value) -> Option<u64> {
    whole(value).filter(|count| *count <= MOST_COUNTED)
}

fn float(value: &Value) -> Option<f64> {
    if let Value::Float(number) = value { Some(*number) } else { whole(value).map(|n| n as f64) }
}

fn fraction(value: &Value) -> Option<f64> {
    float(value).filter(|number| (0.0..=1.0).contains(number))
}

fn fractions(value: &Value) -> Option<Vec<f64>> {
    if let Value::List(items) = value { items.iter().map(fraction).collect() } else { None }
}

fn text(value: &Value) -> Option<String> {
    if let Value::Text(text) = value { Some(text.clone()) } else { None }
}

fn flag(value: &Value) -> Option<bool> {
    if let Value::Bool(flag) = value { Some(*flag) } else { None }
}

impl Reliability {
    /// Reads a result to which [`Reliability::json_fields`] were added.
    pub fn from_json(result: &Value) -> Result<Reliability, String> {
        let json = result.get("reliability").ok_or("it is not the result of a reliability run")?;
        if field(json, "version", whole)? != VERSION {
            return Err("it was written by another version of statewise".into());
        }
        let life = json.get("life").filter(|life| **life != Value::Null);
        let reliability = Reliability {
            terms: terms(json)?,
            shards: counts(json, "shards")?,
            lacks_shards: field(json, "lacks_shards", flag)?,
            completion: completion(json)?,
            kinds: list(json, "kinds", kind)?,
            other_shares: optional(json, "other_shares", fractions)?,
            stray_failures: field(json, "stray_failures", count)?,
            groups: list(json, "groups", group)?,
            history: list(json, "history", point)?,
            life: life.map(life_record).transpose()?,
        };
        let is_consistent = reliability.is_consistent();
        is_consistent.then_some(reliability).ok_or_else(|| "its counts do not agree".into())
    }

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
            && self.history.iter().chain([&counts]).all(is_possible)
            && self.groups.iter().all(|group| group.counts.len() == kinds)
            && self.other_shares.as_ref().is_none_or(|shares| shares.len() == kinds)
            && self.life.is_some() == self.terms.life_test.is_some()
            && self.life.as_ref().is_none_or(has_its_runs)
    }
}

fn terms(json: &Value) -> Read<Terms> {
    Ok(Terms {
        profile: field(json, "profile", text)?,
        seed: field(json, "seed", whole)?,
        confidence: field(json, "confidence", fraction)?,
        failure_rate: optional(json, "failure_rate", fraction)?,
        planned_trials: field(json, "planned_trials", count)?,
        life_test: optional(json, "life_test", whole)?,
        stress: optional(json, "stress", float)?,
        shard_count: field(json, "shard_count", whole)?,
    })
}

fn completion(json: &Value) -> Read<Completion> {
    Ok(match field(json, "ending", text)?.as_str() {
        "complete" => Completion::Complete,
        "time" => Completion::Time,
        "out-of-reach" => Completion::OutOfReach(field(json, "estimated_seconds", whole)?),
        "interrupted" => Completion::Interrupted,
        _ => Completion::Broken(field(json, "error", text)?),
    })
}

fn kind(json: &Value) -> Read<KindRecord> {
    let finding = |value: &Value| {
        BERNOULLI_NAMES.iter().find(|(_, name)| *value == Value::from(*name)).map(|it| it.0)
    };
    Ok(KindRecord {
        name: field(json, "name", text)?,
        share: field(json, "share", fraction)?,
        trials: field(json, "trials", count)?,
        failures: field(json, "failures", count)?,
        dead_ends: field(json, "dead_ends", count)?,
        endless: field(json, "endless", count)?,
        narrowed: field(json, "narrowed", count)?,
        steps: field(json, "steps", count)?,
        bernoulli: field(json, "bernoulli", finding)?,
    })
}

fn group(json: &Value) -> Read<Group> {
    let cause = Cause {
        check: field(json, "check", text)?,
        op: optional(json, "op", text)?,
        state: optional(json, "design_state", text)?,
    };
    let is_confirmed = field(json, "confirmed", flag)?;
    Ok(Group { cause, counts: counts(json, "failures_by_kind")?, is_confirmed })
}

fn point(json: &Value) -> Read<Vec<Count>> {
    let pairs = counts(json, "trials_by_kind")?.into_iter().zip(counts(json, "failures_by_kind")?);
    Ok(pairs.map(|(trials, failures)| Count { trials, failures }).collect())
}

fn life_record(json: &Value) -> Read<LifeRecord> {
    Ok(LifeRecord {
        runs: field(json, "runs", count)?,
        finished: counts(json, "run_lengths")?,
        censored: counts(json, "censored")?,
    })
}
