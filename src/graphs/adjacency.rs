//! The edges at each vertex of a fragment.

use std::iter::once;

use super::{Fragment, LabelId, Link};
use crate::grammar::Lists;

/// How an edge meets a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Way {
    /// It leaves, or has no direction.
    Out,
    In,
    Loop,
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Incidence {
    pub(super) other: u32,
    /// The edge's number.
    pub(super) edge: u32,
    pub(super) label: LabelId,
    pub(super) way: Way,
}

/// Each vertex's incidences, in the order of the edges. A loop is listed once.
#[derive(Debug)]
pub(super) struct Adjacency(Lists<Incidence>);

impl Adjacency {
    pub(super) fn new(fragment: &Fragment) -> Self {
        let backward = if fragment.directed { Way::In } else { Way::Out };
        let ends = |(edge, &Link { from, to, label })| {
            let seen = |other, way| Incidence {
                other,
                edge,
                label,
                way,
            };
            let forward = if from == to { Way::Loop } else { Way::Out };
            let back = (from != to).then(|| (to, seen(from, backward)));
            once((from, seen(to, forward))).chain(back)
        };
        let all = || (0..).zip(&fragment.links).flat_map(ends);
        Self(Lists::gather(fragment.labels.len(), all))
    }

    #[inline]
    pub(super) fn at(&self, vertex: u32) -> &[Incidence] {
        &self.0[vertex]
    }
}
