//! The samples as one array of token numbers.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::limits;
use crate::model::{Control, Result};
use crate::strings::Tokens;

/// A token's number, in order of first appearance.
pub type Token = u32;

/// Stands before and after each sample. It is above every token, and fits in 26 bits.
pub const GAP: Token = (1 << 26) - 1;

/// One end of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A run of positions in the [`Text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    pub fn between(start: u32, end: u32) -> Self {
        let len = end - start;
        Self { start, len }
    }

    pub fn end(self) -> u32 {
        self.start + self.len
    }

    /// The position at one end.
    pub fn outermost(self, side: Side) -> u32 {
        match side {
            Side::Left => self.start,
            Side::Right => self.end() - 1,
        }
    }

    /// The first `len` positions, and the rest.
    pub fn split(self, len: u32) -> (Self, Self) {
        let rest = Self::between(self.start + len, self.end());
        (Self { len, ..self }, rest)
    }
}

/// Each distinct sample once, in order of first appearance, with gaps between them.
pub struct Text {
    tokens: Vec<Token>,
    /// Where each sample stands. A repeated one stands where it first came.
    samples: Vec<Span>,
    /// For each number of samples, the length of the text that they make.
    lengths: Vec<u32>,
    vocabulary: IndexSet<Arc<str>, FxBuildHasher>,
    /// Each token's first position.
    debuts: Vec<u32>,
    longest: u32,
}

impl Text {
    pub fn new(samples: &[String], tokens: Tokens, control: &Control) -> Result<Self> {
        control.begin("splitting samples", samples.len());
        let mut numbers = FxHashMap::<&str, Token>::default();
        let mut vocabulary = IndexSet::default();
        let (mut all, mut ends) = (Vec::new(), vec![0]);
        for (index, sample) in samples.iter().enumerate() {
            control.reach(index)?;
            all.extend(tokens.split(sample).map(|token| {
                let new = || vocabulary.insert_full(token.into()).0 as Token;
                *numbers.entry(token).or_insert_with(new)
            }));
            limits::check_tokens(index, all.len() - ends[index], all.len())?;
            ends.push(all.len());
        }
        let mut text = Self {
            tokens: vec![GAP],
            samples: Vec::with_capacity(samples.len()),
            lengths: vec![1],
            vocabulary,
            debuts: Vec::new(),
            longest: 0,
        };
        let mut spans = FxHashMap::with_capacity_and_hasher(samples.len(), FxBuildHasher);
        for bounds in ends.windows(2) {
            control.check()?;
            let span = match spans.entry(&all[bounds[0]..bounds[1]]) {
                Entry::Occupied(repeat) => *repeat.get(),
                Entry::Vacant(new) => {
                    let span = text.append(new.key());
                    *new.insert(span)
                }
            };
            text.samples.push(span);
            text.lengths.push(text.len());
        }
        Ok(text)
    }

    fn append(&mut self, sample: &[Token]) -> Span {
        let start = self.len();
        for &token in sample {
            if token as usize == self.debuts.len() {
                self.debuts.push(self.len());
            }
            self.tokens.push(token);
        }
        self.tokens.push(GAP);
        self.longest = self.longest.max(sample.len() as u32);
        Span::between(start, self.len() - 1)
    }

    pub fn len(&self) -> u32 {
        self.tokens.len() as u32
    }

    #[inline]
    pub fn at(&self, position: u32) -> Token {
        self.tokens[position as usize]
    }

    #[inline]
    pub fn slice(&self, span: Span) -> &[Token] {
        &self.tokens[span.start as usize..span.end() as usize]
    }

    /// No sample has more substrings than this.
    pub fn most_pieces(&self) -> u32 {
        self.longest * (self.longest + 1) / 2
    }

    /// Where each sample stands.
    pub fn samples(&self) -> &[Span] {
        &self.samples
    }

    /// The length of the text of the first `read` samples.
    pub fn length_after(&self, read: usize) -> u32 {
        self.lengths[read]
    }

    /// Whether the sample at this index repeats no earlier one.
    pub fn is_original(&self, index: usize) -> bool {
        self.lengths[index] < self.lengths[index + 1]
    }

    /// The samples that are not empty and repeat no earlier one.
    pub fn originals(&self) -> impl Iterator<Item = Span> {
        let indices = (0..self.samples.len()).filter(|&index| self.is_original(index));
        let spans = indices.map(|index| self.samples[index]);
        spans.filter(|span| span.len > 0)
    }

    /// The index of the sample that holds a position.
    pub fn sample_at(&self, position: u32) -> usize {
        self.lengths.partition_point(|&length| length <= position) - 1
    }

    /// Each token's first position, in order of tokens and so of positions.
    pub fn debuts(&self) -> &[u32] {
        &self.debuts
    }

    pub fn spelling(&self, token: Token) -> &Arc<str> {
        &self.vocabulary[token as usize]
    }

    pub fn token(&self, spelling: &str) -> Option<Token> {
        Some(self.vocabulary.get_index_of(spelling)? as Token)
    }
}
