//! Modes, verdicts and failures.

use crate::shop::*;
use statewise_engine::Shard;
use statewise_engine::{Confirmation, Ending, Stop, Value, Verdict};
use statewise_reliability::{Error, Profile, Settings, run};

fn target(rate: f64) -> Settings {
    Settings { failure_rate: Some(rate), ..Settings::default() }
}

#[test]
fn a_target_runs_the_trials_needed_and_says_what_the_figure_rests_on() {
    let run = Shop::default().run(buyer(), &Settings { confidence: 0.99, ..target(1e-3) });
    assert_eq!((run.reliability.verdict(), run.outcome.steps), (Verdict::Passed, 5 * 4_603));
    assert_eq!(
        run.reliability.to_string(),
        "4,603 trials with 23,015 steps: 0 failed.
With 99% confidence, the share of sequences that fail is below 1.000e-3 (1 in 1,000).
The target of 1e-3 is shown.

This rests on real use being like the profile, on the checks noticing what goes wrong,
and on each trial being independent of the ones before its reset.
Independence could not be tested: too few trials failed, or too few passed.
The figures say nothing about `open`, `remove`, `pay`, `roll`, `tip`, `note`, which the profile leaves out.
"
    );
}

#[test]
fn an_operation_with_weight_that_never_ran_has_a_warning() {
    let kind = buyer().weights([("tip", 1), ("pay", 1)]).in_state("Filled", [("remove", 1)]);
    let reliability = Shop::default().run(kind, &trials(20)).reliability;
    assert_says(&reliability, "Warning: the profile gives weight to `remove`, `pay`, which never");
    assert_says(&reliability, "nothing about `open`, `add`, `roll`, `note`, which the profile");
}

#[test]
fn a_target_rounds_each_kinds_trials_up() {
    let profile = Profile::new().kind(buyer().share(0.7)).kind(gambler("lucky", 0.0).share(0.3));
    let reliability = Shop::default().run(profile, &target(0.01)).reliability;
    assert_eq!((reliability.trials(), reliability.verdict()), (210 + 90, Verdict::Passed));
}

#[test]
fn the_check_value_for_other_shares_comes_from_the_same_trials() {
    let profile = Profile::new().kind(gambler("a", 0.0)).kind(gambler("b", 0.0).share(4));
    let other_shares = vec![("a".into(), 0.99), ("b".into(), 0.01)];
    let settings = Settings { other_shares, ..trials(30_000) };
    let reliability = Shop::default().run(profile, &settings).reliability;
    assert_near(reliability.upper_bound().unwrap(), 9.985e-5, 1e-4);
    assert_near(reliability.worst_case_bound().unwrap(), 4.992e-4, 1e-4);
    assert_near(reliability.other_shares_bound().unwrap(), 4.942e-4, 1e-4);
    assert_says(reliability, "with the shares 99%, 1%: bound 4.942e-4");
}

#[test]
fn failures_pass_only_where_they_leave_the_target_shown() {
    let verdict = |it| Shop::default().run(gambler("a", 0.01), &it).reliability.verdict();
    assert_eq!(verdict(trials(2_000)), Verdict::Failed);
    assert_eq!(verdict(Settings { trials: Some(2_000), ..target(0.05) }), Verdict::Passed);
    assert_eq!(verdict(Settings { trials: Some(2_000), ..target(0.005) }), Verdict::Failed);
    let too_few = Shop::default().run(buyer(), &Settings { trials: Some(10), ..target(0.005) });
    assert_eq!(too_few.reliability.verdict(), Verdict::Inconclusive);
}

#[test]
fn failures_are_grouped_ranked_by_share_and_shrunk() {
    let shop = Shop::flawed(|shop, _| shop.cart.iter().any(|it| *it > 490).then(|| fault("dear")));
    let profile = |share| Profile::new().kind(gambler("a", 0.9)).kind(buyer().share(share));
    let failures = |share| {
        let run = shop.run(profile(share), &trials(1_000));
        assert!(run.outcome.failures.iter().all(|it| it.is_confirmed() && it.shrunk));
        assert_says(run.reliability, "`dear` on `add` (");
        let steps = run.outcome.failures.iter().flat_map(|failure| failure.steps());
        steps.map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(failures(1), ["roll(0)", "add(491)"]);
    assert_eq!(failures(50), ["add(491)", "roll(0)"]);
}

#[test]
fn the_check_at_the_end_of_a_sequence_can_fail_a_trial() {
    let shop =
        Shop::flawed(|it, trail| (trail.is_empty() && it.cart.len() > 1).then(|| fault("last")));
    let run = shop.run(buyer(), &trials(4));
    assert_eq!(run.outcome.failure().unwrap().steps().len(), 2);
    assert_says(run.reliability, "`last` (4 trials)");
}

#[test]
fn a_failure_that_does_not_replay_still_counts() {
    let shop = Shop::flawed(|shop, _| (shop.resets == 50).then(|| fault("fluke")));
    let run = shop.run(buyer(), &trials(100));
    assert_near(run.reliability.upper_bound().unwrap(), 0.04656, 1e-3);
    assert_eq!(run.reliability.verdict(), Verdict::Inconclusive);
    let differed = Confirmation::Differed("every step passed".into());
    assert_eq!(run.outcome.failures[0].confirmation, differed);
    assert_says(run.reliability, "unconfirmed, and counted anyway");
}

#[test]
fn a_reset_that_leaks_state_gets_no_bound() {
    for (shop, finding) in [
        (Shop::flawed(|it, _| (it.resets > 1_950).then(|| fault("full"))), "as the trials go on"),
        (Shop::flawed(|it, _| (it.resets % 32 == 0).then(|| fault("wrap"))), "regular distances"),
    ] {
        let settings = Settings { trials: Some(2_000), ..target(0.5) };
        let reliability = shop.run(buyer(), &settings).reliability;
        assert_eq!((reliability.upper_bound(), reliability.worst_case_bound()), (None, None));
        assert_eq!(reliability.verdict(), Verdict::Inconclusive);
        assert_says(reliability, finding);
    }
}

#[test]
fn failures_that_all_look_new_are_counted_beyond_the_groups() {
    let shop = Shop::flawed(|shop, _| Some(fault(&shop.cart[0].to_string())));
    let run = shop.run(buyer(), &trials(2_000));
    assert_eq!((run.reliability.failed_trials(), run.outcome.failures.len()), (2_000, 256));
    assert_says(run.reliability, "and others, in");
}

#[test]
fn jobs_change_nothing_and_the_seed_does() {
    let profile = Profile::new().kind(gambler("a", 0.05).steps(1..=9)).kind(buyer());
    for settings in [trials(5_000), Settings { life_test: Some(200), ..Settings::default() }] {
        let result = |jobs, seed| {
            let run =
                Shop::default().run(profile.clone(), &Settings { jobs, seed, ..settings.clone() });
            (
                run.reliability,
                run.outcome.steps_to_failure,
                run.outcome.failures[0].steps().to_vec(),
            )
        };
        assert_eq!(result(1, 0), result(4, 0));
        assert_ne!(result(1, 0).0.to_string(), result(1, 1).0.to_string());
    }
}

#[test]
fn a_life_test_gives_its_run_lengths() {
    let settings = Settings { life_test: Some(400), ..Settings::default() };
    let reliability = Shop::default().run(gambler("a", 0.02), &settings).reliability;
    let life = reliability.life().unwrap();
    assert_eq!(life.mttf.estimate, Some(reliability.trials() as f64 / 400.0));
    assert_near(life.mttf.estimate.unwrap(), 50.0, 0.15);
    assert_near(life.median.estimate.unwrap(), 35.0, 0.2);
    assert_says(&reliability, "400 ended, 0 censored, 0 not begun");
    assert_says(&reliability, "32 to 63 trials: ");
    assert_says(&reliability, "A test at the 0.001 level found no drift or clustering");
}

#[test]
fn a_life_test_without_a_failure_gives_only_a_lower_limit() {
    let settings = Settings { life_test: Some(5), ..trials(1_000) };
    let reliability = Shop::default().run(buyer(), &settings).reliability;
    assert_eq!(reliability.verdict(), Verdict::Passed);
    assert_says(&reliability, "MTTF in trials, at 95%: at least 271\n");
    assert_says(Value::map(reliability.json_fields()).to_json(), r#""censored":[1000]"#);
}

#[test]
fn a_mistake_in_the_test_gives_no_bound() {
    let shop = Shop::flawed(|shop, _| (shop.resets == 9).then(|| Stop::Broken("typo".into())));
    let run = shop.run(buyer().arg("item", 7), &trials(100));
    assert_eq!(run.outcome.ending, Ending::Broken("typo".into(), vec!["add(7)".into()]));
    assert_eq!((run.reliability.upper_bound(), run.reliability.bound_so_far()), (None, None));
}

#[test]
fn a_system_that_cannot_be_built_ends_the_run() {
    let failing = |bad: usize| {
        let build = |job| if job == bad { Err("absent".into()) } else { Ok(Shop::default()) };
        run(
            build,
            &buyer().into(),
            &Settings { jobs: 2, ..trials(1 << 40) },
            &Clock::default(),
            drop,
        )
    };
    assert_eq!(failing(0).unwrap_err(), Error::System("absent".into()));
    assert_eq!(failing(1).unwrap().outcome.ending, Ending::Broken("absent".into(), vec![]));
}

#[test]
#[should_panic(expected = "a bug in the system")]
fn a_panic_in_one_job_does_not_leave_the_others_waiting() {
    let bad = Shop::flawed(|_, _| panic!("a bug in the system"));
    let build = |job| Ok(if job == 1 { bad.clone() } else { Shop::default() });
    let settings = Settings { jobs: 2, ..trials(1 << 40) };
    drop(run(build, &buyer().into(), &settings, &Clock::default(), drop));
}

#[test]
fn senseless_settings_are_refused() {
    for (settings, reason) in [
        (Settings::default(), "give a failure rate"),
        (target(0.0), "failure rate must be"),
        (target(f64::NAN), "failure rate must be"),
        (target(1e-300), "out of any machine's reach"),
        (Settings { confidence: 95.0, ..trials(1) }, "confidence must be"),
        (trials(0), "at least one trial"),
        (Settings { life_test: Some(0), ..trials(1) }, "at least one run"),
        (Settings { life_test: Some(1 << 50), ..trials(1) }, "at most 100,000,000 runs"),
        (Settings { stress: Some(0.5), ..trials(1) }, "safety factor"),
        (Settings { jobs: 0, ..trials(1) }, "at least one job"),
        (Settings { shard: Shard { index: 0, count: 2 }, ..trials(1) }, "shard's index"),
    ] {
        let result =
            run(|_| Ok(Shop::default()), &buyer().into(), &settings, &Clock::default(), drop);
        assert_says(result.unwrap_err(), reason);
    }
}
