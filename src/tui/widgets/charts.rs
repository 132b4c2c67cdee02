//! Small charts made of block characters.

use super::text::{Row, span};
use crate::model::Progress;
use crate::model::wording::grouped;
use crate::tui::theme;

/// Bars for shares between 0 and 1, one a column, as `height` rows from the top.
pub fn bar_rows(shares: &[f64], height: usize) -> Vec<String> {
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let row = |level: usize| -> String {
        let cell = |share: &f64| {
            let eighths = (share * (8 * height) as f64).ceil() as usize;
            EIGHTHS[eighths.saturating_sub(8 * level).min(8)]
        };
        shares.iter().map(cell).collect()
    };
    (0..height).rev().map(row).collect()
}

/// Shares over `samples` samples, stretched to the width, with both axes labelled.
pub fn chart(shares: &[f64], top: f64, samples: usize, width: usize, height: usize) -> Vec<Row> {
    const AXIS: usize = 5;
    let columns = width.saturating_sub(AXIS);
    let column = |x: usize| {
        shares
            .get(x * shares.len() / columns)
            .map_or(0.0, |share| share / top)
    };
    let bars = bar_rows(
        &(0..columns).map(column).collect::<Vec<_>>(),
        height.saturating_sub(1),
    );
    let row = |(y, bar): (usize, &String)| {
        let label = match y {
            0 => format!("{:.0}%", 100.0 * top),
            _ if y + 1 == bars.len() => "0%".into(),
            _ => String::new(),
        };
        Row::from(vec![
            span(format!("{label:>4} "), theme::MUTED),
            span(bar, theme::ACCENT),
        ])
    };
    let axis = format!(
        "{:AXIS$}sample 1{:>2$}",
        "",
        grouped(samples),
        columns.saturating_sub(8)
    );
    bars.iter()
        .enumerate()
        .map(row)
        .chain([span(axis, theme::MUTED).into()])
        .collect()
}

/// `reading samples ███░░░░░░░ 300 of 1,000`.
pub fn progress_text(progress: Progress) -> String {
    const CELLS: usize = 10;
    let (done, total) = (progress.done as usize, progress.total as usize);
    let stage = match progress.stage {
        "" => "working",
        stage => stage,
    };
    if total == 0 {
        return format!("{stage}…");
    }
    let filled = CELLS * done.min(total) / total;
    let bar = "█".repeat(filled) + &"░".repeat(CELLS - filled);
    format!("{stage} {bar} {} of {}", grouped(done), grouped(total))
}
