//! The substitution graph of the first few samples.

use std::hint::black_box;
use std::ops::{ControlFlow, Range};

use super::contexts::Contexts;
use super::limits;
use super::substrings::Substrings;
use super::text::{GAP, Side, Span, Text, Token};
use crate::model::{Components, Control, Piece, Result};

/// Positions are merged this many at a time.
const BATCH: u32 = 256;

/// A component, as a key that a large one keeps while it grows: its label if it has several
/// members, and else its only piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(u32);

impl Class {
    const SHARED: u32 = 1 << 31;

    /// Whether it has several members, so that one can be put for another.
    #[inline]
    pub fn is_shared(self) -> bool {
        self.0 & Self::SHARED != 0
    }

    /// Its [`Components::label`].
    #[inline]
    pub fn label(self) -> Option<u32> {
        self.0.checked_sub(Self::SHARED)
    }
}

/// The pieces and contexts of all samples, and the components of those that have been read.
pub struct Graph {
    pub text: Text,
    pub substrings: Substrings,
    pub contexts: Contexts,
    pub components: Components,
    /// For each side, the tokens that stand at that end of members of one component.
    borders: [Components; 2],
    /// How often each token has been read.
    frequencies: Vec<u32>,
    read: usize,
}

impl Graph {
    pub fn new(text: Text, control: &Control) -> Result<Self> {
        // Substrings go first: they refuse an input that is too large before more is spent on it.
        let substrings = Substrings::new(&text, control)?;
        let contexts = Contexts::new(&text, control)?;
        Ok(Self {
            frequencies: vec![0; text.debuts().len()],
            text,
            substrings,
            contexts,
            components: Components::default(),
            borders: Default::default(),
            read: 0,
        })
    }

    /// The number of samples that have been read.
    pub fn read(&self) -> usize {
        self.read
    }

    /// The first position that has not been read.
    #[inline]
    pub fn horizon(&self) -> u32 {
        self.text.length_after(self.read)
    }

    pub fn piece_count(&self) -> u32 {
        self.substrings.count_before(self.horizon())
    }

    /// The number of distinct tokens that have been read.
    pub fn token_count(&self) -> u32 {
        let horizon = self.horizon();
        self.text.debuts().partition_point(|&debut| debut < horizon) as u32
    }

    /// The first sample that is not empty. Its component is the start.
    pub fn start(&self) -> Option<Span> {
        (self.text.originals().next()).filter(|span| span.start < self.horizon())
    }

    /// Moves to the graph of the first `read` samples. On failure it is that of some other number.
    pub fn seek(&mut self, read: usize, control: &Control) -> Result<()> {
        while self.read < read {
            control.reach(self.read)?;
            let enough = self.horizon() + BATCH;
            let full = (self.read + 1..read).find(|&n| self.text.length_after(n) >= enough);
            let next = full.unwrap_or(read);
            if let Err(error) = self.merge_up_to(next, control) {
                self.roll_back(self.read);
                return Err(error);
            }
            self.count_tokens(self.read..next, 1);
            self.read = next;
        }
        // In parts, so that a long way back can be cancelled.
        while self.read > read {
            control.check()?;
            self.roll_back(read.max(self.read.saturating_sub(16)));
        }
        Ok(())
    }

    fn roll_back(&mut self, read: usize) {
        self.components.roll_back(read);
        self.borders.iter_mut().for_each(|b| b.roll_back(read));
        self.count_tokens(read..self.read, -1);
        self.read = read;
    }

    fn count_tokens(&mut self, samples: Range<usize>, change: i32) {
        let [from, to] = [samples.start, samples.end].map(|read| self.text.length_after(read));
        for &token in self.text.slice(Span::between(from, to)) {
            if let Some(frequency) = self.frequencies.get_mut(token as usize) {
                *frequency = frequency.wrapping_add_signed(change);
            }
        }
    }

    /// A lower bound on the occurrences of a token's class.
    pub fn weight(&self, token: Token) -> u32 {
        self.frequencies[token as usize] + self.size(self.class(self.debut(token))) as u32 - 1
    }

    /// The number of members of a class.
    #[inline]
    pub fn size(&self, class: Class) -> usize {
        (class.label()).map_or(1, |label| self.components.labelled(label).len())
    }

    /// Joins the pieces of each context that the next samples share with earlier ones.
    ///
    /// In a large text nearly every look-up misses the cache. So each kind is done for a batch of
    /// positions at once, where the look-ups are independent and the processor overlaps them.
    /// The reads in `black_box` only fetch what the joins will need.
    fn merge_up_to(&mut self, read: usize, control: &Control) -> Result<()> {
        let (mut sample, end) = (self.read, self.text.length_after(read));
        let mut holes = Vec::new();
        for from in (self.horizon()..end).step_by(BATCH as usize) {
            control.check()?;
            holes.clear();
            (self.contexts).list_shared(from..end.min(from + BATCH), &mut holes);
            let pieces = self.substrings.pieces(holes.as_flattened());
            self.components.prefetch(&pieces);
            let ends = |hole: Span| self.text.at(hole.start) ^ self.text.at(hole.end() - 1);
            black_box(holes.iter().fold(0, |all, pair| all ^ ends(pair[0])));
            for (&holes, pieces) in holes.iter().zip(pieces.chunks_exact(2)) {
                while self.text.length_after(sample + 1) <= holes[1].start {
                    sample += 1;
                }
                self.join(sample, holes, [pieces[0], pieces[1]]);
            }
            if self.components.memory() as u64 > limits::COMPONENT_MEMORY {
                return Err(limits::too_many_merges(sample));
            }
        }
        Ok(())
    }

    #[inline]
    fn join(&mut self, sample: usize, holes: [Span; 2], pieces: [Piece; 2]) {
        let (text, substrings) = (&self.text, &self.substrings);
        let is_older = |a: Piece, b: Piece| {
            let first_new = Piece(substrings.count_before(text.length_after(sample)));
            match (a < first_new) == (b < first_new) && a.0.abs_diff(b.0) < text.most_pieces() {
                true => age(text, substrings, a) < age(text, substrings, b),
                false => a < b,
            }
        };
        if self.components.join_by(sample as u32, pieces, is_older) {
            for (border, side) in self.borders.iter_mut().zip([Side::Left, Side::Right]) {
                let tokens = holes.map(|hole| Piece(text.at(hole.outermost(side))));
                border.join(sample as u32, tokens);
            }
        }
    }

    /// The piece that has these tokens, if it has been read.
    pub fn find(&self, tokens: &[Token]) -> Option<Piece> {
        let found = (self.substrings).longest_prefix(&self.text, tokens, self.horizon());
        (found.len > 0 && found.len as usize == tokens.len()).then(|| self.substrings.piece(found))
    }

    /// A key that sorts pieces by age.
    pub fn age(&self, piece: Piece) -> impl Ord + use<> {
        age(&self.text, &self.substrings, piece)
    }

    /// The numbers of the pieces that came with the same sample as this one, and its index.
    pub fn siblings(&self, piece: Piece) -> (Range<u32>, usize) {
        let index = self.text.sample_at(self.substrings.span(piece).start);
        let sample = self.text.samples()[index];
        let [from, to] = [sample.start, sample.end()].map(|at| self.substrings.count_before(at));
        (from..to, index)
    }

    /// The components whose oldest member came with this sample, oldest first.
    pub fn components_from(&self, sample: Span) -> Vec<Piece> {
        let mut found = Vec::new();
        for position in sample.start..sample.end() {
            let numbers = self.substrings.count_before(position)..;
            for (len, number) in self.substrings.new_lengths(position).zip(numbers) {
                if self.components.component(Piece(number)) == Piece(number) {
                    found.push((len % sample.len, Piece(number)));
                }
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, piece)| piece).collect()
    }

    /// The oldest `limit` members of a piece's component, oldest first.
    pub fn members(&self, piece: Piece, limit: usize) -> Vec<Piece> {
        let mut members = self.components.members(&piece).to_vec();
        if limit < members.len() {
            // Numbers tell the age except within one sample.
            let (_, &mut last, _) = members.select_nth_unstable(limit);
            let end = self.siblings(last).0.end;
            members.retain(|member| member.0 < end);
        }
        members.sort_by_cached_key(|&member| self.age(member));
        members.truncate(limit);
        members
    }

    #[inline]
    pub fn class_of(&self, piece: Piece) -> Class {
        let label = self.components.label(piece);
        Class(label.map_or(piece.0, |label| label | Class::SHARED))
    }

    #[inline]
    pub fn class(&self, span: Span) -> Class {
        self.class_of(self.substrings.piece(span))
    }

    /// The oldest member of a span's component.
    #[inline]
    pub fn component(&self, span: Span) -> Piece {
        self.components.component(self.substrings.piece(span))
    }

    /// Where a token first stands.
    #[inline]
    pub fn debut(&self, token: Token) -> Span {
        let start = self.text.debuts()[token as usize];
        Span { start, len: 1 }
    }

    /// A token that stands for all that may replace this one at that end of a derived string.
    #[inline]
    pub fn border(&self, side: Side, token: Token) -> Token {
        self.borders[side as usize].component(Piece(token)).0
    }

    /// Where each member of a span's component first stands.
    pub fn member_spans(&self, span: Span) -> impl ExactSizeIterator<Item = Span> {
        let piece = self.substrings.piece(span);
        let label = self.components.label(piece);
        let members = label.map_or(&[][..], |label| self.components.labelled(label));
        (0..members.len().max(1)).map(move |nth| match members.get(nth) {
            Some(&member) => self.substrings.span(member),
            None => self.substrings.first(span),
        })
    }

    /// Appends up to `limit` occurrences of members of a span's component, and tells whether
    /// those are all.
    pub fn occurrences(&self, span: Span, limit: usize, found: &mut Vec<Span>) -> bool {
        let (full, horizon) = (found.len().saturating_add(limit), self.horizon());
        let mut push = |occurrence| {
            if found.len() == full {
                return ControlFlow::Break(());
            }
            found.push(occurrence);
            ControlFlow::Continue(())
        };
        let visit = |member| self.substrings.visit(member, horizon, &mut push);
        self.member_spans(span).try_for_each(visit).is_continue()
    }

    /// The spans that touch `edge` on this side, shortest first.
    #[inline]
    pub fn spans_beside(&self, edge: u32, side: Side) -> impl Iterator<Item = Span> {
        (1..).map_while(move |len| {
            let (start, outermost) = match side {
                Side::Left => (edge - len, edge - len),
                Side::Right => (edge, edge + len - 1),
            };
            (self.text.at(outermost) != GAP).then_some(Span { start, len })
        })
    }
}

/// By sample, then the whole sample first, then by length, then from left to right.
fn age(text: &Text, substrings: &Substrings, piece: Piece) -> (u32, u32, u32) {
    let span = substrings.span(piece);
    let sample_end = span.start + substrings.rest(span.start);
    let is_whole = span.end() == sample_end && text.at(span.start - 1) == GAP;
    (sample_end, if is_whole { 0 } else { span.len }, span.start)
}
