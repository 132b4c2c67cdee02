//! Earley's sets, once they are closed.
//!
//! An item is a dotted rule with the position where it began, its origin. Only items that have
//! read a token are stored; the others follow from which nonterminals are predicted.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::origins::{Origins, Rows, locate, positions};
use super::tables::{END, START, StateId, Tables};
use crate::strings::flat::SymbolId;

/// Marks the key of an entry that is finished, and so waits for no symbol.
const FINISHED: u32 = 1 << 31;

/// All [`Unions`] are forgotten when they take more bytes than this.
const UNIONS_BYTES: usize = 32 << 20;

/// A symbol that is complete, and where it began.
pub type Constituent = (SymbolId, usize);

/// Items with the same state, whose origins lie in a run of words.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The symbol that they wait for, or their head with [`FINISHED`].
    key: u32,
    /// The state; [`END`] stands for all finished rules of the head together.
    pub state: StateId,
    block: u32,
    start: u32,
    end: u32,
}

#[derive(Debug, Default)]
struct Store {
    entries: Vec<Entry>,
    words: Vec<u64>,
}

impl Store {
    /// Origins that lie far apart get an entry each, or long input would need quadratic memory.
    #[inline]
    fn push(&mut self, key: u32, state: StateId, origins: Origins) {
        for run in origins.runs() {
            let (block, start) = (run.block as u32, self.words.len() as u32);
            self.words.extend(run.words.iter().copied());
            let end = self.words.len() as u32;
            self.entries.push(Entry {
                key,
                state,
                block,
                start,
                end,
            });
        }
    }

    #[inline]
    fn origins(&self, entry: &Entry) -> Origins<'_> {
        Origins {
            block: entry.block as usize,
            words: &self.words[entry.start as usize..entry.end as usize],
        }
    }

    fn clear(&mut self) {
        self.entries.clear();
        self.words.clear();
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.words[..])
    }
}

#[derive(Debug, Default)]
pub struct Sets {
    /// Sorted by key, state and origins within each set.
    store: Store,
    /// Where each set begins in the store, and where the last one ends.
    bounds: Vec<usize>,
    /// For each word of positions and each nonterminal, where it is predicted.
    predicted: Vec<u64>,
    to_predict: Vec<SymbolId>,
}

impl Sets {
    pub fn clear(&mut self) {
        self.store.clear();
        self.predicted.clear();
        self.bounds.clear();
        self.bounds.push(0);
    }

    /// Adds items to the set that is being closed.
    #[inline]
    pub fn push_waiting(&mut self, symbol: SymbolId, state: StateId, origins: Origins) {
        self.store.push(symbol, state, origins);
    }

    #[inline]
    pub fn push_finished(&mut self, head: SymbolId, state: StateId, origins: Origins) {
        self.store.push(head | FINISHED, state, origins);
    }

    /// Makes a set of what was pushed since the last one.
    #[inline]
    pub fn close(&mut self) {
        let new = &mut self.store.entries[self.bounds[self.bounds.len() - 1]..];
        new.sort_unstable_by_key(|entry| {
            u128::from(entry.key) << 64 | u128::from(entry.state) << 32 | u128::from(entry.block)
        });
        self.bounds.push(self.store.entries.len());
    }

    /// Marks the nonterminals that can begin at a position, given what may come next.
    #[inline]
    pub fn predict(&mut self, tables: &Tables, position: usize, lookahead: &FixedBitSet) {
        let (block, bit) = locate(position);
        self.predicted.resize((block + 1) * tables.nonterminals, 0);
        let mut pending = std::mem::take(&mut self.to_predict);
        pending.extend(self.expected(position));
        pending.extend((position == 0).then_some(START));
        let predicted = &mut self.predicted[block * tables.nonterminals..];
        while let Some(symbol) = pending.pop() {
            if let Some(word) = predicted.get_mut(symbol as usize)
                && *word & bit == 0
            {
                *word |= bit;
                let corners = tables.corners[symbol].iter();
                pending.extend(corners.filter(|&&corner| lookahead.contains(corner as usize)));
            }
        }
        self.to_predict = pending;
    }

    /// The positions of one word where a nonterminal is predicted.
    #[inline]
    pub fn predicted(&self, tables: &Tables, head: SymbolId, block: usize) -> u64 {
        self.predicted[block * tables.nonterminals + head as usize]
    }

    pub fn is_predicted(&self, tables: &Tables, head: SymbolId, position: usize) -> bool {
        let (block, bit) = locate(position);
        self.predicted(tables, head, block) & bit != 0
    }

    #[inline]
    fn set(&self, position: usize) -> &[Entry] {
        &self.store.entries[self.bounds[position]..self.bounds[position + 1]]
    }

    /// The entries that wait for a symbol, by state.
    #[inline]
    pub fn waiting(&self, position: usize, symbol: SymbolId) -> &[Entry] {
        let set = self.set(position);
        let rest = &set[set.partition_point(|entry| entry.key < symbol)..];
        &rest[..rest.partition_point(|entry| entry.key == symbol)]
    }

    /// The finished rules of a nonterminal by state, and last their union.
    pub fn finished(&self, position: usize, head: SymbolId) -> &[Entry] {
        self.waiting(position, head | FINISHED)
    }

    /// The origins of those entries that have this state.
    pub fn origins_of<'a>(
        &'a self,
        entries: &'a [Entry],
        state: StateId,
    ) -> impl Iterator<Item = Origins<'a>> {
        let end = entries.partition_point(|entry| entry.state <= state);
        let highest_first = entries[..end].iter().rev();
        highest_first
            .take_while(move |entry| entry.state == state)
            .map(|entry| self.origins(entry))
    }

    /// The symbols that are waited for, with repeats.
    pub fn expected(&self, position: usize) -> impl Iterator<Item = SymbolId> {
        let keys = self.set(position).iter().map(|entry| entry.key);
        keys.take_while(|key| key & FINISHED == 0)
    }

    /// The nonterminals that end at a position, with their origins.
    pub fn constituents(&self, position: usize) -> impl Iterator<Item = (SymbolId, Origins<'_>)> {
        let unions = self.set(position).iter().filter(|entry| entry.state == END);
        unions.map(|entry| (entry.key & !FINISHED, self.origins(entry)))
    }

    #[inline]
    pub fn origins(&self, entry: &Entry) -> Origins<'_> {
        self.store.origins(entry)
    }

    /// The one item that a constituent can advance, as its next state and origin, if there is just
    /// one and the constituent finishes it.
    pub fn sole_parent(&self, tables: &Tables, child: Constituent) -> Option<(StateId, usize)> {
        let (symbol, origin) = child;
        let stored = (self.waiting(origin, symbol).iter())
            .map(|entry| Some((entry.state + 1, self.origins(entry).only()?)));
        let fresh = (tables.starts[symbol].iter())
            .filter(|start| self.is_predicted(tables, start.head, origin))
            .map(|start| Some((start.state, origin)));
        let parent = stored.chain(fresh).exactly_one().ok()??;
        (child != (START, 0) && tables.state(parent.0).closing).then_some(parent)
    }

    /// The memory taken.
    pub fn bytes(&self) -> usize {
        self.store.bytes() + size_of_val(&self.predicted[..])
    }
}

/// What waits for a symbol at any of several positions, joined once and remembered. In very
/// ambiguous input the same word of origins comes up at position after position.
#[derive(Debug, Default)]
pub struct Unions {
    known: FxHashMap<(SymbolId, usize, u64), Range<usize>>,
    store: Store,
    rows: Rows,
}

impl Unions {
    pub fn reset(&mut self, tables: &Tables, length: usize) {
        self.known.clear();
        self.store.clear();
        self.rows.reset(tables.states.len(), length);
    }

    /// Each state that waits for the symbol at a position of this word, with all its origins.
    pub fn waiting(
        &mut self,
        sets: &Sets,
        (symbol, block, word): (SymbolId, usize, u64),
    ) -> impl Iterator<Item = (StateId, Origins<'_>)> {
        if self.store.bytes() + self.known.len() * 64 > UNIONS_BYTES {
            self.known.clear();
            self.store.clear();
        }
        let Self { known, store, rows } = self;
        let range = known.entry((symbol, block, word)).or_insert_with(|| {
            for entry in positions(block, word).flat_map(|at| sets.waiting(at, symbol)) {
                rows.add(entry.state, sets.origins(entry));
            }
            let first = store.entries.len();
            rows.drain(|state, origins| store.push(symbol, state, origins));
            first..store.entries.len()
        });
        (store.entries[range.clone()].iter()).map(|entry| (entry.state, store.origins(entry)))
    }
}
