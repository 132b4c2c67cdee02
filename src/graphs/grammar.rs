//! Regular formal graph systems, which are hyperedge replacement grammars.

use itertools::Itertools;

use super::graph::component_count;
use super::{Edge, Graph, GraphParser, Label, Notation, generate};
use crate::grammar::{Body, Language, Nonterminal, Rules, Sampling};
use crate::model::{Control, Result};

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

impl GraphGrammar {
    /// A nonterminal's number of ports.
    pub fn rank(&self, nonterminal: Nonterminal) -> usize {
        let defined = self.rules.bodies(nonterminal).first().map(|body| body.rank);
        defined.unwrap_or_else(|| {
            let mut calls = self.rules.iter().flat_map(|(_, body)| &body.calls);
            let call = calls.find(|call| call.nonterminal == nonterminal);
            call.map_or(0, |call| call.arguments.len())
        })
    }
}

impl Language for GraphGrammar {
    type Sample = Graph;
    type Body = GraphBody;
    type Parser = GraphParser;

    fn rules(&self) -> &Rules<GraphBody> {
        &self.rules
    }

    fn rules_mut(&mut self) -> &mut Rules<GraphBody> {
        &mut self.rules
    }

    fn head_text(&self, head: Nonterminal) -> String {
        Notation::lettered(self.directed).head(self.rules.name(head), self.rank(head))
    }

    fn body_text(&self, body: &GraphBody) -> String {
        Notation::lettered(self.directed).body(body, &self.rules)
    }

    fn prepare(&self, control: &Control) -> Result<GraphParser> {
        GraphParser::new(self, control)
    }

    fn generate(&self, count: usize, sampling: Sampling, control: &Control) -> Result<Vec<Graph>> {
        generate::generate(self, count, sampling, control)
    }
}

impl GraphBody {
    /// Ports and new vertices together.
    pub fn vertex_count(&self) -> usize {
        self.rank + self.labels.len()
    }

    /// By vertex, the number of edge ends and calls at it, and one more for a port.
    pub(super) fn attachments(&self) -> Vec<usize> {
        let mut counts = vec![0; self.vertex_count()];
        let ends = self.edges.iter().flat_map(|edge| [edge.from, edge.to]);
        let arguments = self
            .calls
            .iter()
            .flat_map(|call| call.arguments.iter().copied());
        (0..self.rank)
            .chain(ends)
            .chain(arguments)
            .for_each(|vertex| counts[vertex] += 1);
        counts
    }

    /// Whether it is in one part, if each call is. A call with no ports is a part of its own.
    pub(super) fn is_connected(&self) -> bool {
        let apart = self.calls.iter().filter(|call| call.arguments.is_empty());
        component_count(self.vertex_count(), self.joins()) + apart.count() <= 1
    }

    /// Whether it has no cycle, if no call has one.
    pub(super) fn is_forest(&self) -> bool {
        let vertices = self.vertex_count();
        component_count(vertices, self.joins()) + self.joins().count() == vertices
    }

    /// The ends of each edge, and a path through the arguments of each call.
    fn joins(&self) -> impl Iterator<Item = (usize, usize)> {
        let edges = self.edges.iter().map(|edge| (edge.from, edge.to));
        let calls = self.calls.iter().map(|call| call.arguments.iter().copied());
        edges.chain(calls.flat_map(Itertools::tuple_windows))
    }
}

impl Body for GraphBody {
    fn size(&self) -> usize {
        self.edges.len() + self.calls.len()
    }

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
