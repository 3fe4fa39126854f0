//! Reading, checking and writing profiles.

use crate::shop::*;
use statewise_engine::{System, Value};
use statewise_reliability::{Histogram, KindOfUse, Profile, ProfileError};

fn check(profile: &Profile) -> Result<(), ProfileError> {
    let shop = Shop { has_init: true, ..Shop::default() };
    profile.check(&shop.signature(), &shop.state_names())
}

#[test]
fn every_key_is_written_and_read_back() {
    let kind = (KindOfUse::new("first visit").share(0.25).steps(3..=9).until("Paid"))
        .finish_at_dead_end()
        .weights([("add", 2.0), ("pay", 0.5)])
        .in_state("Empty", [("add", 1)])
        .first([("note", 1)])
        .after("note", [("add", 1)])
        .arg("item", Histogram::new().bar(1, 3).bar(2..=9, 1))
        .arg("note.text", Histogram::new().bar("no", 1).bar("a: \"b\"\n", 1));
    let profile = Profile::new().kind(kind).kind(buyer());
    assert_eq!(check(&profile), Ok(()));
    assert_eq!(Profile::from_value(&profile.to_value()).as_ref(), Ok(&profile));
    assert_eq!(
        profile.to_yaml(),
        r#"profile:
  "first visit":
    share: 0.25
    steps: { min: 3, max: 9 }
    until: Paid
    dead_end: finish
    weights: { add: 2, pay: 0.5 }
    states:
      Empty: { add: 1 }
    first: { note: 1 }
    after:
      note: { add: 1 }
    args:
      item: [{ value: 1, weight: 3 }, { min: 2, max: 9, weight: 1 }]
      note.text: [{ value: "no", weight: 1 }, { value: "a: \"b\"\u000a", weight: 1 }]
  buyer:
    share: 1
    steps: 5
    weights: { add: 1 }
"#
    );
}

#[test]
fn other_spellings_give_the_same_profile() {
    let read = |json: &str| Profile::from_value(&Value::from_json(json).unwrap()).unwrap();
    let typical = || KindOfUse::new("typical").steps(5..=20);
    let by_state = typical().weights([("add", 1)]).in_state("Empty", [("pay", 2)]);
    let items = Histogram::new().bar(1, 3).bar(2..=9, 1);
    for (keys, kind) in [
        (r#""share": "99.9 %""#, typical().share(0.999)),
        (r#""share": "1/4""#, typical().share(0.25)),
        (r#""weights": ["add", "pay"]"#, typical().weights([("add", 1), ("pay", 1)])),
        (r#""weights": {"add": 1, "Empty": {"pay": 2}}"#, by_state.clone()),
        (r#""weights": {"Empty": {"pay": 2}, "default": {"add": 1}}"#, by_state),
        (r#""args": {"item": {"1": 3, "2..9": 1}}"#, typical().arg("item", items.clone())),
        (r#""args": {"add": {"item": {"1": 3, "2-9": 1}}}"#, typical().arg("add.item", items)),
        (r#""args": {"text": "2-9"}"#, typical().arg("text", "2-9")),
    ] {
        let json = format!(r#"{{"steps": "5..20", {keys}}}"#);
        assert_eq!(read(&json), kind.into(), "{json}");
        assert_eq!(read(&format!(r#"{{"typical": {json}}}"#)), read(&json));
    }
}

#[test]
fn the_starter_profile_fits_its_system() {
    let starter = Profile::starter(&Shop::default().signature());
    assert_eq!(check(&starter), Ok(()));
    assert_says(starter.to_yaml(), "{ add: 1, remove: 1, pay: 1, roll: 1, tip: 1, note: 1 }");
}

#[test]
fn a_mistake_comes_with_the_keys_that_lead_to_it() {
    let mistake = |json: &str| {
        let profile = Profile::from_value(&Value::from_json(json).unwrap());
        profile.and_then(|profile| check(&profile)).unwrap_err().to_string()
    };
    assert_says(mistake("[]"), "profile: expected a map");
    assert_says(mistake("{}"), "profile: it needs at least one kind");
    assert_says(mistake(r#"{"a": 1}"#), "profile.a: expected a map");
    assert_says(mistake(r#"{"a": {}}"#), "profile.a: it needs `steps` or `until`");
    assert_says(mistake(r#"{"a": {"share": 1}, "b": {}}"#), "profile.b: it needs a `share`");
    assert_says(check(&Profile::new().kind(buyer()).kind(buyer())).unwrap_err(), "given twice");
    for (keys, message) in [
        (r#""step": 1"#, "step: unknown key"),
        (r#""share": 0"#, "share: a share must be"),
        (r#""share": "most""#, "share: expected a number"),
        (r#""weights": {"add": "90%", "pay": 10}"#, "weights.pay: 10 stands among percentages"),
        (r#""steps": [3, 0]"#, "steps.1: a length must be"),
        (r#""steps": 2.5"#, "steps: a length must be"),
        (r#""steps": []"#, "steps: no value has any weight"),
        (r#""steps": {"min": 5, "max": 2}"#, "steps: a range needs"),
        (r#""steps": [{"min": 5}]"#, "steps.0: expected either `value`, or `min` and `max`"),
        (r#""until": "Gone""#, "until: there is no state `Gone`; the system has `Empty`"),
        (r#""until": 3"#, "until: expected the name of a state"),
        (r#""dead_end": true"#, "dead_end: expected `finish`"),
        (r#""weights": {}"#, "weights: expected at least one"),
        (r#""weights": {"ad": 1}"#, "weights.ad: there is no operation `ad`"),
        (r#""weights": {"add": -1}"#, "weights.add: a weight must be"),
        (r#""weights": {"add": 0}"#, "weights: no operation has any weight"),
        (r#""weights": {"open": 1}"#, "weights.open: it is the constructor"),
        (r#""weights": {"add": {"Empty": 1}}"#, "states.add: it is an operation"),
        (r#""states": {"Gone": {"add": 1}}"#, "states.Gone: there is no state"),
        (r#""after": {"add": {"ad": 1}}"#, "after.add.ad: there is no operation"),
        (r#""args": {"add.die": 1}"#, "args.add.die: there is no parameter"),
        (r#""args": {"die": [1, 1000]}"#, "args.die.1: it is outside the domain"),
        (r#""args": {"item": 501}"#, "args.item: no value is in the domain of `add.item`"),
    ] {
        let json = format!(r#"{{"a": {{"steps": 1, {keys}}}}}"#);
        assert_says(mistake(&json), &format!("profile.a.{message}"));
    }
}
