use crate::arguments::Check;
use crate::driver::check_templates;
use crate::file::{Flags, ModelFile};
use crate::{Exit, report, terminal};
use statewise_engine::{Effect, counted};
use statewise_model::{Bound, Finding, ModelError, Relation, Source};
use statewise_store::{CheckResult, Remark};

pub fn check(check: &Check) -> Result<Exit, String> {
    let file = ModelFile::load(&check.model, Flags::default())?;
    file.check_profile()?;
    let result = match &check.subtype_of {
        Some(parent) => compare(&file, &ModelFile::load(parent, Flags::default())?)?,
        None => search(&file)?,
    };
    if check.json {
        terminal::print_json(&result.to_json());
    } else {
        terminal::print(&render(&result));
    }
    Ok(result.verdict().into())
}

fn remarks(findings: Vec<Finding>, source: &Source) -> Vec<Remark> {
    let remark = |finding: Finding| Remark {
        kind: finding.kind.to_owned(),
        message: finding.error.message().to_owned(),
        place: source.locate(&finding.error).map(|(file, line)| (file.to_owned(), line)),
        steps: finding.witness,
    };
    findings.into_iter().map(remark).collect()
}

fn reasons(bounds: &[Bound]) -> Vec<String> {
    bounds.iter().map(Bound::to_string).collect()
}

fn search(file: &ModelFile) -> Result<CheckResult, String> {
    let source = &file.model.source;
    let checked = check_templates(file)
        .and_then(|()| statewise_model::check(&file.model))
        .map_err(|error| source.render(&error))?;
    Ok(CheckResult {
        subject: file.name.clone(),
        relation: None,
        mistakes: remarks(checked.mistakes, source),
        undecided: remarks(checked.undecided, source),
        states: checked.states,
        bounds: reasons(&checked.bounds),
        left_out: checked.left_out,
    })
}

fn compare(child: &ModelFile, parent: &ModelFile) -> Result<CheckResult, String> {
    let mut kinship = statewise_model::compare(&child.model, &parent.model)?;
    let is_readonly = |file: &ModelFile, name: &str| {
        file.model
            .ops
            .iter()
            .find(|op| op.name.value == name)
            .map(|op| op.effect == Effect::Readonly)
    };
    for name in parent.model.ops.iter().map(|op| &op.name) {
        if (is_readonly(parent, &name.value), is_readonly(child, &name.value))
            == (Some(true), Some(false))
        {
            kinship.add_broken_promise(ModelError::new(
                &name.place,
                format!("the child's `{}` is not `readonly`", name.value),
            ));
        }
    }
    let relation = match kinship.relation {
        Relation::Subtype => "subtype",
        Relation::Specialisation => "specialisation",
        Relation::Neither => "neither",
    };
    // Behaviour that could not be compared at all is no evidence for a subtype.
    let open = kinship
        .bounds
        .iter()
        .filter(|bound| matches!(bound, Bound::NeedsProgram(_) | Bound::Incomparable(_)));
    let undecided = open.map(|bound| Remark {
        kind: "not compared".into(),
        message: bound.to_string(),
        place: None,
        steps: None,
    });
    Ok(CheckResult {
        subject: child.name.clone(),
        relation: Some((relation.to_owned(), parent.name.clone())),
        mistakes: remarks(kinship.breaches, &parent.model.source),
        undecided: undecided.collect(),
        states: kinship.states,
        bounds: reasons(&kinship.bounds),
        left_out: Vec::new(),
    })
}

fn render(result: &CheckResult) -> String {
    let describe = |remark: &Remark, label: &str| {
        let place =
            remark.place.as_ref().map_or(String::new(), |(file, line)| format!("{file}:{line}: "));
        let witness = match remark.steps.as_deref() {
            None => String::new(),
            Some([]) => "\n  That is so at reset.".into(),
            Some(steps) => format!(
                "\n{}",
                report::steps(&steps.iter().map(ToString::to_string).collect::<Vec<_>>())
            ),
        };
        let Remark { kind, message, .. } = remark;
        match result.relation {
            Some(_) => format!("{place}{message}\n  It breaks the rule that {kind}.{witness}"),
            None => format!("{place}{label}{kind}: {message}{witness}"),
        }
    };
    let mut blocks: Vec<_> = result.mistakes.iter().map(|remark| describe(remark, "")).collect();
    blocks.extend(
        result
            .undecided
            .iter()
            .filter(|_| result.relation.is_none())
            .map(|remark| describe(remark, "perhaps ")),
    );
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
    blocks.push(lines.join("\n"));
    blocks.join("\n\n")
}
