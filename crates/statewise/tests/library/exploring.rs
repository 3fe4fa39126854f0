//! Reachable states and test invariants.

use statewise::{Check, Extent};

#[derive(Clone, Default)]
struct Stack<const MOST: usize>(Vec<bool>);

#[statewise::machine(clone)]
impl<const MOST: usize> Stack<MOST> {
    #[op(when = self.0.len() < MOST)]
    fn push(&mut self, item: bool) {
        self.0.push(item);
    }

    #[op]
    fn pop(&mut self) {
        self.0.pop();
    }

    #[measure]
    fn used(&self) -> usize {
        self.0.len()
    }

    #[measure]
    fn free(&self) -> usize {
        MOST - self.0.len()
    }

    #[state]
    fn empty(&self) -> bool {
        self.0.is_empty()
    }

    #[state]
    fn filled(&self) -> bool {
        !self.0.is_empty()
    }

    #[fingerprint]
    fn items(&self) -> &[bool] {
        &self.0
    }
}

#[test]
fn a_closed_set_has_every_state_with_its_shortest_witness() {
    let found = Check::<Stack<3>>::new().explore();
    assert_eq!(
        (found.states(), found.growth(), found.extent()),
        (15, &[1, 2, 4, 8][..], Extent::Closed)
    );
    assert_eq!(
        found.witness(14).iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["push(true)"; 3]
    );
    assert_eq!(Vec::from_iter(found.behind().values().copied()), [1, 14]);
    assert!(found.invariants().iter().any(|condition| condition.contains("== 3")), "{found}");
    assert!(
        found.to_string().contains("observed, not proved")
            && found.to_dot().contains("s0 -> s1 [label=\"push(false)\"]")
    );
}

#[test]
fn what_holds_only_near_reset_is_refuted() {
    let found = Check::<Stack<40>>::new().seed(1).depth(8).explore();
    assert_eq!((found.states(), found.extent()), (511, Extent::Depth(8)));
    let invariants = found.invariants().join("\n");
    assert!(
        invariants.contains("== 40")
            && !invariants.contains("<= 8")
            && !invariants.contains(">= 32"),
        "{found}"
    );
    assert_eq!(Check::<Stack<40>>::new().steps(100).explore().extent(), Extent::Budget(5));
}

#[derive(Default)]
struct Faceless;

#[statewise::machine]
impl Faceless {
    #[op]
    fn nothing(&self) {}
}

#[test]
#[should_panic(expected = "#[fingerprint]")]
fn a_machine_without_a_fingerprint_is_refused() {
    Check::<Faceless>::new().explore();
}

#[test]
fn an_exploration_can_be_written_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.json");
    Check::<Stack<3>>::new().json(&path).explore();
    assert!(std::fs::read_to_string(path).unwrap().contains(r#""growth":[1,2,4,8]"#));
}
