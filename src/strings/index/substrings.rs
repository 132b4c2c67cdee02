//! Numbering the distinct substrings without storing one.
//!
//! Each position starts a string that runs to the end of its sample, and a substring is a prefix
//! of one. The prefixes that are new at a position take consecutive numbers.

use std::ops::{ControlFlow, Range};

use super::forest::{Adoption, Forest, Link, Linker, unlinked};
use super::limits;
use super::text::{GAP, Span, Text, Token};
use crate::grammar::Lists;
use crate::model::{Control, Piece, Result};

/// The position of every so-manieth piece is kept, to shorten the search for the others.
const STRIDE: usize = 128;

/// The distinct substrings of a text.
pub struct Substrings {
    forest: Forest,
    /// For each position, the number of pieces that start earlier.
    before: Vec<u32>,
    milestones: Vec<u32>,
}

impl Substrings {
    pub fn new(text: &Text, control: &Control) -> Result<Self> {
        let links = link_positions(text, control)?;
        let (mut before, mut milestones) = (Vec::with_capacity(links.len() + 1), Vec::new());
        let mut count = 0;
        for (position, link) in (0..).zip(&links) {
            before.push(count);
            count += u32::from(link.len - link.seen);
            milestones.resize((count as usize).div_ceil(STRIDE), position);
        }
        before.push(count);
        milestones.push(text.len() - 1);
        Ok(Self {
            forest: Forest::new(links),
            before,
            milestones,
        })
    }

    /// The number of pieces that first start before a position.
    pub fn count_before(&self, position: u32) -> u32 {
        self.before[position as usize]
    }

    /// The number of tokens from a position to the end of its sample.
    #[inline]
    pub fn rest(&self, position: u32) -> u32 {
        self.forest.link(position).len.into()
    }

    /// The lengths of the pieces that first start at a position.
    pub fn new_lengths(&self, position: u32) -> Range<u32> {
        let link = self.forest.link(position);
        u32::from(link.seen) + 1..u32::from(link.len) + 1
    }

    /// The first span that has these tokens.
    #[inline]
    pub fn first(&self, span: Span) -> Span {
        let start = self.forest.first(span.start, span.len);
        Span { start, ..span }
    }

    #[inline]
    pub fn piece(&self, span: Span) -> Piece {
        let start = self.forest.first(span.start, span.len);
        let seen = u32::from(self.forest.link(start).seen);
        Piece(self.before[start as usize] + (span.len - seen - 1))
    }

    /// The [`piece`](Self::piece) of each span. They climb the forest side by side, so that their
    /// look-ups overlap.
    pub fn pieces(&self, spans: &[Span]) -> Vec<Piece> {
        let mut spans = spans.to_vec();
        // Those that still climb are kept at the front, with no branch on what was just read.
        let mut climbing = Vec::from_iter(0..spans.len());
        while !climbing.is_empty() {
            let mut kept = 0;
            for nth in 0..climbing.len() {
                let span = &mut spans[climbing[nth]];
                let link = self.forest.link(span.start);
                let is_seen = span.len <= link.seen.into();
                span.start = std::hint::select_unpredictable(is_seen, link.parent, span.start);
                climbing[kept] = climbing[nth];
                kept += usize::from(is_seen);
            }
            climbing.truncate(kept);
        }
        spans.into_iter().map(|span| self.piece(span)).collect()
    }

    /// The pieces that are prefixes of a span, with their lengths, longest first.
    #[inline]
    pub fn prefixes(&self, mut span: Span) -> impl Iterator<Item = (u32, Piece)> {
        (1..=span.len).rev().map(move |len| {
            span = self.first(Span { len, ..span });
            (len, self.piece(span))
        })
    }

    /// Where a piece first stands.
    pub fn span(&self, piece: Piece) -> Span {
        let milestone = piece.0 as usize / STRIDE;
        let (from, to) = (self.milestones[milestone], self.milestones[milestone + 1]);
        let candidates = &self.before[from as usize + 1..=to as usize];
        let start = from + candidates.partition_point(|&count| count <= piece.0) as u32;
        let len = self.new_lengths(start).start + piece.0 - self.count_before(start);
        Span { start, len }
    }

    /// Visits the occurrences before `horizon` of the piece that first stands at `first`.
    pub fn visit<B>(
        &self,
        first: Span,
        horizon: u32,
        mut visit: impl FnMut(Span) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut visit = |start| visit(Span { start, ..first });
        (self.forest).visit(first.start, first.len, horizon, &mut visit)
    }

    /// The occurrences of [`visit`](Self::visit), earliest first.
    pub fn occurrences(&self, first: Span, horizon: u32) -> impl Iterator<Item = Span> {
        let starts = self.forest.by_age(first.start, first.len, horizon);
        starts.map(move |start| Span { start, ..first })
    }

    /// The longest run of tokens from `position` on that stands before `horizon`, and where.
    pub fn longest_known(&self, position: u32, horizon: u32) -> Span {
        let (mut start, mut len) = (position, self.rest(position));
        while start >= horizon && len > 0 {
            let link = self.forest.link(start);
            (start, len) = (link.parent, link.seen.into());
        }
        Span { start, len }
    }

    /// Like [`longest_known`](Self::longest_known), for tokens that are not part of the text.
    pub fn longest_prefix(&self, text: &Text, tokens: &[Token], horizon: u32) -> Span {
        let mut found = Span::default();
        for &token in tokens.iter().take_while(|&&token| token != GAP) {
            let Span { start, len } = found;
            let next = if len == 0 {
                Some(text.debuts()[token as usize]).filter(|&debut| debut < horizon)
            } else {
                let children = self.forest.children(start, len, horizon);
                let mut candidates = std::iter::once(start).chain(children);
                candidates.find(|&start| text.at(start + len) == token)
            };
            let Some(start) = next else { break };
            found = Span::between(start, start + len + 1);
        }
        found
    }
}

fn link_positions(text: &Text, control: &Control) -> Result<Vec<Link>> {
    let mut links = unlinked(text);
    let count = text.originals().map(|sample| sample.len as usize).sum();
    control.begin("indexing samples", count);
    let by_token = Lists::gather(text.debuts().len(), || {
        let tokens = (0..text.len()).map(|position| (text.at(position), position));
        tokens.filter(|&(token, _)| token != GAP)
    });
    let (mut linker, mut count, mut done) = (Linker::default(), 0, 0);
    // The count is checked as it grows, so that far too many substrings are refused early.
    let mut adopt = |found: &[Adoption]| {
        for &(position, parent, seen) in found {
            let link = &mut links[position as usize];
            (link.parent, link.seen) = (parent, seen);
            count += u64::from(link.len - seen);
        }
        if count > limits::SUBSTRINGS {
            return Err(limits::too_many_substrings());
        }
        done += found.len();
        control.reach(done)
    };
    for (token, &debut) in (0..).zip(text.debuts()) {
        adopt(&[(debut, 0, 0)])?;
        let positions = by_token[token].iter().copied();
        linker.run(
            positions,
            |position, depth| text.at(position + depth),
            &mut adopt,
        )?;
    }
    Ok(links)
}
