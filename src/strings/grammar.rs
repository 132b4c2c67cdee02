//! Context-free grammars of strings.

use std::sync::Arc;

use itertools::Itertools;

use super::{CharClass, StringParser, Tokens, generate, spelling};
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
