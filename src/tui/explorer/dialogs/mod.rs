//! Dialogs over the panes. One that is open takes every key.

mod export;
mod prompt;
mod settings;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Explorer;
use crate::tui::app::Input;
use crate::tui::figures::Drawn;
use crate::tui::widgets::{Choices, Keys};
pub use prompt::Purpose;

pub enum Dialog<S> {
    Prompt(prompt::Prompt<S>),
    Export(export::ExportDialog),
    Settings(Choices),
}

impl<L: Drawn> Explorer<L> {
    /// Each dialog puts itself back if it is to stay open.
    pub(super) fn dialog_input(&mut self, input: &Input) {
        match self.dialog.take() {
            Some(Dialog::Prompt(prompt)) => self.prompt_input(prompt, input),
            Some(Dialog::Export(export)) => self.export_input(export, input),
            Some(Dialog::Settings(choices)) => self.settings_input(choices, input),
            None => {}
        }
    }

    pub(super) fn draw_dialog(&mut self, buffer: &mut Buffer, body: Rect) {
        let mut dialog = self.dialog.take();
        match &mut dialog {
            Some(Dialog::Prompt(prompt)) => self.caption = self.draw_prompt(prompt, buffer, body),
            Some(Dialog::Export(export)) => self.draw_export(export, buffer, body),
            Some(Dialog::Settings(choices)) => self.draw_settings(choices, buffer, body),
            None => {}
        }
        self.dialog = dialog;
    }

    pub(super) fn dialog_keys(&self) -> Option<Keys> {
        Some(match self.dialog.as_ref()? {
            Dialog::Prompt(prompt) => prompt.keys(),
            Dialog::Export(_) => vec![
                ("↑↓", "notation"),
                ("PgDn", "more"),
                ("Enter", "save"),
                ("Esc", "back"),
            ],
            Dialog::Settings(_) => vec![
                ("↑↓", "setting"),
                ("←→", "change"),
                ("Enter", "learn again"),
                ("Esc", "back"),
            ],
        })
    }
}

/// The lowest rows of an area.
fn bottom(area: Rect, height: u16) -> Rect {
    let height = height.min(area.height);
    Rect {
        y: area.bottom() - height,
        height,
        ..area
    }
}
