//! `subgram export`.

use clap::Args;

use super::destination::Destination;
use super::load::with_grammar;
use super::options::GrammarFile;
use crate::formats::grammars::Format;
use crate::model::Result;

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
        with_grammar!(self.grammar.read()?, grammar => self.destination.write_grammar(&grammar, self.format))
    }
}
