//! All the cuts of one sample, and the ways in which each piece is two others.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::graphs::bits::Atoms;
use crate::graphs::joint::{Joint, Ports};
use crate::graphs::{Cut, Fragment};
use crate::model::{Control, Error, Result};

const MOST_CUTS: usize = 150_000;

/// One side of a cut, whatever the numbering of its ports.
#[derive(Debug, Default)]
pub(super) struct Part {
    /// Edges, then isolated vertices.
    atoms: Atoms,
    pub(super) size: usize,
    /// Ascending.
    pub(super) ports: Ports,
}

#[derive(Debug, Default)]
pub(super) struct Dissection {
    pub(super) graph: Fragment,
    isolated: Vec<usize>,
    /// The whole graph, then the others, smallest first.
    pub(super) parts: Vec<Part>,
    by_atoms: FxHashMap<Atoms, usize>,
    /// By atom, the parts that have it.
    holders: Vec<FixedBitSet>,
}

impl Dissection {
    pub(super) fn new(graph: Fragment, rank: usize, control: &Control) -> Result<Self> {
        let isolated = graph
            .degrees()
            .into_iter()
            .positions(|degree| degree == 0)
            .collect_vec();
        let mut parts = Vec::new();
        graph.for_each_cut(rank, control, |cut| {
            let loners = isolated
                .iter()
                .positions(|vertex| cut.isolated.contains(vertex));
            let atoms: Atoms = cut
                .edges
                .iter()
                .copied()
                .chain(loners.map(|at| graph.links.len() + at))
                .collect();
            let ports = cut.ports.iter().map(|&port| port as u16).collect();
            parts.push(Part {
                atoms,
                size: atoms.len(),
                ports,
            });
            if parts.len() > MOST_CUTS {
                return Err(too_many_cuts(&graph, rank));
            }
            Ok(())
        })?;
        if parts.is_empty() {
            parts.push(Part::default());
        }
        parts[1..].sort_by_key(|part| (part.size, part.ports.len()));
        let by_atoms = parts.iter().map(|part| part.atoms).zip(0..).collect();
        let holders = (0..parts[0].size).map(|atom| {
            let holders = parts.iter().positions(|part| part.atoms.contains(atom));
            holders.collect()
        });
        Ok(Self {
            holders: holders.collect(),
            graph,
            isolated,
            parts,
            by_atoms,
        })
    }

    /// The cut of a part, with its ports in this order.
    pub(super) fn cut(&self, part: usize, ports: &[u16]) -> Cut {
        let (atoms, edges) = (self.parts[part].atoms, self.graph.links.len());
        let isolated = self
            .isolated
            .iter()
            .zip(edges..)
            .filter(|&(_, atom)| atoms.contains(atom));
        Cut {
            edges: (atoms & Atoms::below(edges)).iter().collect(),
            ports: ports.iter().map(|&port| port.into()).collect(),
            isolated: isolated.map(|(&vertex, _)| vertex).collect(),
        }
    }

    /// Each part after all that lie inside it.
    pub(super) fn bottom_up(&self) -> impl Iterator<Item = usize> + use<> {
        (1..self.parts.len()).chain([0])
    }

    /// Those of some parts that lie inside this one, smallest first.
    pub(super) fn inside(&self, part: usize, among: &FixedBitSet) -> FixedBitSet {
        let mut inside = self.inside_up_to(part, self.parts[part].size.saturating_sub(1));
        inside.intersect_with(among);
        inside
    }

    /// Each pair of parts that make up this one, the smaller first.
    pub(super) fn splits(&self, part: usize) -> impl Iterator<Item = [usize; 2]> {
        self.completed(part, self.inside_up_to(part, self.parts[part].size / 2))
    }

    /// The splits whose halves are both among these.
    pub(super) fn splits_among(
        &self,
        part: usize,
        among: &FixedBitSet,
    ) -> impl Iterator<Item = [usize; 2]> {
        let mut halves = self.inside_up_to(part, self.parts[part].size / 2);
        halves.intersect_with(among);
        (self.completed(part, halves)).filter(|&[_, rest]| among.contains(rest))
    }

    fn completed(&self, part: usize, halves: FixedBitSet) -> impl Iterator<Item = [usize; 2]> {
        let whole = self.parts[part].atoms;
        halves.into_ones().filter_map(move |half| {
            let rest = *self.by_atoms.get(&(whole - self.parts[half].atoms))?;
            (half < rest).then_some([half, rest])
        })
    }

    /// The parts of up to this size that have no atom outside the given one.
    fn inside_up_to(&self, part: usize, size: usize) -> FixedBitSet {
        let count = self.parts[1..].partition_point(|other| other.size <= size);
        let mut inside = FixedBitSet::with_capacity(count + 1);
        inside.insert_range(1..);
        for (atom, holders) in self.holders.iter().enumerate() {
            if !self.parts[part].atoms.contains(atom) {
                inside.difference_with(holders);
            }
        }
        inside
    }

    /// How two halves with these ports make a part, and the order that this gives its ports.
    pub(super) fn joint(&self, part: usize, halves: [&[u16]; 2]) -> (Joint, Ports) {
        let open = &self.parts[part].ports;
        let label =
            |vertex| (!open.contains(&vertex)).then(|| self.graph.labels[usize::from(vertex)]);
        Joint::between(halves[0], halves[1], label)
    }
}

fn too_many_cuts(graph: &Fragment, rank: usize) -> Error {
    Error::Limit(format!(
        "a sample of {} edges has more than {MOST_CUTS} cuts at rank {rank}, which is the limit: \
         lower --rank, or use smaller samples with fewer components",
        graph.links.len()
    ))
}
