//! The samples in reading order, each marked with its verdict, then the known non-members.

use super::PaneState;
use crate::learn::{Order, Verdict};
use crate::tui::explorer::clock::Line;
use crate::tui::explorer::layout::Pane;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{Row, span};

impl<L: Drawn> Explorer<L> {
    fn is_in_file_order(&self) -> bool {
        self.run.settings().order == Order::File
    }

    /// The number shown for the sample at an index of the reading order. In file order it
    /// survives leaving others out.
    pub(in crate::tui::explorer) fn number_at(&self, read: usize) -> usize {
        1 + if self.is_in_file_order() {
            self.run.order()[read]
        } else {
            read
        }
    }

    /// The number shown for the sample at an index of the session.
    pub(in crate::tui::explorer) fn number_of(&self, index: usize) -> usize {
        if self.is_in_file_order() {
            return index + 1;
        }
        let left_out = self.run.samples().left_out().iter();
        let mut rows = self.run.order().iter().chain(left_out);
        rows.position(|&other| other == index)
            .map_or(0, |row| row + 1)
    }

    /// The sample in a row: its index in the session, and in the reading order unless left out.
    fn sample_in_row(&self, row: usize) -> Option<(usize, Option<usize>)> {
        let (order, samples) = (self.run.order(), self.run.samples());
        match order.get(row) {
            _ if row >= samples.len() => None,
            _ if self.is_in_file_order() => Some((row, order.binary_search(&row).ok())),
            Some(&index) => Some((index, Some(row))),
            None => Some((*samples.left_out().iter().nth(row - order.len())?, None)),
        }
    }

    pub(super) fn verdict_mark(&self, read: Option<usize>) -> ratatui::text::Span<'static> {
        let judged = self.step_of(Line::Test);
        match read.map(|read| self.timeline.verdicts()[..judged].get(read)) {
            None => span("x", theme::BAD),
            Some(None) => span("·", theme::MUTED),
            Some(Some(Verdict::Parsed)) => span("✓", theme::GOOD),
            Some(Some(Verdict::Rebuilt)) => span("●", theme::ACCENT),
        }
    }

    pub(super) fn draw_samples(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Samples");
        panel.footer("● rebuilt ✓ parsed");
        let samples = self.run.samples();
        let non_member = |row: usize| {
            self.run
                .evidence()
                .non_members
                .get(row.checked_sub(samples.len())?)
        };
        let digits = samples.len().to_string().len();
        let rows = samples.len() + self.run.evidence().non_members.len();
        panel.list(&mut state.cursor, rows, |row| {
            match self.sample_in_row(row) {
                Some((index, read)) => {
                    let is_read = read.is_some_and(|read| read < self.clock.step);
                    let name = samples
                        .origin(index)
                        .name
                        .as_deref()
                        .filter(|_| !L::IS_TEXT);
                    let text = name.map_or_else(|| L::label(samples.sample(index)), Into::into);
                    Row::from(vec![
                        span(format!("{:>digits$} ", row + 1), theme::MUTED),
                        self.verdict_mark(read),
                        span(
                            format!(" {text}"),
                            if is_read { theme::PLAIN } else { theme::MUTED },
                        ),
                    ])
                }
                None => {
                    let text = non_member(row).map(L::label).unwrap_or_default();
                    span(format!("{:digits$} ✗ {text}", ""), theme::BAD).into()
                }
            }
        });
        let row = state.cursor.selected;
        let sample = self.sample_in_row(row).map(|(index, _)| index);
        if panel.focused {
            let non_member = non_member(row).cloned().map(Selected::NonMember);
            self.selected = sample
                .map(Selected::Sample)
                .or(non_member)
                .unwrap_or(Selected::Nothing);
            self.specimen = sample.map(|index| samples.sample(index).clone());
        }
        self.learn.sample = sample;
    }

    /// Selects the next sample that holds the text.
    pub(in crate::tui::explorer) fn find_sample(&mut self, text: &str) -> bool {
        let from = self.cursor(Pane::Samples).selected + 1;
        let (samples, text) = (self.run.samples(), text.to_lowercase());
        let holds = |(index, _)| {
            L::brief(samples.sample(index))
                .to_lowercase()
                .contains(&text)
        };
        let mut rows = (from..samples.len()).chain(0..from.min(samples.len()));
        let found = rows.find(|&row| self.sample_in_row(row).is_some_and(holds));
        found
            .inspect(|&row| self.cursor(Pane::Samples).centre(row))
            .is_some()
    }
}
