//! Drawing the screen that opens a file.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{FINDER, GUESSES, Open, PREVIEW};
use crate::graphs::GraphGrammar;
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::{Chrome, Panel, progress_text};

impl Open {
    pub(super) fn draw_screen(&mut self, buffer: &mut Buffer) {
        let chrome = Chrome::new(buffer.area);
        chrome.title(buffer, "open a file");
        let [find, rest] = Layout::vertical([Length(3), Fill(1)]).areas(chrome.body);
        let [files, right] = Layout::horizontal([Fill(2), Fill(3)]).areas(rest);
        let [choices, preview] =
            Layout::vertical([Length(2 + self.choices.rows.len().max(3) as u16), Fill(1)])
                .areas(right);
        self.areas = [files, choices, preview];
        let mut panel = Panel::new(buffer, find, self.focus == FINDER);
        panel.title("Find");
        self.finder
            .field
            .draw(panel.buffer, panel.padded(), self.focus == FINDER);
        self.finder
            .draw_matches(&mut Panel::new(buffer, files, false));
        self.draw_preview(buffer, [choices, preview]);
        let sentence = match (&self.loading, &self.preview) {
            (Some(task), _) => progress_text(task.control.progress()),
            (_, Some(Ok(preview))) => preview.guess.clone(),
            _ if self.opening.is_some() => "Opening…".into(),
            _ if self.finder.is_empty() => "No file matches.".into(),
            _ => "Type a name or a path. Enter goes into a folder.".into(),
        };
        chrome.sentence(buffer, &sentence, theme::PLAIN);
        let mut keys = vec![
            ("↑↓", "choose"),
            ("Tab", "next pane"),
            ("Enter", "open"),
            ("Esc", "back"),
        ];
        keys.splice(1..1, (self.focus == GUESSES).then_some(("←→", "change")));
        chrome.keys(buffer, &keys, self.focus != FINDER);
    }

    fn draw_preview(&mut self, buffer: &mut Buffer, [choices, preview]: [Rect; 2]) {
        let mut panel = Panel::new(buffer, choices, self.focus == GUESSES);
        panel.title("Read as");
        panel.pointer = panel.focused;
        self.choices.draw(&mut panel);
        if let Some(Ok(preview)) = &self.preview {
            panel.footer(&preview.counts);
        }
        let mut panel = Panel::new(buffer, preview, self.focus == PREVIEW);
        panel.title("As the learner will see it");
        match &self.preview {
            Some(Ok(preview)) if preview.graphs.is_empty() => {
                panel.scroll(&mut self.scroll, &preview.rows)
            }
            Some(Ok(preview)) => {
                let remarks = preview.rows.len().min(usize::from(panel.inner.height) / 2);
                panel.begin_with(&preview.rows[..remarks]);
                GraphGrammar::gallery(
                    &mut panel,
                    &mut self.figures,
                    &preview.graphs,
                    &mut self.scroll,
                );
            }
            Some(Err(error)) => panel.prose(error, theme::BAD),
            None => {}
        }
    }
}
