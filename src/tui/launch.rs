//! Starting the explorer, and turning sessions and lessons into screens.

use std::path::{Path, PathBuf};

use super::app::{App, Screen};
use super::explorer::Explorer;
use super::inbox::Inbox;
use super::lesson::Lesson;
use super::start::Start;
use super::terminal::Guard;
use crate::formats::samples::{ReadOptions, Samples};
use crate::learn::Settings;
use crate::model::{Error, Result, Source};
use crate::session::view::{Answerer, Wake};
use crate::session::{AnySession, Change, Choices, OracleSpec, Store, with_session};

/// What the command line asks of the explorer.
#[derive(Default)]
pub struct Launch {
    /// The session to open, in place of the start screen.
    pub session: Option<AnySession>,
    /// A lesson file to open, or the name of a built-in lesson.
    pub lesson: Option<PathBuf>,
    /// Who answers, in place of the person.
    pub oracle: Option<OracleSpec>,
    /// The most questions that one run of a learner asks.
    pub max_questions: Option<usize>,
    /// The settings of sessions that begin in the explorer.
    pub choices: Choices,
    /// How files opened in the explorer are read.
    pub reading: ReadOptions,
    /// The journal of the first session that begins in the explorer.
    pub journal: Option<PathBuf>,
}

/// Fails unless there is a terminal to explore in.
pub fn require_terminal() -> Result<()> {
    let advice = "the explorer needs a terminal; to learn without one, use `subgram learn FILE`";
    Guard::is_possible()
        .then_some(())
        .ok_or_else(|| Error::Settings(advice.into()))
}

/// Runs the explorer until the user quits.
pub fn explore(launch: Launch) -> Result<()> {
    require_terminal()?;
    let inbox = Inbox::new();
    let mut app = app(launch, Store::standard()?, inbox.wake())?;
    inbox
        .run(&mut app)
        .map_err(Error::io(Path::new("the terminal")))?;
    app.warning
        .map_or(Ok(()), |warning| Err(Error::Settings(warning)))
}

pub(super) fn app(launch: Launch, store: Store, wake: Wake) -> Result<App> {
    let shared = Shared {
        wake,
        store,
        oracle: launch.oracle,
        max_questions: launch.max_questions,
        choices: launch.choices,
        reading: launch.reading,
        journal: launch.journal,
    };
    let mut screens: Vec<Box<dyn Screen>> = vec![Box::new(Start::new(shared.clone())?)];
    screens.extend(match (launch.session, launch.lesson) {
        (Some(session), _) => Some(shared.resume(session)),
        (None, Some(path)) => Some(shared.lesson(Lesson::open(&path)?)?),
        (None, None) => None,
    });
    Ok(App::new(screens))
}

/// What every screen needs.
#[derive(Clone)]
pub struct Shared {
    pub wake: Wake,
    pub store: Store,
    pub max_questions: Option<usize>,
    pub choices: Choices,
    pub reading: ReadOptions,
    oracle: Option<OracleSpec>,
    journal: Option<PathBuf>,
}

impl Shared {
    /// A new session, of these samples if any are given.
    pub fn begin(
        &self,
        mut any: AnySession,
        title: &str,
        settings: Settings,
        samples: Option<Samples>,
    ) -> Result<AnySession> {
        with_session!(&mut any, session => {
            session.record(Change::Title(title.to_owned()))?;
            session.record(Change::Settings(settings))?;
        });
        samples.map(|samples| any.add(samples)).transpose()?;
        let answerer = self
            .oracle
            .as_ref()
            .map_or(Source::Person, OracleSpec::source);
        let is_unused = |path: &&PathBuf| path.metadata().ok().is_none_or(|file| file.len() == 0);
        with_session!(&mut any, session => {
            session.expect_answers(answerer)?;
            // Sorting a million samples must not fall to the thread that draws.
            session.run().order();
            if let Some(path) = self.journal.as_ref().filter(is_unused) {
                session.save_as(path)?;
            }
        });
        Ok(any)
    }

    pub fn lesson(&self, lesson: Lesson) -> Result<Box<dyn Screen>> {
        let (any, settings) = (
            AnySession::suited_to(&lesson.samples),
            self.choices.over(&lesson.settings),
        );
        let mut any = self.begin(any, &lesson.title, settings, Some(lesson.samples.clone()))?;
        with_session!(&mut any, session => session.record(Change::Lesson(lesson.id.clone()))?);
        Ok(self.explore(any, Some(lesson), None))
    }

    /// A session opens even if the lesson that it began as is gone; it then has no teacher.
    pub fn resume(&self, any: AnySession) -> Box<dyn Screen> {
        let lesson = with_session!(&any, session => session.lesson())
            .map(Path::new)
            // A journal must not be able to have a pipe or a device read.
            .filter(|id| id.is_file() || !id.exists() && *id != Path::new("-"))
            .and_then(|id| Lesson::open(id).ok());
        self.explore(any, lesson, None)
    }

    pub fn explore(
        &self,
        any: AnySession,
        lesson: Option<Lesson>,
        message: Option<String>,
    ) -> Box<dyn Screen> {
        let answerer = self
            .oracle
            .clone()
            .map_or(Answerer::Person, Answerer::Trusted);
        with_session!(any, session => {
            Box::new(Explorer::new(session, lesson, answerer, self.clone()).saying(message))
        })
    }
}
