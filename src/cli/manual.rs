//! `subgram completions` and `subgram manual`, both made from the definitions of the options.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use super::output::{failed, print};
use crate::model::{Error, Result};

/// Print the completion script of a shell
#[derive(Args)]
#[command(after_help = "\
Example:
  subgram completions bash > ~/.local/share/bash-completion/completions/subgram")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self) -> Result<()> {
        // The generator panics if a write fails, which one to memory never does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "subgram", &mut script);
        print(|out| out.write_all(&script).map_err(failed))
    }
}

/// Print the manual page
#[derive(Args)]
#[command(
    alias = "man",
    after_help = "\
Examples:
  subgram manual | man -l -
  subgram manual --into ~/.local/share/man/man1"
)]
pub struct Manual {
    /// Write subgram.1, and a page for each command, into this folder
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

impl Manual {
    pub fn run(&self) -> Result<()> {
        let Some(folder) = &self.into else {
            return print(|out| Man::new(Cli::command()).render(out).map_err(failed));
        };
        std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
            .map_err(Error::io(folder))
    }
}
