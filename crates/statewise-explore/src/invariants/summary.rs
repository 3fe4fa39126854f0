//! What one term has been.

use crate::invariants::claim::{Claim, Fact, Orders, is_whole, unique};
use crate::invariants::evidence::{Distinct, Points, Thresholds};
use crate::invariants::path::{Atom, Gap, Hop, Kind, hash_all};
use crate::invariants::term::Term;
use statewise_engine::Value;

/// A larger set is no longer read at a glance.
const MAX_SET: usize = 5;
/// The bytes of the longest text that is a label, and not content.
const MAX_LABEL: usize = 40;
/// Among more values than this, items are too likely to differ by chance to go on counting.
const MAX_COUNTED: usize = 256;

#[derive(Default)]
pub(crate) struct Summary {
    /// Rows in which it had a value, and those in which it was itself null.
    rows: u64,
    nulls: u64,
    values: Distinct<MAX_COUNTED>,
    /// Each value and how often it came, while they are few.
    members: Vec<(Value, u64)>,
    no_set: bool,
    pub low: Extreme,
    pub high: Extreme,
    pub fractional: bool,
    /// How neighbouring items have compared, in which lists, and how many pairs of items those had.
    neighbours: Orders,
    lists: Points,
    item_pairs: f64,
    repeats: bool,
}

#[derive(Default)]
pub(crate) struct Extreme {
    pub value: f64,
    hits: u64,
}

impl Extreme {
    fn meet(&mut self, value: f64, beyond: bool) {
        if beyond || self.hits == 0 {
            *self = Extreme { value, hits: 0 };
        }
        self.hits += u64::from(value == self.value);
    }
}

impl Summary {
    pub(crate) fn add(&mut self, reading: Result<&[Atom], Gap>) {
        self.nulls += u64::from(matches!(reading, Err(Gap::Null(0))));
        let Ok(atoms @ [first, ..]) = reading else { return };
        self.rows += 1;
        if matches!(first.kind(), Kind::List | Kind::Map) {
            return;
        }
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for &atom in atoms {
            self.values.add(|| atom.hash());
            self.add_member(atom);
            if let Atom::Number(number) = atom {
                (low, high) = (low.min(number), high.max(number));
                self.fractional |= !is_whole(number);
            }
        }
        self.low.meet(low, low < self.low.value);
        self.high.meet(high, high > self.high.value);
        if atoms.len() > 1 {
            self.add_list(atoms);
        }
    }

    fn add_member(&mut self, atom: Atom) {
        if self.no_set {
            return;
        }
        if let Some((_, hits)) = self.members.iter_mut().find(|(value, _)| atom.is(value)) {
            return *hits += 1;
        }
        let value = match atom {
            Atom::Number(number) if is_whole(number) => Value::Int(number as i128),
            Atom::Number(number) => Value::Float(number),
            Atom::Other(Value::Text(text)) if text.len() > MAX_LABEL => return self.no_set = true,
            Atom::Other(value) => value.clone(),
        };
        self.members.push((value, 1));
        self.no_set = self.members.len() > MAX_SET;
    }

    fn add_list(&mut self, items: &[Atom]) {
        if self.neighbours != Orders::ANY {
            let pairs = items.windows(2);
            self.neighbours = pairs.fold(self.neighbours, |seen, pair| seen.with(pair[0], pair[1]));
        }
        // A list of equal items is sorted either way, and so is no evidence.
        if !self.lists.is_full() && items.iter().any(|item| item.hash() != items[0].hash()) {
            self.lists.add(|| hash_all(items));
        }
        self.item_pairs += items.len() as f64 * (items.len() - 1) as f64 / 2.0;
        self.repeats = self.repeats || !self.is_strictly_sorted() && !unique(items);
    }

    fn is_strictly_sorted(&self) -> bool {
        matches!(self.neighbours, Orders::LESS | Orders::GREATER)
    }

    pub(crate) fn varies(&self) -> bool {
        self.values.count() > 1
    }

    /// How many whole numbers its range has.
    pub(crate) fn width(&self) -> f64 {
        self.high.value - self.low.value + 1.0
    }

    pub(crate) fn facts(&self, id: usize, term: &Term, least: &Thresholds) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut note = |claim, support, justified| {
            facts.push(Fact { claim, terms: vec![id], support, justified });
        };
        let (rows, nulls) = (self.rows, self.nulls);
        if term.nullable[term.hops.len()] && (rows == 0) != (nulls == 0) {
            note(Claim::Null(rows == 0), rows + nulls, rows + nulls >= least.rows);
        }
        if let Some(members) = self.set(term) {
            let repeated = self.members.iter().all(|(_, hits)| *hits >= least.hits);
            note(Claim::OneOf(members), rows, rows >= least.rows && repeated);
        }
        // The longest text so far says more about the inputs than about the program.
        let of_each_item = term.is_items() && term.hops.ends_with(&[Hop::Length]);
        if term.kind == Some(Kind::Number) && self.varies() {
            // Counts and ids start at 0 or 1, often in just one state.
            let natural =
                [0.0, 1.0].contains(&self.low.value) && self.values.count() >= least.order_points;
            let pressed = |extreme: &Extreme| {
                extreme.hits >= least.hits
                    && extreme.hits as f64 * self.width() >= least.share * rows as f64
            };
            let (low, high) = (&self.low, &self.high);
            note(Claim::Bound(Orders::AT_LEAST, low.value), rows, natural || pressed(low));
            note(Claim::Bound(Orders::AT_MOST, high.value), rows, !of_each_item && pressed(high));
        }
        let enough_lists = self.lists.count() >= least.order_points;
        if self.lists.count() > 0 && !Orders::UNEQUAL.within(self.neighbours) {
            note(Claim::Sorted(self.neighbours), rows, enough_lists);
        }
        if self.lists.count() > 0 && !self.repeats && !self.is_strictly_sorted() {
            let collisions = self.item_pairs / self.choices(term);
            note(Claim::Unique, rows, enough_lists && collisions >= least.collisions);
        }
        facts
    }

    /// Its few values in order, unless its type or its range says as much.
    fn set(&self, term: &Term) -> Option<Vec<Value>> {
        let count = self.members.len();
        let says_nothing = match term.kind? {
            Kind::Number => !self.fractional && self.width() == count as f64 || term.is_size(),
            kind => kind == Kind::Bool,
        };
        if self.no_set || count == 0 || count > 1 && says_nothing {
            return None;
        }
        let mut members: Vec<_> = self.members.iter().map(|(value, _)| value.clone()).collect();
        let size = |value: &Value| value.to_string().parse().unwrap_or(0.0);
        members.sort_by(|a, b| {
            f64::total_cmp(&size(a), &size(b)).then_with(|| a.to_string().cmp(&b.to_string()))
        });
        Some(members)
    }

    /// Among how many values an item seems to be chosen.
    fn choices(&self, term: &Term) -> f64 {
        match self.values.is_full() {
            false => self.values.count() as f64,
            true if term.kind == Some(Kind::Number) && !self.fractional => self.width(),
            true => f64::INFINITY,
        }
    }
}
