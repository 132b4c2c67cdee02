//! Finding a wrong answer by what it costs.
//!
//! A language that someone has in mind has a short grammar, and a slip forces an exception into
//! it. So each answer in turn is reversed, a grammar is learned with no further question, and the
//! answers whose reversal gives the shortest grammars are the suspects.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Kind, Run};
use crate::grammar::{Body, Form};
use crate::learn::{Algorithm, Classroom, Settings};
use crate::model::wording::{count, yes_or_no};
use crate::model::{Answer, Control, Error, Result, Source};

/// An answer that may be a slip.
#[derive(Clone, Debug)]
pub struct Suspect<S> {
    /// The answer.
    pub answer: Answer<S>,
    /// What reversing it would do, in a sentence.
    pub reason: String,
    /// Whether the grammar would be so much shorter that the user should be told unasked.
    pub glaring: bool,
}

/// How long a grammar is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Length {
    symbols: usize,
    rules: usize,
}

impl<L: Kind> Run<L> {
    /// The person's answers, the one most likely to be wrong first.
    pub fn suspects(&self, control: &Control) -> Result<Vec<Suspect<L::Sample>>> {
        let answers = self.answers().iter().cloned().collect_vec();
        let fallible = answers.iter().positions(|a| a.by == Source::Person);
        let fallible = fallible.collect_vec();
        if fallible.is_empty() {
            return Ok(Vec::new());
        }
        let done = AtomicUsize::new(0);
        let inner = control.quiet();
        control.begin("weighing answers", fallible.len());
        let present = self.length(&answers, &inner)?;
        let weigh = |&at: &usize| {
            let mut reversed = answers.clone();
            reversed[at].member ^= true;
            let length = self.length(&reversed, &inner)?;
            control.reach(done.fetch_add(1, Relaxed) + 1)?;
            Ok(length.map(|length| (length, at)))
        };
        let weighed: Vec<_> = fallible.par_iter().map(weigh).collect::<Result<_>>()?;
        let ranked = weighed.into_iter().flatten().sorted();
        let suspects = ranked.map(|(length, at)| suspect(&answers[at], present, length));
        Ok(suspects.collect())
    }

    /// The length of the guided learner's grammar of the samples and these answers, if it has one.
    fn length(&self, answers: &[Answer<L::Sample>], control: &Control) -> Result<Option<Length>> {
        let settings = Settings {
            learner: Some(Algorithm::Guided),
            ..self.settings().clone()
        };
        let mut classroom = Classroom::without_oracle(self.evidence(), control);
        classroom.insist(answers);
        let mut learn = || {
            let mut learner = L::learner(classroom.evidence().clone(), &settings, control)?;
            classroom.teach_at_once(&mut *learner)?;
            learner.grammar(Form::Readable, control)
        };
        match learn() {
            Ok(grammar) => {
                let bodies = grammar.rules().iter().map(|(_, body)| body.size() + 1);
                Ok(Some(Length {
                    symbols: bodies.sum(),
                    rules: grammar.rules().len(),
                }))
            }
            Err(Error::Interrupted) => Err(Error::Interrupted),
            // Reversed, an answer can contradict a sample or pass a limit.
            Err(_) => Ok(None),
        }
    }
}

fn suspect<S: Clone>(answer: &Answer<S>, present: Option<Length>, reversed: Length) -> Suspect<S> {
    let other = yes_or_no(!answer.member);
    let mut reason = format!(
        "Were it a {other}, the grammar would be {} of {}",
        count(reversed.rules, "rule"),
        count(reversed.symbols, "symbol")
    );
    if let Some(Length { symbols, rules }) = present {
        reason += &format!(", not {rules} of {symbols}");
    }
    Suspect {
        answer: answer.clone(),
        reason: reason + ".",
        glaring: present.is_none_or(|present| 3 * reversed.symbols <= 2 * present.symbols),
    }
}
