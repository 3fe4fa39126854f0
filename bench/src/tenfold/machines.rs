//! Machines of any size. A process has one size, which is set before its run.

use statewise::parts::{Domain, Effect, MeasureKind, Operation, Parameter, Signature, Value};
use statewise::{Fault, Machine, Phase, Predicate, Runtime};
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub static SIZE: OnceLock<usize> = OnceLock::new();

pub fn size() -> usize {
    *SIZE.get().expect("the size is set first")
}

/// Has that many operations, over 100 states. With `PREFERENCES`, only the first one changes the state.
#[derive(Clone)]
pub struct Operations<const PREFERENCES: bool = false>(usize);

impl<const PREFERENCES: bool> Machine for Operations<PREFERENCES> {
    fn signature() -> Signature {
        let key =
            Parameter { name: "key".into(), fixed: Some(Domain::Int(0, 9)), traceable: false };
        let operation = |op| Operation {
            name: format!("op{op}"),
            weight: 1.0,
            effect: match op {
                _ if !PREFERENCES => Effect::Any,
                0 => Effect::Preference,
                _ => Effect::Readonly,
            },
            parameters: vec![key.clone()],
        };
        let operations = (0..size()).map(operation).collect();
        Signature { operations, measures: vec![MeasureKind::Number], ..Signature::default() }
    }

    fn init(_: &[Value], _: &Runtime) -> Result<Self, Box<Fault>> {
        Ok(Operations(0))
    }

    fn enabled(&self, op: usize) -> bool {
        op == 0 || op != self.0
    }

    fn apply(&mut self, op: usize, args: &[Value], _: &Runtime) -> Result<(), Box<Fault>> {
        if let ([Value::Int(key)], true) = (args, op == 0 || !PREFERENCES) {
            self.0 = (self.0 * 10 + *key as usize + op) % 100;
        }
        Ok(())
    }

    fn measure(&self, measures: &mut [i64]) {
        measures[0] = self.0 as i64;
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(self.0 as u64)
    }

    fn duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn rust(_: Phase, _: bool) -> Vec<String> {
        Vec::new()
    }
}

/// Walks around a ring of that many places, each with a predicate, as [`Ring::chart`] says.
#[derive(Clone)]
pub struct Ring(usize);

const MOVES: [&str; 2] = ["next", "jump"];

fn moved(place: usize, op: usize) -> usize {
    [place + 1, place * 3 + 2][op] % size()
}

impl Ring {
    pub fn chart() -> String {
        let arrow = |from, op| format!("S{from} --> S{} : {}\n", moved(from, op), MOVES[op]);
        let arrows = (0..size()).flat_map(|from| [arrow(from, 0), arrow(from, 1)]);
        format!("stateDiagram-v2\n[*] --> S0\n{}", String::from_iter(arrows))
    }
}

impl Machine for Ring {
    fn signature() -> Signature {
        let operation = |name: &str| Operation {
            name: name.into(),
            weight: 1.0,
            effect: Effect::Any,
            parameters: Vec::new(),
        };
        Signature { operations: MOVES.map(operation).into(), ..Signature::default() }
    }

    fn init(_: &[Value], _: &Runtime) -> Result<Self, Box<Fault>> {
        Ok(Ring(0))
    }

    fn apply(&mut self, op: usize, _: &[Value], _: &Runtime) -> Result<(), Box<Fault>> {
        self.0 = moved(self.0, op);
        Ok(())
    }

    fn predicates() -> Vec<Predicate> {
        let names = (0..size()).map(|place| &*format!("S{place}").leak());
        names.map(|name| Predicate { name, group: "", state: name }).collect()
    }

    fn holding(&self) -> Vec<bool> {
        (0..size()).map(|place| place == self.0).collect()
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(self.0 as u64)
    }

    fn duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn rust(_: Phase, _: bool) -> Vec<String> {
        Vec::new()
    }
}

/// Holds that many items from the start, and its steps choose among them.
#[derive(Clone)]
pub struct Stock(BTreeMap<u32, u32>);

#[statewise::machine(clone)]
impl Stock {
    #[init]
    fn new() -> Self {
        Stock((0..size() as u32).map(|id| (id, 0)).collect())
    }

    #[op]
    fn restock(&mut self, #[from(self.0.keys())] id: u32) {
        self.0.entry(id).and_modify(|count| *count += 1);
    }

    #[op]
    fn look(&self, id: u32) {
        assert_eq!(self.0.contains_key(&id), (id as usize) < size());
    }

    #[fingerprint]
    fn whole(&self) -> &BTreeMap<u32, u32> {
        &self.0
    }
}

/// Fails after that many pushes.
#[derive(Default)]
pub struct Overflow(Vec<u8>);

#[statewise::machine]
impl Overflow {
    #[op]
    fn push(&mut self, item: u8) {
        self.0.push(item);
        assert!(self.0.len() < size());
    }

    #[op(when = !self.0.is_empty())]
    fn pop(&mut self) {
        self.0.pop();
    }

    #[measure]
    fn len(&self) -> usize {
        self.0.len()
    }
}
