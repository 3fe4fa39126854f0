//! A sequence as Rust that can be pasted into a test.

use crate::{Machine, Phase};
use statewise_engine::{Signature, Trail, grouped};

/// Equal steps become a loop from this many on.
const SHORTEST_LOOP: usize = 3;

/// Which checks a script makes.
#[derive(Clone, Copy)]
pub(crate) enum Checks<'a> {
    /// These, after the last step.
    After(&'a [Phase<'a>]),
    /// The invariants after every step, and then the checks at the end.
    Throughout,
}

/// Statements that repeat `trail`, and make the `checks`.
pub(crate) fn script<M: Machine>(
    signature: &Signature,
    trail: &Trail,
    checks: Checks,
    drifts: bool,
) -> String {
    let mut steps = trail.iter();
    let init = signature.init.and_then(|_| steps.next()).map_or(&[][..], |(_, args)| args);
    let mut lines = M::rust(Phase::Init(init), drifts);
    let (each, last) = match checks {
        Checks::After(last) => (Vec::new(), last),
        Checks::Throughout => (M::rust(Phase::Check, drifts), &[Phase::Finish][..]),
    };
    lines.extend(each.clone());
    let steps: Vec<_> = steps
        .map(|(op, args)| {
            (
                [M::rust(Phase::Apply(op, args), drifts), each.clone()].concat().join(" "),
                signature.step(op, args).to_string(),
            )
        })
        .collect();
    let mut rest = &steps[..];
    while let [(code, step), ..] = rest {
        let times = rest.iter().take_while(|(other, _)| other == code).count();
        let (line, taken) = match counting(rest) {
            _ if times >= SHORTEST_LOOP => (
                format!("for _ in 0..{times} {{ {code} }} // {step} × {}", grouped(times as u64)),
                times,
            ),
            Some(found) => found,
            None => (code.clone(), 1),
        };
        lines.push(line);
        rest = &rest[taken..];
    }
    if lines.iter().any(|line| line.contains("statewise::nth")) {
        lines.insert(
            0,
            "// `nth` needs the choices in the order that they had, which a HashMap does not keep."
                .into(),
        );
    }
    lines.extend(last.iter().flat_map(|check| M::rust(*check, drifts)));
    lines.join("\n")
}

/// A loop for the first steps, and their number, if they differ only in an argument that counts up.
fn counting(steps: &[(String, String)]) -> Option<(String, usize)> {
    let first = &steps.first()?.0;
    let (call, args) = first.strip_prefix("machine.")?.split_once('(')?;
    let (args, end) = args.split_once(')')?;
    let args: Vec<_> = args.split(", ").collect();
    // Only plain numbers are sure to be whole arguments, and not part of a text.
    let numbers: Vec<u128> = args.iter().map(|arg| arg.parse().ok()).collect::<Option<_>>()?;
    numbers.iter().enumerate().find_map(|(index, start)| {
        let with = |arg: &str| {
            format!(
                "machine.{call}({}){end}",
                [&args[..index], &[arg], &args[index + 1..]].concat().join(", ")
            )
        };
        let count = (*start..u128::MAX)
            .zip(steps)
            .take_while(|(number, (code, _))| *code == with(&number.to_string()))
            .count();
        (count >= 2 * SHORTEST_LOOP).then(|| {
            (format!("for n in {start}..={} {{ {} }}", start + count as u128 - 1, with("n")), count)
        })
    })
}
