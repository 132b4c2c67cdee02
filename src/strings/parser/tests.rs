use fastrand::Rng;
use itertools::Itertools;

use super::chart::Mode;
use super::core::MANY_RULES;
use super::forest;
use crate::grammar::{Analysis, Language, Parser, Rules, Sampling, TreeCount};
use crate::model::Control;
use crate::strings::tests::{brute_force, derives, random_grammar, strings};
use crate::strings::{StringGrammar, Symbol, Tokens, cyk};

const MOST_TREES: u128 = 12;

#[test]
fn every_mode_finds_every_tree_once() {
    let control = Control::default();
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let grammar = random_grammar(&mut rng);
        let (counts, parser) = (brute_force(&grammar, 4, MOST_TREES), grammar.parser());
        let modes = [(false, false), (true, false), (false, true)];
        for (text, (bottom_up, shortcuts)) in
            strings(4).collect_vec().iter().cartesian_product(modes)
        {
            let mode = Mode {
                bottom_up,
                shortcuts,
                ..Mode::default()
            };
            let case = format!("{text:?} with {mode:?} in {grammar:?}");
            let mut chart = super::Chart::default();
            if parser.load(text, &mut chart).is_err() {
                continue;
            }
            for mode in [mode, mode.recording()] {
                let verdict = chart.parse(&parser.tables, mode, &control).unwrap();
                assert_eq!(verdict, counts.contains_key(text), "{case}");
            }
            let Some(&expected) = counts.get(text) else {
                continue;
            };
            let tree = |nth| match forest::analyse(&parser.tables, &chart, nth, &control).unwrap() {
                Analysis::Derived { derivation, trees } => (derivation, trees),
                Analysis::Rejected(reason) => panic!("{reason}: {case}"),
            };
            let known = match tree(0).1 {
                TreeCount::Exactly(count) if count.min(MOST_TREES) == expected => count,
                TreeCount::MoreThan(count) if expected == MOST_TREES => count,
                trees => panic!("{trees} trees, not {expected}: {case}"),
            };
            let trees = (0..known.min(4) as usize)
                .map(|nth| tree(nth).0)
                .collect_vec();
            assert!(
                trees.iter().tuple_combinations().all(|(a, b)| a != b),
                "{case}"
            );
            assert!(
                trees.iter().all(|tree| derives(&grammar, tree, text)),
                "{case}"
            );
        }
    }
}

#[test]
fn shortcuts_change_no_verdict_or_count_on_long_input() {
    let control = Control::default();
    let mut rng = Rng::with_seed(2);
    for _ in 0..150 {
        let grammar = random_grammar(&mut rng);
        let parser = grammar.parser();
        let members = grammar.generate(20, Sampling::Random(0), &control).unwrap();
        let noise = (0..140).map(|_| ['a', 'b'][rng.usize(..9) / 8]).collect();
        let repeated = members
            .iter()
            .flat_map(|text| text.chars())
            .take(140)
            .collect();
        for text in [
            noise,
            repeated,
            "a".repeat(140),
            members.last().cloned().unwrap_or_default(),
        ] {
            let mut chart = super::Chart::default();
            if parser.load(&text, &mut chart).is_err() {
                continue;
            }
            let [plain, fast] = [false, true].map(|shortcuts| {
                let mode = Mode {
                    shortcuts,
                    bottom_up: !shortcuts,
                    ..Mode::default()
                };
                let accepted = chart
                    .parse(&parser.tables, mode.recording(), &control)
                    .unwrap();
                accepted.then(|| forest::analyse(&parser.tables, &chart, 1, &control).unwrap())
            });
            assert_eq!(plain, fast, "{text} in {grammar:?}");
            if let Some(Analysis::Derived { derivation, .. }) = fast {
                assert!(derives(&grammar, &derivation, &text));
            }
        }
    }
}

#[test]
fn cyk_gives_earleys_verdicts_at_every_length_that_it_takes() {
    let (mut rng, control, mut verdicts) = (Rng::with_seed(4), Control::default(), [0, 0]);
    for _ in 0..200 {
        let mut grammar = random_grammar(&mut rng).by_tokens();
        grammar.rules.remove_empty_rules();
        let (parser, mut chart) = (grammar.parser(), super::Chart::default());
        let members = grammar.generate(20, Sampling::Random(0), &control).unwrap();
        for length in [1, 5, 20, 63, 64, 65, cyk::LONGEST] {
            let letters = members.iter().rev().flat_map(|text| text.chars());
            let text: String = letters.cycle().take(length).collect();
            if text.is_empty() || parser.load(&text, &mut chart).is_err() {
                continue;
            }
            let expected = chart.parse(&parser.tables, Mode::default(), &control);
            let verdict = parser.by_cyk(parser.trie.as_ref().unwrap(), &mut chart, &control);
            assert_eq!(
                verdict.unwrap(),
                expected.as_ref().ok().copied(),
                "{text} in {grammar:?}"
            );
            verdicts[usize::from(expected.unwrap())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn a_symbol_may_begin_thousands_of_rules() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20 {
        let mut grammar = random_grammar(&mut rng);
        let expected = brute_force(&grammar, 4, 1);
        for head in grammar.rules.nonterminals() {
            let bodies = grammar.rules.bodies_mut(head);
            *bodies = bodies
                .iter()
                .cycle()
                .take(2100 * bodies.len())
                .cloned()
                .collect();
        }
        let parser = grammar.parser();
        for text in strings(3) {
            let verdict = parser.accepts(&text, &Control::default()).unwrap();
            assert_eq!(verdict, expected.contains_key(&text), "{text}");
        }
    }
}

#[test]
fn a_large_grammar_derives_what_its_core_does_and_more() {
    let (mut rules, control) = (Rules::default(), Control::default());
    let terminal = |text: &str| Symbol::Terminal(text.into());
    let start = rules.declare("S");
    rules.add(start, vec![Symbol::Nonterminal(start); 2]);
    for number in 0..MANY_RULES {
        let word = rules.declare(format!("Word{number}"));
        rules.add(word, vec![terminal(&format!("w{number}"))]);
        rules.add(start, vec![Symbol::Nonterminal(word), terminal("end")]);
    }
    let tokens = Tokens::Words;
    let parser = StringGrammar { rules, tokens }.parser();
    let verdicts = |text: &str| {
        let parsers = [&parser.cores[0], &parser];
        parsers.map(|parser| parser.accepts(&text.into(), &control).unwrap())
    };
    assert_eq!(verdicts("w1 end w2 end"), [true, true]);
    assert_eq!(verdicts("w1 end w499 end"), [false, true]);
    assert_eq!(verdicts("w1 w2 end"), [false, false]);
}
