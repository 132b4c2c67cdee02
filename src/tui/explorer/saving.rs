//! Keeping the session on disk, and what happens when that fails.

use std::path::Path;

use super::Explorer;
use super::dialogs::Purpose;
use crate::model::{Error, Result, Source};
use crate::session::Change;
use crate::tui::figures::Drawn;

#[derive(Default)]
pub struct Saving {
    /// Whether the session holds anything that could not be had again for nothing.
    precious: bool,
    /// Why it is not on disk.
    pub failure: Option<String>,
    /// Whether leaving it unsaved has been warned of.
    warned: bool,
}

impl<L: Drawn> Explorer<L> {
    /// Gives the session a file at its first change. If a write fails, the change still holds in
    /// memory, and the user is asked for another place at once.
    pub(super) fn keep(&mut self, result: Result<()>) -> bool {
        if let Err(error) = &result
            && !matches!(error, Error::Io { .. })
        {
            self.reply = Some(Err(error.to_string()));
            return false;
        }
        self.saving.precious = true;
        let result = result.and_then(|()| match self.session.path() {
            Some(_) => Ok(()),
            None => self.shared.store.keep(&mut self.session),
        });
        let is_new = self.saving.failure.is_none();
        self.saving.failure = result.err().map(|error| error.to_string());
        if is_new && self.saving.failure.is_some() {
            self.ask_for(Purpose::SaveSession, "");
        }
        true
    }

    /// Records what a program or a grammar has answered, and says whether there was anything.
    pub(super) fn record_answers(&mut self) -> bool {
        let mut any = false;
        while let Ok(answer) = self.answers.1.try_recv() {
            let costly = answer.by == Source::Program;
            let result = self.session.record(Change::Answer(answer));
            if costly || self.saving.precious {
                self.keep(result);
            }
            any = true;
        }
        any
    }

    pub(super) fn record_position(&mut self) -> Result<()> {
        self.session
            .record(Change::Position(self.clock.wanted.min(self.total())))
    }

    /// Before leaving: everything on disk, or one warning.
    pub(super) fn keep_session(&mut self) -> Result<(), String> {
        self.timeline.finish();
        self.record_answers();
        if !self.saving.precious && self.session.path().is_none() {
            return Ok(());
        }
        let result = self.record_position().and(self.session.sync());
        self.keep(result);
        match self.saving.failure.clone() {
            Some(failure) if !std::mem::replace(&mut self.saving.warned, true) => {
                self.ask_for(Purpose::SaveSession, "");
                self.reply = Some(Err(
                    "Nothing is saved yet. Esc, then q again, quits all the same.".into(),
                ));
                Err(format!("the session was not saved: {failure}"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn save_session_as(&mut self, path: &Path) -> Result<()> {
        self.session.save_as(path)?;
        self.saving.failure = None;
        self.say(format!(
            "Saved. Resume it with: subgram --session {}",
            shell_words::quote(&path.to_string_lossy())
        ));
        Ok(())
    }
}
