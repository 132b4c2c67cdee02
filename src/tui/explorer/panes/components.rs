//! The components, oldest first, with what the step did to each.

use super::PaneState;
use crate::model::wording::{count, grouped};
use crate::session::view::{self, ComponentList, Fetched, RowOf};
use crate::tui::explorer::{Explorer, Selected};
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::text::{self, Row, span};
use crate::tui::widgets::{Cursor, Panel};

impl<L: Drawn> Explorer<L> {
    pub(super) fn draw_components(&mut self, panel: &mut Panel, state: &mut PaneState) {
        panel.title("Components");
        let change = self.graph_change();
        self.find_wanted_component(change.read, &mut state.cursor);
        // The list's length comes with its rows, so a page on each side is asked for.
        let (selected, height) = (
            state.cursor.selected,
            usize::from(panel.inner.height).max(1),
        );
        let rows = selected.saturating_sub(height)..selected + height + 1;
        let fetched = self.viewer.get(ComponentList { change, rows });
        let Some(list) = panel.explain(&fetched) else {
            return;
        };
        let [before, after] = list.counts;
        panel.note(
            &match before == after || panel.inner.width < 30 && after > 999 {
                true => grouped(after),
                false => format!("{} → {}", grouped(before), grouped(after)),
            },
        );
        panel.footer(&match self.timeline.asks() {
            true => "by samples alone".into(),
            false => count(list.pieces, L::PIECE),
        });
        // An earlier step's shorter list must not pull the selection back.
        let length = if fetched.ready().is_some() {
            after
        } else {
            after.max(selected + 1)
        };
        let shown = state.cursor.window(length, height);
        let shown_rows = || shown.clone().filter_map(|row| list.get(row));
        let digits = shown_rows()
            .map(|row| grouped(row.size).len())
            .max()
            .unwrap_or(0);
        let names = shown_rows()
            .map(|row| text::width(&row.name))
            .max()
            .unwrap_or(0);
        let names = names.min(usize::from(panel.inner.width).saturating_sub(digits + 7));
        panel.list(&mut state.cursor, length, |row| {
            let row = list.get(row).map(|row| component_row(row, names, digits));
            row.unwrap_or_default()
        });
        self.learn.visible_components = shown;
        let selected = list.get(state.cursor.selected);
        if selected.is_some() || after == 0 {
            self.learn.component = selected.map(|row| (row.piece, row.name.clone()));
        }
        if let Some(row) = selected.filter(|_| panel.focused) {
            self.selected = Selected::Rule(row.name.clone(), None);
        }
    }

    /// Selects the component that was asked for, once its row is known.
    fn find_wanted_component(&mut self, read: usize, cursor: &mut Cursor) {
        let Some(text) = self.learn.wanted_component.take() else {
            return;
        };
        let query = RowOf {
            read,
            text: text.clone(),
        };
        match self.viewer.get(query) {
            Fetched::Working(_) => self.learn.wanted_component = Some(text),
            found => match found.ready().and_then(|row| *row) {
                Some(row) => {
                    cursor.centre(row);
                    self.learn.found_component = Some((row, text));
                }
                None => {
                    self.reply = Some(Err(format!("No component is named or holds \"{text}\".")))
                }
            },
        }
    }
}

/// `Cat 4 +2 ← Bird`, with the name and the size in columns of these widths.
fn component_row(row: &view::Row, names: usize, digits: usize) -> Row {
    let gained = match row.gained {
        0 => String::new(),
        all if all == row.size => " new".into(),
        some => format!(" +{}", grouped(some)),
    };
    let absorbed = match row.absorbed.join(", ") {
        names if names.is_empty() => names,
        names => format!(" ← {names}"),
    };
    Row::from(vec![
        span(format!(" {} ", text::pad(&row.name, names)), theme::PLAIN),
        span(format!("{:>digits$}", grouped(row.size)), theme::MUTED),
        span(gained, theme::GOOD),
        span(absorbed, theme::PIECE),
    ])
}
