//! Counts trials in the order of their indices.

use super::Settings;
use super::schedule::Schedule;
use crate::result::{Cause, Completion, KindRecord, LifeRecord, Terms};
use crate::stats::{BERNOULLI_LEVEL, FailureOrder, is_checkpoint};
use crate::trial::Plan;
use crate::{Profile, Reliability};
use statewise_engine::{Failure, Step, hash_of};
use std::collections::HashMap;

/// What became of one trial.
pub(super) struct Record {
    pub kind: usize,
    pub steps: u64,
    pub narrowed: bool,
    pub mishap: Option<Mishap>,
}

/// Why a trial counts against the bound.
pub(super) enum Mishap {
    Failed(Box<Sighting>),
    DeadEnd,
    Endless,
}

pub(super) struct Sighting {
    pub cause: Cause,
    /// Left out if an earlier trial had one that is no longer.
    pub example: Option<Example>,
}

pub(super) struct Example {
    /// The steps with their real values, to be replayed.
    pub steps: Vec<Step>,
    /// The failure as it may be shown.
    pub seen: Failure,
}

pub(super) struct Findings {
    pub reliability: Reliability,
    /// The shortest of each group.
    pub examples: HashMap<Cause, Example>,
    pub steps_to_failure: Option<u64>,
}

pub(super) struct Ledger {
    findings: Findings,
    /// By kind.
    orders: Vec<FailureOrder>,
    trials: u64,
    planned: u64,
    /// The trials before the current run of a life test.
    run_start: u64,
}

impl Ledger {
    pub(super) fn new(
        profile: &Profile,
        plan: &Plan,
        other_shares: Option<Vec<f64>>,
        schedule: &Schedule,
        settings: &Settings,
    ) -> Ledger {
        let kinds = profile.kinds.iter().zip(&plan.shares).map(|(kind, share)| KindRecord {
            name: kind.name.clone(),
            share: *share,
            ..KindRecord::default()
        });
        let reliability = Reliability {
            terms: Terms {
                profile: format!("{:016x}", hash_of(&profile.to_value().to_json())),
                seed: settings.seed,
                confidence: settings.confidence,
                failure_rate: settings.failure_rate,
                planned_trials: schedule.all,
                life_test: settings.life_test,
                stress: settings.stress,
                shard_count: settings.shard.count,
            },
            shards: vec![settings.shard.index],
            lacks_shards: false,
            completion: Completion::Complete,
            kinds: kinds.collect(),
            other_shares,
            stray_failures: 0,
            without_weight: Vec::new(),
            never_drawn: Vec::new(),
            groups: Vec::new(),
            history: Vec::new(),
            life: schedule.runs.map(|runs| LifeRecord { runs, ..LifeRecord::default() }),
        };
        Ledger {
            findings: Findings { reliability, examples: HashMap::new(), steps_to_failure: None },
            orders: vec![FailureOrder::default(); plan.kinds.len()],
            trials: 0,
            planned: schedule.len(),
            run_start: 0,
        }
    }

    fn has_every_run(&self) -> bool {
        self.findings.reliability.life.as_ref().is_some_and(LifeRecord::has_every_run)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.trials == self.planned || self.has_every_run()
    }

    /// Counts the next trial, unless a life test has ended before it.
    pub(super) fn count(&mut self, record: Record) {
        if self.has_every_run() {
            return;
        }
        self.trials += 1;
        let counts_against = record.mishap.is_some();
        let reliability = &mut self.findings.reliability;
        let kind = &mut reliability.kinds[record.kind];
        kind.trials += 1;
        kind.steps += record.steps;
        kind.narrowed += u64::from(record.narrowed);
        match record.mishap {
            None => {}
            Some(Mishap::DeadEnd) => kind.dead_ends += 1,
            Some(Mishap::Endless) => kind.endless += 1,
            Some(Mishap::Failed(sighting)) => {
                kind.failures += 1;
                self.findings.steps_to_failure.get_or_insert(reliability.steps());
                self.group(record.kind, *sighting);
            }
        }
        let reliability = &mut self.findings.reliability;
        if is_checkpoint(self.trials) {
            reliability.history.push(reliability.counts());
        }
        if counts_against && let Some(life) = &mut reliability.life {
            life.finished.push(self.trials - self.run_start);
            self.run_start = self.trials;
        }
        // The last trial of a life test is a failure by the rule, and not by chance.
        if !self.has_every_run() {
            self.orders[record.kind].record(counts_against);
        }
    }

    /// Takes a trial that follows one that was cut short. It can only count against the program.
    pub(super) fn note_stray(&mut self, record: Record) {
        if !self.has_every_run()
            && let Some(Mishap::Failed(sighting)) = record.mishap
        {
            self.findings.reliability.stray_failures += 1;
            self.group(record.kind, *sighting);
        }
    }

    fn group(&mut self, kind: usize, Sighting { cause, example }: Sighting) {
        let Findings { reliability, examples, .. } = &mut self.findings;
        let Some(group) = reliability.group_of(&cause) else { return };
        group.counts[kind] += 1;
        if let Some(example) = example
            && examples.get(&cause).is_none_or(|known| example.steps.len() < known.steps.len())
        {
            examples.insert(cause, example);
        }
    }

    pub(super) fn into_findings(mut self, stop: Completion) -> Findings {
        // A stop that comes after the last trial has cut nothing short.
        let completion = if self.is_complete() { Completion::Complete } else { stop };
        let reliability = &mut self.findings.reliability;
        reliability.completion = completion;
        let checks = self.orders.len() as f64 * reliability.terms.shard_count as f64;
        for (kind, order) in reliability.kinds.iter_mut().zip(&self.orders) {
            kind.bernoulli = order.check(BERNOULLI_LEVEL / checks);
        }
        if !is_checkpoint(self.trials) {
            reliability.history.push(reliability.counts());
        }
        if let Some(life) = &mut reliability.life {
            life.censored.extend(Some(self.trials - self.run_start).filter(|length| *length > 0));
        }
        reliability.rank_groups();
        self.findings
    }
}
