//! The search for a derivation, from the bottom up.
//!
//! A class derives a string if one of its members can be cut into tokens and shared pieces whose
//! classes derive the parts of that string. So from an item, go to each occurrence of its class
//! and walk outwards through the text, for as long as the chart has items to match. Every shared
//! piece that the walk covers is a new item.
//!
//! That finds each rule from the last of its shared parts to enter the chart. A rule with no
//! shared part derives only its own tokens, and is found by looking them up.

use super::chart::{Chart, Part, Reason};
use super::memory::Memory;
use super::sentence::{Claim, Sentence};
use super::walk::{Reach, Walk};
use crate::model::{Control, Result};
use crate::strings::index::text::{Side, Span};

/// An item over tokens that large classes already cover is tried this many times less.
const COVERED: usize = 16;

/// How a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// This item is the whole sentence, from the start.
    Proved(u32),
    /// Every occurrence that matters was tried.
    Exhausted,
    /// Some were not.
    Undecided,
}

/// How far an item has been tried.
#[derive(Clone, Copy, Default)]
struct Effort {
    /// The number of occurrences, or the most there is if they were all.
    occurrences: usize,
    /// The number of items of large classes at that time.
    large_items: usize,
}

/// Searches for a derivation of one sentence.
pub struct Search<'a> {
    sentence: &'a Sentence<'a>,
    memory: &'a Memory,
    control: &'a Control,
    chart: &'a mut Chart,
    efforts: Vec<Effort>,
    /// For each token, the size of the largest class that has an item over it.
    cover: Vec<usize>,
    large_items: usize,
    walks: [Walk; 2],
}

impl<'a> Search<'a> {
    pub fn new(
        sentence: &'a Sentence<'a>,
        memory: &'a Memory,
        chart: &'a mut Chart,
        control: &'a Control,
    ) -> Self {
        chart.reset(sentence);
        Self {
            sentence,
            memory,
            control,
            chart,
            efforts: Vec::new(),
            cover: Vec::new(),
            large_items: 0,
            walks: Default::default(),
        }
    }

    /// Applies the remembered rules, and returns the item that proves the sentence, if any.
    pub fn recall(&mut self) -> Result<Option<u32>> {
        let Sentence { graph, start, .. } = *self.sentence;
        self.chart.close(graph, self.memory, self.control)?;
        Ok(self.chart.find(graph.class(start), 0, self.sentence.len()))
    }

    /// The work done so far.
    pub fn steps(&self) -> usize {
        self.walks.iter().map(|walk| walk.work).sum()
    }

    /// Checks the claims, then searches from up to `limit` occurrences of each class.
    pub fn run(&mut self, claims: &[Claim], limit: usize) -> Result<Outcome> {
        if self.cover.is_empty() {
            self.cover = vec![0; self.sentence.words.len()];
            self.add_literals()?;
        }
        claims.iter().try_for_each(|&claim| self.check(claim))?;
        loop {
            if let Some(item) = self.recall()? {
                return Ok(Outcome::Proved(item));
            }
            let items = &self.chart.items;
            let mut order = Vec::from_iter(0..items.len());
            order.sort_by_cached_key(|&item| self.sentence.graph.size(items[item].class));
            for &item in &order {
                if self.expand(item, limit)?
                    && let Some(item) = self.recall()?
                {
                    return Ok(Outcome::Proved(item));
                }
            }
            if self.chart.items.len() == order.len() {
                let mut items = self.chart.items.iter().zip(&self.efforts);
                let is_open = items.any(|(item, effort)| {
                    item.class.is_shared() && effort.occurrences < usize::MAX
                });
                return Ok(if is_open {
                    Outcome::Undecided
                } else {
                    Outcome::Exhausted
                });
            }
        }
    }

    /// Adds an item for each part of the sentence that is a shared piece.
    fn add_literals(&mut self) -> Result<()> {
        let graph = self.sentence.graph;
        for (from, word) in (0..).zip(&self.sentence.words) {
            self.control.check()?;
            for (len, piece) in graph.substrings.prefixes(word.known) {
                let (class, member) = (graph.class_of(piece), word.known.split(len).0);
                if class.is_shared() || len == self.sentence.len() {
                    (self.chart).add(class, piece, from, from + len, Reason::Literal(member));
                }
            }
        }
        Ok(())
    }

    /// Adds the item of a claim if the chart bears it out.
    fn check(&mut self, Claim { member, from, to }: Claim) -> Result<()> {
        let graph = self.sentence.graph;
        let class = graph.class(member);
        self.chart.close(graph, self.memory, self.control)?;
        if !class.is_shared() || self.chart.find(class, from, to).is_some() {
            return Ok(());
        }
        let [goal, origin] =
            [(member.start, from), (member.end(), to)].map(|(edge, place)| Reach { edge, place });
        let walk = &mut self.walks[0];
        walk.run(
            (self.sentence, self.chart),
            origin,
            Side::Left,
            self.control,
        )?;
        if let Some(reach) = walk.reaches().iter().position(|&reach| reach == goal) {
            let reason = Reason::Aligned(member, self.chart.parts.len() as u32);
            self.chart.parts.extend(walk.parts(reach));
            (self.chart).add(class, graph.substrings.piece(member), from, to, reason);
        }
        Ok(())
    }

    /// Tries the occurrences of an item's class, if that may give more than it did before, and
    /// tells whether it added an item.
    fn expand(&mut self, number: usize, limit: usize) -> Result<bool> {
        let (graph, few) = (self.sentence.graph, (limit / COVERED).max(2));
        for item in &self.chart.items[self.efforts.len()..] {
            let size = graph.size(item.class);
            let tokens = &mut self.cover[item.from as usize..item.to as usize];
            tokens
                .iter_mut()
                .for_each(|cover| *cover = size.max(*cover));
            self.large_items += usize::from(size >= few);
            self.efforts.push(Effort::default());
        }
        // A derivation must cover every token, so the effort goes to the worst covered.
        let item = self.chart.items[number];
        let tokens = &self.cover[item.from as usize..item.to as usize];
        let limit = if tokens.iter().any(|&cover| cover <= limit) {
            limit
        } else {
            few
        };
        // An item that is too large to be tried in full is best met from its neighbours again.
        let effort = &mut self.efforts[number];
        if effort.occurrences >= limit && effort.large_items == self.large_items {
            return Ok(false);
        }
        let mut occurrences = Vec::new();
        let is_all = graph.occurrences(graph.substrings.span(item.member), limit, &mut occurrences);
        *effort = Effort {
            occurrences: (effort.occurrences).max(if is_all { usize::MAX } else { limit }),
            large_items: self.large_items,
        };
        let before = self.chart.items.len();
        for occurrence in occurrences {
            self.grow(number as u32, occurrence)?;
        }
        Ok(self.chart.items.len() > before)
    }

    /// Adds the items of the shared pieces around one occurrence of an item's class.
    fn grow(&mut self, item: u32, occurrence: Span) -> Result<()> {
        let (graph, own) = (self.sentence.graph, self.chart.items[item as usize]);
        let [lefts, rights] = &mut self.walks;
        let sides = [
            (&mut *lefts, Side::Left, occurrence.start, own.from),
            (&mut *rights, Side::Right, occurrence.end(), own.to),
        ];
        for (walk, side, edge, place) in sides {
            let origin = Reach { edge, place };
            walk.run((self.sentence, self.chart), origin, side, self.control)?;
        }
        for (l, left) in lefts.reaches().iter().enumerate() {
            self.control.check()?;
            for (r, right) in rights
                .reaches()
                .iter()
                .enumerate()
                .skip(usize::from(l == 0))
            {
                let member = Span::between(left.edge, right.edge);
                let piece = graph.substrings.piece(member);
                let class = graph.class_of(piece);
                if !class.is_shared() || self.chart.find(class, left.place, right.place).is_some() {
                    continue;
                }
                let (parts, len) = (&mut self.chart.parts, occurrence.len);
                let reason = Reason::Aligned(member, parts.len() as u32);
                parts.extend(lefts.parts(l).chain([Part { item, len }]));
                let middle = parts.len();
                parts.extend(rights.parts(r));
                parts[middle..].reverse();
                (self.chart).add(class, piece, left.place, right.place, reason);
            }
        }
        Ok(())
    }
}
