//! The file that holds one saved failure or written scenario.

use serde_json::{Map, Value as Json, json};
use statewise_engine::{Argument, Choice, Origin, Step, Value, repeats};

const VERSION: u64 = 1;

/// The most steps in one file, with `times` counted out.
const MOST_STEPS: usize = 1_000_000;

/// A sequence from reset, as concrete steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    /// The model file or Rust type that it belongs to. Without one it belongs to all.
    pub subject: Option<String>,
    /// What went wrong, for the reader.
    pub message: Option<String>,
    /// Whether it is yet to be shrunk.
    pub draft: bool,
    /// The steps.
    pub steps: Vec<Step>,
}

/// A step as `{op, args}`.
pub(crate) fn step_json(step: &Step) -> Json {
    let args: Map<_, _> =
        step.args.iter().map(|arg| (arg.name.clone(), Json::from(&arg.value))).collect();
    json!({ "op": step.op, "args": args })
}

/// How `value` was chosen, or each of its items, if anything in it was.
fn choice_json(value: &Value) -> Option<Json> {
    match (value.choice(), value) {
        (Some(Choice { position, origin: Some(Origin { step, nth }) }), _) => {
            Some(json!({ "position": position, "made_by_step": step + 1, "nth": nth }))
        }
        (Some(Choice { position, .. }), _) => Some(json!({ "position": position })),
        (None, Value::List(items)) if !items.is_empty() => items.iter().map(choice_json).collect(),
        _ => None,
    }
}

fn step_line((step, times): (&Step, usize)) -> String {
    let choice = |arg: &Argument| Some((arg.name.clone(), choice_json(&arg.value)?));
    let choices: Map<_, _> = step.args.iter().filter_map(choice).collect();
    let mut line =
        format!("\n    {{\"op\": {}, \"args\": {}", json!(step.op), step_json(step)["args"]);
    line.extend((!choices.is_empty()).then(|| format!(", \"choices\": {}", Json::from(choices))));
    line.extend((times > 1).then(|| format!(", \"times\": {times}")));
    line + "}"
}

impl Saved {
    /// The file's text, with one step a line.
    pub fn to_text(&self) -> String {
        let mut text = format!("{{\n  \"version\": {VERSION},\n");
        for (key, value) in [("subject", &self.subject), ("message", &self.message)] {
            text.extend(value.as_ref().map(|value| format!("  \"{key}\": {},\n", json!(value))));
        }
        if self.draft {
            text += "  \"draft\": true,\n";
        }
        let lines: Vec<_> = repeats(&self.steps).map(step_line).collect();
        text + &format!("  \"steps\": [{}\n  ]\n}}\n", lines.join(","))
    }

    /// Reads a file's text.
    pub fn parse(text: &str) -> Result<Saved, String> {
        let json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("not JSON: {error}"))?;
        // The version comes first, as a later one may have keys that this one does not know.
        match field(&json, "version", "a whole number", Json::as_u64)? {
            None | Some(VERSION) => {}
            Some(other) => {
                return Err(format!(
                    "it has format version {other}, and this statewise reads version {VERSION}"
                ));
            }
        }
        only_keys(&json, &["version", "subject", "message", "draft", "steps"])?;
        let lines = field(&json, "steps", "a list", Json::as_array)?.ok_or("`steps` is missing")?;
        let mut steps = Vec::new();
        for (number, line) in (1..).zip(lines) {
            let (step, times) =
                parse_step(line).map_err(|error| format!("entry {number} of `steps`: {error}"))?;
            if times > MOST_STEPS - steps.len() {
                return Err(format!("it has more than the limit of {MOST_STEPS} steps"));
            }
            steps.extend(std::iter::repeat_n(step, times));
        }
        Ok(Saved {
            subject: field(&json, "subject", "text", Json::as_str)?.map(str::to_owned),
            message: field(&json, "message", "text", Json::as_str)?.map(str::to_owned),
            draft: field(&json, "draft", "true or false", Json::as_bool)?.unwrap_or(false),
            steps,
        })
    }
}

fn parse_step(line: &Json) -> Result<(Step, usize), String> {
    if let Json::String(op) = line {
        return Ok((Step { op: op.clone(), args: Vec::new() }, 1));
    }
    only_keys(line, &["op", "args", "choices", "times"])?;
    let op = field(line, "op", "text", Json::as_str)?.ok_or("`op` is missing")?.to_owned();
    let mut args = Vec::new();
    for (name, value) in field(line, "args", "an object", Json::as_object)?.into_iter().flatten() {
        args.push(Argument {
            name: name.clone(),
            value: parse_value(value, &line["choices"][name])?,
        });
    }
    Ok((Step { op, args }, count(line, "times")?.unwrap_or(1)))
}

fn parse_value(value: &Json, choice: &Json) -> Result<Value, String> {
    Ok(match (value, choice) {
        (_, Json::Null) => value.into(),
        (Json::Array(items), Json::Array(_)) => Value::List(
            items
                .iter()
                .enumerate()
                .map(|(index, item)| parse_value(item, &choice[index]))
                .collect::<Result<_, _>>()?,
        ),
        _ => Value::picked(value.into(), parse_choice(choice)?),
    })
}

fn parse_choice(choice: &Json) -> Result<Choice, String> {
    only_keys(choice, &["position", "made_by_step", "nth"])?;
    let nth = count(choice, "nth")?.unwrap_or(0);
    let maker = count(choice, "made_by_step")?
        .map(|number| number.checked_sub(1).ok_or("steps are numbered from 1"));
    let origin = maker.transpose()?.map(|step| Origin { step, nth });
    Ok(Choice { position: count(choice, "position")?.unwrap_or(0), origin })
}

fn count(json: &Json, key: &str) -> Result<Option<usize>, String> {
    field(json, key, "a whole number", |value| usize::try_from(value.as_u64()?).ok())
}

fn field<'a, T>(
    json: &'a Json,
    key: &str,
    kind: &str,
    read: impl Fn(&'a Json) -> Option<T>,
) -> Result<Option<T>, String> {
    json.get(key)
        .map(|value| read(value).ok_or_else(|| format!("`{key}` must be {kind}")))
        .transpose()
}

fn only_keys(json: &Json, known: &[&str]) -> Result<(), String> {
    let keys = known.join("`, `");
    let fields =
        json.as_object().ok_or_else(|| format!("expected an object with the keys `{keys}`"))?;
    match fields.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(format!("unknown key `{key}`; the keys are `{keys}`")),
        None => Ok(()),
    }
}
