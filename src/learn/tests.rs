use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::model::{Answer, Answers, Control, Place, Result, Source};
use crate::strings::StringGrammar;

type Room<'a> = Classroom<'a, StringGrammar>;

/// Says yes to an even length, puts off `?`, and keeps a log.
struct Logged(Source, Vec<String>);

impl Oracle<String> for Logged {
    fn ask(&mut self, question: &Question<String>, _: &Control) -> Result<Option<bool>> {
        let text = &question.sample;
        self.1.push(text.clone());
        Ok((text != "?").then_some(text.len().is_multiple_of(2)))
    }

    fn source(&self) -> Source {
        self.0
    }
}

fn evidence() -> Evidence<String> {
    Evidence {
        samples: ["sample".to_owned()].into(),
        non_members: ["no".to_owned()].into(),
    }
}

fn stored(yeses: &[&str]) -> Arc<Answers<String>> {
    let mut answers = Answers::default();
    for &text in yeses {
        answers.insert(Answer {
            sample: text.to_owned(),
            member: true,
            by: Source::Person,
        });
    }
    Arc::new(answers)
}

/// Asks the words as one batch, and spells the answers as `y`, `n` and `-`.
fn ask(room: &mut Room, words: &str) -> String {
    let questions = words.split(' ').map(|word| Question::plain(word.into()));
    let answers = room.ask(&questions.collect_vec()).unwrap();
    let letter = |answer: Option<bool>| answer.map_or('-', |yes| if yes { 'y' } else { 'n' });
    answers.into_iter().map(letter).collect()
}

#[test]
fn the_oracle_hears_only_what_is_unknown_and_only_once() {
    let (mut oracle, control) = (Logged(Source::Person, Vec::new()), Control::default());
    let mut room = Room::new(&evidence(), &mut oracle, &control).knowing(stored(&["old"]), []);
    assert_eq!(ask(&mut room, "sample no old ab a ab ?"), "ynyyny-");
    assert_eq!(ask(&mut room, "? a b"), "-nn");
    assert_eq!(room.questions(), 4);
    assert_eq!(oracle.1, ["ab", "a", "?", "b"]);
}

#[test]
fn a_question_that_was_put_off_goes_to_a_program() {
    for (source, expected) in [(Source::Person, "-"), (Source::Program, "y")] {
        let (mut oracle, control) = (Logged(source, Vec::new()), Control::default());
        let room = Room::new(&evidence(), &mut oracle, &control);
        let mut room = room.knowing(stored(&[]), ["ab".to_owned()]);
        assert_eq!(ask(&mut room, "ab"), expected);
    }
}

#[test]
fn the_check_of_a_program_is_one_of_its_questions() {
    let (mut oracle, control) = (Logged(Source::Program, Vec::new()), Control::default());
    let mut room = Room::new(&evidence(), &mut oracle, &control).max_questions(3);
    let sample = "sample".to_owned();
    room.check_oracle(&sample, Place::default()).unwrap();
    assert_eq!(ask(&mut room, "a no ab abc"), "nny-");
    assert!(!room.is_available());
    assert_eq!(oracle.1, ["sample", "a", "ab"]);
}

#[test]
fn with_no_oracle_a_learner_goes_as_far_as_stored_answers_lead() {
    let control = Control::default();
    let room = || Room::without_oracle(&evidence(), &control).knowing(stored(&["a", "b"]), []);
    for (path, available) in [("a", true), ("a b", false), ("a elsewhere", false)] {
        let mut room = room();
        assert!(room.is_available());
        ask(&mut room, path);
        assert_eq!(room.is_available(), available, "{path}");
    }
}
