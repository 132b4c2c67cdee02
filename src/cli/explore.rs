//! `subgram` with no command: the explorer.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::Study;
use crate::formats::samples::Samples;
use crate::model::{Result, Source};
use crate::session::{AnySession, OracleSpec};
use crate::tui::{self, Launch};

#[derive(Args)]
pub struct Explore {
    /// Open a lesson file, or a built-in lesson by name
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "negatives"])]
    lesson: Option<PathBuf>,
    #[command(flatten)]
    study: Study,
}

impl Explore {
    pub fn first_file(&self) -> Option<&Path> {
        self.study.files.first().map(PathBuf::as_path)
    }

    pub fn run(self) -> Result<()> {
        tui::require_terminal()?;
        let oracle = self.study.oracle()?;
        let source = oracle.as_ref().map_or(Source::Person, OracleSpec::source);
        let opened = self.study.open()?;
        let merged = opened.map(|(session, samples)| self.merge(session, samples, source));
        tui::explore(Launch {
            session: merged.transpose()?,
            lesson: self.lesson,
            oracle,
            max_questions: self.study.max_questions,
            choices: self.study.choices(),
            reading: self.study.reading.options(),
            journal: self.study.session,
        })
    }

    /// Samples beyond a limit stay in: the explorer shows them, and offers to leave them out.
    fn merge(&self, any: AnySession, samples: Option<Samples>, by: Source) -> Result<AnySession> {
        let study = &self.study;
        Ok(match any {
            AnySession::Strings(session) => {
                AnySession::Strings(study.merge(session, samples, Some(by), |_| Ok(()))?)
            }
            AnySession::Graphs(session) => {
                AnySession::Graphs(study.merge(session, samples, Some(by), |_| Ok(()))?)
            }
        })
    }
}
