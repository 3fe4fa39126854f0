//! What is implied, or has too little support, is left out.

use crate::{check, complete, conditions, grid, shown};

#[test]
fn equal_values_have_one_leader_which_is_the_programs() {
    let miner = shown("model x y", (0..9).map(|n| format!("[{n}, {n}, {n}]")));
    check(&complete(miner), &["x === y", "x === model", "x >= 0", "x <= 8"]);
}

#[test]
fn nothing_is_said_of_the_model_alone() {
    check(&complete(shown("model_a model_b", (0..9).map(|n| format!("[{n}, {n}]")))), &[]);
}

#[test]
fn the_parts_of_equal_lists_are_not_compared() {
    let miner = shown("x y", (5..15).map(|n| format!("[{0:?}, {0:?}]", vec![n; n])));
    check(&miner, &["same(x, y)"]);
}

#[test]
fn orders_and_bounds_are_not_chained() {
    let triples =
        (0..9).flat_map(|z| grid(9, |x, y| (x < y && y <= z).then(|| format!("[{x}, {y}, {z}]"))));
    check(&complete(shown("x y z", triples)), &["x < y", "y <= z", "x >= 0", "z <= 8"]);
}

#[test]
fn no_chain_passes_through_a_value_that_may_be_null() {
    let rows = grid(9, |x, z| {
        let y = if z - x > 1 { (x + 1 + z % 2).to_string() } else { "null".into() };
        (x < z).then(|| format!("[{x}, {y}, {z}]"))
    });
    let found = conditions(&shown("x y z", rows));
    for code in ["y == null || x < y", "y == null || z >= y", "x < z"] {
        assert!(found.contains(&code.to_owned()), "{code} is not among {found:?}");
    }
}

#[test]
fn ranges_that_are_apart_give_no_order() {
    let miner = shown("x y", grid(6, |x, y| Some(format!("[{x}, {}]", y + 5))));
    check(&miner, &["x >= 0", "x <= 5", "y >= 5", "y <= 10"]);
}

#[test]
fn a_set_or_a_line_gives_no_second_range() {
    let miner = shown("x y", [1, 2, 4].map(|x| format!("[{x}, {}]", 3 * x)));
    check(&complete(miner), &["3 * x === y", "[1, 2, 4].includes(x)"]);
    let miner = shown("x y", (0..9).map(|x| format!("[{x}, {}]", 8 - x)));
    check(&complete(miner), &["x + y === 8", "x >= 0", "x <= 8"]);
}

#[test]
fn a_design_state_repeats_nothing_from_those_around_it() {
    let states = ["Off", "Off", "On Low", "On Low", "On High", "On High"];
    let miner = shown("x", states.iter().enumerate().map(|(x, state)| format!("{state} [{x}]")));
    let expected = [
        "x >= 0",
        "x <= 5",
        "!inState('Off') || x <= 1",
        "!inState('On') || x >= 2",
        "!inState('Low') || x <= 3",
        "!inState('High') || x >= 4",
    ];
    check(&complete(miner), &expected);
}

#[test]
fn strict_order_gives_no_uniqueness() {
    let lists = grid(9, |a, b| (a < b).then(|| format!("[[{a}, {b}]]")));
    let found = conditions(&shown("x", lists)).join("\n");
    assert!(found.contains("all[i - 1] < item") && !found.contains("Set"), "{found}");
}

#[test]
fn a_few_rows_justify_nothing_however_often_they_come() {
    let rows = (0..999).map(|n| n % 3 + 2).map(|n| format!("[{n}, {}, 7, [{n}, 9]]", 2 * n));
    check(&shown("x y z list", rows), &[]);
}

#[test]
fn a_bound_that_was_seldom_met_is_left_out() {
    // The greatest `x` comes in 6 rows, where an even spread would give it 20.
    let rows = grid(35, |x, y| (x < 30 && x + y < 35).then(|| format!("[{x}, {y}]")));
    check(&shown("x y", rows), &["x >= 0", "y >= 0"]);
}

#[test]
fn values_from_a_wide_range_differ_by_chance() {
    let mut rng = statewise_engine::Rng::new(1, 0);
    let mut any = || rng.below(1 << 30);
    let rows = (0..500).map(|_| format!("[{}, {}, [{}, {}]]", any(), any(), any(), any()));
    check(&shown("x y list", rows), &["list.length === 2"]);
}

#[test]
fn support_counts_distinct_rows() {
    let miner = shown("x y", (0..100).map(|n| format!("[{0}, {0}]", n % 10)));
    assert_eq!(miner.invariants()[0].support, 10);
}
