//! Names, YAML and Rust.

use crate::{complete, grid, shown};
use statewise_explore::{Invariant, yaml};

#[test]
fn yaml_is_quoted_only_where_it_must_be() {
    let rows = [r#"NotFull [1, "a: \"b'\n"]"#, r#"Full [2, "a: \"b'\n"]"#].map(String::from);
    let expected = r#"invariants:
  seen_n_min: seen.n >= 1
  seen_n_max: seen.n <= 2
  text_constant: "text === 'a: \"b\\'\\n'"
  not_full_seen_n_constant: "!inState('NotFull') || seen.n === 1"
  full_seen_n_constant: "!inState('Full') || seen.n === 2"
"#;
    assert_eq!(yaml(&complete(shown("seen.n text", rows)).invariants()), expected);
    assert_eq!(yaml(&[]), "invariants: {}\n");
}

#[test]
fn names_are_distinct_identifiers() {
    let found = complete(shown("é ü x", ["2nd [1, 2, 3]".into(), "[1, 2, 4]".into()])).invariants();
    let names: Vec<_> = found.iter().map(|invariant| &invariant.name).collect();
    let expected = ["value_constant", "value_constant_2", "x_min", "x_max", "value_2nd_x_constant"];
    assert_eq!(names, expected);
}

#[test]
fn rust_casts_where_types_may_differ() {
    let rows = grid(5, |len, cap| {
        let mode = ["Idle", "Busy"][cap as usize % 2];
        (len <= cap).then(|| format!("[{len}, {cap}, {}, {mode:?}, false]", 8 * len + 1))
    });
    let miner = complete(shown("self.len() self.cap self.bits() self.mode() self.shut", rows));
    let expected = [
        "8 * (self.len() as i128) == (self.bits() as i128) - 1",
        "(self.len() as i128) <= (self.cap as i128)",
        "self.cap <= 4",
        r#"matches!(format!("{:?}", self.mode()).as_str(), "Busy" | "Idle")"#,
        "!self.shut",
    ];
    assert_eq!(miner.invariants().iter().map(Invariant::rust).collect::<Vec<_>>(), expected);
}
