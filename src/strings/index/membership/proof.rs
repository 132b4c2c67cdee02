//! The search for a derivation, from the bottom up.
//!
//! A class derives a string if one of its members can be cut into tokens and shared pieces whose
//! classes derive the parts of that string. So from an item, go to each occurrence of its class
//! and walk outwards through the text, for as long as the chart has items to match. Every shared
//! piece that the walk covers is a new item.

use rustc_hash::FxHashSet;

use super::chart::{Chart, Part, Reason};
use super::sentence::Sentence;
use super::trie::Trie;
use crate::model::{Control, Result};
use crate::strings::index::graph::Side;
use crate::strings::index::text::Span;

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

/// How far a walk has come in the text and in the sentence, and its last step.
#[derive(Clone, Copy)]
struct Reach {
    edge: u32,
    place: u32,
    shorter: usize,
    part: Part,
}

pub struct Search<'a> {
    sentence: &'a Sentence<'a>,
    trie: &'a Trie,
    control: &'a Control,
    chart: &'a mut Chart,
    has_literals: bool,
    walks: [Vec<Reach>; 2],
    reached: FxHashSet<(u32, u32)>,
}

impl<'a> Search<'a> {
    pub fn new(
        sentence: &'a Sentence<'a>,
        trie: &'a Trie,
        chart: &'a mut Chart,
        control: &'a Control,
    ) -> Self {
        chart.reset(sentence);
        Self {
            sentence,
            trie,
            control,
            chart,
            has_literals: false,
            walks: Default::default(),
            reached: FxHashSet::default(),
        }
    }

    /// Applies the remembered rules, and returns the item that proves the sentence, if any.
    pub fn recall(&mut self) -> Result<Option<u32>> {
        let Sentence { graph, start, .. } = *self.sentence;
        self.chart.close(graph, self.trie, self.control)?;
        Ok(self.chart.find(graph.class(start), 0, self.sentence.len()))
    }

    /// Searches from up to `limit` occurrences of each class.
    pub fn run(&mut self, limit: usize) -> Result<Outcome> {
        self.add_literals()?;
        let graph = self.sentence.graph;
        let mut occurrences = Vec::new();
        loop {
            if let Some(item) = self.recall()? {
                return Ok(Outcome::Proved(item));
            }
            let (before, mut outcome) = (self.chart.items.len(), Outcome::Exhausted);
            for number in 0..before {
                let item = self.chart.items[number];
                occurrences.clear();
                let member = graph.substrings.span(item.member);
                // A rule with no shared part gives a literal item, so lone tokens are optional.
                if !graph.occurrences(member, limit, &mut occurrences) && item.class.is_shared() {
                    outcome = Outcome::Undecided;
                }
                let known = self.chart.items.len();
                for &occurrence in &occurrences {
                    self.grow(number as u32, occurrence)?;
                }
                if self.chart.items.len() > known
                    && let Some(item) = self.recall()?
                {
                    return Ok(Outcome::Proved(item));
                }
            }
            if self.chart.items.len() == before {
                return Ok(outcome);
            }
        }
    }

    /// Adds an item for each part of the sentence that is a shared piece.
    fn add_literals(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_literals, true) {
            return Ok(());
        }
        let graph = self.sentence.graph;
        for (from, word) in (0..).zip(&self.sentence.words) {
            self.control.check()?;
            for (len, piece) in graph.substrings.prefixes(word.known) {
                let (class, reason) = (graph.class_of(piece), word.known.split(len).0);
                if class.is_shared() || len == self.sentence.len() {
                    (self.chart).add(class, piece, from, from + len, Reason::Literal(reason));
                }
            }
        }
        Ok(())
    }

    /// Adds the items of the shared pieces around one occurrence of an item's class.
    fn grow(&mut self, item: u32, occurrence: Span) -> Result<()> {
        let graph = self.sentence.graph;
        self.walk(item, occurrence, Side::Left)?;
        self.walk(item, occurrence, Side::Right)?;
        let [lefts, rights] = &self.walks;
        for (l, left) in lefts.iter().enumerate() {
            self.control.check()?;
            for (r, right) in rights.iter().enumerate().skip(usize::from(l == 0)) {
                let member = Span::between(left.edge, right.edge);
                let piece = graph.substrings.piece(member);
                let class = graph.class_of(piece);
                if !class.is_shared() || self.chart.find(class, left.place, right.place).is_some() {
                    continue;
                }
                let parts = &mut self.chart.parts;
                let first = parts.len();
                parts.extend(steps(lefts, l));
                parts.push(lefts[0].part);
                let middle = parts.len();
                parts.extend(steps(rights, r));
                parts[middle..].reverse();
                let reason = Reason::Aligned(member, first as u32);
                (self.chart).add(class, piece, left.place, right.place, reason);
            }
        }
        Ok(())
    }

    /// Finds how far the text on one side of an occurrence matches the chart beside the item.
    fn walk(&mut self, item: u32, occurrence: Span, side: Side) -> Result<()> {
        let (graph, chart) = (self.sentence.graph, &*self.chart);
        let step = |item: u32, span: Span, shorter| {
            let (found, len) = (&chart.items[item as usize], span.len);
            let (edge, place) = match side {
                Side::Left => (span.start, found.from),
                Side::Right => (span.end(), found.to),
            };
            Reach {
                edge,
                place,
                shorter,
                part: Part { item, len },
            }
        };
        let walk = &mut self.walks[side as usize];
        walk.clear();
        walk.push(step(item, occurrence, 0));
        self.reached.clear();
        let mut done = 0;
        while let Some(&Reach { edge, place, .. }) = walk.get(done) {
            if self.sentence.may_continue(edge, place, side) {
                self.control.check()?;
                for span in graph.spans_beside(edge, side) {
                    let class = graph.class(span);
                    if span.len > 1 && !class.is_shared() {
                        continue;
                    }
                    let items = chart.with_end(class, side.opposite(), place);
                    let next = items.map(|item| step(item, span, done));
                    walk.extend(next.filter(|next| self.reached.insert((next.edge, next.place))));
                }
            }
            done += 1;
        }
        Ok(())
    }
}

/// The parts that lead to one reach of a walk, outermost first, without the occurrence itself.
fn steps(walk: &[Reach], last: usize) -> impl Iterator<Item = Part> {
    let path = std::iter::successors(Some(last), |&at| Some(walk[at].shorter));
    path.take_while(|&at| at > 0).map(|at| walk[at].part)
}
