//! The columns that comparisons leave out.

/// `system.ignore.columns`: each is `column` (in any table) or `table.column`, in any letter case.
#[derive(Clone, Default)]
pub struct Columns(Vec<String>);

impl Columns {
    pub fn new(names: Vec<String>) -> Columns {
        Columns(names.iter().map(|name| plain(name)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `table` may be quoted, and may start with a schema, which a name need not repeat.
    pub(super) fn contains(&self, table: &str, column: &str) -> bool {
        self.0
            .iter()
            .any(|name| plain(&format!(".{table}.{column}")).ends_with(&format!(".{name}")))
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
