//! One spelling for all isomorphic bodies.

use itertools::Itertools;

use crate::graphs::{Alphabet, Call, Edge, Fragment, GraphBody, LabelId, Link};

/// The body with its new vertices in canonical reading order, and its edges and calls sorted.
pub(super) fn standard(body: &GraphBody, directed: bool) -> GraphBody {
    let fragment = with_stars(body, directed);
    let canonical = fragment.canonical_order();
    let order = fragment.renumbered(&canonical).reading_order().into_iter();
    let order = order
        .map(|at| canonical[at as usize] as usize)
        .filter(|&vertex| vertex < body.vertex_count());
    renumbered(body, &order.collect_vec(), directed)
}

/// The body with a vertex for each call, and an edge from it to each argument. Labels are
/// numbered in an order that owes nothing to the body's own.
fn with_stars(body: &GraphBody, directed: bool) -> Fragment {
    let mut alphabet = Alphabet::default();
    let labels = (body.labels.iter()).chain(body.edges.iter().map(|edge| &edge.label));
    let last = labels
        .sorted_unstable()
        .map(|label| alphabet.intern(label).0);
    let unused = last.max().unwrap_or(0) + 1;
    let mut fragment = Fragment::from_body(body, directed, &mut alphabet);
    for call in &body.calls {
        let from = fragment.labels.len() as u32;
        fragment.labels.push(LabelId(unused + call.nonterminal.0));
        let spokes = (unused..).zip(&call.arguments).map(|(label, &to)| Link {
            from,
            to: to as u32,
            label: LabelId(label),
        });
        fragment.links.extend(spokes);
    }
    fragment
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
