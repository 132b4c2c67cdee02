//! The part of a large grammar that does most of its work.
//!
//! A grammar learned from many samples can derive each member in a vast number of ways, and a parse
//! finds them all. The rules among its most used nonterminals often give a yes far sooner.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::grammar::{Body, Nonterminal, Rules};
use crate::strings::StringGrammar;

/// A grammar with fewer rules is quick enough whole.
pub const MANY_RULES: usize = 4_000;
/// A core has one nonterminal in this many...
const NONTERMINAL_SHARE: usize = 16;
/// ...and at most one rule in this many, so that a no costs little more for it.
const RULE_SHARE: usize = 4;

/// Some of the grammar's rules, if they are few and derive anything.
pub fn core(grammar: &StringGrammar) -> Option<StringGrammar> {
    let whole = &grammar.rules;
    let mut uses = vec![0; whole.nonterminals().len()];
    for used in whole.iter().flat_map(|(_, body)| body.nonterminals()) {
        uses[used.index()] += 1_u32;
    }
    let others = whole.nonterminals().skip(1);
    let most_used = others.k_smallest_by_key(uses.len() / NONTERMINAL_SHARE, |&head| {
        (Reverse(uses[head.index()]), head)
    });
    let (mut rules, mut numbers) = (Rules::default(), vec![None; uses.len()]);
    for head in [Nonterminal::START].into_iter().chain(most_used) {
        numbers[head.index()] = Some(rules.declare(""));
    }
    let number = |old: Nonterminal| numbers[old.index()];
    let kept = whole.iter().filter_map(|(head, body)| {
        let is_inside = body.nonterminals().all(|used| number(used).is_some());
        number(head).zip(is_inside.then_some(body))
    });
    let kept = kept.collect_vec();
    if kept.len() > whole.len() / RULE_SHARE {
        return None;
    }
    (kept.into_iter()).for_each(|(head, body)| rules.add(head, body.clone()));
    rules.redirect(|used| number(used).unwrap_or(used));
    rules.prune();
    let tokens = grammar.tokens;
    (!rules.is_empty()).then_some(StringGrammar { rules, tokens })
}
