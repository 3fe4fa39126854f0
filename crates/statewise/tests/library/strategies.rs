//! Enumeration, random testing, ART, SARTE, preferences and failure regions.

use statewise::{Check, Ending, Machine, Outcome, Sarte, Strategy, Verdict};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

fn with<M: Machine + 'static>(strategy: Strategy) -> Check<M> {
    Check::new().seed(1).strategy(strategy)
}

/// Opens after 2, 0, 1, 2.
#[derive(Clone, Default)]
struct Lock(usize);

#[statewise::machine(clone)]
impl Lock {
    #[op]
    fn input(&mut self, #[from(0..3)] digit: u8) {
        self.0 = if digit == [2, 0, 1, 2][self.0] { self.0 + 1 } else { 0 };
        assert!(self.0 < 4);
    }

    #[fingerprint]
    fn position(&self) -> usize {
        self.0
    }
}

/// The same, without a fingerprint and without snapshots.
#[derive(Default)]
struct BlindLock(Lock);

#[statewise::machine]
impl BlindLock {
    #[op]
    fn input(&mut self, #[from(0..3)] digit: u8) {
        self.0.input(digit);
    }
}

#[test]
fn enumeration_proves_a_failure_the_shortest() {
    for outcome in
        [with::<Lock>(Strategy::Enumerate).run(), with::<BlindLock>(Strategy::Enumerate).run()]
    {
        let failure = outcome.failure().unwrap();
        assert_eq!((failure.steps().len(), failure.shortest), (4, true));
    }
    assert!(!crate::failure::<Lock>().shortest);
}

#[test]
fn enumeration_proves_that_there_is_none_up_to_a_depth() {
    let outcome = with::<Lock>(Strategy::Enumerate).depth(2).run();
    assert_eq!((outcome.verdict(), outcome.steps), (Verdict::Passed, 9));
    assert_eq!(
        outcome.established.unwrap(),
        "no sequence of up to 3 steps fails: every input was tried in the 3 states of R_2"
    );
    assert!(with::<Lock>(Strategy::Enumerate).depth(3).run().failure().is_some());
}

#[derive(Clone)]
struct Grid([u16; 2], u16);

#[statewise::machine(clone)]
impl Grid {
    #[init]
    fn new(#[from(299..=300)] side: u16) -> Grid {
        Grid([0; 2], side)
    }

    #[op]
    fn walk(&mut self, #[from(0..2)] axis: usize) {
        self.0[axis] = (self.0[axis] + 1) % self.1;
    }

    #[fingerprint]
    fn all(&self) -> ([u16; 2], u16) {
        (self.0, self.1)
    }
}

#[test]
fn enumeration_exhausts_deep_states_with_one_step_for_each_input() {
    let states = 299 * 299 + 300 * 300;
    let outcome = with::<Grid>(Strategy::Enumerate).steps(1_000_000).run();
    assert_eq!((outcome.ending, outcome.steps), (Ending::Exhausted(states), 2 + 2 * states as u64));
}

#[derive(Clone, Default)]
struct Leaky(u8);

#[statewise::machine(clone)]
impl Leaky {
    #[op(when = self.0 < 200)]
    fn grow(&mut self) {
        self.0 += 1;
    }

    #[finally]
    fn is_small(&self) -> bool {
        self.0 < 150
    }

    #[fingerprint]
    fn size(&self) -> u8 {
        self.0
    }
}

#[test]
fn enumeration_runs_the_final_checks_and_reports_the_whole_witness() {
    let outcome = with::<Leaky>(Strategy::Enumerate).run();
    assert_eq!(
        outcome.failure().map(|failure| (failure.steps().len(), failure.shortest)),
        Some((150, true))
    );
}

#[derive(Clone, Default)]
struct Wide(bool);

#[statewise::machine(clone)]
impl Wide {
    #[op]
    fn set(&mut self, value: u32) {
        self.0 = value.is_multiple_of(2);
    }

    #[fingerprint]
    fn flag(&self) -> bool {
        self.0
    }
}

#[test]
fn too_many_inputs_give_random_points_and_no_proof() {
    let outcome = with::<Wide>(Strategy::Enumerate).depth(3).steps(500).run();
    assert_eq!((&outcome.ending, &outcome.established), (&Ending::Steps, &None));
    assert!(
        outcome.notes[0].contains("`set`") && outcome.notes[1].contains("random points"),
        "{:?}",
        outcome.notes
    );
    let outcome = with::<Grid>(Strategy::Enumerate).steps(200).run();
    assert!(outcome.established.unwrap().starts_with("no sequence of up to 10 steps"));
    assert_eq!(outcome.ending, Ending::Steps);
}

static INPUTS: Mutex<Vec<(u16, u16)>> = Mutex::new(Vec::new());

#[derive(Clone, Default)]
struct Stateless;

#[statewise::machine(clone)]
impl Stateless {
    #[op]
    fn call(&self, x: u16, y: u16) {
        INPUTS.lock().unwrap().push((x, y));
    }
}

#[test]
fn sarte_runs_n_times_m_inputs_and_without_state_is_art() {
    let inputs = |check: Check<Stateless>| {
        assert_eq!(check.run().verdict(), Verdict::Passed);
        std::mem::take(&mut *INPUTS.lock().unwrap())
    };
    let sarte = Sarte { inputs: 7, moves: 5, sequences: Some(3), ..Sarte::default() };
    let art = inputs(with(Strategy::Art).steps(105));
    assert_eq!((art.len(), &art), (105, &inputs(with(Strategy::Sarte(sarte)))));
    let random = inputs(with(Strategy::Random).steps(105));
    assert_eq!(random, inputs(with(Strategy::Sarte(Sarte { adaptive_inputs: false, ..sarte }))));
    assert_ne!(art, random);
}

#[derive(Clone, Default)]
struct Ladder(u32);

#[statewise::machine(clone)]
impl Ladder {
    #[op]
    fn stay(&self) {}

    #[op]
    fn climb(&mut self) {
        self.0 += 1;
        assert!(self.0 < 20);
    }

    #[measure]
    fn height(&self) -> u32 {
        self.0
    }
}

#[test]
fn adaptive_sarte_restores_the_state_and_moves_to_the_farthest() {
    let run = |moves, adaptive_states| {
        let sarte =
            Sarte { inputs: 2, moves, sequences: Some(1), adaptive_states, ..Sarte::default() };
        with::<Ladder>(Strategy::Sarte(sarte)).run()
    };
    assert_eq!((run(19, true).verdict(), run(19, true).steps), (Verdict::Passed, 38));
    assert_eq!(run(20, true).verdict(), Verdict::Failed);
    assert_eq!(run(20, false).verdict(), Verdict::Passed);
}

static CORNER: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
struct Block;

#[statewise::machine]
impl Block {
    #[op]
    fn call(&self, #[from(0..1000)] x: u64, #[from(0..1000)] y: u64) {
        let corner = CORNER.load(Relaxed);
        assert!(x.wrapping_sub(corner % 860) >= 140 || y.wrapping_sub(corner / 860 % 860) >= 140);
    }
}

#[test]
fn art_finds_a_block_with_clearly_fewer_tests_than_random() {
    let total = |strategy| {
        let tests = |seed: u64| {
            CORNER.store(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20, Relaxed);
            Check::<Block>::new().seed(seed).strategy(strategy).run().steps_to_failure.unwrap()
        };
        (0..300).map(tests).sum::<u64>()
    };
    let (art, random) = (total(Strategy::Art), total(Strategy::Random));
    assert!(art * 10 < random * 8, "{art} against {random}");
}

#[derive(Default)]
struct Converter<const FAULTY: bool> {
    metric: bool,
    digits: u8,
}

#[statewise::machine]
impl<const FAULTY: bool> Converter<FAULTY> {
    #[op(preference)]
    fn units(&mut self, metric: bool) {
        self.metric = metric;
    }

    #[op(preference)]
    fn precision(&mut self, #[from(0..3)] digits: u8) {
        self.digits = digits;
    }

    #[op]
    fn convert(&mut self, _amount: u8) {
        self.metric &= !(FAULTY && self.digits == 2);
    }

    #[fingerprint]
    fn setting(&self) -> (bool, u8) {
        (self.metric, self.digits)
    }
}

#[test]
fn each_setting_is_made_once_and_must_stay() {
    let lines =
        |outcome: &Outcome| outcome.settings.iter().map(ToString::to_string).collect::<Vec<_>>();
    let outcome = Check::<Converter<false>>::new().run();
    assert_eq!((outcome.verdict(), outcome.operations[2].runs), (Verdict::Passed, 6 * 256));
    assert_eq!(
        lines(&outcome)[..2],
        ["as at reset: passed all 256 inputs", "units(true): passed all 256 inputs"]
    );
    let outcome = Check::<Converter<true>>::new().run();
    let failed: Vec<_> =
        lines(&outcome).into_iter().filter(|line| line.contains("FAILED")).collect();
    assert_eq!(failed, ["units(true), precision(2): FAILED in `convert`"]);
    assert!(
        outcome
            .failure()
            .unwrap()
            .script
            .ends_with("assert_eq!(statewise::Machine::fingerprint(&machine), setting);")
    );
    assert_eq!(Check::<Converter<false>>::new().steps(20).run().verdict(), Verdict::Inconclusive);
}

fn findings<M: Machine + 'static>() -> Vec<String> {
    let outcome = Check::<M>::new().seed(1).region_steps(10_000).run();
    outcome
        .failure()
        .unwrap()
        .findings()
        .unwrap()
        .lines()
        .skip(1)
        .map(|line| line.trim().to_owned())
        .collect()
}

#[derive(Default)]
struct Ghosts(Vec<u16>, Vec<u16>);

#[statewise::machine]
impl Ghosts {
    #[op]
    fn put(&mut self, key: u16, _value: u8) {
        self.0.push(key);
    }

    #[op]
    fn delete(&mut self, key: u16) {
        self.1.extend(self.0.contains(&key).then_some(key));
    }

    #[op]
    fn get(&mut self, key: u16) {
        assert!(!self.1.contains(&key));
    }
}

#[derive(Default)]
struct Limits(Vec<u8>);

#[statewise::machine]
impl Limits {
    #[op]
    fn pay(&mut self, account: u8, amount: u32, days: u16, urgent: bool) {
        if amount >= 256 && (30..=90).contains(&days) && urgent && !self.0.contains(&account) {
            self.0.push(account);
        }
        assert!(self.0.len() < 2);
    }
}

#[test]
fn regions_say_what_matters_in_each_argument() {
    assert_eq!(
        findings::<Ghosts>(),
        ["key: any value, the same in steps 1 to 3", "value: any value"]
    );
    let expected = [
        "account: any value but that of step 2, in step 1",
        "amount: fails from 256, in step 1",
        "days: fails from 30 to 90, in step 1",
        "urgent: only true, in step 1",
    ];
    assert_eq!(findings::<Limits>()[..4], expected);
}

#[derive(Default)]
struct Delayed {
    corrupt: bool,
    flushed: bool,
}

#[statewise::machine]
impl Delayed {
    #[op]
    fn write(&mut self, _value: u8) {
        self.corrupt = true;
    }

    #[op]
    fn flush(&mut self) {
        self.flushed = self.corrupt;
    }

    #[op(weight = 0.001)]
    fn verify(&self) {
        assert!(!self.corrupt);
    }

    #[op]
    fn compact(&mut self) {
        assert!(!self.flushed);
    }
}

#[test]
fn the_step_that_spoiled_the_state_is_pointed_at() {
    assert_eq!(
        findings::<Delayed>()[1],
        "The state looks bad from step 1 on: `verify` fails after it, and passes before it."
    );
}

#[derive(Clone, Copy, Hash, PartialEq, statewise::Draw)]
enum Mode {
    Off,
    On { is_loud: bool },
}

#[derive(Clone, Default)]
struct Panel(Option<Mode>);

#[statewise::machine(clone)]
impl Panel {
    #[op]
    fn set(&mut self, mode: Option<Mode>, #[from('a'..='c')] _key: char) {
        self.0 = mode;
    }

    #[fingerprint]
    fn mode(&self) -> Option<Mode> {
        self.0
    }
}

#[test]
fn enumeration_lists_enums_options_and_short_texts_whole() {
    let outcome = with::<Panel>(Strategy::Enumerate).run();
    assert_eq!((outcome.ending, outcome.steps), (Ending::Exhausted(4), 4 * 4 * 3));
}

#[test]
#[should_panic = "`.depth` needs the strategy"]
fn a_depth_that_would_limit_nothing_is_refused() {
    Check::<Panel>::new().depth(3).assert();
}

#[derive(Default)]
struct Idle(bool);

#[statewise::machine]
impl Idle {
    #[op(preference)]
    fn set(&mut self, flag: bool) {
        self.0 = flag;
    }

    #[fingerprint]
    fn flag(&self) -> bool {
        self.0
    }
}

#[test]
#[should_panic = "Idle is inconclusive: no operation but the preferences could run."]
fn settings_in_which_nothing_ran_are_no_pass() {
    statewise::check::<Idle>();
}

#[derive(Default)]
struct Stuck;

#[statewise::machine]
impl Stuck {
    #[op]
    fn go(&self) {}

    #[fingerprint]
    fn never(&self) -> bool {
        std::thread::sleep(Duration::from_secs(20));
        true
    }
}

#[test]
#[should_panic = "the `#[fingerprint]` hangs"]
fn a_fingerprint_that_hangs_is_a_mistake_of_the_test() {
    with::<Stuck>(Strategy::Enumerate).timeout(Duration::from_millis(200)).assert();
}

#[derive(Default)]
struct Sides(Option<bool>);

#[statewise::machine]
impl Sides {
    #[op]
    fn enter(&mut self, left: bool) {
        assert!(*self.0.get_or_insert(left) == left);
    }
}

#[test]
fn two_flags_that_must_differ_may_each_have_either_value() {
    assert_eq!(findings::<Sides>()[0], "left: any value but that of step 2, in step 1");
}
