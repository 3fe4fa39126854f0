//! Keeps a job within its budget and in step with the other jobs.
//!
//! Jobs meet after fixed amounts of work, never after an amount of time, and read each other's
//! notes in job order. That is what makes a run with several jobs repeatable.

use crate::runner::Kind;
use crate::search::Witness;
use crate::{Ending, Host, Progress, Settings, Tally};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// Rounds grow with the run, so that finishing one after a failure wastes a small share of it.
const ROUND_SHARE: u64 = 8;
const ROUND_STEPS: std::ops::RangeInclusive<u64> = 4..=256;

/// Reading the clock costs as much as a cheap step, so quick steps share a reading.
const MOST_STEPS_A_READING: u64 = 512;
const READING_INTERVAL: Duration = Duration::from_millis(1);

/// The search is saturated after this many recalled steps in a row.
const SATURATION: u64 = 100_000;

/// What a job tells the others at the end of a round.
#[derive(Clone, Default)]
struct Note {
    steps: u64,
    witnesses: Vec<Witness>,
    /// A failure that the job has met and offers to shrink.
    claim: Option<Kind>,
    /// Failures that it has dealt with.
    known: Vec<Kind>,
    ends_run: Option<Ending>,
}

/// One job's channels to and from each job, itself included.
pub(crate) struct Link(Vec<Sender<Note>>, Vec<Receiver<Note>>);

impl Link {
    pub(crate) fn between(jobs: usize) -> Vec<Link> {
        let mut links: Vec<_> = (0..jobs).map(|_| Link(Vec::new(), Vec::new())).collect();
        for from in 0..jobs {
            for to in 0..jobs {
                let (sender, receiver) = channel();
                links[from].0.push(sender);
                links[to].1.push(receiver);
            }
        }
        links
    }
}

pub(crate) struct Pace<'a> {
    pub host: &'a dyn Host,
    pub job: usize,
    /// The effort at which [`Pace::check`] is next due.
    pub due: u64,
    /// Witnesses for the other jobs, and from them.
    pub outbox: Vec<Witness>,
    pub inbox: Vec<Witness>,
    /// Failures that some job has taken on.
    pub known: Vec<Kind>,
    /// The steps of all jobs when the first failure was met.
    pub steps_to_failure: Option<u64>,
    /// The steps and the states so far, each time that the steps have grown by an eighth.
    pub discovery: Vec<(u64, usize)>,
    pub settings: &'a Settings,
    link: Link,
    steps_by_job: Vec<u64>,
    budget: u64,
    began: Option<Duration>,
    round_end: u64,
    stride: u64,
    last_reading: Duration,
    /// The steps really run, and those recalled, when the former last grew.
    last_real: (u64, u64),
}

impl<'a> Pace<'a> {
    pub(crate) fn new(job: usize, link: Link, settings: &'a Settings, host: &'a dyn Host) -> Self {
        let jobs = settings.jobs as u64;
        let share = |steps: u64| steps / jobs + u64::from((job as u64) < steps % jobs);
        Pace {
            host,
            job,
            due: 0,
            outbox: Vec::new(),
            inbox: Vec::new(),
            known: Vec::new(),
            steps_to_failure: None,
            discovery: Vec::new(),
            settings,
            link,
            steps_by_job: vec![0; settings.jobs],
            budget: settings.steps.map_or(u64::MAX, share),
            began: None,
            round_end: 0,
            stride: 1,
            last_reading: Duration::ZERO,
            last_real: (0, 0),
        }
    }

    /// For a job that is the only one.
    pub(crate) fn alone(settings: &'a Settings, host: &'a dyn Host) -> Self {
        Pace::new(0, Link::between(1).remove(0), settings, host)
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.settings.jobs > 1
    }

    /// Says why the search must end, if it must.
    pub(crate) fn check(&mut self, tally: &Tally, progress: Progress) -> Result<(), Ending> {
        if tally.effort >= self.round_end {
            self.meet(tally, None)?;
        }
        let now = self.host.elapsed();
        // The budget is the search's, so what the scenarios took before it does not count.
        let began = *self.began.get_or_insert_with(|| {
            self.budget = self.budget.saturating_add(tally.steps);
            now
        });
        self.host.progress(self.job, progress);
        if progress.states > 0
            && self.discovery.last().is_none_or(|(steps, _)| progress.steps > steps + steps / 8)
        {
            self.discovery.push((progress.steps, progress.states));
        }
        if self.host.interrupted() {
            return Err(Ending::Interrupted);
        } else if tally.steps >= self.budget {
            return Err(Ending::Steps);
        } else if self.settings.time.is_some_and(|limit| now - began >= limit) {
            return Err(Ending::Time);
        }
        let quick = now.saturating_sub(self.last_reading) < READING_INTERVAL;
        self.stride = if quick { (self.stride * 2).min(MOST_STEPS_A_READING) } else { 1 };
        self.last_reading = now;
        // With recalled steps about, a stride in effort would span too many of them.
        let steps = if tally.recalled > 0 { 1 } else { self.stride.min(self.budget - tally.steps) };
        self.due = self.round_end.min(tally.effort + (steps - 1) * Tally::STEP + 1);
        Ok(())
    }

    /// What is left of the budget of steps, if there is one.
    pub(crate) fn steps_left(&self, tally: &Tally) -> Option<u64> {
        self.settings.steps.map(|_| self.budget.saturating_sub(tally.steps))
    }

    /// Keeps `steps` that have just run from counting against the budget.
    pub(crate) fn excuse(&mut self, steps: u64) {
        self.budget = self.budget.saturating_add(steps);
    }

    /// Whether the search has long stopped running the program. Asked between sequences.
    pub(crate) fn is_saturated(&mut self, tally: &Tally) -> bool {
        if tally.steps > self.last_real.0 {
            self.last_real = (tally.steps, tally.recalled);
        }
        tally.recalled - self.last_real.1 > SATURATION
    }

    /// Ends the round with a claim to a failure, and says whether this job is to shrink it.
    pub(crate) fn claim(&mut self, tally: &Tally, kind: Kind) -> Result<bool, Ending> {
        self.meet(tally, Some(kind))
    }

    fn meet(&mut self, tally: &Tally, claim: Option<Kind>) -> Result<bool, Ending> {
        let round = (tally.steps / ROUND_SHARE).clamp(*ROUND_STEPS.start(), *ROUND_STEPS.end());
        self.round_end =
            if self.is_shared() { tally.effort + round * Tally::STEP } else { u64::MAX };
        self.due = 0;
        let claims_one = claim.is_some();
        let witnesses = std::mem::take(&mut self.outbox);
        self.tell(Note {
            steps: tally.steps,
            witnesses,
            claim,
            known: self.known.clone(),
            ends_run: None,
        });

        let (mut claims, mut over) = (Vec::new(), false);
        for (job, receiver) in self.link.1.iter().enumerate() {
            // A job that has left has nothing more to say.
            let Ok(note) = receiver.recv() else { continue };
            self.steps_by_job[job] = note.steps;
            // A failure that another job's sweep did not meet must still be looked into.
            over |= note
                .ends_run
                .is_some_and(|ending| !(claims_one && matches!(ending, Ending::Exhausted(_))));
            claims.extend(note.claim.map(|kind| (job, kind)));
            for kind in note.known {
                if !self.known.contains(&kind) {
                    self.known.push(kind);
                }
            }
            if job != self.job {
                self.inbox.extend(note.witnesses);
            }
        }
        if over {
            return Err(Ending::Saturated);
        }
        claims.retain(|(_, kind)| !self.known.contains(kind));
        if !claims.is_empty() {
            self.steps_to_failure.get_or_insert(self.steps_by_job.iter().sum());
        }
        if !self.settings.keep_going {
            claims.truncate(1);
        }
        let won = |(job, kind): &(usize, Kind)| {
            claims.iter().find(|(_, k)| k == kind).is_some_and(|(first, _)| first == job)
        };
        let mine = claims.iter().any(|claim| claim.0 == self.job && won(claim));
        // The others wait for the claimant, which may yet find that a snapshot misled it.
        if !mine && !claims.is_empty() && !self.settings.keep_going {
            return self.meet(tally, None);
        }
        Ok(mine)
    }

    /// Makes every other job end at its next meeting.
    pub(crate) fn end_run(&mut self, steps: u64, ending: &Ending) {
        self.tell(Note { steps, ends_run: Some(ending.clone()), ..Note::default() });
    }

    /// Makes the next check a meeting, for jobs that are waiting on this one.
    pub(crate) fn end_round(&mut self) {
        (self.round_end, self.due) = (0, 0);
    }

    fn tell(&self, note: Note) {
        for sender in &self.link.0 {
            // A job that has left no longer listens.
            let _ = sender.send(note.clone());
        }
    }
}
