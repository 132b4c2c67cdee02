//! `subgram components`.

use std::path::PathBuf;

use clap::Args;

use super::options::{Cutting, Reading};
use super::output::print;
use super::progress::{while_printing, with_progress};
use crate::formats::grammars::components::{self, Format};
use crate::learn::{Algorithm, Settings};
use crate::model::Result;
use crate::session::{AnySession, Kind, Session, with_session};

/// Print the components of the substitution graph of all samples
#[derive(Args)]
#[command(after_help = "\
Examples:
  subgram components sentences.txt
  subgram components sentences.txt --format dot | neato -Tsvg > components.svg")]
pub struct Components {
    /// Files or folders of samples; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How they are printed
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    cutting: Cutting,
}

impl Components {
    pub fn run(&self) -> Result<()> {
        let settings = Settings {
            learner: Some(Algorithm::Substitution),
            ..self.cutting.choices().over(&Settings::default())
        };
        let any = AnySession::begin(self.reading.read(&self.files)?, settings, None)?;
        with_session!(any, session => self.list(session))
    }

    fn list<L: Kind>(&self, mut session: Session<L>) -> Result<()> {
        self.reading.admit(&mut session)?;
        let mut graph = with_progress(|control| session.run().whole_graph(control))?;
        print(|out| {
            while_printing(|control| components::write(&mut *graph, self.format, out, control))
        })
    }
}
