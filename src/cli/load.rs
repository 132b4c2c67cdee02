//! From the files on a command line to samples, grammars and sessions.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::options::{GrammarFile, Reading, Study};
use super::output::tell;
use super::progress::with_progress;
use crate::formats::grammars::{self, AnyGrammar};
use crate::formats::samples::{self, ReadOptions, SampleFormat, SampleSet, Samples};
use crate::formats::text::{file_name, read_text};
use crate::model::{Error, Place, Result, Source};
use crate::session::{AnySession, Change, Kind, Session, Store, with_session};

/// How many bad samples an error lists.
const LISTED: usize = 10;

/// Evaluates an expression on the grammar inside an [`AnyGrammar`], whatever its kind.
macro_rules! with_grammar {
    ($any:expr, $grammar:pat => $body:expr) => {
        match $any {
            $crate::formats::grammars::AnyGrammar::Strings($grammar) => $body,
            $crate::formats::grammars::AnyGrammar::Graphs($grammar) => $body,
        }
    };
}
pub(super) use with_grammar;

impl GrammarFile {
    pub fn read(&self) -> Result<AnyGrammar> {
        let text = read_text(&self.path, None)?;
        let name = file_name(&self.path);
        let any = grammars::read(&name, &text, self.tokens)?;
        with_grammar!(&any, grammar => for unknown in grammar.rules.undefined() {
            let unknown = grammar.rules.name(unknown);
            tell(format!("{name}: {unknown} has no rule, and so derives nothing"));
        });
        Ok(any)
    }
}

impl Reading {
    pub fn read(&self, files: &[PathBuf]) -> Result<Samples> {
        self.read_as(files, &self.options())
    }

    /// Reads samples whose kind is known, so that a pipe of graphs needs no `--from`.
    pub fn read_kind<L: Kind>(&self, files: &[PathBuf]) -> Result<SampleSet<L::Sample>> {
        self.read_defaulting::<L>(files, self.options())
    }

    /// Reads a file of non-members. The options describe the files of `samples`, so they hold for
    /// this one only if its extension suggests the same format as theirs.
    pub fn read_negatives<L: Kind>(
        &self,
        file: &Path,
        samples: &[PathBuf],
    ) -> Result<SampleSet<L::Sample>> {
        let (mut options, format) = (self.options(), SampleFormat::guess(file));
        let differs = |sample: &PathBuf| SampleFormat::guess(sample) != format;
        if samples.first().is_some_and(differs) {
            options = ReadOptions {
                encoding: options.encoding,
                ..ReadOptions::default()
            };
        }
        self.read_defaulting::<L>(&[file.to_owned()], options)
    }

    /// Names each bad sample, and fails unless the user chose to go on without them.
    pub fn excuse(&self, faults: &[impl Display]) -> Result<()> {
        if self.skip_bad {
            faults.iter().for_each(|f| tell(format!("skipped {f}")));
            return Ok(());
        }
        let mut lines = faults.iter().take(LISTED).join("\n");
        match faults.len() {
            0 => return Ok(()),
            1 => lines += " (--skip-bad goes on without it)",
            all => lines += &format!("\n{all} bad samples in all: --skip-bad goes on without them"),
        }
        Err(Error::Settings(lines))
    }

    /// Leaves out the samples that are beyond the learner's limits, if the user allows it.
    pub fn admit<L: Kind>(&self, session: &mut Session<L>) -> Result<()> {
        let refusals = with_progress(|control| session.run().refusals(control))?;
        let place = |index| session.samples().origin(index).place();
        let faults = refusals.iter().map(|(at, why)| place(*at).error(why));
        self.excuse(&faults.collect_vec())?;
        let indices = refusals.into_iter().map(|(index, _)| index);
        session.record(Change::LeaveOut(indices.collect()))?;
        match session.samples().kept().next() {
            Some(_) => Ok(()),
            None => Err(Error::Settings("there is no sample to learn from".into())),
        }
    }

    fn read_defaulting<L: Kind>(
        &self,
        files: &[PathBuf],
        mut options: ReadOptions,
    ) -> Result<SampleSet<L::Sample>> {
        let unnamed = |file: &PathBuf| SampleFormat::guess(file).is_none() && !file.is_dir();
        if files.iter().all(unnamed) {
            options.from.get_or_insert(L::FORMAT);
        }
        let samples = self.read_as(files, &options)?;
        L::sample_set(samples)
    }

    fn read_as(&self, files: &[PathBuf], options: &ReadOptions) -> Result<Samples> {
        let samples = with_progress(|control| samples::read(files, options, control))?;
        samples.notes().iter().for_each(tell);
        self.excuse(samples.unreadable())?;
        Ok(samples)
    }
}

impl Study {
    /// The session to go on with, as its journal has it or else empty, and the samples to add.
    /// `None` if there is neither a journal nor a file.
    pub fn open(&self) -> Result<Option<(AnySession, Option<Samples>)>> {
        let is_journal = |file: &&PathBuf| {
            file.extension().is_some_and(|end| end == Store::EXTENSION) && file.is_file()
        };
        if let Some(journal) = self.files.iter().find(is_journal)
            && self.reading.options().from.is_none()
        {
            let advice = "this is a session, not samples: put --session before it";
            return Err(Place::file(file_name(journal)).error(advice));
        }
        let resumed = match &self.session {
            Some(path) => with_progress(|control| AnySession::open_if_begun(path, control))?,
            None => None,
        };
        let wanted = !self.files.is_empty();
        let samples = wanted.then(|| self.reading.read(&self.files)).transpose()?;
        let session = resumed.or_else(|| samples.as_ref().map(AnySession::suited_to));
        if let Some(any) = &session
            && !self.change_settings
        {
            with_session!(any, session => session.check_choices(&self.choices()))?;
        }
        Ok(session.map(|session| (session, samples)))
    }

    /// Adds the options and files to a session. Its journal is written, or made, only once
    /// `accept` has passed the result.
    pub fn merge<L: Kind>(
        &self,
        session: Session<L>,
        samples: Option<Samples>,
        answerer: Option<Source>,
        accept: impl FnOnce(&mut Session<L>) -> Result<()>,
    ) -> Result<Session<L>> {
        let mut session = session.all_or_nothing(|session| {
            if let Some(file) = self.files.first().filter(|_| session.title().is_empty()) {
                let named = PathBuf::from(file_name(file));
                let stem = named.file_stem().unwrap_or_default().to_string_lossy();
                session.record(Change::Title(stem.into_owned()))?;
            }
            session.record(Change::Settings(self.choices().over(session.settings())))?;
            for file in &self.negatives {
                session.add_non_members(self.reading.read_negatives::<L>(file, &self.files)?)?;
            }
            let set = samples.map(L::sample_set).transpose()?;
            session.begin(set, answerer)?;
            accept(session)
        })?;
        if let (Some(path), None) = (&self.session, session.path()) {
            session.save_as(path)?;
        }
        Ok(session)
    }
}
