//! Bodies as plain numbers, which take a sixth of the room of symbols.

use smallvec::SmallVec;

use crate::grammar::{Body, Nonterminal};
use crate::strings::index::text::Token;

/// A token or a nonterminal, in the numbering of one stage.
pub type Sign = u32;

pub type Signs = SmallVec<[Sign; 4]>;

/// Marks a token in a [`Coded`] body.
const TOKEN: Sign = 1 << 31;

/// A body of tokens and nonterminals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Coded(Signs);

/// One element of a [`Coded`] body.
#[derive(Clone, Copy)]
pub enum Element {
    Token(Token),
    Nonterminal(Nonterminal),
}

impl Coded {
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        self.0.iter().map(|&sign| match sign.checked_sub(TOKEN) {
            Some(token) => Element::Token(token),
            None => Element::Nonterminal(Nonterminal(sign)),
        })
    }
}

impl FromIterator<Element> for Coded {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        let signs = elements.into_iter().map(|element| match element {
            Element::Token(token) => TOKEN + token,
            Element::Nonterminal(nonterminal) => nonterminal.0,
        });
        Self(signs.collect())
    }
}

impl Body for Coded {
    fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> {
        (self.0.iter().filter(|&&sign| sign < TOKEN)).map(|&sign| Nonterminal(sign))
    }

    fn size(&self) -> usize {
        self.0.len()
    }

    fn renumber(&mut self, new: impl Fn(Nonterminal) -> Nonterminal) {
        for sign in self.0.iter_mut().filter(|sign| **sign < TOKEN) {
            *sign = new(Nonterminal(*sign)).0;
        }
    }

    fn substitute(&self, nth: usize, inner: &Self) -> Self {
        match (0..self.0.len()).filter(|&at| self.0[at] < TOKEN).nth(nth) {
            Some(at) => Self([&self.0[..at], &inner.0, &self.0[at + 1..]].concat()[..].into()),
            None => self.clone(),
        }
    }
}
