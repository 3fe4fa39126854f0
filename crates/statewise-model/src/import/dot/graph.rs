//! The grammar of DOT, read into nodes and edges.

use super::tokens::{self, Kind, Token};
use crate::import::{Text, limit_depth};
use crate::{ModelError, Name, Place};
use std::collections::HashMap;

/// An edge between two groups stands for every pair, so a small file can ask for far more.
const MOST_EDGES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Graph<'a> {
    /// In the order of their first mention.
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
}

pub(super) struct Node<'a> {
    pub name: Name,
    pub attributes: Attributes<'a>,
}

pub(super) struct Edge<'a> {
    pub source: usize,
    pub target: usize,
    pub label: Option<Token<'a>>,
    pub place: Place,
}

#[derive(Clone, Default)]
pub(super) struct Attributes<'a>(Vec<(&'a str, Token<'a>)>);

impl<'a> Attributes<'a> {
    pub fn get(&self, name: &str) -> Option<Token<'a>> {
        self.0.iter().rfind(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    /// Whether the attribute `name` has one of the `values`.
    pub fn is_any(&self, name: &str, values: &[&str]) -> bool {
        let value = self.get(name).map(Token::content);
        value.is_some_and(|value| values.iter().any(|one| value.eq_ignore_ascii_case(one)))
    }
}

/// What a graph hands down to its statements and subgraphs.
#[derive(Clone, Default)]
struct Scope<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
    depth: usize,
}

struct Parser<'a> {
    text: Text<'a>,
    token: Token<'a>,
    rest: &'a str,
    /// The offset just after the token before this one.
    consumed: usize,
    graph: Graph<'a>,
    index: HashMap<String, usize>,
}

pub(super) fn parse(text: Text<'_>) -> Result<Graph<'_>, ModelError> {
    let (token, rest) = tokens::next(text, text.body())?;
    let mut parser =
        Parser { text, token, rest, consumed: 0, graph: Graph::default(), index: HashMap::new() };
    parser.accept("strict")?;
    parser.expect("digraph")?;
    parser.body(Scope::default())?;
    parser.accept(";")?;
    match parser.token.kind {
        Kind::End => Ok(parser.graph),
        _ => Err(parser.expected("the end of the file, after its one graph")),
    }
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>, ModelError> {
        let current = self.token;
        self.consumed = self.text.place(self.rest).start;
        (self.token, self.rest) = tokens::next(self.text, self.rest)?;
        Ok(current)
    }

    fn accept(&mut self, word: &str) -> Result<bool, ModelError> {
        if self.token.is(word) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, word: &str) -> Result<(), ModelError> {
        if self.accept(word)? { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn expected(&self, what: &str) -> ModelError {
        self.text.error(self.token.raw, format!("expected {what}"))
    }

    fn id(&mut self, what: &str) -> Result<Token<'a>, ModelError> {
        match self.token.kind {
            Kind::Symbol | Kind::End => Err(self.expected(what)),
            _ => self.advance(),
        }
    }

    /// Reads the optional name and the statements of a graph, and returns the nodes in it.
    fn body(&mut self, mut scope: Scope<'a>) -> Result<Vec<usize>, ModelError> {
        limit_depth(scope.depth, &self.text.place(self.token.raw))?;
        scope.depth += 1;
        if !self.token.is("{") {
            self.id("`{`")?;
        }
        self.expect("{")?;
        let mut nodes = Vec::new();
        while !self.accept("}")? {
            if self.accept("node")? {
                scope.node.0.extend(self.attributes()?.0);
            } else if self.accept("edge")? {
                scope.edge.0.extend(self.attributes()?.0);
            } else if self.accept("graph")? {
                self.attributes()?;
            } else if !self.accept(";")? {
                nodes.extend(self.statement(&scope)?);
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    /// Reads a setting, nodes or a chain of edges, and returns the nodes in it.
    fn statement(&mut self, scope: &Scope<'a>) -> Result<Vec<usize>, ModelError> {
        if self.rest.trim_start().starts_with('=') {
            return self.attribute().map(|_| Vec::new());
        }
        let start = self.text.place(self.token.raw).start;
        let start = start
            - usize::from(matches!(self.token.kind, Kind::Quoted | Kind::Joined | Kind::Html));
        let mut ends = vec![self.end(scope)?];
        while self.accept("->")? {
            ends.push(self.end(scope)?);
        }
        let attributes = self.attributes()?;
        if let [nodes] = &ends[..] {
            for node in nodes {
                self.graph.nodes[*node].attributes.0.extend(&attributes.0);
            }
        }
        let label = attributes.get("label").or(attributes.get("xlabel"));
        let label = label.or(scope.edge.get("label"));
        let direction = if attributes.get("dir").is_some() { &attributes } else { &scope.edge };
        let (back, both) = (direction.is_any("dir", &["back"]), direction.is_any("dir", &["both"]));
        let place = start..self.consumed;
        for pair in ends.windows(2) {
            if self.graph.edges.len() + pair[0].len() * pair[1].len() > MOST_EDGES {
                return Err(ModelError::new(&place, "this makes more than a million edges"));
            }
            for (&tail, &head) in pair[0].iter().flat_map(|a| pair[1].iter().map(move |b| (a, b))) {
                let edge = |source, target| Edge { source, target, label, place: place.clone() };
                self.graph.edges.push(if back { edge(head, tail) } else { edge(tail, head) });
                self.graph.edges.extend((both && tail != head).then(|| edge(head, tail)));
            }
        }
        Ok(ends.concat())
    }

    /// Reads the nodes at one end of an edge.
    fn end(&mut self, scope: &Scope<'a>) -> Result<Vec<usize>, ModelError> {
        if self.accept("subgraph")? || self.token.is("{") {
            return self.body(scope.clone());
        }
        let mut nodes = vec![self.node(scope)?];
        while self.accept(",")? {
            nodes.push(self.node(scope)?);
        }
        Ok(nodes)
    }

    fn node(&mut self, scope: &Scope<'a>) -> Result<usize, ModelError> {
        let id = self.id("a node, an edge or `}`")?;
        while self.accept(":")? {
            self.id("a port")?;
        }
        let nodes = &mut self.graph.nodes;
        Ok(*self.index.entry(id.decode(&id.content())).or_insert_with_key(|name| {
            let name = self.text.locate(id.raw, name.clone());
            nodes.push(Node { name, attributes: scope.node.clone() });
            nodes.len() - 1
        }))
    }

    fn attributes(&mut self) -> Result<Attributes<'a>, ModelError> {
        let mut attributes = Vec::new();
        while self.accept("[")? {
            while !self.accept("]")? {
                if !self.accept(",")? && !self.accept(";")? {
                    attributes.push(self.attribute()?);
                }
            }
        }
        Ok(Attributes(attributes))
    }

    fn attribute(&mut self) -> Result<(&'a str, Token<'a>), ModelError> {
        let name = self.id("an attribute")?;
        self.expect("=")?;
        Ok((name.raw, self.id("a value")?))
    }
}
