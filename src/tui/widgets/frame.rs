//! The frame that all screens share: a heading, one sentence, and the keys that work now.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Clear, Widget};

use super::text::{self, Row, span};
use crate::tui::theme;

/// Keys and what they do, most useful first.
pub type Keys = Vec<(&'static str, &'static str)>;

/// The rows of the frame, and the body between them.
pub struct Chrome {
    pub heading: Rect,
    pub body: Rect,
    sentence: Rect,
    keys: Rect,
}

impl Chrome {
    pub fn new(area: Rect) -> Self {
        let line = Constraint::Length(1);
        let [heading, body, sentence, keys] =
            Layout::vertical([line, Constraint::Fill(1), line, line]).areas(area);
        let inset = |row: Rect| row.inner(Margin::new(1, 0));
        Self {
            heading: inset(heading),
            body,
            sentence: inset(sentence),
            keys: inset(keys),
        }
    }

    /// Whether there is room for the focused pane only.
    pub fn is_small(&self) -> bool {
        self.body.width < 80 || self.body.height < 21
    }

    pub fn title(&self, buffer: &mut Buffer, title: &str) {
        text::put(buffer, self.heading, 0, &Self::title_row(title));
    }

    pub fn title_row(title: &str) -> Row {
        Row::from(vec![
            span("subgram", theme::STRONG),
            span(if title.is_empty() { "" } else { " · " }, theme::PLAIN),
            span(title, theme::PLAIN),
        ])
    }

    /// A sentence too long for its row also takes the rows above, so that it is never lost.
    pub fn sentence(&self, buffer: &mut Buffer, sentence: &str, style: Style) {
        if self.sentence.is_empty() {
            return;
        }
        let rows = text::wrap(sentence, self.sentence.width, style);
        let extra = rows.len().saturating_sub(1).min(self.body.height.into()) as u16;
        let area = Rect {
            y: self.sentence.y - extra,
            height: self.sentence.height + extra,
            ..self.sentence
        };
        let whole_rows = Rect {
            x: self.body.x,
            width: self.body.width,
            ..area
        };
        Clear.render(whole_rows.intersection(buffer.area), buffer);
        text::put_rows(buffer, area, &rows);
    }

    /// The width of a sentence that takes one row.
    pub fn sentence_width(&self) -> usize {
        self.sentence.width.into()
    }

    /// Shows as many keys as fit, and `? help` where that key works.
    pub fn keys(&self, buffer: &mut Buffer, keys: &Keys, help: bool) {
        let hint = |key: &str, meaning: &str| {
            [
                span(key, theme::KEY),
                span(format!(" {meaning}"), theme::PLAIN),
            ]
        };
        let help_width = if help { 6 } else { 0 };
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(help_width)])
                .areas(self.keys);
        let mut row = Row::default();
        for (key, meaning) in keys {
            let needed = text::width(key) + text::width(meaning) + 2;
            if text::row_width(&row) + needed <= left.width.into() {
                row.spans.extend(hint(key, meaning));
                row.spans.push(span("  ", theme::PLAIN));
            }
        }
        row.spans.pop();
        Clear.render(self.keys.intersection(buffer.area), buffer);
        text::put(buffer, left, 0, &row);
        text::put(buffer, right, 0, &Row::from(hint("?", "help").to_vec()));
    }
}
