//! Each kind of invariant is found, and is refuted.

use crate::{conditions, find, grid, row, shown};

/// `code` is found in `states`, and `against` refutes it both ways: as a test, and as a state shown.
#[track_caller]
fn check(names: &str, states: impl IntoIterator<Item = String>, code: &str, against: &str) {
    let mut miner = shown(names, states);
    assert!(!find(&miner, code).holds(&[], &row(against)));
    miner.observe(&[], &row(against));
    assert!(!conditions(&miner).contains(&code.to_owned()));
}

fn states(state: impl Fn(i64) -> String) -> Vec<String> {
    (0..40).map(state).collect()
}

#[test]
fn constants() {
    for (json, code) in [
        ("7", "x === 7"),
        ("0.5", "x === 0.5"),
        ("true", "x === true"),
        ("\"on\"", "x === 'on'"),
        ("null", "x == null"),
    ] {
        check("x n", states(|n| format!("[{json}, {n}]")), code, "[8, 0]");
    }
}

#[test]
fn bounds() {
    let rows = grid(8, |x, n| Some(format!("[{}, {n}]", x - 3)));
    check("x n", rows.clone(), "x >= -3", "[-4, 0]");
    check("x n", rows, "x <= 4", "[5, 0]");
}

#[test]
fn small_sets() {
    let rows = states(|n| format!("[{}, {:?}, {n}]", 5 << (n % 3), ["on", "off"][n as usize % 2]));
    check("x y n", rows.clone(), "[5, 10, 20].includes(x)", r#"[6, "on", 0]"#);
    check("x y n", rows, "['off', 'on'].includes(y)", r#"[5, "no", 0]"#);
}

#[test]
fn orders() {
    let rows = |keep: fn(&i64, &i64) -> bool| {
        grid(9, move |x, y| keep(&x, &y).then(|| format!("[{x}, {y}]")))
    };
    check("x y", rows(i64::lt), "x < y", "[3, 3]");
    check("x y", rows(i64::le), "x <= y", "[4, 3]");
    check("x y", rows(i64::gt), "x > y", "[3, 3]");
    check("x y", rows(i64::ge), "x >= y", "[3, 4]");
    check("x y", rows(i64::eq), "x === y", "[3, 4]");
    check("x y", rows(i64::ne), "x !== y", "[3, 3]");
}

#[test]
fn lines() {
    let rows = states(|n| format!("[{}, {}]", 3 * n + 1, 2 * n));
    check("x y", rows.clone(), "2 * x === 3 * y + 2", "[1, 1]");
    check("model y", rows, "3 * y === 2 * model - 2", "[1, 1]");
    let huge = format!("[{}, {}]", i128::MAX, i128::MIN);
    check("x y", states(|n| format!("[{n}, {}]", -1 - n)), "x + y === -1", &huge);
}

#[test]
fn equal_structures() {
    let rows = states(|n| format!(r#"[{{"a": {n}, "b": [1]}}, {{"b": [1.0], "a": {n}}}]"#));
    check("x y", rows, "same(x, y)", r#"[{"a": 1, "b": [1]}, {"a": 1, "b": [2]}]"#);
    check("x y", states(|n| format!(r#"["{n}", "{n}"]"#)), "same(x, y)", r#"["a", "b"]"#);
}

#[test]
fn sorted_and_unique_lists() {
    let lists = |keep: fn(&i64, &i64) -> bool| {
        grid(9, move |a, b| keep(&a, &b).then(|| format!("[[{a}, {b}]]")))
    };
    let sorted = |sign| format!("x.every((item, i, all) => i === 0 || all[i - 1] {sign} item)");
    check("x", lists(i64::lt), &sorted("<"), "[[1, 1]]");
    check("x", lists(i64::ge), &sorted(">="), "[[1, 2]]");
    check("x", lists(i64::ne), "new Set(x).size === x.length", "[[1, 2, 1]]");
    let records = grid(9, |a, b| (a != b).then(|| format!(r#"[[{{"id": {a}}}, {{"id": {b}}}]]"#)));
    let code = "new Set(x.map(item => item.id)).size === x.length";
    check("x", records, code, r#"[[{"id": 1}, {"id": 1}]]"#);
}

#[test]
fn text_is_measured_and_ordered_in_utf_16() {
    check("x", states(|n| format!(r#"["😀{}"]"#, n + 10)), "x.length === 4", r#"["a10"]"#);
    let code = "x.every((item, i, all) => i === 0 || all[i - 1] < item)";
    check("x", states(|n| format!(r#"[["😀{n}", "～"]]"#)), code, r#"[["～", "😀"]]"#);
}

#[test]
fn items_against_a_value_that_has_their_name() {
    let rows = grid(9, |x, y| (x < y).then(|| format!("[[{x}], {y}]")));
    check("x item", rows, "x.every(item_ => item > item_)", "[[1, 3], 3]");
}

#[test]
fn the_keys_of_a_map_are_counted_but_not_read() {
    let keys = |n| (0..n).map(|key| format!(r#""k{key}": 1"#)).collect::<Vec<_>>().join(",");
    let rows = states(|n| format!("[{{{}}}, {}]", keys((n + 3) % 40), (n + 3) % 40));
    assert_eq!(conditions(&shown("x n", rows.clone())), ["n === Object.keys(x).length"]);
    check("x n", rows, "n === Object.keys(x).length", "[{}, 1]");
}

#[test]
fn nulls_are_guarded_and_changes_of_type_are_dropped() {
    let mut rows = vec!["[null]".to_owned(), r#"[{"a b": null}]"#.to_owned()];
    rows.extend(states(|n| format!(r#"[{{"a b": {n}}}]"#)));
    let code = "x == null || x['a b'] == null || x['a b'] >= 0";
    assert!(find(&shown("x", rows.clone()), code).holds(&[], &row("[null]")));
    for against in [r#"[{"a b": -1}]"#, r#"[{"a b": "1"}]"#, "[{}]", "[3]"] {
        check("x", rows.clone(), code, against);
    }
}

#[test]
fn presence_by_design_state() {
    let rows = states(|n| {
        [format!("Open [[], {n}]"), format!("Shut [null, {n}]")][n as usize % 2].clone()
    });
    let miner = shown("x n", rows);
    let open = find(&miner, "!inState('Open') || x != null");
    assert!(!open.holds(&["Open"], &row("[null, 0]")));
    assert!(open.holds(&["Shut"], &row("[null, 0]")));
    assert!(!find(&miner, "!inState('Shut') || x == null").holds(&["Shut"], &row("[[], 0]")));
}
