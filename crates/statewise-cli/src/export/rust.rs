//! A Rust test file that calls a type's methods.

use super::methods::Methods;
use super::{Writer, checked, groups};
use statewise_engine::{Step, Value, repeats};
use statewise_model::{Expected, Plan};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    static struct trait true try type typeof unsafe unsized use virtual where while yield";

pub fn writer<'a>(plan: &'a Plan, constructor: &str) -> Result<Box<Writer<'a>>, String> {
    let ops = Methods::of(plan.steps.iter().map(|step| &step.op), |_| false)?;
    let calls = plan.steps.iter().map(|step| call(step, &ops)).collect::<Result<Vec<_>, _>>()?;
    let groups = groups(plan);
    let states = Methods::of(groups.iter().flatten(), |method| ops.contains(method))?;
    let checks = plan
        .outputs
        .iter()
        .map(|expected| check(expected, &groups, &states))
        .collect::<Result<Vec<_>, _>>()?;
    let constructor = constructor.to_owned();
    Ok(Box::new(move |sink| {
        writeln!(
            sink,
            "// A suite written by statewise, to `include!` where the type is in scope:\n// {}.",
            plan.claim
        )?;
        for (number, (inputs, outputs)) in plan.tests().enumerate() {
            writeln!(
                sink,
                "\n#[test]\n#[allow(unused_mut)]\nfn suite_{}() {{\n    let mut machine = {constructor};",
                number + 1
            )?;
            let steps: Vec<_> = inputs.into_iter().zip(outputs).collect();
            for (&(input, output), times) in repeats(&steps) {
                let (before, after) = &checks[output];
                match times {
                    1 => writeln!(sink, "    {before}{}{after}", calls[input])?,
                    _ => writeln!(
                        sink,
                        "    for _ in 0..{times} {{ {before}{}{after} }}",
                        calls[input]
                    )?,
                }
            }
            writeln!(sink, "}}")?;
        }
        Ok(())
    }))
}

fn method(name: &str, methods: &Methods) -> Result<String, String> {
    let method = methods.get(name);
    match method.chars().next() {
        Some(first) if first.is_alphabetic() && !["self", "super", "crate"].contains(&method) => {
            let raw = if KEYWORDS.split(' ').any(|word| word == method) { "r#" } else { "" };
            Ok(format!("machine.{raw}{method}"))
        }
        _ => Err(format!("`{name}` cannot be the name of a Rust method")),
    }
}

fn call(step: &Step, ops: &Methods) -> Result<String, String> {
    let args = step.args.iter().map(|arg| literal(&arg.value)).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("{}({})", method(&step.op, ops)?, args.join(", ")))
}

fn literal(value: &Value) -> Result<String, String> {
    Ok(match value {
        Value::Null => "None".into(),
        Value::Bool(_) | Value::Int(_) => value.to_json(),
        Value::Float(number) => format!("{number:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::List(items) => format!(
            "vec![{}]",
            items.iter().map(literal).collect::<Result<Vec<_>, _>>()?.join(", ")
        ),
        _ => return Err(format!("Rust has no literal for {value}; use another format")),
    })
}

/// What goes before a call and after it.
fn check(
    expected: &Expected,
    groups: &[Vec<String>],
    states: &Methods,
) -> Result<(&'static str, String), String> {
    if expected.statuses != [Value::Int(0)] {
        return Err(
            "a method has no exit status, and the model expects one; use another format".into()
        );
    }
    let (before, mut after) = match &expected.output {
        Some(output) => ("assert_eq!(", format!(", {});", literal(output)?)),
        None => ("let _ = ", ";".to_owned()),
    };
    for (all, right) in checked(groups, expected) {
        let asked = |name: &String| method(name, states).map(|method| format!("{method}()"));
        let mut terms = Vec::new();
        match &right.iter().map(asked).collect::<Result<Vec<_>, _>>()?[..] {
            [] => {}
            [only] => terms.push(only.clone()),
            several => terms.push(format!("u32::from({}) == 1", several.join(") + u32::from("))),
        }
        for wrong in all.iter().filter(|name| !right.contains(name)) {
            terms.push(format!("!{}", asked(wrong)?));
        }
        after.extend((!terms.is_empty()).then(|| format!(" assert!({});", terms.join(" && "))));
    }
    Ok((before, after))
}
