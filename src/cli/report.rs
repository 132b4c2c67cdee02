//! What `learn` keeps of a run: answers in the journal, and verdicts for `--stats` and `--trace`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::{is_closed_pipe, tell};
use crate::learn::{Counts, Learner, Observer, Verdict};
use crate::model::wording::count;
use crate::model::{Answer, Error, Result, Sample};
use crate::session::{Change, Kind, Outcome, Run, Session, Store};

pub struct Report<'a, L: Kind> {
    session: &'a mut Session<L>,
    /// The journal that the user asked for.
    wanted: Option<PathBuf>,
    /// Whether a write to it has failed.
    troubled: bool,
    stats: Option<&'a Path>,
    trace: Option<&'a Path>,
    verdicts: Vec<(Verdict, Option<Counts>)>,
}

impl<L: Kind> Observer<L> for Report<'_, L> {
    fn wants_verdicts(&self) -> bool {
        self.stats.is_some() || self.trace.is_some()
    }

    fn verdict(&mut self, index: usize, verdict: Verdict, by: &mut dyn Learner<L>) -> Result<()> {
        self.verdicts.truncate(index);
        self.verdicts.push((verdict, by.counts()));
        Ok(())
    }

    fn answer(&mut self, answer: &Answer<L::Sample>) -> Result<()> {
        let written = self.session.record(Change::Answer(answer.clone()));
        written.unwrap_or_else(|error| self.rescue(&error));
        Ok(())
    }
}

impl<'a, L: Kind> Report<'a, L> {
    pub fn new(
        session: &'a mut Session<L>,
        stats: Option<&'a Path>,
        trace: Option<&'a Path>,
    ) -> Self {
        Self {
            wanted: session.path().map(Path::to_owned),
            session,
            troubled: false,
            stats,
            trace,
            verdicts: Vec::new(),
        }
    }

    /// Flushes the journal, and fails if it is not where the user asked for it.
    pub fn close_journal(&mut self) -> Result<()> {
        let Some(wanted) = self.wanted.clone() else {
            return Ok(());
        };
        if let Err(error) = self.session.sync() {
            self.troubled = false;
            self.rescue(&error);
        }
        let advice = match self.session.path().filter(|_| self.session.is_saved()) {
            Some(path) if path == wanted => return Ok(()),
            Some(path) => format!("go on with --session {}", path.display()),
            None => "give --session a place with room".to_owned(),
        };
        let wanted = wanted.display();
        Err(Error::Settings(format!(
            "{wanted} lacks the latest answers: {advice}"
        )))
    }

    /// A run may fail after hours of questions. With no journal, its answers then get one, which
    /// the error names.
    pub fn after_failure(&mut self, error: Error) -> Error {
        // The first answer is only the check of a sample.
        let answers = self.session.answers().len();
        if answers <= 1 || self.wanted.is_some() || is_closed_pipe(&error) {
            return error;
        }
        let Some(path) = self.move_to_a_store() else {
            return error;
        };
        Error::Settings(format!(
            "{error}\nthe {} are kept: add --session {} to go on",
            count(answers, "answer"),
            shell_words::quote(&path.to_string_lossy())
        ))
    }

    /// Writes the files of `--stats` and `--trace`.
    pub fn write(&self, run: &Run<L>, outcome: &Outcome<L>) -> Result<()> {
        write_lines(self.stats, [self.totals(run, outcome)])?;
        let steps = self.verdicts.iter().zip(run.order());
        let steps = steps.map(|(&(verdict, counts), &index)| {
            let step = json!({
                "sample": index + 1,
                "text": run.samples().sample(index).text(),
                "verdict": if verdict == Verdict::Parsed { "parsed" } else { "rebuilt" },
            });
            with_counts(step, counts)
        });
        write_lines(self.trace, steps)
    }

    fn totals(&self, run: &Run<L>, outcome: &Outcome<L>) -> Value {
        let rebuilt = (self.verdicts.iter()).filter(|(verdict, _)| *verdict == Verdict::Rebuilt);
        let totals = json!({
            "learner": run.algorithm(),
            "samples": run.order().len(),
            "left_out": run.samples().left_out().len(),
            "non_members": run.non_members().len(),
            "rebuilds": if run.settings().batch { 1 } else { rebuilt.count() },
            "questions": outcome.questions,
            "answers": outcome.answers.len(),
        });
        with_counts(totals, outcome.learner.counts())
    }

    /// An answer may have taken hours, and nobody is there to ask for another place: find one.
    fn rescue(&mut self, error: &Error) {
        if std::mem::replace(&mut self.troubled, true) {
            return;
        }
        match self.move_to_a_store() {
            Some(path) => tell(format!("{error}; the session moves to {}", path.display())),
            None => tell(format!("{error}; the answers are kept in memory")),
        }
    }

    fn move_to_a_store(&mut self) -> Option<&Path> {
        let mut stores = (Store::standard().into_iter()).chain([Store::at(std::env::temp_dir())]);
        let moved = stores.any(|store| store.keep(self.session).is_ok());
        self.session.path().filter(|_| moved)
    }
}

fn with_counts(mut object: Value, counts: Option<Counts>) -> Value {
    if let Some(counts) = counts {
        object["substrings"] = counts.pieces.into();
        object["components"] = counts.components.into();
    }
    object
}

fn write_lines(path: Option<&Path>, values: impl IntoIterator<Item = Value>) -> Result<()> {
    let Some(path) = path else {
        return Ok(());
    };
    let write = || -> io::Result<()> {
        let mut out = BufWriter::new(File::create(path)?);
        (values.into_iter()).try_for_each(|value| writeln!(out, "{value}"))?;
        out.flush()
    };
    write().map_err(Error::io(path))
}
