//! The lines within a state's box: entry and exit actions, internal transitions, and prose.

use super::{Dialect, label};
use crate::import::Builder;
use crate::import::code::append;
use crate::import::text::split_while;

pub(super) fn add(builder: &mut Builder, dialect: Dialect, state: usize, description: &str) {
    let mut follows_behaviour = false;
    for line in dialect.shown_lines(description) {
        let is_behaviour = add_behaviour(builder, dialect, state, line);
        if follows_behaviour && !is_behaviour {
            let problem = "this could be prose or more of the action before it";
            builder.refuse(&builder.text.place(line), problem, "keep each action on one line");
        }
        follows_behaviour = is_behaviour;
    }
}

/// Whether each slash in `line` lies in a word of numbers alone, as in `Step 1/2`.
fn has_only_fractions(line: &str) -> bool {
    let mut slashed = line.split([' ', '(', ')', ',']).filter(|word| word.contains('/'));
    slashed.all(|word| word.split('/').all(|number| number.parse::<u32>().is_ok()))
}

/// Adds what `line` says, and returns whether it is more than prose.
fn add_behaviour(builder: &mut Builder, dialect: Dialect, state: usize, line: &str) -> bool {
    let place = builder.text.place(line);
    let (head, rest) = split_while(line, |c| !"/:[".contains(c));
    // Emphasis and spacing vary: `**entry**`, `on entry`, `onEntry`.
    let word = head.to_lowercase().replace(['*', '_', ' ', '\t'], "");
    match (word.strip_prefix("on").unwrap_or(&word), rest.strip_prefix(['/', ':'])) {
        (moment @ ("entry" | "exit"), Some(action)) => {
            let action = label::action(builder, dialect, action);
            let state = &mut builder.chart.states[state];
            append(if moment == "entry" { &mut state.entry } else { &mut state.exit }, action);
        }
        ("entry" | "exit", None) if !rest.is_empty() => {
            builder.refuse(
                &place,
                format!("`{word}` cannot have a guard"),
                "use `if` in its action",
            );
        }
        ("do", Some(_)) => {
            let hint = "nothing happens between steps: use `entry /` or a transition";
            builder.refuse(&place, "a `do` activity cannot be run", hint);
        }
        _ if line.contains('[') || !has_only_fractions(line) => {
            let transition = label::read(builder, dialect, line, state, place.clone());
            if transition.events.is_empty() && transition.when.is_none() {
                builder.refuse(
                    &place,
                    "nothing says when this action runs",
                    "put an event before it",
                );
            }
            builder.chart.transitions.push(transition);
        }
        _ => return false,
    }
    true
}
