//! What a program has stored: its folder, and the content of its database.

use super::folder::{Content as File, Filter, Measures, Tree};
use super::memory::{Charge, Meter};
use crate::database::{Content, MEASURES};
use statewise_engine::{Value, hash_of};
use statewise_model::Ignore;
use std::rc::Rc;

pub struct State {
    pub tree: Rc<Tree>,
    /// The error says why the program's database file cannot be read.
    pub content: Result<Rc<Content>, String>,
    _charge: Charge,
}

impl State {
    /// How many numbers [`State::measures`] gives, without or with a database.
    pub fn measure_count(has_database: bool) -> usize {
        Measures::default().len() + if has_database { MEASURES } else { 0 }
    }

    pub fn new(tree: Rc<Tree>, content: Result<Rc<Content>, String>, meter: &Meter) -> State {
        let fresh = content.as_ref().ok().filter(|content| Rc::strong_count(content) <= 2);
        State { _charge: meter.charge(fresh.map_or(0, |content| content.bytes())), tree, content }
    }

    /// Whether its database has a schema.
    pub fn has_database(&self) -> bool {
        self.content.as_ref().is_ok_and(|content| !content.is_empty())
    }

    /// Identifies all of it.
    pub fn hash(&self) -> (u128, Option<u128>) {
        (self.tree.totals.hash, self.content.as_ref().ok().map(|content| content.hash))
    }

    /// Identifies it apart from what is ignored.
    pub fn fingerprint(&self) -> u64 {
        hash_of(&(
            self.tree.totals.fingerprint,
            self.content.as_ref().ok().map(|content| content.fingerprint),
        ))
    }

    pub fn measures(&self) -> impl Iterator<Item = i64> {
        let rows = self.content.as_ref().map_or([0; MEASURES], |content| content.measures);
        self.tree.totals.measures.into_iter().chain(rows)
    }

    pub fn changed_rows(&self, later: &State) -> Vec<String> {
        match (&self.content, &later.content) {
            (Ok(earlier), Ok(later)) if earlier.fingerprint != later.fingerprint => {
                earlier.changes(later)
            }
            _ => Vec::new(),
        }
    }

    /// Its files and its database, for comparing by structure. `mask` hides what differs between folders.
    pub fn parts(
        &self,
        filter: &Filter,
        ignore: &Ignore,
        mask: impl Fn(&str) -> String,
    ) -> Vec<(&'static str, Value)> {
        let shown = self.tree.entries.iter().filter(|entry| filter.shows(&entry.path));
        let files = shown.map(|entry| {
            let content = match &entry.content {
                File::File(blob) => match str::from_utf8(&blob.bytes).map(&mask) {
                    Ok(text) => crate::compare::structure(&text, ignore),
                    Err(_) => Value::map([
                        ("size", blob.bytes.len().into()),
                        ("all of its bytes, hashed", hash_of(&blob.hash).into()),
                    ]),
                },
                File::Link(target) => {
                    Value::Text(format!("a link to {}", mask(&target.to_string_lossy())))
                }
                File::Folder | File::Opaque => Value::Null,
            };
            let fields = [("mode", Value::Text(format!("{:o}", entry.mode))), ("content", content)];
            (mask(&entry.path.to_string_lossy()), Value::map(fields))
        });
        let database = self.content.as_ref().ok().filter(|content| !content.is_empty());
        let files = Value::map(files.filter(|(path, _)| !path.is_empty()));
        [("files", files)]
            .into_iter()
            .chain(database.map(|content| ("database", content.to_value())))
            .collect()
    }
}
