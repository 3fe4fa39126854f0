//! The result as JSON. `read` takes the counts back, and ignores the figures.

use super::{Completion, Group, KindRecord, LifeRecord, Reliability, Terms};
use crate::Interval;
use crate::stats::{Bernoulli, Count};
use statewise_engine::Value;

pub(super) const BERNOULLI_NAMES: [(Bernoulli, &str); 4] = [
    (Bernoulli::Untested, "untested"),
    (Bernoulli::Plausible, "plausible"),
    (Bernoulli::Clustering, "clustering"),
    (Bernoulli::Drift, "drift"),
];

fn float(number: impl Into<Option<f64>>) -> Value {
    number.into().map(Value::Float).into()
}

fn floats(numbers: &[f64]) -> Value {
    numbers.iter().copied().map(Value::Float).collect()
}

fn wholes(numbers: &[u64]) -> Value {
    numbers.iter().copied().collect()
}

fn bernoulli(finding: Bernoulli) -> Value {
    BERNOULLI_NAMES.iter().find(|(known, _)| *known == finding).map(|(_, name)| *name).into()
}

fn interval(interval: Interval) -> Value {
    Value::map([
        ("estimate", float(interval.estimate)),
        ("lower", float(interval.lower)),
        ("upper", float(interval.upper)),
    ])
}

impl Terms {
    pub(super) fn fields(&self) -> [(&'static str, Value); 8] {
        [
            ("profile", (&self.profile).into()),
            ("seed", self.seed.into()),
            ("confidence", float(self.confidence)),
            ("failure_rate", float(self.failure_rate)),
            ("planned_trials", self.planned_trials.into()),
            ("life_test", self.life_test.into()),
            ("stress", float(self.stress)),
            ("shard_count", self.shard_count.into()),
        ]
    }
}

impl Completion {
    fn fields(&self) -> Vec<(&'static str, Value)> {
        let (name, detail) = match self {
            Completion::Complete => ("complete", None),
            Completion::Time => ("time", None),
            Completion::OutOfReach(time) => {
                ("out-of-reach", Some(("estimated_seconds", (*time).into())))
            }
            Completion::Broken(error) => ("error", Some(("error", error.into()))),
            Completion::Interrupted => ("interrupted", None),
        };
        [("ending", name.into())].into_iter().chain(detail).collect()
    }
}

impl Reliability {
    /// The fields to add to a result: `trials`, `upper_bound` and `reliability`.
    pub fn json_fields(&self) -> Vec<(&'static str, Value)> {
        let mut fields = Vec::from(self.terms.fields());
        fields.extend(self.completion.fields());
        fields.extend([
            ("shards", wholes(&self.shards)),
            ("lacks_shards", self.lacks_shards.into()),
            ("describes_real_use", self.describes_real_use().into()),
            ("target_shown", self.is_target_shown().into()),
            ("failed_trials", self.failed_trials().into()),
            ("unfinished_trials", self.unfinished_trials().into()),
            ("stray_failures", self.stray_failures.into()),
            ("without_weight", self.without_weight.iter().collect()),
            ("never_drawn", self.never_drawn.iter().collect()),
            ("bound_so_far", float(self.bound_so_far())),
            ("other_shares", self.other_shares.as_deref().map(floats).into()),
            ("other_shares_bound", float(self.other_shares_bound())),
            ("equal_shares_bound", float(self.bound_with_equal_shares())),
            ("worst_case_bound", float(self.worst_case_bound())),
            ("bernoulli", bernoulli(self.bernoulli())),
            ("kinds", self.kinds.iter().map(|kind| self.kind_json(kind)).collect()),
            ("groups", self.groups.iter().map(|group| self.group_json(group)).collect()),
            ("history", self.history_json()),
            ("life", self.life.as_ref().map(|life| self.life_json(life)).into()),
        ]);
        vec![
            ("trials", self.trials().into()),
            ("upper_bound", float(self.upper_bound())),
            ("reliability", Value::map(fields)),
        ]
    }

    fn kind_json(&self, kind: &KindRecord) -> Value {
        Value::map([
            ("name", (&kind.name).into()),
            ("share", float(kind.share)),
            ("trials", kind.trials.into()),
            ("failures", kind.failures.into()),
            ("dead_ends", kind.dead_ends.into()),
            ("endless", kind.endless.into()),
            ("narrowed", kind.narrowed.into()),
            ("steps", kind.steps.into()),
            ("bernoulli", bernoulli(kind.bernoulli)),
            ("upper_bound", float(self.bound_of_kind(kind))),
        ])
    }

    fn group_json(&self, group: &Group) -> Value {
        Value::map([
            ("check", (&group.cause.check).into()),
            ("op", group.cause.op.as_ref().into()),
            ("design_state", group.cause.state.as_ref().into()),
            ("failures_by_kind", wholes(&group.counts)),
            ("estimated_rate", float(self.rate_of(group))),
            ("confirmed", group.is_confirmed.into()),
        ])
    }

    fn history_json(&self) -> Value {
        let point = |((trials, bound), counts): ((u64, Option<f64>), &Vec<Count>)| {
            Value::map([
                ("trials", trials.into()),
                ("upper_bound", float(bound)),
                ("trials_by_kind", counts.iter().map(|count| count.trials).collect()),
                ("failures_by_kind", counts.iter().map(|count| count.failures).collect()),
            ])
        };
        self.history().zip(&self.history).map(point).collect()
    }

    fn life_json(&self, record: &LifeRecord) -> Value {
        let life = self.life();
        Value::map([
            ("runs", record.runs.into()),
            ("run_lengths", wholes(&record.finished)),
            ("censored", wholes(&record.censored)),
            ("mttf", life.map(|life| interval(life.mttf)).into()),
            ("median", life.map(|life| interval(life.median)).into()),
        ])
    }
}
