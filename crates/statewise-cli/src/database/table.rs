//! The rows of one table. Those that did not change are shared with the table as it was before.

use super::Columns;
use statewise_engine::Value;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::rc::Rc;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// A row is looked for among so many of the earlier ones, and after so many misses among all.
const NEAR: usize = 8;

/// A value as the database holds it.
pub trait Cell {
    /// Appends bytes that tell it from every other cell, even one with the same `value`.
    fn encode(&self, bytes: &mut Vec<u8>);
    fn value(&self) -> Value;
}

#[derive(Default, PartialEq)]
pub struct Shape {
    /// The columns that are not ignored.
    pub columns: Vec<String>,
    /// Which of `columns` identify a row. Empty if there is no key, or part of it is ignored.
    pub key: Vec<usize>,
    /// For each cell that is read, whether it is one of `columns`.
    shown: Vec<bool>,
}

pub struct Row {
    pub values: Vec<Value>,
    pub fingerprint: u64,
    hash: u128,
}

#[derive(Default)]
pub struct Table {
    pub shape: Rc<Shape>,
    /// In the order of their keys, and then of their values.
    pub rows: Vec<Rc<Row>>,
    pub hash: u128,
    pub fingerprint: u64,
    /// Without the rows that it shares.
    pub bytes: usize,
}

pub struct TableBuilder<'a> {
    table: Table,
    earlier: Option<&'a Rc<Table>>,
    /// Rows mostly come in their earlier order, so this one is tried first.
    next: usize,
    misses: usize,
    /// The places of the earlier rows by their hash, once that order has failed.
    places: HashMap<u128, usize>,
    encoded: Vec<u8>,
}

impl Shape {
    /// Each column comes with whether it is part of the key.
    pub fn new(table: &str, columns: &[(String, bool)], ignored: &Columns) -> Shape {
        let (mut shape, mut whole_key) = (Shape::default(), true);
        for (name, in_key) in columns {
            let shown = !ignored.contains(table, name);
            shape.shown.push(shown);
            whole_key &= shown || !in_key;
            if shown {
                shape.key.extend(in_key.then_some(shape.columns.len()));
                shape.columns.push(name.clone());
            }
        }
        if !whole_key {
            shape.key.clear();
        }
        shape
    }

    pub fn object(&self, row: &Row) -> Value {
        Value::Map(self.columns.iter().cloned().zip(row.values.iter().cloned()).collect())
    }

    pub fn key_of(&self, row: &Row) -> Option<Value> {
        let field = |&index: &usize| (self.columns[index].clone(), row.values[index].clone());
        (!self.key.is_empty()).then(|| Value::Map(self.key.iter().map(field).collect()))
    }

    fn order(&self, a: &Row, b: &Row) -> Ordering {
        (self.key.iter().copied().chain(0..self.columns.len()))
            .map(|index| order(&a.values[index], &b.values[index]))
            .find(|order| order.is_ne())
            .unwrap_or_else(|| a.fingerprint.cmp(&b.fingerprint))
    }
}

/// Values that tie here are told apart by their row's fingerprint.
fn order(a: &Value, b: &Value) -> Ordering {
    let rank = |value: &Value| match value {
        Value::Null => 0,
        Value::Int(_) => 1,
        Value::Float(_) => 2,
        Value::Text(_) => 3,
        _ => 4,
    };
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}

impl<'a> TableBuilder<'a> {
    pub fn new(shape: Rc<Shape>, earlier: Option<&'a Rc<Table>>) -> TableBuilder<'a> {
        let earlier = earlier.filter(|earlier| earlier.shape == shape);
        TableBuilder {
            table: Table { shape, ..Table::default() },
            earlier,
            places: HashMap::new(),
            next: 0,
            misses: 0,
            encoded: Vec::new(),
        }
    }

    /// The earlier row with this `hash`.
    fn known(&mut self, hash: u128) -> Option<Rc<Row>> {
        let rows = &self.earlier?.rows;
        let near = (self.next..rows.len()).take(NEAR).find(|place| rows[*place].hash == hash);
        let place = near.or_else(|| {
            self.misses += 1;
            if self.misses == NEAR {
                self.places =
                    rows.iter().enumerate().map(|(place, row)| (row.hash, place)).collect();
            }
            self.places.get(&hash).copied()
        })?;
        self.next = place + 1;
        Some(rows[place].clone())
    }

    pub fn push<C: Cell>(&mut self, cell: impl Fn(usize) -> C) {
        let all = 0..self.table.shape.shown.len();
        self.encoded.clear();
        all.clone().for_each(|index| cell(index).encode(&mut self.encoded));
        let hash = xxh3_128(&self.encoded);
        let known = self.known(hash);
        let Self { table, encoded, .. } = self;
        let row = known.unwrap_or_else(|| {
            let shown = all.filter(|&index| table.shape.shown[index]).map(&cell);
            encoded.clear();
            shown.clone().for_each(|cell| cell.encode(encoded));
            let values: Vec<_> = shown.map(|cell| cell.value()).collect();
            table.bytes += size_of::<Row>() + size_of_val(&values[..]) + encoded.len();
            Rc::new(Row { values, fingerprint: xxh3_64(encoded), hash })
        });
        // A sum does not depend on the order of rows, and still counts duplicates.
        table.hash = table.hash.wrapping_add(hash);
        table.fingerprint = table.fingerprint.wrapping_add(row.fingerprint);
        table.bytes += size_of_val(&row);
        table.rows.push(row);
    }

    pub fn finish(self) -> Rc<Table> {
        let mut table = self.table;
        if let Some(earlier) = self.earlier.filter(|earlier| earlier.hash == table.hash) {
            return earlier.clone();
        }
        table.rows.sort_by(|a, b| table.shape.order(a, b));
        Rc::new(table)
    }
}
