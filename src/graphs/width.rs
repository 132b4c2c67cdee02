//! The least rank at which a graph comes apart by binary splits: its branchwidth.

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Fragment;
use super::bits::Atoms;
use super::bounds::{MOST_ATOMS, MOST_RANK};
use crate::model::{Control, Result};

/// The pairs of parts tried at one rank before it is given up.
const MOST_TRIES: usize = 20_000_000;

/// The least rank, from 2 up, at which a whole graph can be split in two again and again until
/// only single edges are left. `None` if that is past [`MOST_RANK`], or the graph is too large to
/// learn from.
pub fn least_rank(graph: &Fragment, control: &Control) -> Result<Option<usize>> {
    if graph.links.len() > MOST_ATOMS {
        return Ok(None);
    }
    let assembly = Assembly::new(graph);
    let kernel = assembly.kernel();
    for rank in 2..=MOST_RANK {
        if assembly.completes(&kernel, rank, control)? {
            return Ok(Some(rank));
        }
    }
    Ok(None)
}

/// Some edges that can be put together from single ones, and the vertices they share with the rest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    edges: Atoms,
    ports: SmallVec<[u32; 8]>,
}

struct Assembly<'a> {
    graph: &'a Fragment,
    /// By vertex.
    incident: Vec<Atoms>,
}

impl<'a> Assembly<'a> {
    fn new(graph: &'a Fragment) -> Self {
        let mut incident = vec![Atoms::default(); graph.labels.len()];
        for (edge, link) in graph.links.iter().enumerate() {
            for end in link.ends() {
                incident[end] = incident[end] | Atoms::one(edge);
            }
        }
        Self { graph, incident }
    }

    fn part(&self, edges: Atoms, vertices: impl Iterator<Item = u32>) -> Part {
        let mut ports = SmallVec::new();
        for vertex in vertices {
            if !self.incident[vertex as usize].is_within(edges) && !ports.contains(&vertex) {
                ports.push(vertex);
            }
        }
        Part { edges, ports }
    }

    fn join(&self, a: &Part, b: &Part) -> Part {
        self.part(a.edges | b.edges, a.ports.iter().chain(&b.ports).copied())
    }

    /// What is left unfinished after every pendant, series and parallel join. Those never do harm.
    fn kernel(&self) -> Vec<Part> {
        let edges = self.graph.links.iter().enumerate();
        let single =
            edges.map(|(edge, link)| self.part(Atoms::one(edge), [link.from, link.to].into_iter()));
        let (mut pending, mut kernel) = (Vec::from_iter(single), Vec::<Part>::new());
        while let Some(part) = pending.pop() {
            let touches = |other: &Part| other.ports.iter().any(|port| part.ports.contains(port));
            match kernel
                .iter()
                .position(|other| touches(other) && self.join(&part, other).ports.len() <= 2)
            {
                Some(at) => pending.push(self.join(&part, &kernel.swap_remove(at))),
                None if part.ports.is_empty() => {}
                None => kernel.push(part),
            }
        }
        kernel
    }

    /// Joins touching parts in every way, largest first, until each component is whole.
    fn completes(&self, kernel: &[Part], rank: usize, control: &Control) -> Result<bool> {
        let mut unfinished = kernel
            .iter()
            .fold(Atoms::default(), |all, part| all | part.edges);
        let mut parts_at = vec![Vec::new(); self.incident.len()];
        let (mut seen, mut agenda) = (FxHashSet::default(), BinaryHeap::new());
        let (mut made, mut tries) = (kernel.to_vec(), 0);
        loop {
            for part in made.drain(..).filter(|part| seen.insert(part.edges)) {
                if part.ports.is_empty() {
                    unfinished = unfinished - part.edges;
                }
                part.ports
                    .iter()
                    .for_each(|&port| parts_at[port as usize].push(part.clone()));
                agenda.push((part.edges.len(), part));
            }
            control.check()?;
            let Some((_, part)) = agenda
                .pop()
                .filter(|_| !unfinished.is_empty() && tries < MOST_TRIES)
            else {
                return Ok(unfinished.is_empty());
            };
            if part.edges.meets(unfinished) {
                let others = part.ports.iter().flat_map(|&port| &parts_at[port as usize]);
                let apart = others
                    .inspect(|_| tries += 1)
                    .filter(|other| !other.edges.meets(part.edges));
                made.extend(
                    apart
                        .map(|other| self.join(&part, other))
                        .filter(|joined| joined.ports.len() <= rank),
                );
            }
        }
    }
}
