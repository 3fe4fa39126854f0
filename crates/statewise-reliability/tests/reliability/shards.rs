//! Shards add up to the whole run.

use crate::shop::*;
use statewise_engine::Shard;
use statewise_engine::{Value, Verdict};
use statewise_reliability::{Profile, Reliability, Settings};
use statewise_store::fields::get;
use std::time::Duration;

fn profile() -> Profile {
    Profile::new().kind(gambler("a", 0.1).share(0.3)).kind(buyer().share(0.7))
}

fn json(reliability: &Reliability) -> String {
    Value::map(reliability.json_fields()).to_json()
}

fn read(json: &str) -> Result<Reliability, String> {
    get(&Value::from_json(json).unwrap(), "reliability").map_err(|damage| damage.to_string())
}

/// One of three shards, as it comes back from its file.
fn shard(index: u64, profile: impl Into<Profile>, settings: &Settings) -> Reliability {
    let settings = Settings { shard: Shard { index, count: 3 }, ..settings.clone() };
    let reliability = Shop::default().run(profile, &settings).reliability;
    assert_eq!(read(&json(&reliability)).as_ref(), Ok(&reliability));
    reliability
}

fn merged(indices: &[u64], profile: Profile, settings: &Settings) -> Result<Reliability, String> {
    Reliability::merge(indices.iter().map(|it| shard(*it, profile.clone(), settings)).collect())
}

#[test]
fn merged_shards_give_the_figures_of_the_whole_run() {
    for settings in [trials(3_001), trials(2)] {
        let whole = Shop::default().run(profile(), &settings).reliability;
        let merged = merged(&[3, 1, 2], profile(), &settings).unwrap();
        assert_eq!(merged.to_string(), whole.to_string());
        let last_point = format!(
            r#"{{"trials":{},"upper_bound":{:?},"#,
            whole.trials(),
            whole.upper_bound().unwrap()
        );
        assert_eq!(json(&merged).matches(&last_point).count(), 2);
    }
}

#[test]
fn a_target_is_shown_only_by_all_shards_together() {
    let settings = Settings { failure_rate: Some(0.01), ..Settings::default() };
    assert_says(shard(2, buyer(), &settings), "shard 2/3 alone");
    assert_eq!(shard(2, buyer(), &settings).verdict(), Verdict::Inconclusive);
    assert_eq!(merged(&[1, 2, 3], buyer().into(), &settings).unwrap().verdict(), Verdict::Passed);
}

#[test]
fn a_shard_that_is_missing_repeated_or_cut_short_leaves_no_bound() {
    let two = merged(&[1, 3], buyer().into(), &trials(900)).unwrap();
    assert_says(&two, "that takes every shard");
    let repeated = merged(&[1, 2, 2], buyer().into(), &trials(900)).unwrap();
    let clock = Clock { tick: Duration::from_millis(1), ..Clock::default() };
    let time = Some(Duration::from_secs(1));
    let settings = Settings { time, shard: Shard { index: 2, count: 3 }, ..trials(900) };
    let cut = Shop::default().run_by(&clock, buyer(), &settings).reliability;
    for it in [two.clone(), repeated, Reliability::merge(vec![two, cut]).unwrap()] {
        assert_eq!((it.upper_bound(), it.bound_so_far()), (None, None));
        assert_eq!(it.verdict(), Verdict::Inconclusive);
    }
}

#[test]
fn shards_of_a_life_test_share_its_runs() {
    let settings = Settings { life_test: Some(20), ..Settings::default() };
    let whole = merged(&[1, 2, 3], profile(), &settings).unwrap();
    assert_says(&whole, "20 runs: 20 ended");
    assert!(whole.upper_bound().is_some());
    let censored =
        merged(&[1, 2, 3], profile(), &Settings { trials: Some(90), ..settings }).unwrap();
    assert!(censored.upper_bound().is_none() && censored.bound_so_far().is_some());
}

#[test]
fn results_that_do_not_belong_together_are_refused() {
    let with = |other| Reliability::merge(vec![shard(1, buyer(), &trials(9)), other]).unwrap_err();
    assert_says(with(shard(2, buyer().steps(6), &trials(9))), "their `profile`");
    assert_says(with(shard(2, buyer(), &trials(10))), "their `planned_trials`: 9 and 10");
    assert_says(with(shard(2, buyer(), &Settings { seed: 1, ..trials(9) })), "their `seed`");
    assert_says(Reliability::merge(Vec::new()).unwrap_err(), "nothing to merge");
}

#[test]
fn damaged_results_are_refused() {
    let good = json(&shard(1, buyer(), &trials(9)));
    for (from, to, reason) in [
        (r#""life_test":null"#, r#""life_test":4000000000000000"#, "a smaller number of runs"),
        (r#""confidence":0.95"#, r#""confidence":0"#, "between 0 and 1"),
        (r#""planned_trials":9"#, r#""planned_trials":2"#, "do not agree"),
        (r#""share":1.0"#, r#""share":"all""#, "`reliability.kinds[0].share`, a number is"),
        (r#""failures":0"#, r#""failures":4"#, "do not agree"),
        (r#""shards":[1]"#, r#""shards":[4]"#, "do not agree"),
    ] {
        assert_says(read(&good.replace(from, to)).unwrap_err(), reason);
    }
}
