use fastrand::Rng;
use itertools::Itertools;

use super::{Sources, builder, subtract};
use crate::grammar::{Body, Nonterminal};
use crate::learn::Evidence;
use crate::learn::guided_strings::alphabet::{self, Alphabet, Kind};
use crate::learn::guided_strings::automaton::{Automaton, Edge, Label, Parser, StateId};
use crate::learn::guided_strings::record::Record;
use crate::learn::guided_strings::tests::judge;
use crate::model::Control;
use crate::strings::tests::{random_grammar, strings};
use crate::strings::{StringGrammar, Symbol, Tokens};

/// Two modules of a few states each, which read `a` and `b` and call each other between those.
fn random_automaton(alphabet: &mut Alphabet, rng: &mut Rng) -> Automaton {
    let tokens = ["a", "b"].map(|text| alphabet.literal(text));
    let bracket = alphabet.bracket(Kind::Marks(tokens));
    let mut automaton = Automaton::new();
    let starts = [
        StateId::START,
        automaton.add_module(StateId::START, bracket, &[], None),
    ];
    let labels = [
        tokens.map(Label::Token),
        starts.map(|start| Label::Call(bracket, start)),
    ]
    .concat();
    for start in starts {
        let step = [alphabet::Symbol::Token(tokens[0])];
        let others = (0..rng.usize(..5)).map(|_| automaton.add_state(start, &step, None));
        let states = others.chain([start]).collect_vec();
        for &from in &states {
            automaton.set_final(from, rng.u8(..3) == 0);
            for _ in 0..rng.usize(1..4) {
                let (label, to) = (labels[rng.usize(..4)], states[rng.usize(..states.len())]);
                automaton.link(from, Edge { label, to });
            }
        }
    }
    automaton
}

#[test]
fn the_grammar_accepts_what_the_automaton_does() {
    let (mut rng, mut parser, mut accepted) = (Rng::with_seed(4), Parser::default(), 0);
    let record = Record::new(Evidence {
        samples: [].into(),
        non_members: [].into(),
    });
    for round in 0..300 {
        let mut alphabet = Alphabet::new([Tokens::Chars, Tokens::Text][round % 2]);
        let automaton = random_automaton(&mut alphabet, &mut rng);
        let sources = Sources {
            alphabet: &alphabet,
            automaton: &automaton,
            record: &record,
        };
        let accepts = judge(&builder::build(&sources, &Control::default()).unwrap());
        let mut tidied = automaton.clone();
        tidied.drop_narrower_edges();
        tidied.merge_alike(false, |_| false);
        for length in 0..=7 {
            for chars in std::iter::repeat_n(['a', 'b'], length).multi_cartesian_product() {
                let text = String::from_iter(chars);
                let units = alphabet.read(&text).unwrap();
                let expected = parser.accepts(&automaton, &alphabet, &units);
                if expected {
                    assert!(automaton.accepts(StateId::START, &parser.trace().symbols));
                }
                assert_eq!(accepts(&text), expected, "round {round}, {text:?}");
                assert_eq!(parser.accepts(&tidied, &alphabet, &units), expected);
                accepted += usize::from(expected);
            }
        }
    }
    assert!(accepted > 1_000);
}

/// Moves the start's rules to a new nonterminal, so that no body uses the start.
fn free_start(grammar: &mut StringGrammar) {
    let rules = &mut grammar.rules;
    let inner = rules.declare("Inner");
    let moved = vec![vec![Symbol::Nonterminal(inner)]];
    *rules.bodies_mut(inner) = std::mem::replace(rules.bodies_mut(Nonterminal::START), moved);
    for head in rules.nonterminals() {
        for body in rules.bodies_mut(head) {
            body.renumber(|used| {
                if used == Nonterminal::START {
                    inner
                } else {
                    used
                }
            });
        }
    }
}

#[test]
fn subtraction_removes_its_texts_and_no_others() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..60 {
        let mut grammar = random_grammar(&mut rng);
        free_start(&mut grammar);
        let before = judge(&grammar);
        let texts = strings(3).filter(|_| rng.u8(..4) == 0).collect_vec();
        subtract(
            &mut grammar,
            &texts.iter().map(String::as_str).collect_vec(),
            &Control::default(),
        )
        .unwrap();
        let after = judge(&grammar);
        for text in strings(4) {
            assert_eq!(
                after(&text),
                before(&text) && !texts.contains(&text),
                "{text:?}"
            );
        }
    }
}
