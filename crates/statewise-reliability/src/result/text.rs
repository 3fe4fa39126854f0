//! The result for people.

use super::figures::Basis;
use super::{Completion, KindRecord, LifeRecord, Reliability};
use crate::Interval;
use crate::stats::{BERNOULLI_LEVEL, Bernoulli};
use crate::trial::MOST_STEPS;
use crate::wording::{listed, one_in, percent, quoted, rate_at_most, roughly, short};
use statewise_engine::{counted, grouped};
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};
use std::time::Duration;

/// More groups than this are only counted.
const MOST_LISTED: usize = 20;

impl fmt::Display for Reliability {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.write_counts(f)?;
        self.write_claim(f)?;
        self.write_details(f)?;
        self.write_limits(f)
    }
}

/// One part of the text.
struct Part<'a>(&'a Reliability, fn(&Reliability, &mut Formatter) -> fmt::Result);

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.1(self.0, f)
    }
}

impl Reliability {
    /// Three parts of its text: what was run, the claim, and what the claim rests on.
    pub fn statements(&self) -> [String; 3] {
        [Self::write_counts, Self::write_claim, Self::write_limits]
            .map(|write| Part(self, write).to_string())
    }

    /// The rest of its text, in paragraphs: the life test, the kinds of use and the failures.
    pub fn details(&self) -> String {
        Part(self, Self::write_details).to_string()
    }

    fn write_details(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(life) = &self.life {
            self.write_life(life, f)?;
        }
        self.write_kinds(f)?;
        self.write_groups(f)?;
        self.kinds.iter().try_for_each(|kind| write_caveats(kind, f))
    }

    fn write_counts(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(factor) = self.terms.stress {
            writeln!(f, "Under stress, with a safety factor of {factor}: no figure for real use.")?;
        }
        let (trials, steps) = (counted(self.trials(), "trial"), counted(self.steps(), "step"));
        write!(f, "{trials} with {steps}: {} failed", grouped(self.failed_trials()))?;
        match self.unfinished_trials() {
            0 => writeln!(f, ".")?,
            unfinished => writeln!(f, ", {} unfinished.", grouped(unfinished))?,
        }
        let (count, planned) =
            (self.terms.shard_count, counted(self.terms.planned_trials, "trial"));
        if let ([shard], 2.., false) = (&self.shards[..], count, self.lacks_shards) {
            writeln!(f, "This is shard {shard}/{count} alone. Merge all for the run's result.")?;
        }
        match &self.completion {
            Completion::Complete => Ok(()),
            Completion::Time => writeln!(f, "The time ran out before the run's {planned} did."),
            Completion::OutOfReach(seconds) => writeln!(
                f,
                "Out of reach: the target needs {planned}, or about {} here. \
                 Allow more time, add jobs or shards, or lower the target.",
                roughly(Duration::from_secs(*seconds))
            ),
            Completion::Broken(_) => writeln!(f, "An error in the test ended the run."),
            Completion::Interrupted => writeln!(f, "The run was interrupted."),
        }
    }

    fn write_claim(&self, f: &mut Formatter) -> fmt::Result {
        let confidence = percent(self.terms.confidence);
        let below = |bound: f64| match bound {
            ..=0.1 => format!("below {} ({})", rate_at_most(bound), one_in(bound)),
            _ => format!("at most {}", rate_at_most(bound)),
        };
        if let Some(bound) = self.upper_bound().map(below) {
            writeln!(
                f,
                "With {confidence} confidence, the share of sequences that fail is {bound}."
            )?;
        } else if let Some(bound) = self.bound_so_far().map(below) {
            writeln!(f, "So far, with {confidence} confidence, the share that fail is {bound}.")?;
            writeln!(
                f,
                "That is a wider bound than a planned end gives, as it holds at any stop."
            )?;
        } else if self.lacks_shards {
            writeln!(f, "No bound is given, as that takes every shard.")?;
        } else {
            writeln!(f, "No bound is given.")?;
        }
        if let Some((target, is_shown)) = self.terms.failure_rate.zip(self.is_target_shown()) {
            writeln!(
                f,
                "The target of {target:e} is {}shown.",
                if is_shown { "" } else { "not " }
            )?;
        }
        Ok(())
    }

    fn write_life(&self, record: &LifeRecord, f: &mut Formatter) -> fmt::Result {
        let (finished, censored) = (record.finished.len() as u64, record.censored.len() as u64);
        let [runs, failed, unbegun] = [record.runs, finished, record.runs - finished - censored];
        writeln!(
            f,
            "\nLife test of {}: {failed} ended, {censored} censored, {unbegun} not begun.",
            counted(runs, "run")
        )?;
        if let Some(life) = self.life() {
            let confidence = percent(self.terms.confidence);
            writeln!(f, "  MTTF in trials, at {confidence}: {}", interval(life.mttf))?;
            if finished > 0 {
                writeln!(f, "  Median run, at {confidence}: {}", interval(life.median))?;
            }
        }
        let mut by_octave = BTreeMap::new();
        for length in &record.finished {
            *by_octave.entry(length.max(&1).ilog2()).or_insert(0) += 1;
        }
        for (octave, runs) in by_octave {
            let lengths = match octave {
                0 => "1 trial".to_owned(),
                _ => format!("{} to {} trials", grouped(1 << octave), grouped((2 << octave) - 1)),
            };
            writeln!(f, "  {lengths:>26}: {}", counted(runs, "run"))?;
        }
        Ok(())
    }

    fn write_kinds(&self, f: &mut Formatter) -> fmt::Result {
        if self.kinds.len() == 1 {
            return Ok(());
        }
        writeln!(f, "\nBy kind of use:")?;
        for kind in &self.kinds {
            let (name, share) = (quoted(&kind.name), percent(kind.share));
            let (failed, trials) = (grouped(kind.failures), grouped(kind.trials));
            write!(f, "  {name} ({share}): {failed} of {trials} failed")?;
            if let unfinished @ 1.. = kind.dead_ends + kind.endless {
                write!(f, ", {} unfinished", grouped(unfinished))?;
            }
            match self.bound_of_kind(kind) {
                Some(bound) => writeln!(f, "; bound {}", rate_at_most(bound))?,
                None => writeln!(f)?,
            }
        }
        let asked = self.other_shares.iter().flatten().map(|share| percent(*share));
        let asked = format!("with the shares {}", asked.collect::<Vec<_>>().join(", "));
        let others = [
            (asked.as_str(), self.other_shares_bound()),
            ("with equal shares", self.bound_with_equal_shares()),
            ("with the worst shares", self.worst_case_bound()),
        ];
        let mut known = others.into_iter().filter_map(|(shares, bound)| Some((shares, bound?)));
        known.try_for_each(|(shares, bound)| {
            writeln!(f, "  {shares}: bound {}", rate_at_most(bound))
        })
    }

    fn write_groups(&self, f: &mut Formatter) -> fmt::Result {
        if self.groups.is_empty() {
            return Ok(());
        }
        writeln!(f, "\nFailures, by the estimated share of sequences that meet them:")?;
        let mut others = self.failed_trials();
        for group in self.groups.iter().take(MOST_LISTED) {
            let (cause, count) = (&group.cause, group.counts.iter().sum());
            others = others.saturating_sub(count);
            write!(f, "  {:.1e}: {}", self.rate_of(group), quoted(&cause.check))?;
            cause.op.iter().try_for_each(|op| write!(f, " on {}", quoted(op)))?;
            cause.state.iter().try_for_each(|state| write!(f, " in {}", quoted(state)))?;
            let caveat = if group.is_confirmed { "" } else { "; unconfirmed, and counted anyway" };
            writeln!(f, " ({}{caveat})", counted(count, "trial"))?;
        }
        if others > 0 {
            writeln!(f, "  and others, in {}", counted(others, "trial"))?;
        }
        Ok(())
    }

    fn write_limits(&self, f: &mut Formatter) -> fmt::Result {
        if self.basis() == Basis::Nothing {
            return Ok(());
        }
        self.write_assumptions(f)?;
        if !self.without_weight.is_empty() {
            let ops = listed(&self.without_weight);
            writeln!(f, "The figures say nothing about {ops}, which the profile leaves out.")?;
        }
        if !self.never_drawn.is_empty() {
            let ops = listed(&self.never_drawn);
            writeln!(f, "Warning: the profile gives weight to {ops}, which never ran,")?;
            writeln!(f, "being too rare for so few trials, or not allowed where it has weight.")?;
        }
        Ok(())
    }

    fn write_assumptions(&self, f: &mut Formatter) -> fmt::Result {
        let usage = match self.terms.stress {
            Some(_) => "the profile's extremes",
            None => "real use being like the profile",
        };
        writeln!(f, "\nThis rests on {usage}, on the checks noticing what goes wrong,")?;
        writeln!(f, "and on each trial being independent of the ones before its reset.")?;
        let is_untested = |kind: &&KindRecord| kind.bernoulli == Bernoulli::Untested;
        let untested: Vec<_> = self.kinds.iter().filter(is_untested).map(|it| &it.name).collect();
        let too_few = "too few trials failed, or too few passed";
        if untested.len() == self.kinds.len() {
            return writeln!(f, "Independence could not be tested: {too_few}.");
        }
        writeln!(
            f,
            "A test at the {BERNOULLI_LEVEL} level found no drift or clustering of failures."
        )?;
        if !untested.is_empty() {
            writeln!(f, "That could not be tested for {}: {too_few}.", listed(untested))?;
        }
        Ok(())
    }
}

fn interval(Interval { estimate, lower, upper }: Interval) -> String {
    let show = |number: f64, round: fn(f64) -> f64| match number {
        ..100.0 => short(round(number * 100.0) / 100.0, 2),
        _ => grouped(round(number) as u64),
    };
    let limits = match upper {
        Some(upper) => format!("from {} to {}", show(lower, f64::floor), show(upper, f64::ceil)),
        None => format!("at least {}", show(lower, f64::floor)),
    };
    match estimate {
        Some(estimate) => format!("{limits}, estimated at {}", show(estimate, f64::round)),
        None => limits,
    }
}

fn write_caveats(kind: &KindRecord, f: &mut Formatter) -> fmt::Result {
    let name = quoted(&kind.name);
    let mut note = |count: u64, what: &str| match count {
        0 => Ok(()),
        _ => writeln!(f, "\nIn {} of {name}, {what}", counted(count, "trial")),
    };
    note(
        kind.dead_ends,
        "no operation of the profile could run. They count against the bound.\n\
         If use really ends there, say so with `until` or `dead_end: finish`; a trial with no step never passes.",
    )?;
    let steps = counted(MOST_STEPS, "step");
    note(kind.endless, &format!("{steps} did not reach `until`. They count against the bound."))?;
    note(kind.narrowed, "some values of arguments were not allowed, and were left out.")?;
    let pattern = match kind.bernoulli {
        Bernoulli::Drift => "become more or less common as the trials go on",
        Bernoulli::Clustering => "come in clusters or at regular distances",
        Bernoulli::Untested | Bernoulli::Plausible => return Ok(()),
    };
    writeln!(f, "\nThe failures of {name} {pattern},")?;
    writeln!(f, "so the trials are not independent. A reset may be leaving some state behind.")
}
