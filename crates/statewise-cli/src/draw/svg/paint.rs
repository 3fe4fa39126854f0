//! Writes a figure and its layout as SVG. Looks are attributes, which any style sheet overrides.

use super::figure::{Figure, Link, Node, PADDING, Shape};
use super::geometry::{Point, Rect};
use super::layout::{Layout, MARGIN};
use super::text::{COLUMN_WIDTH, FONT_SIZE, LINE_HEIGHT, Text};
use crate::draw::{Mark, Marks, wording};
use statewise_model::ROOT;
use std::collections::VecDeque;

const PAPER: &str = "#ffffff";
const INK: &str = "#1f2733";
const LINE: &str = "#667385";
const BORDER: &str = "#3d5a80";
const STATE: &str = "#e6effa";
const COMPOSITE: &str = "#fafcfe";
const FONTS: &str = "'DejaVu Sans Mono', Menlo, Consolas, 'Liberation Mono', monospace";
const ARROW_LENGTH: f64 = 8.0;
const ARROW_WIDTH: f64 = 7.0;

pub fn paint(figure: &Figure, layout: &Layout, marks: &Marks) -> String {
    let size = layout.nodes[ROOT].shrunk(-MARGIN).size;
    let (width, height) = (size.width.ceil(), size.height.ceil());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FONTS}\" font-size=\"{FONT_SIZE}\" \
         fill=\"{INK}\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n"
    );
    for (index, node) in figure.nodes.iter().enumerate() {
        let bounds = layout.nodes[index];
        let drawing =
            outline(node, bounds) + &dividers(node, bounds, layout) + &words(node, bounds);
        svg += &match &node.name {
            Some(name) => {
                let sort = if node.children.is_empty() { "state" } else { "state composite" };
                let attributes =
                    format!("{} data-state=\"{index}\"", class(sort, marks.state(index)));
                let title = format!("{name}\n{}", node.listing.full);
                group(&attributes, &node.transitions, title.trim(), &drawing)
            }
            None => group("class=\"marker\"", &[], "", &drawing),
        };
    }
    for (index, link) in figure.links.iter().enumerate() {
        let drawing = arrow(&layout.paths[index]) + &label(link, layout.labels[index]);
        let mark = link.transitions.iter().filter_map(|index| marks.transition(*index)).max();
        svg += &group(&class("edge", mark), &link.transitions, &link.label.full, &drawing);
    }
    svg + "</svg>\n"
}

fn class(sort: &str, mark: Option<Mark>) -> String {
    let mark = mark.map(|mark| format!(" {}", mark.class())).unwrap_or_default();
    format!("class=\"{sort}{mark}\"")
}

fn group(attributes: &str, transitions: &[usize], title: &str, drawing: &str) -> String {
    let mut group = format!("<g {attributes}");
    if !transitions.is_empty() {
        let indices: Vec<_> = transitions.iter().map(usize::to_string).collect();
        group += &format!(" data-transitions=\"{}\"", indices.join(" "));
    }
    group.push('>');
    if !title.is_empty() {
        group += &format!("<title>{}</title>", escaped(title));
    }
    group + drawing + "</g>\n"
}

fn outline(node: &Node, bounds: Rect) -> String {
    let fill = if node.children.is_empty() { STATE } else { COMPOSITE };
    let look = format!("fill=\"{fill}\" stroke=\"{BORDER}\" stroke-width=\"1.2\"");
    let solid = format!("fill=\"{INK}\"");
    let (Point { x, y }, Rect { left, top, size }) = (bounds.centre(), bounds);
    let ellipse = |look: &str| {
        let (rx, ry) = (size.width / 2.0, size.height / 2.0);
        format!("<ellipse cx=\"{x:.1}\" cy=\"{y:.1}\" rx=\"{rx:.1}\" ry=\"{ry:.1}\" {look}/>")
    };
    match node.shape {
        Shape::Unframed => rectangle(bounds, 8.0, "fill=\"none\""),
        Shape::Box => rectangle(bounds, 8.0, &look),
        Shape::Final => rectangle(bounds, 10.0, &look) + &rectangle(bounds.shrunk(3.5), 7.0, &look),
        Shape::Choice => {
            let (right, bottom) = (bounds.right(), bounds.bottom());
            format!(
                "<path d=\"M{left:.1} {y:.1}L{x:.1} {top:.1}L{right:.1} {y:.1}L{x:.1} {bottom:.1}Z\" {look}/>"
            )
        }
        Shape::History => ellipse(&look),
        Shape::Initial => ellipse(&solid),
        Shape::Fork => rectangle(bounds, 1.0, &solid),
    }
}

fn rectangle(Rect { left, top, size }: Rect, radius: f64, look: &str) -> String {
    format!(
        "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{:.1}\" height=\"{:.1}\" rx=\"{radius}\" {look}/>",
        size.width, size.height
    )
}

/// The line below a box's heading, and the dashed ones between its regions.
fn dividers(node: &Node, bounds: Rect, layout: &Layout) -> String {
    let line =
        |path: String, look: &str| format!("<path d=\"{path}\" stroke=\"{BORDER}\" {look}/>");
    let heading = match node.children.is_empty() {
        true if node.listing.lines.is_empty() => 0.0,
        true => node.text_heights()[0],
        false => node.text_size().height,
    };
    let (top, mut lines) = (bounds.top + heading, String::new());
    if node.shape == Shape::Box && heading > 0.0 {
        let path = format!("M{:.1} {top:.1}H{:.1}", bounds.left, bounds.right());
        lines += &line(path, "stroke-opacity=\"0.3\"");
    }
    for pair in node.children.windows(2).filter(|_| node.is_parallel) {
        let x = (layout.nodes[pair[0]].right() + layout.nodes[pair[1]].left) / 2.0;
        lines +=
            &line(format!("M{x:.1} {top:.1}V{:.1}", bounds.bottom()), "stroke-dasharray=\"6 4\"");
    }
    lines
}

/// The text is in the middle of a node without children, and otherwise in its corner.
fn words(node: &Node, bounds: Rect) -> String {
    let (size, middle) = (node.text_size(), bounds.centre());
    let (left, top, title_left) = match node.children.is_empty() {
        true => (
            middle.x - size.width / 2.0 + PADDING.width,
            middle.y - size.height / 2.0,
            middle.x - node.title.size().width / 2.0,
        ),
        false => (bounds.left + PADDING.width, bounds.top, bounds.left + PADDING.width),
    };
    let top = top + PADDING.height;
    lines(&node.title, title_left, top, " font-weight=\"bold\"")
        + &lines(&node.listing, left, top + node.text_heights()[0], "")
}

fn lines(text: &Text, left: f64, top: f64, look: &str) -> String {
    let line = |(index, line): (usize, &String)| {
        let baseline = top + (index as f64 + 0.76) * LINE_HEIGHT;
        // Viewers drop spaces at the start.
        let words = line.trim_start();
        let (left, line) =
            (left + (line.len() - words.len()) as f64 * COLUMN_WIDTH, escaped(words));
        format!("<text x=\"{left:.1}\" y=\"{baseline:.1}\"{look}>{line}</text>")
    };
    text.lines.iter().enumerate().map(line).collect()
}

fn label(link: &Link, bounds: Rect) -> String {
    if link.label.lines.is_empty() {
        return String::new();
    }
    let (size, middle) = (link.label.size(), bounds.centre());
    rectangle(bounds, 3.0, &format!("fill=\"{PAPER}\""))
        + &lines(&link.label, middle.x - size.width / 2.0, middle.y - size.height / 2.0, "")
}

/// The head is a shape and no marker, so that it can be coloured with its group.
fn arrow(points: &VecDeque<Point>) -> String {
    let (mut at, tip) = (points[0], points[points.len() - 1]);
    let mut path = format!("M{:.1} {:.1}", at.x, at.y);
    let is_plumb = |a: Point, b: Point| (a.x - b.x).abs() < 0.05;
    for (index, to) in points.iter().copied().enumerate().skip(1) {
        let Point { x, y } = to;
        if !is_plumb(at, to) {
            let half_way = (at.y + y) / 2.0;
            path += &format!("C{:.1} {half_way:.1} {x:.1} {half_way:.1} {x:.1} {y:.1}", at.x);
        } else if points.get(index + 1).is_none_or(|next| !is_plumb(to, *next)) {
            path += &format!("V{y:.1}");
        }
        at = to;
    }
    let back = ARROW_LENGTH.copysign(points[points.len() - 2].y - tip.y);
    format!(
        "<path d=\"{path}\" fill=\"none\" stroke=\"{LINE}\" stroke-width=\"1.2\"/>\
         <path d=\"M{:.1} {:.1}l{} {back}h{ARROW_WIDTH}z\" fill=\"{LINE}\"/>",
        tip.x,
        tip.y,
        -ARROW_WIDTH / 2.0
    )
}

fn escaped(text: &str) -> String {
    let visible: String = text.chars().map(wording::visible).collect();
    visible.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
