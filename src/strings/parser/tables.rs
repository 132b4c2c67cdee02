//! What the parser knows of a grammar before it sees a sample.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::alphabet::{Alphabet, Letter};
use crate::grammar::{Lists, Nonterminal, Step};
use crate::model::{Control, Result};
use crate::strings::flat::{Flat, SymbolId};

/// The number of a dotted rule. Moving the dot one symbol on adds 1.
pub type StateId = u32;

pub const START: SymbolId = Nonterminal::START.0;

/// What follows the dot at the end of a body.
pub const END: SymbolId = SymbolId::MAX;

/// The most bits that all lookahead sets take. Past it, letters share sets.
const LOOKAHEAD_BITS: usize = 1 << 29;

/// A symbol that begins more rules than this is a hub: what it can begin is worked out only once.
const HUB_RULES: usize = 2048;

const MANY_NONTERMINALS: usize = 256;

/// A dotted rule.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub head: SymbolId,
    /// The symbol after the dot.
    pub next: SymbolId,
    /// Whether `next` derives the empty string.
    pub skippable: bool,
    /// Whether all that precedes the dot derives the empty string.
    pub opening: bool,
    /// Whether all that follows the dot derives nothing but the empty string.
    pub closing: bool,
}

/// A rule that a symbol can begin, with the dot after that symbol.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub head: SymbolId,
    pub state: StateId,
    /// The symbol that must come next; [`END`] if there is none, or it can be skipped.
    pub needs: SymbolId,
}

#[derive(Debug)]
pub struct Tables {
    pub alphabet: Alphabet,
    pub nonterminals: usize,
    pub states: Vec<State>,
    pub nullable: Vec<bool>,
    /// For each symbol, the rules that it can begin; first those that it may finish too.
    pub starts: Lists<Start>,
    /// For each nonterminal, the nonterminals that can begin its rules.
    pub corners: Lists<SymbolId>,
    /// For each nonterminal, the last states of its rules that derive the empty string.
    pub empty_rules: Lists<StateId>,
    /// Each rule's last state, in order.
    rules: Vec<(StateId, Step)>,
    lookaheads: Vec<OnceLock<FixedBitSet>>,
    hubs: FxHashMap<SymbolId, OnceLock<FixedBitSet>>,
}

impl Tables {
    pub fn new(flat: Flat, control: &Control) -> Result<Self> {
        let (nonterminals, symbols) = (flat.nonterminals, flat.symbol_count());
        let (states, rules) = dotted_rules(&flat);
        control.check()?;
        let opening = || (0..).zip(&states).filter(|(_, state)| state.opening);
        let empty_rules = opening().filter(|(_, state)| state.next == END);
        let empty_rules = empty_rules.map(|(id, state)| (state.head, id)).collect();

        let (mut starts, mut corners) = (Vec::new(), Vec::new());
        let mut last_head = vec![END; nonterminals];
        for (id, &State { head, next, .. }) in opening().filter(|(_, state)| state.next != END) {
            let (state, after) = (id + 1, states[id as usize + 1]);
            let needs = if after.skippable { END } else { after.next };
            starts.push((next, Start { head, state, needs }));
            if let Some(last) = last_head.get_mut(next as usize)
                && std::mem::replace(last, head) != head
            {
                corners.push((head, next));
            }
        }
        control.check()?;
        starts.sort_by_key(|(_, start)| start.needs != END);
        let starts = Lists::group(symbols, starts);
        let hubs = (0..symbols as SymbolId).filter(|&symbol| starts[symbol].len() > HUB_RULES);

        control.check()?;
        let nullable = flat.nullable.clone();
        let alphabet = Alphabet::new(flat);
        let sets = alphabet.len().min(LOOKAHEAD_BITS / (symbols + 1)).max(1);
        let mut tables = Self {
            hubs: hubs.map(|hub| (hub, OnceLock::new())).collect(),
            alphabet,
            nonterminals,
            states,
            nullable,
            starts,
            corners: Lists::group(nonterminals, corners),
            empty_rules: Lists::group(nonterminals, empty_rules),
            rules,
            lookaheads: vec![OnceLock::new(); sets],
        };
        tables.mark_closing_states();
        Ok(tables)
    }

    fn mark_closing_states(&mut self) {
        if !self.nullable.contains(&true) {
            return;
        }
        let has_tokens = self.begun_by(0..self.alphabet.len() as Letter);
        for id in (0..self.states.len()).rev() {
            let next = self.states[id].next;
            if next != END && !has_tokens[next as usize] {
                self.states[id].closing = self.states[id + 1].closing;
            }
        }
    }

    /// Whether predicting nonterminals costs more than it saves on one sentence.
    pub fn is_large(&self) -> bool {
        self.nonterminals > MANY_NONTERMINALS
    }

    /// The number of symbols.
    pub fn symbols(&self) -> usize {
        self.nullable.len()
    }

    #[inline]
    pub fn state(&self, id: StateId) -> State {
        self.states[id as usize]
    }

    /// Whether the dot is at the start of its body.
    pub fn is_first(&self, id: StateId) -> bool {
        id == 0 || self.state(id - 1).next == END
    }

    /// The number of terminals that come right before the dot.
    pub fn terminals_before(&self, id: StateId) -> u32 {
        let before = self.states[..id as usize].iter().rev();
        before
            .take_while(|state| state.next != END && !self.is_nonterminal(state.next))
            .count() as u32
    }

    pub fn is_nonterminal(&self, symbol: SymbolId) -> bool {
        (symbol as usize) < self.nonterminals
    }

    /// The rule that a state belongs to.
    pub fn rule(&self, id: StateId) -> Step {
        self.rules[self.rules.partition_point(|&(last, _)| last < id)].1
    }

    /// A set that holds every symbol that can begin with this letter.
    #[inline]
    pub fn lookahead(&self, letter: Letter) -> &FixedBitSet {
        let sets = self.lookaheads.len() as Letter;
        let set = if letter < sets { letter } else { letter % sets };
        self.lookaheads[set as usize].get_or_init(|| {
            self.begun_by((set..self.alphabet.len() as Letter).step_by(sets as usize))
        })
    }

    fn begun_by(&self, letters: impl Iterator<Item = Letter>) -> FixedBitSet {
        let terminals = letters.flat_map(|letter| self.alphabet.terminals(letter));
        self.climb(terminals.copied().collect(), true)
    }

    /// These symbols and all that they can begin.
    fn climb(&self, mut pending: Vec<SymbolId>, use_hubs: bool) -> FixedBitSet {
        let mut begun = FixedBitSet::with_capacity(self.symbols());
        while let Some(symbol) = pending.pop() {
            if begun.put(symbol as usize) {
                continue;
            }
            match self.hubs.get(&symbol).filter(|_| use_hubs) {
                Some(hub) => begun.union_with(hub.get_or_init(|| self.climb(vec![symbol], false))),
                None => {
                    let heads = self.starts[symbol].iter().map(|start| start.head);
                    pending.extend(heads.filter(|&head| !begun.contains(head as usize)));
                }
            }
        }
        begun
    }
}

/// The states of all rules, and each rule's last state.
fn dotted_rules(flat: &Flat) -> (Vec<State>, Vec<(StateId, Step)>) {
    let (mut states, mut rules) = (Vec::new(), Vec::new());
    for (step, body) in flat.iter() {
        let mut opening = true;
        for &next in body.iter().chain([&END]) {
            let skippable = next != END && flat.nullable[next as usize];
            let (head, closing) = (step.head.0, next == END);
            states.push(State {
                head,
                next,
                skippable,
                opening,
                closing,
            });
            opening &= skippable;
        }
        rules.push((states.len() as StateId - 1, step));
    }
    (states, rules)
}
