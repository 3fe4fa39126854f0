use super::refuse_to_overwrite;
use crate::arguments::Check;
use crate::driver::check_templates;
use crate::file::{Flags, ModelFile};
use crate::{Exit, report, terminal};
use statewise_model::{Bound, Finding, Relation, Source, same};
use statewise_store::{CheckResult, Remark};
use std::path::PathBuf;

pub fn check(check: &Check) -> Result<Exit, String> {
    let file = ModelFile::load(&check.model, Flags::default())?;
    file.check_profile()?;
    let load = |parent: &PathBuf| ModelFile::load(parent, Flags::default());
    let parent = check.subtype_of.as_ref().map(load).transpose()?;
    check.reports.prepare(|path| {
        [&file].into_iter().chain(&parent).try_for_each(|model| refuse_to_overwrite(model, path))
    })?;
    let result = parent.map_or_else(|| search(&file), |parent| compare(&file, &parent))?;
    if check.json {
        terminal::print_json(&result.to_json());
    } else {
        terminal::print(&report::check::text(&result));
    }
    Ok(check.reports.write(|| result.to_json(), result.verdict().into()))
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
    let lost =
        parent.laws().filter(|law| child.laws().all(|own| !same(&own.written, &law.written)));
    kinship.bounds.extend(lost.map(|law| Bound::Law(law.name.clone())));
    let relation = match kinship.relation {
        Relation::Subtype => "subtype",
        Relation::Specialisation => "specialisation",
        Relation::Neither => "neither",
    };
    // Behaviour that could not be compared at all is no evidence for a subtype.
    let open = kinship.bounds.iter().filter(|bound| {
        matches!(bound, Bound::NeedsProgram(_) | Bound::Incomparable(_) | Bound::Law(_))
    });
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
