//! A small system whose failure rate under a profile is known in closed form.

use statewise_engine::{
    Domain, Fault, Host, Language, Operation, Parameter, Rng, Shortcuts, Signature, Stop, System,
    Tally, Trail, Value, View,
};
use statewise_reliability::{KindOfUse, Profile, Run, Settings, run};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const OPEN: usize = 0;
const ADD: usize = 1;
const REMOVE: usize = 2;
const PAY: usize = 3;
const ROLL: usize = 4;
const TIP: usize = 5;
const NOTE: usize = 6;

/// A cart. `roll(die)` fails if the die, from 0 to 999, is below 100. Nothing can follow `pay`.
#[derive(Clone, Default)]
pub struct Shop {
    pub cart: Vec<i128>,
    pub paid: bool,
    pub resets: u64,
    /// Whether `open(size)` is a constructor.
    pub has_init: bool,
    /// Another way to stop, which is asked after each step and, with no steps, at the end.
    pub flaw: Option<fn(&Shop, &Trail) -> Option<Stop>>,
    /// Gets each sequence that ran to its end.
    pub diary: Option<Arc<Mutex<Vec<Vec<String>>>>>,
    pub shortcuts: Option<Shortcuts>,
    pub view: View,
}

pub fn fault(check: &str) -> Stop {
    Fault { check: check.into(), message: check.into(), ..Fault::default() }.into()
}

/// Any text may be written, and none with a slash is drawn.
#[derive(Debug)]
struct PlainText;

impl Language for PlainText {
    fn draw(&self, _: &mut Rng, _: usize) -> String {
        self.simplest()
    }

    fn contains(&self, text: &str) -> bool {
        !text.contains('/')
    }

    fn allows(&self, _: &str) -> bool {
        true
    }

    fn simplest(&self) -> String {
        "a".into()
    }
}

impl System for Shop {
    type Snapshot = ();
    const DEAR_STEPS: bool = false;

    fn signature(&self) -> Signature {
        let operation = |name: &str, parameters: &[(&str, Option<Domain>)]| Operation {
            name: name.into(),
            weight: f64::from(name != "open"),
            effect: statewise_engine::Effect::Any,
            parameters: (parameters.iter().cloned())
                .map(|(it, fixed)| Parameter {
                    name: it.into(),
                    fixed,
                    traceable: name == "remove",
                })
                .collect(),
        };
        let cards = Domain::OneOf(["cash".into(), "card".into()].into());
        let operations = vec![
            operation("open", &[("size", Some(Domain::Int(1, 3)))]),
            operation("add", &[("item", Some(Domain::Int(1, 500)))]),
            operation("remove", &[("item", None)]),
            operation("pay", &[("with", Some(cards))]),
            operation("roll", &[("die", Some(Domain::Int(0, 999)))]),
            operation("tip", &[("coins", None)]),
            operation("note", &[("text", Some(Domain::Text(Arc::new(PlainText))))]),
        ];
        Signature { operations, init: self.has_init.then_some(OPEN), ..Signature::default() }
    }

    fn reset(&mut self, _: &mut Tally) -> Result<(), Stop> {
        self.cart.clear();
        (self.paid, self.resets) = (false, self.resets + 1);
        Ok(())
    }

    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        Ok(!self.paid && (op != PAY || !self.cart.is_empty()))
    }

    fn domain(&mut self, op: usize, _: &[Value]) -> Result<Domain, Stop> {
        let items = self.cart.len();
        Ok(if op == TIP { Domain::Int(0, items as i128) } else { Domain::Things(items) })
    }

    fn things(
        &mut self,
        _: usize,
        _: usize,
        _: &[Value],
        at: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        Ok(self.cart.iter().take(at.end).skip(at.start).map(|item| Value::Int(*item)).collect())
    }

    fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        Ok(op != NOTE || args[0] != "spam".into())
    }

    fn state_names(&self) -> Vec<String> {
        ["Empty", "Filled", "Paid"].map(String::from).into()
    }

    fn is_in(&self, state: &str) -> bool {
        match state {
            "Paid" => self.paid,
            _ => !self.paid && self.cart.is_empty() == (state == "Empty"),
        }
    }

    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        let (op, args) = trail.last();
        tally.ran(op);
        match (op, args[0].plain()) {
            (ADD, Value::Int(item)) => self.cart.push(*item),
            (REMOVE, _) => drop(self.cart.remove(args[0].choice().unwrap().position)),
            (PAY, _) => self.paid = true,
            (ROLL, Value::Int(..100)) => return Err(fault("low roll")),
            _ => {}
        }
        self.flaw.and_then(|flaw| flaw(self, trail)).map_or(Ok(()), Err)
    }

    fn finish(&mut self, trail: &Trail) -> Result<(), Stop> {
        if let Some(diary) = &self.diary {
            assert_eq!(self.shortcuts, Some(Shortcuts::None));
            let steps = self.signature().steps(trail);
            diary.lock().unwrap().push(steps.iter().map(ToString::to_string).collect());
        }
        self.flaw.and_then(|flaw| flaw(self, &Trail::default())).map_or(Ok(()), Err)
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn allow(&mut self, shortcuts: Shortcuts) {
        self.shortcuts = Some(shortcuts);
    }

    fn script(&self, _: &Trail, _: &Fault, _: bool) -> String {
        String::new()
    }
}

/// A clock that goes on by `tick` at each reading.
#[derive(Default)]
pub struct Clock {
    pub tick: Duration,
    pub interrupts_at_reading: Option<u64>,
    pub readings: AtomicU64,
}

impl Host for Clock {
    fn elapsed(&self) -> Duration {
        self.tick * self.readings.fetch_add(1, Relaxed) as u32
    }

    fn interrupted(&self) -> bool {
        self.interrupts_at_reading.is_some_and(|at| self.readings.load(Relaxed) >= at)
    }
}

/// One roll, which fails at this `rate`.
pub fn gambler(name: &str, rate: f64) -> KindOfUse {
    let die = statewise_reliability::Histogram::new().bar(0..=99, rate).bar(100..=999, 1.0 - rate);
    KindOfUse::new(name).steps(1).weights([("roll", 1)]).arg("die", die)
}

/// It never fails in a shop without a flaw.
pub fn buyer() -> KindOfUse {
    KindOfUse::new("buyer").steps(5).weights([("add", 1)])
}

pub fn trials(trials: u64) -> Settings {
    Settings { trials: Some(trials), ..Settings::default() }
}

impl Shop {
    pub fn flawed(flaw: fn(&Shop, &Trail) -> Option<Stop>) -> Shop {
        Shop { flaw: Some(flaw), ..Shop::default() }
    }

    pub fn run_by(&self, clock: &Clock, profile: impl Into<Profile>, settings: &Settings) -> Run {
        run(|_| Ok(self.clone()), &profile.into(), settings, clock, drop).unwrap()
    }

    pub fn run(&self, profile: impl Into<Profile>, settings: &Settings) -> Run {
        self.run_by(&Clock::default(), profile, settings)
    }
}

#[track_caller]
pub fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, relative: f64) {
    assert!((actual - expected).abs() <= relative * expected, "{actual} is not near {expected}");
}
