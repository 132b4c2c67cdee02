//! A session of whichever kind a file turns out to hold.

use std::fs::File;
use std::path::Path;

use super::journal::{Contents, Journal};
use super::{Change, Kind, Session};
use crate::formats::samples::{SampleSet, Samples};
use crate::graphs::GraphGrammar;
use crate::learn::Settings;
use crate::model::{Control, Error, Place, Result, Source};
use crate::strings::StringGrammar;

/// A session of strings or of graphs.
#[derive(Debug)]
pub enum AnySession {
    /// Of strings.
    Strings(Session<StringGrammar>),
    /// Of graphs.
    Graphs(Session<GraphGrammar>),
}

/// Evaluates an expression on the [`Session`] inside an [`AnySession`], whatever its kind.
macro_rules! with_session {
    ($any:expr, $session:pat => $body:expr) => {
        match $any {
            $crate::session::AnySession::Strings($session) => $body,
            $crate::session::AnySession::Graphs($session) => $body,
        }
    };
}
pub(crate) use with_session;

impl AnySession {
    /// An empty session, in memory, of the kind of these samples.
    pub fn suited_to(samples: &Samples) -> Self {
        match samples {
            Samples::Strings(_) => Self::Strings(Session::default()),
            Samples::Graphs(_) => Self::Graphs(Session::default()),
        }
    }

    /// A new session of these samples, in memory, whose questions `answerer` will answer.
    pub fn begin(samples: Samples, settings: Settings, answerer: Option<Source>) -> Result<Self> {
        let mut any = Self::suited_to(&samples);
        with_session!(&mut any, session => {
            session.record(Change::Settings(settings))?;
            session.begin(Some(set_for(session, samples)?), answerer)?;
        });
        Ok(any)
    }

    /// Resumes a journal, and locks it for as long as the session lives.
    pub fn open(path: &Path, control: &Control) -> Result<Self> {
        Self::open_if_begun(path, control)?.ok_or_else(|| not_begun(path))
    }

    /// Like [`open`](Self::open), but `None` for a file that is missing or empty.
    pub fn open_if_begun(path: &Path, control: &Control) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let (journal, contents) = Journal::open(path)?;
        let load = |contents| Self::load(&contents, Some(journal), control);
        contents.map(load).transpose()
    }

    /// Reads a journal into memory, with no lock and no tie to the file.
    pub fn peek(path: &Path, control: &Control) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let (contents, _) = Contents::read(path, &file)?;
        Self::load(&contents.ok_or_else(|| not_begun(path))?, None, control)
    }

    /// `strings` or `graphs`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Strings(_) => StringGrammar::NAME,
            Self::Graphs(_) => GraphGrammar::NAME,
        }
    }

    /// As [`Session::add`]; fails if the samples are of the other kind.
    pub fn add(&mut self, samples: Samples) -> Result<usize> {
        with_session!(self, session => session.add(set_for(session, samples)?))
    }

    fn load(contents: &Contents, journal: Option<Journal>, control: &Control) -> Result<Self> {
        match contents.kind.as_str() {
            StringGrammar::NAME => Session::load(contents, journal, control).map(Self::Strings),
            GraphGrammar::NAME => Session::load(contents, journal, control).map(Self::Graphs),
            _ => Err(contents.unknown_kind()),
        }
    }
}

fn set_for<L: Kind>(_: &Session<L>, samples: Samples) -> Result<SampleSet<L::Sample>> {
    L::sample_set(samples)
}

fn not_begun(path: &Path) -> Error {
    Place::file(path.display().to_string()).error("there is no session here")
}
