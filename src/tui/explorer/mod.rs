//! One session on screen: four tabs of panes over one position in time.

mod clock;
mod dialogs;
mod edits;
mod follow;
mod heading;
mod hints;
mod input;
mod layout;
mod narration;
mod panes;
mod saving;
mod tabs;

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use super::action::Action;
use super::answer_guard::AnswerGuard;
use super::app::{Input, Next, PROGRESS_TICK, Screen};
use super::figures::{Drawn, Figures};
use super::lesson::Lesson;

use super::Shared;
use super::widgets::{Chrome, Panel};
use crate::grammar::Step;
use crate::model::Answer;
use crate::session::view::{Answerer, Lens, Status, Timeline, Viewer};
use crate::session::{OracleSpec, Run, Session};
use clock::Clock;
use dialogs::Dialog;
use follow::Following;
use layout::{Pane, Tab};
use panes::{Asking, PaneState, TestSet, Tries};
use saving::Saving;
use tabs::{GrammarTab, LearnTab, WhyTab};

/// Work shows its progress once it has taken this long.
const NOTICEABLE: Duration = Duration::from_millis(150);

type Channel<T> = (Sender<T>, Receiver<T>);

/// What the focused pane has selected, for the keys that act on "this".
#[derive(Clone)]
enum Selected<S> {
    Nothing,
    /// A sample, by its index in the session.
    Sample(usize),
    NonMember(S),
    /// Something generated or tried.
    Made(S),
    Answer(S),
    /// A nonterminal by name, and one of its rules in the Grammar tab.
    Rule(String, Option<Step>),
}

pub struct Explorer<L: Drawn> {
    shared: Shared,
    session: Session<L>,
    lesson: Option<Lesson>,
    /// The snapshot of the session that the timeline and the viewer work on.
    run: Run<L>,
    timeline: Timeline<L>,
    viewer: Viewer<L>,
    answerer: Answerer,
    /// The helper that answered before.
    last_helper: Option<OracleSpec>,
    /// It outlives any one timeline, so that a restart loses no program's answer.
    answers: Channel<Answer<L::Sample>>,
    guard: AnswerGuard<Action>,
    saving: Saving,
    clock: Clock,

    tab: Tab,
    focus: [Option<Pane>; 4],
    zoomed: bool,
    /// The panes of the tab, with the place of each one that was drawn.
    areas: Vec<(Pane, Rect)>,
    panes: FxHashMap<Pane, PaneState>,
    tabs_area: Rect,
    dialog: Option<Dialog<L::Sample>>,
    figures: Figures,
    /// When Esc was pressed with nothing left to undo but the session.
    leaving_at: Option<Instant>,

    following: Following,
    learn: LearnTab,
    asking: Asking<L::Sample>,
    test_set: Option<TestSet<L>>,
    rules: GrammarTab<L>,
    why: WhyTab<L>,
    tries: Tries,

    selected: Selected<L::Sample>,
    /// The selected sample, for the pane that draws it.
    specimen: Option<L::Sample>,
    /// A pane's own sentence for this frame.
    caption: Option<String>,
    /// A reply to the last key, shown in place of the narration.
    reply: Option<Result<String, String>>,
}

impl<L: Drawn> Explorer<L> {
    /// A lesson opens paused, a resumed session where it was left, and anything else playing.
    pub fn new(
        session: Session<L>,
        lesson: Option<Lesson>,
        answerer: Answerer,
        shared: Shared,
    ) -> Self {
        let run = session.run().max_questions(shared.max_questions);
        let answers = mpsc::channel();
        let timeline = Timeline::start(
            run.clone(),
            answerer.clone(),
            answers.0.clone(),
            shared.wake.clone(),
        );
        let total = run.order().len();
        let clock = match (session.position(), &lesson) {
            (Some(position), _) => Clock::paused(position.min(total), total),
            (None, Some(_)) => Clock::paused(0, total),
            (None, None) if timeline.asks() || run.settings().batch => Clock::paused(total, total),
            (None, None) => Clock::playing(total),
        };
        let mut explorer = Self {
            viewer: viewer(&run, &shared),
            shared,
            session,
            lesson,
            run,
            timeline,
            answerer,
            last_helper: None,
            answers,
            guard: AnswerGuard::default(),
            saving: Saving::default(),
            clock,
            tab: Tab::Learn,
            focus: [None; 4],
            zoomed: false,
            areas: Vec::new(),
            panes: FxHashMap::default(),
            tabs_area: Rect::ZERO,
            dialog: None,
            figures: Figures::default(),
            leaving_at: None,
            following: Following::default(),
            learn: LearnTab::default(),
            asking: Asking::default(),
            test_set: None,
            rules: GrammarTab::default(),
            why: WhyTab::default(),
            tries: Tries::default(),
            selected: Selected::Nothing,
            specimen: None,
            caption: None,
            reply: None,
        };
        if explorer.session.samples().is_empty() {
            explorer.ask_for(dialogs::Purpose::Add, "");
        }
        explorer
    }

    /// Opens with a message, such as what was passed over in reading.
    pub fn saying(mut self, message: Option<String>) -> Self {
        self.reply = message.map(Ok);
        self
    }

    fn total(&self) -> usize {
        self.run.order().len()
    }

    /// Whether the learner is at work on something that the screen waits for.
    fn is_learning(&self) -> bool {
        let finishing = self.clock.step == self.total() && self.timeline.asks();
        matches!(self.timeline.status, Status::Learning) && (self.clock.is_behind() || finishing)
    }

    fn draw_panes(&mut self, buffer: &mut Buffer, chrome: &Chrome) {
        self.areas = self.arrange(chrome.body);
        let focus = self.focused();
        if self.zoomed || chrome.is_small() {
            for (pane, area) in &mut self.areas {
                *area = if *pane == focus {
                    chrome.body
                } else {
                    Rect::ZERO
                };
            }
        }
        self.selected = Selected::Nothing;
        // The focused pane goes first, since the others follow its selection. Panes out of view
        // are drawn into no room, for the same reason.
        let mut order = self.areas.clone();
        order.sort_by_key(|(pane, _)| *pane != focus);
        for (pane, area) in order {
            let focused = pane == focus && self.dialog.is_none();
            let mut state = self.panes.remove(&pane).unwrap_or_default();
            self.draw_pane(pane, &mut Panel::new(buffer, area, focused), &mut state);
            self.panes.insert(pane, state);
        }
    }
}

fn viewer<L: Drawn>(run: &Run<L>, shared: &Shared) -> Viewer<L> {
    let lens = || Lens::new(run.evidence().samples.clone(), run.settings().clone());
    let mut viewer = Viewer::new(lens, &shared.wake);
    viewer.set_names(run.names().clone());
    viewer
}

impl<L: Drawn> Screen for Explorer<L> {
    fn draw(&mut self, buffer: &mut Buffer) {
        let chrome = Chrome::new(buffer.area);
        self.caption = None;
        self.follow_step();
        self.draw_panes(buffer, &chrome);
        self.draw_dialog(buffer, chrome.body);
        self.draw_heading(buffer, &chrome);
        let (sentence, style) = self.sentence(chrome.sentence_width());
        chrome.sentence(buffer, &sentence, style);
        chrome.keys(buffer, &self.keys(), !self.is_typing());
        self.viewer.sweep();
        let seen = |&(pane, area): &(Pane, Rect)| pane == Pane::Question && area.height > 2;
        match self.areas.iter().any(seen) && self.is_answerable() {
            true => self.guard.show(Instant::now()),
            false => self.guard.hide(),
        }
    }

    fn input(&mut self, input: Input) -> Next {
        let next = self.take_input(input);
        self.poll(Instant::now());
        next
    }

    fn poll(&mut self, deadline: Instant) -> bool {
        let now = Instant::now();
        if let Some(action) = self.guard.take(now) {
            self.answer(action);
        }
        // A helper may hand in one more answer after the questions were taken back.
        if self.record_answers() && matches!(self.answerer, Answerer::Person) {
            self.restart();
        }
        let told = self.timeline.poll();
        self.clock
            .advance(&mut self.timeline, self.run.order().len(), now);
        let viewed = self.viewer.collect(if told { now } else { deadline });
        self.finish_export() || viewed || told
    }

    fn next_tick(&self) -> Option<Instant> {
        let working = self.is_learning() || self.viewer.awaited().is_some();
        let progress = working.then(|| Instant::now() + PROGRESS_TICK);
        [progress, self.clock.next_tick(), self.guard.due()]
            .into_iter()
            .flatten()
            .min()
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        let ending =
            matches!(self.timeline.status, Status::Learning) && self.clock.step == self.total();
        let watching = matches!(self.timeline.status, Status::Watching(_));
        ending
            || watching
            || self.is_learning()
            || self.viewer.is_busy()
            || self.guard.due().is_some()
    }

    fn resume(&mut self) {
        self.guard.hide();
    }

    fn close(&mut self) -> Result<(), String> {
        self.keep_session()
    }
}
