//! Graphs for tests.

use fastrand::Rng;

use super::{Fragment, LabelId, Link};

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

/// An isomorphic copy.
pub(crate) fn shuffled(fragment: &Fragment, rng: &mut Rng) -> Fragment {
    let mut order: Vec<u32> = (0..fragment.labels.len() as u32).collect();
    rng.shuffle(&mut order[fragment.rank..]);
    let mut copy = fragment.renumbered(&order);
    rng.shuffle(&mut copy.links);
    copy
}
