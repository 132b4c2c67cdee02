//! The canonical form: a numbering of the vertices that isomorphic fragments share.
//!
//! Colour refinement tells most vertices apart. The *tied* ones that remain are handled by shape:
//!
//! - In a forest, tied vertices are interchangeable, so any choice will do.
//! - Separate parts are numbered one by one, then sorted.
//! - Otherwise each vertex of one cell is singled out in turn, and the least result wins. A vertex
//!   that an automorphism maps to an earlier one is skipped.

mod key;
mod partition;
#[cfg(test)]
mod tests;

use petgraph::unionfind::UnionFind;

pub use key::{FragmentKey, GraphKey};
use partition::Partition;

use super::adjacency::Adjacency;
use super::{Fragment, LabelId};

impl Fragment {
    /// The vertices in canonical order. Ports stay in place.
    pub fn canonical_order(&self) -> Vec<u32> {
        let adjacency = Adjacency::new(self);
        let search = Search {
            fragment: self,
            adjacency: &adjacency,
        };
        search.finish(Partition::new(self, &adjacency))
    }

    /// The one fragment that stands for all those isomorphic to this.
    pub fn canonical(&self) -> Self {
        self.renumbered(&self.canonical_order())
    }
}

struct Search<'a> {
    fragment: &'a Fragment,
    adjacency: &'a Adjacency,
}

/// The subgraph on the tied vertices.
enum Ties {
    Forest,
    Connected,
    Parts(UnionFind<u32>),
}

impl Search<'_> {
    fn finish(&self, mut partition: Partition) -> Vec<u32> {
        while !partition.is_discrete() {
            match self.ties(&partition) {
                Ties::Forest => return partition.break_ties(self.adjacency),
                Ties::Parts(parts) => return self.by_parts(&partition, &parts.into_labeling()),
                Ties::Connected => match self.choices(&partition)[..] {
                    [only] => partition.single_out(only, self.adjacency),
                    ref choices => return self.least(&partition, choices),
                },
            }
        }
        partition.into_order()
    }

    fn ties(&self, partition: &Partition) -> Ties {
        let tied = |vertex: &u32| !partition.is_alone(*vertex);
        let mut parts = UnionFind::new(self.fragment.labels.len());
        let mut count = partition.order().iter().copied().filter(tied).count();
        let mut cyclic = false;
        for link in &self.fragment.links {
            if link.from != link.to && tied(&link.from) && tied(&link.to) {
                let joined = parts.union(link.from, link.to);
                count -= usize::from(joined);
                cyclic |= !joined;
            }
        }
        match (cyclic, count) {
            (false, _) => Ties::Forest,
            (true, 1) => Ties::Connected,
            (true, _) => Ties::Parts(parts),
        }
    }

    /// A tied vertex's cell settles its edges to untied ones, so a part can be numbered alone,
    /// with cells for labels.
    fn by_parts(&self, partition: &Partition, part_of: &[u32]) -> Vec<u32> {
        let vertices = partition.order().iter();
        let (mut order, tied): (Vec<u32>, Vec<u32>) =
            vertices.partition(|&&v| partition.is_alone(v));
        let mut parts = self.fragment.parts(tied, part_of);
        for (part, members) in &mut parts {
            part.labels = members
                .iter()
                .map(|&vertex| LabelId(partition.cell_of(vertex)))
                .collect();
            let inner = part.canonical_order();
            *part = part.renumbered(&inner);
            *members = inner.iter().map(|&at| members[at as usize]).collect();
        }
        parts.sort_unstable();
        order.extend(parts.into_iter().flat_map(|(_, members)| members));
        order
    }

    /// The vertices of one cell, less those found to be images of others. Two arbitrary
    /// numberings that give the same fragment reveal an automorphism.
    fn choices(&self, partition: &Partition) -> Vec<u32> {
        let mut orbits = UnionFind::new(self.fragment.labels.len());
        let mut kept: Vec<(u32, Vec<u32>, Fragment)> = Vec::new();
        for &vertex in partition.smallest_tie() {
            if kept.iter().any(|choice| orbits.equiv(choice.0, vertex)) {
                continue;
            }
            let order = self.singling(partition, vertex).break_ties(self.adjacency);
            let result = self.fragment.renumbered(&order);
            match kept.iter().find(|choice| choice.2 == result) {
                Some((_, earlier, _)) => {
                    for (&a, &b) in earlier.iter().zip(&order) {
                        orbits.union(a, b);
                    }
                }
                None => kept.push((vertex, order, result)),
            }
        }
        kept.into_iter().map(|choice| choice.0).collect()
    }

    fn least(&self, partition: &Partition, choices: &[u32]) -> Vec<u32> {
        let orders = choices
            .iter()
            .map(|&vertex| self.finish(self.singling(partition, vertex)));
        orders
            .min_by_key(|order| self.fragment.renumbered(order))
            .unwrap_or_default()
    }

    fn singling(&self, partition: &Partition, vertex: u32) -> Partition {
        let mut finer = partition.clone();
        finer.single_out(vertex, self.adjacency);
        finer
    }
}
