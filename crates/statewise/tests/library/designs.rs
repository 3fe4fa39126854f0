//! Representation states, by themselves and against a chart.

use crate::pasting::pastes;
use crate::{failure, run};
use statewise::{Check, Ending, Machine, Outcome, Verdict};

/// A tank of 3, with a lid. Each `FAULT` but 0 spoils it in one way.
#[derive(Clone, Default)]
struct Tank<const FAULT: u8> {
    level: u8,
    shut: bool,
}

#[statewise::machine(clone)]
impl<const FAULT: u8> Tank<FAULT> {
    #[op]
    fn fill(&mut self, #[from(1..3)] amount: u8) {
        let amount = if FAULT == 3 && self.level == 1 { 2 } else { amount };
        self.level = (self.level + amount).min(if FAULT == 2 { 4 } else { 3 });
    }

    #[op]
    fn drain(&mut self) {
        self.level = 0;
    }

    #[op]
    fn lid(&mut self) {
        self.shut = !self.shut;
    }

    #[measure]
    fn level(&self) -> u8 {
        self.level
    }

    #[state(of = Open)]
    fn empty(&self) -> bool {
        self.level == 0
    }

    #[state(of = Open)]
    fn half_full(&self) -> bool {
        (1..3).contains(&self.level) || FAULT == 1 && self.level == 3
    }

    #[state]
    fn brim_full(&self) -> bool {
        self.level == 3
    }

    #[state(group = lid)]
    fn lid_off(&self) -> bool {
        !self.shut
    }

    #[state(group = lid)]
    fn lid_on(&self) -> bool {
        self.shut
    }
}

const CHART: &str = "stateDiagram-v2
    [*] --> Tank
    state Tank {
        [*] --> Open
        Open --> BrimFull : fill [level + amount >= 3]
        BrimFull --> Open : drain
        --
        [*] --> LidOff
        LidOff --> LidOn : lid
        LidOn --> LidOff : lid
    }
";

fn against<M: Machine + 'static>(chart: &str) -> Outcome {
    let file = tempfile::Builder::new().suffix(".mmd").tempfile().unwrap();
    std::fs::write(&file, chart).unwrap();
    Check::<M>::new().design(file.path()).seed(1).steps(2_000).run()
}

#[test]
fn exactly_one_of_a_group_must_hold() {
    assert_eq!(run::<Tank<0>>().verdict(), Verdict::Passed);
    assert_eq!(
        [failure::<Tank<1>>().fault.check, failure::<Tank<2>>().fault.check],
        ["overlap", "gap"]
    );
    pastes!(Tank<2>, {
        let mut machine = Tank::<2>::default();
        machine.fill(2);
        machine.fill(2);
        assert!(machine.empty() || machine.half_full() || machine.brim_full());
    });
}

#[test]
fn guards_read_the_measures_and_the_arguments() {
    let outcome = against::<Tank<0>>(CHART);
    assert_eq!(
        (outcome.verdict(), outcome.coverage.unwrap().gaps()),
        (Verdict::Passed, [vec![], vec![]])
    );
    // Only the chart can tell that this one is wrong.
    assert_eq!(run::<Tank<3>>().verdict(), Verdict::Passed);
    let outcome = against::<Tank<3>>(CHART);
    let failure = outcome.failure().unwrap();
    assert_eq!((failure.fault.check.as_str(), failure.steps().len()), ("wrong state", 2));
    assert!(failure.script.ends_with("assert!(machine.empty() || machine.half_full());"));
}

#[test]
fn names_that_the_two_do_not_share_are_all_reported_before_any_step() {
    let error = |chart: &str| match against::<Tank<0>>(chart) {
        Outcome { ending: Ending::Broken(error, _), steps: 0, .. } => error,
        other => panic!("{other:?}"),
    };
    let text = error(&CHART.replace("drain", "drian").replace("BrimFull", "Full"));
    for part in [
        "no state for the predicate `brim_full`",
        "no `#[state]` for `Full`",
        "no `#[op]` called `drian`",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(error(&CHART.replace("level", "levle")).contains("the measures, which are: level"));
}

#[test]
fn what_was_observed_is_a_start_for_a_design() {
    let observed = run::<Tank<0>>().coverage.unwrap().observed_mermaid();
    for line in [
        "[*] --> empty\n",
        "half_full --> brim_full : fill\n",
        " --\n",
        "lid_on --> lid_off : lid\n",
    ] {
        assert!(observed.contains(line), "{observed}");
    }
    assert!(!observed.contains("empty --> brim_full"));
}
