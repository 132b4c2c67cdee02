//! A bordered pane being drawn: its titles, and rows of text inside.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::Cursor;
use super::text::{self, Row, span};
use crate::session::view::Fetched;
use crate::tui::theme;

pub struct Panel<'a> {
    pub buffer: &'a mut Buffer,
    /// The room for content.
    pub inner: Rect,
    pub focused: bool,
    /// Whether a list points at its selection.
    pub pointer: bool,
    area: Rect,
    title_width: u16,
}

impl<'a> Panel<'a> {
    /// Clears the area and draws its border, heavy if the pane has the focus.
    pub fn new(buffer: &'a mut Buffer, area: Rect, focused: bool) -> Self {
        let area = area.intersection(buffer.area);
        let (border, style) = match focused {
            true => (BorderType::Thick, theme::ACCENT),
            false => (BorderType::Rounded, theme::MUTED),
        };
        if !area.is_empty() {
            Clear.render(area, buffer);
            let block = Block::bordered().border_type(border).border_style(style);
            block.render(area, buffer);
        }
        Self {
            buffer,
            inner: area.inner(Margin::new(1, 1)),
            focused,
            pointer: true,
            area,
            title_width: 0,
        }
    }

    /// The content area with a cell of space at each side.
    pub fn padded(&self) -> Rect {
        self.inner.inner(Margin::new(1, 0))
    }

    pub fn has_room_for_title(&self, title: &str) -> bool {
        text::width(title) + 6 <= self.area.width.into()
    }

    pub fn title(&mut self, title: &str) {
        let room = self.area.inner(Margin::new(2, 0));
        let title = text::clip(title, usize::from(room.width).saturating_sub(2));
        self.title_width = text::width(&title) as u16 + 2;
        self.label(room, &title, theme::STRONG);
    }

    /// A short note at the right of the top border.
    pub fn note(&mut self, note: &str) {
        self.label_right(self.area.y, self.title_width, note);
    }

    /// A short note at the right of the bottom border.
    pub fn footer(&mut self, footer: &str) {
        self.label_right(self.area.bottom().saturating_sub(1), 0, footer);
    }

    fn label_right(&mut self, y: u16, taken: u16, label: &str) {
        let room = self.area.width.saturating_sub(taken + 6);
        if label.is_empty() || room < 3 || self.area.is_empty() {
            return;
        }
        let label = text::clip(label, room.into());
        let width = text::width(&label) as u16 + 2;
        let area = Rect::new(self.area.right() - 2 - width, y, width, 1);
        self.label(area, &label, theme::PLAIN);
    }

    fn label(&mut self, area: Rect, label: &str, style: Style) {
        let row = Row::from(span(format!(" {label} "), Style::reset().patch(style)));
        text::put(self.buffer, area, 0, &row);
    }

    /// Rows from the top, as many as fit.
    pub fn rows(&mut self, rows: &[Row]) {
        text::put_rows(self.buffer, self.padded(), rows);
    }

    /// Rows from the top, after which the panel is the room below them.
    pub fn begin_with(&mut self, rows: &[Row]) {
        self.rows(rows);
        let taken = rows.len().min(self.inner.height.into()) as u16;
        self.inner.y += taken;
        self.inner.height -= taken;
    }

    /// Prose, wrapped.
    pub fn prose(&mut self, prose: &str, style: Style) {
        self.rows(&text::wrap(prose, self.padded().width, style));
    }

    /// Rows that scroll. The border says when there are more.
    pub fn scroll(&mut self, cursor: &mut Cursor, rows: &[Row]) {
        let shown = cursor.page(rows.len(), self.inner.height.into());
        self.mark_more(shown.start > 0, shown.end < rows.len());
        self.rows(&rows[shown]);
    }

    /// Prose, wrapped, that scrolls.
    pub fn scroll_prose(&mut self, cursor: &mut Cursor, prose: &str) {
        let rows = text::wrap(prose, self.padded().width, theme::PLAIN);
        self.scroll(cursor, &rows);
    }

    /// A list with a selection. Only the rows on screen are built.
    pub fn list(&mut self, cursor: &mut Cursor, length: usize, mut row: impl FnMut(usize) -> Row) {
        let shown = cursor.window(length, self.inner.height.into());
        self.mark_more(shown.start > 0, shown.end < length);
        for (y, index) in shown.enumerate() {
            let (mut row, selected) = (row(index), index == cursor.selected);
            let pointer = if selected && self.pointer { "▸" } else { " " };
            row.spans.insert(0, span(pointer, theme::KEY));
            if selected && self.focused {
                row.style = row.style.patch(theme::STRONG);
            }
            text::put(self.buffer, self.inner, y, &row);
        }
    }

    /// The view to show. A failure, or a first wait, is shown in its place.
    pub fn explain<V>(&mut self, fetched: &Fetched<V>) -> Option<Arc<V>> {
        match fetched {
            Fetched::Failed(reason) => self.prose(reason, theme::BAD),
            Fetched::Working(None) => self.prose("…", theme::MUTED),
            _ => {}
        }
        fetched.latest()
    }

    /// Puts a remark in the last rows, if that leaves half the room.
    pub fn end_with(&mut self, remark: &str) {
        let rows = text::wrap(remark, self.padded().width, theme::MUTED);
        if 2 * rows.len() <= self.inner.height.into() {
            let mut area = self.padded();
            self.inner.height -= rows.len() as u16;
            (area.y, area.height) = (self.inner.bottom(), rows.len() as u16);
            text::put_rows(self.buffer, area, &rows);
        }
    }

    /// Arrows on the border, for rows above or below those shown.
    pub fn mark_more(&mut self, above: bool, below: bool) {
        if self.inner.is_empty() {
            return;
        }
        let edge = Rect::new(self.inner.right(), self.inner.y, 1, self.inner.height);
        let last = usize::from(edge.height) - 1;
        for (more, y, arrow) in [(above, 0, "↑"), (below, last, "↓")] {
            if more {
                text::put(self.buffer, edge, y, &Row::from(arrow));
            }
        }
    }
}
