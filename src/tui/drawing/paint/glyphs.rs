//! The characters of vertices and lines.

use super::super::figure::{Link, Shape, Stroke};
use super::super::geometry::{Bounds, Point, Side, point};
use super::super::{Drawing, Role};
use super::canvas::{Canvas, Line, Slot, turns};

/// Horizontal, vertical, and the corners from the top left clockwise.
type Pen = [&'static str; 6];

const DOUBLE: Pen = ["═", "║", "╔", "╗", "╝", "╚"];

fn pen(link: &Link) -> Pen {
    match (link.stroke, link.weight == Role::Heavy) {
        (Stroke::Single, false) => ["─", "│", "┌", "┐", "┘", "└"],
        (Stroke::Single, true) => ["━", "┃", "┏", "┓", "┛", "┗"],
        (Stroke::Double, _) => DOUBLE,
        (Stroke::Triple, _) => ["≡", "⦀", "┌", "┐", "┘", "└"],
        (Stroke::Dashed, false) => ["╌", "╎", "╭", "╮", "╯", "╰"],
        (Stroke::Dashed, true) => ["╍", "╏", "┏", "┓", "┛", "┗"],
        (Stroke::Dotted, _) => ["┄", "┊", "╭", "╮", "╯", "╰"],
    }
}

pub fn drawing(canvas: &Canvas, lines: &[Line]) -> Drawing {
    let mut drawing = Drawing::default();
    for (node, &centre) in canvas.part.nodes.iter().zip(&canvas.centres) {
        let cells = node.cells(centre);
        let role = match node.shape {
            Shape::Plain | Shape::Atom => Role::Vertex,
            Shape::Selected => Role::Selected,
            Shape::Port => Role::Port,
            Shape::Nonterminal => Role::Nonterminal,
        };
        if role == Role::Nonterminal {
            let caption = node.text.trim_matches('║');
            drawing.write(point(cells.min.x + 1, centre.y), caption, role);
            outline(&mut drawing, cells, lines);
        } else {
            drawing.write(cells.min, &node.text, role);
        }
        drawing.centres.push((node.number, centre));
    }
    let has_piece = (canvas.part.edges.iter()).any(|edge| edge.link.weight == Role::Heavy);
    for line in lines {
        stroke(&mut drawing, canvas, line, has_piece);
    }
    drawing.trimmed()
}

/// A nonterminal's box, with a tee where a line meets it.
fn outline(drawing: &mut Drawing, cells: Bounds, lines: &[Line]) {
    let Bounds { min, max } = cells;
    let is_met = |at| (lines.iter()).any(|line| line.path[0] == at);
    for at in cells.points() {
        let (top, bottom, left, right) =
            (at.y == min.y, at.y == max.y, at.x == min.x, at.x == max.x);
        let symbol = match (top, bottom, left, right) {
            (true, _, true, _) => DOUBLE[2],
            (true, _, _, true) => DOUBLE[3],
            (_, true, _, true) => DOUBLE[4],
            (_, true, true, _) => DOUBLE[5],
            (true, ..) if is_met(at) => "╧",
            (_, true, ..) if is_met(at) => "╤",
            (.., true, _) if is_met(at) => "╢",
            (.., true) if is_met(at) => "╟",
            _ if top || bottom => DOUBLE[0],
            _ if left || right => DOUBLE[1],
            _ => continue,
        };
        drawing.put(at, symbol, Role::Nonterminal);
    }
}

fn stroke(drawing: &mut Drawing, canvas: &Canvas, line: &Line, has_piece: bool) {
    let link = &canvas.part.edges[line.edge].link;
    let (pen, is_heavy) = (pen(link), link.weight == Role::Heavy);
    let is_crossing = |at: Point| canvas.slot(at) == Slot::Crossing;
    for (at, entry, exit) in turns(&line.path) {
        let is_level = entry == exit && entry.is_horizontal();
        if is_level && is_crossing(at) || line.label.is_some_and(|label| label.contains(at)) {
            continue;
        }
        let breaks = [Side::West, Side::East].map(|side| is_crossing(at.step(side)));
        let symbol = match (entry, exit) {
            // An edge may be no more than its arrowhead, so that too shows the weight.
            _ if line.arrow == Some(at) && has_piece && !is_heavy => {
                ["△", "▷", "▽", "◁"][exit as usize]
            }
            _ if line.arrow == Some(at) => ["▲", "▶", "▼", "◀"][exit as usize],
            _ if is_level => match (link.stroke, breaks) {
                (Stroke::Single, [false, true]) => ["╴", "╸"][usize::from(is_heavy)],
                (Stroke::Single, [true, false]) => ["╶", "╺"][usize::from(is_heavy)],
                _ => pen[0],
            },
            _ if entry == exit => pen[1],
            (Side::North, Side::East) | (Side::West, Side::South) => pen[2],
            (Side::North, Side::West) | (Side::East, Side::South) => pen[3],
            (Side::South, Side::West) | (Side::East, Side::North) => pen[4],
            _ => pen[5],
        };
        drawing.put(at, symbol, link.weight);
    }
    if let Some(label) = line.label {
        drawing.write(label.min, &link.label, Role::Label);
    }
}
