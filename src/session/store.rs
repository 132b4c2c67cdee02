//! The folder in which the explorer keeps sessions.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::journal::Journal;
use super::{AnySession, Change, Kind, Session, with_session};
use crate::model::{Control, Error, Result};

/// A folder of journals.
#[derive(Clone, Debug)]
pub struct Store(PathBuf);

/// What a list shows of a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Its title, or else the name of its file.
    pub title: String,
    /// `strings` or `graphs`.
    pub kind: &'static str,
    /// The number of samples.
    pub samples: usize,
    /// The number of answers.
    pub answers: usize,
}

impl Store {
    /// The ending of a journal's name.
    pub(crate) const EXTENSION: &str = "session";

    /// `$SUBGRAM_STATE_DIR`, or else `subgram` in the platform's state folder.
    pub fn standard() -> Result<Self> {
        if let Some(folder) = std::env::var_os("SUBGRAM_STATE_DIR").filter(|dir| !dir.is_empty()) {
            return Ok(Self::at(folder));
        }
        let base = etcetera::choose_base_strategy().map_err(|_| {
            Error::Settings("there is no home folder for sessions: set SUBGRAM_STATE_DIR".into())
        })?;
        let state = base.state_dir().unwrap_or_else(|| base.data_dir());
        Ok(Self::at(state.join("subgram")))
    }

    /// The store in this folder, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The journals, the one last written first. None of them is read.
    pub fn list(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = (entries.map(|entry| entry.path()))
            .filter(|path| path.extension().is_some_and(|end| end == Self::EXTENSION))
            .collect();
        paths.sort_by_cached_key(|path| (Reverse(modified(path)), path.clone()));
        paths
    }

    /// Gives a session a new journal here, named after its title.
    pub fn keep<L: Kind>(&self, session: &mut Session<L>) -> Result<()> {
        fs::create_dir_all(&self.0).map_err(Error::io(&self.0))?;
        let stem = session.file_stem();
        let mut number = 1;
        loop {
            let path = self.0.join(format!("{stem}-{number}.{}", Self::EXTENSION));
            // Claiming the name first keeps two programs from choosing the same one.
            match fs::File::create_new(&path) {
                Ok(_) => {
                    let saved = session.save_as(&path);
                    return saved.inspect_err(|_| drop(fs::remove_file(&path)));
                }
                Err(taken) if taken.kind() == std::io::ErrorKind::AlreadyExists => number += 1,
                Err(other) => return Err(Error::io(&self.0)(other)),
            }
        }
    }

    /// Reads a journal, even one that is in use, to describe it.
    pub fn summary(path: &Path, control: &Control) -> Result<Summary> {
        let any = AnySession::peek(path, control)?;
        let (title, samples, answers) = with_session!(&any, session => {
            (session.title(), session.samples().len(), session.answers().len())
        });
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Summary {
            title: if title.is_empty() { &stem } else { title }.to_owned(),
            kind: any.kind(),
            samples,
            answers,
        })
    }

    /// Gives another title to a session that is not in use.
    pub fn rename(path: &Path, title: &str) -> Result<()> {
        with_session!(AnySession::open(path, &Control::default())?, mut session => {
            session.record(Change::Title(title.to_owned()))
        })
    }

    /// Deletes a session that is not in use. A file that is no session is left alone.
    pub fn delete(path: &Path) -> Result<()> {
        let _locked = Journal::open(path)?;
        fs::remove_file(path).map_err(Error::io(path))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|about| about.modified()).ok()
}
