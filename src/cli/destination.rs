//! The `--output` option: a result goes to a file, whole or not at all, or to standard output.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{print, tell};
use super::progress::while_printing;
use crate::formats::grammars::{Format, Notation};
use crate::model::{Error, Result};
use crate::session::{Existing, save_file};

/// Where a grammar goes.
#[derive(Args)]
pub struct Destination {
    /// Write the grammar to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let --output replace a file that exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Destination {
    pub fn path(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| *path != Path::new("-"))
    }

    /// Fails before the work is done, if its result could not be saved.
    pub fn check(&self) -> Result<()> {
        match self.path() {
            Some(path) if path.is_file() && !self.force => Err(Error::Settings(format!(
                "{} exists: add --force to replace it",
                path.display()
            ))),
            Some(path) => check_folder(path),
            None => Ok(()),
        }
    }

    pub fn write_grammar(&self, grammar: &impl Notation, format: Format) -> Result<()> {
        while_printing(|control| {
            control.begin("writing the grammar", 0);
            self.write(|out| grammar.write(format, out))
        })?;
        grammar.caveats(format).iter().for_each(tell);
        Ok(())
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Some(path) = self.path() else {
            return print(write);
        };
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        let existing = if self.force {
            Existing::Replace
        } else {
            Existing::Keep
        };
        save_file(path, &bytes, existing)
    }
}

/// Fails if the folder that is to hold a file is missing.
pub fn check_folder(path: &Path) -> Result<()> {
    let folder = path.with_file_name(".").metadata();
    folder.map(drop).map_err(Error::io(path))
}
