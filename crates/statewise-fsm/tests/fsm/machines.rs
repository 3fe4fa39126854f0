//! Building, running and minimising machines.

use statewise_fsm::{Conflict, Mealy};

use crate::support::*;

#[test]
fn conflicting_edges_are_named_and_repeated_ones_are_allowed() {
    let build = |last| Mealy::new(2, 0, &edges(&[(0, 1, 0, 0), (0, 0, 0, 1), (1, 0, 0, 0), last]));
    assert!(build((0, 0, 0, 1)).is_ok());
    assert_eq!(build((0, 0, 1, 1)), Err(Conflict { first: 1, second: 3 }));
    assert_eq!(build((1, 0, 0, 1)), Err(Conflict { first: 2, second: 3 }));
}

#[test]
fn an_undefined_input_has_no_outputs() {
    let stack = bounded_stack(2);
    assert_eq!(stack.run(&[0, 0, 1, 1]), Some(vec![1, 2, 1, 0]));
    assert_eq!(stack.run(&[0, 1, 1]), None);
    assert_eq!(stack.run(&[3]), None);
}

#[test]
fn minimising_counts_what_it_drops() {
    let list = edges(&[(0, 0, 7, 0), (1, 0, 0, 2), (2, 0, 1, 3), (3, 0, 0, 4), (4, 0, 1, 1)]);
    let minimised = Mealy::new(1, 3, &list).unwrap().minimise();
    assert_eq!(minimised.machine, machine(1, &[(0, 0, 0, 1), (1, 0, 1, 0)]));
    assert_eq!((minimised.unreachable, minimised.merged), (1, 2));
}

#[test]
fn minimising_keeps_behaviour_and_leaves_no_two_states_alike() {
    let mut rng = Rng(7);
    let alike = |a: &Mealy, b: &Mealy| conforms(a, b) && conforms(b, a);
    for round in 0..300 {
        let original = random_machine(&mut rng, 1 + round % 12, 2, round % 5 == 0);
        let minimal = original.minimise().machine;
        assert!(alike(&original, &minimal));
        let edges: Vec<_> = minimal.edges().collect();
        let from = |start| Mealy::new(2, start, &edges).unwrap();
        assert!((0..minimal.states()).all(|a| (0..a).all(|b| !alike(&from(a), &from(b)))));
    }
}
