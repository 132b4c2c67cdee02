//! What the samples so far allow: rank, degree, labels, loops and parallel edges.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use crate::graphs::{Fragment, LabelId, Link};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Scope {
    pub(super) rank: usize,
    pub(super) degree: usize,
    pub(super) vertex_labels: BTreeSet<LabelId>,
    edge_labels: BTreeSet<LabelId>,
    directed: bool,
    loops: bool,
    parallel_edges: bool,
    empty_graph: bool,
}

impl Scope {
    /// Grows to take in a sample, which is cut at `rank`.
    pub(super) fn widen(&mut self, sample: &Fragment, rank: usize, degree: Option<usize>) {
        self.rank = self.rank.max(rank);
        self.degree = degree.unwrap_or(self.degree.max(sample.degree()));
        self.vertex_labels.extend(&sample.labels);
        self.edge_labels
            .extend(sample.links.iter().map(|link| link.label));
        self.directed = sample.directed;
        self.loops |= sample.has_loop();
        self.parallel_edges |= sample.has_parallel_edges();
        self.empty_graph |= sample.labels.is_empty();
    }

    /// Whether a graph is worth a question. Any other is a no.
    pub(super) fn allows(&self, graph: &Fragment) -> bool {
        graph.degree() <= self.degree
            && (self.loops || !graph.has_loop())
            && (self.parallel_edges || !graph.has_parallel_edges())
    }

    /// The bodies of terminal rules: one vertex or one edge, with any of its vertices as ports.
    pub(super) fn terminals(&self) -> Vec<Fragment> {
        let edge = |from, to| {
            self.edge_labels
                .iter()
                .map(move |&label| vec![Link { from, to, label }])
        };
        let lone = [(1, Vec::new())]
            .into_iter()
            .chain(self.empty_graph.then(|| (0, Vec::new())));
        let loops = edge(0, 0).filter(|_| self.loops).map(|links| (1, links));
        let shapes = lone
            .chain(loops)
            .chain(edge(0, 1).chain(edge(1, 0)).map(|links| (2, links)));
        let mut terminals = Vec::new();
        for ((size, links), rank) in
            iproduct!(shapes, 0..=self.rank).filter(|((size, _), rank)| rank <= size)
        {
            let labellings = (rank..size)
                .map(|_| self.vertex_labels.iter().copied())
                .multi_cartesian_product();
            terminals.extend(labellings.map(|labels| {
                let mut piece = Fragment {
                    links: links.clone(),
                    ..Fragment::ports(self.directed, rank)
                };
                piece.labels.extend(labels);
                piece.canonical()
            }));
        }
        terminals.into_iter().unique().collect()
    }
}
