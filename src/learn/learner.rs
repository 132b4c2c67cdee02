//! What every learner is given and must do.

use std::sync::Arc;

use super::exhaustive::Table;
use crate::grammar::{Form, Language, SubstitutionGraph};
use crate::model::{Control, Result, Sample};

/// What is known before any question is asked.
#[derive(Clone, Debug)]
pub struct Evidence<S> {
    /// The members, in reading order, repeats included.
    pub samples: Arc<[S]>,
    /// Known non-members.
    pub non_members: Arc<[S]>,
}

/// What reading one sample did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The grammar already derived it.
    Parsed,
    /// It did not, and was rebuilt.
    Rebuilt,
}

/// A membership question.
#[derive(Clone, Debug)]
pub struct Question<S: Sample> {
    /// Is this in the language?
    pub sample: S,
    /// The piece whose substitution is being tested, if there is one.
    pub mark: S::Mark,
    /// Why it is asked and what a yes or a no will do, in a few plain sentences.
    pub reason: Arc<str>,
}

impl<S: Sample> Question<S> {
    /// A question about a whole sample, which no learner asked.
    pub fn plain(sample: S) -> Self {
        Self {
            sample,
            mark: S::Mark::default(),
            reason: "".into(),
        }
    }
}

/// A learner's only way to the outside. Repeated questions, samples and known non-members are
/// answered from a table, and cost nothing.
pub trait Teacher<L: Language> {
    /// One answer for each question. They are independent, so a program may take them side by
    /// side. `None` means that no answer can be had: the question was put off, the questions have
    /// run out, or there is no oracle. The learner must then do its best without.
    fn ask(&mut self, questions: &[Question<L::Sample>]) -> Result<Vec<Option<bool>>>;

    /// Asks a single question.
    fn ask_one(&mut self, question: Question<L::Sample>) -> Result<Option<bool>> {
        Ok(self.ask(&[question])?.pop().flatten())
    }

    /// False once no new question will be answered, so that none need be prepared.
    fn is_available(&self) -> bool;

    /// Offers the current hypothesis to whoever watches. It is built only if someone does.
    fn show(&mut self, hypothesis: &mut dyn FnMut(Form) -> Result<L>) -> Result<()>;

    /// Offers the exhaustive learner's table to whoever watches.
    fn show_table(&mut self, _table: &Table) -> Result<()> {
        Ok(())
    }

    /// Cancellation and progress.
    fn control(&self) -> &Control;
}

/// Reads the samples of its [`Evidence`] one by one. Given the same answers it asks the same
/// questions, so that running it again over the table of answers resumes it.
pub trait Learner<L: Language>: Send {
    /// Reads the sample at `index`. Indices come in order from 0.
    fn read(&mut self, index: usize, teacher: &mut dyn Teacher<L>) -> Result<Verdict>;

    /// Reads all `count` samples, in place of [`read`](Self::read), when no verdict is wanted.
    fn read_all(&mut self, count: usize, teacher: &mut dyn Teacher<L>) -> Result<()> {
        (0..count).try_for_each(|index| self.read(index, teacher).map(drop))
    }

    /// Does what remains after the last sample.
    fn finish(&mut self, teacher: &mut dyn Teacher<L>) -> Result<()>;

    /// The current grammar. Both forms have the same language.
    fn grammar(&mut self, form: Form, control: &Control) -> Result<L>;

    /// The substitution graph behind the current grammar, if there is one.
    fn substitution_graph(&self) -> Option<&dyn SubstitutionGraph<L>> {
        None
    }

    /// The indices of the samples read that the grammar does not derive. Only more samples mend that.
    fn missed(&self) -> &[usize] {
        &[]
    }

    /// Once it has finished: a reason to distrust the grammar, if the learner knows of one.
    fn doubt(&self) -> Option<&str> {
        None
    }

    /// The size of the substitution graph behind the current grammar, if there is one.
    fn counts(&self) -> Option<Counts> {
        self.substitution_graph().map(Counts::of)
    }
}

/// The size of a substitution graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Distinct substrings or fragments.
    pub pieces: usize,
    /// Components.
    pub components: usize,
}

impl Counts {
    /// The size of this graph.
    pub fn of<L: Language>(graph: &dyn SubstitutionGraph<L>) -> Self {
        Self {
            pieces: graph.piece_count(),
            components: graph.component_count(),
        }
    }
}
