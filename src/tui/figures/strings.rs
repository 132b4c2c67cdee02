//! Strings at full size.

use std::ops::Range;

use ratatui::layout::Margin;
use ratatui::style::Modifier;
use unicode_segmentation::UnicodeSegmentation;

use super::{Angle, Drawn, Figures, OUT_OF_VIEW};
use crate::session::view::Shown;
use crate::strings::StringGrammar;
use crate::tui::theme;
use crate::tui::widgets::text::{self, Row, span};
use crate::tui::widgets::{Cursor, Panel};

impl Drawn for StringGrammar {
    fn draw(
        panel: &mut Panel,
        _: &mut Figures,
        sample: &String,
        mark: &Range<usize>,
        angle: &mut Angle,
    ) {
        let width = usize::from(panel.padded().width);
        let rows = quoted_rows(sample, mark, width);
        let (height, widest) = (
            usize::from(panel.inner.height),
            rows.iter().map(text::row_width).max(),
        );
        let hidden = rows.len().saturating_sub(height);
        angle.pan.y = angle.pan.y.clamp(0, hidden as i32);
        let margin = Margin::new(
            (width.saturating_sub(widest.unwrap_or(0)) / 2) as u16,
            (height.saturating_sub(rows.len()) / 2) as u16,
        );
        let area = panel.padded().inner(margin);
        text::put_rows(panel.buffer, area, &rows[angle.pan.y as usize..]);
        panel.footer(match (hidden, sample.is_empty(), mark.is_empty()) {
            (1.., ..) => OUT_OF_VIEW,
            (_, true, _) => "the empty string",
            (.., false) => "underlined: what is being tested",
            _ => "",
        });
    }

    fn gallery(
        panel: &mut Panel,
        _: &mut Figures,
        samples: &[(String, bool)],
        cursor: &mut Cursor,
    ) {
        panel.list(cursor, samples.len(), |row| {
            let (sample, is_new) = &samples[row];
            let style = if sample.is_empty() {
                theme::MUTED
            } else {
                theme::PLAIN
            };
            let text = span(Self::label(sample), style);
            Row::from(vec![
                span(if *is_new { "+ " } else { "  " }, theme::GOOD),
                text,
            ])
        });
    }
}

/// Quotes show where the string begins and ends, since a space at either end may be the point.
fn quoted_rows(sample: &str, mark: &Range<usize>, width: usize) -> Vec<Row> {
    let cells = sample
        .grapheme_indices(true)
        .map(|(at, text)| match mark.contains(&at) {
            true => span(text, theme::PIECE.add_modifier(Modifier::UNDERLINED)),
            false => span(text, theme::STRONG),
        });
    let quote = |mark: &str| [span(mark, theme::MUTED)];
    let (mut rows, mut row, mut room) = (Vec::new(), Row::default(), width);
    for cell in quote("“").into_iter().chain(cells).chain(quote("”")) {
        let needed = text::width(&cell.content);
        if needed > room {
            rows.push(std::mem::take(&mut row));
            room = width;
        }
        room = if cell.content.ends_with('\n') {
            0
        } else {
            room.saturating_sub(needed)
        };
        row.spans.push(cell);
    }
    rows.push(row);
    rows
}
