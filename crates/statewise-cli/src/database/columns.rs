//! The columns that comparisons leave out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// `system.ignore.columns`: each is `column` (in any table) or `table.column`, in any letter case.
#[derive(Clone, Default)]
pub struct Columns(Arc<Names>);

/// Any step may make a table, so a mistyped name shows only when all jobs are done with these.
#[derive(Default)]
struct Names {
    /// Each with whether it has matched a column.
    all: Vec<(String, AtomicBool)>,
    has_met_a_table: AtomicBool,
}

impl Columns {
    pub fn new(names: Vec<String>) -> Columns {
        let all = names.into_iter().map(|name| (name, false.into())).collect();
        Columns(Arc::new(Names { all, has_met_a_table: false.into() }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.all.is_empty()
    }

    /// `table` may be quoted, and may start with a schema, which a name need not repeat.
    pub(super) fn contains(&self, table: &str, column: &str) -> bool {
        self.0.has_met_a_table.store(true, Relaxed);
        let mut is_ignored = false;
        for (name, has_matched) in &self.0.all {
            if plain(&format!(".{table}.{column}")).ends_with(&plain(&format!(".{name}"))) {
                has_matched.store(true, Relaxed);
                is_ignored = true;
            }
        }
        is_ignored
    }
}

impl Drop for Names {
    fn drop(&mut self) {
        for (name, has_matched) in &self.all {
            if self.has_met_a_table.load(Relaxed) && !has_matched.load(Relaxed) {
                crate::terminal::warn(&format!(
                    "`{name}` in `system.ignore.columns` matched no stored column in this run"
                ));
            }
        }
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace('"', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_whole_words_in_any_case() {
        let ignored = Columns::new(vec!["At".into(), "Order.note".into()]);
        assert!(ignored.contains("items", "AT"));
        assert!(ignored.contains("shop.\"Order\"", "note"));
        assert!(!ignored.contains("items", "format"));
        assert!(!ignored.contains("reorder", "note"));
        assert!(!ignored.is_empty() && Columns::default().is_empty());
    }
}
