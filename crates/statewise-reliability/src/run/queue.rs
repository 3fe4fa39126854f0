//! Hands out blocks of trials to the jobs, and passes their records to the ledger in index order.
//!
//! The order makes the result the same for any number of jobs. It also keeps quick trials from
//! being counted while a slow one before them, which may be likelier to fail, is still running.

use super::Settings;
use super::ledger::{Findings, Ledger, Record};
use super::pilot::Pilot;
use super::schedule::Schedule;
use crate::result::Completion;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Each job may be this many blocks ahead of a slow trial, which bounds the memory.
const MOST_BLOCKS_AHEAD: usize = 64;

pub(super) struct Queue<'a> {
    state: Mutex<State<'a>>,
    has_room: Condvar,
    is_closed: AtomicBool,
    most_waiting: usize,
    pub deadline: Option<Duration>,
}

struct State<'a> {
    ledger: Ledger,
    pilot: Pilot<'a>,
    unclaimed: Range<u64>,
    /// The index of the next trial to be counted.
    due: u64,
    /// Blocks that came before their turn, by their first index.
    waiting: BTreeMap<u64, Vec<Record>>,
    finished: u64,
    stop: Completion,
}

impl<'a> Queue<'a> {
    pub(super) fn new(
        ledger: Ledger,
        pilot: Pilot<'a>,
        schedule: &Schedule,
        settings: &Settings,
    ) -> Self {
        Queue {
            deadline: settings.time.map(|time| pilot.began().saturating_add(time)),
            has_room: Condvar::new(),
            is_closed: AtomicBool::new(ledger.is_complete()),
            most_waiting: MOST_BLOCKS_AHEAD * settings.jobs,
            state: Mutex::new(State {
                ledger,
                pilot,
                unclaimed: schedule.indices.clone(),
                due: schedule.indices.start,
                waiting: BTreeMap::new(),
                finished: 0,
                stop: Completion::Complete,
            }),
        }
    }

    /// A panic is passed on when its job is joined, so a poisoned lock need not raise another.
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    /// The indices of up to `size` trials to run next.
    pub(super) fn claim(&self, size: u64) -> Option<Range<u64>> {
        let is_full =
            |state: &mut State| state.waiting.len() >= self.most_waiting && !self.is_closed();
        let waited = self.has_room.wait_while(self.lock(), is_full);
        let unclaimed = &mut waited.unwrap_or_else(PoisonError::into_inner).unclaimed;
        let block = unclaimed.start..unclaimed.end.min(unclaimed.start + size);
        unclaimed.start = block.end;
        (!block.is_empty() && !self.is_closed()).then_some(block)
    }

    /// Takes the records of the block that begins at `first`, as far as it has run.
    pub(super) fn hand_in(&self, first: u64, records: Vec<Record>, now: Duration) {
        let state = &mut *self.lock();
        state.finished += records.len() as u64;
        state.waiting.insert(first, records);
        while let Some(records) = state.waiting.remove(&state.due) {
            state.due += records.len() as u64;
            records.into_iter().for_each(|record| state.ledger.count(record));
        }
        if state.ledger.is_complete() {
            self.close_locked(state, Completion::Complete);
        } else if !self.is_closed()
            && let Some(refusal) = state.pilot.observe(state.finished, now)
        {
            self.close_locked(state, refusal);
        }
        self.has_room.notify_all();
    }

    /// Makes every job stop.
    pub(super) fn close(&self, reason: Completion) {
        self.close_locked(&mut self.lock(), reason);
    }

    fn close_locked(&self, state: &mut State, reason: Completion) {
        state.stop = reason.max(state.stop.clone());
        self.is_closed.store(true, Relaxed);
        self.has_room.notify_all();
    }

    /// Without this, the other jobs would wait for ever for the block of one that panics.
    pub(super) fn closing_on_panic(&self) -> impl Drop {
        struct Guard<'q, 'a>(&'q Queue<'a>);
        impl Drop for Guard<'_, '_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.close(Completion::Interrupted);
                }
            }
        }
        Guard(self)
    }

    pub(super) fn into_findings(self) -> Findings {
        let State { mut ledger, waiting, stop, .. } =
            self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        waiting.into_values().flatten().for_each(|record| ledger.note_stray(record));
        ledger.into_findings(stop)
    }
}
