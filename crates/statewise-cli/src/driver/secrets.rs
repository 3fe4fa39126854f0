//! Keeps secrets, and what differs from run to run, out of what is shown.

use super::message::{escape, inside_json_string};
use statewise_engine::Value;
use std::cmp::Reverse;

/// Hiding a short value would garble the report, so that takes a name which suggests a secret.
const SHORTEST_SECRET: usize = 8;
const SECRET_NAMES: [&str; 6] = ["SECRET", "TOKEN", "PASS", "KEY", "AUTH", "PIN"];

pub const PORT: &str = "port";

/// Texts that must not be shown, each with the shell variable that stands for it.
pub type StandIns = Vec<(String, String)>;

pub fn is_secret(name: &str, value: &str) -> bool {
    value.len() >= SHORTEST_SECRET
        || value.len() > 2 && SECRET_NAMES.iter().any(|sign| name.to_uppercase().contains(sign))
}

/// How a text may be encoded where it turns up.
#[derive(Clone, Copy)]
pub enum Spelling {
    Json,
    Url,
    /// As a database's blobs are shown.
    Hex,
}

impl Spelling {
    pub const ALL: [Spelling; 3] = [Spelling::Json, Spelling::Url, Spelling::Hex];

    fn of(self, text: &str) -> String {
        match self {
            Spelling::Json => inside_json_string(text),
            Spelling::Url => escape(&text.into()),
            Spelling::Hex => text.bytes().map(|byte| format!("{byte:02x}")).collect(),
        }
    }
}

/// Adds the other spellings of each text, under what `rename` makes of its name. The longest come
/// first, so that none leaves a tail.
pub fn with_spellings(plain: StandIns, rename: impl Fn(Spelling, &str) -> String) -> StandIns {
    let mut stand_ins = plain.clone();
    for (text, name) in &plain {
        let spelt = Spelling::ALL.map(|spelling| (spelling.of(text), rename(spelling, name)));
        stand_ins.extend(spelt.into_iter().filter(|(spelt, _)| spelt != text));
    }
    stand_ins.sort_by_key(|(text, _)| Reverse(text.len()));
    stand_ins
}

/// `value` with each text in it masked.
pub fn mask_texts(value: Value, stand_ins: &StandIns) -> Value {
    let change = |scalar| match scalar {
        Value::Text(text) => Value::Text(mask(&text, stand_ins)),
        other => other,
    };
    map_parts(value, &|name| name, &change)
}

/// `value` with its names and numbers masked too. That is for showing it, and not for reading it.
pub fn mask_all(value: Value, stand_ins: &StandIns) -> Value {
    let numbers = stand_ins.iter().filter(|(_, name)| name != PORT);
    let numbers =
        Vec::from_iter(numbers.filter_map(|(text, name)| Some((text.parse().ok()?, name))));
    map_parts(mask_texts(value, stand_ins), &|name| mask(&name, stand_ins), &|scalar| {
        let secret = numbers.iter().find(|(number, _)| scalar == Value::Int(*number));
        secret.map_or(scalar, |(_, name)| format!("${name}").into())
    })
}

fn map_parts(
    value: Value,
    rename: &dyn Fn(String) -> String,
    change: &dyn Fn(Value) -> Value,
) -> Value {
    let map = |part| map_parts(part, rename, change);
    match value {
        Value::List(items) => items.into_iter().map(map).collect(),
        Value::Map(fields) => {
            Value::map(fields.into_iter().map(|(name, field)| (rename(name), map(field))))
        }
        scalar => change(scalar),
    }
}

pub fn mask(text: &str, stand_ins: &StandIns) -> String {
    stand_ins.iter().fold(text.to_owned(), |text, (hidden, name)| match name.as_str() {
        // A number is a port only where it looks like one.
        PORT => [":", "port "].iter().fold(text, |text, sign| {
            text.replace(&format!("{sign}{hidden}"), &format!("{sign}$port"))
        }),
        _ => replace(text, hidden, &format!("${name}")),
    })
}

/// Puts `stand_in` for `hidden`, also where a report has escaped it or cut it off.
fn replace(mut text: String, hidden: &str, stand_in: &str) -> String {
    let as_debug = format!("{hidden:?}");
    for spelling in [hidden, &inside_json_string(hidden), &as_debug[1..as_debug.len() - 1]] {
        text = text.replace(spelling, stand_in);
        let cuts = spelling.char_indices().rev().filter(|(end, _)| *end > 2 && text.contains('…'));
        if let Some(start) =
            cuts.map(|(end, _)| format!("{}…", &spelling[..end])).find(|start| text.contains(start))
        {
            text = text.replace(&start, &format!("{stand_in}…"));
        }
    }
    text
}

/// `text` without the passwords of the URLs in it, as when an error quotes the model.
pub fn hide_passwords(text: &str) -> String {
    let ends_url = |c: char| c.is_whitespace() || c == '"';
    let hide = |after_scheme: &str| {
        let (url, rest) =
            after_scheme.split_at(after_scheme.find(ends_url).unwrap_or(after_scheme.len()));
        let mut url = url.to_owned();
        if let Some((start, end)) = url
            .find(':')
            .zip(url.rfind('@'))
            .filter(|(start, end)| start < end && !url[..*start].contains('/'))
        {
            url.replace_range(start + 1..end, &"*".repeat(end - start - 1));
        }
        if let Some(start) = url.find("password=").map(|key| key + "password=".len()) {
            let length = url[start..].find('&').unwrap_or(url.len() - start);
            url.replace_range(start..start + length, &"*".repeat(length));
        }
        url + rest
    };
    let parts = text.split("://").enumerate();
    let parts = parts.map(|(index, part)| if index == 0 { part.to_owned() } else { hide(part) });
    parts.collect::<Vec<_>>().join("://")
}
