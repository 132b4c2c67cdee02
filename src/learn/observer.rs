//! Watching a learner at work.

use super::exhaustive::Table;
use super::{Learner, Question, Verdict};
use crate::grammar::{Form, Language};
use crate::model::{Answer, Result};

/// Hears what happens during a run, on the learner's thread. A method may block to pause the
/// learner, or fail to stop it. `()` hears nothing.
#[allow(unused_variables)]
pub trait Observer<L: Language> {
    /// Whether [`verdict`](Self::verdict) is to be called. Without, a learner may be much faster.
    fn wants_verdicts(&self) -> bool {
        true
    }

    /// The sample at this index of the reading order was read. Indices start from 0 again if the
    /// learner has to start over.
    fn verdict(
        &mut self,
        index: usize,
        verdict: Verdict,
        learner: &mut dyn Learner<L>,
    ) -> Result<()> {
        Ok(())
    }

    /// The oracle gave a new answer. The next question waits until this returns.
    fn answer(&mut self, answer: &Answer<L::Sample>) -> Result<()> {
        Ok(())
    }

    /// The oracle put a question off.
    fn put_off(&mut self, question: &Question<L::Sample>) -> Result<()> {
        Ok(())
    }

    /// The exhaustive learner's table: before each question about a cell, and once it is full.
    fn table(&mut self, table: &Table) -> Result<()> {
        Ok(())
    }

    /// The learner has a new hypothesis, which costs nothing unless `build` is called.
    fn hypothesis(&mut self, build: &mut dyn FnMut(Form) -> Result<L>) -> Result<()> {
        Ok(())
    }
}

impl<L: Language> Observer<L> for () {
    fn wants_verdicts(&self) -> bool {
        false
    }
}
