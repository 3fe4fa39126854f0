//! Has a script catch the ids that the program makes up, and pass them on.

use super::line;
use crate::driver::action::Done;
use crate::driver::secrets::StandIns;

const SHORTEST_ID: usize = 6;

/// What an id may hold besides letters and digits, as `tr` reads it.
const PLAIN_MARKS: &str = "_-";
const BASE64_MARKS: &str = "+/=_-";

/// Whether `word` needs the wider alphabet, and is no path or setting with a known part.
fn is_base64(word: &str, stand_ins: &StandIns) -> bool {
    word.contains(|c| BASE64_MARKS.contains(c) && !PLAIN_MARKS.contains(c))
        && word.len().is_multiple_of(4)
        && stand_ins.iter().all(|(known, _)| !word.contains(known))
}

/// Whether `part` lies in `whole`, and no step is given it without the rest.
fn is_only_part_of(log: &[Done], part: &str, whole: &str) -> bool {
    let count = |text| log.iter().map(|done| done.action.count(text)).sum::<usize>();
    whole.contains(part) && count(part) == count(whole) * whole.matches(part).count()
}

/// The line for `log[index]`. An id that the program makes up in it, and that a later step is
/// given, is kept in a variable, since it may differ in the next run. It follows the `fixed` stand-ins.
pub(super) fn step(log: &[Done], index: usize, stand_ins: &mut StandIns, fixed: usize) -> String {
    let (plain, printed) = (line(&log[index].action, stand_ins), &log[index].printed);
    let mut captures = Vec::new();
    for marks in [BASE64_MARKS, PLAIN_MARKS] {
        let words = printed.split(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(c));
        // An id is found again by counting words, so that other ids and times in the output may change.
        for (id, number) in words.filter(|word| !word.is_empty()).zip(1..) {
            let is_id = id.len() >= SHORTEST_ID
                && id.contains(|c: char| c.is_ascii_digit())
                && (marks == PLAIN_MARKS || is_base64(id, stand_ins))
                && stand_ins.iter().all(|(known, _)| !is_only_part_of(log, id, known));
            let first_use = || log.iter().position(|done| done.action.count(id) > 0);
            if is_id && first_use().is_some_and(|first| first > index) {
                let name = format!("id{}", stand_ins.len() - fixed + 1);
                captures.push(format!("{name}=$(printf '%s\\n' \"$out\" | tr -cs 'A-Za-z0-9{marks}' '\\n' | grep . | sed -n {number}p)"));
                stand_ins.push((id.to_owned(), name));
            }
        }
    }
    if captures.is_empty() {
        plain
    } else {
        format!("out=$({plain}); printf '%s\\n' \"$out\"\n{}", captures.join("\n"))
    }
}
