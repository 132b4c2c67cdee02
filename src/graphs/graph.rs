//! Labelled graphs, directed or not. Loops, parallel edges and several components are ordinary.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::{Cut, GraphKey};
use crate::model::Sample;

/// The label of a vertex or an edge. The empty text means unlabelled.
pub type Label = Arc<str>;

/// An edge between two vertices, which are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The tail; in an undirected graph, either end.
    pub from: usize,
    /// The head; in an undirected graph, the other end.
    pub to: usize,
    /// The label.
    pub label: Label,
}

/// The most characters in a vertex's name that is worth showing.
const LONGEST_NAME: usize = 16;

/// A graph sample. Vertices and edges are numbered in the order they were added.
#[derive(Clone, Debug)]
pub struct Graph {
    directed: bool,
    inner: DiGraph<Label, Label>,
    /// What its author called the vertices, one name a line. Names mean nothing, and are only shown.
    names: Option<Box<str>>,
}

impl Graph {
    /// A graph with no vertices.
    pub fn new(directed: bool) -> Self {
        Self {
            directed,
            inner: DiGraph::default(),
            names: None,
        }
    }

    /// The graph with a vertex for each label, and these edges.
    pub fn of(
        directed: bool,
        labels: impl IntoIterator<Item = Label>,
        edges: impl IntoIterator<Item = Edge>,
    ) -> Self {
        let mut graph = Self::new(directed);
        for label in labels {
            graph.add_vertex(label);
        }
        for edge in edges {
            graph.add_edge(edge.from, edge.to, edge.label);
        }
        graph
    }

    /// The same graph, shown with these names for its vertices, which must be distinct. They are
    /// dropped if they only count from 0, or if one is long or needs an escape.
    pub fn with_names(self, names: &[impl AsRef<str>]) -> Self {
        let names = || names.iter().map(AsRef::as_ref);
        let is_fit = |name: &str| {
            (1..=LONGEST_NAME).contains(&name.chars().count())
                && !name.contains(|c: char| c.is_control() || matches!(c, '"' | '\\'))
        };
        let counts = names().enumerate().all(|(at, name)| name.parse() == Ok(at));
        let is_kept = !counts && names().len() == self.vertex_count() && names().all(is_fit);
        Self {
            names: is_kept.then(|| names().join("\n").into()),
            ..self
        }
    }

    /// The name of each vertex, if they have names.
    pub fn names(&self) -> Option<impl Iterator<Item = &str>> {
        Some(self.names.as_ref()?.split('\n'))
    }

    /// Adds a vertex and returns its number.
    pub fn add_vertex(&mut self, label: impl Into<Label>) -> usize {
        self.names = None;
        self.inner.add_node(label.into()).index()
    }

    /// Adds an edge between two vertices that exist.
    pub fn add_edge(&mut self, from: usize, to: usize, label: impl Into<Label>) {
        self.inner
            .add_edge(NodeIndex::new(from), NodeIndex::new(to), label.into());
    }

    /// Whether edges have a direction.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.inner.node_count()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.inner.edge_count()
    }

    /// A vertex's label.
    pub fn label(&self, vertex: usize) -> &Label {
        &self.inner[NodeIndex::new(vertex)]
    }

    /// The label of each vertex.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.inner.raw_nodes().iter().map(|vertex| &vertex.weight)
    }

    /// The edges in order.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.inner.raw_edges().iter().map(|edge| Edge {
            from: edge.source().index(),
            to: edge.target().index(),
            label: edge.weight.clone(),
        })
    }
}

/// The number of components when these pairs of vertices are joined.
pub(super) fn component_count(
    vertices: usize,
    pairs: impl Iterator<Item = (usize, usize)>,
) -> usize {
    let mut components = UnionFind::new(vertices);
    vertices - pairs.filter(|&(a, b)| components.union(a, b)).count()
}

impl Sample for Graph {
    type Key = GraphKey;
    type Mark = Cut;

    fn key(&self) -> GraphKey {
        GraphKey::new(self)
    }

    fn text(&self) -> Cow<'_, str> {
        self.to_string().into()
    }
}
