//! `subgram score`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use super::load::with_grammar;
use super::options::{GrammarFile, Oracles, Reading};
use super::output::{failed, one_line, print};
use super::progress::with_progress;
use super::signals::start_oracle;
use crate::model::{Error, Result, Sample};
use crate::session::{self, Kind, OracleSpec, Scorer, Share};

/// Measure a grammar against held-out samples, an oracle or a reference grammar
#[derive(Args)]
#[command(after_help = "\
Recall is the share of members that the grammar derives. Precision is the share of its own
random members that the oracle accepts or, with no oracle, the share of members among the test
samples that it derives.

Examples:
  subgram score g.cfg held-out.txt --negatives near-misses.txt
  subgram score g.cfg real-files/ --oracle-cmd 'python3 -m json.tool'
  subgram score g.cfg --reference true.cfg")]
pub struct Score {
    #[command(flatten)]
    grammar: GrammarFile,
    /// Files or folders of held-out members; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Held-out non-members; may be repeated
    #[arg(long, value_name = "FILE")]
    negatives: Vec<PathBuf>,
    /// The true grammar: it judges what GRAMMAR generates, and generates members for it to judge
    #[arg(long, value_name = "GRAMMAR", group = "oracle")]
    reference: Option<PathBuf>,
    /// How many random samples a grammar generates, and as many of its shortest
    #[arg(long, value_name = "N", default_value_t = session::SCORE_COUNT)]
    count: usize,
    /// The seed of the random samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many of the shortest differences to print, each way
    #[arg(long, value_name = "N", default_value_t = 5)]
    examples: usize,
    /// How the figures are printed
    #[arg(long, default_value = "text")]
    format: Layout,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    oracles: Oracles,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    Text,
    Json,
}

impl Score {
    pub fn run(&self) -> Result<()> {
        with_grammar!(self.grammar.read()?, grammar => self.score(&grammar))
    }

    fn score<L: Kind>(&self, grammar: &L) -> Result<()> {
        let mut scorer = self.scorer::<L>()?;
        let mut score = with_progress(|control| scorer.score(grammar, control))?;
        score.missed.truncate(self.examples);
        score.extra.truncate(self.examples);
        print(|out| {
            let written = match self.format {
                Layout::Text => write_text::<L>(&score, out),
                Layout::Json => write_json(&score, out),
            };
            written.map_err(failed)
        })
    }

    fn scorer<L: Kind>(&self) -> Result<Scorer<L>> {
        let tokens = self.grammar.tokens;
        let reference = self.reference.clone();
        let reference = reference.map(|path| OracleSpec::Grammar(path, tokens));
        let spec = reference.or(self.oracles.spec(tokens)?);
        if spec.is_none() && self.files.is_empty() && self.negatives.is_empty() {
            return Err(Error::Settings(
                "there is nothing to score against: name a file of members, --negatives, \
                 --reference or an oracle"
                    .into(),
            ));
        }
        let mut scorer = Scorer::new(self.count, self.seed);
        if !self.files.is_empty() {
            let set = self.reading.read_kind::<L>(&self.files)?;
            scorer.add(set.members, set.negatives);
        }
        for file in &self.negatives {
            let set = self.reading.read_negatives::<L>(file, &self.files)?;
            scorer.add([], set.into_non_members().negatives);
        }
        match spec {
            Some(OracleSpec::Grammar(path, tokens)) => {
                let reference = L::open_grammar(&path, tokens)?;
                with_progress(|control| scorer.compare_with(&reference, control))?;
            }
            Some(program) => scorer.judge_by(start_oracle::<L>(&program)?),
            None => {}
        }
        Ok(scorer)
    }
}

fn write_text<L: Kind>(score: &session::Score<L::Sample>, out: &mut dyn Write) -> io::Result<()> {
    let judged = if score.generated {
        "generated samples are members"
    } else {
        "accepted test samples are members"
    };
    let shares = [
        ("precision", score.precision, judged),
        ("recall", score.recall, "members are accepted"),
        ("rejected", score.rejected, "non-members are rejected"),
    ];
    for (name, share @ Share { hits, total }, meaning) in shares {
        if let Some(ratio) = share.ratio() {
            writeln!(out, "{name:10} {ratio:.3}  {hits} of {total} {meaning}")?;
        }
    }
    if let Some(f1) = score.f1() {
        writeln!(out, "{:10} {f1:.3}", "F1")?;
    }
    let lists = [
        ("members that it rejects", &score.missed),
        ("non-members that it accepts", &score.extra),
    ];
    for (title, samples) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        writeln!(out, "\nThe shortest {title}:")?;
        for sample in samples {
            writeln!(out, "\t{}", one_line(&L::brief(sample)))?;
        }
    }
    Ok(())
}

fn write_json<S: Sample>(score: &session::Score<S>, out: &mut dyn Write) -> io::Result<()> {
    let figures = json!({
        "precision": score.precision.ratio(),
        "recall": score.recall.ratio(),
        "rejected": score.rejected.ratio(),
        "f1": score.f1(),
        "missed": score.missed.iter().map(Sample::text).collect_vec(),
        "extra": score.extra.iter().map(Sample::text).collect_vec(),
    });
    writeln!(out, "{figures}")
}
