//! Answering questions, and keeping the answers.

use crossterm::event::{Event, KeyEvent, KeyEventKind};
use insta::assert_snapshot;

use crate::formats::samples::Samples;
use crate::graphs::GraphGrammar;
use crate::model::Control;
use crate::oracle::Program;
use crate::session::OracleSpec;
use crate::strings::StringGrammar;
use crate::tui::Launch;
use crate::tui::lesson::Lesson;
use crate::tui::testing::{Driver, key};

fn asking(lesson: &str) -> Driver {
    let mut driver = Driver::lesson(lesson);
    driver.press("End").shows("Question 1:");
    driver
}

#[test]
fn a_question() {
    assert_snapshot!(asking("cycles").screen());
}

#[test]
fn learned_rules() {
    assert_snapshot!(asking("cycles").press("h End 2 J").screen());
}

#[test]
fn a_typed_graph() {
    let mut driver = asking("cycles");
    driver
        .press("h End 4")
        .type_text("a -- b -- c -- d -- e -- a");
    assert_snapshot!(driver.screen());
}

#[test]
fn the_table_of_the_exhaustive_learner() {
    assert_snapshot!(asking("paths").press("l Right Enter").screen());
}

#[test]
fn only_a_press_of_y_or_n_answers() {
    let mut driver = asking("paths");
    let event = |name, kind| Event::Key(KeyEvent { kind, ..key(name) });
    driver.event(event("Enter", KeyEventKind::Release));
    driver.event(Event::Paste("yyy".into()));
    driver.press("Enter Space").shows("Question 1:");
    for kind in [
        KeyEventKind::Press,
        KeyEventKind::Repeat,
        KeyEventKind::Release,
    ] {
        driver.event(event("y", kind));
        driver.settle();
    }
    driver.shows("1 answer saved");
}

#[test]
fn any_answer_can_be_withdrawn() {
    let mut driver = asking("paths");
    let first = driver.screen();
    driver.answer("n").answer("y").shows("2 answers saved");
    driver
        .press("u")
        .shows("Question 2:")
        .press("U")
        .shows("2 answers saved");
    driver
        .press("Tab J")
        .shows("You said no to this")
        .answer("y")
        .shows("2 answers saved");
    driver.press("u").shows("1 answer saved");
    let drawing = |screen: &str| screen.lines().skip(2).take(11).collect::<String>();
    assert_eq!(drawing(&driver.screen()), drawing(&first));
}

#[test]
fn a_session_resumes_at_its_pending_question() {
    let mut driver = asking("paths");
    let before = driver.answer("n").answer("s").screen();
    // Dropped without being closed, as in a crash.
    let mut driver = Driver::in_folder(Launch::default(), driver.into_folder());
    driver
        .press("Tab J")
        .shows("Resume Paths")
        .shows("1 answer");
    assert_eq!(driver.press("Enter").screen(), before);
}

#[test]
fn a_helper_that_disagrees_is_not_let_in_unasked() {
    let mut driver = asking("paths");
    // The paper's learner first asks about a lone vertex, which is no path.
    driver.press("l Right Enter").shows("1 vertex").answer("y");
    driver.press("h").shows("disagrees with 1 answer");
    driver.press("Esc").shows("Question 2:");
    driver.press("h Enter End").shows("· done");
}

#[test]
fn an_unwritable_folder_is_reported_at_once_and_nothing_is_lost() {
    let mut driver = asking("paths");
    let elsewhere = driver.folder.path().join("elsewhere.session");
    std::fs::write(driver.folder.path().join("state"), "a file, not a folder").unwrap();
    driver
        .answer("n")
        .shows("NOT SAVED")
        .shows("Type another file");
    driver
        .type_text(elsewhere.to_str().unwrap())
        .press("Enter")
        .hides("NOT SAVED");
    assert_eq!(
        crate::session::Store::summary(&elsewhere, &Control::default())
            .unwrap()
            .answers,
        1
    );
}

#[test]
fn a_contradiction_is_put_to_the_user() {
    let mut driver = Driver::lesson("pairs");
    driver
        .press("End BackTab !")
        .shows("which stands?")
        .shows("aaacbbb");
    driver.press("Enter").shows("4 ✓ aaacbbb").hides("✗");
}

#[test]
fn samples_beyond_a_limit_are_left_out_by_one_key() {
    let complete = "graph { a -- {b c d e f g}; b -- {c d e f g}; c -- {d e f g}; d -- {e f g}; e -- {f g}; f -- g }";
    let mut driver = Driver::file("dense.dot", &format!("graph {{ a -- b }}\n{complete}"));
    driver
        .shows("1 sample beyond")
        .shows("dense.dot:2")
        .press("Enter")
        .hides("beyond");
}

#[test]
fn every_teacher_accepts_its_lessons_samples() {
    for lesson in Lesson::built_in().unwrap() {
        match (lesson.teacher, &lesson.samples) {
            (Some(teacher), Samples::Strings(set)) => teacher.check::<StringGrammar>(set).unwrap(),
            (Some(teacher), Samples::Graphs(set)) => teacher.check::<GraphGrammar>(set).unwrap(),
            (None, _) => {}
        }
    }
}

#[test]
fn a_lesson_whose_teacher_rejects_a_sample_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.txt");
    std::fs::write(&path, "== samples ==\na\nb\n== teacher ==\nS -> 'a'\n").unwrap();
    let error = Lesson::open(&path).unwrap_err().to_string();
    assert!(
        error.ends_with("lesson.txt:3: the lesson's teacher rejects this sample"),
        "{error}"
    );
}

#[test]
fn a_helper_that_was_sent_away_is_offered_again() {
    let mut driver = Driver::file("a.dot", "graph { a -- b }");
    driver.press("h Tab").type_text("false").press("Enter");
    driver.shows("says no to this first sample");
    driver.press("Esc h").shows("to a command").shows("> false");
}

#[test]
fn a_molecule_can_be_typed_as_smiles() {
    let mut driver = Driver::lesson("alkanes");
    driver
        .press("h End 4")
        .type_text("CC(C)CC")
        .shows("✓ accepted");
    driver.type_text("O").shows("✗ rejected");
    driver.press("Ctrl-u").type_text("c").shows("[c]");
}

#[test]
fn the_end_of_the_allowed_questions_is_pointed_out() {
    let mut driver = Driver::new(Launch {
        lesson: Some("paths".into()),
        max_questions: Some(1),
        ..Launch::default()
    });
    driver
        .press("End")
        .answer("y")
        .shows("--max-questions was reached");
}

#[test]
fn an_oracle_that_rejects_the_first_sample_is_quoted() {
    let program = Program::new("sh -c 'echo oops >&2; exit 1'").unwrap();
    let mut driver = Driver::new(Launch {
        lesson: Some("paths".into()),
        oracle: Some(OracleSpec::Command(program)),
        ..Launch::default()
    });
    driver.press("End").shows("\"oops\"");
    driver.press("2").shows("Press 1 to see why");
}

#[test]
fn samples_still_to_come_stand_apart_in_the_grammar() {
    let mut driver = Driver::lesson("brackets");
    driver.press("Right").shows("S → Phrase | Unlearned");
    driver.press("h End").hides("Unlearned").shows("(empty)");
}

#[test]
fn a_learned_nonterminal_is_shown_by_examples() {
    let mut driver = Driver::lesson("brackets");
    driver.press("h End 2").shows("│  ()()  ");
    // Only a whole sentence may be two phrases in a row.
    driver.press("Down Down").shows("╭─ Phrase ─");
    driver.shows("│  (())  ").hides("│  ()()  ");
}
