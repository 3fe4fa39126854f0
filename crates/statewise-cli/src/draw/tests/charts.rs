//! Charts for the tests of all formats.

use statewise_engine::{Rng, Value};
use statewise_model::{Chart, Located, ROOT, StateKind, Transition};

/// Text that means something to one of the formats.
pub const AWKWARD: &[&str] = &[
    "a < b && c > d",
    "</text><b>&amp;]]>",
    "say \"hi\" 'there'",
    "back\\slash \\N\\",
    "two\nlines\r\n}",
    "a; b: c #59; :::d",
    "%% no comment %%{init: {}}%%",
    "a --> b",
    "bell\u{7}\0\u{1b}\u{85}\u{2028}\u{ffff}",
    "state",
    "[*]",
    "--",
    "x <<fork>> [[choice]]",
    "turn direction LR",
    "end note",
    "**bold** _x_ `y` $$z$$ [a](b)",
    "中文 😀",
];

/// `dot` without its quoted strings.
pub fn dot_skeleton(dot: &str) -> String {
    dot.replace(r"\\", "").replace("\\\"", "").split('"').step_by(2).collect()
}

pub fn written<T>(value: impl Into<T>) -> Located<T> {
    Located { value: value.into(), place: 0..0 }
}

/// Adds a transition, which has no event if `event` is empty.
pub fn connect<'a>(
    chart: &'a mut Chart,
    source: usize,
    event: &str,
    targets: &[usize],
) -> &'a mut Transition {
    let events = Vec::from_iter((!event.is_empty()).then(|| written(event)));
    let index = chart.transitions.len();
    let blank = Transition::new(source, 0..0);
    chart.transitions.push(Transition { events, targets: targets.to_vec(), ..blank });
    &mut chart.transitions[index]
}

/// A chart with one of everything.
pub fn player() -> Chart {
    let mut chart = Chart::default();
    let mut add = |name: &str, parent, kind| chart.add_state(written(name), parent, kind);
    let off = add("Off", ROOT, StateKind::Plain);
    let check = add("Charged", ROOT, StateKind::Choice);
    let on = add("On", ROOT, StateKind::Parallel);
    let motor = add("Motor", on, StateKind::Plain);
    let stopped = add("Stopped", motor, StateKind::Plain);
    let playing = add("Playing", motor, StateKind::Plain);
    let last = add("Last", motor, StateKind::History { deep: true });
    let light = add("Light", on, StateKind::Plain);
    let dark = add("Dark", light, StateKind::Plain);
    let lit = add("Lit", light, StateKind::Plain);
    let flat = add("Flat battery", ROOT, StateKind::Final);
    chart.vars.push((written("charge"), written(Value::Int(3))));
    chart.states[playing].entry = Some(written("charge -= 1"));
    chart.states[on].exit = Some(written("save()"));
    chart.states[off].holds.push((written("Off"), written("!power")));
    connect(&mut chart, off, "power", &[check]);
    connect(&mut chart, check, "", &[last]).when = Some(written("charge > 0"));
    connect(&mut chart, check, "", &[flat]);
    connect(&mut chart, off, "demo", &[playing, lit]);
    connect(&mut chart, on, "power", &[off]);
    connect(&mut chart, stopped, "play", &[playing]).output = Some(written("\"ok\""));
    connect(&mut chart, playing, "stop", &[stopped]);
    connect(&mut chart, playing, "eject", &[stopped]);
    connect(&mut chart, playing, "skip", &[playing]);
    connect(&mut chart, dark, "touch", &[lit]);
    connect(&mut chart, off, "plug", &[]).action = Some(written("charge = 3; beep()"));
    chart
}

/// A chart with `text` wherever text can be.
pub fn saying(text: &str) -> Chart {
    let mut chart = Chart::default();
    let outer = chart.add_state(written(format!("{text}.")), ROOT, StateKind::Plain);
    let inner = chart.add_state(written(text), outer, StateKind::Plain);
    let other = chart.add_state(written("LR"), ROOT, StateKind::Plain);
    chart.vars.push((written("v"), written(text)));
    for state in [outer, inner] {
        chart.states[state].entry = Some(written(text));
        chart.states[state].holds.push((written(text), written(text)));
    }
    let transition = connect(&mut chart, inner, text, &[other]);
    (transition.when, transition.action) = (Some(written(text)), Some(written(text)));
    connect(&mut chart, other, text, &[]).output = Some(written(text));
    chart
}

/// A Mealy machine in which every state has every input.
pub fn mealy(states: usize, inputs: usize) -> Chart {
    let (mut chart, mut rng) = (Chart::default(), Rng::new(0, 0));
    for state in 1..=states {
        chart.add_state(written(format!("q{state}")), ROOT, StateKind::Plain);
        for input in 0..inputs {
            connect(&mut chart, state, &format!("in{input}"), &[1 + rng.below(states)]).output =
                Some(written(format!("\"out{}\"", rng.below(3))));
        }
    }
    chart
}

/// A chart of so many `states`, whose transitions mostly join siblings.
pub fn random(seed: u64, states: usize, is_nested: bool) -> Chart {
    let (mut chart, mut rng) = (Chart::default(), Rng::new(seed, 0));
    let mut composites = vec![ROOT];
    for index in 1..=states {
        let parent = *rng.choose(&composites[composites.len().saturating_sub(3)..]);
        let parent = if rng.one_in(6) { ROOT } else { parent };
        let is_region = chart.states[parent].kind == StateKind::Parallel;
        let is_composite = is_nested && (is_region || rng.one_in(6));
        let kind = match rng.below(12) {
            0..4 if is_composite && !is_region => StateKind::Parallel,
            _ if is_composite || chart.states[parent].children.is_empty() => StateKind::Plain,
            0 => StateKind::Final,
            1 => StateKind::Choice,
            2 if parent != ROOT => StateKind::History { deep: rng.one_in(2) },
            _ => StateKind::Plain,
        };
        let name = format!("{}{index}", rng.choose(&["S", "Idle", "WaitingForReply"]));
        let state = chart.add_state(written(name), parent, kind);
        chart.states[state].entry = rng.one_in(6).then(|| written("count = 0"));
        composites.extend(is_composite.then_some(state));
    }
    for target in 1..=states {
        for _ in 0..1 + rng.below(2) {
            let parent = &chart.states[chart.states[target].parent];
            let source = match rng.one_in(5) || parent.kind == StateKind::Parallel {
                true => 1 + rng.below(states),
                false => *rng.choose(&parent.children),
            };
            let targets = match rng.below(25) {
                0 => vec![],
                1 => vec![target, 1 + rng.below(states)],
                _ => vec![target],
            };
            let event = rng.choose(&["", "go", "stop", "timeout", "acknowledge"]);
            let transition = connect(&mut chart, source, event, &targets);
            transition.when = rng.one_in(4).then(|| written("count < limit"));
            transition.action = rng.one_in(8).then(|| written("count += 1; raise('changed')"));
        }
    }
    chart
}
