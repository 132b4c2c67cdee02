//! What the grammar makes: its shortest members, or random ones.

use super::PaneState;
use crate::grammar::Sampling;
use crate::model::wording::grouped;
use crate::session::view::Sentences;
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::widgets::Panel;

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_sentences(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title(&format!(
            "What {} makes",
            self.session.names().distinct("S")
        ));
        let count = if L::IS_TEXT { 200 } else { 24 };
        let query = Sentences {
            source: self.grammar(),
            sampling: self.rules.seed.map_or(Sampling::Shortest, Sampling::Random),
            count,
        };
        let Some(made) = self.fetch(panel, query) else {
            return;
        };
        panel.footer(&match self.rules.seed {
            _ if made.len() < count => format!("all {} · + new", grouped(made.len())),
            None => "smallest first · + new".into(),
            Some(_) => "at random · + new".into(),
        });
        panel.pointer = panel.focused;
        L::gallery(panel, &mut self.figures, &made, &mut state.cursor);
        if let Some((sample, is_new)) = made.get(state.cursor.selected).filter(|_| panel.focused) {
            let caption = match is_new {
                true => "This is not a sample: the grammar made it up. If it is wrong, press !.",
                false => "This is one of the samples.",
            };
            self.caption = Some(caption.into());
            self.selected = Selected::Made(sample.clone());
        }
    }
}
