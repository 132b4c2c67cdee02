//! Help: what the current screen shows, then the key map.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout};

use super::action::{Action, KEY_MAP};
use super::app::{Input, Next};
use super::theme;
use super::widgets::text::{self, Row, span};
use super::widgets::{Chrome, Cursor, Panel};

pub struct Help {
    /// A title on the first line, then prose.
    text: &'static str,
    cursor: Cursor,
}

impl Help {
    pub fn new(text: &'static str) -> Self {
        Self {
            text,
            cursor: Cursor::default(),
        }
    }

    pub fn input(&mut self, input: &Input) -> Next {
        match (input, input.action()) {
            (_, Some(Action::Back | Action::Help | Action::Enter)) => return Next::Back,
            (_, Some(Action::Quit)) => return Next::Quit,
            (_, Some(action)) => _ = self.cursor.act(action),
            (Input::Scroll(_, rows), _) => self.cursor.shift(*rows),
            _ => {}
        }
        Next::Stay
    }

    pub fn draw(&mut self, buffer: &mut Buffer) {
        let chrome = Chrome::new(buffer.area);
        let [area] = Layout::horizontal([Constraint::Max(90)])
            .flex(Flex::Center)
            .areas(chrome.body);
        chrome.sentence(buffer, "", theme::PLAIN);
        chrome.keys(
            buffer,
            &vec![("↑↓", "scroll"), ("PgDn", "more"), ("Esc", "back")],
            false,
        );
        let mut panel = Panel::new(buffer, area, true);
        let (title, prose) = self.text.split_once('\n').unwrap_or_default();
        panel.title(&format!("Help: {title}"));
        let mut rows = text::wrap(prose.trim(), panel.padded().width, theme::PLAIN);
        for (group, bindings) in KEY_MAP {
            rows.extend([
                Row::default(),
                span(format!("Keys: {group}"), theme::STRONG).into(),
            ]);
            rows.extend(bindings.iter().map(|binding| {
                let keys = span(text::pad(binding.label, 15), theme::KEY);
                Row::from(vec![keys, span(binding.meaning, theme::PLAIN)])
            }));
        }
        panel.scroll(&mut self.cursor, &rows);
    }
}
