//! The parser and the generators against brute force, on random grammars.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::{CharClass, StringGrammar, Symbol, Tokens};
use crate::grammar::{Derivation, Language, Nonterminal, Parser, Rules, Sampling};
use crate::model::Control;

/// A small grammar over `a` and `b`, with empty, unit, cyclic and useless rules.
pub fn random_grammar(rng: &mut Rng) -> StringGrammar {
    let mut rules = Rules::default();
    let count = rng.u32(1..=4);
    for number in 0..count {
        rules.declare(format!("N{number}"));
    }
    for head in rules.nonterminals() {
        for _ in 0..rng.usize(1..=3) {
            let body = (0..rng.usize(0..=3)).map(|_| match rng.u32(..16) {
                0..7 => Symbol::Nonterminal(Nonterminal(rng.u32(..count))),
                7..11 => Symbol::Terminal("a".into()),
                11..14 => Symbol::Terminal("b".into()),
                14 => Symbol::Terminal(["", "ab"][rng.usize(..2)].into()),
                _ => Symbol::Class(Arc::new(CharClass::new(['a'..='b']))),
            });
            rules.add(head, body.collect());
        }
    }
    StringGrammar {
        rules,
        tokens: Tokens::Text,
    }
}

/// Every string over `a` and `b` up to this length.
pub fn strings(longest: usize) -> impl Iterator<Item = String> {
    (0..=longest).flat_map(|length| {
        (0..1 << length).map(move |bits| (0..length).map(|at| ['a', 'b'][bits >> at & 1]).collect())
    })
}

/// The members up to this length, each with its number of trees up to `most_trees`.
pub fn brute_force(
    grammar: &StringGrammar,
    longest: usize,
    most_trees: u128,
) -> BTreeMap<String, u128> {
    type Counts = BTreeMap<String, u128>;
    let add = |counts: &mut Counts, text: String, trees: u128| {
        let count = counts.entry(text).or_default();
        *count = most_trees.min(*count + trees);
    };
    let mut known = vec![Counts::new(); grammar.rules.nonterminals().len()];
    loop {
        let mut next = vec![Counts::new(); known.len()];
        for (head, body) in grammar.rules.iter() {
            let mut prefixes = Counts::from([(String::new(), 1)]);
            for symbol in body {
                let endings: Counts = match symbol {
                    Symbol::Nonterminal(used) => known[used.index()].clone(),
                    Symbol::Terminal(text) => [(text.to_string(), 1)].into(),
                    Symbol::Class(class) => {
                        class.ranges().flatten().map(|c| (c.into(), 1)).collect()
                    }
                };
                for (prefix, ending) in std::mem::take(&mut prefixes)
                    .iter()
                    .cartesian_product(&endings)
                {
                    if prefix.0.len() + ending.0.len() <= longest {
                        add(
                            &mut prefixes,
                            format!("{}{}", prefix.0, ending.0),
                            prefix.1 * ending.1,
                        );
                    }
                }
            }
            for (text, trees) in prefixes {
                add(&mut next[head.index()], text, trees);
            }
        }
        if next == known {
            return next.into_iter().next().unwrap_or_default();
        }
        known = next;
    }
}

/// Whether the derivation is a whole tree with this text at its leaves.
pub fn derives(grammar: &StringGrammar, derivation: &Derivation, mut text: &str) -> bool {
    let mut steps = derivation.0.iter();
    let mut pending = vec![&Symbol::Nonterminal(Nonterminal::START)];
    while let Some(symbol) = pending.pop() {
        let rest = match symbol {
            Symbol::Terminal(terminal) => text.strip_prefix(&**terminal),
            Symbol::Class(class) => text.strip_prefix(|c| class.contains(c)),
            Symbol::Nonterminal(head) => {
                steps.next().filter(|step| step.head == *head).map(|step| {
                    pending.extend(step.body(&grammar.rules).iter().rev());
                    text
                })
            }
        };
        let Some(rest) = rest else { return false };
        text = rest;
    }
    text.is_empty() && steps.next().is_none()
}

fn members(grammar: &StringGrammar, longest: usize) -> BTreeSet<String> {
    brute_force(grammar, longest, 1).into_keys().collect()
}

#[test]
fn verdicts_equal_brute_force() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let grammar = random_grammar(&mut rng);
        let (members, parser) = (members(&grammar, 5), grammar.parser());
        for text in strings(5) {
            let verdict = parser.accepts(&text, &Control::default()).unwrap();
            assert_eq!(verdict, members.contains(&text), "{text:?} in {grammar:?}");
        }
    }
}

#[test]
fn the_shortest_members_are_all_listed_in_order() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let grammar = random_grammar(&mut rng);
        let listed = grammar
            .generate(80, Sampling::Shortest, &Control::default())
            .unwrap();
        assert!(
            listed.is_sorted_by_key(|text| (text.len(), text)),
            "{grammar:?}"
        );
        let short = listed
            .iter()
            .filter(|text| text.len() <= 5)
            .cloned()
            .collect();
        assert_eq!(members(&grammar, 5), short, "{grammar:?}");
    }
}

#[test]
fn random_members_are_distinct_and_as_many_as_there_are() {
    let mut rng = Rng::with_seed(3);
    let control = Control::default();
    for seed in 0..400 {
        let grammar = random_grammar(&mut rng);
        let parser = grammar.parser();
        let random = grammar
            .generate(30, Sampling::Random(seed), &control)
            .unwrap();
        let shortest = grammar.generate(30, Sampling::Shortest, &control).unwrap();
        assert_eq!(
            random.iter().unique().count(),
            shortest.len(),
            "{grammar:?}"
        );
        for text in random.iter().chain(&shortest) {
            assert!(
                parser.accepts(text, &control).unwrap(),
                "{text:?} in {grammar:?}"
            );
        }
    }
}

#[test]
fn tidying_keeps_the_language() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..400 {
        let grammar = random_grammar(&mut rng);
        let expected = members(&grammar, 5);
        for step in [
            Rules::prune,
            Rules::dedup,
            Rules::inline,
            Rules::join_twins,
            Rules::tidy,
        ] {
            let mut tidied = grammar.clone();
            step(&mut tidied.rules);
            assert!(tidied.rules.len() <= grammar.rules.len());
            assert_eq!(members(&tidied, 5), expected, "{grammar:?}");
        }
    }
}

#[test]
fn lexemes_split_again_as_they_were_joined() {
    let lexemes = [
        "x", "é", "1", "2.5", ".", "<", "=", ",", "'", "\"", "\\", "'a b'", "\"it's\"", "\u{301}",
        "→", "_",
    ];
    let mut rng = Rng::with_seed(5);
    for _ in 0..5000 {
        let tokens = (0..6)
            .map(|_| lexemes[rng.usize(..lexemes.len())])
            .collect_vec();
        let text = Tokens::Lexical.join(tokens.iter().copied());
        assert_eq!(
            Tokens::Lexical.split(&text).collect_vec(),
            tokens,
            "{text:?}"
        );
    }
    let text = "if x<=f(1, 'a')";
    assert_eq!(Tokens::Lexical.join(Tokens::Lexical.split(text)), text);
}
