//! Lets another thread notice code that QuickJS cannot stop. QuickJS reads the clock only between
//! calls and turns of a loop, and one built-in function such as `join` can take hours.

use super::engine::overdue;
use crate::{Model, ModelError, Place};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// How often [`look_for_stall`] must be called. It counts looks, so a suspended process has not stalled.
pub const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// Twice the time limit, so that QuickJS has the first chance.
const MOST_LOOKS: u32 = 16;

const IDLE: u32 = 0;

static BEACONS: Mutex<Vec<Weak<Beacon>>> = Mutex::new(Vec::new());

/// Shows which of a model's code is running.
pub(super) struct Beacon {
    model: Arc<Model>,
    place: [AtomicUsize; 2],
    /// One more than the looks that have found this code running.
    looks: AtomicU32,
}

impl Beacon {
    pub(super) fn new(model: &Arc<Model>) -> Arc<Beacon> {
        let beacon = Arc::new(Beacon {
            model: model.clone(),
            place: Default::default(),
            looks: IDLE.into(),
        });
        let mut beacons = BEACONS.lock().expect("no holder panics");
        beacons.retain(|beacon| beacon.strong_count() > 0);
        beacons.push(Arc::downgrade(&beacon));
        beacon
    }

    /// Does `work`, which runs the code at `place`.
    pub(super) fn showing<R>(&self, place: &Place, work: impl FnOnce() -> R) -> R {
        self.place[0].store(place.start, Relaxed);
        self.place[1].store(place.end, Relaxed);
        self.looks.store(IDLE + 1, Relaxed);
        let result = work();
        self.looks.store(IDLE, Relaxed);
        result
    }

    /// Does `work` that has a time limit of its own.
    pub(super) fn pausing<R>(&self, work: impl FnOnce() -> R) -> R {
        let looks = self.looks.swap(IDLE, Relaxed);
        let result = work();
        self.looks.store(looks, Relaxed);
        result
    }

    fn look(&self) -> Option<String> {
        let count = |looks| (looks != IDLE).then_some(looks + 1);
        let looks = self.looks.fetch_update(Relaxed, Relaxed, count).ok()?;
        let [start, end] = self.place.each_ref().map(|end| end.load(Relaxed));
        let error = || self.model.source.render(&ModelError::new(&(start..end), overdue()));
        (looks > MOST_LOOKS).then(error)
    }
}

/// The error to show, if some thread is stuck in a model's code. Only ending the process will stop that.
pub fn look_for_stall() -> Option<String> {
    let beacons = BEACONS.lock().expect("no holder panics");
    beacons.iter().filter_map(Weak::upgrade).find_map(|beacon| beacon.look())
}
