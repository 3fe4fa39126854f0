//! A failure is printed as Rust that compiles, and fails.

use crate::failure;

/// `code` without spaces and comments.
pub fn squeezed(code: &str) -> String {
    code.lines().flat_map(|line| line.split("// ").next()).flat_map(str::split_whitespace).collect()
}

/// The failure of `machine` is printed as just this code, which is compiled here and panics.
macro_rules! pastes {
    ($machine:ty, { $($code:tt)+ }) => {
        assert_eq!(crate::pasting::squeezed(&crate::failure::<$machine>().script), crate::pasting::squeezed(stringify!($($code)+)));
        #[allow(clippy::default_constructed_unit_structs)]
        let pasted = || { $($code)+ };
        assert!(std::panic::catch_unwind(pasted).is_err());
    };
}
pub(crate) use pastes;

#[test]
fn runs_become_loops() {
    #[derive(Default)]
    struct Stack<T>(Vec<T>);

    #[statewise::machine]
    impl<T> Stack<T> {
        #[op]
        fn push(&mut self, value: T) {
            self.0.push(value);
        }

        #[invariant]
        fn bounded(&self) -> bool {
            self.0.len() <= 1000
        }

        #[measure]
        fn len(&self) -> usize {
            self.0.len()
        }
    }
    pastes!(Stack<u8>, {
        let mut machine = Stack::<u8>::default();
        for _ in 0..1001 {
            machine.push(0);
        }
        assert!(machine.bounded());
    });
    assert!(failure::<Stack<u8>>().script.contains("// push(0) × 1,001"));
}

#[test]
fn counting_becomes_a_loop_and_finally_is_called() {
    struct Set(std::collections::BTreeSet<u8>);

    #[statewise::machine]
    impl Set {
        #[init]
        fn new(_name: &str) -> Result<Self, ()> {
            Ok(Set(Default::default()))
        }

        #[op]
        fn insert(&mut self, _fast: u8, key: u8) -> Result<(), ()> {
            self.0.insert(key);
            Ok(())
        }

        #[finally]
        fn scan(self) -> bool {
            self.0.len() < 10
        }
    }
    pastes!(Set, {
        let mut machine = Set::new(&String::from("")).unwrap();
        for n in 0..=9 {
            machine.insert(0, n).unwrap();
        }
        assert!(machine.scan());
    });
}

#[test]
fn a_thing_without_a_literal_is_named_by_its_position() {
    #[derive(Clone, PartialEq)]
    struct Handle(usize);

    #[derive(Default)]
    struct Graph {
        nodes: Vec<Handle>,
    }

    #[statewise::machine]
    impl Graph {
        #[op]
        fn add(&mut self) {
            self.nodes.push(Handle(self.nodes.len()));
        }

        #[op]
        fn link(
            &mut self,
            #[from(self.nodes)] from: &Handle,
            #[from(self.nodes.iter().filter(|to| *to != from))] to: Handle,
        ) {
            assert!(from.0 < to.0);
        }
    }
    pastes!(Graph, {
        let mut machine = Graph::default();
        machine.add();
        machine.add();
        machine.link(&statewise::nth(&machine.nodes, 1), {
            let from: &Handle = &statewise::nth(&machine.nodes, 1);
            statewise::nth(machine.nodes.iter().filter(|to| *to != from), 0)
        });
    });
}
