//! The rules after all, for a small text with many hard sentences.
//!
//! Where nearly every part of a sentence is common, a search reads the same occurrences for
//! sentence after sentence. A table has each rule once, but costs time to make, so it is made only
//! when searches have wasted as much. Costs are counted in steps, never in time.

mod rules;

use self::rules::Rules;
use super::sentence::Sentence;
use crate::model::{Control, Result};
use crate::strings::cyk::{self, Cyk, Joins};

/// A larger graph gets no table.
const MOST_PIECES: usize = 2_000_000;

/// In steps of a search: what it costs to take in a piece, and how many rules a parse tries in one.
const PIECE_COST: usize = 64;
const RULES_PER_STEP: usize = 4;

/// The next round of a search costs about this many times all before it.
const NEXT_ROUND: usize = 16;
/// A parse that says yes counts this many times: a search would have left rules to remember.
const YES_WEIGHT: usize = 6;

/// The rules, once they have paid for themselves, and their parser.
#[derive(Default)]
pub struct Table {
    rules: Rules,
    cyk: Cyk,
    /// How many samples the rules are of.
    read: usize,
    /// The steps that recent parses took.
    price: Option<usize>,
    /// The steps that parses would have saved since the rules were last brought up to date.
    forgone: usize,
    is_too_large: bool,
}

impl Table {
    /// To be called before the graph goes back to its first `read` samples.
    pub fn roll_back(&mut self, read: usize) {
        if read < self.read {
            *self = Self::default();
        }
    }

    /// Whether a parse is better than another round of a search that has taken so many steps.
    pub fn is_better(&mut self, sentence: &Sentence, steps: usize) -> bool {
        let pieces = sentence.graph.piece_count() as usize;
        if self.is_too_large || pieces > MOST_PIECES || sentence.words.len() > cyk::LONGEST {
            return false;
        }
        let price = self.price.unwrap_or(pieces / RULES_PER_STEP);
        let saving = (NEXT_ROUND * steps).saturating_sub(price);
        self.forgone += saving;
        saving > 0 && self.forgone >= PIECE_COST * (pieces - self.rules.symbols())
    }

    /// Whether the start derives a sentence of up to [`cyk::LONGEST`] tokens; none if the rules
    /// or the parse turn out too large.
    pub fn derives(&mut self, sentence: &Sentence, control: &Control) -> Result<Option<bool>> {
        let graph = sentence.graph;
        // Rules that are left half done are dropped.
        let mut rules = std::mem::take(&mut self.rules);
        (self.read, self.forgone) = (graph.read(), 0);
        self.is_too_large = !rules.update(graph, control)?;
        if self.is_too_large {
            return Ok(None);
        }
        self.rules = rules;
        let symbol = |span| self.rules.symbol(graph.substrings.piece(span));
        let words = sentence.words.iter();
        let symbols: Vec<u32> = words.map(|word| symbol(graph.debut(word.token))).collect();
        let goal = symbol(sentence.start);
        let verdict = (self.cyk).derives(&mut self.rules, goal, symbols.chunks(1), control)?;
        self.is_too_large = verdict.is_none();
        let weight = if verdict == Some(true) { YES_WEIGHT } else { 1 };
        let steps = weight * self.cyk.steps() / RULES_PER_STEP;
        self.price = Some(self.price.map_or(steps, |price| (3 * price + steps) / 4));
        Ok(verdict)
    }
}
