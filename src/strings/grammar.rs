//! Context-free grammars of strings.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Tokens;
use crate::grammar::{Body, Nonterminal, Rules};

/// A context-free grammar, and how text is split into its terminals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StringGrammar {
    /// The rules. An empty body derives the empty string.
    pub rules: Rules<Vec<Symbol>>,
    /// How a sample is split.
    pub tokens: Tokens,
}

/// One element of a rule's body.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// Whatever this nonterminal derives.
    Nonterminal(Nonterminal),
    /// The tokens of this text: usually one.
    Terminal(Arc<str>),
    /// Any token that is one character of this class.
    Class(Arc<CharClass>),
}

/// A set of characters too large to list, such as all that may stand between two quotes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharClass(Vec<(char, char)>);

impl CharClass {
    /// The union of these ranges.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<char>>) -> Self {
        let mut sorted: Vec<(char, char)> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .map(RangeInclusive::into_inner)
            .collect();
        sorted.sort_unstable();
        let mut joined: Vec<(char, char)> = Vec::new();
        for (low, high) in sorted {
            match joined.last_mut() {
                Some(last) if (last.1..low).nth(1).is_none() => last.1 = last.1.max(high),
                _ => joined.push((low, high)),
            }
        }
        Self(joined)
    }

    /// The class as ranges that are sorted and do not touch.
    pub fn ranges(&self) -> impl Iterator<Item = RangeInclusive<char>> {
        self.0.iter().map(|&(low, high)| low..=high)
    }

    /// Whether the class holds this character.
    pub fn contains(&self, c: char) -> bool {
        self.ranges().any(|range| range.contains(&c))
    }
}

impl Body for Vec<Symbol> {
    fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> {
        self.iter().filter_map(|symbol| match symbol {
            Symbol::Nonterminal(nonterminal) => Some(*nonterminal),
            _ => None,
        })
    }

    fn renumber(&mut self, new: impl Fn(Nonterminal) -> Nonterminal) {
        for symbol in self {
            if let Symbol::Nonterminal(nonterminal) = symbol {
                *nonterminal = new(*nonterminal);
            }
        }
    }

    fn substitute(&self, nth: usize, inner: &Self) -> Self {
        let mut uses = (0..self.len()).filter(|&at| matches!(self[at], Symbol::Nonterminal(_)));
        match uses.nth(nth) {
            Some(at) => [&self[..at], inner, &self[at + 1..]].concat(),
            None => self.clone(),
        }
    }
}
