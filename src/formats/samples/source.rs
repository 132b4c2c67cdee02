//! What a reader is given.

use crate::model::{Control, Result};

/// One file's text, with every line end as `\n`.
pub(super) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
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
}
