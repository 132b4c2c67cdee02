//! Putting a grammar's nonterminals in reading order, each with a name of its own.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::names::{UNLEARNED, is_lexical};
use crate::grammar::{Body, Nonterminal, Rules};
use crate::strings::{StringGrammar, Symbol, Tokens};

type Symbols = Vec<Symbol>;

/// The same grammar from the start downwards, then the rules for tokens, then the unlearned samples.
pub fn arrange(mut grammar: StringGrammar) -> StringGrammar {
    grammar.rules.join_twins();
    if grammar.rules.nonterminals().next().is_none() {
        return grammar;
    }
    let (rules, tokens) = (&grammar.rules, grammar.tokens);
    let mut order = reading_order(rules, tokens);
    order[1..].sort_by_key(|&head| (rules.name(head) == UNLEARNED, is_lexical(rules.name(head))));
    let mut arranged = Rules::default();
    let (mut numbers, mut counts) = (FxHashMap::default(), FxHashMap::<&str, usize>::default());
    for (at, &head) in order.iter().enumerate() {
        let name = if at == 0 { "S" } else { rules.name(head) };
        let name = match counts.entry(name).and_modify(|n| *n += 1).or_insert(1) {
            1 => name.into(),
            count if name.ends_with(|c: char| c.is_ascii_digit()) => format!("{name}_{count}"),
            count => format!("{name}{count}"),
        };
        numbers.insert(head, arranged.declare(name));
    }
    for &head in &order {
        for body in rules.bodies(head) {
            let mut body = join_terminals(body, tokens);
            body.renumber(|old| numbers[&old]);
            arranged.add(numbers[&head], body);
        }
    }
    grammar.rules = arranged;
    grammar
}

/// Breadth first from the start, or from what it merely stands for if that has no telling name.
fn reading_order(rules: &Rules<Symbols>, tokens: Tokens) -> Vec<Nonterminal> {
    let is_used = |inner| {
        rules
            .iter()
            .any(|(_, body)| body.nonterminals().contains(&inner) && body.len() > 1)
    };
    let start = match rules.bodies(Nonterminal::START) {
        [only] => match only[..] {
            [Symbol::Nonterminal(inner)]
                if rules.name(inner) != UNLEARNED
                    && (tokens != Tokens::Text || !is_used(inner)) =>
            {
                inner
            }
            _ => Nonterminal::START,
        },
        _ => Nonterminal::START,
    };
    let (mut order, mut next) = (IndexSet::<_>::from_iter([start]), 0);
    while let Some(&head) = order.get_index(next) {
        order.extend(rules.bodies(head).iter().flat_map(Body::nonterminals));
        next += 1;
    }
    order.into_iter().collect()
}

/// In exact text, `'<' '/'` is `'</'`.
fn join_terminals(body: &[Symbol], tokens: Tokens) -> Symbols {
    let join = |left, right| match (&left, &right) {
        (Symbol::Terminal(a), Symbol::Terminal(b)) if tokens == Tokens::Text => {
            Ok(Symbol::Terminal(format!("{a}{b}").into()))
        }
        _ => Err((left, right)),
    };
    body.iter().cloned().coalesce(join).collect()
}
