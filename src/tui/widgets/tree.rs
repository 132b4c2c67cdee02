//! Parse trees, drawn top-down or as an indented outline.

use super::text::{self, Row, span};
use crate::session::view::TreeNode;
use crate::tui::theme;

const GAP: usize = 2;

fn label(node: &TreeNode) -> ratatui::text::Span<'static> {
    let style = if node.terminal {
        theme::PIECE
    } else {
        theme::PLAIN
    };
    span(node.label.clone(), style)
}

/// One node a row, children indented under their parent.
pub fn outline(nodes: &[TreeNode], shown: std::ops::Range<usize>) -> Vec<Row> {
    const DEEPEST: usize = 24;
    let row = |node: &TreeNode| {
        let indent = match node.depth > DEEPEST {
            true => format!("{:>1$} ", node.depth, 2 * DEEPEST - 1),
            false => "│ ".repeat(node.depth),
        };
        Row::from(vec![span(indent, theme::MUTED), label(node)])
    };
    nodes[shown].iter().map(row).collect()
}

/// The tree top-down with its leaves on the last row, or `None` if it needs more than the room.
pub fn tree_rows(nodes: &[TreeNode], width: usize, height: usize) -> Option<Vec<Row>> {
    let deepest = nodes.iter().map(|node| node.depth).max()?;
    if 2 * deepest + 1 > height {
        return None;
    }
    let (children, centres, needed) = place(nodes);
    let margin = width.checked_sub(needed)? / 2;
    let mut cells: Vec<Vec<(usize, ratatui::text::Span)>> = vec![Vec::new(); 2 * deepest + 1];
    let line = |text: String| span(text, theme::MUTED);
    for (index, node) in nodes.iter().enumerate() {
        let (centre, own) = (centres[index], 2 * node.depth);
        let y = if node.terminal { 2 * deepest } else { own };
        (own..y).for_each(|y| cells[y].push((centre, line("│".into()))));
        cells[y].push((centre - text::width(&node.label) / 2, label(node)));
        let below: Vec<usize> = children[index]
            .iter()
            .map(|&child| centres[child])
            .collect();
        if let Some(&first) = below.first() {
            cells[y + 1].push((first, line(fork(centre, &below))));
        }
    }
    let row = |cells: Vec<(usize, ratatui::text::Span<'static>)>| {
        let mut row = Row::default();
        for (x, cell) in cells {
            let gap = (margin + x).saturating_sub(text::row_width(&row));
            row.spans
                .extend([span(" ".repeat(gap), theme::PLAIN), cell]);
        }
        row
    };
    Some(cells.into_iter().map(row).collect())
}

/// Gives each subtree its own run of columns. Returns the children and centre of each node, and
/// the width of the whole.
fn place(nodes: &[TreeNode]) -> (Vec<Vec<usize>>, Vec<usize>, usize) {
    let mut children = vec![Vec::new(); nodes.len()];
    let mut path: Vec<usize> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        path.truncate(node.depth);
        if let Some(&parent) = path.last() {
            children[parent].push(index);
        }
        path.push(index);
    }
    let own = |index: usize| text::width(&nodes[index].label).max(1);
    let (mut widths, mut below) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    for index in (0..nodes.len()).rev() {
        let total: usize = children[index]
            .iter()
            .map(|&child| widths[child] + GAP)
            .sum();
        below[index] = total.saturating_sub(GAP);
        widths[index] = below[index].max(own(index));
    }
    let mut lefts = vec![0; nodes.len()];
    for index in 0..nodes.len() {
        let mut left = lefts[index] + widths[index] / 2 - below[index] / 2;
        for &child in &children[index] {
            lefts[child] = left;
            left += widths[child] + GAP;
        }
    }
    let mut centres = vec![0; nodes.len()];
    for index in (0..nodes.len()).rev() {
        centres[index] = match children[index][..] {
            [] => lefts[index] + widths[index] / 2,
            [only] => centres[only],
            [first, .., last] => usize::midpoint(centres[first], centres[last]),
        };
        let least = lefts[index] + own(index) / 2;
        centres[index] = centres[index].clamp(least, least + widths[index] - own(index));
    }
    (children, centres, widths[0])
}

/// The line from a parent to its children, starting at the first child's column.
fn fork(parent: usize, children: &[usize]) -> String {
    let (first, last) = (children[0], children[children.len() - 1]);
    let cell = |x: usize| match (x == parent, children.contains(&x), x == first, x == last) {
        (_, _, true, true) => '│',
        (true, _, true, _) => '├',
        (true, _, _, true) => '┤',
        (true, true, ..) => '┼',
        (true, false, ..) => '┴',
        (_, _, true, _) => '┌',
        (_, _, _, true) => '┐',
        (_, true, ..) => '┬',
        _ => '─',
    };
    (first..=last).map(cell).collect()
}
