//! The result of checking a model, for people.

use statewise_engine::counted;
use statewise_store::{CheckResult, Remark};

pub fn text(result: &CheckResult) -> String {
    let mistakes = result.mistakes.iter().map(|remark| describe(result, remark, ""));
    let undecided = result.undecided.iter().filter(|_| result.relation.is_none());
    let undecided = undecided.map(|remark| describe(result, remark, "perhaps "));
    let blocks: Vec<_> = mistakes.chain(undecided).chain([conclusion(result).join("\n")]).collect();
    blocks.join("\n\n")
}

pub fn describe(result: &CheckResult, remark: &Remark, label: &str) -> String {
    let place =
        remark.place.as_ref().map_or(String::new(), |(file, line)| format!("{file}:{line}: "));
    let witness = match remark.steps.as_deref() {
        None => String::new(),
        Some([]) => "\n  That is so at reset.".into(),
        Some(steps) => format!(
            "\n{}",
            super::steps(&steps.iter().map(ToString::to_string).collect::<Vec<_>>())
        ),
    };
    let Remark { kind, message, .. } = remark;
    match result.relation {
        Some(_) => format!("{place}{message}\n  It breaks the rule that {kind}.{witness}"),
        None => format!("{place}{label}{kind}: {message}{witness}"),
    }
}

/// The verdict, how far the search went, and then what it may have missed.
pub fn conclusion(result: &CheckResult) -> Vec<String> {
    let (child, open) = (&result.subject, !result.undecided.is_empty());
    let mut lines = vec![match (&result.relation, result.mistakes.len()) {
        (None, 0) if open => {
            "INCONCLUSIVE: no mistake was found, but not all of the model was reached.".into()
        }
        (None, 0) => "PASSED: no mistake was found.".into(),
        (None, mistakes) => format!("FAILED: {}.", counted(mistakes as u64, "mistake")),
        (Some((_, parent)), 0) if open => {
            format!("INCONCLUSIVE: {child} breaks no rule of {parent} that could be checked.")
        }
        (Some((_, parent)), 0) => format!("SUBTYPE: {child} is a subtype of {parent}."),
        (Some((relation, parent)), _) if relation == "neither" => {
            format!("NEITHER: {child} is neither a subtype nor a specialisation of {parent}.")
        }
        (Some((_, parent)), _) => {
            format!("SPECIALISATION: {child} is a specialisation of {parent}, and not a subtype.")
        }
    }];
    let states = counted(result.states as u64, "state");
    lines.push(match result.bounds.len() {
        0 => format!("The answer is exhaustive, over {states} of the model."),
        _ => format!("The answer is bounded, after {states} of the model:"),
    });
    lines.extend(result.bounds.iter().map(|bound| format!("  - {bound}")));
    lines.extend((!result.left_out.is_empty()).then(|| {
        format!(
            "No guard depends on `{}`, so an error that needs certain values there may be missed.",
            result.left_out.join("` or `")
        )
    }));
    lines
}
