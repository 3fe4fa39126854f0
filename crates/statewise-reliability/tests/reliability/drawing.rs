//! Trials follow the profile.

use crate::shop::*;
use statewise_engine::Verdict;
use statewise_reliability::{Histogram, KindOfUse, Profile, Settings, preview};

fn sequences_of(shop: Shop, kind: KindOfUse, settings: &Settings) -> Vec<Vec<String>> {
    let shop = Shop { diary: Some(Default::default()), ..shop };
    assert_eq!(shop.run(kind, settings).reliability.verdict(), Verdict::Passed);
    shop.diary.unwrap().lock().unwrap().clone()
}

fn sequences(kind: KindOfUse) -> Vec<Vec<String>> {
    sequences_of(Shop::default(), kind, &trials(3_000))
}

/// The share of `sequences` whose step at `index` begins with `start`.
fn share(sequences: &[Vec<String>], index: usize, start: &str) -> f64 {
    let matching = sequences.iter().filter(|steps| steps[index].starts_with(start));
    matching.count() as f64 / sequences.len() as f64
}

#[test]
fn operations_that_can_run_keep_their_proportions() {
    let drawn =
        sequences(buyer().steps(1).weights([("pay", 9), ("remove", 9), ("add", 3), ("tip", 1)]));
    assert_near(share(&drawn, 0, "add"), 0.75, 0.04);
    assert_near(share(&drawn, 0, "tip"), 0.25, 0.12);
}

#[test]
fn a_state_comes_before_the_previous_operation_and_that_before_the_general_weights() {
    let kind = (buyer().weights([("note", 1)]).first([("tip", 1)]))
        .after("tip", [("pay", 1)])
        .after("note", [("add", 1)])
        .after("add", [("add", 1)])
        .in_state("Filled", [("remove", 1)])
        .arg("add.item", 7);
    assert_eq!(sequences(kind)[0], ["tip(0)", "note(\"a\")", "add(7)", "remove(7)", "note(\"a\")"]);
}

#[test]
fn lengths_and_arguments_follow_their_histograms() {
    let lengths = Histogram::new().bar(1, 3).bar(2..=3, 1);
    let drawn =
        sequences(buyer().steps(lengths).arg("item", Histogram::new().bar(7, 1).bar(8..=9, 4)));
    assert_near(drawn.iter().map(Vec::len).sum::<usize>() as f64 / 3_000.0, 1.375, 0.03);
    assert_near(share(&drawn, 0, "add(7)"), 0.2, 0.12);
    assert_near(share(&drawn, 0, "add(9)"), 0.4, 0.08);
}

#[test]
fn values_outside_the_current_domain_are_left_out_and_reported() {
    let coins = Histogram::new().bar(0, 1).bar(1..=4, 4).bar(9, 50);
    let kind = buyer().steps(2).after("add", [("tip", 1)]).arg("coins", coins);
    assert_near(share(&sequences(kind.clone()), 1, "tip(1)"), 0.5, 0.06);
    assert_says(Shop::default().run(kind, &trials(9)).reliability, "In 9 trials of `buyer`, some");
}

#[test]
fn a_histogram_chooses_among_existing_things_by_value() {
    let kind =
        buyer().steps(2).after("add", [("remove", 1)]).arg("item", 1..=2).arg("remove.item", 2);
    let drawn = sequences(kind);
    assert!(drawn.iter().all(|steps| (steps[0] == "add(2)") == (steps[1] == "remove(2)")));
}

#[test]
fn arguments_that_a_guard_refuses_are_drawn_again() {
    let texts = Histogram::new().bar("spam", 3).bar("a/b", 1);
    let kind = buyer().steps(1).weights([("note", 1), ("add", 1)]);
    assert_near(share(&sequences(kind.clone().arg("text", texts)), 0, "note(\"a/b"), 0.5, 0.06);
    assert_eq!(share(&sequences(kind.arg("text", "spam")), 0, "add"), 1.0);
}

#[test]
fn the_constructor_begins_each_trial_and_is_not_part_of_its_length() {
    let shop = Shop { has_init: true, ..Shop::default() };
    let drawn = sequences_of(shop, buyer().steps(1).arg("size", 2).arg("item", 7), &trials(1));
    assert_eq!(drawn, [["open(2)", "add(7)"]]);
}

#[test]
fn an_ending_state_is_reached_by_a_step_and_not_by_the_reset() {
    let kind = KindOfUse::new("fickle").until("Empty").weights([("add", 1), ("remove", 3)]);
    assert!(sequences(kind).iter().all(|steps| steps.last().unwrap().starts_with("remove")));
}

#[test]
fn unfinished_trials_count_against_the_bound() {
    let leaver = buyer().after("add", [("pay", 1)]);
    for (kind, cause) in [
        (leaver.clone(), "no operation of the profile could run"),
        (
            buyer().weights([("pay", 1)]).finish_at_dead_end(),
            "no operation of the profile could run",
        ),
        (KindOfUse::new("idler").until("Paid").weights([("tip", 1)]), "did not reach `until`"),
    ] {
        let run = Shop::default().run(kind, &trials(3));
        assert_eq!(run.reliability.unfinished_trials(), 3);
        assert_eq!(run.reliability.upper_bound(), Some(1.0));
        assert_eq!(run.reliability.verdict(), Verdict::Inconclusive);
        assert_eq!(run.verdict(), Verdict::Inconclusive);
        assert_says(run.reliability, cause);
    }
    assert_eq!(sequences(leaver.clone().finish_at_dead_end())[0].len(), 2);
    assert_eq!(sequences(leaver.until("Paid"))[0].len(), 2);
}

#[test]
fn stress_lengthens_trials_and_makes_the_rare_common() {
    let kind = buyer().steps(2..=5).weights([("add", 1e6), ("note", 1.0)]);
    let settings = Settings { stress: Some(3.0), ..trials(2_000) };
    let drawn = sequences_of(Shop::default(), kind.clone(), &settings);
    assert!(drawn.iter().all(|steps| steps.len() == 15));
    assert_near(share(&drawn, 0, "note"), 0.5, 0.1);
    assert_near(share(&drawn, 0, "add(500)"), 0.5 / 3.0, 0.2);
    let drawn = sequences_of(Shop::default(), buyer().arg("item", 10..=400), &settings);
    assert_near(share(&drawn, 0, "add(400)"), 1.0 / 3.0, 0.1);
    assert_says(Shop::default().run(kind, &settings).reliability, "no figure for real use");
}

#[test]
fn the_preview_estimates_length_and_visits() {
    // After the first `add`, the steps to `pay` are geometric with a mean of 4.
    let payer = KindOfUse::new("payer").until("Paid").weights([("add", 3), ("pay", 1)]);
    let profile = Profile::new().kind(payer).kind(buyer().weights([("pay", 1)]));
    let preview =
        preview(Shop::default(), &profile, &Settings::default(), &Clock::default()).unwrap();
    assert_near(preview.kinds[0].1.length, 5.0, 0.07);
    assert_near(preview.overall.length, 2.5, 0.07);
    for ((_, visits), expected) in preview.overall.visits.iter().zip([1.0, 2.0, 0.5]) {
        assert_near(*visits, expected, 0.08);
    }
    assert_says(&preview, "as estimated from 1,000 trials of each kind");
    assert_says(&preview, "100% of `buyer` cannot finish");
    assert_says(preview.to_json().to_json(), r#""Paid":0.5},"unfinished":0.5"#);
}
