//! The recogniser: fills Earley's sets from left to right.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::alphabet::Letter;
use super::check_memory;
use super::origins::{Origins, Rows, locate, positions};
use super::sets::{Constituent, Entry, Sets, Unions};
use super::tables::{END, START, Start, StateId, Tables};
use crate::model::{Control, Result};
use crate::strings::cyk::Cyk;
use crate::strings::flat::SymbolId;

/// A symbol that ends here with this many origins in one word is completed for all at once.
const DENSE: u32 = 12;

/// A symbol that begins more rules than this begins them once a set, with all its origins.
const MANY_RULES: usize = 16;

/// How to parse. The verdict is the same in every mode.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Predicts every nonterminal everywhere.
    pub bottom_up: bool,
    /// Takes Leo's shortcut, and remembers [`Unions`]. Not together with `bottom_up`.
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
            bottom_up: !long && tables.is_large(),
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

/// The set at the current position, while it grows.
#[derive(Debug, Default)]
struct Front {
    /// A row for each state, and after those one for each nonterminal.
    rows: Rows,
    /// Symbols that were found to end here, each with a word of origins.
    agenda: Vec<(SymbolId, usize, u64)>,
    /// Those of them whose many rules are yet to be begun.
    put_off: Vec<(SymbolId, usize, u64)>,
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
            if state.next == END {
                if here.mode.record {
                    self.rows.add(id, origins);
                }
                return self.finish(here, state.head, origins);
            }
            if !state.skippable {
                if here.lookahead.contains(state.next as usize) {
                    self.rows.add(id, origins);
                }
                return;
            }
            let mut new = false;
            self.rows.add_new(id, origins, |_, _| new = true);
            if !new {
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
    pub cyk: Cyk,
    front: Front,
    /// The tops of the chains of sole parents that were climbed so far.
    tops: FxHashMap<Constituent, Constituent>,
    unions: Unions,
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
                self.sets.predict(tables, position, here.lookahead);
            }
        }
        Ok(accepted || length == 0 && tables.nullable.first() == Some(&true))
    }

    fn reset(&mut self, tables: &Tables) {
        let slots = tables.states.len() + tables.nonterminals;
        self.front.rows.reset(slots, self.input.len());
        self.unions.reset(tables, self.input.len());
        self.sets.clear();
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
            let bytes = self.sets.bytes() + self.front.rows.bytes() + self.tops.len() * 64;
            check_memory(bytes, self.input.len())?;
            let Some((symbol, block, word)) = self.front.agenda.pop() else {
                break;
            };
            self.complete(here, symbol, block, word);
        }
        let mut put_off = std::mem::take(&mut self.front.put_off);
        put_off.sort_unstable();
        for group in put_off.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (symbol, block, _) = group[0];
            let word = group.iter().fold(0, |word, part| word | part.2);
            self.begin_rules(here, &here.tables.starts[symbol], block, word);
        }
        put_off.clear();
        self.front.put_off = put_off;
        Ok(fits)
    }

    /// Moves the dot over a symbol that ends here and began at these origins. False if no item
    /// waited for it.
    #[inline]
    fn complete(&mut self, here: &Here, symbol: SymbolId, block: usize, word: u64) -> bool {
        let mut moved = false;
        if here.mode.shortcuts && !word.is_power_of_two() && word.count_ones() >= DENSE {
            for (state, origins) in self.unions.waiting(&self.sets, (symbol, block, word)) {
                self.front.add(here, state + 1, origins);
                moved = true;
            }
        } else {
            for origin in positions(block, word) {
                let waiting = self.sets.waiting(origin, symbol);
                moved |= !waiting.is_empty();
                if here.mode.shortcuts && self.begins_chain(here.tables, waiting, (symbol, origin))
                {
                    self.take_shortcut(here, (symbol, origin));
                    continue;
                }
                for entry in waiting {
                    self.front
                        .add(here, entry.state + 1, self.sets.origins(entry));
                }
            }
        }
        let mut starts = &here.tables.starts[symbol];
        if starts.len() > MANY_RULES && here.tables.is_nonterminal(symbol) {
            starts = &starts[..starts.iter().take_while(|start| start.needs == END).count()];
            self.front.put_off.push((symbol, block, word));
        }
        self.begin_rules(here, starts, block, word) || moved
    }

    /// Adds those of the rules that are predicted at these origins. False if there is none.
    #[inline]
    fn begin_rules(&mut self, here: &Here, starts: &[Start], block: usize, word: u64) -> bool {
        let mut begun = false;
        for start in starts {
            let mut word = word;
            if !here.mode.bottom_up {
                word &= self.sets.predicted(here.tables, start.head, block);
            }
            begun |= word != 0;
            if word != 0 && (start.needs == END || here.lookahead.contains(start.needs as usize)) {
                self.front
                    .add(here, start.state, Origins::word(block, &word));
            }
        }
        begun
    }

    /// The cheap tests come first: most constituents fail them.
    #[inline]
    fn begins_chain(&self, tables: &Tables, waiting: &[Entry], child: Constituent) -> bool {
        matches!(waiting, [entry] if tables.state(entry.state + 1).closing)
            && tables.is_nonterminal(child.0)
            && self.sets.sole_parent(tables, child).is_some()
    }

    /// Leo's shortcut: of a chain of constituents that each finish only the next, adds the last.
    fn take_shortcut(&mut self, here: &Here, bottom: Constituent) {
        let mut climbed = SmallVec::<[Constituent; 8]>::new();
        let mut top = bottom;
        loop {
            if let Some(&known) = self.tops.get(&top) {
                top = known;
                break;
            }
            let Some((state, origin)) = self.sets.sole_parent(here.tables, top) else {
                break;
            };
            // Links within one position are no more than the grammar has, and are not worth keeping.
            climbed.extend((origin != top.1).then_some(top));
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
        let (states, sets) = (&here.tables.states, &mut self.sets);
        let mut accepted = false;
        self.front
            .rows
            .drain(|slot, origins| match states.get(slot as usize) {
                Some(state) if state.next == END => sets.push_finished(state.head, slot, origins),
                Some(state) => sets.push_waiting(state.next, slot, origins),
                None => {
                    let head = slot - states.len() as u32;
                    accepted |= head == START && origins.contains(0);
                    if here.mode.record {
                        sets.push_finished(head, END, origins);
                    }
                }
            });
        sets.close();
        accepted
    }
}
