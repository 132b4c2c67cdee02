//! Regular formal graph systems, which are hyperedge replacement grammars.

use super::{Edge, Label};
use crate::grammar::{Body, Nonterminal, Rules};

/// A grammar of graphs. All bodies of one nonterminal have the same rank; the start has rank 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphGrammar {
    /// The rules.
    pub rules: Rules<GraphBody>,
    /// Whether its graphs are directed.
    pub directed: bool,
}

/// The right side of a rule. Vertices `0..rank` are the ports; the others are new.
///
/// `P(a, b) -> { a -- m; P(m, b) }` has rank 2, one new vertex, the edge 0–2 and a call on 2 and 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GraphBody {
    /// The number of ports.
    pub rank: usize,
    /// The labels of the new vertices: vertex `rank + i` has `labels[i]`.
    pub labels: Vec<Label>,
    /// The edges.
    pub edges: Vec<Edge>,
    /// The holes.
    pub calls: Vec<Call>,
}

/// A nonterminal applied to distinct vertices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Call {
    /// The nonterminal.
    pub nonterminal: Nonterminal,
    /// The vertex that each of its ports is glued to.
    pub arguments: Vec<usize>,
}

impl GraphBody {
    /// Ports and new vertices together.
    pub fn vertex_count(&self) -> usize {
        self.rank + self.labels.len()
    }
}

impl Body for GraphBody {
    fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> {
        self.calls.iter().map(|call| call.nonterminal)
    }

    fn renumber(&mut self, new: impl Fn(Nonterminal) -> Nonterminal) {
        for call in &mut self.calls {
            call.nonterminal = new(call.nonterminal);
        }
    }

    fn substitute(&self, nth: usize, inner: &Self) -> Self {
        let glued = |vertex: usize| match vertex.checked_sub(inner.rank) {
            Some(new) => self.vertex_count() + new,
            None => self.calls[nth].arguments[vertex],
        };
        let mut body = self.clone();
        body.labels.extend_from_slice(&inner.labels);
        body.edges.extend(inner.edges.iter().map(|edge| Edge {
            from: glued(edge.from),
            to: glued(edge.to),
            label: edge.label.clone(),
        }));
        let calls = inner.calls.iter().map(|call| Call {
            nonterminal: call.nonterminal,
            arguments: call.arguments.iter().copied().map(glued).collect(),
        });
        body.calls.splice(nth..=nth, calls);
        body
    }
}
