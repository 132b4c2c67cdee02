//! An Earley parser for any context-free grammar.
//!
//! Six things make it fast, and each has its place:
//!
//! - A predicted rule is never stored. It is found from its first symbol, once that is complete,
//!   so a nonterminal with 5,000 alternatives costs no more than one with two ([`tables`]).
//! - All items with the same dotted rule share one bit set of origins, so very ambiguous input
//!   is parsed 64 items at a time ([`origins`]), and 64 positions at a time ([`sets::Unions`]).
//! - Leo's shortcut skips chains of right recursion, which keeps LR(k) grammars linear ([`chart`]).
//! - Trees are counted from the top, and only until the count is known to be huge ([`forest`]).
//! - The verdict on a short sample comes from CYK, over a [`trie`] of the bodies.
//! - Small parts of a large grammar are tried first ([`core`](self::core)).

mod alphabet;
mod chart;
mod core;
mod forest;
mod origins;
mod reason;
mod sets;
mod tables;
#[cfg(test)]
mod tests;
mod trie;

use std::sync::{Mutex, PoisonError};

use self::chart::{Chart, Mode};
use self::tables::{START, Tables};
use self::trie::Trie;
use super::flat::Flat;
use super::{StringGrammar, Tokens, cyk};
use crate::grammar::{Analysis, Parser};
use crate::model::{Control, Error, Result};

/// The most memory that parsing one sample may take, in bytes.
const MEMORY_LIMIT: usize = 512 << 20;

/// Up to this many tokens, even a grammar that Earley's parser takes in linear time is quicker by CYK.
const SHORT: usize = 32;

/// Decides membership in a [`StringGrammar`]'s language, and finds derivations.
#[derive(Debug)]
pub struct StringParser {
    tables: Tables,
    trie: Option<Trie>,
    tokens: Tokens,
    names: Vec<String>,
    /// Parsers for some of the rules, the largest first. A yes from any is enough.
    cores: Vec<Self>,
    /// Charts are used again, because a new one costs as much as the grammar is large.
    spare: Mutex<Vec<Chart>>,
}

impl StringParser {
    pub(super) fn new(grammar: &StringGrammar, control: &Control) -> Result<Self> {
        let cores = core::cores(grammar).map(|core| Self::whole(&core, control));
        Ok(Self {
            cores: cores.collect::<Result<_>>()?,
            ..Self::whole(grammar, control)?
        })
    }

    fn whole(grammar: &StringGrammar, control: &Control) -> Result<Self> {
        let rules = &grammar.rules;
        let flat = Flat::new(grammar, control)?;
        Ok(Self {
            trie: Trie::new(&flat, control)?,
            cores: Vec::new(),
            tables: Tables::new(flat, control)?,
            tokens: grammar.tokens,
            names: (rules.nonterminals())
                .map(|head| rules.name(head).to_owned())
                .collect(),
            spare: Mutex::default(),
        })
    }

    fn with_chart<T>(&self, work: impl FnOnce(&mut Chart) -> Result<T>) -> Result<T> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut chart = spare().pop().unwrap_or_default();
        // After an error the chart is half filled, and is dropped.
        let result = work(&mut chart)?;
        spare().push(chart);
        Ok(result)
    }

    /// The trie, if it is the quicker way to a verdict on so many tokens.
    fn trie_for(&self, length: usize) -> Option<&Trie> {
        let longest = if self.tables.is_large() {
            cyk::LONGEST
        } else {
            SHORT
        };
        self.trie
            .as_ref()
            .filter(|_| (1..=longest).contains(&length))
    }

    fn by_cyk(
        &self,
        mut trie: &Trie,
        chart: &mut Chart,
        control: &Control,
    ) -> Result<Option<bool>> {
        let sentence = (chart.input.iter()).map(|&letter| self.tables.alphabet.terminals(letter));
        chart.cyk.derives(&mut trie, START, sentence, control)
    }

    /// Puts the sample into the chart, or gives its first token that no rule has.
    fn load<'a>(&self, sample: &'a str, chart: &mut Chart) -> Result<(), &'a str> {
        chart.input.clear();
        for token in self.tokens.split(sample) {
            let letter = self.tables.alphabet.letter(token).ok_or(token)?;
            chart.input.push(letter);
        }
        Ok(())
    }
}

impl Parser<String> for StringParser {
    fn accepts(&self, sample: &String, control: &Control) -> Result<bool> {
        for core in self.cores.iter().rev() {
            if core.accepts(sample, control)? {
                return Ok(true);
            }
        }
        self.with_chart(|chart| {
            if self.load(sample, chart).is_err() {
                return Ok(false);
            }
            if let Some(trie) = self.trie_for(chart.input.len())
                && let Some(verdict) = self.by_cyk(trie, chart, control)?
            {
                return Ok(verdict);
            }
            let mode = Mode::fastest(&self.tables, chart.input.len());
            chart.parse(&self.tables, mode, control)
        })
    }

    fn analyse(&self, sample: &String, nth: usize, control: &Control) -> Result<Analysis> {
        self.with_chart(|chart| {
            if let Err(token) = self.load(sample, chart) {
                return Ok(Analysis::Rejected(reason::unknown(token)));
            }
            let mode = Mode::fastest(&self.tables, chart.input.len()).recording();
            if chart.parse(&self.tables, mode, control)? {
                forest::analyse(&self.tables, chart, nth, control)
            } else {
                self.reason(sample, chart, control).map(Analysis::Rejected)
            }
        })
    }
}

/// Refuses to go on if `bytes` is past the limit.
fn check_memory(bytes: usize, tokens: usize) -> Result<()> {
    if bytes > MEMORY_LIMIT {
        return Err(Error::Limit(format!(
            "parsing a sample of {tokens} tokens passes the limit of {} MiB: use a shorter sample, \
             or a smaller or less ambiguous grammar",
            MEMORY_LIMIT >> 20
        )));
    }
    Ok(())
}
