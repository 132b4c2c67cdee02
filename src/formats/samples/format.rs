//! The list of sample formats.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;

use super::{Encoding, Samples, Source, dot, lines};
use crate::model::Result;

/// A way to write samples in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleFormat {
    /// One string a line.
    Lines,
    /// One JSON string a line.
    Jsonl,
    /// Graphviz's language.
    Dot,
}

impl SampleFormat {
    /// Every format, those of strings first.
    pub const ALL: &[Self] = &[Self::Lines, Self::Jsonl, Self::Dot];

    /// The name, the description and the extensions.
    fn entry(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Lines => ("lines", "one sample per line", &[]),
            Self::Jsonl => ("jsonl", "one JSON string per line", &["jsonl", "ndjson"]),
            Self::Dot => ("dot", "Graphviz DOT", &["dot", "gv"]),
        }
    }

    /// The name that `--from` takes.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// A few words for a menu.
    pub fn description(self) -> &'static str {
        self.entry().1
    }

    /// The format that a file's extension names, in any case.
    pub fn guess(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let mut formats = Self::ALL.iter().copied();
        formats.find(|format| format.entry().2.contains(&extension.as_str()))
    }

    /// Whether its samples are always graphs.
    pub fn holds_graphs(self) -> bool {
        matches!(self, Self::Dot)
    }

    /// The encoding that a file of this format names within itself.
    pub(super) fn declared_encoding(self, file: &str, bytes: &[u8]) -> Result<Option<Encoding>> {
        match self {
            Self::Dot => dot::charset(file, bytes),
            _ => Ok(None),
        }
    }

    pub(super) fn read(self, source: &Source) -> Result<Samples> {
        match self {
            Self::Lines => lines::read(source).map(Samples::Strings),
            Self::Jsonl => lines::read_json(source).map(Samples::Strings),
            Self::Dot => dot::read(source).map(Samples::Graphs),
        }
    }
}

impl fmt::Display for SampleFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for SampleFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut formats = Self::ALL.iter().copied();
        let found = formats.find(|format| format.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("the formats are {}", Self::ALL.iter().join(", ")))
    }
}
