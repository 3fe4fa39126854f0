//! What reliability trials cost through the Rust door, on a subject whose steps cost next to nothing.

use crate::report::table::{self, count, ratio};
use crate::{Result, usage};
use statewise::Check;
use statewise::reliability::KindOfUse;
use std::time::Instant;

const TRIALS: u64 = 10_000_000;
const STEPS_A_TRIAL: u64 = 20;

#[derive(Default)]
struct Counter(u64);

#[statewise::machine]
impl Counter {
    #[op]
    fn add(&mut self, amount: u8) {
        self.0 += u64::from(amount);
    }

    #[op]
    fn increment(&mut self) {
        self.0 += 1;
    }

    #[op(when = self.0 > 0)]
    fn decrement(&mut self) {
        self.0 -= 1;
    }

    #[op]
    fn read(&self) {
        assert!(std::hint::black_box(self.0) <= STEPS_A_TRIAL * u64::from(u8::MAX));
    }
}

/// The short run comes first, because the peak of memory is that of the whole process so far.
pub fn trials() -> Result<()> {
    let mut rows = Vec::new();
    let mut alone = None;
    for (trials, jobs) in [(TRIALS / 100, 1), (TRIALS, 1), (TRIALS, 2)] {
        let typical = KindOfUse::new("typical").steps(STEPS_A_TRIAL);
        let (began, cpu_before) = (Instant::now(), usage::own_cpu_milliseconds());
        let run =
            Check::<Counter>::new().seed(0).reliability(typical).trials(trials).jobs(jobs).run();
        let wall = began.elapsed().as_secs_f64();
        let cpu = (usage::own_cpu_milliseconds() - cpu_before) as f64 / 1e3;
        if run.outcome.steps != trials * STEPS_A_TRIAL {
            return Err(format!("not every step ran: {}", run.reliability).into());
        }
        rows.push(vec![
            count(Some(trials as f64)),
            jobs.to_string(),
            format!("{wall:.2}"),
            format!("{cpu:.2}"),
            count(Some(run.outcome.steps as f64 / wall)),
            ratio((trials == TRIALS).then(|| *alone.get_or_insert(wall) / wall)),
            format!("{:.1}", usage::peak_kilobytes() as f64 / 1024.0),
        ]);
    }
    table::print(
        &format!("Reliability trials of {STEPS_A_TRIAL} trivial steps"),
        &[
            "Trials",
            "Jobs",
            "Seconds",
            "CPU seconds",
            "Steps a second",
            "Against one job",
            "Peak, MB",
        ],
        rows,
    );
    Ok(())
}
