use super::{Console, complain_if_broken, draw, load_with};
use crate::arguments::Explore;
use crate::driver::{ProgramSystem, Versions};
use crate::file::ModelFile;
use crate::{Exit, report, signals, terminal};
use statewise_engine::{Ending, Extent, MOST_DRAWN, Settings, Value};
use statewise_explore::{Exploration, Readings};
use statewise_store::RunResult;
use std::sync::Arc;

pub fn explore(arguments: &Explore) -> Result<Exit, String> {
    let target = &arguments.target;
    if target.against.is_some() || target.upgrade_from.is_some() {
        return Err("`explore` runs one version of the program; name it with --command".into());
    }
    let (file, _) = load_with(target, ModelFile::merge_preload)?;
    let output = arguments.output.as_deref();
    let format =
        output.map(|path| draw::format_for(&file, arguments.format, Some(path))).transpose()?;
    let model = Arc::new(file.model.without_checks());
    let (seen, vars) = (model.observe.len(), model.vars.len());
    let observed = model.observe.iter().map(|(name, _)| {
        match name.value.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            true if !name.value.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("seen.{}", name.value)
            }
            _ => format!("seen[{}]", Value::from(&name.value).to_json()),
        }
    });
    let readings = Readings {
        names: observed.chain(model.vars.iter().map(|(name, _)| name.value.clone())).collect(),
        own: if seen > 0 { seen } else { vars },
        is_usable: |_| true,
    };
    let settings = Settings { depth: arguments.depth, ..arguments.budget.settings(false) };

    signals::catch();
    let system = ProgramSystem::new(&model, Versions(&file.program, None), 1)
        .map_err(crate::driver::explain)?;
    let mut exploration =
        statewise_explore::explore(system, readings, &settings, &Console::new(1, None));
    let outcome = &mut exploration.outcome;
    if arguments.depth.is_some() && matches!(exploration.reachable.extent, Extent::Budget(_)) {
        outcome.ending = outcome.ending.clone().max(Ending::CutShort);
    }
    outcome.notes.extend((seen == 0).then(|| match vars {
        0 => "add `observe` to see what is in each state, and to get invariants".into(),
        _ => "there is no `observe`, so the values and invariants are those of the model's variables".into(),
    }));
    outcome.notes.extend(
        file.model
            .has_checks()
            .then(|| "the model's checks were not applied; `statewise test` does that".into()),
    );
    let mut assumptions =
        super::assumptions(&file.program, outcome, exploration.reachable.is_exact);
    assumptions.extend(super::evidence::assumption_of_a_proof(&file));
    let is_broken = matches!(outcome.ending, Ending::Broken(..));
    if let Some((path, format)) = output.zip(format).filter(|_| !is_broken) {
        let count = exploration.reachable.count();
        exploration.outcome.notes.extend(
            (count > MOST_DRAWN)
                .then(|| format!("the picture has only the nearest {MOST_DRAWN} states")),
        );
        draw::write(&crate::draw::observed(&exploration), format, Some(path))?;
    }

    let text = exploration.to_text(statewise_explore::yaml);
    let mut more = super::chart_field(&file);
    if target.json || target.reports.are_wanted() {
        more.extend(exploration.json_fields(statewise_explore::Invariant::javascript));
    }
    let Exploration { outcome, .. } = exploration;
    let result = RunResult { assumptions, more, ..RunResult::new(&file.name, outcome, 1) };
    if target.json {
        terminal::print_json(&result.to_json());
    } else if !is_broken {
        terminal::print(&report::explore(&result, text));
    }
    complain_if_broken(&result.outcome);
    Ok(target.reports.write(|| result.to_json(), Exit::from(&result.outcome)))
}
