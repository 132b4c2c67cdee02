//! `subgram check`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;
use rayon::prelude::*;

use super::load::with_grammar;
use super::options::{GrammarFile, Reading};
use super::output::{failed, one_line, print};
use super::progress::while_printing;
use crate::formats::grammars::{self, trees};
use crate::formats::samples::{Record, SampleSet};
use crate::formats::text::read_text;
use crate::grammar::{Analysis, Parser};
use crate::model::wording::yes_or_no;
use crate::model::{Control, Error, Result};
use crate::session::Kind;

/// Samples are shared out among the cores, and printed, in rounds. The first is small so that
/// verdicts appear at once; later ones grow, so that the cores seldom wait for each other.
const ROUNDS: std::ops::Range<usize> = 16..16_384;

/// Say of each sample whether a grammar derives it
#[derive(Args)]
#[command(after_help = "\
Prints one line a sample: yes or no, a tab, and the sample or its name.
The exit status is 1 if any is a no.

Examples:
  subgram check g.cfg sentences.txt
  echo aacbb | subgram check g.cfg - --explain")]
pub struct Check {
    #[command(flatten)]
    grammar: GrammarFile,
    /// Files or folders of samples; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also print the derivation, or where parsing fails
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    reading: Reading,
}

/// Whether a sample is derived, and the explanation if one was asked for.
type Judgement = (bool, String);

impl Check {
    pub fn run(&self) -> Result<ExitCode> {
        let grammar = self
            .grammar
            .read()
            .map_err(|error| self.mind_the_order(error))?;
        with_grammar!(grammar, grammar => self.check(&grammar))
    }

    /// Adds a hint to the error about a grammar, if the last file is one.
    fn mind_the_order(&self, error: Error) -> Error {
        let last = self.files.last().filter(|file| file.is_file());
        let text = last.and_then(|file| read_text(file, None).ok());
        match text.is_some_and(|text| grammars::read("", &text, None).is_ok()) {
            true => Error::Settings(format!(
                "{error}\nthe grammar comes first, then the samples"
            )),
            false => error,
        }
    }

    fn check<L: Kind>(&self, grammar: &L) -> Result<ExitCode> {
        let samples = self.reading.read_kind::<L>(&self.files)?;
        let mut status = ExitCode::SUCCESS;
        print(|out| {
            let all = while_printing(|control| self.judge_all(grammar, &samples, control, out))?;
            status = ExitCode::from(u8::from(!all));
            Ok(())
        })?;
        Ok(status)
    }

    /// Prints the verdicts, and returns whether all are yes.
    fn judge_all<L: Kind>(
        &self,
        grammar: &L,
        samples: &SampleSet<L::Sample>,
        control: &Control,
        out: &mut dyn Write,
    ) -> Result<bool> {
        let (parser, mut records) = (grammar.parser(), samples.records());
        let (mut done, mut all) = (0, true);
        let unwatched = control.quiet();
        control.begin("checking", samples.len());
        while done < samples.len() {
            let size = done.clamp(ROUNDS.start, ROUNDS.end);
            let round = records.by_ref().take(size).collect_vec();
            let judgements: Vec<Result<Judgement>> = (round.par_iter())
                .map(|record| self.judge(grammar, &parser, record.sample, &unwatched))
                .collect();
            for (record, judgement) in round.iter().zip(judgements) {
                match judgement {
                    Ok(judgement) => {
                        all &= judgement.0;
                        write_verdict::<L>(record, &judgement, out).map_err(failed)?;
                    }
                    Err(why) => (self.reading).excuse(&[record.place().error(why.to_string())])?,
                }
            }
            out.flush().map_err(failed)?;
            done += round.len();
            control.reach(done)?;
        }
        Ok(all)
    }

    fn judge<L: Kind>(
        &self,
        grammar: &L,
        parser: &L::Parser,
        sample: &L::Sample,
        control: &Control,
    ) -> Result<Judgement> {
        if !self.explain {
            return Ok((parser.accepts(sample, control)?, String::new()));
        }
        Ok(match parser.analyse(sample, 0, control)? {
            Analysis::Derived { derivation, .. } => (true, trees::outline(grammar, &derivation)),
            Analysis::Rejected(why) => (false, why),
        })
    }
}

fn write_verdict<L: Kind>(
    record: &Record<L::Sample>,
    (derived, explanation): &Judgement,
    out: &mut dyn Write,
) -> std::io::Result<()> {
    let label = record
        .name
        .map_or_else(|| L::brief(record.sample), Into::into);
    let verdict = yes_or_no(*derived);
    writeln!(out, "{verdict}\t{}", one_line(&label))?;
    (explanation.lines()).try_for_each(|line| writeln!(out, "\t{line}"))
}
