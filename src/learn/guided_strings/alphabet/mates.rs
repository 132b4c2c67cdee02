//! Given tokens that the samples use alike, such as the verbs of a language of commands.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Alphabet, Sentence, Symbol, Token};

/// Fewer occurrences than this say little about a token.
const FEWEST: usize = 8;
/// The share of their neighbours, on each side, that two mates have in common.
const SHARED: f32 = 0.7;
/// Only so many of the commonest tokens are compared.
const MOST_COMPARED: usize = 500;

/// What stands before a token, and what after.
type Neighbours = [FxHashSet<Option<Symbol>>; 2];

impl Alphabet {
    /// Groups the tokens by their neighbours in the samples.
    pub(super) fn find_mates(&mut self, samples: &[Sentence]) {
        let mut uses = FxHashMap::<Token, (usize, Neighbours)>::default();
        for sample in samples {
            for (at, symbol) in sample.iter().enumerate() {
                if let Symbol::Token(token) = symbol {
                    let (count, sides) = uses.entry(*token).or_default();
                    *count += 1;
                    sides[0].insert(sample.get(at.wrapping_sub(1)).copied());
                    sides[1].insert(sample.get(at + 1).copied());
                }
            }
        }
        let are_alike = |one: &Token, other: &Token| {
            uses[one].1.iter().zip(&uses[other].1).all(|(one, other)| {
                one.intersection(other).count() as f32 >= SHARED * one.len().max(other.len()) as f32
            })
        };
        let common = uses.iter().filter(|(_, used)| used.0 >= FEWEST);
        let common = common
            .map(|(&token, used)| (used.0, token))
            .k_largest(MOST_COMPARED);
        let mut groups: Vec<Vec<Token>> = Vec::new();
        for (_, token) in common {
            match groups.iter_mut().find(|group| are_alike(&group[0], &token)) {
                Some(group) => group.push(token),
                None => groups.push(vec![token]),
            }
        }
        let groups = groups.into_iter().filter(|group| group.len() > 1);
        let entries = |group: Vec<Token>| {
            group
                .clone()
                .into_iter()
                .map(move |token| (token, group.clone()))
        };
        self.mates = groups.flat_map(entries).collect();
    }

    /// The tokens that are used like a symbol, itself among them; or none.
    pub fn mates(&self, symbol: Symbol) -> &[Token] {
        match symbol {
            Symbol::Token(token) => self.mates.get(&token).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }
}
