//! A chart as a Mermaid `stateDiagram-v2`.

mod escape;

use super::wording;
use statewise_model::{Chart, ROOT, StateKind, Transition};
use std::collections::HashSet;

/// The label of an arrow that is taken at once. Without one, it would read as not yet labelled.
const AT_ONCE: &str = "[true]";

/// The text of a Mermaid file. What Mermaid has no syntax for is written in notes.
pub fn mermaid(chart: &Chart) -> String {
    let mut writer = Writer::new(chart);
    if !chart.unsupported.is_empty() {
        writer.line("%% Parts of the original cannot be run, and may be missing or differ here.");
    }
    for variable in wording::variables(chart) {
        writer.line(format!("%% {}", escape::comment(&variable)));
    }
    if writer.shows_root {
        writer.line(format!("[*] --> {}", writer.ids[ROOT]));
        writer.state(ROOT);
    } else {
        writer.contents(ROOT);
    }
    // Mermaid moves a state into the last block that names it, so arrows stay outside all blocks.
    for (fork, targets) in std::mem::take(&mut writer.initial_forks) {
        writer.branches(&fork, &targets);
    }
    for transition in &chart.transitions {
        writer.transition(transition);
    }
    for state in 0..chart.states.len() {
        writer.note(state);
    }
    writer.text
}

struct Writer<'a> {
    chart: &'a Chart,
    text: String,
    depth: usize,
    ids: Vec<String>,
    taken_ids: HashSet<String>,
    /// Whether the root needs a box, to have regions, actions or transitions.
    shows_root: bool,
    initial_forks: Vec<(String, Vec<usize>)>,
    /// The lines of each state's note.
    notes: Vec<Vec<String>>,
    /// Whether each state's name is declared as its label.
    is_labelled: Vec<bool>,
    loop_counts: Vec<usize>,
}

impl<'a> Writer<'a> {
    fn new(chart: &'a Chart) -> Writer<'a> {
        let names = || chart.states.iter().map(|state| &state.name.value);
        let touches_root = |t: &Transition| t.source == ROOT || t.targets.contains(&ROOT);
        let mut writer = Writer {
            chart,
            text: "stateDiagram-v2\n".into(),
            depth: 1,
            ids: Vec::new(),
            taken_ids: names().cloned().collect(),
            shows_root: chart.states[ROOT].kind == StateKind::Parallel
                || !wording::actions(chart, ROOT).is_empty()
                || !chart.states[ROOT].holds.is_empty()
                || chart.transitions.iter().any(touches_root),
            initial_forks: Vec::new(),
            notes: vec![Vec::new(); chart.states.len()],
            is_labelled: vec![false; chart.states.len()],
            loop_counts: vec![0; chart.states.len()],
        };
        for transition in chart.transitions.iter().filter(|it| it.targets == [it.source]) {
            writer.loop_counts[transition.source] += 1;
        }
        for (state, name) in names().enumerate() {
            let id = match state {
                ROOT => writer.new_id("chart".into()),
                _ if escape::is_id(name) => name.clone(),
                _ => writer.new_id(format!("s{state}")),
            };
            writer.ids.push(id);
        }
        writer
    }

    fn new_id(&mut self, mut id: String) -> String {
        while !self.taken_ids.insert(id.clone()) {
            id.push('x');
        }
        id
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([&"    ".repeat(self.depth), line.as_ref(), "\n"]);
    }

    fn state(&mut self, state: usize) {
        let (chart, id) = (self.chart, self.ids[state].clone());
        let is_renamed = state != ROOT && id != chart.name(state);
        let (kind, actions) = (chart.states[state].kind, wording::actions(chart, state));
        if kind == StateKind::Choice {
            self.line(format!("state {id} <<choice>>"));
            // A label would turn the diamond into a box.
            self.notes[state].extend(is_renamed.then(|| chart.name(state).to_owned()));
        } else if is_renamed {
            self.declare_label(state);
        } else if chart.states[state].children.is_empty() && actions.is_empty() {
            self.line(&id);
        }
        if !chart.states[state].children.is_empty() {
            self.line(format!("state {id} {{"));
            self.depth += 1;
            self.contents(state);
            self.depth -= 1;
            self.line("}");
        }
        for action in actions {
            self.describe(state, action);
        }
        self.notes[state].extend(wording::conditions(chart, state));
        match kind {
            StateKind::Final => self.arrow(&id, "[*]", AT_ONCE),
            StateKind::History { deep } => {
                self.notes[state].push(format!("history ({})", wording::history_mark(deep)));
                self.initial_arrow(&id, state);
            }
            _ => {}
        }
    }

    fn declare_label(&mut self, state: usize) {
        if !std::mem::replace(&mut self.is_labelled[state], true) {
            let name = escape::name(self.chart.name(state));
            self.line(format!("state \"{name}\" as {}", self.ids[state]));
        }
    }

    fn contents(&mut self, state: usize) {
        let chart = self.chart;
        let is_parallel = chart.states[state].kind == StateKind::Parallel;
        let later_regions: HashSet<_> = chart.substates(state).skip(1).collect();
        for child in &chart.states[state].children {
            if is_parallel && later_regions.contains(child) {
                self.line("--");
            }
            self.state(*child);
        }
        self.initial_arrow("[*]", state);
    }

    fn initial_arrow(&mut self, from: &str, state: usize) {
        let chart = self.chart;
        let block = if from == "[*]" { state } else { chart.states[state].parent };
        let targets = wording::initial_targets(chart, state);
        let can_name = |target: usize| {
            chart.states[target].parent == block && chart.states[block].kind != StateKind::Parallel
        };
        let to = match targets[..] {
            [] => return,
            [target] if can_name(target) => self.ids[target].clone(),
            _ => {
                let fork = self.fork();
                self.initial_forks.push((fork.clone(), targets));
                fork
            }
        };
        self.arrow(from, &to, &wording::initial_label(chart, state));
    }

    fn transition(&mut self, transition: &Transition) {
        let (source, label) = (transition.source, self.label(transition));
        let from = self.ids[source].clone();
        match transition.targets[..] {
            [] => self.describe(source, label),
            [target] => self.arrow(&from, &self.ids[target].clone(), &label),
            _ => {
                let fork = self.fork();
                self.arrow(&from, &fork, &label);
                self.branches(&fork, &transition.targets);
            }
        }
        let remark = self.remark(transition);
        self.notes[source].extend(remark);
    }

    /// A line for the note, if the picture would otherwise not show all of `transition`.
    fn remark(&self, transition: &Transition) -> Option<String> {
        let (chart, source, label) = (self.chart, transition.source, wording::label(transition));
        match transition.targets[..] {
            // Of the loops on one state, Mermaid draws only the last.
            [target] if target == source && self.loop_counts[source] > 1 => {
                Some(wording::self_loop(&label))
            }
            // It hides an arrow between a box and a state inside it.
            [target] if chart.is_inside(target, source) || chart.is_inside(source, target) => {
                let name = if target == ROOT { &self.ids[ROOT] } else { chart.name(target) };
                Some(format!("{label} (to {name})").trim_start().to_owned())
            }
            _ => (!wording::result(transition).is_empty()).then_some(label),
        }
    }

    fn label(&self, transition: &Transition) -> String {
        let label = wording::cause_and_action(transition);
        let leaves_choice = self.chart.states[transition.source].kind == StateKind::Choice;
        match transition {
            Transition { when: Some(_), .. } => label,
            Transition { events, .. } if events.is_empty() && !leaves_choice => {
                format!("{AT_ONCE} {label}").trim_end().to_owned()
            }
            // In a box, an event without a slash would read as prose.
            Transition { targets, action: None, .. } if targets.is_empty() => label + " /",
            _ => label,
        }
    }

    fn fork(&mut self) -> String {
        let id = self.new_id(format!("fork{}", self.taken_ids.len()));
        self.line(format!("state {id} <<fork>>"));
        id
    }

    fn branches(&mut self, fork: &str, targets: &[usize]) {
        for target in targets {
            self.arrow(fork, &self.ids[*target].clone(), "");
        }
    }

    fn arrow(&mut self, from: &str, to: &str, label: &str) {
        match label {
            "" => self.line(format!("{from} --> {to}")),
            _ => self.line(format!("{from} --> {to} : {}", escape::text(label))),
        }
    }

    /// Lists `line` in the state's box. Mermaid allows that only in a box without children.
    fn describe(&mut self, state: usize, line: String) {
        let described = &self.chart.states[state];
        if described.children.is_empty() && described.kind != StateKind::Choice {
            // Otherwise the description is shown in place of the name.
            self.declare_label(state);
            self.line(format!("{} : {}", self.ids[state], escape::text(&line)));
        } else {
            self.notes[state].push(line);
        }
    }

    fn note(&mut self, state: usize) {
        let lines = std::mem::take(&mut self.notes[state]);
        if !lines.is_empty() {
            let lines: Vec<_> = lines.iter().map(|line| escape::text(line)).collect();
            self.line(format!("note right of {} : {}", self.ids[state], lines.join("<br>")));
        }
    }
}
