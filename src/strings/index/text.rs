//! The samples as one array of token numbers.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::hash_table::{Entry, HashTable};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
        let mut text = Self {
            tokens: vec![GAP],
            samples: Vec::with_capacity(samples.len()),
            lengths: vec![1],
            vocabulary: IndexSet::default(),
            debuts: Vec::new(),
            longest: 0,
        };
        let (mut originals, mut total) = (HashTable::with_capacity(samples.len()), 0);
        for (index, sample) in samples.iter().enumerate() {
            control.reach(index)?;
            let span = text.append(tokens.split(sample));
            total += span.len as usize;
            limits::check_tokens(index, span.len as usize, total)?;
            text.close(span, &mut originals);
        }
        Ok(text)
    }

    fn append<'a>(&mut self, spellings: impl Iterator<Item = &'a str>) -> Span {
        let start = self.len();
        for spelling in spellings {
            let token = self.token(spelling).unwrap_or_else(|| {
                self.debuts.push(self.len());
                self.vocabulary.insert_full(spelling.into()).0 as Token
            });
            self.tokens.push(token);
        }
        Span::between(start, self.len())
    }

    /// Ends the sample that was just appended, or takes it back if it repeats one of `originals`.
    fn close(&mut self, span: Span, originals: &mut HashTable<Span>) {
        let hash = |span: &Span| FxBuildHasher.hash_one(self.slice(*span));
        let is_same = |other: &Span| self.slice(*other) == self.slice(span);
        match originals.entry(hash(&span), is_same, hash) {
            Entry::Occupied(original) => {
                self.tokens.truncate(span.start as usize);
                self.samples.push(*original.get());
            }
            Entry::Vacant(place) => {
                place.insert(span);
                self.tokens.push(GAP);
                self.samples.push(span);
                self.longest = self.longest.max(span.len);
            }
        }
        self.lengths.push(self.len());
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
        self.originals_from(0)
    }

    /// The [`originals`](Self::originals) from this index on.
    pub fn originals_from(&self, first: usize) -> impl Iterator<Item = Span> {
        let indices = (first..self.samples.len()).filter(|&index| self.is_original(index));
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
