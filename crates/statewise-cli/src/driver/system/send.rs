//! One step on the program, and the checks that hold whatever the model expects of it.

use crate::driver::site::{Sent, Site};
use crate::driver::state::State;
use statewise_engine::{Effect, Fault, Stop, Tally, Value};
use statewise_model::{Oracle, Output};
use std::rc::Rc;

/// Sends a step, and fails it for what is wrong whatever the model says.
pub fn send(
    site: &mut Site,
    oracle: &Oracle,
    op: usize,
    args: &[Value],
    tally: &mut Tally,
) -> Result<(Sent, Result<(), Stop>), Stop> {
    let sent = site.send(oracle, op, args)?;
    if sent.recalled {
        tally.recalled(op)
    } else {
        tally.ran(op)
    }
    let name = &oracle.signature().operations[op].name;
    let verdict = match (&sent.known.mishap, &sent.known.after.content) {
        (Some(mishap), _) => Err(mishap.fault(name).into()),
        (_, Err(cause)) => Err(Fault {
            check: "database".into(),
            message: format!("`{name}` left a database that cannot be read"),
            actual: Some(cause.clone()),
            ..Fault::default()
        }
        .into()),
        _ => Ok(()),
    };
    Ok((sent, verdict))
}

pub fn is_readonly(oracle: &Oracle, op: usize) -> bool {
    oracle.signature().operations[op].effect == Effect::Readonly
}

/// The fault of an operation that was to change nothing.
pub fn changed(oracle: &Oracle, op: usize, what: &str, changes: Vec<String>) -> Stop {
    let claim =
        if oracle.signature().has_preferences() { "sets no preference" } else { "is readonly" };
    Fault {
        check: "readonly".into(),
        message: format!(
            "`{}` {claim}, but changed the {what}",
            oracle.signature().operations[op].name
        ),
        expected: Some("no change, except to what `system.ignore` names".into()),
        actual: Some(changes.join("\n")),
        state: None,
    }
    .into()
}

pub fn check_readonly(site: &Site, oracle: &Oracle, op: usize, sent: &Sent) -> Result<(), Stop> {
    let after = &sent.known.after;
    let is_changed = |before: &&Rc<State>| {
        is_readonly(oracle, op) && before.fingerprint() != after.fingerprint()
    };
    let Some(before) = sent.before.as_ref().filter(is_changed) else { return Ok(()) };
    let (files, rows) =
        (before.tree.changes(&after.tree, site.storage.filter()), before.changed_rows(after));
    let what = if rows.is_empty() { "folder" } else { "database" };
    Err(changed(oracle, op, what, [files, rows].concat()))
}

/// Runs a readonly operation apart from the sequence, or says why `op` is none.
pub fn probe(
    site: &mut Site,
    oracle: &Oracle,
    op: usize,
    args: &[Value],
    tally: &mut Tally,
) -> Result<Result<Rc<Output>, String>, Stop> {
    if !is_readonly(oracle, op) || !site.program().ops[op].is_answered() {
        return Ok(Err(format!(
            "`{}` must be `readonly` to be a probe",
            oracle.signature().operations[op].name
        )));
    }
    let (sent, verdict) = send(site, oracle, op, args, tally)?;
    site.program().count_as_tested(op);
    let verdict = verdict.and_then(|()| check_readonly(site, oracle, op, &sent));
    site.settle(&sent, verdict.is_err())?;
    verdict.map(|()| Ok(sent.known.output.clone()))
}
