//! What differs between two contents, in short lines for people.

use super::content::Content;
use super::table::{Row, Shape, Table};
use statewise_engine::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const MOST_LINES: usize = 12;
const LONGEST_VALUE: usize = 40;
const LONGEST_LINE: usize = 200;

impl Content {
    /// Leaves out ignored columns. It is never empty if the fingerprints differ.
    pub fn changes(&self, later: &Content) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, before, after) in paired(&self.schema, &later.schema) {
            match (before, after) {
                (None, _) => lines.push(format!("created {name}")),
                (_, None) => lines.push(format!("dropped {name}")),
                _ if before != after => lines.push(format!("altered {name}")),
                _ => {}
            }
        }
        let none = Table::default();
        for (name, before, after) in paired(&self.tables, &later.tables) {
            let [before, after] = [before, after].map(|table| table.map_or(&none, |table| table));
            if before.fingerprint != after.fingerprint {
                lines.extend(row_changes(before, after).map(|line| format!("{name}: {line}")));
            }
        }
        for (name, before, after) in paired(&self.counters, &later.counters) {
            if before != after {
                lines.push(format!("{name}: {} → {}", before.unwrap_or(&0), after.unwrap_or(&0)));
            }
        }
        let more = lines.len().saturating_sub(MOST_LINES);
        let shown = lines.iter().take(MOST_LINES).map(|line| clipped(line, LONGEST_LINE));
        shown.chain((more > 0).then(|| format!("… and {more} more"))).collect()
    }
}

fn paired<'a, T>(
    before: &'a BTreeMap<String, T>,
    after: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a String, Option<&'a T>, Option<&'a T>)> {
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    names.into_iter().map(|name| (name, before.get(name), after.get(name)))
}

/// The rows of `table` that have no twin in `other`.
fn unmatched<'a>(table: &'a Table, other: &Table) -> impl Iterator<Item = &'a Row> {
    let mut twins = HashMap::<u64, isize>::new();
    other.rows.iter().for_each(|row| *twins.entry(row.fingerprint).or_default() += 1);
    table.rows.iter().map(|row| &**row).filter(move |row| {
        let left = twins.entry(row.fingerprint).or_default();
        *left -= 1;
        *left < 0
    })
}

fn row_changes(before: &Table, after: &Table) -> impl Iterator<Item = String> {
    let mut gone: Vec<_> = unmatched(before, after).map(Some).collect();
    let places: HashMap<_, _> = (gone.iter().flatten().enumerate())
        .filter_map(|(place, row)| Some((before.shape.key_of(row)?, place)))
        .collect();
    let mut lines = Vec::new();
    for row in unmatched(after, before) {
        let key = after.shape.key_of(row);
        let Some((earlier, key)) =
            key.and_then(|key| Some((gone[*places.get(&key)?].take()?, key)))
        else {
            lines.push(format!("inserted {}", object(&after.shape.object(row))));
            continue;
        };
        let updates = updates((&before.shape, earlier), (&after.shape, row));
        if !updates.is_empty() {
            lines.push(format!("{} {}", object(&key), updates.join(", ")));
        } else if before.shape == after.shape {
            lines.push(format!("{} has the same values, stored differently", object(&key)));
        }
    }
    let deleted = gone.into_iter().flatten().map(|row| before.shape.object(row));
    lines.into_iter().chain(deleted.map(|row| format!("deleted {}", object(&row))))
}

fn updates(before: (&Shape, &Row), after: (&Shape, &Row)) -> Vec<String> {
    let update = |(name, new): (&String, &Value)| {
        let place = before.0.columns.iter().position(|column| column == name);
        let old = place.map_or(&Value::Null, |place| &before.1.values[place]);
        (old != new).then(|| format!("{name} {} → {}", short(old), short(new)))
    };
    after.0.columns.iter().zip(&after.1.values).filter_map(update).collect()
}

fn object(value: &Value) -> String {
    let Value::Map(fields) = value else { return short(value) };
    let fields = fields.iter().map(|(name, value)| format!("{name}: {}", short(value)));
    format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
}

fn short(value: &Value) -> String {
    clipped(&value.to_string(), LONGEST_VALUE)
}

/// Names may hold anything, and a line must stay one line.
fn clipped(text: &str, longest: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c });
    let kept: String = chars.by_ref().take(longest).collect();
    if chars.next().is_some() { kept + "…" } else { kept }
}
