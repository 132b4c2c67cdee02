//! Context-free grammars of strings.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::{StringParser, Tokens, generate, spelling};
use crate::grammar::{Body, Language, Nonterminal, Rules, Sampling};
use crate::model::{Control, Result};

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

    /// Every character that the class does not hold.
    pub fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut from = Some('\0');
        for &(low, high) in &self.0 {
            gaps.extend(from.zip(('\0'..low).next_back()));
            from = (high..=char::MAX).nth(1);
        }
        gaps.extend(from.map(|from| (from, char::MAX)));
        Self(gaps)
    }

    /// The characters that both classes hold.
    pub fn intersection(&self, other: &Self) -> Self {
        Self::new(
            self.complement()
                .ranges()
                .chain(other.complement().ranges()),
        )
        .complement()
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.ranges().map(|range| range.size_hint().0).sum()
    }

    /// Whether the class holds no character.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Language for StringGrammar {
    type Sample = String;
    type Body = Vec<Symbol>;
    type Parser = StringParser;

    fn rules(&self) -> &Rules<Self::Body> {
        &self.rules
    }

    fn rules_mut(&mut self) -> &mut Rules<Self::Body> {
        &mut self.rules
    }

    fn head_text(&self, head: Nonterminal) -> String {
        self.rules.name(head).to_owned()
    }

    fn body_text(&self, body: &Self::Body) -> String {
        let spell = |symbol: &Symbol| match symbol {
            Symbol::Nonterminal(nonterminal) => self.head_text(*nonterminal),
            Symbol::Terminal(text) => spelling::terminal(text),
            Symbol::Class(class) => spelling::class(class),
        };
        body.iter().map(spell).join(" ")
    }

    fn prepare(&self, control: &Control) -> Result<StringParser> {
        StringParser::new(self, control)
    }

    fn generate(&self, count: usize, sampling: Sampling, control: &Control) -> Result<Vec<String>> {
        generate::members(self, count, sampling, control)
    }
}

impl Body for Vec<Symbol> {
    fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> {
        self.iter().filter_map(|symbol| match symbol {
            Symbol::Nonterminal(nonterminal) => Some(*nonterminal),
            _ => None,
        })
    }

    fn size(&self) -> usize {
        self.len()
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
