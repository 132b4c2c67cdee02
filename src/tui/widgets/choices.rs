//! Rows of `‹ choice ›` settings: ↑↓ picks a row and ←→ changes it.

use super::text::{self, Row, span};
use super::{Cursor, Panel};
use crate::tui::action::Action;
use crate::tui::theme;

/// One setting and its options.
#[derive(Clone)]
pub struct Choice {
    label: &'static str,
    options: Vec<String>,
    chosen: usize,
    first: usize,
}

impl Choice {
    pub fn new<T: Into<String>>(
        label: &'static str,
        options: impl IntoIterator<Item = T>,
        chosen: usize,
    ) -> Self {
        Self {
            label,
            options: options.into_iter().map(Into::into).collect(),
            chosen,
            first: chosen,
        }
    }

    /// The chosen option comes first when they do not all fit.
    fn row(&self, room: usize) -> Row {
        let needed: usize = self.options.iter().map(|text| text::width(text) + 2).sum();
        let first = if needed + 14 > room { self.chosen } else { 0 };
        let mut row = Row::from(format!(" {:<9}", self.label));
        for index in (first..self.options.len()).chain(0..first) {
            row.spans.push(match index == self.chosen {
                true => span(format!(" ‹ {} ›", self.options[index]), theme::KEY),
                false => span(format!("  {}", self.options[index]), theme::MUTED),
            });
        }
        row
    }
}

#[derive(Clone, Default)]
pub struct Choices {
    pub rows: Vec<Choice>,
    pub cursor: Cursor,
}

impl Choices {
    pub fn new(rows: Vec<Choice>) -> Self {
        Self {
            rows,
            cursor: Cursor::default(),
        }
    }

    /// The index of the option chosen in the row with this label.
    pub fn chosen(&self, label: &str) -> Option<usize> {
        self.row(label).map(|row| row.chosen)
    }

    /// The same, if the user has changed it.
    pub fn changed(&self, label: &str) -> Option<usize> {
        self.row(label)
            .filter(|row| row.chosen != row.first)
            .map(|row| row.chosen)
    }

    /// Takes the present choices as the unchanged ones.
    pub fn settle(&mut self) {
        self.rows.iter_mut().for_each(|row| row.first = row.chosen);
    }

    fn row(&self, label: &str) -> Option<&Choice> {
        self.rows.iter().find(|row| row.label == label)
    }

    /// Takes an arrow key, and says whether a choice changed.
    pub fn act(&mut self, action: Action) -> bool {
        self.cursor.act(action);
        let Some(row) = self.rows.get_mut(self.cursor.selected) else {
            return false;
        };
        let step = match action {
            Action::Right => 1,
            Action::Left => row.options.len() - 1,
            _ => return false,
        };
        row.chosen = (row.chosen + step) % row.options.len();
        true
    }

    pub fn draw(&mut self, panel: &mut Panel) {
        let room = panel.inner.width.into();
        panel.list(&mut self.cursor, self.rows.len(), |index| {
            self.rows[index].row(room)
        });
    }
}
