//! Whoever answers membership questions.

use super::Question;
use crate::model::{Control, Result, Sample, Source};

/// Takes an oracle's reply to the question at an index of a batch, and who gave it.
pub type Reply<'a> = dyn FnMut(usize, Option<bool>, Source) -> Result<()> + 'a;

/// A person, a program or a grammar. It hears only questions that have no answer yet.
///
/// Any `FnMut(&S) -> bool` is an oracle.
pub trait Oracle<S: Sample> {
    /// Whether the sample is a member, or `None` to put the question off. An oracle that waits
    /// must return [`Interrupted`](crate::Error::Interrupted) soon after `control` is cancelled.
    fn ask(&mut self, question: &Question<S>, control: &Control) -> Result<Option<bool>>;

    /// Who answers at present.
    fn source(&self) -> Source;

    /// What a program said beside its latest answer, to explain an unexpected one.
    fn remark(&mut self) -> String {
        String::new()
    }

    /// Answers independent questions, and hands each reply over as it comes, in order.
    fn ask_all(
        &mut self,
        questions: &[&Question<S>],
        control: &Control,
        reply: &mut Reply<'_>,
    ) -> Result<()> {
        questions.iter().enumerate().try_for_each(|(at, question)| {
            control.check()?;
            let member = self.ask(question, control)?;
            reply(at, member, self.source())
        })
    }
}

impl<S: Sample, F: FnMut(&S) -> bool> Oracle<S> for F {
    fn ask(&mut self, question: &Question<S>, _: &Control) -> Result<Option<bool>> {
        Ok(Some(self(&question.sample)))
    }

    fn source(&self) -> Source {
        Source::Program
    }
}
