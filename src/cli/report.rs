//! What `learn` keeps of a run: answers in the journal, and verdicts for `--stats` and `--trace`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::output::{is_closed_pipe, tell};
use super::signals;
use crate::learn::{Counts, Learner, Observer, Verdict};
use crate::model::{Answer, Error, Result, Sample};
use crate::session::{Change, Kind, Outcome, Run, Session, Store};

/// Answers that took less time than this are sooner asked again than kept.
const WORTH_KEEPING: Duration = Duration::from_secs(1);

pub struct Report<'a, L: Kind> {
    session: &'a mut Session<L>,
    /// The journal that the user asked for.
    wanted: Option<PathBuf>,
    started: Instant,
    /// Whether a journal that nobody asked for has been tried.
    has_spare: bool,
    /// Whether a write to the journal has failed.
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
        if self.started.elapsed() > WORTH_KEEPING {
            self.keep_spare();
        }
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
            started: Instant::now(),
            has_spare: false,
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

    /// With no --session, answers that took a while get a journal all the same, in case the run
    /// fails or is stopped.
    fn keep_spare(&mut self) {
        if self.wanted.is_none() && !std::mem::replace(&mut self.has_spare, true) {
            self.move_to_a_store();
            signals::leave_word(self.advice());
        }
    }

    fn advice(&self) -> Option<String> {
        let path = self
            .session
            .path()
            .filter(|_| self.has_spare)?
            .to_string_lossy();
        Some(format!(
            "the answers so far are kept: add --session {} to go on",
            shell_words::quote(&path)
        ))
    }

    /// The error, and where the answers are.
    pub fn after_failure(&mut self, error: Error) -> Error {
        if is_closed_pipe(&error) {
            self.after_success();
            return error;
        }
        // The first answer is only the check of a sample.
        if self.session.answers().len() > 1 {
            self.keep_spare();
        }
        match self.advice() {
            Some(advice) => Error::Settings(format!("{error}\n{advice}")),
            None => error,
        }
    }

    /// Removes the journal that nobody asked for.
    pub fn after_success(&self) {
        signals::leave_word(None);
        if let Some(path) = self.session.path().filter(|_| self.has_spare) {
            // One that stays only shows up on the start screen.
            let _ = std::fs::remove_file(path);
        }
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
