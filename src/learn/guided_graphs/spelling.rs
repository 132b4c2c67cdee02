//! Between graphs and shapes.

use std::cmp::Reverse;

use itertools::Itertools;

use super::shape::{Item, Kind, MOST_ORDER, Shape, Vertex};
use crate::graphs::{Alphabet, Cut, Edge, Graph, Label, LabelId};

/// The most edges in a graph to learn from.
pub const MOST_EDGES: usize = 250;

/// The labels of the samples as numbers. The commonest vertex label goes without saying: a
/// vertex has a tag only if it has another label, or no edge.
#[derive(Clone)]
pub struct Spelling {
    alphabet: Alphabet,
    pub directed: bool,
    usual: Label,
}

impl Spelling {
    pub fn of(samples: &[Graph]) -> Self {
        let mut alphabet = Alphabet::default();
        let mut vertex_labels = Vec::new();
        for graph in samples {
            vertex_labels.extend(graph.labels().map(|label| alphabet.intern(label)));
            for edge in graph.edges() {
                alphabet.intern(&edge.label);
            }
        }
        let counts = vertex_labels.into_iter().counts();
        let usual = counts
            .into_iter()
            .max_by_key(|&(label, count)| (count, Reverse(label)));
        Self {
            usual: alphabet
                .label(usual.map_or(LabelId::NONE, |(label, _)| label))
                .clone(),
            directed: samples.first().is_some_and(Graph::is_directed),
            alphabet,
        }
    }

    fn name(&self, label: &str) -> Option<u16> {
        self.alphabet.get(label)?.0.try_into().ok()
    }

    fn label(&self, item: &Item) -> Label {
        self.alphabet.label(LabelId(item.name.into())).clone()
    }

    /// Whether a shape can hold the graph.
    pub fn fits(graph: &Graph) -> bool {
        graph.vertex_count() <= MOST_ORDER && graph.edge_count() <= MOST_EDGES
    }

    /// The graph as a shape, unless it is too large or has what no sample has.
    pub fn shape(&self, graph: &Graph) -> Option<Shape> {
        if !Self::fits(graph) || graph.is_directed() != self.directed {
            return None;
        }
        let kind = if self.directed { Kind::Arc } else { Kind::Edge };
        let edges = graph.edges().map(|edge| {
            let ends = [edge.from as Vertex, edge.to as Vertex];
            Some(Item::new(kind, self.name(&edge.label)?, &ends))
        });
        let order = graph.vertex_count() as u8;
        let mut shape = Shape {
            rank: 0,
            order,
            items: edges.collect::<Option<_>>()?,
        };
        let degrees = shape.degrees();
        for vertex in 0..order {
            let label = graph.label(vertex.into());
            if degrees[vertex] == 0 || *label != self.usual {
                shape
                    .items
                    .push(Item::new(Kind::Tag, self.name(label)?, &[vertex]));
            }
        }
        Some(shape)
    }

    /// The graph of one vertex with the commonest label.
    pub fn lone_vertex(&self) -> Shape {
        Shape::of(
            &[],
            self.name(&self.usual)
                .map(|name| Item::new(Kind::Tag, name, &[0])),
        )
    }

    /// Whether [`shape`](Self::shape) could have made this shape, which has no vertex with two tags.
    pub fn is_proper(&self, shape: &Shape) -> bool {
        let degrees = shape.degrees();
        shape
            .tags()
            .all(|(vertex, tag)| degrees[vertex] == 1 || self.label(tag) != self.usual)
    }

    /// The label of each vertex.
    pub fn labels(&self, shape: &Shape) -> Vec<Label> {
        let mut labels = vec![self.usual.clone(); shape.order.into()];
        for (vertex, tag) in shape.tags() {
            labels[vertex as usize] = self.label(tag);
        }
        labels
    }

    pub fn edges(&self, shape: &Shape) -> impl Iterator<Item = Edge> {
        shape.edges().map(|item| Edge {
            from: item.ends()[0].into(),
            to: item.ends()[1].into(),
            label: self.label(item),
        })
    }

    pub fn graph(&self, shape: &Shape) -> Graph {
        Graph::of(self.directed, self.labels(shape), self.edges(shape))
    }
}

/// Where the piece lies in the graph of `whole`, which is `context` with its one hole filled.
pub fn seam(context: &Shape, whole: &Shape) -> Cut {
    let degrees = whole.degrees();
    let lone = whole.tags().map(|(vertex, _)| vertex);
    let isolated = lone.filter(|&vertex| vertex >= context.order && degrees[vertex] == 1);
    Cut {
        edges: (context.edges().count()..whole.edges().count()).collect(),
        ports: context
            .calls()
            .flat_map(Item::ends)
            .map(|&port| port.into())
            .collect(),
        isolated: isolated.map(usize::from).sorted().collect(),
    }
}
