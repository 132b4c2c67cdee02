//! Sorts the tokens of a sample into the kinds that the grammar can tell apart.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::grammar::Lists;
use crate::strings::flat::{Flat, SymbolId};
use crate::strings::{CharClass, spelling};

/// A token that the grammar names, or a range of other characters that lie in the same classes.
pub type Letter = u32;

#[derive(Debug)]
pub struct Alphabet {
    first_class: SymbolId,
    classes: Vec<CharClass>,
    /// The first letters.
    tokens: IndexSet<Box<str>, FxBuildHasher>,
    /// The first character of each of the other letters.
    bounds: Vec<char>,
    terminals: Lists<SymbolId>,
    ascii: Vec<Option<Letter>>,
}

impl Alphabet {
    pub fn new(flat: Flat) -> Self {
        let first_class = flat.nonterminals as SymbolId;
        let ranges = flat.classes.iter().flat_map(CharClass::ranges);
        let bounds = ranges
            .flat_map(|range| [Some(*range.start()), (*range.end()..=char::MAX).nth(1)])
            .flatten()
            .sorted_unstable()
            .dedup()
            .collect_vec();

        let mut terminals = (0..)
            .zip(flat.first_token()..flat.symbol_count() as u32)
            .collect_vec();
        let characters = (flat.tokens.iter())
            .map(|token| token.chars().exactly_one().ok())
            .chain(bounds.iter().copied().map(Some));
        for (letter, c) in (0..).zip(characters) {
            let holders = (first_class..).zip(&flat.classes);
            let holders = holders.filter(|(_, class)| c.is_some_and(|c| class.contains(c)));
            terminals.extend(holders.map(|(class, _)| (letter, class)));
        }
        let mut alphabet = Self {
            first_class,
            terminals: Lists::group(flat.tokens.len() + bounds.len(), terminals),
            classes: flat.classes,
            tokens: flat.tokens,
            bounds,
            ascii: Vec::new(),
        };
        alphabet.ascii = ('\0'..='\x7f')
            .map(|c| alphabet.search(c.encode_utf8(&mut [0])))
            .collect();
        alphabet
    }

    /// The number of letters.
    pub fn len(&self) -> usize {
        self.tokens.len() + self.bounds.len()
    }

    /// `None` if no terminal matches the token.
    #[inline]
    pub fn letter(&self, token: &str) -> Option<Letter> {
        match token.as_bytes() {
            &[byte] => self.ascii[usize::from(byte)],
            _ => self.search(token),
        }
    }

    fn search(&self, token: &str) -> Option<Letter> {
        let index = self.tokens.get_index_of(token).or_else(|| {
            let c = token.chars().exactly_one().ok()?;
            let above = self.bounds.partition_point(|&bound| bound <= c);
            Some(self.tokens.len() + above.checked_sub(1)?)
        })?;
        Some(index as Letter).filter(|&letter| !self.terminals[letter].is_empty())
    }

    /// The terminals that match a letter.
    pub fn terminals(&self, letter: Letter) -> &[SymbolId] {
        &self.terminals[letter]
    }

    /// A terminal as a grammar file has it.
    pub fn spell(&self, terminal: SymbolId) -> String {
        let index = (terminal - self.first_class) as usize;
        match self.classes.get(index) {
            Some(class) => spelling::class(class),
            None => spelling::terminal(&self.tokens[index - self.classes.len()]),
        }
    }
}
