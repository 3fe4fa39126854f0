//! petgraph 0.8.2: `StableGraph::reverse` scrambles the free list. Fixed in 0.8.3.

use crate::subject::subject;
use petgraph::stable_graph::{EdgeIndex, NodeIndex, StableGraph};

/// Nodes and edges are named by their position among those that remain.
#[derive(Clone, Debug, Default)]
struct Lists {
    weights: Vec<u8>,
    edges: Vec<(usize, usize)>,
}

impl Lists {
    fn remove_node(&mut self, node: usize) -> u8 {
        self.edges.retain(|&(from, to)| from != node && to != node);
        for (from, to) in &mut self.edges {
            *from -= usize::from(*from > node);
            *to -= usize::from(*to > node);
        }
        self.weights.remove(node)
    }

    fn retain_nodes(&mut self, least_weight: u8) {
        while let Some(node) = self.weights.iter().position(|&weight| weight < least_weight) {
            self.remove_node(node);
        }
    }
}

#[derive(Clone, Default)]
struct Graph {
    graph: StableGraph<u8, ()>,
    nodes: Vec<NodeIndex>,
    edges: Vec<EdgeIndex>,
}

impl Graph {
    /// Makes a change that may remove nodes or edges, and forgets their handles.
    fn removing<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let result = change(self);
        self.nodes.retain(|&node| self.graph.contains_node(node));
        self.edges.retain(|&edge| self.graph.edge_weight(edge).is_some());
        result
    }
}

subject! {
    "petgraph";
    model: Lists;
    real: Graph = Graph::default();
    restore by clone;

    op add_node(weight: u8)
        { model.weights.push(weight) } == { real.nodes.push(real.graph.add_node(weight)) }
    op remove_node(node: usize below (model.weights.len())) when (!model.weights.is_empty())
        { Some(model.remove_node(node)) }
        == { real.removing(|real| real.graph.remove_node(real.nodes[node])) }
    op add_edge(from: usize below (model.weights.len()), to: usize below (model.weights.len()))
        when (!model.weights.is_empty())
        { model.edges.push((from, to)) }
        == { real.edges.push(real.graph.add_edge(real.nodes[from], real.nodes[to], ())) }
    op remove_edge(edge: usize below (model.edges.len())) when (!model.edges.is_empty())
        { model.edges.remove(edge); true }
        == { real.graph.remove_edge(real.edges.remove(edge)).is_some() }
    op neighbors(node: usize below (model.weights.len())) when (!model.weights.is_empty())
        { model.edges.iter().filter(|&&(from, _)| from == node).count() }
        == { real.graph.neighbors(real.nodes[node]).count() }
    op reverse()
        { model.edges.iter_mut().for_each(|(from, to)| std::mem::swap(from, to)) }
        == { real.graph.reverse() }
    op retain_nodes(least_weight: u8)
        { model.retain_nodes(least_weight) }
        == { real.removing(|real| real.graph.retain_nodes(|graph, n| graph[n] >= least_weight)) }

    invariant { model.weights.len() } == { real.graph.node_count() }
    invariant { model.edges.len() } == { real.graph.edge_count() }
    measure len: usize { real.graph.node_count() }
    witness { add_node(0) for _ in 0..2; retain_nodes(1); reverse(); retain_nodes(0); }
}
