//! The readable form against the raw one.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::grammar::{Form, Language, SubstitutionGraph};
use crate::strings::Tokens;
use crate::strings::index::tests::index_of;
use crate::strings::index::tests::plain::random_samples;

/// What the start derives, by length, up to `longest` or until some set outgrows `most`.
fn language(rules: &Rules<Vec<Symbol>>, longest: usize, most: usize) -> Vec<BTreeSet<String>> {
    type Table = Vec<Vec<BTreeSet<String>>>;
    fn strings(table: &Table, body: &[Symbol], len: usize) -> Vec<String> {
        let Some((first, rest)) = body.split_first() else {
            return Vec::from_iter((len == 0).then(String::new));
        };
        let mut found = Vec::new();
        for own in 1..=len.saturating_sub(rest.len()) {
            let heads = match first {
                Symbol::Terminal(token) if own == 1 => vec![&**token],
                Symbol::Nonterminal(used) if own < table.len() => {
                    table[own][used.index()].iter().map(|s| &**s).collect()
                }
                _ => Vec::new(),
            };
            if !heads.is_empty() {
                let tails = strings(table, rest, len - own);
                found.extend(itertools::iproduct!(heads, &tails).map(|(u, v)| format!("{u}{v}")));
            }
        }
        found
    }
    let mut table: Table = vec![Vec::new()];
    while table.len() <= longest && table[table.len() - 1].iter().all(|set| set.len() <= most) {
        let derived = |head| {
            let bodies = rules.bodies(head).iter();
            bodies
                .flat_map(|body| strings(&table, body, table.len()))
                .collect()
        };
        table.push(rules.nonterminals().map(derived).collect());
    }
    (table
        .into_iter()
        .skip(1)
        .map(|mut sets| sets.swap_remove(0)))
    .collect()
}

#[test]
fn the_language_is_that_of_the_raw_grammar_on_any_budget() {
    let (mut rng, control) = (Rng::with_seed(1), Control::default());
    let (mut raw_rules, mut readable_rules) = (0, 0);
    for _ in 0..400 {
        let mut samples = random_samples(&mut rng, 25);
        samples.retain(|sample| !sample.is_empty());
        let mut index = index_of(&samples, Tokens::Chars, rng.usize(1..=25));
        let Some(start) = index.graph.start() else {
            continue;
        };
        let raw = index.grammar(Form::Raw, &control).unwrap().rules;
        let readable = index.grammar(Form::Readable, &control).unwrap().rules;
        let budget = Budget {
            steps: rng.usize(..2000),
            heads: rng.usize(1..4),
        };
        let shapes = Shapes::new(&index.graph, start, &control).unwrap();
        let hasty = reduce(
            &index.graph,
            index.names(),
            shapes,
            (budget, rng.bool()),
            &control,
        );

        let expected = language(&raw, 13, 60);
        for rules in [&readable, &hasty.unwrap()] {
            assert!(rules.nonterminals().map(|n| rules.name(n)).all_unique());
            assert_eq!(
                language(rules, expected.len(), usize::MAX),
                expected,
                "{samples:?}"
            );
        }
        (raw_rules, readable_rules) = (raw_rules + raw.len(), readable_rules + readable.len());
    }
    assert!(
        readable_rules * 5 < raw_rules,
        "{readable_rules} of {raw_rules}"
    );
}

/// The number of raw rules, and the readable ones.
fn learned(samples: &[impl AsRef<str>], read: usize) -> (usize, String) {
    let mut index = index_of(samples, Tokens::Chars, read);
    let [raw, readable] =
        [Form::Raw, Form::Readable].map(|form| index.grammar(form, &Control::default()).unwrap());
    let mut lines = readable.rules.nonterminals().map(|head| {
        let mut bodies = readable
            .rules
            .bodies(head)
            .iter()
            .map(|b| readable.body_text(b));
        format!("{} -> {}", readable.head_text(head), bodies.join(" | "))
    });
    (raw.rules.len(), lines.join("; "))
}

#[test]
fn the_classic_examples_come_out_as_a_person_would_write_them() {
    assert_eq!(learned(&["a", "aa"], 2), (2, "S -> S S | 'a'".into()));
    for (read, raw) in [(2, 3), (3, 4)] {
        assert_eq!(
            learned(&["a", "ab", "abb"], read),
            (raw, "S -> S 'b' | 'a'".into())
        );
    }
    for (read, raw) in [(2, 7), (4, 39)] {
        let samples = ["c", "acb", "aacbb", "aaacbbb"];
        assert_eq!(
            learned(&samples, read),
            (raw, "S -> 'a' S 'b' | 'c'".into())
        );
    }
}

#[test]
fn converged_samples_give_the_grammar_behind_them() {
    fn expression(rng: &mut Rng, operators: usize) -> String {
        if operators == 0 {
            return rng.char('0'..='3').into();
        }
        let left = rng.usize(..operators);
        let [left, right] = [left, operators - 1 - left].map(|count| expression(rng, count));
        format!("({left}{}{right})", rng.char('*'..='+'))
    }
    let mut rng = Rng::with_seed(2);
    let random = (0..300).map(|n| expression(&mut rng, n % 8));
    let samples = std::iter::once("(0+0)".into()).chain(random).collect_vec();
    let expected = "S -> '(' S Plus S ')' | '0' | '1' | '2' | '3'; Plus -> '*' | '+'";
    assert_eq!(learned(&samples, samples.len()).1, expected);
}
