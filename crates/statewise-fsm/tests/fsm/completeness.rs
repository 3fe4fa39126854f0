//! Every suite that claims to be complete is complete.

use statewise_fsm::{Edge, Guarantee, Mealy, Method, Options, Suite, Test};

use crate::adversary::impostor;
use crate::support::*;

/// Looks for an impostor of each method's suite. Returns whether the suites claimed completeness.
fn check(model: &Mealy, extra_states: usize, reset_cost: u64) -> bool {
    COMPLETE_METHODS.into_iter().all(|method| {
        let options = Options { method, extra_states, reset_cost, ..Options::default() };
        let suite = Suite::new(model, &options).unwrap();
        let Guarantee::Complete { implementation_states, .. } = suite.guarantee() else {
            assert!(model.is_partial());
            return false;
        };
        let found = impostor(model, &suite.tests().collect::<Vec<_>>(), implementation_states);
        assert_eq!(found, None, "passes the suite with {options:?} for {model:?}");
        true
    })
}

/// Each shape is (states, inputs, extra states, machines).
type Shapes = [(usize, usize, usize, usize)];

fn check_random(seed: u64, partial: bool, inseparable: usize, shapes: &Shapes, times: usize) {
    let mut rng = Rng(seed);
    for &(states, inputs, extra_states, machines) in shapes {
        let mut checked = 0;
        while checked < machines * times {
            let model = random_machine(&mut rng, states, inputs, partial);
            if model.is_partial() == partial && inseparable_pairs(&model) == inseparable {
                let claimed = check(&model, extra_states, [0, 1, 1, 20][rng.below(4)]);
                assert!(claimed || inseparable > 2);
                checked += 1;
            }
        }
    }
}

const SHAPES: &Shapes = &[
    (4, 2, 0, 40),
    (6, 3, 0, 15),
    (12, 3, 0, 3),
    (3, 2, 1, 60),
    (5, 2, 1, 20),
    (4, 3, 1, 6),
    (2, 2, 2, 10),
    (4, 2, 2, 6),
    (2, 2, 3, 2),
];

/// Each merge of two states leaves the adversary one more to spare, so these must be smaller.
const MERGEABLE_SHAPES: &Shapes = &[(3, 2, 0, 20), (4, 2, 0, 10), (3, 3, 0, 5), (3, 2, 1, 2)];

#[test]
fn no_impostor_of_a_complete_machine_passes() {
    check_random(1, false, 0, SHAPES, 1);
}

#[test]
fn no_impostor_of_a_partial_machine_passes() {
    check_random(2, true, 0, SHAPES, 1);
}

#[test]
fn no_impostor_of_a_machine_with_inseparable_states_passes() {
    (1..=3).for_each(|pairs| check_random(3, true, pairs, MERGEABLE_SHAPES, 1));
}

/// Gives each machine a state without transitions, a start with an input of its own, or both.
fn check_with_ends(seed: u64, machines: usize) {
    let mut rng = Rng(seed);
    let mut claims = 0;
    for round in 0..machines {
        let (states, extra_states) = [(3, 0), (4, 0), (2, 1)][round % 3];
        let mut edges: Vec<_> =
            random_machine(&mut rng, states, 2, round % 4 == 0).edges().collect();
        let (ends, chosen) = (rng.below(3), rng.below(edges.len()));
        if ends != 0 {
            edges[chosen].target = states;
        }
        edges.push(Edge { source: states + 1, input: 2, output: 0, target: 0 });
        let start = if ends == 1 { 0 } else { states + 1 };
        claims += usize::from(check(&Mealy::new(3, start, &edges).unwrap(), extra_states, 1));
    }
    assert!(claims > machines / 2);
}

#[test]
fn no_impostor_of_a_machine_with_a_final_or_isolated_start_state_passes() {
    check_with_ends(8, 8);
}

#[test]
#[ignore = "takes minutes; run it with --release after changing a method"]
fn no_impostor_passes_at_length() {
    let larger = [(30, 4, 0, 5), (8, 2, 1, 30), (6, 3, 1, 10), (6, 2, 2, 5), (3, 2, 3, 2)];
    for partial in [false, true] {
        check_random(4, partial, 0, SHAPES, 200);
        check_random(5, partial, 0, &larger, 100);
    }
    (1..=3).for_each(|pairs| check_random(6, true, pairs, MERGEABLE_SHAPES, 200));
    check_with_ends(9, 3000);
    check_random(7, true, 1, &[(8, 2, 0, 10), (6, 3, 0, 10), (5, 2, 1, 10)], 100);
}

/// All machines with two inputs and two outputs, in which each transition may also be undefined.
fn every_machine(states: usize) -> impl Iterator<Item = Mealy> {
    let choices = 2 * states + 1;
    (0..choices.pow(2 * states as u32)).map(move |number| {
        let edge = |slot: usize| {
            let choice = (number / choices.pow(slot as u32) % choices).checked_sub(1)?;
            Some(Edge { source: slot / 2, input: slot % 2, output: choice % 2, target: choice / 2 })
        };
        Mealy::new(2, 0, &(0..2 * states).filter_map(edge).collect::<Vec<_>>()).unwrap()
    })
}

#[test]
fn no_impostor_of_any_machine_with_two_states_passes() {
    every_machine(2).for_each(|model| _ = check(&model, 1, 1));
}

#[test]
fn a_stack_and_a_single_input_have_complete_suites() {
    let ring = machine(1, &[(0, 0, 0, 1), (1, 0, 0, 2), (2, 0, 1, 1)]);
    for extra_states in 0..3 {
        for model in [&bounded_stack(3), &blind_stack(3), &ring] {
            assert!(check(model, extra_states, 1));
        }
    }
}

#[test]
fn the_adversary_agrees_with_listing_every_machine() {
    let programs: Vec<_> = every_machine(2).collect();
    let mut rng = Rng(5);
    let mut verdicts = [0, 0];
    for _ in 0..100 {
        let model = programs[rng.below(programs.len())].clone();
        let tests: Vec<_> =
            suite(&model, Method::W, 0).tests().filter(|_| rng.below(4) > 0).collect();
        let listed = programs.iter().any(|p| passes(p, &tests) && !conforms(p, &model));
        assert_eq!(impostor(&model, &tests, 2).is_some(), listed, "{model:?}");
        verdicts[usize::from(listed)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 10), "{verdicts:?}");
}

#[test]
fn weakened_suites_have_impostors() {
    let model = machine(
        2,
        &[(0, 0, 0, 1), (0, 1, 0, 0), (1, 0, 0, 2), (1, 1, 0, 0), (2, 0, 1, 2), (2, 1, 0, 0)],
    );
    let tests = |method, extra| suite(&model, method, extra).tests().collect::<Vec<_>>();
    assert!(impostor(&model, &tests(Method::Tour, 0), 3).is_some());
    for method in COMPLETE_METHODS {
        assert!(impostor(&model, &tests(method, 1), 5).is_some(), "{method:?}: a state too many");
    }
    let mut cut_short = tests(Method::Hsi, 1);
    for Test { inputs, outputs } in &mut cut_short {
        inputs.pop();
        outputs.pop();
    }
    assert!(impostor(&model, &cut_short, 4).is_some());
}

#[test]
fn many_inseparable_states_void_the_claim_with_good_reason() {
    // No two states define a common input.
    let model = machine(4, &[(0, 0, 0, 1), (1, 1, 0, 2), (2, 2, 0, 3), (3, 3, 0, 0)]);
    for method in COMPLETE_METHODS {
        let suite = suite(&model, method, 0);
        assert_eq!(suite.guarantee(), Guarantee::Incomplete);
        assert!(impostor(&model, &suite.tests().collect::<Vec<_>>(), 4).is_some());
    }
}

/// Copies `extra_states` states one after another along a path, and then changes one transition, of
/// the last copy if there is one, so that only that path shows the fault.
fn mutant(rng: &mut Rng, model: &Mealy, extra_states: usize) -> Mealy {
    let mut edges: Vec<_> = model.edges().collect();
    let mut chosen = rng.below(edges.len());
    for copy in model.states()..model.states() + extra_states {
        let original = std::mem::replace(&mut edges[chosen].target, copy);
        let before = edges.len();
        edges.extend(model.edges_from(original).map(|edge| Edge { source: copy, ..edge }));
        if edges.len() == before {
            break;
        }
        chosen = before + rng.below(edges.len() - before);
    }
    match rng.below(8) {
        0 => edges[chosen].output += 1,
        _ => edges[chosen].target = rng.below(model.states() + extra_states),
    }
    Mealy::new(model.inputs(), 0, &edges).unwrap()
}

#[test]
fn mutants_of_larger_machines_fail() {
    let mut rng = Rng(6);
    for (states, inputs, extra_states) in [(60, 4, 0), (25, 4, 1), (10, 3, 2)] {
        let random = random_machine(&mut rng, states, inputs, false).minimise().machine;
        for model in [random, blind_stack(states)] {
            for method in COMPLETE_METHODS {
                let tests: Vec<_> = suite(&model, method, extra_states).tests().collect();
                for _ in 0..100 {
                    let mutant = mutant(&mut rng, &model, extra_states);
                    assert_eq!(passes(&mutant, &tests), conforms(&mutant, &model), "{method:?}");
                }
            }
        }
    }
}
