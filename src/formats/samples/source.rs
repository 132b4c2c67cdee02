//! What a reader is given.

use super::ReadOptions;
use crate::model::{Control, Error, Place, Result};

/// The deepest nesting in a file.
pub(super) const MAX_NESTING: usize = 1_000;
/// The most vertices, and the most edges, of one graph.
pub(super) const MAX_GRAPH: usize = 1_000_000;

/// What is wrong with a graph past [`MAX_GRAPH`].
pub(super) fn too_large() -> String {
    format!("past the limit of {MAX_GRAPH} vertices or edges in one graph")
}

/// One file's text, with every line end as `\n`.
pub(super) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub options: &'a ReadOptions,
    pub control: &'a Control,
}

impl<'a> Source<'a> {
    /// The lines that are not blank, each with its number. Reports progress, and fails once
    /// cancelled.
    pub fn lines(&self) -> impl Iterator<Item = Result<(usize, &'a str)>> + use<'a> {
        let control = self.control;
        let mut done = 0;
        (1..)
            .zip(self.text.split('\n'))
            .filter(|(_, line)| !line.trim_start().is_empty())
            .map(move |(number, line)| {
                done += line.len() + 1;
                control.reach(done).map(|()| (number, line))
            })
    }

    /// The [`lines`](Self::lines), trimmed, less those that start with `#`.
    pub fn statements(&self) -> impl Iterator<Item = Result<(usize, &'a str)>> + use<'a> {
        let trimmed = (self.lines()).map(|line| line.map(|(number, line)| (number, line.trim())));
        trimmed.filter(|line| !line.as_ref().is_ok_and(|(_, line)| line.starts_with('#')))
    }

    /// Gives the line of each byte that it is asked about; quickly, if they come in order.
    pub fn line_finder(&self) -> impl FnMut(usize) -> usize + use<'a> {
        let (bytes, mut line, mut counted) = (self.text.as_bytes(), 1, 0);
        let breaks = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        move |offset| {
            match offset >= counted {
                true => line += breaks(&bytes[counted..offset]),
                false => line -= breaks(&bytes[offset..counted]),
            }
            counted = offset;
            line
        }
    }

    /// An error on one line.
    pub fn error(&self, line: usize, cause: impl Into<String>) -> Error {
        Place::line(self.name, line).error(cause)
    }

    /// A note about one line.
    pub fn note(&self, line: usize, note: &str) -> String {
        format!("{}: {note}", Place::line(self.name, line))
    }
}

/// A piece of a user's file, quoted and short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(40).collect();
    let more = if chars.next().is_some() { "…" } else { "" };
    let shown = start.escape_debug().to_string();
    format!(
        "`{}{more}`",
        shown.replace("\\\"", "\"").replace("\\'", "'")
    )
}
