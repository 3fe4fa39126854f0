use super::figure::{Figure, Shape};
use super::geometry::{Point, Rect};
use super::layout::{Layout, layout};
use super::{MOST_STATES_AND_ARROWS, check_size, svg};
use crate::draw::Marks;
use crate::draw::tests::charts::{AWKWARD, connect, mealy, player, random, saying, written};
use statewise_model::{Chart, ROOT, StateKind};

const TOLERANCE: f64 = 0.01;

fn overlap(a: Rect, b: Rect) -> bool {
    a.left < b.right() && b.left < a.right() && a.top < b.bottom() && b.top < a.bottom()
}

fn contains(bounds: Rect, Point { x, y }: Point) -> bool {
    (bounds.left..=bounds.right()).contains(&x) && (bounds.top..=bounds.bottom()).contains(&y)
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    let corners = [(inner.left, inner.top), (inner.right(), inner.bottom())];
    corners.iter().all(|&(x, y)| contains(outer.shrunk(-TOLERANCE), Point { x, y }))
}

/// The bounds of each piece of a path. A curve stays within those of its ends.
fn pieces(layout: &Layout, link: usize) -> Vec<Rect> {
    let path = &layout.paths[link];
    let piece = |(a, b): (&Point, &Point)| {
        let mut piece = Rect { left: a.x.min(b.x), top: a.y.min(b.y), ..Rect::default() };
        (piece.size.width, piece.size.height) = ((a.x - b.x).abs(), (a.y - b.y).abs());
        piece
    };
    path.iter().zip(path.iter().skip(1)).map(piece).collect()
}

fn check_nodes(figure: &Figure, layout: &Layout) -> Result<(), String> {
    for (index, node) in figure.nodes.iter().enumerate() {
        for (nth, child) in node.children.iter().enumerate() {
            let bounds = layout.nodes[*child];
            if !encloses(layout.nodes[index], bounds)
                || overlap(heading(figure, layout, index), bounds)
            {
                return Err(format!("node {child} is not within its parent"));
            }
            if node.children[..nth].iter().any(|other| overlap(layout.nodes[*other], bounds)) {
                return Err(format!("node {child} overlaps a sibling"));
            }
        }
    }
    Ok(())
}

/// The part of a node that its text takes.
fn heading(figure: &Figure, layout: &Layout, node: usize) -> Rect {
    match figure.nodes[node].children.is_empty() {
        true => layout.nodes[node],
        false => Rect { size: figure.nodes[node].text_size(), ..layout.nodes[node] },
    }
}

fn check_labels(figure: &Figure, layout: &Layout) -> Result<(), String> {
    for (link, label) in layout.labels.iter().enumerate().filter(|(_, it)| it.size.height > 0.0) {
        let is_in_the_way = |node: usize| {
            let bounds = layout.nodes[node];
            overlap(heading(figure, layout, node), *label)
                || overlap(bounds, *label) && !encloses(bounds, *label)
        };
        if !layout.paths[link].iter().any(|point| contains(*label, *point)) {
            return Err(format!("label {link} is off its link"));
        } else if layout.labels[..link].iter().any(|other| overlap(*other, *label)) {
            return Err(format!("label {link} overlaps another"));
        } else if (0..figure.nodes.len()).any(is_in_the_way) {
            return Err(format!("label {link} overlaps a node"));
        }
    }
    Ok(())
}

fn check_links(figure: &Figure, layout: &Layout) -> Result<(), String> {
    for (index, link) in figure.links.iter().enumerate() {
        let path = &layout.paths[index];
        for (node, end) in [(link.from, path[0]), (link.to, path[path.len() - 1])] {
            let (bounds, shape) = (layout.nodes[node], figure.nodes[node].shape);
            let reach =
                bounds.size.height / 2.0 - shape.inset(bounds.size, end.x - bounds.centre().x);
            let gap = ((end.y - bounds.centre().y).abs() - reach).abs();
            if gap > TOLERANCE
                || !contains(bounds.shrunk(-TOLERANCE), end)
                || shape == Shape::Unframed
            {
                return Err(format!("link {index} misses the outline of node {node}"));
            }
        }
        let passed = [figure.lineage(link.from), figure.lineage(link.to)].concat();
        let nodes = (0..figure.nodes.len()).filter_map(|node| match passed.contains(&node) {
            true if figure.nodes[node].children.is_empty() => None,
            true => Some(heading(figure, layout, node)),
            false => Some(layout.nodes[node]),
        });
        let labels = layout.labels.iter().enumerate().filter(|(other, _)| *other != index);
        let pieces = pieces(layout, index);
        for obstacle in nodes.chain(labels.map(|(_, label)| *label)) {
            if obstacle.size.height > 0.0
                && pieces.iter().any(|piece| overlap(obstacle.shrunk(TOLERANCE), *piece))
            {
                return Err(format!("link {index} runs through {obstacle:?}"));
            }
        }
    }
    Ok(())
}

fn check(chart: &Chart) -> Result<(), String> {
    let figure = Figure::of(chart, &Marks::default());
    let layout = layout(&figure);
    [check_nodes, check_labels, check_links].iter().try_for_each(|check| check(&figure, &layout))
}

/// The indices in all attributes called `name`.
fn indices(svg: &str, name: &str) -> Vec<usize> {
    let start = format!(" {name}=\"");
    let values = svg.split(&start).skip(1).filter_map(|rest| rest.split('"').next());
    let mut indices: Vec<_> = values.flat_map(|it| it.split(' ')).flat_map(str::parse).collect();
    indices.sort();
    indices.dedup();
    indices
}

#[test]
fn nothing_overlaps_in_random_charts() {
    for (states, seeds) in [(1, 5), (5, 60), (15, 20), (60, 2)] {
        for (seed, is_nested) in (0..seeds).flat_map(|seed| [(seed, false), (seed, true)]) {
            let chart = random(seed, states, is_nested);
            assert_eq!(check(&chart), Ok(()), "random({seed}, {states}, {is_nested})");
        }
    }
    assert_eq!(check(&mealy(8, 8)), Ok(()));
}

#[test]
fn links_join_any_two_states() {
    let states = player().states.len();
    for (source, target) in (0..states * states).map(|pair| (pair / states, pair % states)) {
        let mut chart = player();
        chart.transitions.truncate(1);
        connect(&mut chart, source, "jump", &[target]);
        assert_eq!(check(&chart), Ok(()), "from {source} to {target}");
    }
}

#[test]
fn each_check_can_fail() {
    let figure = Figure::of(&player(), &Marks::default());
    let mut layout = layout(&figure);
    layout.nodes[1] = layout.nodes[2];
    layout.labels.reverse();
    for check in [check_nodes, check_labels, check_links] {
        assert!(check(&figure, &layout).is_err());
    }
}

#[test]
fn every_state_and_transition_has_a_group() {
    for chart in [player(), random(1, 20, true), Chart::default()] {
        let svg = svg(&chart).unwrap();
        assert_eq!(indices(&svg, "data-state"), Vec::from_iter(0..chart.states.len()));
        assert_eq!(indices(&svg, "data-transitions"), Vec::from_iter(0..chart.transitions.len()));
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn transitions_share_an_edge_and_loops_are_listed() {
    let svg = svg(&player()).unwrap();
    assert!(svg.contains("class=\"edge\" data-transitions=\"6 7\"><title>• stop\n• eject</title>"));
    assert!(svg.contains("data-transitions=\"8\"><title>Playing\nentry / charge -= 1\n↻ skip<"));
    assert!(svg.contains(">play → \"ok\"</text>") && svg.contains(">holds !power</text>"));
}

#[test]
fn long_text_is_cut_but_whole_in_the_title() {
    let (mut chart, guard) = (mealy(2, 40), "é中".repeat(200));
    connect(&mut chart, 1, "go", &[2]).when = Some(written(&guard));
    chart.transitions.reverse();
    let svg = svg(&chart).unwrap();
    assert!(svg.contains(&format!("<title>• go [{guard}]\n")));
    assert!(svg.contains("…</text>") && svg.contains(" more</text>"));
    assert!(layout(&Figure::of(&chart, &Marks::default())).nodes[ROOT].size.width < 600.0);
}

#[test]
fn text_stays_text() {
    let elements = ["svg", "g", "title", "text", "rect", "path", "ellipse"];
    for text in AWKWARD {
        let svg = svg(&saying(text)).unwrap();
        for tag in svg.split('<').skip(1) {
            let name = tag.trim_start_matches('/').split([' ', '>']).next();
            assert!(elements.map(Some).contains(&name) && tag.matches('>').count() == 1, "{tag}");
        }
        assert_eq!(svg.matches("<text").count(), svg.matches("</text>").count());
        let is_entity = |rest: &str| ["amp;", "lt;", "gt;"].iter().any(|it| rest.starts_with(it));
        assert!(svg.split('&').skip(1).all(is_entity), "{text:?}");
        assert!(!svg.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'));
    }
}

#[test]
fn a_chart_always_gives_the_same_picture() {
    assert_eq!(svg(&random(2, 20, true)), svg(&random(2, 20, true)));
}

#[test]
fn five_hundred_states_are_laid_out() {
    let chart = random(0, 500, true);
    assert_eq!(check_size(&chart), Ok(()));
    let figure = Figure::of(&chart, &Marks::default());
    assert_eq!(check_nodes(&figure, &layout(&figure)), Ok(()));
}

#[test]
fn a_chart_that_check_size_is_refused() {
    let mut chart = Chart::default();
    for state in 0..MOST_STATES_AND_ARROWS - 1 {
        chart.add_state(written(state.to_string()), ROOT, StateKind::Plain);
    }
    for target in [1, 2, 2] {
        connect(&mut chart, 1, "go", &[target]);
    }
    assert_eq!(check_size(&chart), Ok(()), "loops and shared arrows take no room");
    connect(&mut chart, 2, "back", &[1]);
    assert!(svg(&chart).is_err_and(|why| why.contains("2,499 states and 2 arrows")));
}
