//! The parts of a large grammar that do most of its work.
//!
//! A grammar learned from many samples can derive each member in a vast number of ways, and a parse
//! finds them all. The rules among its most used nonterminals often give a yes far sooner.
//! Such cores are tried from the smallest up, so the work grows with the part that a member needs.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::grammar::{Body, Nonterminal, Rules};
use crate::strings::{StringGrammar, Symbol};

/// With fewer phrase rules, a grammar or a core is quick enough whole. Those are the rules of several
/// symbols: a list of words costs a parse nothing, however long it is.
pub const MANY_RULES: usize = 500;
/// A core has at most one in this many of the phrase rules of the next, so that a no costs little
/// more for them all.
const SHARE: usize = 4;

/// The cores that derive anything, the largest first.
pub fn cores(grammar: &StringGrammar) -> impl Iterator<Item = StringGrammar> {
    let (whole, ranks) = (&grammar.rules, ranks(&grammar.rules));
    let rank = |nonterminal: Nonterminal| ranks[nonterminal.index()];
    // A rule is in the cores that have all its nonterminals.
    let needs = (whole.iter())
        .map(|(head, body)| body.nonterminals().map(rank).fold(rank(head), u32::max))
        .collect_vec();
    let phrases = whole
        .iter()
        .zip(&needs)
        .filter(|((_, body), _)| body.len() > 1);
    let mut phrases = phrases.map(|(_, &need)| need).collect_vec();
    std::iter::from_fn(move || {
        let fewer = (phrases.len() >= MANY_RULES).then_some(phrases.len() / SHARE)?;
        let kept = *phrases.select_nth_unstable(fewer).1;
        phrases.retain(|&need| need < kept);
        let mut rules = Rules::default();
        for _ in 0..kept {
            rules.declare("");
        }
        for ((head, body), _) in whole.iter().zip(&needs).filter(|(_, need)| **need < kept) {
            rules.add(Nonterminal(ranks[head.index()]), body.clone());
        }
        rules.redirect(|used| Nonterminal(ranks[used.index()]));
        rules.prune();
        let tokens = grammar.tokens;
        (!rules.is_empty()).then_some(StringGrammar { rules, tokens })
    })
}

/// Each nonterminal's place when the start comes first, and then the most used.
fn ranks(rules: &Rules<Vec<Symbol>>) -> Vec<u32> {
    let mut uses = vec![0_u32; rules.nonterminals().len()];
    for used in rules.iter().flat_map(|(_, body)| body.nonterminals()) {
        uses[used.index()] += 1;
    }
    let mut ranks = vec![0; uses.len()];
    let others = rules.nonterminals().skip(1);
    for (rank, other) in (1..).zip(others.sorted_by_key(|other| Reverse(uses[other.index()]))) {
        ranks[other.index()] = rank;
    }
    ranks
}
