//! The recogniser: fills Earley's sets from left to right.
//!
//! An item is a dotted rule with the position where it began, its origin. Only items that have
//! read a token are stored; the others follow from which nonterminals are predicted.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::alphabet::Letter;
use super::check_memory;
use super::origins::{Origins, Rows, locate, positions};
use super::tables::{END, StateId, Tables};
use crate::grammar::Nonterminal;
use crate::model::{Control, Result};
use crate::strings::flat::SymbolId;

const START: SymbolId = Nonterminal::START.0;

/// Marks the key of an entry that is finished, and so waits for no symbol.
const FINISHED: u32 = 1 << 31;

/// How to parse. The verdict is the same in every mode.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Predicts every nonterminal everywhere.
    pub bottom_up: bool,
    /// Takes Leo's shortcut. Not together with `bottom_up`.
    pub shortcuts: bool,
    /// Keeps finished items too, from which trees can be built.
    pub record: bool,
    /// Keeps the items that wait for more at the end of the input.
    pub open_end: bool,
}

impl Mode {
    /// Prediction and shortcuts bound the work on long input. On one sentence, shortcuts never
    /// repay their cost, and with a large grammar neither does prediction.
    pub fn fastest(tables: &Tables, length: usize) -> Self {
        let long = length >= 64;
        Self {
            bottom_up: !long && tables.nonterminals > 256,
            shortcuts: long,
            ..Self::default()
        }
    }

    pub fn recording(self) -> Self {
        Self {
            record: true,
            ..self
        }
    }
}

/// The items of one set that have the same state.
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

/// A symbol that is complete, and where it began.
pub type Constituent = (SymbolId, usize);

/// The sets before the current position.
#[derive(Debug, Default)]
pub struct Sets {
    /// Sorted by key and state within each set.
    entries: Vec<Entry>,
    /// Where each set begins in `entries`, and where the last one ends.
    bounds: Vec<usize>,
    words: Vec<u64>,
    /// For each word of positions and each nonterminal, where it is predicted.
    predicted: Vec<u64>,
}

impl Sets {
    #[inline]
    fn set(&self, position: usize) -> &[Entry] {
        &self.entries[self.bounds[position]..self.bounds[position + 1]]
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
        Origins {
            block: entry.block as usize,
            words: &self.words[entry.start as usize..entry.end as usize],
        }
    }

    pub fn is_predicted(&self, tables: &Tables, head: SymbolId, position: usize) -> bool {
        let (block, bit) = locate(position);
        self.predicted[block * tables.nonterminals + head as usize] & bit != 0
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

    fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + 8 * (self.words.len() + self.predicted.len())
    }
}

/// The set at the current position, while it grows.
#[derive(Debug, Default)]
struct Front {
    /// A row for each state, and after those one for each nonterminal.
    rows: Rows,
    /// Symbols that were found to end here, each with a word of origins.
    agenda: Vec<(SymbolId, usize, u64)>,
}

/// What stays the same while one set is filled.
struct Here<'a> {
    tables: &'a Tables,
    mode: Mode,
    position: usize,
    /// The symbols that may come next.
    lookahead: &'a FixedBitSet,
}

impl Front {
    /// Adds items, and those that follow from them by skipping nullable symbols.
    #[inline]
    fn add(&mut self, here: &Here, mut id: StateId, origins: Origins) {
        loop {
            let state = here.tables.state(id);
            let recorded = here.mode.record && (state.skippable || state.next == END);
            if recorded || here.lookahead.contains(state.next as usize) {
                self.rows.add(id, origins);
            }
            if state.next == END {
                return self.finish(here, state.head, origins);
            }
            if !state.skippable {
                return;
            }
            id += 1;
        }
    }

    #[inline]
    fn finish(&mut self, here: &Here, head: SymbolId, origins: Origins) {
        let slot = here.tables.states.len() as u32 + head;
        let report = |block, word| self.agenda.push((head, block, word));
        self.rows.add_new(slot, origins, report);
    }
}

/// All that is known about one sample. It can be filled any number of times.
#[derive(Debug, Default)]
pub struct Chart {
    pub input: Vec<Letter>,
    pub sets: Sets,
    /// The number of tokens that were read before no item was left.
    pub reached: usize,
    /// When recording: for each end position and top of a chain, where shortcuts to it began.
    pub shortcuts: FxHashMap<(usize, Constituent), Vec<Constituent>>,
    front: Front,
    /// The tops of the chains of sole parents that were climbed so far.
    tops: FxHashMap<Constituent, Constituent>,
    stack: Vec<SymbolId>,
}

impl Chart {
    /// Whether the grammar derives the input.
    pub fn parse(&mut self, tables: &Tables, mode: Mode, control: &Control) -> Result<bool> {
        let length = self.input.len();
        self.reset(tables);
        let mut at_end = FixedBitSet::new();
        if mode.open_end {
            at_end.grow(tables.symbols());
            at_end.insert_range(..);
        }
        let mut accepted = false;
        for position in 0..=length {
            let next = self.input.get(position);
            let here = Here {
                tables,
                mode,
                position,
                lookahead: next.map_or(&at_end, |&letter| tables.lookahead(letter)),
            };
            if position > 0 && !self.fill(&here, control)? && !mode.bottom_up {
                return Ok(false);
            }
            self.reached = position;
            accepted = self.store(&here);
            if !mode.bottom_up {
                self.predict(&here);
            }
        }
        Ok(accepted || length == 0 && tables.nullable.first() == Some(&true))
    }

    fn reset(&mut self, tables: &Tables) {
        let slots = tables.states.len() + tables.nonterminals;
        self.front.rows.reset(slots, self.input.len());
        self.sets.entries.clear();
        self.sets.words.clear();
        self.sets.predicted.clear();
        self.sets.bounds.clear();
        self.sets.bounds.push(0);
        self.shortcuts.clear();
        self.tops.clear();
    }

    /// Reads the token before the position, and all that it completes. False if it fits no item.
    fn fill(&mut self, here: &Here, control: &Control) -> Result<bool> {
        let (block, bit) = locate(here.position - 1);
        let mut fits = false;
        for &terminal in here
            .tables
            .alphabet
            .terminals(self.input[here.position - 1])
        {
            fits |= self.complete(here, terminal, block, bit);
        }
        loop {
            control.check()?;
            let bytes = self.sets.bytes() + self.front.rows.bytes();
            check_memory(bytes, self.input.len())?;
            let Some((symbol, block, word)) = self.front.agenda.pop() else {
                return Ok(fits);
            };
            self.complete(here, symbol, block, word);
        }
    }

    /// Moves the dot over a symbol that ends here and began at these origins. False if there was
    /// no such item.
    #[inline]
    fn complete(&mut self, here: &Here, symbol: SymbolId, block: usize, mut word: u64) -> bool {
        let tables = here.tables;
        let mut moved = false;
        for origin in positions(block, word) {
            let waiting = self.sets.waiting(origin, symbol);
            if here.mode.shortcuts
                && tables.is_nonterminal(symbol)
                && let [entry] = waiting
                && self.sets.origins(entry).only().is_some()
                && self.sets.sole_parent(tables, (symbol, origin)).is_some()
            {
                self.take_shortcut(here, (symbol, origin));
                word ^= locate(origin).1;
                continue;
            }
            for entry in waiting {
                self.front
                    .add(here, entry.state + 1, self.sets.origins(entry));
                moved = true;
            }
        }
        for start in &tables.starts[symbol] {
            let mut word = word;
            if !here.mode.bottom_up {
                word &= self.sets.predicted[block * tables.nonterminals + start.head as usize];
            }
            if word != 0 {
                self.front
                    .add(here, start.state, Origins::word(block, &word));
                moved = true;
            }
        }
        moved
    }

    /// Leo's shortcut: of a chain of constituents that each finish only the next, adds the last.
    fn take_shortcut(&mut self, here: &Here, bottom: Constituent) {
        let mut climbed = smallvec::SmallVec::<[Constituent; 8]>::new();
        let mut top = bottom;
        loop {
            if let Some(&known) = self.tops.get(&top) {
                top = known;
                break;
            }
            let Some((state, origin)) = self.sets.sole_parent(here.tables, top) else {
                break;
            };
            climbed.push(top);
            top = (here.tables.state(state).head, origin);
        }
        self.tops
            .extend(climbed.into_iter().map(|link| (link, top)));
        if here.mode.record {
            let bottoms = self.shortcuts.entry((here.position, top)).or_default();
            bottoms.push(bottom);
        }
        let (block, bit) = locate(top.1);
        self.front.finish(here, top.0, Origins::word(block, &bit));
    }

    /// Closes the current set. True if the start derives all that was read.
    fn store(&mut self, here: &Here) -> bool {
        let Sets {
            entries,
            words,
            bounds,
            ..
        } = &mut self.sets;
        let states = &here.tables.states;
        let first = entries.len();
        let mut accepted = false;
        self.front.rows.drain(|slot, origins| {
            let (key, state) = match states.get(slot as usize) {
                Some(state) if state.next == END => (state.head | FINISHED, slot),
                Some(state) => (state.next, slot),
                None => {
                    let head = slot - states.len() as u32;
                    accepted |= head == START && origins.contains(0);
                    if !here.mode.record {
                        return;
                    }
                    (head | FINISHED, END)
                }
            };
            let (block, start) = (origins.block as u32, words.len() as u32);
            words.extend(origins.words.iter().copied());
            let end = words.len() as u32;
            entries.push(Entry {
                key,
                state,
                block,
                start,
                end,
            });
        });
        entries[first..].sort_unstable_by_key(|entry| (entry.key, entry.state));
        bounds.push(entries.len());
        accepted
    }

    /// Marks the nonterminals that can begin here, given the next token.
    fn predict(&mut self, here: &Here) {
        let count = here.tables.nonterminals;
        let (block, bit) = locate(here.position);
        self.sets.predicted.resize((block + 1) * count, 0);
        self.stack.extend(self.sets.expected(here.position));
        self.stack.extend((here.position == 0).then_some(START));
        let predicted = &mut self.sets.predicted[block * count..];
        while let Some(symbol) = self.stack.pop() {
            if let Some(word) = predicted.get_mut(symbol as usize)
                && *word & bit == 0
            {
                *word |= bit;
                let corners = here.tables.corners[symbol].iter();
                self.stack
                    .extend(corners.filter(|&&corner| here.lookahead.contains(corner as usize)));
            }
        }
    }
}
