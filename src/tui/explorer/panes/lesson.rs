//! The lesson's text, in the place of the grammar until a sample has been read.

use super::PaneState;
use crate::tui::explorer::Explorer;
use crate::tui::figures::Drawn;
use crate::tui::widgets::Panel;

impl<L: Drawn> Explorer<L> {
    /// Empty if the session is no lesson.
    pub(in crate::tui::explorer) fn lesson_text(&self) -> &str {
        self.lesson.as_ref().map_or("", |lesson| &lesson.text)
    }

    pub(super) fn draw_lesson(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("The lesson");
        panel.footer("Home brings it back");
        panel.scroll_prose(&mut state.cursor, self.lesson_text());
    }
}
