//! How a piece looks from its ports.
//!
//! A piece fits any context of its rank, so swapping freely within a component makes graphs like no
//! sample: a triangle and a square share a context around one edge and a path of two, which gives a
//! pair of parallel edges. So the grammar swaps only pieces that look alike. Then every vertex that
//! it makes has the edges of some vertex of a sample.

use crate::graphs::adjacency::{Adjacency, Way};
use crate::graphs::{Fragment, LabelId};

/// The edges at the ports: for each its port, label and direction, and its other end if that is a
/// port too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Look(Vec<(u32, LabelId, Way, Option<u32>)>);

/// A look's number among those of all samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct LookId(pub(super) u32);

impl Look {
    pub(super) fn of(piece: &Fragment) -> Self {
        let (adjacency, ports) = (Adjacency::new(piece), 0..piece.rank as u32);
        let mut edges = Vec::new();
        for port in ports.clone() {
            let far = |vertex| ports.contains(&vertex).then_some(vertex);
            edges.extend(
                adjacency
                    .at(port)
                    .iter()
                    .map(|edge| (port, edge.label, edge.way, far(edge.other))),
            );
        }
        edges.sort_unstable();
        Self(edges)
    }
}
