//! A question: drawn, spelled out, explained, and among the earlier ones.

use std::time::Duration;

use super::PaneState;
use crate::learn::Question;
use crate::model::wording::{count, grouped, yes_or_no};
use crate::model::{Answer, Sample, Source};
use crate::session::view::Status;
use crate::tui::explorer::layout::Pane;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

/// Between two questions the screen keeps its layout for this long.
const BRIDGE: Duration = Duration::from_millis(400);

pub struct Asking<S: Sample> {
    /// Whether Esc has put the waiting question out of sight.
    pub hidden: bool,
    /// The question last drawn.
    last: Option<Question<S>>,
}

impl<S: Sample> Default for Asking<S> {
    fn default() -> Self {
        Self {
            hidden: false,
            last: None,
        }
    }
}

impl<L: Drawn> Explorer<L> {
    /// The question on the Learn tab, if the position is at the learner's own.
    pub(in crate::tui::explorer) fn question(&self) -> Option<&Question<L::Sample>> {
        let at_front = self.clock.step == self.timeline.verdicts().len();
        let question = match &self.timeline.status {
            Status::Asking(question) | Status::Watching(question) => Some(question),
            Status::Learning if self.is_learning() && self.timeline.since_status() < BRIDGE => {
                self.asking.last.as_ref()
            }
            _ => None,
        };
        question.filter(|_| at_front && !self.asking.hidden)
    }

    pub(in crate::tui::explorer) fn is_answerable(&self) -> bool {
        matches!(self.timeline.status, Status::Asking(_))
            && self.dialog.is_none()
            && !matches!(self.selected, Selected::Answer(_))
    }

    /// The earlier question that the history has selected, or else the pending one.
    fn shown_question(&self) -> Option<Question<L::Sample>> {
        match &self.selected {
            Selected::Answer(sample) => Some(Question::plain(sample.clone())),
            _ => self.question().cloned(),
        }
    }

    pub(super) fn draw_question(&mut self, panel: &mut Panel, state: &mut PaneState) {
        self.asking.last = self.question().cloned();
        let Some(question) = self.shown_question() else {
            return;
        };
        let wording = self
            .lesson
            .as_ref()
            .and_then(|lesson| lesson.question.clone());
        let wording = wording.unwrap_or_else(|| format!("is this {} in your language?", L::NOUN));
        let number = self.session.answers().len() + 1;
        let asked = format!("Question {}: {wording}", grouped(number));
        match (&self.selected, &self.timeline.status) {
            (Selected::Answer(_), _) => panel.title("An earlier question: u withdraws the answer"),
            (_, Status::Learning) => panel.title("Answered"),
            _ if panel.has_room_for_title(&asked) => panel.title(&asked),
            _ => {
                panel.title(&format!("Question {}:", grouped(number)));
                panel.begin_with(&text::wrap(&wording, panel.padded().width, theme::STRONG));
            }
        }
        L::draw(
            panel,
            &mut self.figures,
            &question.sample,
            &question.mark,
            &mut state.angle,
        );
    }

    pub(super) fn draw_exactly(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Exactly");
        panel.note("DOT");
        if let Some(question) = self.shown_question() {
            let lines = L::spelled(
                &question.sample,
                &question.mark,
                panel.padded().width.into(),
            );
            let rows: Vec<Row> = lines.into_iter().map(Row::from).collect();
            panel.scroll(&mut state.cursor, &rows);
        }
    }

    pub(super) fn draw_reason(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Why you are asked");
        let Some(question) = self.shown_question() else {
            return;
        };
        let table = self
            .table_sentence()
            .filter(|_| !question.reason.is_empty());
        let reason = itertools::join(
            table.iter().map(String::as_str).chain([&*question.reason]),
            "\n",
        );
        panel.scroll_prose(&mut state.cursor, &reason);
    }

    pub(super) fn draw_history(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Questions so far");
        let answers = self.session.answers();
        let kept = if self.session.is_saved() && !answers.is_empty() {
            " saved"
        } else {
            ""
        };
        panel.footer(&(count(answers.len(), "answer") + kept));
        let pending = self
            .question()
            .filter(|_| !matches!(self.timeline.status, Status::Learning));
        let rows = answers.len() + usize::from(pending.is_some());
        let digits = rows.to_string().len();
        let answer = |row: usize| answers.iter().nth(rows - 1 - row);
        if !panel.focused {
            state.cursor.centre(0);
        }
        panel.list(&mut state.cursor, rows, |row| {
            let (verdict, sample) = match answer(row) {
                Some(answer) => (verdict(answer), Some(&answer.sample)),
                None => (
                    span(" ?  ", theme::KEY),
                    pending.map(|question| &question.sample),
                ),
            };
            let number = span(format!(" {:>digits$}", rows - row), theme::MUTED);
            Row::from(vec![
                number,
                verdict,
                format!(" {}", sample.map(L::label).unwrap_or_default()).into(),
            ])
        });
        let selected = (rows > 0).then(|| answer(state.cursor.selected)).flatten();
        if let Some(answer) = selected.filter(|_| panel.focused && self.focused() == Pane::History)
        {
            let who = if answer.by == Source::Person {
                "You"
            } else {
                "A helper"
            };
            let said = yes_or_no(answer.member);
            self.caption = Some(format!(
                "{who} said {said} to this. u withdraws that answer."
            ));
            self.specimen = Some(answer.sample.clone());
            self.selected = Selected::Answer(answer.sample.clone());
        }
    }
}

pub(super) fn verdict<S>(answer: &Answer<S>) -> ratatui::text::Span<'static> {
    match answer.member {
        true => span(" yes", theme::GOOD),
        false => span(" no ", theme::BAD),
    }
}
