//! Changing the session: every change goes into its journal, and the learner starts again over it.

use std::sync::Arc;
use std::time::Duration;

use super::dialogs::Purpose;
use super::layout::Tab;
use super::panes::Why;
use super::{Explorer, Selected};
use crate::learn::{Algorithm, Order, Settings};
use crate::model::{Answer, Error, Result, Source};
use crate::session::view::{Answerer, Status, Timeline};
use crate::session::{Batch, Change};
use crate::tui::action::Action;
use crate::tui::figures::Drawn;

#[derive(Default)]
pub struct Saving {
    /// Whether the session holds anything that could not be had again for nothing.
    precious: bool,
    /// Why it is not on disk.
    pub failure: Option<String>,
    /// Whether leaving it unsaved has been warned of.
    warned: bool,
    /// The step that the last restart aimed at, and the last sample, read or left out, before it.
    anchor: Option<(usize, usize)>,
}

impl<L: Drawn> Explorer<L> {
    /// Makes a change and acts on it. False if it cannot be made; the reply says why.
    pub(super) fn change(&mut self, change: Change<L::Sample>) -> bool {
        let result = self.session.record(change.clone());
        let made = self.keep(result);
        if made {
            self.react(&change);
        }
        made
    }

    /// Gives the session a file at its first change. If a write fails, the change still holds in
    /// memory, and the user is asked for another place at once.
    fn keep(&mut self, result: Result<()>) -> bool {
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

    fn react(&mut self, change: &Change<L::Sample>) {
        match change {
            Change::Name { .. } => self.viewer.set_names(self.session.names().clone()),
            Change::Title(_) | Change::Lesson(_) | Change::Position(_) => {}
            _ => self.restart(),
        }
    }

    /// Runs the learner again over the table of answers, back to the same place.
    pub(super) fn restart(&mut self) {
        self.timeline.stop();
        self.record_answers();
        let run = self.session.run().max_questions(self.shared.max_questions);
        let wanted = self.same_place(&run);
        let same_samples = Arc::ptr_eq(&run.evidence().samples, &self.run.evidence().samples);
        if !same_samples || run.settings() != self.run.settings() {
            self.topics.forget_pieces();
            self.viewer = super::viewer(&run, &self.shared);
        }
        let (answers, wake) = (self.answers.0.clone(), self.shared.wake.clone());
        self.timeline = Timeline::start(run.clone(), self.answerer.clone(), answers, wake);
        self.run = run;
        self.clock.go(wanted);
        self.clock.step = 0;
        self.guard.hide();
        (self.topics.question_hidden, self.topics.snapshot) = (false, None);
    }

    /// The step of a new run that stands where the wanted step of this one does.
    fn same_place(&mut self, run: &crate::session::Run<L>) -> usize {
        let wanted = self.clock.wanted.min(self.total());
        if wanted == self.total() {
            return run.order().len();
        }
        let in_file_order = |run: &crate::session::Run<L>| run.settings().order == Order::File;
        if wanted == 0 || !in_file_order(run) || !in_file_order(&self.run) {
            return wanted;
        }
        let anchor = self.saving.anchor.filter(|(aimed, _)| *aimed == wanted);
        let last = anchor.map_or(self.run.order()[wanted - 1], |(_, last)| last);
        let wanted = run.order().partition_point(|&index| index <= last);
        self.saving.anchor = Some((wanted, last));
        wanted
    }

    pub(super) fn undo(&mut self, redo: bool) {
        if let (Selected::Answer(sample), false) = (self.selected.clone(), redo) {
            self.change(Change::Retract(sample));
            self.panes.remove(&super::Pane::History);
            self.show(Tab::Learn, Some(super::Pane::Question));
            return self.say("The answer is withdrawn. If it still matters, it is asked afresh.");
        }
        let result = if redo {
            self.session.redo()
        } else {
            self.session.undo()
        };
        match result {
            Ok(None) => self.say(if redo {
                "Nothing to redo."
            } else {
                "Nothing to undo."
            }),
            Ok(Some(change)) => {
                self.react(&change);
                self.say(format!(
                    "{} {}.",
                    if redo { "Redid" } else { "Undid" },
                    change.describe()
                ));
            }
            Err(error) => {
                self.keep(Err(error));
                self.viewer.set_names(self.session.names().clone());
                self.restart();
            }
        }
    }

    /// Answers the question on screen, or puts it off. It is on disk before the learner hears it.
    pub(super) fn answer(&mut self, action: Action) {
        let Status::Asking(question) = &self.timeline.status else {
            return;
        };
        let (sample, by) = (question.sample.clone(), Source::Person);
        let (change, member) = match action {
            Action::Answer(member) => (Change::Answer(Answer { sample, member, by }), Some(member)),
            _ => (Change::PutOff(sample), None),
        };
        let result = self.record_position().and(self.session.record(change));
        self.keep(result);
        self.timeline.reply(member);
        self.clock.waiting_since = std::time::Instant::now();
        self.guard.hide();
    }

    /// Records what a program or a grammar has answered.
    pub(super) fn record_answers(&mut self) {
        while let Ok(answer) = self.answers.1.try_recv() {
            let costly = answer.by == Source::Program;
            let result = self.session.record(Change::Answer(answer));
            if costly || self.saving.precious {
                self.keep(result);
            }
        }
    }

    fn record_position(&mut self) -> Result<()> {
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

    pub(super) fn add_samples(&mut self, samples: Vec<L::Sample>) {
        if self.change(Change::Samples(Batch::typed(samples))) {
            self.clock.go(self.total());
        }
    }

    pub(super) fn leave_out(&mut self) {
        let index = match self.selected.clone() {
            Selected::Sample(index) => Some(index),
            Selected::NonMember(sample) => {
                self.change(Change::Unmark(sample));
                return;
            }
            _ if self.tab == Tab::Learn => self.topics.sample,
            _ => None,
        };
        let Some(index) = index else {
            return self.say("Select a sample first.");
        };
        self.topics.pin_pair();
        let (change, reply) = match self.session.samples().left_out().contains(&index) {
            true => (Change::PutBack(vec![index]), "is back"),
            false => (Change::LeaveOut(vec![index]), "is left out. u restores it"),
        };
        if self.change(change) {
            self.say(format!("Sample {} {reply}.", self.number_of(index)));
        }
    }

    /// Marks a non-member. Algorithm 2 cannot use it, so it shows the merge that let it in, and
    /// the guided learner is offered instead of being sprung on the user.
    pub(super) fn refuse(&mut self) {
        let sample = match self.selected.clone() {
            Selected::Made(sample) | Selected::Answer(sample) => sample,
            Selected::Sample(index) => self.session.samples().sample(index).clone(),
            _ => return self.say("Select a generated or tried sample first: press g or 4."),
        };
        let asks = self.timeline.asks();
        if !asks {
            self.choose_learner(Algorithm::Substitution);
        }
        let text = L::brief(&sample).into_owned();
        if !self.change(Change::NonMembers(Batch::typed([sample]))) {
            return;
        }
        if asks || matches!(self.selected, Selected::Sample(_)) {
            self.show(Tab::Learn, None);
            self.clock.go(self.total());
            self.say(format!("\"{text}\" is now a known non-member."));
        } else {
            self.topics.why = Why::Mistake(text);
            self.show(Tab::Why, Some(super::Pane::Chain));
        }
    }

    pub(super) fn choose_learner(&mut self, learner: Algorithm) {
        self.change(Change::Settings(Settings {
            learner: Some(learner),
            ..self.session.settings().clone()
        }));
    }

    pub(super) fn ask_again_what_was_put_off(&mut self) {
        let put_off: Vec<L::Sample> = self.session.put_off().cloned().collect();
        for sample in put_off {
            self.change(Change::Retract(sample));
        }
    }

    /// Passes the questions to a helper, or back to the person. A grammar answers at the pace of
    /// play, so that it can be watched.
    pub(super) fn hand_over(&mut self, answerer: Answerer, watched: bool) {
        self.answerer = answerer;
        self.restart();
        self.timeline.pace(if watched {
            self.clock.pace()
        } else {
            Duration::ZERO
        });
        if !matches!(self.answerer, Answerer::Person) {
            self.clock.go(self.total());
        }
        self.show(Tab::Learn, None);
    }

    pub(super) fn say(&mut self, reply: impl Into<String>) {
        self.reply = Some(Ok(reply.into()));
    }
}
