//! Whether Algorithm 1's grammar derives a graph, found without listing that grammar.
//!
//! Each split of each piece is filed under the nonterminals of its two halves. The cuts of the graph
//! are then visited smallest first, as in the CYK algorithm for strings.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::dissection::Dissection;
use super::look::LookId;
use super::store::{Sighting, Store};
use crate::graphs::joint::{Joint, Ports, order_of};
use crate::model::{Components, Control, Error, Piece, Result};

pub(super) const MOST_SPLITS: usize = 12_000_000;
const MOST_TRIES: usize = 500_000_000;

/// A nonterminal: a name for a component that mostly outlives its merges, and a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Tag(u32, LookId);

/// The pieces at some moment.
#[derive(Clone, Copy)]
pub(super) struct Pieces<'a> {
    pub(super) store: &'a Store,
    pub(super) components: &'a Components,
    pub(super) count: usize,
}

impl Pieces<'_> {
    fn tag(self, piece: Piece) -> Tag {
        let label = self.components.label(piece);
        Tag(
            label.map_or(2 * piece.0, |label| 2 * label + 1),
            self.store.look(piece),
        )
    }
}

/// `whole` is `halves` joined. The halves are anchors.
#[derive(Clone, Copy, Debug)]
struct Split {
    whole: Piece,
    halves: [Piece; 2],
    joint: u32,
}

#[derive(Debug, Default)]
pub(super) struct Recogniser {
    joints: IndexSet<Joint, FxBuildHasher>,
    splits: Vec<Split>,
    /// By piece, the tag that its splits were filed under, and the splits that it is a half of.
    uses: Vec<(Tag, Vec<u32>)>,
    merges_seen: usize,
    /// By the larger half and the joint, because few pieces hold a large one.
    wholes: FxHashMap<(Tag, u32), Wholes>,
}

/// Smaller halves in order, each with one whole from each nonterminal that it helps to make.
type Wholes = SmallVec<[(Tag, Piece); 1]>;

/// A nonterminal that derives a part, with the part's ports in this order.
type Reading = (Ports, Tag);

/// What the grammar makes of one graph.
#[derive(Default)]
pub(super) struct Recognition {
    pub(super) derived: bool,
    /// Pieces whose rules are enough to derive every part that the grammar does.
    pub(super) pieces: IndexSet<Piece, FxBuildHasher>,
}

impl Recogniser {
    /// Catches up with new pieces and merges; after a step back, from nothing.
    pub(super) fn updated(mut self, pieces: Pieces, control: &Control) -> Result<Self> {
        let Pieces {
            store,
            components,
            count,
        } = pieces;
        if count < self.uses.len() || components.merges().len() < self.merges_seen {
            self = Self::default();
        }
        let merged = components.merges()[self.merges_seen..].iter();
        for component in merged
            .map(|merge| components.component(merge.pieces[0]))
            .unique()
        {
            for &member in components.members(&component) {
                control.check()?;
                self.refile(member, pieces);
            }
        }
        self.merges_seen = components.merges().len();
        let new = (self.uses.len() as u32..count as u32).map(Piece);
        self.uses
            .extend(new.clone().map(|piece| (pieces.tag(piece), Vec::new())));
        for anchor in new.filter(|&piece| store.orbit(piece)[0].piece == piece) {
            control.check()?;
            self.add_splits(store.first(anchor), pieces);
            if self.splits.len() > MOST_SPLITS {
                return Err(too_many_splits());
            }
        }
        Ok(self)
    }

    fn refile(&mut self, piece: Piece, pieces: Pieces) {
        let (at, tag) = (piece.0 as usize, pieces.tag(piece));
        if self
            .uses
            .get_mut(at)
            .is_some_and(|uses| std::mem::replace(&mut uses.0, tag) != tag)
        {
            for nth in 0..self.uses[at].1.len() {
                self.file(self.splits[self.uses[at].1[nth] as usize], pieces);
            }
        }
    }

    fn file(&mut self, split: Split, pieces: Pieces) {
        let [smaller, larger] = split.halves.map(|half| pieces.tag(half));
        let wholes = self.wholes.entry((larger, split.joint)).or_default();
        let mut alike = with_tag(wholes, |entry| entry.0, smaller).iter();
        if alike.all(|&(_, whole)| pieces.tag(whole) != pieces.tag(split.whole)) {
            let at = wholes.partition_point(|entry| entry.0 <= smaller);
            wholes.insert(at, (smaller, split.whole));
        }
    }

    fn add_splits(&mut self, anchor: &Sighting, pieces: Pieces) {
        let store = pieces.store;
        let (part, dissection) = (anchor.part as usize, store.dissection(anchor.sample));
        for halves in dissection.splits(part) {
            let halves = halves.map(|half| store.least(anchor.sample, half, |piece| piece));
            let (joint, ports) = dissection.joint(part, halves.map(|half| &half.ports[..]));
            let mut numberings = store.numberings(anchor.sample, part).iter();
            let split = Split {
                whole: numberings
                    .find(|whole| whole.ports == ports)
                    .unwrap_or(anchor)
                    .piece,
                halves: halves.map(|half| half.piece),
                joint: self.joints.insert_full(joint).0 as u32,
            };
            for half in split.halves {
                self.uses[half.0 as usize].1.push(self.splits.len() as u32);
            }
            self.splits.push(split);
            self.file(split, pieces);
        }
    }

    pub(super) fn recognise(
        &self,
        graph: &Dissection,
        pieces: Pieces,
        control: &Control,
    ) -> Result<Recognition> {
        let mut chart = Chart {
            recogniser: self,
            graph,
            pieces,
            readings: vec![Vec::new(); graph.parts.len()],
            found: FxHashSet::default(),
            recognition: Recognition::default(),
            tries: 0,
        };
        let mut derived = FixedBitSet::with_capacity(graph.parts.len());
        for part in graph.bottom_up() {
            chart.read_atom(part);
            for [first, second] in graph.splits_among(part, &derived) {
                chart.read_split(part, [first, second], control)?;
                chart.read_split(part, [second, first], control)?;
            }
            control.check()?;
            chart.readings[part] = chart.found.drain().sorted_unstable().collect();
            derived.set(part, !chart.readings[part].is_empty());
        }
        let derived = chart.readings[0].contains(&(Ports::new(), pieces.tag(Piece(0))));
        Ok(Recognition {
            derived,
            ..chart.recognition
        })
    }
}

/// The run of sorted entries that have this tag.
fn with_tag<T>(entries: &[T], tag_of: impl Fn(&T) -> Tag, tag: Tag) -> &[T] {
    let rest = &entries[entries.partition_point(|entry| tag_of(entry) < tag)..];
    &rest[..rest.iter().take_while(|entry| tag_of(entry) == tag).count()]
}

pub(super) fn too_many_splits() -> Error {
    Error::Limit(format!(
        "the samples' pieces split in more than {MOST_SPLITS} ways, which is the limit: \
         lower --rank, or use fewer or smaller samples"
    ))
}

struct Chart<'a> {
    recogniser: &'a Recogniser,
    graph: &'a Dissection,
    pieces: Pieces<'a>,
    /// By part, sorted.
    readings: Vec<Vec<Reading>>,
    /// Those of the current part.
    found: FxHashSet<Reading>,
    recognition: Recognition,
    tries: usize,
}

impl Chart<'_> {
    fn read_atom(&mut self, part: usize) {
        let (graph, ports) = (self.graph, &self.graph.parts[part].ports);
        if graph.parts[part].size <= 1
            && let Some(piece) = self
                .pieces
                .store
                .find(&graph.graph.piece(&graph.cut(part, ports)))
            && (piece.0 as usize) < self.pieces.count
        {
            self.note(piece, ports);
        }
    }

    fn read_split(&mut self, part: usize, halves: [usize; 2], control: &Control) -> Result<()> {
        let readings = std::mem::take(&mut self.readings);
        let [lefts, rights] = halves.map(|half| readings[half].chunk_by(|a, b| a.0 == b.0));
        for (lefts, rights) in lefts.cartesian_product(rights) {
            let (joint, ports) = self.graph.joint(part, [&lefts[0].0, &rights[0].0]);
            let Some(joint) = self.recogniser.joints.get_index_of(&joint) else {
                continue;
            };
            for right in rights {
                let wholes = self.recogniser.wholes.get(&(right.1, joint as u32));
                self.note_common(lefts, wholes.map_or(&[], |wholes| wholes), &ports);
            }
            control.check()?;
            if self.tries > MOST_TRIES {
                return Err(Error::Limit(format!(
                    "parsing a sample of {} edges passed the limit of {MOST_TRIES} steps: \
                     lower --rank, or use smaller samples",
                    self.graph.graph.links.len()
                )));
            }
        }
        self.readings = readings;
        Ok(())
    }

    /// Notes the wholes whose smaller half is one of these, going through the shorter list.
    fn note_common(&mut self, halves: &[Reading], wholes: &[(Tag, Piece)], ports: &Ports) {
        self.tries += wholes.len().clamp(1, halves.len());
        if wholes.len() <= halves.len() {
            for &(tag, whole) in wholes {
                if !with_tag(halves, |half| half.1, tag).is_empty() {
                    self.note(whole, ports);
                }
            }
        } else {
            for half in halves {
                for &(_, whole) in with_tag(wholes, |entry| entry.0, half.1) {
                    self.note(whole, ports);
                }
            }
        }
    }

    /// The piece's nonterminal derives the current part with these ports; so do those of
    /// the piece's other numberings, with the ports in other orders.
    fn note(&mut self, piece: Piece, ports: &Ports) {
        if self
            .found
            .contains(&(ports.clone(), self.pieces.tag(piece)))
        {
            return;
        }
        let (first, orbit) = (
            self.pieces.store.first(piece),
            self.pieces.store.orbit(piece),
        );
        for turned in orbit {
            self.recognition.pieces.insert(turned.piece);
            // No split is filed under a lone piece that is not an anchor.
            if turned.piece == orbit[0].piece || self.pieces.components.size(turned.piece) > 1 {
                let moved = order_of(&turned.ports, &first.ports).map(|at| ports[at]);
                self.found
                    .insert((moved.collect(), self.pieces.tag(turned.piece)));
            }
        }
    }
}
