//! `subgram generate`.

use std::io::IsTerminal;

use clap::{Args, ValueEnum};

use super::load::with_grammar;
use super::options::GrammarFile;
use super::output::{failed, json_line, print};
use super::progress::with_progress;
use crate::formats::samples::SampleFormat;
use crate::grammar::Sampling;
use crate::model::{Error, Result, Sample};
use crate::session::Kind;
use crate::tui::drawing::visible;

/// Print distinct members of a grammar's language
#[derive(Args)]
#[command(after_help = "\
Examples:
  subgram generate g.cfg --count 100 --seed 7 --format jsonl
  subgram generate ladders.fgs --shortest --count 4 | dot -Tsvg -O")]
pub struct Generate {
    #[command(flatten)]
    grammar: GrammarFile,
    /// How many; fewer are printed only if the language has no more
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: usize,
    /// The seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// All members in order of tokens or of edges, in place of random ones
    #[arg(long)]
    shortest: bool,
    /// How members are printed
    #[arg(long, default_value = "text")]
    format: Layout,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Layout {
    /// Strings one a line, graphs as DOT
    #[value(alias = "lines", alias = "dot")]
    Text,
    /// One JSON string a line
    Jsonl,
}

impl Generate {
    pub fn run(&self) -> Result<()> {
        with_grammar!(self.grammar.read()?, grammar => self.generate(&grammar))
    }

    fn generate<L: Kind>(&self, grammar: &L) -> Result<()> {
        let sampling = if self.shortest {
            Sampling::Shortest
        } else {
            Sampling::Random(self.seed)
        };
        let members = with_progress(|control| grammar.generate(self.count, sampling, control))?;
        let mut texts = members.iter().map(Sample::text);
        let (by_line, terminal) = (
            self.format == Layout::Text && L::FORMAT == SampleFormat::Lines,
            std::io::stdout().is_terminal(),
        );
        if by_line && !terminal && texts.clone().any(|text| text.contains(['\n', '\r'])) {
            let advice = "a member holds a line break: use --format jsonl";
            return Err(Error::Settings(advice.into()));
        }
        print(|out| {
            let written = texts.try_for_each(|text| match self.format {
                Layout::Jsonl => writeln!(out, "{}", json_line(&text)),
                Layout::Text if !by_line => write!(out, "{text}"),
                Layout::Text if terminal => writeln!(out, "{}", visible(&text)),
                Layout::Text => writeln!(out, "{text}"),
            });
            written.map_err(failed)
        })
    }
}
