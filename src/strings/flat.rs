//! A grammar as plain numbers: the form that the parser and the generator start from.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{CharClass, StringGrammar, Symbol, Tokens};
use crate::grammar::{Body, Step};
use crate::model::{Control, Result};

/// A symbol's number. Nonterminals keep theirs; classes follow them, and then tokens.
pub type SymbolId = u32;

/// The rules that can finish a derivation, with each terminal split into its tokens.
#[derive(Debug)]
pub struct Flat {
    /// The number of nonterminals.
    pub nonterminals: usize,
    /// The classes, less the characters that are never a token.
    pub classes: Vec<CharClass>,
    /// The distinct tokens.
    pub tokens: IndexSet<Box<str>, FxBuildHasher>,
    /// Each rule, and where its body lies in `bodies`.
    pub rules: Vec<(Step, Range<u32>)>,
    /// Whether each symbol derives the empty string.
    pub nullable: Vec<bool>,
    bodies: Vec<SymbolId>,
}

impl Flat {
    pub fn new(grammar: &StringGrammar, control: &Control) -> Result<Self> {
        let rules = &grammar.rules;
        let mut written: IndexSet<&Arc<CharClass>, FxBuildHasher> = IndexSet::default();
        for symbol in rules.iter().flat_map(|(_, body)| body) {
            if let Symbol::Class(class) = symbol {
                written.insert(class);
            }
        }
        let classes: Vec<_> = (written.iter())
            .map(|class| class.tokens(grammar.tokens))
            .collect();
        let possible = |body: &Vec<Symbol>| {
            body.iter().all(|symbol| match symbol {
                Symbol::Class(class) => {
                    !classes[written.get_index_of(class).unwrap_or(0)].is_empty()
                }
                _ => true,
            })
        };
        control.check()?;
        let productive = rules.deriving(possible);
        control.check()?;
        let mut flat = Self {
            nonterminals: productive.len(),
            classes: classes.clone(),
            tokens: IndexSet::default(),
            rules: Vec::new(),
            nullable: rules.deriving(|body| has_no_token(body, grammar.tokens)),
            bodies: Vec::new(),
        };
        for head in rules.nonterminals() {
            for (alternative, body) in rules.bodies(head).iter().enumerate() {
                control.check()?;
                if possible(body) && body.nonterminals().all(|used| productive[used.index()]) {
                    let start = flat.bodies.len() as u32;
                    for symbol in body {
                        flat.push(symbol, grammar.tokens, &written);
                    }
                    let range = start..flat.bodies.len() as u32;
                    flat.rules.push((Step { head, alternative }, range));
                }
            }
        }
        flat.nullable.resize(flat.symbol_count(), false);
        Ok(flat)
    }

    fn push(
        &mut self,
        symbol: &Symbol,
        tokens: Tokens,
        classes: &IndexSet<&Arc<CharClass>, FxBuildHasher>,
    ) {
        match symbol {
            Symbol::Nonterminal(nonterminal) => self.bodies.push(nonterminal.0),
            Symbol::Class(class) => {
                let index = classes.get_index_of(class);
                self.bodies
                    .extend(index.map(|index| (self.nonterminals + index) as SymbolId));
            }
            Symbol::Terminal(text) => {
                for token in tokens.split(text) {
                    let known = self.tokens.get_index_of(token);
                    let index = known.unwrap_or_else(|| self.tokens.insert_full(token.into()).0);
                    self.bodies.push(self.first_token() + index as SymbolId);
                }
            }
        }
    }

    /// The number of the first token.
    pub fn first_token(&self) -> SymbolId {
        (self.nonterminals + self.classes.len()) as SymbolId
    }

    pub fn symbol_count(&self) -> usize {
        self.first_token() as usize + self.tokens.len()
    }

    /// Each rule with its body.
    pub fn iter(&self) -> impl Iterator<Item = (Step, &[SymbolId])> {
        (self.rules.iter())
            .map(|(step, body)| (*step, &self.bodies[body.start as usize..body.end as usize]))
    }
}

fn has_no_token(body: &[Symbol], tokens: Tokens) -> bool {
    body.iter().all(|symbol| match symbol {
        Symbol::Nonterminal(_) => true,
        Symbol::Terminal(text) => tokens.split(text).next().is_none(),
        Symbol::Class(_) => false,
    })
}
