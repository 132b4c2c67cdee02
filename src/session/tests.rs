use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::formats::fuzz;
use crate::formats::grammars::{Format, Notation};
use crate::formats::samples::{ReadOptions, read_str};
use crate::grammar::{Form, Nonterminal, Step};
use crate::graphs::GraphGrammar;
use crate::learn::{Order, Settings};
use crate::model::{Answer, Control, Error, Sample, Source};
use crate::strings::{StringGrammar, Tokens};

type Strings = Session<StringGrammar>;

fn file<L: Kind>(name: &str, text: &str) -> crate::formats::samples::SampleSet<L::Sample> {
    let samples = read_str(name, text, &ReadOptions::default(), &Control::default());
    L::sample_set(samples.unwrap()).unwrap()
}

fn of_lines(text: &str) -> Strings {
    let mut session = Strings::default();
    session.add(file::<StringGrammar>("a.txt", text)).unwrap();
    session
}

fn answer<S>(sample: impl Into<S>, member: bool, by: Source) -> Change<S> {
    let sample = sample.into();
    Change::Answer(Answer { sample, member, by })
}

fn learned(session: &Strings) -> StringGrammar {
    let control = Control::default();
    let mut outcome = session.run().learn(None, &mut (), &control).unwrap();
    outcome.grammar(Form::Readable, &control).unwrap()
}

fn reopened(path: &Path) -> crate::Result<Strings> {
    match AnySession::open(path, &Control::default())? {
        AnySession::Strings(session) => Ok(session),
        AnySession::Graphs(_) => panic!("the kind has changed"),
    }
}

/// All that a session holds, as text.
fn contents<L: Kind>(session: &Session<L>) -> String {
    format!("{:?}", session.run().state)
}

fn random_change(rng: &mut Rng, samples: usize) -> Change<String> {
    let text = ["", "a", "b\n", "\"é\\", "\u{2028}\0", "a b"][rng.usize(..6)].to_owned();
    let index = vec![rng.usize(..samples.max(1))];
    match rng.u8(..13) {
        0 => Change::Samples(Batch::typed([text])),
        1 => Change::NonMembers(Batch::typed([text])),
        2 => Change::Unmark(text),
        3 => answer(text, rng.bool(), Source::Person),
        4 => answer(text, rng.bool(), Source::Program),
        5 => Change::PutOff(text),
        6 => Change::Retract(text),
        7 => Change::LeaveOut(index),
        8 => Change::PutBack(index),
        9 => Change::Title(text),
        10 => Change::Position(index[0]),
        11 => Change::Name {
            generated: "S".into(),
            chosen: format!("Top{}", index[0]),
        },
        _ => Change::Settings(Settings {
            seed: rng.u64(..),
            order: Order::Shuffled,
            ..Settings::default()
        }),
    }
}

/// A session with a random past, and the file that it is saved in.
fn random_session(seed: u64, folder: &Path) -> (Strings, PathBuf) {
    let (mut rng, path) = (Rng::with_seed(seed), folder.join(seed.to_string()));
    let mut session = of_lines("a\nab\nabb");
    for _ in 0..40 {
        match rng.u8(..6) {
            0 => drop(session.undo().unwrap()),
            1 => drop(session.redo().unwrap()),
            _ => (session.record(random_change(&mut rng, session.samples().len()))).unwrap(),
        }
    }
    session.save_as(&path).unwrap();
    (session, path)
}

/// A copy of a journal, which its session has not locked.
fn copy(path: &Path) -> PathBuf {
    let copy = path.with_extension("copy");
    fs::copy(path, &copy).unwrap();
    copy
}

#[test]
fn a_journal_keeps_the_names_of_vertices() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("named.session");
    let graph = GraphGrammar::read_sample("hub -- \"a b\" -- 7; 7 [label=x]").unwrap();
    Session::<GraphGrammar>::of([graph.clone()])
        .save_as(&path)
        .unwrap();
    let Ok(AnySession::Graphs(session)) = AnySession::open(&path, &Control::default()) else {
        panic!("it does not open as graphs");
    };
    let kept = session.samples().sample(0);
    assert_eq!(kept.text(), graph.text());
    assert!(kept.names().unwrap().eq(["hub", "a b", "7"]));
}

#[test]
fn a_journal_restores_the_state_and_what_undo_will_do() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..20 {
        let (mut session, path) = random_session(seed, folder.path());
        let mut resumed = reopened(&copy(&path)).unwrap();
        for step in [Strings::redo, Strings::undo, Strings::undo, Strings::redo] {
            assert_eq!(contents(&resumed), contents(&session), "seed {seed}");
            step(&mut session).unwrap();
            step(&mut resumed).unwrap();
        }
        assert_eq!(contents(&resumed), contents(&session), "seed {seed}");
    }
}

#[test]
fn undo_takes_back_only_what_the_user_did() {
    let mut session = of_lines("a\nab");
    session.record(answer("x", true, Source::Person)).unwrap();
    session.record(answer("y", true, Source::Program)).unwrap();
    session.record(Change::Position(1)).unwrap();
    let undone = session.undo().unwrap().unwrap();
    assert_eq!(undone.describe(), "the answer yes");
    assert!(session.undo().unwrap().is_none());
    let left = session.answers().iter().map(|a| &a.sample).collect_vec();
    assert_eq!(left, ["y"]);
    assert_eq!((session.samples().len(), session.position()), (2, Some(1)));
    session.redo().unwrap();
    assert_eq!(session.answers().len(), 2);
    session.undo().unwrap();
    session.record(Change::LeaveOut(vec![0])).unwrap();
    assert!(session.redo().unwrap().is_none());
}

#[test]
fn a_journal_cut_anywhere_keeps_its_whole_lines_and_can_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("whole");
    let mut session = of_lines("a");
    session.record(answer("é", true, Source::Person)).unwrap();
    session.record(answer("z", false, Source::Person)).unwrap();
    session.save_as(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    let header = whole.iter().position(|&byte| byte == b'\n').unwrap();
    for length in 0..=whole.len() {
        let cut = folder.path().join(length.to_string());
        fs::write(&cut, &whole[..length]).unwrap();
        let opened = AnySession::open_if_begun(&cut, &Control::default()).unwrap();
        assert_eq!(opened.is_some(), length >= header);
        let Some(AnySession::Strings(mut session)) = opened else {
            continue;
        };
        let ends = whole.iter().take(length + 1).filter(|&&byte| byte == b'\n');
        let answers = ends.count().saturating_sub(2);
        assert_eq!(session.answers().len(), answers);
        session.record(answer("n", true, Source::Program)).unwrap();
        assert_eq!(reopened(&copy(&cut)).unwrap().answers().len(), answers + 1);
    }
}

#[test]
fn a_mutated_journal_opens_or_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let mut originals = (0..8)
        .map(|seed| random_session(seed, folder.path()).1)
        .collect_vec();
    originals.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/graphs-1.session"));
    let originals = originals.iter().map(|p| fs::read(p).unwrap()).collect_vec();
    let (mut opened, path, control) = (0, folder.path().join("mutant"), Control::default());
    let rounds = fuzz::run("journal", 1500, |rng| {
        let bytes = mutated(&originals[rng.usize(..originals.len())], rng);
        fs::write(&path, &bytes).unwrap();
        match AnySession::peek(&path, &control) {
            Ok(any) => with_session!(any, mut session => {
                opened += 1;
                while session.undo().unwrap().is_some() && rng.bool() {}
                session.redo().unwrap();
                session.run().contradictions(&control).unwrap();
                // Learning takes far longer than opening, so only a few mutants go that far.
                if opened % 16 == 0 {
                    let outcome = session.run().learn(None, &mut (), &control);
                    let _ = outcome.and_then(|mut done| done.grammar(Form::Readable, &control));
                }
            }),
            Err(error) => assert!(matches!(error, Error::Input { .. }), "{error}"),
        }
        assert_eq!(fs::read(&path).unwrap(), bytes);
    });
    assert!(opened > rounds / 10 && opened < rounds);
}

fn mutated(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut lines = (original.split(|&b| b == b'\n').map(<[u8]>::to_vec)).collect_vec();
    for _ in 0..rng.usize(1..3) {
        let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        let line = &mut lines[at];
        let digits = line.iter().positions(u8::is_ascii_digit).collect_vec();
        match (rng.u8(..5), rng.choice(digits)) {
            (0, _) => line.insert(rng.usize(..=line.len()), rng.u8(..)),
            (1, _) => line.truncate(rng.usize(..=line.len())),
            (2, Some(digit)) => {
                let number = ["0", "7", "99", "18446744073709551615"][rng.usize(..4)];
                line.splice(digit..=digit, number.bytes());
            }
            (3, _) => lines.swap(at, other),
            _ => drop(lines.remove(at)),
        }
    }
    lines.join(&b'\n')
}

#[test]
fn files_are_added_and_not_repeated() {
    let mut session = of_lines("a\nb\na");
    let mut add = |text| session.add(file::<StringGrammar>("b.txt", text)).unwrap();
    assert_eq!([add("a\nb\na"), add("b\nc\na\na\na"), add("c")], [0, 2, 0]);
    assert_eq!(session.samples().iter().join(""), "abaca");
    assert_eq!(session.samples().origin(3).place().to_string(), "b.txt:2");

    let mut graphs = Session::<GraphGrammar>::default();
    let mut add = |text| graphs.add(file::<GraphGrammar>("g.dot", text)).unwrap();
    assert_eq!([add("graph{a--b--c}"), add("graph{y--x;y--z}")], [1, 0]);
}

#[test]
fn a_run_reads_the_kept_samples_in_the_chosen_order() {
    let mut session = of_lines("ccc\nbb\nx\na");
    session.record(Change::LeaveOut(vec![2])).unwrap();
    let before = session.run();
    let settings = Settings {
        order: Order::Shortest,
        ..Settings::default()
    };
    session.record(Change::Settings(settings)).unwrap();
    let run = session.run();
    assert_eq!(run.order(), [3, 1, 0]);
    assert_eq!(*run.evidence().samples, ["a", "bb", "ccc"]);
    assert_eq!(run.settings().tokens, Some(Tokens::Chars));
    assert_eq!(before.order(), [0, 1, 3]);
}

#[test]
fn each_contradiction_can_be_settled_either_way() {
    for member in [true, false] {
        let mut session = of_lines("a\nb\na\nok");
        let marks = Batch::typed(["a", "c"].map(String::from));
        session.record(Change::NonMembers(marks)).unwrap();
        session.record(answer("b", false, Source::Person)).unwrap();
        session.record(answer("c", true, Source::Program)).unwrap();
        let found = session.run().contradictions(&Control::default()).unwrap();
        assert_eq!(found.iter().map(|c| &c.sample).join(""), "abc");
        for contradiction in found {
            session.record(contradiction.settle(member)).unwrap();
        }
        let run = session.run();
        assert!(run.contradictions(&Control::default()).unwrap().is_empty());
        assert_eq!(run.order().len(), if member { 4 } else { 1 });
    }
}

#[test]
fn a_chosen_name_wins_over_a_generated_one() {
    let mut session = of_lines("a x\nb x\na y");
    let mut grammar =
        StringGrammar::read_grammar("g", "S -> A B\nA -> 'a'\nB -> 'b'", None).unwrap();
    let name = |generated: &str, chosen: &str| Change::Name {
        generated: generated.into(),
        chosen: chosen.into(),
    };
    session.record(name("B", "A")).unwrap();
    session.record(name("S", "Top")).unwrap();
    assert!(session.record(name("A", "Top")).is_err());
    assert!(session.record(name("A", "no good")).is_err());
    session.names().apply(&mut grammar);
    let text = grammar.export(Format::Raw).unwrap();
    assert!(
        text.ends_with("Top -> A_ A\nA_ -> 'a'\nA -> 'b'\n"),
        "{text}"
    );
    let names = session.names().clone();
    session.record(Change::LeaveOut(vec![2])).unwrap();
    assert_eq!(
        learned(&session).rules.name(Nonterminal::START),
        names.shown("S")
    );
}

#[test]
fn a_rule_rests_on_the_samples_that_use_it_and_the_noes_that_bound_it() {
    let text = "S -> 'x' A | 'y' B\nA -> 'a' | 'c'\nB -> 'b'";
    let grammar = StringGrammar::read_grammar("g", text, None).unwrap();
    let mut session = of_lines("yb\nxa");
    for (text, member) in [("xc", true), ("xb", false), ("zz", false), ("ya", false)] {
        session
            .record(answer(text, member, Source::Person))
            .unwrap();
    }
    let rule = Step {
        head: Nonterminal::START,
        alternative: 0,
    };
    let grounds = session
        .run()
        .behind(&grammar, rule, &Control::default())
        .unwrap();
    assert_eq!(grounds.samples, [1]);
    assert_eq!(
        grounds.answers.iter().map(|a| a.sample.text()).join(" "),
        "xc xb"
    );
}

#[test]
fn the_store_lists_renames_and_deletes() {
    let folder = tempfile::tempdir().unwrap();
    let (store, control) = (Store::at(folder.path().join("state")), Control::default());
    assert!(store.list().is_empty());
    let mut sessions = [of_lines("a"), of_lines("a\nb")];
    for session in &mut sessions {
        session.record(Change::Title("../My pets".into())).unwrap();
        store.keep(session).unwrap();
    }
    let [first, second] = sessions;
    let path = second.path().unwrap().to_owned();
    assert_eq!(path, folder.path().join("state/my-pets-2.session"));
    assert_eq!(store.list().len(), 2);
    assert_eq!(Store::summary(&path, &control).unwrap().samples, 2);
    assert!(Store::delete(&path).is_err(), "it is in use");
    drop(second);
    Store::rename(&path, "Cats").unwrap();
    assert_eq!(Store::summary(&path, &control).unwrap().title, "Cats");
    Store::delete(&path).unwrap();
    assert_eq!(store.list(), [first.path().unwrap()]);
}

#[test]
fn saving_never_harms_a_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grammar");
    save_file(&path, b"first", Existing::Keep).unwrap();
    let refused = save_file(&path, b"second", Existing::Keep).unwrap_err();
    let exists = std::io::ErrorKind::AlreadyExists;
    assert!(matches!(refused, Error::Io { source, .. } if source.kind() == exists));
    assert!(of_lines("a").save_as(&path).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"first");
    save_file(&path, b"third", Existing::Replace).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"third");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_score_counts_both_kinds_of_mistake() {
    let read = |text| StringGrammar::read_grammar("g", text, None).unwrap();
    let (grammar, control) = (read("S -> 'a' | 'b' | 'x' 'x' | 'y'"), Control::default());
    let share = |hits, total| Share { hits, total };
    let mut scorer = Scorer::new(10, 0);
    scorer.add(
        ["cc", "a", "c"].map(String::from),
        ["y", "z"].map(String::from),
    );
    let score = scorer.score(&grammar, &control).unwrap();
    let shares = [score.precision, score.recall, score.rejected];
    assert_eq!(shares, [share(1, 2), share(1, 3), share(1, 2)]);
    assert_eq!(
        (score.f1(), score.missed.join(" ")),
        (Some(0.4), "c cc".into())
    );

    let mut scorer = Scorer::new(10, 0);
    scorer
        .compare_with(&read("S -> 'a' | 'b' | 'c'"), &control)
        .unwrap();
    let score = scorer.score(&grammar, &control).unwrap();
    assert_eq!([score.precision, score.recall], [share(2, 4), share(2, 3)]);
    assert_eq!(
        [score.missed.join(" "), score.extra.join(" ")],
        ["c", "y xx"]
    );
}
