//! Choosing among the pictures of a figure.

use itertools::Itertools;

use super::geometry::{Point, point};
use super::layout::plans;
use super::paint::{Picture, paint};
use super::part::{Part, Parts};
use super::{Drawing, Figure};

/// The blank cells between the parts of a figure.
const APART: Point = point(4, 1);
/// The flaws that the first picture may have. With each picture that has more, the bar is lowered.
const PATIENCE: i32 = 7;
/// The work after which no further plan is tried: for the first layout, and for the others.
const BUDGETS: [usize; 2] = [60_000, 240_000];

pub fn draw(figure: &Figure, room: Point, variant: usize) -> Drawing {
    let Parts {
        parts,
        hidden_vertices,
        mut hidden_edges,
    } = Parts::new(figure, room);
    let arrange = |tight| {
        let drawings = parts.iter().map(|part| choose(part, room, tight, variant));
        shelve(drawings, room.x)
    };
    let mut drawing = arrange(figure.tight);
    if parts.len() > 1 && !figure.tight && drawing.overflow(room) > 0 {
        drawing = arrange(true);
    }
    drawing.undrawn.append(&mut hidden_edges);
    drawing.hidden_vertices = hidden_vertices;
    drawing
}

fn choose(part: &Part, room: Point, tight: bool, variant: usize) -> Drawing {
    let start = part.work();
    let is_spent = |budget| part.work() - start > budget;
    let mut pictures = plans(part, room).map(|plan| paint(part, &plan, room, tight));
    let mut seen: Vec<Picture> = Vec::new();
    for picture in pictures.by_ref() {
        seen.push(picture);
        seen.sort_by_key(|picture| picture.flaws);
        if seen[0].flaws <= PATIENCE * (seen.len() as i32).pow(2) || is_spent(BUDGETS[0]) {
            break;
        }
    }
    if variant > 0 {
        seen.extend(pictures.take_while_inclusive(|_| !is_spent(BUDGETS[1])));
        seen[1..].sort_by_key(|picture| picture.flaws);
    }
    // Another layout is not worth an edge.
    let undrawn = seen[0].drawing.undrawn.len();
    let mut drawings = (seen.into_iter().map(|picture| picture.drawing))
        .filter(|drawing| drawing.undrawn.len() <= undrawn)
        .unique_by(Drawing::to_string)
        .collect_vec();
    drawings.swap_remove(variant % drawings.len())
}

/// Sets drawings side by side, in as many rows as they need.
fn shelve(drawings: impl Iterator<Item = Drawing>, width: i32) -> Drawing {
    let (mut all, mut at) = (Drawing::default(), Point::default());
    for drawing in drawings {
        if at.x > 0 && at.x + drawing.extent.x > width {
            at = point(0, all.extent.y + APART.y);
        }
        let next = at.x + drawing.extent.x + APART.x;
        all.paste(drawing, at);
        at.x = next;
    }
    all
}
