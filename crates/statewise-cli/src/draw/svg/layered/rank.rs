//! Puts vertices in rows, so that most edges are short and point down.

/// An edge that points up reads worse than one that is this many rows longer.
const COST_OF_POINTING_UP: usize = 2;
const TIGHTENING_PASSES: usize = 8;

/// The row of each of `count` vertices, starting from `first`. No edge stays within a row.
pub fn ranks(count: usize, edges: &[[usize; 2]], first: usize) -> Vec<usize> {
    let mut successors = vec![Vec::new(); count];
    for [from, to] in edges {
        successors[*from].push(*to);
    }
    let starts = || std::iter::once(first).chain(0..count).filter(|start| *start < count);
    let cost = |ranks: &Vec<usize>| -> usize {
        let cost = |[from, to]: [usize; 2]| {
            from.abs_diff(to) + if to < from { COST_OF_POINTING_UP } else { 0 }
        };
        edges.iter().map(|edge| cost(edge.map(|vertex| ranks[vertex]))).sum()
    };
    // Depth first follows the flow of a small chart, but makes a tangled one very tall.
    let orders = [depth_first(&successors, starts()), breadth_first(&successors, starts())];
    let [deep, broad] = orders.map(|order| ranks_along(&order, edges));
    let mut ranks = std::cmp::min_by_key(deep, broad, cost);
    wrap_loners(&mut ranks, edges);
    ranks
}

/// Reverse postorder, in which only the edges that close a cycle point back.
fn depth_first(successors: &[Vec<usize>], starts: impl Iterator<Item = usize>) -> Vec<usize> {
    let (mut seen, mut finished) = (vec![false; successors.len()], Vec::new());
    let mut is_new = |vertex: &usize| !std::mem::replace(&mut seen[*vertex], true);
    for start in starts {
        let mut path = Vec::from_iter(is_new(&start).then(|| (start, successors[start].iter())));
        while let Some((vertex, unvisited)) = path.last_mut() {
            match unvisited.find(|next| is_new(next)) {
                Some(next) => path.push((*next, successors[*next].iter())),
                None => {
                    finished.push(*vertex);
                    path.pop();
                }
            }
        }
    }
    finished.reverse();
    finished
}

fn breadth_first(successors: &[Vec<usize>], starts: impl Iterator<Item = usize>) -> Vec<usize> {
    let (mut seen, mut order, mut done) = (vec![false; successors.len()], Vec::new(), 0);
    let mut is_new = |vertex: &usize| !std::mem::replace(&mut seen[*vertex], true);
    for start in starts {
        order.extend(Some(start).filter(&mut is_new));
        while let Some(vertex) = order.get(done) {
            order.extend(successors[*vertex].iter().copied().filter(&mut is_new));
            done += 1;
        }
    }
    order
}

/// Rows in which, of two neighbours, the one that is earlier in `order` lies higher.
fn ranks_along(order: &[usize], edges: &[[usize; 2]]) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    for (position, vertex) in order.iter().enumerate() {
        positions[*vertex] = position;
    }
    let (mut above, mut below) = (vec![Vec::new(); order.len()], vec![Vec::new(); order.len()]);
    for mut edge in edges.iter().copied() {
        edge.sort_by_key(|vertex| positions[*vertex]);
        above[edge[1]].push(edge[0]);
        below[edge[0]].push(edge[1]);
    }
    let mut ranks = vec![0; order.len()];
    for vertex in order {
        ranks[*vertex] = above[*vertex].iter().map(|upper| ranks[*upper] + 1).max().unwrap_or(0);
    }
    // Each vertex is now as high as it can be. That is too high if more edges pull it down.
    for _ in 0..TIGHTENING_PASSES {
        for vertex in order.iter().rev().filter(|v| below[**v].len() > above[**v].len()) {
            ranks[*vertex] =
                below[*vertex].iter().map(|lower| ranks[*lower] - 1).min().unwrap_or(0);
        }
    }
    ranks
}

/// Vertices without edges fill a block, where they would make one long row.
fn wrap_loners(ranks: &mut [usize], edges: &[[usize; 2]]) {
    let mut is_alone = vec![true; ranks.len()];
    for vertex in edges.iter().flatten() {
        is_alone[*vertex] = false;
    }
    let loners: Vec<_> = (0..ranks.len()).filter(|vertex| is_alone[*vertex]).collect();
    for (rank, row) in loners.chunks(loners.len().isqrt().max(3)).enumerate() {
        row.iter().for_each(|vertex| ranks[*vertex] = rank);
    }
}
