//! Text in cells. Everything on screen passes through [`put`], which keeps users' text inert.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::tui::drawing::visible;

/// One row of styled text.
pub type Row = Line<'static>;

/// A run of text in one style.
pub fn span(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

/// The cells that text takes once its control characters are made visible.
pub fn width(text: &str) -> usize {
    visible(text).width()
}

/// The cells that a row takes.
pub fn row_width(row: &Row) -> usize {
    row.spans.iter().map(|span| width(&span.content)).sum()
}

/// Paints a row of the area, ending in `…` if it is too long. A row outside the area is skipped.
pub fn put(buffer: &mut Buffer, area: Rect, y: usize, row: &Row) {
    let area = area.intersection(buffer.area);
    if y >= usize::from(area.height) || area.is_empty() {
        return;
    }
    let (mut x, y) = (area.x, area.y + y as u16);
    for span in &row.spans {
        let (text, room) = (visible(&span.content), usize::from(area.right() - x));
        let style = row.style.patch(span.style);
        if text.width() > room {
            let before = fit(&text, room.saturating_sub(1));
            buffer.set_stringn(x, y, before, room, style);
            let end = (x + before.width() as u16).min(area.right() - 1);
            buffer.set_stringn(end, y, "…", 1, style);
            return;
        }
        x = buffer.set_stringn(x, y, text, room, style).0;
    }
}

/// Paints rows from the top of the area.
pub fn put_rows<'a>(buffer: &mut Buffer, area: Rect, rows: impl IntoIterator<Item = &'a Row>) {
    for (y, row) in rows.into_iter().take(area.height.into()).enumerate() {
        put(buffer, area, y, row);
    }
}

/// The longest start of the text that takes at most `cells`.
fn fit(text: &str, cells: usize) -> &str {
    let mut used = 0;
    let mut graphemes = text.grapheme_indices(true);
    let cut = graphemes.find(|(_, grapheme)| {
        used += grapheme.width();
        used > cells
    });
    &text[..cut.map_or(text.len(), |(at, _)| at)]
}

/// The text cut to at most `cells`, with `…` where it was cut.
pub fn clip(text: &str, cells: usize) -> String {
    let text = visible(text);
    match text.width() <= cells {
        true => text.into_owned(),
        false => format!("{}…", fit(&text, cells.saturating_sub(1))),
    }
}

/// A piece as it is named in a sentence: cut to `cells`, and in quotes unless it is one word.
pub fn quote(text: &str, cells: usize) -> String {
    match !text.is_empty() && text.chars().all(char::is_alphanumeric) {
        true => clip(text, cells),
        false => format!("\"{}\"", clip(text, cells)),
    }
}

/// The text in exactly `cells`, at their left.
pub fn pad(text: &str, cells: usize) -> String {
    let text = clip(text, cells);
    let gap = cells.saturating_sub(text.width());
    text + &" ".repeat(gap)
}

/// The text in exactly `cells`, at their right; a cut takes its start.
pub fn pad_left(text: &str, cells: usize) -> String {
    let text = visible(text);
    let mut tail = &*text;
    let mark = if tail.width() > cells { "…" } else { "" };
    let mut excess = (tail.width() + mark.width()).saturating_sub(cells);
    for grapheme in text.graphemes(true) {
        if excess == 0 {
            break;
        }
        excess = excess.saturating_sub(grapheme.width());
        tail = &tail[grapheme.len()..];
    }
    let gap = cells.saturating_sub(tail.width() + mark.width());
    format!("{}{mark}{tail}", " ".repeat(gap))
}

/// Prose broken into rows. Its own line breaks stay.
pub fn wrap(text: &str, cells: u16, style: Style) -> Vec<Row> {
    let rows = |line: &str| -> Vec<Row> {
        textwrap::wrap(&visible(line), usize::from(cells.max(1)))
            .into_iter()
            .map(|part| Row::from(span(part, style)))
            .collect()
    };
    text.lines().flat_map(rows).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_count_cells_not_characters() {
        assert_eq!(pad("猫猫猫", 4), "猫… ");
        assert_eq!(pad_left("猫猫猫", 4), " …猫");
        assert_eq!(pad_left("ab", 4), "  ab");
    }

    #[test]
    fn a_row_never_leaves_its_area() {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 8, 1));
        put(
            &mut buffer,
            Rect::new(1, 0, 5, 1),
            0,
            &Row::from("abcdefgh"),
        );
        assert_eq!(buffer, Buffer::with_lines([" abcd…  "]));
    }
}
