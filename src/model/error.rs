//! The library's one error type. Each variant prints as a single plain message.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some work did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The work was cancelled through its [`Control`](super::Control).
    #[error("interrupted")]
    Interrupted,
    /// A file or typed text cannot be used as it stands.
    #[error("{place}: {cause}")]
    Input {
        /// Where the fault is.
        place: Place,
        /// What is wrong there and, if known, what to change.
        cause: String,
    },
    /// The job is past a stated limit. The message names the limit and what to lower.
    #[error("{0}")]
    Limit(String),
    /// One sample takes the job past a limit. A run reports it as [`Input`](Self::Input).
    #[error("sample {}: {cause}", index + 1)]
    Sample {
        /// Its index in the reading order.
        index: usize,
        /// The limit, and what to lower.
        cause: String,
    },
    /// The settings contradict each other, the samples or the answers.
    #[error("{0}")]
    Settings(String),
    /// An oracle gave no usable answer. This is never taken for a no.
    #[error("the oracle failed: {0}")]
    Oracle(String),
    /// The system refused to read or write a file.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file concerned.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    /// For `map_err`: names the file in an I/O error.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }
}

/// A position in an input, printed as `file:line:column`. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name, or a description such as `standard input`.
    pub file: String,
    /// The line, if the fault has one.
    pub line: Option<usize>,
    /// The column in characters, if the fault has one.
    pub column: Option<usize>,
}

impl Place {
    /// A whole file.
    pub fn file(file: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            ..Self::default()
        }
    }

    /// One line of a file.
    pub fn line(file: impl Into<String>, line: usize) -> Self {
        Self {
            line: Some(line),
            ..Self::file(file)
        }
    }

    /// The line and column of a byte offset into a file's text.
    pub fn offset(file: impl Into<String>, text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self {
            column: Some(before[line_start..].chars().count() + 1),
            ..Self::line(file, before.matches('\n').count() + 1)
        }
    }

    /// An input error at this place.
    pub fn error(self, cause: impl Into<String>) -> Error {
        Error::Input {
            place: self,
            cause: cause.into(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        [self.line, self.column]
            .into_iter()
            .flatten()
            .try_for_each(|number| write!(f, ":{number}"))
    }
}
