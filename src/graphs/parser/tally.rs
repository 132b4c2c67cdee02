//! Counting the vertices that an item has closed, in place of testing parts for overlap.
//!
//! A vertex is closed only when each of its edges has been used exactly once. So whatever is
//! derived *covers* the graph, as a hexagon covers a triangle by going round twice, and a cover of
//! a connected graph with as many vertices is that graph.
//!
//! With several components each has its own count. Once one is finished only its shape is kept,
//! so that equal components do not multiply the items.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use crate::graphs::{Fragment, FragmentKey, LabelId};

/// In a connected graph, a number of vertices; otherwise, the number of a list of counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Tally(u32);

pub(super) enum Tallies {
    Connected {
        vertices: u32,
        alone: Option<LabelId>,
    },
    Several(Census),
}

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Heading {
    /// Closed vertices of an unfinished component.
    Component(u32),
    /// Finished components of one shape.
    Shape(u32),
}

pub(super) struct Census {
    directed: bool,
    component_of: Vec<u32>,
    /// By component, its number of vertices and its shape.
    components: Vec<(u32, u32)>,
    /// The number of components of each shape.
    shapes: IndexMap<FragmentKey, u32, FxBuildHasher>,
    lists: IndexSet<Vec<(Heading, u32)>, FxBuildHasher>,
    entries: usize,
}

/// What one move adds to the tallies of its items.
pub(super) struct Closing<'a> {
    pub(super) closed: &'a [u32],
    pub(super) isolated: &'a [LabelId],
    pub(super) open: &'a [u32],
}

impl Tallies {
    /// The tallies for a graph, and that of all of it.
    pub(super) fn new(graph: &Fragment) -> (Self, Tally) {
        let size = graph.labels.len();
        let mut joined = UnionFind::new(size);
        let joins = graph
            .links
            .iter()
            .filter(|link| joined.union(link.from, link.to))
            .count();
        if joins + 1 >= size {
            let alone = graph
                .labels
                .first()
                .copied()
                .filter(|_| graph.links.is_empty());
            return (
                Self::Connected {
                    vertices: size as u32,
                    alone,
                },
                Tally(size as u32),
            );
        }
        let mut census = Census::new(graph, &joined.into_labeling());
        let all = (0..)
            .map(Heading::Shape)
            .zip(census.shapes.values().copied());
        let whole = census.intern(all.collect());
        (Self::Several(census), whole)
    }

    /// The tally after a move, unless it is more than the graph holds.
    pub(super) fn add(&mut self, parts: [Tally; 2], closing: &Closing) -> Option<Tally> {
        match self {
            Self::Connected { vertices, alone } => {
                let sum = parts[0].0
                    + parts[1].0
                    + (closing.closed.len() + closing.isolated.len()) as u32;
                let fits = sum + closing.open.len() as u32 <= *vertices;
                (fits && closing.isolated.iter().all(|&label| Some(label) == *alone))
                    .then_some(Tally(sum))
            }
            Self::Several(census) => census.add(parts, closing),
        }
    }

    /// The number of counts stored.
    pub(super) fn entries(&self) -> usize {
        match self {
            Self::Connected { .. } => 0,
            Self::Several(census) => census.entries,
        }
    }
}

impl Census {
    fn new(graph: &Fragment, roots: &[u32]) -> Self {
        let mut census = Self {
            directed: graph.directed,
            component_of: vec![0; roots.len()],
            components: Vec::new(),
            shapes: IndexMap::default(),
            lists: IndexSet::from_iter([Vec::new()]),
            entries: 0,
        };
        let vertices = 0..roots.len() as u32;
        for (part, members) in graph.parts(vertices, roots) {
            for &vertex in &members {
                census.component_of[vertex as usize] = census.components.len() as u32;
            }
            let shape = census.shapes.entry(part.key());
            census
                .components
                .push((members.len() as u32, shape.index() as u32));
            *shape.or_default() += 1;
        }
        census
    }

    fn add(&mut self, parts: [Tally; 2], closing: &Closing) -> Option<Tally> {
        let component = |vertex: &u32| self.component_of[*vertex as usize];
        let mut counts = parts.map(|part| &self.lists[part.0 as usize][..]).concat();
        counts.extend(
            closing
                .closed
                .iter()
                .map(|vertex| (Heading::Component(component(vertex)), 1)),
        );
        for &label in closing.isolated {
            let vertex = Fragment {
                labels: vec![label],
                ..Fragment::ports(self.directed, 0)
            };
            counts.push((
                Heading::Shape(self.shapes.get_index_of(&vertex.key())? as u32),
                1,
            ));
        }
        let mut counts = summed(counts);
        for (heading, count) in &mut counts {
            let Heading::Component(at) = *heading else {
                continue;
            };
            let (size, shape) = self.components[at as usize];
            let is_open = closing.open.iter().any(|vertex| component(vertex) == at);
            if *count >= size && (is_open || *count > size) {
                return None;
            } else if !is_open {
                (*heading, *count) = (Heading::Shape(shape), 1);
            }
        }
        let counts = summed(counts);
        let fits = counts.iter().all(|&(heading, count)| match heading {
            Heading::Shape(shape) => count <= self.shapes[shape as usize],
            Heading::Component(_) => true,
        });
        fits.then(|| self.intern(counts))
    }

    fn intern(&mut self, counts: Vec<(Heading, u32)>) -> Tally {
        let length = counts.len();
        let (at, is_new) = self.lists.insert_full(counts);
        self.entries += if is_new { length } else { 0 };
        Tally(at as u32)
    }
}

fn summed(mut counts: Vec<(Heading, u32)>) -> Vec<(Heading, u32)> {
    counts.sort();
    let joined = counts.into_iter().coalesce(|a, b| {
        if a.0 == b.0 {
            Ok((a.0, a.1 + b.1))
        } else {
            Err((a, b))
        }
    });
    joined.collect()
}
