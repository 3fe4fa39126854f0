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

/// It forgets its third push if it is `FAULTY`, and refuses to go past `MOST`.
#[derive(Clone, Default)]
struct Dial<const FAULTY: bool, const MOST: u8> {
    position: u8,
    pushes: u8,
}

#[statewise::machine(clone)]
impl<const FAULTY: bool, const MOST: u8> Dial<FAULTY, MOST> {
    #[op(when = self.pushes < MOST)]
    fn push(&mut self, #[from(0..=self.position)] _force: u8) {
        self.pushes += 1;
        self.position ^= u8::from(!FAULTY || self.pushes != 3);
    }

    #[op]
    fn rest(&self) {}

    #[state]
    fn off(&self) -> bool {
        self.position == 0
    }

    #[state]
    fn on(&self) -> bool {
        self.position == 1
    }
}

fn suite_of<M: Machine + 'static>(extra_states: usize) -> Outcome {
    let file = tempfile::Builder::new().suffix(".mmd").tempfile().unwrap();
    let chart = "stateDiagram-v2\nOff --> On : push\nOn --> Off : push\nOn --> On : rest\nOff --> Off : rest";
    std::fs::write(&file, chart).unwrap();
    let suite = statewise::Strategy::Suite { method: statewise::Method::Wp, extra_states };
    Check::<M>::new().design(file.path()).strategy(suite).run()
}

#[test]
fn a_suite_shares_prefixes_and_passes_only_if_every_test_ran() {
    let outcome = suite_of::<Dial<false, 99>>(5);
    // From reset, each of its 64 longest tests would take 7 steps or more.
    assert!(outcome.verdict() == Verdict::Passed && outcome.steps < 64 * 7, "{outcome:?}");
    assert_eq!(suite_of::<Dial<true, 99>>(1).failure().unwrap().steps().len(), 3);
    let refused = suite_of::<Dial<false, 2>>(1);
    assert!(
        refused.verdict() == Verdict::Inconclusive
            && refused.notes.iter().any(|note| note.contains("does not allow"))
    );
}

#[test]
fn the_search_aims_at_a_guard_that_chance_would_miss() {
    #[derive(Default)]
    struct Safe(bool);

    #[statewise::machine]
    impl Safe {
        /// It forgets to open.
        #[op]
        fn key(&mut self, code: u32) {
            self.0 &= code > 0;
        }

        #[state]
        fn shut(&self) -> bool {
            !self.0
        }

        #[state]
        fn open(&self) -> bool {
            self.0
        }
    }
    let outcome = against::<Safe>("stateDiagram-v2\nShut --> Open : key [code == 471123]");
    assert_eq!(outcome.failure().unwrap().steps()[0].to_string(), "key(471123)");
}

/// With `FAULTY` it has a third state, in which it sticks.
#[derive(Default)]
struct Switch<const FAULTY: bool>(u8);

#[statewise::machine]
impl<const FAULTY: bool> Switch<FAULTY> {
    #[op]
    fn push(&mut self) {
        self.0 = if FAULTY { (self.0 + 1).min(2) } else { 1 - self.0 };
    }

    #[op]
    fn rest(&self) {}

    #[state]
    fn off(&self) -> bool {
        self.0 != 1
    }

    #[state]
    fn on(&self) -> bool {
        self.0 == 1
    }
}

#[test]
fn a_design_that_unfolds_gets_a_complete_suite() {
    let ending = suite_of::<Switch<false>>(1).ending;
    assert!(
        matches!(&ending, statewise::Ending::Suite(claim) if claim.contains("at most 3 states")),
        "{ending:?}"
    );
    assert_eq!(suite_of::<Switch<true>>(1).failure().unwrap().steps().len(), 3);
}

#[test]
fn a_guard_never_reads_a_number_that_is_not_the_argument() {
    #[derive(Default)]
    struct Gate(bool);

    #[statewise::machine]
    impl Gate {
        #[op]
        fn offer(&mut self, #[from(1 << 60..=(1 << 60) + 2)] bid: u64, _wide: u128) {
            self.0 |= bid > self.limit();
        }

        #[op]
        fn wait(&self, #[from([0.0, f64::INFINITY])] _time: f64) {}

        #[measure]
        fn limit(&self) -> u64 {
            1 << 60
        }

        #[state]
        fn open(&self) -> bool {
            self.0
        }

        #[state]
        fn shut(&self) -> bool {
            !self.0
        }
    }
    let with = |label: &str| against::<Gate>(&format!("stateDiagram-v2\nShut --> Open : {label}"));
    assert_eq!(with("offer [bid > limit]").verdict(), Verdict::Passed);
    for (label, cause) in [
        ("offer [bid - 1 >= limit]", "is a BigInt"),
        ("offer [wide > 0]", "128 bits"),
        ("wait [time > 0]", "infinite"),
    ] {
        let ending = with(label).ending;
        assert!(matches!(&ending, Ending::Broken(error, _) if error.contains(cause)), "{ending:?}");
    }
}
