//! One spelling for all isomorphic bodies.

use itertools::Itertools;

use super::prover::frozen;
use crate::graphs::{Alphabet, Call, Edge, Fragment, GraphBody};

/// The body with its new vertices in canonical reading order, and its edges and calls sorted.
pub(super) fn standard(body: &GraphBody, directed: bool) -> GraphBody {
    let (frozen, mut alphabet) = (frozen(body), Alphabet::default());
    let labels = frozen
        .labels
        .iter()
        .chain(frozen.edges.iter().map(|edge| &edge.label));
    for label in labels.sorted_unstable() {
        alphabet.intern(label);
    }
    let fragment = Fragment::from_body(&frozen, directed, &mut alphabet);
    let canonical = fragment.canonical_order();
    let order = fragment.renumbered(&canonical).reading_order().into_iter();
    let order = order
        .map(|at| canonical[at as usize] as usize)
        .filter(|&vertex| vertex < body.vertex_count());
    renumbered(body, &order.collect_vec(), directed)
}

fn renumbered(body: &GraphBody, order: &[usize], directed: bool) -> GraphBody {
    let mut new = vec![0; order.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(at, &vertex)| new[vertex] = at);
    let edges = body.edges.iter().map(|edge| {
        let (from, to) = (new[edge.from], new[edge.to]);
        let (from, to) = if directed {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        };
        Edge {
            from,
            to,
            label: edge.label.clone(),
        }
    });
    let calls = body.calls.iter().map(|call| Call {
        arguments: call.arguments.iter().map(|&vertex| new[vertex]).collect(),
        ..*call
    });
    GraphBody {
        rank: body.rank,
        labels: order[body.rank..]
            .iter()
            .map(|vertex| body.labels[vertex - body.rank].clone())
            .collect(),
        edges: edges.sorted().collect(),
        calls: calls.sorted().collect(),
    }
}
