//! The edges at each vertex of a fragment.

use super::{Fragment, LabelId};

/// How an edge meets a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Way {
    /// It leaves, or has no direction.
    #[default]
    Out,
    In,
    Loop,
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Incidence {
    pub(super) other: u32,
    /// The edge's number.
    pub(super) edge: u32,
    pub(super) label: LabelId,
    pub(super) way: Way,
}

/// Each vertex's incidences, in the order of the edges. A loop is listed once.
#[derive(Debug)]
pub(super) struct Adjacency {
    starts: Vec<u32>,
    incidences: Vec<Incidence>,
}

impl Adjacency {
    pub(super) fn new(fragment: &Fragment) -> Self {
        let mut starts = vec![0; fragment.labels.len() + 1];
        for link in &fragment.links {
            starts[link.from as usize] += 1;
            starts[link.to as usize] += u32::from(link.from != link.to);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut incidences = vec![Incidence::default(); total as usize];
        let backward = if fragment.directed { Way::In } else { Way::Out };
        for (edge, link) in fragment.links.iter().enumerate().rev() {
            let mut add = |vertex: u32, other, way| {
                let start = &mut starts[vertex as usize];
                *start -= 1;
                let (edge, label) = (edge as u32, link.label);
                incidences[*start as usize] = Incidence {
                    other,
                    edge,
                    label,
                    way,
                };
            };
            if link.from == link.to {
                add(link.from, link.to, Way::Loop);
            } else {
                add(link.from, link.to, Way::Out);
                add(link.to, link.from, backward);
            }
        }
        Self { starts, incidences }
    }

    pub(super) fn at(&self, vertex: u32) -> &[Incidence] {
        let vertex = vertex as usize;
        &self.incidences[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}
