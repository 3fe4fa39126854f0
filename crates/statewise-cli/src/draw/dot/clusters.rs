//! Any chart in DOT, for the eye only. States with children are clusters.

use super::quoted;
use crate::draw::wording;
use statewise_model::{Chart, ROOT, StateKind};

pub fn lines(chart: &Chart) -> Vec<String> {
    let states = 0..chart.states.len();
    let mut writer = Writer {
        chart,
        lines: vec![
            "compound=true;".into(),
            // The older ranking fails on some edges between clusters.
            "newrank=true;".into(),
            "node [shape=box, style=rounded];".into(),
        ],
        edges: Vec::new(),
        depth: 0,
        listings: states.map(|state| wording::listing(chart, state)).collect(),
        is_connected: vec![false; chart.states.len()],
    };
    for transition in &chart.transitions {
        let (source, label) = (transition.source, wording::label(transition));
        match transition.targets[..] {
            [] => writer.listings[source].push(label),
            // Graphviz cannot draw a loop on a cluster.
            [target] if target == source && writer.is_cluster(source) => {
                writer.listings[source].push(wording::self_loop(&label));
            }
            _ => writer.arrow(End::State(source), &transition.targets, &label),
        }
    }
    for state in 0..chart.states.len() {
        let marker = format!("initial{state}");
        let is_cluster = writer.is_cluster(state);
        let from = if is_cluster { End::Marker(&marker, state) } else { End::State(state) };
        let targets = wording::initial_targets(chart, state);
        writer.arrow(from, &targets, &wording::initial_label(chart, state));
    }
    if writer.is_connected[ROOT] {
        writer.state(ROOT);
    } else {
        writer.line(format!("label={};", quoted(&writer.listings[ROOT].join("\n"))));
        writer.contents(ROOT);
    }
    [writer.lines, writer.edges].concat()
}

struct Writer<'a> {
    chart: &'a Chart,
    lines: Vec<String>,
    /// Kept apart, since a node that is named in a cluster becomes part of it.
    edges: Vec<String>,
    depth: usize,
    /// The text in each state's box.
    listings: Vec<Vec<String>>,
    /// Whether an edge ends at each state.
    is_connected: Vec<bool>,
}

/// What an edge starts or ends at.
#[derive(Clone, Copy)]
enum End<'a> {
    State(usize),
    /// A node with this id, in this state.
    Marker(&'a str, usize),
}

impl Writer<'_> {
    fn is_cluster(&self, state: usize) -> bool {
        !self.chart.states[state].children.is_empty()
    }

    fn line(&mut self, line: String) {
        self.lines.push("    ".repeat(self.depth) + &line);
    }

    fn state(&mut self, state: usize) {
        let (chart, kind) = (self.chart, self.chart.states[state].kind);
        let title = match kind {
            StateKind::History { deep } => wording::history_mark(deep),
            _ => chart.name(state),
        };
        let title = (state != ROOT).then(|| title.to_owned());
        let lines: Vec<_> = title.into_iter().chain(self.listings[state].clone()).collect();
        let label = quoted(&lines.join("\n"));
        let parent = &chart.states[chart.states[state].parent];
        let is_region = state != ROOT && parent.kind == StateKind::Parallel;
        let style = if is_region { "\"rounded,dashed\"" } else { "rounded" };
        if self.is_cluster(state) {
            self.line(format!("subgraph cluster{state} {{"));
            self.depth += 1;
            self.line(format!("label={label}; style={style};"));
            self.contents(state);
            self.depth -= 1;
            self.line("}".into());
            return;
        }
        let shape = match kind {
            StateKind::Final => ", peripheries=2".into(),
            StateKind::Choice => ", shape=diamond, style=solid".into(),
            StateKind::History { .. } => {
                format!(", shape=circle, xlabel={}", quoted(chart.name(state)))
            }
            _ if is_region => format!(", style={style}"),
            _ => String::new(),
        };
        self.line(format!("s{state} [label={label}{shape}];"));
    }

    fn contents(&mut self, state: usize) {
        if self.is_connected[state] {
            // An edge needs a node, and is then cut off at the cluster's border.
            self.line(format!("s{state} [shape=point, style=invis];"));
        }
        if !wording::initial_targets(self.chart, state).is_empty() {
            self.line(format!("initial{state} [shape=point, width=0.15];"));
        }
        for child in &self.chart.states[state].children {
            self.state(*child);
        }
    }

    fn arrow(&mut self, from: End, targets: &[usize], label: &str) {
        match targets {
            [] => {}
            [target] => self.edge(from, End::State(*target), label),
            _ => {
                let id = format!("fork{}", self.edges.len());
                self.edges.push(format!("{id} [label=\"\", style=filled, height=0.05];"));
                self.edge(from, End::Marker(&id, ROOT), label);
                for target in targets {
                    self.edge(End::Marker(&id, ROOT), End::State(*target), "");
                }
            }
        }
    }

    fn edge(&mut self, from: End, to: End, label: &str) {
        let mut attributes = format!("label={}", quoted(label));
        let [from, to] = [(from, to, "ltail"), (to, from, "lhead")].map(|(end, other, clip)| {
            let state = match end {
                End::Marker(id, _) => return id.to_owned(),
                End::State(state) => state,
            };
            self.is_connected[state] = true;
            let (End::State(other) | End::Marker(_, other)) = other;
            if self.is_cluster(state) && other != state && !self.chart.is_inside(other, state) {
                attributes += &format!(", {clip}=cluster{state}");
            }
            format!("s{state}")
        });
        self.edges.push(format!("{from} -> {to} [{attributes}];"));
    }
}
