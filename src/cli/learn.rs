//! `subgram learn`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::destination::{Destination, check_folder};
use super::options::{Study, one_of};
use super::output::{failed, one_line, tell};
use super::progress::with_progress;
use super::report::Report;
use super::signals::start_oracle;
use crate::formats::grammars::Format;
use crate::formats::samples::Samples;
use crate::grammar::{Form, Parser};
use crate::learn::{Algorithm, Counts};
use crate::model::{Control, Error, Result};
use crate::session::{AnySession, Kind, OracleSpec, Outcome, Run, Session, with_session};

/// Learn a grammar with no terminal, and print it
#[derive(Args)]
#[command(after_help = "\
Examples:
  subgram learn sentences.txt > g.cfg
  subgram learn inputs/ --oracle-cmd 'python3 -m json.tool' --jobs 4 --session json.session
  subgram learn ladders.dot --oracle-stream ./is-ladder --max-questions 20")]
pub struct Learn {
    /// The grammar's notation
    #[arg(long, value_name = "FORMAT", default_value = "text", value_parser = results())]
    format: Printed,
    #[command(flatten)]
    destination: Destination,
    /// Write the counts of samples, rebuilds and questions here, as one JSON object
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Write one JSON line a sample here: its verdict and the counts after it
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    study: Study,
}

#[derive(Clone, Copy, PartialEq)]
enum Printed {
    Grammar(Format),
    Summary,
}

fn results() -> impl TypedValueParser<Value = Printed> {
    let formats = Format::value_variants().iter();
    let formats = formats.filter_map(|&f| Some((f.to_possible_value()?, Printed::Grammar(f))));
    let summary = PossibleValue::new("summary").help("One JSON object of counts, and no grammar");
    one_of(formats.chain([(summary, Printed::Summary)]))
}

impl Learn {
    pub fn run(&self) -> Result<()> {
        self.check_outputs()?;
        let oracle = self.study.oracle()?;
        let Some((any, samples)) = self.study.open()? else {
            let advice =
                "there is no sample to learn from: name a file, or a --session that exists";
            return Err(Error::Settings(advice.into()));
        };
        with_session!(any, session => self.learn(session, samples, oracle.as_ref()))
    }

    fn learn<L: Kind>(
        &self,
        session: Session<L>,
        samples: Option<Samples>,
        spec: Option<&OracleSpec>,
    ) -> Result<()> {
        if let Printed::Grammar(format) = self.format
            && !L::FORMATS.contains(&format)
        {
            return Err(L::unsuited(format));
        }
        let mut oracle = spec.map(start_oracle::<L>).transpose()?;
        let source = spec.map(OracleSpec::source);
        let mut session = (self.study).merge(session, samples, source, |session| {
            self.study.reading.admit(session)?;
            check_learnable(&session.run(), spec.is_some())
        })?;
        let run = session.run().max_questions(self.study.max_questions);
        let mut report = Report::new(&mut session, self.stats.as_deref(), self.trace.as_deref());
        let learned = with_progress(|control| {
            let oracle = oracle.as_mut().map(|oracle| &mut **oracle as _);
            run.learn(oracle, &mut report, control)
        });
        drop(oracle);
        let kept = report.close_journal();
        let mut outcome = learned.map_err(|error| report.after_failure(error))?;
        if spec.is_some() && self.study.max_questions == Some(outcome.questions) {
            tell("--max-questions was reached: this is the best grammar so far");
        }
        (report.write(&run, &outcome))
            .and_then(|()| self.print(&run, &mut outcome))
            .map_err(|error| report.after_failure(error))?;
        report.after_success();
        for &at in outcome.learner.missed() {
            let place = run.samples().origin(run.order()[at]).place();
            tell(place.error("the grammar does not derive this sample: add more like it"));
        }
        if let Some(doubt) = outcome.learner.doubt() {
            tell(format!(
                "the grammar may be wrong, since {doubt}: measure it with `subgram score`"
            ));
        }
        // The program ends here, and freeing a million samples one by one takes a while.
        std::mem::forget((run, outcome));
        kept
    }

    fn print<L: Kind>(&self, run: &Run<L>, outcome: &mut Outcome<L>) -> Result<()> {
        let unguided = run.algorithm() != Algorithm::Guided;
        let screened = unguided && !run.evidence().non_members.is_empty();
        let mut build = |form| with_progress(|control| outcome.grammar(form, control));
        let grammar = match self.format {
            Printed::Grammar(Format::Raw) => Some(build(Form::Raw)?),
            Printed::Summary if !screened => None,
            _ => Some(build(Form::Readable)?),
        };
        if let Some(grammar) = grammar.as_ref().filter(|_| screened) {
            name_accepted_non_members(run, grammar)?;
        }
        match (self.format, grammar) {
            (Printed::Grammar(format), Some(grammar)) => {
                self.destination.write_grammar(&grammar, format)
            }
            _ => self.destination.write(|out| summarise(run, outcome, out)),
        }
    }

    /// Fails before any question is asked if a result has nowhere to go, or would destroy an input.
    fn check_outputs(&self) -> Result<()> {
        self.destination.check()?;
        let study = &self.study;
        let inputs = (study.files.iter().chain(&study.negatives)).chain(&study.session);
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        let outputs = self.stats.iter().chain(&self.trace);
        for output in outputs.chain(self.destination.path()) {
            check_folder(output)?;
            if inputs.clone().any(|input| real(input) == real(output)) {
                return Err(Error::Settings(format!(
                    "{} is an input: choose another file to write",
                    output.display()
                )));
            }
        }
        // These two are written over without --force.
        let is_session =
            |path: &&PathBuf| path.is_file() && AnySession::peek(path, &Control::default()).is_ok();
        match self.stats.iter().chain(&self.trace).find(is_session) {
            Some(path) => Err(Error::Settings(format!(
                "{} is a session: choose another file to write",
                path.display()
            ))),
            None => Ok(()),
        }
    }
}

fn check_learnable<L: Kind>(run: &Run<L>, has_oracle: bool) -> Result<()> {
    match run.algorithm() {
        Algorithm::Exhaustive if !has_oracle && run.answers().is_empty() => {
            return Err(Error::Settings(
                "--learner exhaustive needs --oracle-cmd, --oracle-stream or --oracle-grammar; \
                 to answer yourself, leave out `learn`"
                    .into(),
            ));
        }
        Algorithm::Substitution if has_oracle => {
            tell("the substitution learner asks no questions, so the oracle is not used");
        }
        _ => {}
    }
    let contradictions = with_progress(|control| run.contradictions(control))?;
    let Some(first) = contradictions.first() else {
        return Ok(());
    };
    Err(Error::Settings(format!(
        "contradiction: {:?} is {}, but also {}. Remove one of them, or open the same files in \
         the explorer to choose which stands",
        L::brief(&first.sample),
        first.yes.describe(true),
        first.no.describe(false),
    )))
}

fn name_accepted_non_members<L: Kind>(run: &Run<L>, grammar: &L) -> Result<()> {
    let parser = grammar.parser();
    for (sample, origin) in run.non_members() {
        if parser.accepts(sample, &Control::default())? {
            tell(format!(
                "{}: the grammar accepts this non-member: {}",
                origin.place(),
                one_line(&L::brief(sample))
            ));
        }
    }
    Ok(())
}

fn summarise<L: Kind>(run: &Run<L>, outcome: &Outcome<L>, out: &mut dyn Write) -> Result<()> {
    let samples = run.evidence().samples.len();
    let counts = match outcome.learner.counts() {
        Some(counts) => counts,
        None => Counts::of(&*with_progress(|control| run.whole_graph(control))?),
    };
    let summary = json!({
        "samples": samples,
        "substrings": counts.pieces,
        "components": counts.components,
    });
    writeln!(out, "{summary}").map_err(failed)
}
