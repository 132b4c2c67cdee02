mod tokens;

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::GuidedStrings;
use crate::formats::grammars::read_strings;
use crate::grammar::{Form, Language, Parser, Sampling};
use crate::learn::{Classroom, Evidence, Learner, Observer, Settings};
use crate::model::{Control, Result};
use crate::strings::tests::{random_grammar, strings};
use crate::strings::{StringGrammar, Tokens};

const COMMANDS: &str = "
    Command -> Phrase | Phrase 'and' Phrase | Phrase 'after' Phrase
    Phrase -> Act | Act 'twice' | Act 'thrice'
    Act -> Verb | Mover Side | Mover 'opposite' Side | Mover 'around' Side
    Mover -> Verb | 'turn'
    Verb -> 'walk' | 'look' | 'run' | 'jump'
    Side -> 'left' | 'right'";

const ENGLISH: &str = "
    S -> One Does | Many Do
    One -> 'the' Noun | 'a' Noun
    Many -> 'the' 'cats' | 'the' 'dogs'
    Noun -> 'cat' | 'dog'
    Does -> 'sleeps' | 'runs' | 'sees' Object
    Do -> 'sleep' | 'run' | 'see' Object
    Object -> One | Many";

const SENTENCES: &str = "\
the cat sleeps
the dog sleeps
a dog sleeps
the cat runs
the cats sleep
the dogs sleep
the dogs run
the cat sees a dog
the dog sees the cats
the cats see the dogs
the dogs see a cat";

struct Outcome {
    grammar: StringGrammar,
    questions: usize,
    noes: Vec<String>,
    doubt: Option<String>,
}

fn evidence<T: AsRef<str>>(samples: &[T], non_members: &[T]) -> Evidence<String> {
    let owned = |texts: &[T]| texts.iter().map(|text| text.as_ref().to_owned()).collect();
    Evidence {
        samples: owned(samples),
        non_members: owned(non_members),
    }
}

fn learn(
    evidence: &Evidence<String>,
    tokens: Option<Tokens>,
    most: usize,
    mut is_member: impl FnMut(&str) -> bool,
) -> Outcome {
    let (control, settings) = (
        Control::default(),
        Settings {
            tokens,
            ..Settings::default()
        },
    );
    let mut learner = GuidedStrings::new(evidence.clone(), &settings).unwrap();
    let mut noes = Vec::new();
    let mut oracle = |text: &String| {
        let member = is_member(text);
        noes.extend((!member).then(|| text.clone()));
        member
    };
    let mut classroom = Classroom::new(evidence, &mut oracle, &control).max_questions(most);
    classroom.teach(&mut learner).unwrap();
    Outcome {
        grammar: learner.grammar(Form::Readable, &control).unwrap(),
        questions: classroom.questions(),
        doubt: learner.doubt().map(str::to_owned),
        noes,
    }
}

pub(super) fn judge(grammar: &StringGrammar) -> impl Fn(&str) -> bool + use<> {
    let parser = grammar.parser();
    move |text| {
        parser
            .accepts(&text.to_owned(), &Control::default())
            .unwrap()
    }
}

fn members(grammar: &StringGrammar, count: usize, sampling: Sampling) -> Vec<String> {
    grammar
        .generate(count, sampling, &Control::default())
        .unwrap()
}

fn assert_honours(outcome: &Outcome, evidence: &Evidence<String>) {
    let accepts = judge(&outcome.grammar);
    assert_eq!(evidence.samples.iter().find(|s| !accepts(s)), None);
    assert_eq!(
        evidence
            .non_members
            .iter()
            .chain(&outcome.noes)
            .find(|s| accepts(s)),
        None
    );
}

fn assert_same_language(learned: &StringGrammar, target: &StringGrammar) {
    for (one, other) in [(learned, target), (target, learned)] {
        let some = [Sampling::Shortest, Sampling::Random(1)].map(|how| members(one, 300, how));
        let accepts = judge(other);
        assert_eq!(some.iter().flatten().find(|text| !accepts(text)), None);
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

const JSON: [&str; 14] = [
    "0",
    "-12",
    "3.25",
    "true",
    "null",
    "\"hi\"",
    "[]",
    "{}",
    "[1]",
    "[1, 2]",
    "[false, \"x\", [5]]",
    "{\"a\": 1}",
    "{\"x\":true,\"y\":[0.5]}",
    "{\n  \"o\": {}\n}\n",
];

#[test]
fn a_person_teaches_each_lesson_in_forty_questions() {
    let lessons = [
        ("ab\naabb\naaabbb", "S -> 'a' S 'b' | 'a' 'b'"),
        ("()\n(())\n()()\n(()())", "S -> '(' ')' | '(' S ')' | S S"),
        (SENTENCES, ENGLISH),
    ];
    for (samples, target) in lessons {
        let target = read_strings("target", target, None).unwrap();
        let evidence = evidence(&samples.lines().collect_vec(), &[]);
        let outcome = learn(&evidence, Some(target.tokens), usize::MAX, judge(&target));
        assert!(outcome.questions <= 40, "{} questions", outcome.questions);
        assert_same_language(&outcome.grammar, &target);
    }
}

#[test]
fn learns_a_finite_language_of_words_exactly() {
    let target = read_strings("target", COMMANDS, None).unwrap();
    let evidence = evidence(&members(&target, 100, Sampling::Random(7)), &[]);
    let outcome = learn(&evidence, Some(Tokens::Words), usize::MAX, judge(&target));
    let all = |grammar| BTreeSet::from_iter(members(grammar, 30_000, Sampling::Shortest));
    assert!(all(&outcome.grammar) == all(&target));
}

#[test]
fn generalises_from_non_members_alone() {
    let target = read_strings("target", COMMANDS, None).unwrap();
    let mut all = members(&target, 30_000, Sampling::Shortest);
    Rng::with_seed(3).shuffle(&mut all);
    let wrong = ["jump left left", "turn twice", "run and run and run"].map(String::from);
    let evidence = evidence(&all[..1_000], &wrong);
    let outcome = learn(&evidence, Some(Tokens::Words), 0, |_| unreachable!());
    assert_honours(&outcome, &evidence);
    let accepts = judge(&outcome.grammar);
    assert!(
        all[1_000..2_000]
            .iter()
            .filter(|text| accepts(text))
            .count()
            >= 950
    );
}

#[test]
fn a_no_that_no_rule_explains_leaves_a_doubt() {
    let is_name = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_lowercase());
    let evidence = evidence(&["a", "word"], &["forbidden"]);
    let outcome = learn(&evidence, None, usize::MAX, is_name);
    assert_honours(&outcome, &evidence);
    assert_eq!(outcome.doubt.unwrap(), "no rule explains 1 non-member");
}

#[test]
fn lexical_tokens_keep_the_spacing_of_the_samples() {
    let samples = ["1", "-2", "[]", "[1]", "[1, -2]", "[[3], 1, 2]"];
    let outcome = learn(
        &evidence(&samples, &[]),
        Some(Tokens::Lexical),
        usize::MAX,
        is_json,
    );
    let accepts = judge(&outcome.grammar);
    assert!(accepts("[[-3, []], [2, [1]]]"));
    assert!(!accepts("[1 2]"));
}

#[test]
fn the_grammar_honours_what_is_known_whenever_questions_run_out() {
    let evidence = evidence(&JSON, &["[1,,2]", "tru"]);
    for most in [0, 1, 9, 60, 150, 220, 300] {
        assert_honours(&learn(&evidence, None, most, is_json), &evidence);
    }
}

#[test]
fn a_long_replay_builds_only_its_last_hypotheses() {
    struct Watcher(usize);
    impl Observer<StringGrammar> for Watcher {
        fn hypothesis(
            &mut self,
            build: &mut dyn FnMut(Form) -> Result<StringGrammar>,
        ) -> Result<()> {
            self.0 += 1;
            build(Form::Raw).map(drop)
        }
    }
    let (evidence, control) = (evidence(&JSON, &[]), Control::default());
    let run = |answers, most| {
        let (mut oracle, mut watcher) = (|text: &String| is_json(text), Watcher(0));
        let room = Classroom::new(&evidence, &mut oracle, &control).knowing(answers, []);
        let mut room = room.max_questions(most).watched_by(&mut watcher);
        let mut learner = GuidedStrings::new(evidence.clone(), &Settings::default()).unwrap();
        room.teach(&mut learner).unwrap();
        (room.table().clone(), watcher.0)
    };
    let (answers, at_first) = run(Default::default(), 500);
    let (_, replayed) = run(answers, 0);
    assert!(
        (2..at_first / 2).contains(&replayed),
        "{replayed} of {at_first}"
    );
}

#[test]
fn one_wrong_answer_does_not_make_it_ask_forever() {
    let evidence = evidence(&JSON, &[]);
    for wrong in [3, 40, 140, 170, 200, 260] {
        let mut asked = 0;
        let outcome = learn(&evidence, None, 10_000, |text| {
            asked += 1;
            is_json(text) != (asked == wrong)
        });
        assert!(outcome.questions < 3_000);
        assert_honours(&outcome, &evidence);
    }
}

#[test]
fn honours_the_answers_about_random_languages() {
    let mut rng = Rng::with_seed(5);
    for round in 0..40 {
        let accepts = judge(&random_grammar(&mut rng));
        let (mut samples, mut others): (Vec<_>, Vec<_>) =
            strings(4).partition(|text| accepts(text));
        for texts in [&mut samples, &mut others] {
            rng.shuffle(texts);
            texts.truncate(6);
        }
        let evidence = evidence(&samples, &others);
        let tokens = (round % 2 == 0).then_some(Tokens::Chars);
        assert_honours(
            &learn(&evidence, tokens, rng.usize(..150), &accepts),
            &evidence,
        );
    }
}

fn assert_learns(target: &str, samples: &[&str]) {
    let target = read_strings("target", target, None).unwrap();
    let evidence = evidence(samples, &[]);
    let outcome = learn(&evidence, Some(target.tokens), usize::MAX, judge(&target));
    assert_same_language(&outcome.grammar, &target);
}

#[test]
fn finds_phrases_that_nest_without_brackets() {
    assert_learns(
        "S -> 'c' | 'a' S 'a' | 'b' S 'b'",
        &["c", "aca", "bcb", "abcba"],
    );
    assert_learns(
        "S -> 'x' | '+' S S | '-' S",
        &["x", "+xx", "+x+xx", "++xxx", "-x"],
    );
}

#[test]
fn brackets_that_may_be_doubled_may_not_be_tripled() {
    let target = r"# subgram 1, tokens: text
        S -> Header | Header S
        Header -> '[' Key ']' | '[[' Key ']]'
        Key -> Name | Name '.' Key
        Name -> [a-z] | Name [a-z]";
    assert_learns(target, &["[a]", "[a.bc]", "[[bin]]", "[a][b]"]);
}

#[test]
fn what_may_follow_a_bracket_can_depend_on_what_is_in_it() {
    let target = r"# subgram 1, tokens: text
        S -> Formula | Formula '(aq)' | Formula '(s)'
        Formula -> Part | Part Formula
        Part -> Atom | Atom Count
        Atom -> [A-Z] | '(' Formula ')'
        Count -> [1-9] | Count [0-9]";
    let samples = [
        "C",
        "O2",
        "CO",
        "C12H6",
        "B(OH)3",
        "K(F(CN)6)2",
        "H(aq)",
        "S8(s)",
    ];
    assert_learns(target, &samples);
}
