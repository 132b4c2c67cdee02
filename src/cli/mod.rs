//! The command line: one module a subcommand.

mod check;
mod components;
mod destination;
mod explore;
mod export;
mod generate;
mod learn;
mod load;
mod manual;
mod options;
mod output;
mod progress;
mod report;
mod score;
mod signals;
mod suspects;

use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};

use crate::model::{Error, Result};

/// Learns grammars of strings and of graphs from examples.
///
/// With no command, opens the explorer on the files, or on its start screen.
#[derive(Parser)]
#[command(name = "subgram", version, args_conflicts_with_subcommands = true)]
#[command(
    max_term_width = 100,
    after_help = "\
Examples:
  subgram                                 lessons, saved sessions and your own files
  subgram sentences.txt                   watch a grammar being learned
  subgram learn sentences.txt > g.cfg     learn with no terminal
  subgram check g.cfg more.txt            yes or no for each sample

Exit status: 0 success, 1 `check` said no to something, 2 error."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    explore: explore::Explore,
}

#[derive(Subcommand)]
enum Command {
    Learn(learn::Learn),
    Check(check::Check),
    Generate(generate::Generate),
    Components(components::Components),
    Export(export::Export),
    Score(score::Score),
    Suspects(suspects::Suspects),
    Completions(manual::Completions),
    Manual(manual::Manual),
}

/// The exit status after any error.
const FAILED: u8 = 2;
/// The status that a shell gives to a program ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Does what the program's arguments say. A user's mistake is one plain line on standard error;
/// only a fault that the user cannot mend comes back as a report.
pub fn run() -> color_eyre::Result<ExitCode> {
    let cli = Cli::parse();
    signals::survive_file_size_limit()?;
    Ok(match cli.run() {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(Error::Interrupted) => ExitCode::from(INTERRUPTED),
        Err(error) => {
            output::tell(error);
            ExitCode::from(FAILED)
        }
    })
}

impl Cli {
    fn run(self) -> Result<ExitCode> {
        match self.command {
            None => check_spelling(self.explore.first_file()).and_then(|()| self.explore.run()),
            Some(Command::Check(check)) => return check.run(),
            Some(Command::Learn(learn)) => learn.run(),
            Some(Command::Generate(generate)) => generate.run(),
            Some(Command::Components(components)) => components.run(),
            Some(Command::Export(export)) => export.run(),
            Some(Command::Score(score)) => score.run(),
            Some(Command::Suspects(suspects)) => suspects.run(),
            Some(Command::Completions(completions)) => completions.run(),
            Some(Command::Manual(manual)) => manual.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Fails if what was taken for the explorer's first file is more likely a mistyped command.
fn check_spelling(first: Option<&Path>) -> Result<()> {
    let Some(word) = first.filter(|word| !word.exists() && word.extension().is_none()) else {
        return Ok(());
    };
    let commands = Command::augment_subcommands(clap::Command::new("subgram"));
    let refusal = commands
        .try_get_matches_from([Path::new("subgram"), word])
        .err();
    let like = refusal
        .as_ref()
        .and_then(|refusal| refusal.get(ContextKind::SuggestedSubcommand));
    match like {
        Some(ContextValue::Strings(names)) if !names.is_empty() => Err(Error::Settings(format!(
            "{} is neither a file nor a command: did you mean `subgram {}`?",
            word.display(),
            names[names.len() - 1]
        ))),
        _ => Ok(()),
    }
}
