//! `subgram suspects`.

use std::path::PathBuf;

use clap::Args;

use super::output::{failed, one_line, print};
use super::progress::with_progress;
use crate::model::wording::yes_or_no;
use crate::model::{Error, Result};
use crate::session::{AnySession, Kind, Session, with_session};

/// List the answers of a person that are most likely to be wrong
#[derive(Args)]
#[command(after_help = "\
Prints one line an answer: yes or no, the question, and the reason, with tabs between.

Example:
  subgram suspects ladders.session")]
pub struct Suspects {
    /// A session; it is only read
    session: PathBuf,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 3)]
    count: usize,
}

impl Suspects {
    pub fn run(&self) -> Result<()> {
        let any = with_progress(|control| AnySession::peek(&self.session, control))?;
        with_session!(any, session => self.list(&session))
    }

    fn list<L: Kind>(&self, session: &Session<L>) -> Result<()> {
        let suspects = with_progress(|control| session.run().suspects(control))?;
        if suspects.is_empty() {
            let session = self.session.display();
            return Err(Error::Settings(format!(
                "{session}: no answer of a person is in doubt"
            )));
        }
        print(|out| {
            let written = suspects.iter().take(self.count).try_for_each(|suspect| {
                let answer = yes_or_no(suspect.answer.member);
                let question = L::brief(&suspect.answer.sample);
                writeln!(out, "{answer}\t{}\t{}", one_line(&question), suspect.reason)
            });
            written.map_err(failed)
        })
    }
}
