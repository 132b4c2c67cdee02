//! Graphs for tests.

use fastrand::Rng;

use super::{Alphabet, Call, Edge, Fragment, Graph, GraphBody, GraphGrammar, Label, LabelId, Link};
use crate::grammar::{Nonterminal, Rules};

/// An unlabelled, undirected graph with these edges.
pub(crate) fn plain(edges: impl IntoIterator<Item = (u32, u32)>) -> Fragment {
    let label = LabelId::NONE;
    let links: Vec<_> = edges
        .into_iter()
        .map(|(from, to)| Link { from, to, label })
        .collect();
    let size = links
        .iter()
        .flat_map(|link| link.ends())
        .max()
        .map_or(0, |last| last + 1);
    Fragment {
        labels: vec![label; size],
        links,
        ..Fragment::default()
    }
}

/// A whole graph that may have labels, directions, loops, parallel edges and isolated vertices.
pub(crate) fn random_fragment(rng: &mut Rng, most_vertices: u32, most_edges: u32) -> Fragment {
    let (size, kinds) = (rng.u32(1..=most_vertices), rng.u32(1..=2));
    Fragment {
        directed: rng.bool(),
        rank: 0,
        labels: (0..size).map(|_| LabelId(rng.u32(..kinds))).collect(),
        links: (0..rng.u32(..=most_edges))
            .map(|_| Link {
                from: rng.u32(..size),
                to: rng.u32(..size),
                label: LabelId(rng.u32(..kinds)),
            })
            .collect(),
    }
}

/// The labels of [`random_fragment`].
pub(crate) fn alphabet() -> Alphabet {
    let mut alphabet = Alphabet::default();
    alphabet.intern(&"x".into());
    alphabet
}

/// Such a graph with up to `most` vertices and as many edges.
pub(crate) fn random_graph(rng: &mut Rng, directed: bool, most: u32) -> Graph {
    let fragment = random_fragment(rng, most, most);
    Fragment {
        directed,
        ..fragment
    }
    .to_graph(&alphabet())
}

/// An isomorphic copy.
pub(crate) fn shuffled(fragment: &Fragment, rng: &mut Rng) -> Fragment {
    let mut order: Vec<u32> = (0..fragment.labels.len() as u32).collect();
    rng.shuffle(&mut order[fragment.rank..]);
    let mut copy = fragment.renumbered(&order);
    rng.shuffle(&mut copy.links);
    copy
}

/// A small grammar of rank up to 4, with any of: empty bodies, bodies in several parts, untouched
/// ports, unit cycles and useless nonterminals.
pub(crate) fn random_grammar(rng: &mut Rng) -> GraphGrammar {
    let ranks: Vec<usize> = (0..rng.usize(1..=4))
        .map(|at| if at == 0 { 0 } else { rng.usize(..=4) })
        .collect();
    let mut rules = Rules::default();
    for (at, &rank) in ranks.iter().enumerate() {
        let head = rules.declare(format!("N{at}"));
        for most_calls in 0..rng.usize(2..=4) {
            rules.add(head, random_body(rng, rank, &ranks, most_calls));
        }
    }
    GraphGrammar {
        rules,
        directed: rng.bool(),
    }
}

fn random_body(rng: &mut Rng, rank: usize, ranks: &[usize], most_calls: usize) -> GraphBody {
    let label = |rng: &mut Rng| Label::from(if rng.u32(..8) == 0 { "x" } else { "" });
    let labels: Vec<Label> = (0..rng.usize(..=if rank == 0 { 4 } else { 1 }))
        .map(|_| label(rng))
        .collect();
    let size = rank + labels.len();
    let edges = (0..rng.usize(..=size.min(2)))
        .map(|_| Edge {
            from: rng.usize(..size),
            to: rng.usize(..size),
            label: label(rng),
        })
        .collect();
    let calls = (0..most_calls).filter_map(|_| {
        let callee = rng.usize(..ranks.len());
        let mut vertices = Vec::from_iter(0..size);
        rng.shuffle(&mut vertices);
        let arguments = vertices.get(..ranks[callee])?.to_vec();
        Some(Call {
            nonterminal: Nonterminal(callee as u32),
            arguments,
        })
    });
    GraphBody {
        rank,
        labels,
        edges,
        calls: calls.collect(),
    }
}
