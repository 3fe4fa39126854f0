//! Stopping early never makes a bound look better than it is.

use crate::shop::*;
use statewise_engine::{Confirmation, Ending, Stop, Verdict};
use statewise_reliability::{Notice, Run, Settings, run};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

fn slow_clock() -> Clock {
    Clock { tick: Duration::from_millis(1), ..Clock::default() }
}

fn aim_at(rate: f64, time: Option<Duration>) -> (Run, Vec<Notice>) {
    let settings = Settings { failure_rate: Some(rate), time, ..Settings::default() };
    let notices = Mutex::new(Vec::new());
    let notify = |notice| notices.lock().unwrap().push(notice);
    let run = run(|_| Ok(Shop::default()), &buyer().into(), &settings, &slow_clock(), notify);
    (run.unwrap(), notices.into_inner().unwrap())
}

#[test]
fn the_pilot_is_part_of_the_run_and_estimates_its_time() {
    let (run, notices) = aim_at(1e-3, None);
    assert_eq!((run.outcome.steps, run.reliability.verdict()), (5 * 2_995, Verdict::Passed));
    let said: Vec<_> = notices
        .iter()
        .filter(|it| !matches!(it, Notice::Progress(_)))
        .map(Notice::to_string)
        .collect();
    assert_eq!(said, ["This takes 2,995 trials.", "All of them would take about 27 seconds."]);
}

#[test]
fn a_target_out_of_reach_is_refused_after_the_pilot() {
    for (rate, time) in [(1e-3, Some(Duration::from_secs(10))), (1e-9, None)] {
        let reliability = aim_at(rate, time).0.reliability;
        assert!(reliability.trials() < 200);
        assert_eq!(
            (reliability.upper_bound(), reliability.verdict()),
            (None, Verdict::Inconclusive)
        );
        assert_says(reliability, "Out of reach");
    }
}

#[test]
fn a_run_that_is_cut_short_has_only_a_wider_bound() {
    let timed = Settings { time: Some(Duration::from_secs(1)), ..trials(10_000) };
    let interrupting = Clock { interrupts_at_reading: Some(700), ..slow_clock() };
    for (clock, ending) in [(slow_clock(), Ending::CutShort), (interrupting, Ending::Interrupted)] {
        let Run { reliability, outcome } = Shop::default().run_by(&clock, buyer(), &timed);
        assert_eq!((outcome.ending, reliability.verdict()), (ending, Verdict::Inconclusive));
        assert_eq!(reliability.trials(), outcome.steps / 5);
        let planned = Shop::default().run(buyer(), &trials(reliability.trials())).reliability;
        assert_eq!(reliability.upper_bound(), None);
        assert!(reliability.bound_so_far().unwrap() > planned.upper_bound().unwrap());
    }
}

#[test]
fn a_life_test_that_is_cut_short_has_a_wider_interval() {
    let life = Settings { life_test: Some(1_000), ..Settings::default() };
    let timed = Settings { time: Some(Duration::from_secs(1)), ..life.clone() };
    let cut = Shop::default().run_by(&slow_clock(), gambler("a", 0.1), &timed).reliability;
    let planned = Settings { trials: Some(cut.trials()), ..life };
    let planned = Shop::default().run(gambler("a", 0.1), &planned).reliability;
    let [cut, planned] = [cut, planned].map(|it| it.life().unwrap().mttf);
    assert!(cut.lower < planned.lower && cut.upper > planned.upper && planned.upper.is_some());
}

#[test]
fn time_runs_out_within_a_long_trial_too() {
    let settings = Settings { time: Some(Duration::from_secs(1)), ..trials(1) };
    let run = Shop::default().run_by(&slow_clock(), buyer().steps(u64::MAX), &settings);
    assert_eq!((run.reliability.trials(), run.reliability.bound_so_far()), (0, None));
}

#[test]
fn trials_that_overtake_a_slow_one_count_only_if_they_fail() {
    // 1 once the slow job is within a trial, and then one more for each trial of the quick job.
    static STAGE: AtomicU64 = AtomicU64::new(0);
    fn wait_for(stage: u64) {
        while STAGE.load(SeqCst) < stage {
            std::thread::yield_now();
        }
    }
    let slow = Shop::flawed(|_, _| {
        STAGE.store(1, SeqCst);
        wait_for(20);
        Some(Stop::Interrupted)
    });
    let quick = Shop::flawed(|shop, trail| {
        STAGE.fetch_add(u64::from(trail.is_empty()), SeqCst);
        (shop.resets == 3).then(|| fault("late"))
    });
    let build = |job: usize| {
        wait_for(job as u64);
        Ok([&slow, &quick][job].clone())
    };
    let settings = Settings { jobs: 2, ..trials(1_000) };
    let run = run(build, &buyer().into(), &settings, &Clock::default(), drop).unwrap();
    assert_eq!((run.reliability.trials(), run.reliability.failed_trials()), (0, 1));
    assert_eq!(run.outcome.failures[0].confirmation, Confirmation::Pending);
}
