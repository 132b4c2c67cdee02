//! `subgram export`.

use clap::Args;
use itertools::Itertools;

use super::load::with_grammar;
use super::options::GrammarFile;
use super::output::Destination;
use crate::formats::grammars::{Format, Notation};
use crate::model::{Error, Result};
use crate::session::Kind;

/// Print a grammar in another notation
#[derive(Args)]
#[command(after_help = "\
Examples:
  subgram export g.cfg --format lark -o g.lark
  subgram export ladders.fgs --format dot | dot -Tsvg > rules.svg")]
pub struct Export {
    #[command(flatten)]
    grammar: GrammarFile,
    /// The notation
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

impl Export {
    pub fn run(&self) -> Result<()> {
        self.destination.check()?;
        with_grammar!(self.grammar.read()?, grammar => {
            self.destination.write(|out| grammar.write(self.format, out))
        })
    }
}

/// Fails unless grammars of this kind can be written in the notation.
pub fn check_format<L: Kind>(format: Format) -> Result<()> {
    if L::FORMATS.contains(&format) {
        return Ok(());
    }
    Err(Error::Settings(format!(
        "a grammar of {} cannot be written as {}: choose one of {}",
        L::NAME,
        format.name(),
        L::FORMATS.iter().map(|format| format.name()).join(", ")
    )))
}
