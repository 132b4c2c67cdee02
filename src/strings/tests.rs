//! The parser and the generators against brute force, on random grammars.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::{CharClass, StringGrammar, Symbol, Tokens};
use crate::grammar::{Analysis, Body, Derivation, Language, Nonterminal, Parser, Rules, Sampling};
use crate::model::{Control, Error};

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
            |rules: &mut Rules<_>| rules.inline(&Control::default()).unwrap(),
            Rules::join_twins,
            |rules: &mut Rules<_>| rules.tidy(&Control::default()).unwrap(),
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

#[test]
fn empty_rules_and_left_recursion_can_be_removed() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..500 {
        let mut grammar = random_grammar(&mut rng).by_tokens();
        let doubled = grammar.rules.bodies(Nonterminal::START).concat();
        grammar.rules.add(Nonterminal::START, doubled);
        let expected = members(&grammar, 5);

        let mut solid = grammar.clone();
        solid.rules.remove_empty_rules();
        assert_eq!(members(&solid, 5), expected, "{grammar:?}");
        let is_empty = |head| solid.rules.bodies(head).contains(&Vec::new());
        assert!(
            !solid
                .rules
                .iter()
                .any(|(_, body)| body.nonterminals().any(is_empty))
        );

        grammar.rules.remove_left_recursion().unwrap();
        assert_eq!(members(&grammar, 5), expected);
        assert!(!is_left_recursive(&grammar.rules), "{grammar:?}");
    }
}

fn is_left_recursive(rules: &Rules<Vec<Symbol>>) -> bool {
    let nullable = rules.nullable();
    let mut corners = Vec::new();
    for (head, body) in rules.iter() {
        for symbol in body {
            let Symbol::Nonterminal(used) = symbol else {
                break;
            };
            corners.push((head.0, used.0));
            if !nullable[used.index()] {
                break;
            }
        }
    }
    petgraph::algo::is_cyclic_directed(&petgraph::graph::DiGraph::<(), ()>::from_edges(corners))
}

fn grammar(text: &str) -> StringGrammar {
    crate::formats::grammars::read_strings("g", text, None).unwrap()
}

fn analysis(grammar_text: &str, sample: &str) -> String {
    let parser = grammar(grammar_text).parser();
    match parser
        .analyse(&sample.to_owned(), usize::MAX, &Control::default())
        .unwrap()
    {
        Analysis::Derived { trees, .. } => format!("{trees} trees"),
        Analysis::Rejected(reason) => reason,
    }
}

#[test]
fn huge_numbers_of_trees_are_exact_or_bounded() {
    let pairs = "S -> S S | 'a'";
    assert_eq!(
        analysis(pairs, &"a".repeat(40)),
        "680425371729975800390 trees"
    );
    assert_eq!(analysis(pairs, &"a".repeat(300)), "more than 10^38 trees");
    assert_eq!(analysis("S -> S | 'a'", "a"), "more than 1 trees");
}

#[test]
fn deep_trees_need_no_stack() {
    for text in [
        "S -> 'a' S | 'a'",
        "S -> S 'a' |",
        "S -> 'a' T E | 'a'\nT -> S\nE ->",
    ] {
        assert_eq!(analysis(text, &"a".repeat(10_000)), "1 trees");
    }
}

#[test]
fn a_no_has_a_reason() {
    let pets = "S -> Np V\nNp -> 'the' N\nN -> 'cat' | 'fox' | A N\nA -> 'big'\nV -> 'runs'";
    assert_eq!(analysis(pets, "the cow runs"), "\"cow\" is in no rule");
    assert_eq!(
        analysis(pets, "the fox big runs"),
        "no rule joins Np(the fox) A(big) V(runs)"
    );
    assert_eq!(
        analysis(pets, "the"),
        "ends too early: expected 'cat', 'fox' or 'big'"
    );
    let sums = "S -> S '+' D | D\nD -> '0' | '1' | '2' | '3' | '4' | '5'";
    assert_eq!(
        analysis(sums, "1+22"),
        "stops at token 4, \"2\": expected '+' or the end"
    );
    assert_eq!(
        analysis(sums, "+"),
        "stops at token 1, \"+\": expected '0', '1', '2', '3' or 2 more"
    );
    assert_eq!(analysis("S -> S", ""), "the grammar derives nothing");
}

#[test]
fn random_members_vary_in_size_and_follow_the_seed() {
    let sums = grammar("S -> '(' S '+' S ')' | [0-9]");
    let generate = |seed| {
        sums.generate(100, Sampling::Random(seed), &Control::default())
            .unwrap()
    };
    assert!(generate(1).iter().map(String::len).unique().count() >= 6);
    assert_eq!(generate(1), generate(1));
    assert_ne!(generate(1), generate(2));
}

#[test]
fn members_that_no_text_spells_are_left_out() {
    let accents = grammar("# subgram 1, tokens: chars\nS -> 'e' '\u{301}' | 'e'");
    let members = accents.generate(9, Sampling::Shortest, &Control::default());
    assert_eq!(members.unwrap(), ["e"]);
}

#[test]
fn members_too_long_to_hold_are_refused() {
    let doublings = (0..60)
        .map(|n| format!("N{n} -> N{0} N{0}\n", n + 1))
        .join("");
    let mut huge = grammar(&format!("{doublings}N60 -> 'a' | 'b'"));
    for sampling in [Sampling::Shortest, Sampling::Random(0)] {
        let result = huge.generate(1, sampling, &Control::default());
        assert!(matches!(result, Err(Error::Limit(_))));
    }
    huge.rules.tidy(&Control::default()).unwrap();
    assert!(huge.rules.iter().all(|(_, body)| body.len() <= 64));
}

#[test]
fn tidying_inlines_and_joins() {
    let mut twins = grammar("S -> A B | U\nA -> X A | 'c'\nB -> 'a' B | 'c'\nX -> 'a'\nU -> U");
    twins.rules.tidy(&Control::default()).unwrap();
    assert_eq!(twins, grammar("S -> A A\nA -> 'a' A | 'c'"));
}

#[test]
fn cancelled_work_stops() {
    let (pairs, control) = (grammar("S -> S S | 'a'"), Control::default());
    control.cancel();
    let verdict = pairs.parser().accepts(&"aa".to_owned(), &control);
    assert!(matches!(verdict, Err(Error::Interrupted)));
    let members = pairs.generate(2, Sampling::Shortest, &control);
    assert!(matches!(members, Err(Error::Interrupted)));
}
