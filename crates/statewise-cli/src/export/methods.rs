//! The methods that stand for a model's names.

use std::collections::BTreeMap;

/// Each name's method. No two names share one.
pub struct Methods(BTreeMap<String, String>);

impl Methods {
    /// `NotFull` is the method `not_full`, or `is_not_full` where that `is_taken`.
    pub fn of<'a>(
        names: impl IntoIterator<Item = &'a String>,
        is_taken: impl Fn(&str) -> bool,
    ) -> Result<Methods, String> {
        let mut owners = BTreeMap::new();
        for name in names {
            let mut method = heck::ToSnakeCase::to_snake_case(name.as_str());
            while is_taken(&method) {
                method.insert_str(0, "is_");
            }
            if let Some(other) = owners.insert(method.clone(), name).filter(|other| *other != name)
            {
                return Err(format!(
                    "`{other}` and `{name}` would both be the method `{method}`; rename one, or use another format"
                ));
            }
        }
        Ok(Methods(owners.into_iter().map(|(method, name)| (name.clone(), method)).collect()))
    }

    pub fn get(&self, name: &str) -> &str {
        &self.0[name]
    }

    pub fn contains(&self, method: &str) -> bool {
        self.0.values().any(|own| own == method)
    }
}
