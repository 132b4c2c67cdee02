//! Showing that there is no derivation, from the rare parts of a sentence alone.
//!
//! This is CYK, evaluated on demand. A rule `[uv] -> [u] [v]` is seen from every occurrence of
//! `u`, and also from every occurrence of `v`, so each split of a cell is worked from whichever
//! half is rare, and not at all if nothing derives that half. Where both halves are common, the
//! cell stays *open*: any large class is taken to derive it, unless a cheap test says otherwise.
//! Every guess is a yes, so a no is certain.

mod definitions;
mod places;
mod uses;

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::definitions::Definitions;
use self::places::Places;
use self::uses::{Siblings, Uses};
use super::parity::Parities;
use super::sentence::{Claim, Sentence};
use crate::model::Control;
use crate::strings::index::graph::{Class, Graph};
use crate::strings::index::text::{Side, Span, Token};

/// Calls nest no deeper than this; past it the attempt is given up.
const DEPTH: usize = 200;

/// An attempt may take this many steps for each occurrence that a rare class may have.
const WORK_PER_OCCURRENCE: usize = 1024;

/// Lists and tables start with this much room, which spares most sentences their growth.
const ROOM: usize = 56;

fn table<K, V>() -> FxHashMap<K, V> {
    FxHashMap::with_capacity_and_hasher(ROOM, Default::default())
}

/// The attempt ran out of work or of depth, or was cancelled.
struct GaveUp;

type Attempt<T> = Result<T, GaveUp>;

/// A class, and one of its members.
type Entry = (Class, Span);

type Entries = SmallVec<[Entry; 16]>;

/// A class, a member, and the [`Graph::border`] on each side of all that it derives.
#[derive(Clone, Copy)]
struct Symbol {
    class: Class,
    member: Span,
    borders: [Token; 2],
}

impl Symbol {
    #[inline]
    fn new(graph: &Graph, (class, member): Entry) -> Self {
        let left = graph.border(Side::Left, graph.text.at(member.start));
        let right = graph.border(Side::Right, graph.text.at(member.end() - 1));
        Self {
            class,
            member,
            borders: [left, right],
        }
    }
}

/// A range of a list that only grows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Run(u32, u32);

impl Run {
    fn append<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Self {
        let first = list.len() as u32;
        list.extend(more);
        Self(first, list.len() as u32)
    }

    fn indices(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Unknown,
    Open,
    /// No class derives the part but those of these entries, which are sorted.
    Closed(Run),
}

/// Attempts to refute one sentence.
pub struct Refuter<'a> {
    sentence: &'a Sentence<'a>,
    graph: &'a Graph,
    control: &'a Control,
    places: Places<'a>,
    /// A class is rare if it has no more occurrences than this.
    limit: usize,
    /// The steps taken in all attempts, and their number at which this one is given up.
    steps: usize,
    most_steps: usize,
    depth: usize,
    cells: Vec<Cell>,
    entries: Vec<Entry>,
    uses: Uses,
    definitions: Definitions,
    /// What has been found of small classes, from the top down.
    answers: FxHashMap<(Class, u32, u32), bool>,
    claims: Vec<Claim>,
}

impl<'a> Refuter<'a> {
    pub fn new(sentence: &'a Sentence<'a>, parities: &'a Parities, control: &'a Control) -> Self {
        Self {
            sentence,
            graph: sentence.graph,
            control,
            places: Places::new(sentence, parities),
            limit: 0,
            steps: 0,
            most_steps: 0,
            depth: 0,
            cells: Vec::new(),
            entries: Vec::with_capacity(ROOM),
            uses: Uses::new(),
            definitions: Definitions::new(),
            answers: table(),
            claims: Vec::with_capacity(ROOM),
        }
    }

    /// Whether the sentence is refuted by the classes that have up to `limit` occurrences.
    pub fn refutes(&mut self, limit: usize) -> bool {
        let (start, len) = (self.sentence.start, self.sentence.len());
        let start = Symbol::new(self.graph, (self.graph.class(start), start));
        if !self.places.fits(&start, 0, len) || !self.places.has_parity(&start, 0, len) {
            return true;
        }
        self.limit = limit;
        self.most_steps = (self.steps).saturating_add(limit.saturating_mul(WORK_PER_OCCURRENCE));
        self.cells.clear();
        self.cells.resize((len * len) as usize, Cell::Unknown);
        self.entries.clear();
        self.claims.clear();
        // What was impossible stays so; what was a guess is worth another look.
        self.answers.retain(|_, may| !*may);
        self.uses.forget_common();
        self.definitions.clear();
        let whole = self.cell(0, len);
        matches!(
            whole.and_then(|_| self.may_derive(&start, 0, len)),
            Ok(false)
        )
    }

    /// What the last attempt could not rule out, each after the claims that it rests on.
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// The work done so far.
    pub fn steps(&self) -> usize {
        self.steps
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Attempt<()> {
        self.steps += steps;
        (self.steps <= self.most_steps).then_some(()).ok_or(GaveUp)
    }

    fn nested<T>(&mut self, call: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.depth == DEPTH || self.control.check().is_err() {
            return Err(GaveUp);
        }
        self.depth += 1;
        let result = call(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn slot(&mut self, from: u32, to: u32) -> &mut Cell {
        &mut self.cells[(from * self.sentence.len() + to - 1) as usize]
    }

    #[inline]
    fn cell(&mut self, from: u32, to: u32) -> Attempt<Cell> {
        if *self.slot(from, to) == Cell::Unknown {
            *self.slot(from, to) = self.nested(|this| this.fill(from, to))?;
        }
        Ok(*self.slot(from, to))
    }

    fn fill(&mut self, from: u32, to: u32) -> Attempt<Cell> {
        self.spend((to - from) as usize)?;
        let mut found = Entries::from_iter(self.literal(from, to));
        let rarest = self.places.rarest(from, to);
        for split in from + 1..to {
            let (near, far, side) = match rarest < split {
                true => ((from, split), (split, to), Side::Right),
                false => ((split, to), (from, split), Side::Left),
            };
            let near_cell = self.cell(near.0, near.1)?;
            if let Some(entries) = self.rare_entries(near_cell)? {
                // Any rule has a split beside the rarest token's half whose other half is solid.
                self.join(entries, side, Siblings::Solid, far, &mut found)?;
                continue;
            }
            let far_cell = self.cell(far.0, far.1)?;
            if self.is_literal(near) && self.is_literal(far) {
                continue;
            }
            let Some(entries) = self.rare_entries(far_cell)? else {
                return Ok(Cell::Open);
            };
            self.join(entries, side.opposite(), Siblings::All, near, &mut found)?;
        }
        found.sort_unstable();
        found.dedup_by_key(|entry| entry.0);
        let shared = found.iter().filter(|entry| entry.0.is_shared());
        (self.claims).extend(shared.map(|&(_, member)| Claim { member, from, to }));
        Ok(Cell::Closed(Run::append(&mut self.entries, found)))
    }

    /// The part as it stands, if it is a piece.
    fn literal(&self, from: u32, to: u32) -> Option<Entry> {
        let known = self.sentence.words[from as usize].known;
        let span = (to - from <= known.len).then(|| known.split(to - from).0)?;
        Some((self.graph.class(span), span))
    }

    /// Whether nothing derives a part but the part itself, alone in its component.
    fn is_literal(&mut self, (from, to): (u32, u32)) -> bool {
        let is_single = matches!(*self.slot(from, to), Cell::Closed(run) if run.1 - run.0 == 1);
        is_single && (self.literal(from, to)).is_some_and(|(class, _)| !class.is_shared())
    }

    /// False only if the symbol certainly does not derive this part.
    #[inline]
    fn may_derive(&mut self, symbol: &Symbol, from: u32, to: u32) -> Attempt<bool> {
        if !self.places.fits(symbol, from, to) {
            return Ok(false);
        }
        Ok(to - from == 1 || self.look_closer(symbol, from, to)?)
    }

    fn look_closer(&mut self, symbol: &Symbol, from: u32, to: u32) -> Attempt<bool> {
        self.spend(1)?;
        if !matches!(self.slot(from, to), Cell::Closed(_)) {
            if self.is_small(symbol.class) {
                return self.may_derive_by_definition(symbol, from, to);
            }
            if !self.places.has_parity(symbol, from, to) {
                return Ok(false);
            }
        }
        let Cell::Closed(run) = self.cell(from, to)? else {
            return Ok(true);
        };
        let entries = &self.entries[run.indices()];
        Ok(entries.binary_search_by_key(&symbol.class, |e| e.0).is_ok())
    }
}
