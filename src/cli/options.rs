//! Groups of options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};

use crate::formats::samples::{Encoding, ReadOptions, SampleFormat};
use crate::learn::{Algorithm, Order};
use crate::model::Result;
use crate::oracle::Program;
use crate::session::{Choices, OracleSpec};
use crate::strings::Tokens;

#[derive(Args)]
#[command(next_help_heading = "Reading samples")]
pub struct Reading {
    /// The samples' format [default: by extension, else lines]
    #[arg(long, value_name = "FORMAT", value_parser = sample_formats())]
    from: Option<SampleFormat>,
    /// The column of a table that holds the samples, by name or by number from 1; also a CoNLL-U
    /// field such as upos, or GraphML's label attribute
    #[arg(long)]
    column: Option<String>,
    /// Whether a table's first row is a header [default: guessed, with a note]
    #[arg(long, value_parser = one_of([("yes".into(), true), ("no".into(), false)]))]
    header: Option<bool>,
    /// The encoding of files with no byte order mark [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// Name the samples that are unreadable or beyond a limit, and go on without them
    #[arg(long)]
    pub skip_bad: bool,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            from: self.from,
            encoding: self.encoding,
            column: self.column.clone(),
            header: self.header,
        }
    }
}

/// How samples are cut into pieces.
#[derive(Args)]
#[command(next_help_heading = "Learning")]
pub struct Cutting {
    /// How strings are split [default: words if a sample has a space, else chars; with an
    /// oracle, text]
    #[arg(long, value_parser = tokens())]
    pub tokens: Option<Tokens>,
    /// Graphs: the most ports that a fragment has [default: the least that fits, from 2]
    #[arg(long, value_name = "W")]
    rank: Option<usize>,
    /// Graphs: the most edges at a vertex [default: the samples' most]
    #[arg(long, value_name = "D")]
    degree: Option<usize>,
}

impl Cutting {
    pub fn choices(&self) -> Choices {
        Choices {
            tokens: self.tokens,
            rank: self.rank,
            degree: self.degree,
            ..Choices::default()
        }
    }
}

/// What `learn` and the explorer have in common.
#[derive(Args)]
pub struct Study {
    /// Files or folders of samples; - is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The journal of samples and answers: created if missing, resumed if present
    #[arg(long, value_name = "FILE")]
    pub session: Option<PathBuf>,
    /// Let options replace those of the session; its answers are kept
    #[arg(long, requires = "session")]
    pub change_settings: bool,
    #[command(flatten)]
    pub reading: Reading,
    /// Known non-members, in any sample format; may be repeated
    #[arg(long, value_name = "FILE")]
    pub negatives: Vec<PathBuf>,
    #[command(flatten)]
    pub cutting: Cutting,
    /// The learner [default: guided with an oracle or a known non-member, else substitution]
    #[arg(long)]
    learner: Option<Algorithm>,
    /// Algorithm 1 on all samples, in place of the Algorithm 2 loop
    #[arg(long)]
    batch: bool,
    /// The order in which samples are read [default: file]
    #[arg(long)]
    order: Option<Order>,
    /// The seed of a shuffled order [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    pub oracles: Oracles,
    /// Stop asking after N questions, and give the best grammar so far
    #[arg(long, value_name = "N")]
    pub max_questions: Option<usize>,
}

impl Study {
    pub fn choices(&self) -> Choices {
        Choices {
            learner: self.learner,
            batch: self.batch.then_some(true),
            order: self.order,
            seed: self.seed,
            ..self.cutting.choices()
        }
    }

    pub fn oracle(&self) -> Result<Option<OracleSpec>> {
        self.oracles.spec(self.cutting.tokens)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Oracles")]
pub struct Oracles {
    /// Run CMD, with no shell, on a file that holds each candidate: exit status 0 is yes
    #[arg(long, value_name = "CMD", group = "oracle")]
    oracle_cmd: Option<String>,
    /// Start CMD once: it reads one JSON string a line, and prints yes or no for each
    #[arg(long, value_name = "CMD", group = "oracle")]
    oracle_stream: Option<String>,
    /// Answer from a grammar
    #[arg(long, value_name = "FILE", group = "oracle")]
    oracle_grammar: Option<PathBuf>,
    /// Give --oracle-cmd the candidate on standard input
    #[arg(long, requires = "oracle_cmd")]
    oracle_stdin: bool,
    /// End the name of the candidate's file with this
    #[arg(long, value_name = ".EXT", value_parser = suffix)]
    oracle_suffix: Option<String>,
    /// The longest wait for one answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    oracle_timeout: Option<Duration>,
    /// What it means when the oracle crashes or times out
    #[arg(long, value_name = "MEANING", default_value = "error")]
    oracle_crash: Crash,
    /// Run up to N copies of --oracle-cmd at once; the result is the same for any N
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    jobs: u16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Crash {
    Error,
    No,
}

impl Oracles {
    pub fn spec(&self, tokens: Option<Tokens>) -> Result<Option<OracleSpec>> {
        Ok(if let Some(line) = &self.oracle_cmd {
            Some(OracleSpec::Command(self.program(line)?))
        } else if let Some(line) = &self.oracle_stream {
            Some(OracleSpec::Stream(self.program(line)?))
        } else {
            let path = self.oracle_grammar.clone();
            path.map(|path| OracleSpec::Grammar(path, tokens))
        })
    }

    fn program(&self, line: &str) -> Result<Program> {
        let mut program = Program::new(line)?;
        program.timeout = self.oracle_timeout.unwrap_or(Program::TIMEOUT);
        program.crash_is_no = self.oracle_crash == Crash::No;
        program.stdin = self.oracle_stdin;
        program.suffix = self.oracle_suffix.clone().unwrap_or_default();
        program.jobs = self.jobs.into();
        Ok(program)
    }
}

#[derive(Args)]
pub struct GrammarFile {
    /// A grammar of strings or of graphs; - is standard input
    #[arg(value_name = "GRAMMAR")]
    pub path: PathBuf,
    /// How strings are split [default: as the grammar's header says, else by its terminals]
    #[arg(long, value_parser = tokens())]
    pub tokens: Option<Tokens>,
}

/// A parser of the values in a list, which `--help` and completions show.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    values: impl IntoIterator<Item = (PossibleValue, T)>,
) -> impl TypedValueParser<Value = T> {
    let values: Vec<(PossibleValue, T)> = values.into_iter().collect();
    let names = PossibleValuesParser::new(values.iter().map(|(name, _)| name.clone()));
    names.try_map(move |given| {
        let found = values.iter().find(|(name, _)| name.matches(&given, true));
        found.map(|(_, value)| value.clone()).ok_or("unknown value")
    })
}

fn sample_formats() -> impl TypedValueParser<Value = SampleFormat> {
    let named = |format: SampleFormat| {
        let aliases = format.extensions().filter(|&alias| alias != format.name());
        let value = PossibleValue::new(format.name()).aliases(aliases);
        value.help(format.description())
    };
    one_of((SampleFormat::ALL.iter()).map(move |&format| (named(format), format)))
}

fn tokens() -> impl TypedValueParser<Value = Tokens> {
    let named = |name, help| PossibleValue::new(name).help(help);
    let lexical = "numbers, names, quoted strings and single marks";
    let text = "the exact text, in which the guided learner finds the tokens";
    one_of([
        (named("chars", "graphemes"), Tokens::Chars),
        (named("words", "runs of non-space"), Tokens::Words),
        (named("lexical", lexical), Tokens::Lexical),
        (named("text", text), Tokens::Text),
    ])
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds above 0")
}

fn suffix(text: &str) -> Result<String, &'static str> {
    if text.contains('/') {
        return Err("the ending of a file name cannot hold a /");
    }
    Ok(text.to_owned())
}
