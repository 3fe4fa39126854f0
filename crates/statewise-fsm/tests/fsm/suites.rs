//! The form, size and limits of suites.

use std::collections::HashSet;

use statewise_fsm::{Guarantee, Mealy, Method, Options, Refusal, Size, Suite};

use crate::support::*;

fn assorted_machines() -> Vec<Mealy> {
    let mut rng = Rng(8);
    let random = (0..24).map(|round| random_machine(&mut rng, 1 + round / 3, 3, round % 2 == 0));
    random.chain([machine(0, &[]), machine(2, &[]), machine(1, &[(0, 0, 0, 1)])]).collect()
}

/// The size on which a suite is refused before any of it is built.
fn estimate(model: &Mealy, options: &Options) -> Size {
    match Suite::new(model, &Options { max_symbols: 0, ..*options }) {
        Err(Refusal::TooLarge { estimate, .. }) => estimate,
        empty => empty.unwrap().size(),
    }
}

#[test]
fn tests_are_defined_ordered_counted_and_repeatable() {
    for model in assorted_machines() {
        for method in Method::ALL {
            let built = suite(&model, method, 1);
            let tests: Vec<_> = built.tests().collect();
            assert!(passes(&model, &tests));
            for pair in tests.windows(2) {
                let (before, after) = (&pair[0].inputs, &pair[1].inputs);
                assert!(before < after && !after.starts_with(before));
            }
            let symbols = tests.iter().map(|test| test.inputs.len() as u64).sum();
            assert_eq!(built.size(), Size { tests: tests.len() as u64, symbols });
            assert!(suite(&model, method, 1).tests().eq(tests));
        }
    }
}

#[test]
fn every_method_takes_every_transition() {
    for original in assorted_machines() {
        for method in Method::ALL {
            let minimal = original.minimise().machine;
            let model = if method == Method::Tour { &original } else { &minimal };
            let mut taken = HashSet::new();
            for test in suite(&original, method, 0).tests() {
                test.inputs.iter().fold(model.start(), |state, &input| {
                    taken.insert((state, input));
                    model.edge(state, input).unwrap().target
                });
            }
            assert_eq!(taken.len(), model.edges().count(), "{method:?}");
        }
    }
}

#[test]
fn the_limit_admits_a_suite_that_just_fits() {
    for model in assorted_machines() {
        for method in Method::ALL {
            let symbols = suite(&model, method, 1).size().symbols;
            let within = |max_symbols| {
                let options = Options { method, extra_states: 1, max_symbols, reset_cost: 1 };
                Suite::new(&model, &options).map(|suite| suite.size().symbols)
            };
            let estimated =
                estimate(&model, &Options { method, extra_states: 1, ..Options::default() });
            assert!(estimated.symbols <= symbols || method == Method::Smallest);
            assert_eq!(within(symbols.max(estimated.symbols)), Ok(symbols), "{method:?}");
            if let Some(fewer) = symbols.checked_sub(1) {
                assert!(within(fewer).ok().is_none_or(|symbols| symbols <= fewer), "{method:?}");
            }
        }
    }
}

#[test]
fn a_huge_suite_is_refused_without_overflow() {
    let model = random_machine(&mut Rng(9), 10, 5, false);
    for method in COMPLETE_METHODS {
        for extra_states in [15, 64, 100] {
            let options = Options { method, extra_states, max_symbols: u64::MAX, reset_cost: 1 };
            let refusal = Suite::new(&model, &options).unwrap_err();
            let expected = estimate(&model, &options);
            assert!(matches!(refusal, Refusal::TooLarge { estimate, .. } if estimate == expected));
        }
    }
    let options = Options { extra_states: usize::MAX, ..Options::default() };
    let refusal = Suite::new(&machine(1, &[(0, 0, 0, 0)]), &options).unwrap_err();
    assert!(matches!(refusal, Refusal::TooManyExtraStates { .. }));
}

#[test]
fn the_guarantee_counts_the_states_of_the_minimised_machine() {
    let redundant = machine(1, &[(0, 0, 0, 1), (1, 0, 1, 2), (2, 0, 0, 1)]);
    let complete = |model_states, implementation_states, partial| Guarantee::Complete {
        model_states,
        implementation_states,
        partial,
    };
    assert_eq!(suite(&redundant, Method::Wp, 2).guarantee(), complete(2, 4, false));
    assert_eq!(suite(&bounded_stack(3), Method::Hsi, 1).guarantee(), complete(4, 5, true));
    assert_eq!(suite(&redundant, Method::Tour, 2).guarantee(), Guarantee::TransitionsOnly);
}

#[test]
fn only_a_tour_takes_the_machine_as_it_is_and_no_method_counts_what_is_unreachable() {
    let model = machine(1, &[(0, 0, 0, 1), (1, 0, 0, 0), (2, 0, 0, 3)]);
    for method in Method::ALL {
        let built = suite(&model, method, 0);
        let dropped = built.minimised().map(|it| (it.merged, it.unreachable));
        assert_eq!(dropped, (method != Method::Tour).then_some((1, 2)));
        assert!(!built.is_partial() && suite(&blind_stack(2), method, 0).is_partial());
    }
}

#[test]
fn longer_tests_that_do_not_fit_give_way_to_an_incomplete_suite() {
    let model = blind_stack(6);
    let complete = suite(&model, Method::Hsi, 0);
    assert!(matches!(complete.guarantee(), Guarantee::Complete { .. }));
    let max_symbols = complete.size().symbols - 1;
    let options = Options { method: Method::Hsi, max_symbols, ..Options::default() };
    let guarantee = Suite::new(&model, &options).unwrap().guarantee();
    assert_eq!(guarantee, Guarantee::Incomplete);
}

#[test]
fn smallest_is_never_dearer_than_hsi_and_mostly_far_cheaper() {
    let mut rng = Rng(10);
    let (mut ours, mut theirs) = (0, 0);
    for round in 0..8 {
        let model = random_machine(&mut rng, 12, 4, false);
        let cost = |method| suite(&model, method, round % 2).size().cost(1);
        let (smallest, hsi) = (cost(Method::Smallest), cost(Method::Hsi));
        assert!(smallest <= hsi);
        (ours, theirs) = (ours + smallest, theirs + hsi);
    }
    assert!(ours * 10 < theirs * 8, "{ours} against {theirs}");
}

#[test]
fn dear_resets_make_for_fewer_tests() {
    let model = random_machine(&mut Rng(11), 15, 4, false);
    for method in [Method::Smallest, Method::Tour] {
        let tests = |reset_cost| {
            let options = Options { method, reset_cost, ..Options::default() };
            Suite::new(&model, &options).unwrap().size().tests
        };
        assert!(tests(u64::MAX) < tests(0), "{method:?}");
    }
}
