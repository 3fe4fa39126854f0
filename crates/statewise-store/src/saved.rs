//! The file that holds one saved failure or written scenario.

use statewise_engine::{Argument, Choice, Origin, Step, Value, repeats};

const VERSION: usize = 1;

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

/// How `value` was chosen, or each of its items, if anything in it was.
fn choice_of(value: &Value) -> Option<Value> {
    match (value.choice(), value) {
        (Some(Choice { position, origin }), _) => {
            let origin = origin
                .into_iter()
                .flat_map(|Origin { step, nth }| [("made_by_step", step + 1), ("nth", nth)]);
            Some(Value::map(
                [("position", position)]
                    .into_iter()
                    .chain(origin)
                    .map(|(key, number)| (key, number.into())),
            ))
        }
        (None, Value::List(items)) if !items.is_empty() => items.iter().map(choice_of).collect(),
        _ => None,
    }
}

fn step_line((step, times): (&Step, usize)) -> String {
    let choices: Vec<_> =
        step.args.iter().filter_map(|arg| Some((&arg.name, choice_of(&arg.value)?))).collect();
    let mut fields = vec![("op", (&step.op).into()), ("args", step.named_args())];
    fields.extend((!choices.is_empty()).then(|| ("choices", Value::map(choices))));
    fields.extend((times > 1).then(|| ("times", times.into())));
    format!("\n    {}", Value::map(fields).to_spaced_json(0))
}

impl Saved {
    /// The file's text, with one step a line.
    pub fn to_text(&self) -> String {
        let head = [
            ("version", VERSION.into()),
            ("subject", self.subject.as_ref().into()),
            ("message", self.message.as_ref().into()),
            ("draft", self.draft.then_some(true).into()),
        ];
        let line = |(key, value): &(&str, Value)| {
            (*value != Value::Null).then(|| format!("  \"{key}\": {},\n", value.to_json()))
        };
        let steps: Vec<_> = repeats(&self.steps).map(step_line).collect();
        format!(
            "{{\n{}  \"steps\": [{}\n  ]\n}}\n",
            head.iter().filter_map(line).collect::<String>(),
            steps.join(",")
        )
    }

    /// Reads a file's text.
    pub fn parse(text: &str) -> Result<Saved, String> {
        let json = Value::from_json(text).map_err(|error| format!("not JSON: {error}"))?;
        // The version comes first, as a later one may have keys that this one does not know.
        if let Some(other) = count(&json, "version")?.filter(|version| *version != VERSION) {
            return Err(format!(
                "it has format version {other}, and this statewise reads version {VERSION}"
            ));
        }
        only_keys(&json, &["version", "subject", "message", "draft", "steps"])?;
        let Some(Value::List(lines)) = json.get("steps") else {
            return Err("`steps` must be a list".into());
        };
        let mut steps = Vec::new();
        for (number, line) in (1..).zip(lines) {
            let (step, times) =
                parse_step(line).map_err(|error| format!("entry {number} of `steps`: {error}"))?;
            if times > MOST_STEPS - steps.len() {
                return Err(format!("it has more than the limit of {MOST_STEPS} steps"));
            }
            steps.extend(std::iter::repeat_n(step, times));
        }
        let draft = match json.get("draft") {
            None => false,
            Some(Value::Bool(draft)) => *draft,
            Some(_) => return Err("`draft` must be true or false".into()),
        };
        Ok(Saved {
            subject: text_of(&json, "subject")?,
            message: text_of(&json, "message")?,
            draft,
            steps,
        })
    }
}

fn parse_step(line: &Value) -> Result<(Step, usize), String> {
    if let Value::Text(op) = line {
        return Ok((Step { op: op.clone(), args: Vec::new() }, 1));
    }
    only_keys(line, &["op", "args", "choices", "times"])?;
    let op = text_of(line, "op")?.ok_or("`op` is missing")?;
    let args = match line.get("args") {
        None => &[][..],
        Some(Value::Map(args)) => args,
        Some(_) => return Err("`args` must be an object".into()),
    };
    let argument = |(name, value): &(String, Value)| {
        Ok(Argument {
            name: name.clone(),
            value: chosen(value, line.get("choices").and_then(|choices| choices.get(name)))?,
        })
    };
    Ok((
        Step { op, args: args.iter().map(argument).collect::<Result<_, String>>()? },
        count(line, "times")?.unwrap_or(1),
    ))
}

fn chosen(value: &Value, choice: Option<&Value>) -> Result<Value, String> {
    let Some(choice) = choice else { return Ok(value.clone()) };
    if let (Value::List(items), Value::List(choices)) = (value, choice) {
        return items
            .iter()
            .enumerate()
            .map(|(index, item)| chosen(item, choices.get(index)))
            .collect();
    }
    only_keys(choice, &["position", "made_by_step", "nth"])?;
    let nth = count(choice, "nth")?.unwrap_or(0);
    let maker = count(choice, "made_by_step")?
        .map(|number| number.checked_sub(1).ok_or("steps are numbered from 1"));
    let origin = maker.transpose()?.map(|step| Origin { step, nth });
    Ok(Value::picked(
        value.clone(),
        Choice { position: count(choice, "position")?.unwrap_or(0), origin },
    ))
}

fn count(json: &Value, key: &str) -> Result<Option<usize>, String> {
    match json.get(key) {
        None => Ok(None),
        Some(Value::Int(number)) if *number >= 0 => {
            Ok(Some(usize::try_from(*number).unwrap_or(usize::MAX)))
        }
        Some(_) => Err(format!("`{key}` must be a whole number")),
    }
}

fn text_of(json: &Value, key: &str) -> Result<Option<String>, String> {
    match json.get(key) {
        None => Ok(None),
        Some(Value::Text(text)) => Ok(Some(text.clone())),
        Some(_) => Err(format!("`{key}` must be text")),
    }
}

fn only_keys(json: &Value, known: &[&str]) -> Result<(), String> {
    let keys = known.join("`, `");
    let Value::Map(fields) = json else {
        return Err(format!("expected an object with the keys `{keys}`"));
    };
    match fields.iter().find(|(key, _)| !known.contains(&key.as_str())) {
        Some((key, _)) => Err(format!("unknown key `{key}`; the keys are `{keys}`")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Version 1 as it is written. Every later version must still read this.
    const VERSION_1: &str = include_str!("../tests/version-1.json");

    #[test]
    fn version_1_is_read_whole_and_written_the_same() {
        let saved = Saved::parse(VERSION_1).unwrap();
        assert_eq!(saved.steps.len(), 5);
        assert_eq!(saved.steps[0].args[1].value, Value::Int(i128::MAX));
        assert_eq!(
            saved.steps[3].args[0].value.choice().unwrap().origin,
            Some(Origin { step: 1, nth: 0 })
        );
        assert_eq!(saved.to_text(), VERSION_1);
    }

    #[test]
    fn a_draft_is_marked_by_true_or_false() {
        let refusal = Saved::parse(r#"{"draft": "yes", "steps": []}"#).unwrap_err();
        assert_eq!(refusal, "`draft` must be true or false");
    }
}
