//! Changing the session: every change goes into its journal, and the learner starts again over it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::layout::{Pane, Tab};
use super::panes::TestSet;
use super::tabs::Why;
use super::{Explorer, Selected};
use crate::learn::{Algorithm, Order, Settings};
use crate::model::{Answer, Sample, Source};
use crate::session::view::{Answerer, Status, Timeline};
use crate::session::{Batch, Change, Run};
use crate::tui::action::Action;
use crate::tui::figures::Drawn;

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
            // Pieces are numbered afresh.
            self.following.forget_pieces();
            self.learn.component = None;
            self.test_set.iter_mut().for_each(TestSet::forget_scores);
            self.viewer = super::viewer(&run, &self.shared);
        }
        let (answers, wake) = (self.answers.0.clone(), self.shared.wake.clone());
        self.timeline = Timeline::start(run.clone(), self.answerer.clone(), answers, wake);
        self.run = run;
        self.clock.go(wanted);
        self.clock.step = 0;
        self.guard.hide();
        (self.asking.hidden, self.why.snapshot) = (false, None);
    }

    /// The step of a new run that stands where the wanted step of this one does.
    fn same_place(&mut self, run: &Run<L>) -> usize {
        let wanted = self.clock.wanted.min(self.total());
        if wanted == self.total() {
            return run.order().len();
        }
        let in_file_order = |run: &Run<L>| run.settings().order == Order::File;
        if wanted == 0 || !in_file_order(run) || !in_file_order(&self.run) {
            return wanted;
        }
        let anchor = self.clock.anchor.filter(|(aimed, _)| *aimed == wanted);
        let last = anchor.map_or(self.run.order()[wanted - 1], |(_, last)| last);
        let wanted = run.order().partition_point(|&index| index <= last);
        self.clock.anchor = Some((wanted, last));
        wanted
    }

    pub(super) fn undo(&mut self, redo: bool) {
        if let (Selected::Answer(sample), false) = (self.selected.clone(), redo) {
            self.change(Change::Retract(sample));
            self.panes.remove(&Pane::History);
            self.show(Tab::Learn, Some(Pane::Question));
            return self.say("The answer is withdrawn. If it still matters, it is asked afresh.");
        }
        let (result, verb, done) = match redo {
            true => (self.session.redo(), "redo", "Redid"),
            false => (self.session.undo(), "undo", "Undid"),
        };
        match result {
            Ok(None) => self.say(format!("Nothing to {verb}.")),
            Ok(Some(change)) => {
                self.react(&change);
                self.say(format!("{done} {}.", change.describe()));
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
        self.clock.waiting_since = Instant::now();
        self.guard.hide();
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
            _ if self.tab == Tab::Learn => self.learn.sample,
            _ => None,
        };
        let Some(index) = index else {
            return self.say("Select a sample first.");
        };
        self.why.pin_pair();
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
        let (text, key) = (L::brief(&sample).into_owned(), sample.key());
        let is_sample = self
            .run
            .evidence()
            .samples
            .iter()
            .any(|own| own.key() == key);
        if !self.change(Change::NonMembers(Batch::typed([sample]))) {
            return;
        }
        if asks || is_sample || matches!(self.selected, Selected::Sample(_)) {
            self.show(Tab::Learn, None);
            self.clock.go(self.total());
            self.say(format!("\"{text}\" is now a known non-member."));
        } else {
            self.why.subject = Why::Mistake(text);
            self.show(Tab::Why, Some(Pane::Chain));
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
        if let Answerer::Untested(spec) | Answerer::Trusted(spec) =
            std::mem::replace(&mut self.answerer, answerer)
        {
            self.last_helper = Some(spec);
        }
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
