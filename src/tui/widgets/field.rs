//! A one-line text field. tui-textarea does the editing; drawing is done here, because it scrolls
//! by characters where wide text needs cells, and passes control characters through.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tui_textarea::TextArea;

use super::text::{self, Row, span};
use crate::tui::theme;

#[derive(Clone, Default)]
pub struct Field(TextArea<'static>);

impl Field {
    pub fn with(text: &str) -> Self {
        let mut field = Self::default();
        field.paste(text);
        field
    }

    pub fn text(&self) -> &str {
        &self.0.lines()[0]
    }

    /// Inserts text at the cursor; its line breaks become spaces.
    pub fn paste(&mut self, text: &str) {
        let lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
        self.0.insert_str(itertools::join(lines, " "));
    }

    /// Takes the key if it edits. Enter, Tab, Esc and vertical movement are left to the screen.
    pub fn key(&mut self, mut key: KeyEvent) -> bool {
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Char('\n' | '\r') => return false,
            KeyCode::Char('m') if control => return false,
            KeyCode::Char('u') if control => _ = self.0.delete_line_by_head(),
            KeyCode::Char('z') if control => _ = self.0.undo(),
            KeyCode::Char(_)
            | KeyCode::Backspace
            | KeyCode::Delete
            | KeyCode::Left
            | KeyCode::Right
            | KeyCode::Home
            | KeyCode::End => {
                // Shift would start a selection, and tui-textarea panics on an undo across one.
                key.modifiers -= KeyModifiers::SHIFT;
                self.0.input(key);
            }
            _ => return false,
        }
        true
    }

    /// Draws `> text` on the area's first row, scrolled to keep the cursor in view.
    pub fn draw(&self, buffer: &mut Buffer, area: Rect, focused: bool) {
        let mut chars = self.text().chars();
        let before: String = chars.by_ref().take(self.0.cursor().1).collect();
        let under = chars.next().unwrap_or(' ').to_string();
        let room = usize::from(area.width).saturating_sub(3 + text::width(&under));
        let before = match text::width(&before) > room {
            true => text::pad_left(&before, room),
            false => before,
        };
        let cursor = if focused {
            theme::SELECTED
        } else {
            theme::PLAIN
        };
        let row = Row::from(vec![
            span("> ", theme::KEY),
            span(before, theme::PLAIN),
            span(under, cursor),
            span(chars.as_str(), theme::PLAIN),
        ]);
        text::put(buffer, area, 0, &row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_sequence_of_editing_keys_panics_or_adds_a_line() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut codes = vec![KeyCode::Backspace, KeyCode::Delete, KeyCode::Left];
        codes.extend([KeyCode::Right, KeyCode::Home, KeyCode::End]);
        codes.extend(
            ('a'..='z')
                .chain(['猫', ' ', '\n', '\r'])
                .map(KeyCode::Char),
        );
        let mut field = Field::default();
        for _ in 0..20_000 {
            let modifiers = KeyModifiers::from_bits_truncate(rng.u8(0..8));
            field.key(KeyEvent::new(codes[rng.usize(..codes.len())], modifiers));
            assert_eq!(field.0.lines().len(), 1);
        }
    }
}
