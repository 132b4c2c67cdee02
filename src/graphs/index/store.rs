//! The distinct pieces and contexts of the samples, and where each occurs. Nothing is ever removed.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::dissection::{Dissection, Part};
use super::look::{Look, LookId};
use crate::graphs::joint::Ports;
use crate::graphs::{Cut, Fragment, FragmentKey};
use crate::model::{Control, Error, Piece, Result};

const MOST_MEGABYTES: usize = 1_000;
/// Beyond its two keys: its entries in three tables, and its share of a dissection.
const BYTES_PER_SIGHTING: usize = 350;

/// Each distinct fragment with its sightings, earliest first.
type Fragments = IndexMap<FragmentKey, SmallVec<[u32; 2]>, FxBuildHasher>;

/// A part of a sample, under one numbering of its ports.
#[derive(Debug)]
pub(super) struct Sighting {
    pub(super) sample: u32,
    pub(super) part: u32,
    pub(super) ports: Ports,
    pub(super) piece: Piece,
    pub(super) context: u32,
}

#[derive(Debug)]
struct Entry {
    /// Without parts if the sample is a repeat.
    dissection: Dissection,
    /// By part, its first sighting; then the end of the last part's.
    starts: Vec<u32>,
    /// The number of pieces once this sample is in.
    pieces: usize,
}

#[derive(Debug, Default)]
pub(super) struct Store {
    entries: Vec<Entry>,
    planned: VecDeque<Dissection>,
    wholes: FxHashSet<FragmentKey>,
    pieces: Fragments,
    contexts: Fragments,
    looks: IndexSet<Look, FxBuildHasher>,
    /// By piece.
    look_of: Vec<LookId>,
    pub(super) sightings: Vec<Sighting>,
    bytes: usize,
}

impl Store {
    pub(super) fn sample_count(&self) -> usize {
        self.entries.len()
    }

    /// The number of samples that are in, or planned.
    pub(super) fn planned_count(&self) -> usize {
        self.entries.len() + self.planned.len()
    }

    /// Cuts the next sample, and fails if there would be no room for its fragments. That is quick
    /// beside [adding](Self::add_planned) them, so too many samples are refused before the work.
    pub(super) fn plan(&mut self, graph: Fragment, rank: usize, control: &Control) -> Result<()> {
        let each = BYTES_PER_SIGHTING + graph.labels.len() + 3 * graph.links.len();
        let whole = graph.key();
        let dissection = match self.wholes.contains(&whole) {
            true => Dissection::default(),
            false => Dissection::new(graph, rank, control)?,
        };
        let numberings = |part: &Part| Cut::numbering_count(part.ports.len());
        let bytes = self.bytes + each * dissection.parts.iter().map(numberings).sum::<usize>();
        if bytes > MOST_MEGABYTES << 20 {
            return Err(Error::Limit(format!(
                "the fragments of {} samples at rank {rank} pass the limit of {MOST_MEGABYTES} MB: \
                 lower --rank, or use fewer or smaller samples",
                self.planned_count() + 1
            )));
        }
        self.bytes = bytes;
        self.wholes.insert(whole);
        self.planned.push_back(dissection);
        Ok(())
    }

    /// Adds the first sample that is planned, or on failure nothing.
    pub(super) fn add_planned(&mut self, control: &Control) -> Result<()> {
        let keyed = keyed_parts(&self.planned[0], control)?;
        let (sample, mut starts) = (self.entries.len() as u32, vec![self.sightings.len() as u32]);
        for (part, numberings) in (0..).zip(keyed) {
            for (ports, [piece, context]) in numberings {
                let at = self.sightings.len() as u32;
                let (piece, context) = (
                    Piece(enter(&mut self.pieces, piece, at)),
                    enter(&mut self.contexts, context, at),
                );
                self.sightings.push(Sighting {
                    sample,
                    part,
                    ports,
                    piece,
                    context,
                });
            }
            starts.push(self.sightings.len() as u32);
        }
        for piece in self.pieces.keys().skip(self.look_of.len()) {
            let (look, _) = self.looks.insert_full(Look::of(&piece.fragment()));
            self.look_of.push(LookId(look as u32));
        }
        self.entries.push(Entry {
            dissection: self.planned.pop_front().unwrap_or_default(),
            starts,
            pieces: self.pieces.len(),
        });
        Ok(())
    }

    /// The number of pieces in the first `read` samples.
    pub(super) fn piece_count(&self, read: usize) -> usize {
        self.entries[..read].last().map_or(0, |entry| entry.pieces)
    }

    /// The number of sightings in the first `read` samples.
    pub(super) fn sighting_count(&self, read: usize) -> u32 {
        self.entries
            .get(read)
            .map_or(self.sightings.len() as u32, |entry| entry.starts[0])
    }

    pub(super) fn dissection(&self, sample: u32) -> &Dissection {
        &self.entries[sample as usize].dissection
    }

    /// A part under each of its [numberings](crate::graphs::joint::numberings).
    pub(super) fn numberings(&self, sample: u32, part: usize) -> &[Sighting] {
        let starts = &self.entries[sample as usize].starts;
        &self.sightings[starts[part] as usize..starts[part + 1] as usize]
    }

    pub(super) fn find(&self, piece: &Fragment) -> Option<Piece> {
        self.pieces
            .get_index_of(&piece.key())
            .map(|at| Piece(at as u32))
    }

    pub(super) fn fragment(&self, piece: Piece) -> Fragment {
        self.pieces.keys()[piece.0 as usize].fragment()
    }

    pub(super) fn look(&self, piece: Piece) -> LookId {
        self.look_of[piece.0 as usize]
    }

    pub(super) fn of_piece(&self, piece: Piece) -> &[u32] {
        &self.pieces[piece.0 as usize]
    }

    pub(super) fn of_context(&self, context: u32) -> &[u32] {
        &self.contexts[context as usize]
    }

    pub(super) fn first(&self, piece: Piece) -> &Sighting {
        &self.sightings[self.of_piece(piece)[0] as usize]
    }

    /// The piece under each numbering of its ports, where it was first seen. The first of these,
    /// its *anchor*, is the oldest.
    pub(super) fn orbit(&self, piece: Piece) -> &[Sighting] {
        let first = self.first(piece);
        self.numberings(first.sample, first.part as usize)
    }

    /// The numbering of a part whose piece has the least key.
    pub(super) fn least<K: Ord>(
        &self,
        sample: u32,
        part: usize,
        key: impl Fn(Piece) -> K,
    ) -> &Sighting {
        let numberings = self.numberings(sample, part);
        let least = numberings.iter().min_by_key(|sighting| key(sighting.piece));
        least.unwrap_or(&numberings[0])
    }
}

type Keyed = (Ports, [FragmentKey; 2]);

/// By part and numbering, the keys of the piece and the context.
fn keyed_parts(dissection: &Dissection, control: &Control) -> Result<Vec<Vec<Keyed>>> {
    let graph = &dissection.graph;
    let parts = dissection.parts.iter().enumerate().map(|(at, part)| {
        control.check()?;
        let numberings = part.ports.iter().copied().permutations(part.ports.len());
        let keyed = numberings.map(|ports| {
            let cut = dissection.cut(at, &ports);
            let keys = [graph.piece(&cut).key(), graph.context(&cut).key()];
            (ports.into(), keys)
        });
        Ok(keyed.collect())
    });
    parts.collect()
}

fn enter(fragments: &mut Fragments, key: FragmentKey, sighting: u32) -> u32 {
    let entry = fragments.entry(key);
    let number = entry.index() as u32;
    entry.or_default().push(sighting);
    number
}
