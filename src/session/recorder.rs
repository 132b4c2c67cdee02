//! The session itself: changes go in, to memory and to the journal, and runs come out.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::history::{Event, History, Number};
use super::journal::{Contents, Journal};
use super::run::Plan;
use super::state::State;
use super::{Batch, Change, Kind, Names, Origin, Run, SampleList};
use crate::learn::{Algorithm, Settings};
use crate::model::{Answers, Control, Result, Source};

/// All that came from outside: settings, samples, answers and names. Everything else is derived
/// from it, by a [`Run`]. It lives in memory until it is given a file.
#[derive(Debug)]
pub struct Session<L: Kind> {
    history: History<L::Sample>,
    state: State<L::Sample>,
    plan: Arc<OnceLock<Plan<L::Sample>>>,
    journal: Option<Journal>,
}

impl<L: Kind> Default for Session<L> {
    fn default() -> Self {
        Self {
            history: History::default(),
            state: State::default(),
            plan: Arc::default(),
            journal: None,
        }
    }
}

impl<L: Kind> Session<L> {
    /// A session of these samples, in memory, with the default settings.
    pub fn of(samples: impl IntoIterator<Item = L::Sample>) -> Self {
        let mut session = Self::default();
        session.push(Event::Change(Change::Samples(Batch::typed(samples))));
        session.refold();
        session
    }

    pub(super) fn load(
        contents: &Contents,
        journal: Option<Journal>,
        control: &Control,
    ) -> Result<Self> {
        let history = contents.history::<L>(control)?;
        let mut session = Self {
            journal: journal.map(|journal| journal.holding(history.entries().len())),
            history,
            ..Self::default()
        };
        session.refold();
        Ok(session)
    }

    /// Makes a change, unless it would change nothing. What the user did is on disk when this
    /// returns; a machine's answer or a position has been handed to the system.
    ///
    /// After an [`Error::Io`](crate::Error::Io) the change holds all the same, in memory: the next
    /// change tries the file again, and [`save_as`](Self::save_as) moves to another.
    pub fn record(&mut self, change: Change<L::Sample>) -> Result<()> {
        if !self.state.is_changed_by(&change)? {
            return Ok(());
        }
        let algorithm = self.algorithm();
        self.state.apply(&change);
        if alters_evidence(&change) || algorithm != self.algorithm() {
            self.plan = Arc::default();
        }
        let durable = match &change {
            Change::Answer(answer) => answer.by == Source::Person,
            Change::Position(_) => false,
            _ => true,
        };
        self.push(Event::Change(change));
        self.write(durable)
    }

    /// Takes back the user's latest change, and returns it. A machine's answers, the position
    /// and the first files are never undone. An error is as for [`record`](Self::record).
    pub fn undo(&mut self) -> Result<Option<Change<L::Sample>>> {
        self.revisit(self.history.next_to_undo(), Event::Undo)
    }

    /// Makes the latest undone change again, and returns it.
    pub fn redo(&mut self) -> Result<Option<Change<L::Sample>>> {
        self.revisit(self.history.next_to_redo(), Event::Redo)
    }

    /// Writes the whole session to a new file, which is its journal from now on.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let mut journal = Journal::create(path)?;
        journal.catch_up::<L>(self.history.entries(), true)?;
        self.journal = Some(journal);
        Ok(())
    }

    /// Makes several changes, and writes them only if all succeed.
    pub fn all_or_nothing(mut self, changes: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let journal = self.journal.take();
        changes(&mut self)?;
        self.journal = journal;
        if !self.is_saved() {
            self.sync()?;
        }
        Ok(self)
    }

    /// Makes sure that the journal, if there is one, holds everything and is on disk.
    pub fn sync(&mut self) -> Result<()> {
        self.write(true)
    }

    /// The journal's file.
    pub fn path(&self) -> Option<&Path> {
        self.journal.as_ref().map(Journal::path)
    }

    /// Whether there is a journal, and it holds every change.
    pub fn is_saved(&self) -> bool {
        self.journal.as_ref().map(Journal::written) == Some(self.history.entries().len())
    }

    /// A snapshot to learn from.
    pub fn run(&self) -> Run<L> {
        Run {
            state: self.state.clone(),
            plan: self.plan.clone(),
            max_questions: usize::MAX,
        }
    }

    /// The settings as they were chosen. [`Run::settings`] has the defaults filled in.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The chosen learner; by default the guided one once an answer or a non-member is known.
    pub fn algorithm(&self) -> Algorithm {
        self.state.algorithm()
    }

    /// The samples.
    pub fn samples(&self) -> &SampleList<L::Sample> {
        &self.state.samples
    }

    /// The known non-members.
    pub fn non_members(&self) -> impl ExactSizeIterator<Item = &(L::Sample, Origin)> {
        self.state.non_members.values()
    }

    /// The answers.
    pub fn answers(&self) -> &Answers<L::Sample> {
        &self.state.answers
    }

    /// The questions that were put off.
    pub fn put_off(&self) -> impl ExactSizeIterator<Item = &L::Sample> {
        self.state.put_off.values()
    }

    /// The names that the user chose.
    pub fn names(&self) -> &Names {
        &self.state.names
    }

    /// The title, which may be empty.
    pub fn title(&self) -> &str {
        &self.state.title
    }

    /// The title as the start of a file's name.
    pub(crate) fn file_stem(&self) -> String {
        const LONGEST: usize = 40;
        let words = self.title().split(|c: char| !c.is_alphanumeric());
        match itertools::join(words.filter(|word| !word.is_empty()), "-").to_lowercase() {
            stem if stem.is_empty() => "untitled".to_owned(),
            stem => stem.chars().take(LONGEST).collect(),
        }
    }

    /// The lesson that the session began as.
    pub fn lesson(&self) -> Option<&str> {
        self.state.lesson.as_deref()
    }

    /// How many samples the user had stepped through, if that was ever recorded.
    pub fn position(&self) -> Option<usize> {
        self.state.position
    }

    fn revisit(
        &mut self,
        target: Option<Number>,
        event: fn(Number) -> Event<L::Sample>,
    ) -> Result<Option<Change<L::Sample>>> {
        let Some(target) = target else {
            return Ok(None);
        };
        let (change, algorithm) = (self.history.change(target).cloned(), self.algorithm());
        self.push(event(target));
        self.refold();
        if change.as_ref().is_some_and(alters_evidence) || algorithm != self.algorithm() {
            self.plan = Arc::default();
        }
        self.write(true).map(|()| change)
    }

    fn refold(&mut self) {
        self.state = State::default();
        for change in self.history.in_force() {
            self.state.apply(change);
        }
    }

    fn push(&mut self, event: Event<L::Sample>) {
        self.history.push(self.history.last_number() + 1, event);
    }

    fn write(&mut self, durable: bool) -> Result<()> {
        match &mut self.journal {
            Some(journal) => journal.catch_up::<L>(self.history.entries(), durable),
            None => Ok(()),
        }
    }
}

fn alters_evidence<S>(change: &Change<S>) -> bool {
    use Change::{LeaveOut, NonMembers, PutBack, Samples, Settings, Unmark};
    matches!(
        change,
        Settings(_) | Samples(_) | NonMembers(_) | Unmark(_) | LeaveOut(_) | PutBack(_)
    )
}
