//! Bounds and intervals against failure rates that are known in closed form.

use crate::shop::*;
use statewise_reliability::{Interval, KindOfUse, Profile, Reliability, Settings};
use std::time::Duration;

const SEEDS: u64 = 400;

/// A claim at 95% is wrong for 20 seeds at most, and this is three standard deviations more.
const MOST_WRONG: usize = 33;

fn repeat(profile: impl Into<Profile>, settings: Settings) -> Vec<Reliability> {
    let profile = profile.into();
    let seeded = |seed| Settings { seed, shrink_time: Some(Duration::ZERO), ..settings.clone() };
    let run = |seed| Shop::default().run(profile.clone(), &seeded(seed)).reliability;
    (0..SEEDS).map(run).collect()
}

fn wrong(runs: &[Reliability], bound: impl Fn(&Reliability) -> Option<f64>, truth: f64) -> usize {
    let bounds: Vec<_> = runs.iter().filter_map(bound).collect();
    assert!(bounds.len() + 3 >= runs.len(), "bounds were withheld");
    bounds.into_iter().filter(|bound| *bound < truth).count()
}

fn three_kinds() -> Profile {
    let kinds = [("a", 0.02, 0.7), ("b", 0.1, 0.2), ("c", 0.5, 0.1)];
    Profile { kinds: kinds.map(|(name, rate, share)| gambler(name, rate).share(share)).into() }
}

const THREE_KINDS_RATE: f64 = 0.7 * 0.02 + 0.2 * 0.1 + 0.1 * 0.5;

#[test]
fn one_kind_is_covered_and_not_by_much() {
    let kind = KindOfUse::new("mixed").steps(3).weights([("roll", 1), ("add", 1)]);
    let truth = 1.0 - (1.0f64 - 0.5 * 0.1).powi(3);
    let wrong = wrong(&repeat(kind, trials(200)), Reliability::upper_bound, truth);
    assert!((5..=MOST_WRONG).contains(&wrong), "{wrong}");
}

#[test]
fn several_kinds_are_covered_under_their_own_shares_and_others() {
    let other_shares = vec![("a".into(), 1.0), ("c".into(), 1.0)];
    let runs = repeat(three_kinds(), Settings { other_shares, ..trials(300) });
    assert!((1..=MOST_WRONG).contains(&wrong(&runs, Reliability::upper_bound, THREE_KINDS_RATE)));
    assert!(wrong(&runs, Reliability::other_shares_bound, 0.26) <= MOST_WRONG);
    assert!(wrong(&runs, Reliability::worst_case_bound, 0.5) <= MOST_WRONG);
}

#[test]
fn a_target_that_is_just_missed_is_shown_no_more_often_than_the_risk() {
    let profile = Profile::new().kind(gambler("a", 0.01).share(3)).kind(gambler("b", 0.054));
    let runs = repeat(profile, Settings { failure_rate: Some(0.02), ..Settings::default() });
    assert!((5..=MOST_WRONG).contains(&wrong(&runs, Reliability::upper_bound, 0.02)));
}

#[test]
fn life_tests_are_covered_with_and_without_censoring() {
    let median = (0.5f64.ln() / (1.0 - THREE_KINDS_RATE).ln()).ceil();
    for trials in [None, Some(130), Some(20)] {
        let settings = Settings { life_test: Some(12), trials, ..Settings::default() };
        let runs = repeat(three_kinds(), settings);
        let misses =
            |it: Interval, truth| truth < it.lower || it.upper.is_some_and(|up| truth > up);
        let lives = || runs.iter().filter_map(Reliability::life);
        assert!(lives().filter(|it| misses(it.mttf, 1.0 / THREE_KINDS_RATE)).count() <= MOST_WRONG);
        assert!(lives().filter(|it| misses(it.median, median)).count() <= MOST_WRONG);
        assert!(wrong(&runs, Reliability::upper_bound, THREE_KINDS_RATE) <= MOST_WRONG);
    }
}
