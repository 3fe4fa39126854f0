//! String keys: a section and a name are joined with nothing between them, so different pairs can
//! be the same key.

use crate::subject::subject;
use std::collections::BTreeMap;

fn pair(section: &str, name: &str) -> (String, String) {
    (section.to_owned(), name.to_owned())
}

/// The fault.
fn joined(section: &str, name: &str) -> String {
    [section, name].concat()
}

subject! {
    "settings";
    model: BTreeMap<(String, String), u8>;
    real: BTreeMap<String, u8> = BTreeMap::new();

    op set(section: String, name: String, value: u8)
        { model.insert(pair(&section, &name), value); }
        == { real.insert(joined(&section, &name), value); }
    op get(section: String, name: String)
        { model.get(&pair(&section, &name)) } == { real.get(&joined(&section, &name)) }
    op unset(section: String, name: String)
        { model.remove(&pair(&section, &name)); } == { real.remove(&joined(&section, &name)); }
    op count() { model.len() } == { real.len() }
    op clear() { model.clear() } == { real.clear() }

    measure len: usize { real.len() }
    witness { set("a".into(), "".into(), 0); get("".into(), "a".into()); }
}
