//! Cheap tests of where in a sentence a class could stand.

use rustc_hash::FxHashMap;

use super::{Symbol, table};
use crate::strings::index::graph::Class;
use crate::strings::index::membership::parity::Parities;
use crate::strings::index::membership::sentence::Sentence;
use crate::strings::index::text::{Side, Token};

/// A set of places. Those that are 64 apart share a bit, which only makes a test weaker.
pub type Mask = u64;

#[inline]
pub fn bit(place: u32) -> Mask {
    1 << (place % Mask::BITS)
}

pub struct Places<'a> {
    sentence: &'a Sentence<'a>,
    parities: &'a Parities,
    /// The parity of each prefix.
    sums: Vec<u64>,
    weights: Vec<u32>,
    classes: FxHashMap<Class, Mask>,
    borders: [FxHashMap<Token, Mask>; 2],
}

impl<'a> Places<'a> {
    pub fn new(sentence: &'a Sentence<'a>, parities: &'a Parities) -> Self {
        let len = sentence.words.len();
        let (mut classes, mut borders) = (table(), [table(), table()]);
        let (mut sums, mut weights) = (vec![0; len + 1], Vec::with_capacity(len));
        for (at, word) in sentence.words.iter().enumerate() {
            sums[at + 1] = sums[at] ^ parities.of(&[word.token]);
            weights.push(sentence.graph.weight(word.token));
            *classes.entry(word.class).or_default() |= bit(at as u32);
            for (places, border) in borders.iter_mut().zip(word.borders) {
                *places.entry(border).or_default() |= bit(at as u32);
            }
        }
        Self {
            sentence,
            parities,
            sums,
            weights,
            classes,
            borders,
        }
    }

    /// The place of the token whose class seems to occur least.
    pub fn rarest(&self, from: u32, to: u32) -> u32 {
        ((from..to).min_by_key(|&at| self.weights[at as usize])).unwrap_or(from)
    }

    /// The tokens of a class.
    #[inline]
    pub fn of_class(&self, class: Class) -> Mask {
        self.classes.get(&class).copied().unwrap_or(0)
    }

    /// The tokens that could stand for this one at that end of a derived string.
    #[inline]
    pub fn of_border(&self, side: Side, token: Token) -> Mask {
        let border = self.sentence.graph.border(side, token);
        let places = self.borders[side as usize].get(&border);
        places.copied().unwrap_or(0)
    }

    /// Whether a symbol could derive a part, to judge by its ends. Exact for a single token.
    #[inline]
    pub fn fits(&self, symbol: &Symbol, from: u32, to: u32) -> bool {
        let words = &self.sentence.words;
        let (first, last) = (&words[from as usize], &words[to as usize - 1]);
        if to - from == 1 {
            return symbol.class == first.class;
        }
        (symbol.member.len > 1 || symbol.class.is_shared())
            && symbol.borders[0] == first.borders[0]
            && symbol.borders[1] == last.borders[1]
    }

    /// Whether a symbol could derive a part, to judge by their [`Parities`].
    #[inline]
    pub fn has_parity(&self, symbol: &Symbol, from: u32, to: u32) -> bool {
        let tokens = self.sentence.graph.text.slice(symbol.member);
        self.parities.of(tokens) == self.sums[from as usize] ^ self.sums[to as usize]
    }
}
