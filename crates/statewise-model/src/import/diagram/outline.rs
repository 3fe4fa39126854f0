//! Which state lies in which. A later line can move a state, so the chart is built only at the end.

use super::Dialect;
use super::arrows::{Arrow, Source};
use super::statement::{self, Declaration, End, Statement};
use crate::import::{Builder, limit_depth};
use crate::{ModelError, Name, ROOT, StateKind};
use std::collections::HashMap;

/// Stereotypes that have a meaning, which a chart lacks. Unknown ones only select a style.
const REFUSED: [&str; 8] = [
    "start",
    "entrypoint",
    "exitpoint",
    "inputpin",
    "outputpin",
    "expansioninput",
    "expansionoutput",
    "sdlreceive",
];

/// What is left to read once the states are in the chart.
pub(super) struct Diagram<'a> {
    pub arrows: Vec<Arrow<'a>>,
    pub descriptions: Vec<(usize, &'a str)>,
}

/// A region of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    node: usize,
    region: usize,
}

const TOP: Scope = Scope { node: ROOT, region: 0 };

/// How firmly a line puts a state into the scope where that line stands.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    Weak,
    Mention,
    Initial,
    Declaration,
}

struct Node<'a> {
    /// Its name, or the mark that stands for a state without one.
    written: &'a str,
    /// What a state without a name is called after.
    role: Option<&'static str>,
    kind: StateKind,
    /// Whether it is a fork or a join.
    is_bar: bool,
    scope: Scope,
    claim: Claim,
    regions: usize,
}

/// An arrow between nodes. One from `[*]` has no source.
struct Link<'a> {
    source: Option<usize>,
    target: usize,
    scope: Scope,
    label: &'a str,
    line: &'a str,
}

struct Outline<'a, 'b> {
    builder: &'b mut Builder<'a>,
    dialect: Dialect,
    nodes: Vec<Node<'a>>,
    named: HashMap<&'a str, usize>,
    nameless: HashMap<(Scope, &'static str), usize>,
    /// The scope of the current line.
    scope: Scope,
    /// The scopes around it, each with the line that left it.
    outer: Vec<(Scope, &'a str)>,
    links: Vec<Link<'a>>,
    descriptions: Vec<(usize, &'a str)>,
}

pub(super) fn read<'a>(
    builder: &mut Builder<'a>,
    dialect: Dialect,
    lines: &[&'a str],
) -> Result<Diagram<'a>, ModelError> {
    let text = builder.text;
    let mut outline = Outline {
        builder,
        dialect,
        nodes: vec![Node::new(&text.0[..0], None, StateKind::Plain, TOP)],
        named: HashMap::new(),
        nameless: HashMap::new(),
        scope: TOP,
        outer: Vec::new(),
        links: Vec::new(),
        descriptions: Vec::new(),
    };
    let mut declared = None;
    for line in lines {
        declared = outline.read_line(line, declared)?;
    }
    match outline.outer.last() {
        Some((_, line)) => Err(text.error(line, "this is never closed by `}`")),
        None => outline.build(),
    }
}

impl<'a> Node<'a> {
    fn new(
        written: &'a str,
        role: Option<&'static str>,
        kind: StateKind,
        scope: Scope,
    ) -> Node<'a> {
        Node { written, role, kind, is_bar: false, scope, claim: Claim::Weak, regions: 1 }
    }
}

impl<'a> Outline<'a, '_> {
    /// Takes and returns the node that a line has just declared, which a lone brace may open.
    fn read_line(
        &mut self,
        line: &'a str,
        declared: Option<usize>,
    ) -> Result<Option<usize>, ModelError> {
        let text = self.builder.text;
        let unknown = || {
            text.error(line, "this line is not understood")
                .hint("expected a state, a description, or an arrow such as `A --> B : event`")
        };
        match statement::parse(line).ok_or_else(unknown)? {
            Statement::State(declaration) => return self.declare(declaration, line),
            Statement::Open => self.open(declared.ok_or_else(unknown)?, line)?,
            Statement::Close => {
                self.scope =
                    self.outer.pop().ok_or_else(|| text.error(line, "no state is open here"))?.0;
            }
            Statement::Divider => {
                self.scope.region = self.nodes[self.scope.node].regions;
                self.nodes[self.scope.node].regions += 1;
            }
            Statement::Description { name, text } => {
                let node = self.mention(name, Claim::Mention)?;
                self.descriptions.push((node, text));
            }
            Statement::Arrow { source, target, label } => {
                let (source, claim) = match source {
                    End::Terminal(_) => (None, Claim::Initial),
                    end => (Some(self.end(end, Claim::Mention)?), Claim::Mention),
                };
                let target = self.end(target, claim)?;
                self.links.push(Link { source, target, scope: self.scope, label, line });
            }
            Statement::Hidden => {}
        }
        Ok(None)
    }

    fn declare(
        &mut self,
        state: Declaration<'a>,
        line: &'a str,
    ) -> Result<Option<usize>, ModelError> {
        let node = self.mention(state.name, Claim::Declaration)?;
        for stereotype in state.stereotypes {
            let word = stereotype.to_lowercase();
            self.nodes[node].is_bar |= word == "fork" || word == "join";
            self.nodes[node].kind = match word.as_str() {
                "choice" | "fork" | "join" => StateKind::Choice,
                "end" => StateKind::Final,
                "history" | "history*" => StateKind::History { deep: word.ends_with('*') },
                _ => self.nodes[node].kind,
            };
            if REFUSED.contains(&word.as_str()) {
                let (place, problem) = (
                    self.builder.text.place(stereotype),
                    format!("`<<{stereotype}>>` cannot be run"),
                );
                self.builder.refuse(&place, problem, "use `[*]`, a choice, or a direct arrow");
            }
        }
        let title = state.title.map(|title| self.dialect.shown_lines(title)).unwrap_or_default();
        let lines = title.into_iter().skip(1).chain(state.description);
        self.descriptions.extend(lines.map(|line| (node, line)));
        if state.opens {
            self.open(node, line)?;
        }
        Ok((!state.opens).then_some(node))
    }

    fn open(&mut self, node: usize, line: &'a str) -> Result<(), ModelError> {
        self.outer.push((self.scope, line));
        self.scope = Scope { node, region: 0 };
        limit_depth(self.outer.len(), &self.builder.text.place(line))
    }

    fn end(&mut self, end: End<'a>, claim: Claim) -> Result<usize, ModelError> {
        let (scope, mark) = match end {
            End::State(name) => return self.mention(name, claim),
            End::Terminal(mark) | End::History { of: None, mark } => (self.scope, mark),
            End::History { of: Some(name), mark } => {
                (Scope { node: self.mention(name, Claim::Weak)?, region: 0 }, mark)
            }
        };
        let (role, kind) = match mark {
            "H" => ("history", StateKind::History { deep: false }),
            "H*" => ("deep_history", StateKind::History { deep: true }),
            _ => ("final", StateKind::Final),
        };
        Ok(*self.nameless.entry((scope, role)).or_insert_with(|| {
            self.nodes.push(Node::new(mark, Some(role), kind, scope));
            self.nodes.len() - 1
        }))
    }

    /// The node called `name`, which moves here if this line has the better claim to it.
    fn mention(&mut self, name: &'a str, claim: Claim) -> Result<usize, ModelError> {
        let node = *self.named.entry(name).or_insert_with(|| {
            self.nodes.push(Node::new(name, None, StateKind::Plain, self.scope));
            self.nodes.len() - 1
        });
        // Mermaid draws a state in the last composite that mentions it, and PlantUML in the first.
        let is_mermaid = self.dialect == Dialect::Mermaid;
        let claim = if is_mermaid && self.scope == TOP { Claim::Weak } else { claim };
        let known = self.nodes[node].claim;
        let wins = claim > known || is_mermaid && claim == known && claim == Claim::Mention;
        if wins && !self.encloses_line(node)? {
            (self.nodes[node].scope, self.nodes[node].claim) = (self.scope, claim);
        }
        Ok(node)
    }

    fn encloses_line(&self, node: usize) -> Result<bool, ModelError> {
        let (mut outer, mut depth) = (self.scope.node, 0);
        while outer != node && outer != ROOT {
            (outer, depth) = (self.nodes[outer].scope.node, depth + 1);
            limit_depth(depth, &self.builder.text.place(self.nodes[node].written))?;
        }
        Ok(outer == node)
    }

    fn build(mut self) -> Result<Diagram<'a>, ModelError> {
        let mut placed = Placed { states: vec![ROOT; self.nodes.len()], ..Placed::default() };
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            placed.members.entry(node.scope).or_default().push(index);
        }
        let whole = match self.nodes[ROOT].regions {
            1 => ROOT,
            _ => self.add_nameless(self.nodes[ROOT].written, "regions", ROOT, StateKind::Parallel),
        };
        self.add_regions(ROOT, whole, &mut placed)?;
        let Placed { states, regions, .. } = placed;
        let arrow = |link: &Link<'a>| Arrow {
            source: match link.source {
                Some(node) if self.nodes[node].is_bar => Source::Bar(states[node]),
                Some(node) => Source::State(states[node]),
                None => Source::Start(regions[&link.scope]),
            },
            target: states[link.target],
            into_bar: self.nodes[link.target].is_bar,
            label: link.label,
            line: link.line,
        };
        Ok(Diagram {
            arrows: self.links.iter().map(arrow).collect(),
            descriptions: self
                .descriptions
                .iter()
                .map(|(node, text)| (states[*node], *text))
                .collect(),
        })
    }

    /// Adds all that lies in `node`, which has become `state`.
    fn add_regions(
        &mut self,
        node: usize,
        state: usize,
        placed: &mut Placed,
    ) -> Result<(), ModelError> {
        let Node { written, regions, .. } = self.nodes[node];
        limit_depth(
            self.builder.chart.ancestors(state).count(),
            &self.builder.text.place(written),
        )?;
        for region in 0..regions {
            let parent = match regions {
                1 => state,
                _ => self.add_nameless(written, &(region + 1).to_string(), state, StateKind::Plain),
            };
            let scope = Scope { node, region };
            placed.regions.insert(scope, parent);
            let mut members = placed.members.remove(&scope).unwrap_or_default();
            // Without `[*]`, the first state is the initial one, and that should be a real one.
            members.sort_by_key(|member| self.nodes[*member].role.is_some());
            for member in members {
                placed.states[member] = self.add_node(member, parent)?;
                self.add_regions(member, placed.states[member], placed)?;
            }
        }
        Ok(())
    }

    fn add_node(&mut self, node: usize, parent: usize) -> Result<usize, ModelError> {
        let Node { written, role, kind, regions, scope, .. } = self.nodes[node];
        let text = self.builder.text;
        if self.nodes[scope.node].kind != StateKind::Plain {
            return Err(text.error(written, "only an ordinary state can hold others"));
        }
        if matches!(kind, StateKind::History { .. }) && scope.node == ROOT {
            self.builder.refuse(
                &text.place(written),
                "this history belongs to no state",
                "move it into one",
            );
        }
        if self.dialect == Dialect::PlantUml && written.contains('.') {
            let problem = format!("the path `{written}` is not followed");
            self.builder.refuse(
                &text.place(written),
                problem,
                "nest states with braces, and give each its own name",
            );
        }
        let kind = if regions > 1 { StateKind::Parallel } else { kind };
        Ok(match role {
            Some(role) => self.add_nameless(written, role, parent, kind),
            None => self.builder.add_state(text.name(written), parent, kind),
        })
    }

    fn add_nameless(&mut self, written: &str, role: &str, parent: usize, kind: StateKind) -> usize {
        let name = super::name_within(self.builder, parent, role);
        let value = self.builder.unused_name(&name, |name| self.named.contains_key(name));
        self.builder.add_state(
            Name { value, place: self.builder.text.place(written) },
            parent,
            kind,
        )
    }
}

/// Where nodes and scopes end up in the chart.
#[derive(Default)]
struct Placed {
    states: Vec<usize>,
    regions: HashMap<Scope, usize>,
    /// The nodes that are still to be added.
    members: HashMap<Scope, Vec<usize>>,
}
