//! What is proved of a sentence so far, and why.

use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::{Memory, State};
use super::sentence::Sentence;
use crate::model::{Control, Piece, Result};
use crate::strings::index::graph::{Class, Graph};
use crate::strings::index::text::{Side, Span};

/// Ends a linked list.
const NONE: u32 = u32::MAX;

/// A class derives the part `from..to` of the sentence.
#[derive(Clone, Copy)]
pub struct Item {
    pub class: Class,
    /// Any member of the class.
    pub member: Piece,
    pub from: u32,
    pub to: u32,
    pub reason: Reason,
    /// For each side, the previous item of this class with that end at the same place.
    previous: [u32; 2],
}

/// Why an [`Item`] holds.
#[derive(Clone, Copy)]
pub enum Reason {
    /// The part is this member, token for token.
    Literal(Span),
    /// A remembered rule, whose body is this prefix.
    Remembered(u32),
    /// This member, cut into the parts that start at this index of [`Chart::parts`].
    Aligned(Span, u32),
}

/// A run of a member, and the item that has its class.
#[derive(Clone, Copy)]
pub struct Part {
    pub item: u32,
    pub len: u32,
}

/// The start of a remembered body derives `from..` the end of `item`.
#[derive(Clone, Copy)]
struct Prefix {
    state: State,
    from: u32,
    item: u32,
    shorter: u32,
}

/// A chart, kept from one sentence to the next for its memory.
#[derive(Default)]
pub struct Chart {
    pub items: Vec<Item>,
    pub parts: Vec<Part>,
    /// For each side, the latest item of each class with that end at each place.
    latest: [FxHashMap<(Class, u32), u32>; 2],
    prefixes: Vec<Prefix>,
    known_prefixes: FxHashSet<(State, u32, u32)>,
    /// For each place, the items that start there and the prefixes that end there.
    meeting: Vec<(Vec<u32>, Vec<u32>)>,
    /// How many items and prefixes have met their neighbours.
    done: (usize, usize),
}

impl Chart {
    /// Starts again from the tokens of a sentence.
    pub fn reset(&mut self, sentence: &Sentence) {
        // Clearing a table costs its capacity, which one hard sentence can make large.
        if self.items.len() + self.prefixes.len() > 500 {
            *self = Self::default();
        }
        self.items.clear();
        self.parts.clear();
        self.latest.iter_mut().for_each(FxHashMap::clear);
        self.prefixes.clear();
        self.known_prefixes.clear();
        self.done = (0, 0);
        let places = sentence.words.len() + 1;
        (self.meeting).resize_with(places.max(self.meeting.len()), Default::default);
        for (items, prefixes) in &mut self.meeting[..places] {
            items.clear();
            prefixes.clear();
        }
        for (at, word) in (0..).zip(&sentence.words) {
            let span = sentence.graph.debut(word.token);
            let member = sentence.graph.substrings.piece(span);
            self.add(word.class, member, at, at + 1, Reason::Literal(span));
        }
    }

    /// The items of a class that have this end at `place`, with their numbers.
    #[inline]
    pub fn with_end(&self, class: Class, end: Side, place: u32) -> impl Iterator<Item = u32> {
        let latest = self.latest[end as usize].get(&(class, place)).copied();
        std::iter::successors(latest, move |&item| {
            Some(self.items[item as usize].previous[end as usize]).filter(|&item| item != NONE)
        })
    }

    pub fn find(&self, class: Class, from: u32, to: u32) -> Option<u32> {
        (self.with_end(class, Side::Left, from)).find(|&item| self.items[item as usize].to == to)
    }

    /// Adds an item, unless it is known.
    pub fn add(&mut self, class: Class, member: Piece, from: u32, to: u32, reason: Reason) {
        if self.find(class, from, to).is_some() {
            return;
        }
        let (number, [lefts, rights]) = (self.items.len() as u32, &mut self.latest);
        let previous = [(lefts, from), (rights, to)]
            .map(|(latest, place)| latest.insert((class, place), number).unwrap_or(NONE));
        self.items.push(Item {
            class,
            member,
            from,
            to,
            reason,
            previous,
        });
    }

    /// Adds all that follows by the remembered rules.
    pub fn close(&mut self, graph: &Graph, memory: &Memory, control: &Control) -> Result<()> {
        loop {
            control.check()?;
            if let Some(&prefix) = self.prefixes.get(self.done.1) {
                let number = self.done.1 as u32;
                self.done.1 += 1;
                let to = self.items[prefix.item as usize].to;
                for head in memory.heads(prefix.state) {
                    let reason = Reason::Remembered(number);
                    self.add(graph.class_of(head), head, prefix.from, to, reason);
                }
                self.meeting[to as usize].1.push(number);
                for nth in 0..self.meeting[to as usize].0.len() {
                    self.extend(memory, number, self.meeting[to as usize].0[nth]);
                }
            } else if let Some(&Item { from, .. }) = self.items.get(self.done.0) {
                let number = self.done.0 as u32;
                self.done.0 += 1;
                self.meeting[from as usize].0.push(number);
                self.extend(memory, NONE, number);
                for nth in 0..self.meeting[from as usize].1.len() {
                    self.extend(memory, self.meeting[from as usize].1[nth], number);
                }
            } else {
                return Ok(());
            }
        }
    }

    #[inline]
    fn extend(&mut self, memory: &Memory, shorter: u32, item: u32) {
        let next = &self.items[item as usize];
        let (state, from) = (self.prefixes.get(shorter as usize))
            .map_or((State::default(), next.from), |p| (p.state, p.from));
        if let Some(state) = memory.next(state, next.class)
            && (shorter == NONE || self.known_prefixes.insert((state, from, next.to)))
        {
            self.prefixes.push(Prefix {
                state,
                from,
                item,
                shorter,
            });
        }
    }

    /// The parts of an aligned member, from left to right.
    pub fn parts_of(&self, member: Span, first: u32) -> impl Iterator<Item = Part> {
        let mut rest = member.len;
        self.parts[first as usize..].iter().map_while(move |&part| {
            rest = rest.checked_sub(part.len)?;
            Some(part)
        })
    }

    /// An item, and all that it rests on.
    pub fn proof(&self, item: u32) -> impl Iterator<Item = &Item> {
        let mut waiting = vec![item];
        std::iter::from_fn(move || {
            let item = &self.items[waiting.pop()? as usize];
            match item.reason {
                Reason::Literal(_) => {}
                Reason::Remembered(mut number) => {
                    while let Some(prefix) = self.prefixes.get(number as usize) {
                        waiting.push(prefix.item);
                        number = prefix.shorter;
                    }
                }
                Reason::Aligned(member, first) => {
                    waiting.extend(self.parts_of(member, first).map(|part| part.item));
                }
            }
            Some(item)
        })
    }
}
