//! Choosing the learner, and how it reads the samples.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Dialog, bottom};
use crate::session::Change;
use crate::tui::action::Action;
use crate::tui::app::Input;
use crate::tui::explorer::Explorer;
use crate::tui::figures::Drawn;
use crate::tui::options;
use crate::tui::widgets::{Choices, Panel};

impl<L: Drawn> Explorer<L> {
    pub(in crate::tui::explorer) fn open_settings(&mut self) {
        let settings = self.run.settings();
        let mut rows = vec![options::learner(settings, L::IS_TEXT)];
        rows.extend(options::reading(settings, L::IS_TEXT));
        self.dialog = Some(Dialog::Settings(Choices::new(rows)));
    }

    pub(super) fn draw_settings(&mut self, choices: &mut Choices, buffer: &mut Buffer, body: Rect) {
        let mut panel = Panel::new(buffer, bottom(body, choices.rows.len() as u16 + 2), true);
        panel.title("How to learn");
        choices.draw(&mut panel);
        self.caption = Some(options::about_learner(choices).into());
    }

    pub(super) fn settings_input(&mut self, mut choices: Choices, input: &Input) {
        match input.action() {
            Some(Action::Back | Action::Learner) => return,
            Some(Action::Enter) => {
                let settings = options::apply(&choices, self.session.settings());
                self.change(Change::Settings(settings));
                return;
            }
            Some(action) => _ = choices.act(action),
            None => {}
        }
        self.dialog = Some(Dialog::Settings(choices));
    }
}
