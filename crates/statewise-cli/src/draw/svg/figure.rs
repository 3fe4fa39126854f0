//! What a picture shows: nested nodes and the links between them, as yet without places.

use super::geometry::Size;
use super::text::{Room, Text};
use crate::draw::{Mark, Marks, wording};
use statewise_model::{Chart, ROOT, StateKind, Transition};
use std::collections::BTreeMap;

const IN_A_TITLE: Room = Room { columns: 32, items: 1 };
const IN_A_BOX: Room = Room { columns: 44, items: 12 };
const ON_A_LINK: Room = Room { columns: 32, items: 6 };
/// Between the border of a box and its text.
pub const PADDING: Size = Size { width: 10.0, height: 6.0 };

pub struct Figure {
    /// The states at their own indices, and then the markers. Each comes after its parent.
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

#[derive(Default)]
pub struct Node {
    pub parent: usize,
    pub children: Vec<usize>,
    pub shape: Shape,
    /// Whether its children stand side by side, as regions.
    pub is_parallel: bool,
    pub title: Text,
    pub listing: Text,
    /// The first line of the state's name, uncut. A marker has none.
    pub name: Option<String>,
    /// The transitions in its listing.
    pub transitions: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Box,
    /// The root or a region, if no link needs a border to end at.
    Unframed,
    Final,
    Choice,
    History,
    Initial,
    Fork,
}

pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Text,
    pub transitions: Vec<usize>,
}

/// Whether `transition` is written in its state's box, and has no arrow.
pub fn is_listed(transition: &Transition) -> bool {
    transition.targets.is_empty() || transition.targets == [transition.source]
}

/// `text` after the sign of its mark, or else after the `usual` one.
fn signed(mark: Option<Mark>, usual: &str, text: &str) -> String {
    mark.map(Mark::sign).filter(|sign| !sign.is_empty()).unwrap_or(usual).to_owned() + text
}

impl Figure {
    pub fn of(chart: &Chart, marks: &Marks) -> Figure {
        let mut listed = vec![Vec::new(); chart.states.len()];
        let mut routes = BTreeMap::<_, Vec<usize>>::new();
        for (index, transition) in chart.transitions.iter().enumerate() {
            if is_listed(transition) {
                listed[transition.source].push(index);
            } else {
                routes.entry((transition.source, &transition.targets)).or_default().push(index);
            }
        }
        let nodes =
            listed.into_iter().enumerate().map(|(state, own)| Node::of(chart, marks, state, own));
        let mut figure = Figure { nodes: nodes.collect(), links: Vec::new() };
        for state in 0..chart.states.len() {
            figure.add_initial_arrow(chart, state);
        }
        for ((source, targets), transitions) in routes {
            // Without bullets, `go` above `[ready]` would read as one transition.
            let bullet = if transitions.len() > 1 { "• " } else { "" };
            let label = |index: &usize| {
                signed(
                    marks.transition(*index),
                    bullet,
                    &wording::label(&chart.transitions[*index]),
                )
            };
            let labels: Vec<_> = transitions.iter().map(label).collect();
            figure.add_arrow(source, targets, &labels, &transitions);
        }
        figure.remove_needless_frames();
        figure
    }

    /// `node` and all that are around it, from the root inwards.
    pub fn lineage(&self, node: usize) -> Vec<usize> {
        let outwards = |node: &usize| (*node != ROOT).then(|| self.nodes[*node].parent);
        let mut lineage: Vec<_> = std::iter::successors(Some(node), outwards).collect();
        lineage.reverse();
        lineage
    }

    fn add_initial_arrow(&mut self, chart: &Chart, state: usize) {
        let targets = wording::initial_targets(chart, state);
        if targets.is_empty() {
            return;
        }
        let from = match chart.states[state].kind {
            StateKind::History { .. } => state,
            _ => self.add_marker(Shape::Initial, state),
        };
        self.add_arrow(from, &targets, &[wording::initial_label(chart, state)], &[]);
    }

    fn add_marker(&mut self, shape: Shape, parent: usize) -> usize {
        let marker = self.nodes.len();
        self.nodes.push(Node { parent, shape, ..Node::default() });
        self.nodes[parent].children.push(marker);
        marker
    }

    fn add_arrow(&mut self, from: usize, targets: &[usize], labels: &[String], of: &[usize]) {
        let to = match targets {
            [target] => *target,
            _ => {
                // Among regions, a fork would look like one more.
                let mut around = self.lineage(self.nodes[from].parent).into_iter();
                let parent = around.rfind(|node| !self.nodes[*node].is_parallel).unwrap_or(ROOT);
                let fork = self.add_marker(Shape::Fork, parent);
                for target in targets {
                    self.add_arrow(fork, &[*target], &[], of);
                }
                fork
            }
        };
        if from != to {
            let label = Text::new(labels, ON_A_LINK);
            self.links.push(Link { from, to, label, transitions: of.to_vec() });
        }
    }

    fn remove_needless_frames(&mut self) {
        let mut is_linked = vec![false; self.nodes.len()];
        for link in &self.links {
            (is_linked[link.from], is_linked[link.to]) = (true, true);
        }
        for (index, is_linked) in is_linked.into_iter().enumerate() {
            let node = &self.nodes[index];
            let has_surround = index == ROOT || self.nodes[node.parent].is_parallel;
            if has_surround && !is_linked && !node.is_parallel && !node.children.is_empty() {
                self.nodes[index].shape = Shape::Unframed;
            }
        }
    }
}

impl Node {
    fn of(chart: &Chart, marks: &Marks, index: usize, transitions: Vec<usize>) -> Node {
        let state = &chart.states[index];
        let name = chart.name(index);
        // The further lines of a name, such as the readings of an observed state, go under its first.
        let (heading, further) = name.split_once('\n').unwrap_or((name, ""));
        let mut listing: Vec<_> = further.lines().map(str::to_owned).collect();
        listing.extend(wording::listing(chart, index));
        listing.extend(transitions.iter().map(|transition| {
            let (mark, transition) =
                (marks.transition(*transition), &chart.transitions[*transition]);
            let label = wording::label(transition);
            let loops = !transition.targets.is_empty();
            signed(mark, "", &if loops { wording::self_loop(&label) } else { label })
        }));
        let (shape, title) = match state.kind {
            _ if !state.children.is_empty() => (Shape::Box, heading),
            StateKind::Plain | StateKind::Parallel => (Shape::Box, heading),
            StateKind::Final => (Shape::Final, heading),
            StateKind::Choice => (Shape::Choice, heading),
            StateKind::History { deep } => (Shape::History, wording::history_mark(deep)),
        };
        Node {
            parent: state.parent,
            children: state.children.clone(),
            shape,
            is_parallel: state.kind == StateKind::Parallel,
            title: Text::new(&[signed(marks.state(index), "", title)], IN_A_TITLE),
            listing: Text::new(&listing, IN_A_BOX),
            name: Some(heading.to_owned()),
            transitions,
        }
    }

    /// The heights of the title and of the listing, each with its padding.
    pub fn text_heights(&self) -> [f64; 2] {
        [&self.title, &self.listing].map(|text| match text.lines.is_empty() {
            true => 0.0,
            false => text.size().height + 2.0 * PADDING.height,
        })
    }

    /// The room that the title and the listing need.
    pub fn text_size(&self) -> Size {
        let width = self.title.size().width.max(self.listing.size().width);
        Size { width: width + 2.0 * PADDING.width, height: self.text_heights().iter().sum() }
    }

    /// Its size without children.
    pub fn least_size(&self) -> Size {
        let Size { width, height } = self.text_size();
        // A diamond or an ellipse must be larger than the text, so that its corners fit.
        let (width, height) = match self.shape {
            Shape::Box | Shape::Unframed => (width.max(56.0), height.max(27.0)),
            Shape::Final => (width + 8.0, height + 8.0),
            Shape::Choice if self.listing.lines.is_empty() => (1.4 * width + 8.0, 1.8 * height),
            Shape::Choice => (2.0 * width, 2.0 * height),
            Shape::History if self.listing.lines.is_empty() => (30.0, 30.0),
            Shape::History => (1.4 * width, 1.4 * height),
            Shape::Initial => (12.0, 12.0),
            Shape::Fork => (56.0, 5.0),
        };
        Size { width, height }
    }
}

impl Shape {
    /// How far the outline lies below the top of its bounds, at `offset` right of their middle.
    pub fn inset(self, size: Size, offset: f64) -> f64 {
        let across = (2.0 * offset / size.width).abs().min(1.0);
        let part = match self {
            Shape::Choice => across,
            Shape::History | Shape::Initial => 1.0 - (1.0 - across * across).sqrt(),
            _ => 0.0,
        };
        part * size.height / 2.0
    }
}

impl Link {
    /// The size of the label, with a margin that hides the line behind it.
    pub fn label_size(&self) -> Size {
        match self.label.size() {
            _ if self.label.lines.is_empty() => Size::default(),
            Size { width, height } => Size { width: width + 6.0, height: height + 2.0 },
        }
    }
}
