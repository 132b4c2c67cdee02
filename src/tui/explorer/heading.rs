//! The top row: the session, the tabs and the position.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position};

use super::Explorer;
use super::layout::Tab;
use crate::model::wording::grouped;
use crate::session::view::Status;
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Chrome;
use crate::tui::widgets::text::{self, Row, span};

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_heading(&mut self, buffer: &mut Buffer, chrome: &Chrome) {
        let tabs = Tab::ALL.map(|tab| match tab == self.tab {
            true => span(format!("[{}]", tab.label()), theme::KEY),
            false => span(format!(" {} ", tab.label()), theme::PLAIN),
        });
        let (tabs, position) = (Row::from(tabs.to_vec()), self.position_text());
        let (title, tabs_width) = match chrome.is_small() {
            true => (self.tab.label(), 0),
            false => (self.session.title(), tabs.width() as u16),
        };
        let position_width = (text::width(&position) as u16 + 1).max(chrome.heading.width * 3 / 10);
        let widths = [Fill(1), Length(tabs_width), Length(position_width)];
        let [left, middle, right] = Layout::horizontal(widths).areas(chrome.heading);
        let room = usize::from(left.width).saturating_sub(1);
        let mut name = Chrome::title_row(title);
        if text::row_width(&name) > room {
            name = span(text::clip(title, room), theme::STRONG).into();
        }
        let position = text::pad_left(&position, right.width.into());
        text::put(buffer, left, 0, &name);
        text::put(buffer, middle, 0, &tabs);
        text::put(buffer, right, 0, &position.into());
        self.tabs_area = middle;
    }

    /// The tab whose label is under the pointer.
    pub(super) fn tab_at(&self, at: Position) -> Option<Tab> {
        let mut right = usize::from(self.tabs_area.x);
        Tab::ALL.into_iter().find(|tab| {
            right += text::width(tab.label()) + 2;
            self.tabs_area.contains(at) && right > at.x.into()
        })
    }

    fn position_text(&self) -> String {
        let (step, total) = (self.clock.step, self.total());
        let state = match &self.timeline.status {
            _ if self.saving.failure.is_some() => "NOT SAVED".into(),
            _ if self.has_obstacle() => "stopped".into(),
            Status::Asking(_) | Status::Watching(_) => "asking".into(),
            Status::Stopped => "stopped".into(),
            _ if self.clock.is_playing() => self.clock.speed_text(),
            _ if self.is_learning() => "learning".into(),
            _ if step == total => "done".into(),
            _ => "paused".into(),
        };
        let shown = step.checked_sub(1).map_or(0, |read| self.number_at(read));
        let rows = self.session.samples().len();
        let noun = if rows < 100 { "sample " } else { "" };
        format!("{noun}{}/{} · {state}", grouped(shown), grouped(rows))
    }
}
