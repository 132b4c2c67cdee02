//! The exhaustive learner's table: contexts F down, pieces K across, and the answers between them.

use ratatui::text::Span;

use super::PaneState;
use crate::graphs::vertex_name;
use crate::learn::exhaustive::{Cell, Entry, Table};
use crate::model::wording::{count, grouped};
use crate::tui::explorer::Explorer;
use crate::tui::figures::Drawn;
use crate::tui::theme;
use crate::tui::widgets::Panel;
use crate::tui::widgets::text::{self, Row, span};

const NAME_WIDTH: usize = 5;

impl<L: Drawn> Explorer<L> {
    /// What is still to come, said before each question.
    pub(super) fn table_sentence(&self) -> Option<String> {
        let table = self.timeline.table.as_ref()?;
        Some(match table.current() {
            Some(_) => format!(
                "Open in the table: {}. Rule tests follow.",
                count(table.open_cells(), "cell")
            ),
            None => "The table is full. This is a rule test.".into(),
        })
    }

    pub(super) fn draw_table(&mut self, panel: &mut Panel, state: &mut PaneState) {
        let Some(table) = self
            .timeline
            .table
            .as_ref()
            .filter(|table| table.piece_count() > 0)
        else {
            return;
        };
        let (rows, columns) = (table.context_count(), table.piece_count());
        panel.title(&format!("F {} × K {}", grouped(rows), grouped(columns)));
        panel.footer("y n answers, · open");
        if let Some((row, column)) = table.current().filter(|_| !panel.focused) {
            state.cursor.centre(row);
            state.angle.pan.x = 4 * column as i32;
        }
        // A pan of one key moves by one column.
        state.angle.pan.x = state.angle.pan.x.clamp(0, 4 * (columns as i32 - 1));
        let (row, column) = (
            state.cursor.selected.min(rows - 1),
            state.angle.pan.x as usize / 4,
        );
        if panel.focused {
            panel.end_with(&format!(
                "{}\n{}",
                entry_text(table, &Table::context_name(row), table.context(row)),
                entry_text(table, &Table::piece_name(column), table.piece(column))
            ));
            self.caption = Some(
                "↑↓ choose a context, Shift-← and Shift-→ a piece. - is a no without asking."
                    .into(),
            );
        }
        let room = usize::from(panel.inner.width).saturating_sub(NAME_WIDTH + 1);
        let first = column
            .saturating_sub(room / 2)
            .min(columns.saturating_sub(room));
        panel.list(&mut state.cursor, rows, |at| {
            let cells = table.row(at).iter().enumerate().skip(first).take(room);
            let cells = cells.map(|(own, &cell)| match (at, own) {
                here if Some(here) == table.current() => span("?", theme::SELECTED),
                here if here == (row, column) => mark(cell).patch_style(theme::SELECTED),
                _ => mark(cell),
            });
            let name = span(
                text::pad(&Table::context_name(at), NAME_WIDTH),
                theme::ACCENT,
            );
            std::iter::once(name).chain(cells).collect::<Row>()
        });
    }
}

fn mark(cell: Cell) -> Span<'static> {
    match cell {
        Cell::Yes => span("y", theme::GOOD),
        Cell::No => span("n", theme::BAD),
        Cell::Open | Cell::Unanswered => span("·", theme::PLAIN),
        Cell::RuledOut => span("-", theme::MUTED),
        Cell::Unfit => span(" ", theme::PLAIN),
    }
}

/// `F3(a, b): a -- c -- b`.
fn entry_text(table: &Table, name: &str, entry: &Entry) -> String {
    let ports = itertools::join((0..entry.fragment.rank).map(vertex_name), ", ");
    format!(
        "{name}({ports}): {}",
        entry.fragment.to_graph(table.alphabet()).one_line()
    )
}
