//! A rule: its left side, an arrow, and its right side.

use itertools::Itertools;

use super::geometry::{Point, point};
use super::layout::around_ports;
use super::paint::paint;
use super::part::Parts;
use super::{Drawing, Figure, Role, choice};

/// The room to keep for a left side and its arrow: an upright one or a level one beside the right
/// side, or a level one above it.
const KEPT: [Point; 4] = [point(10, 0), point(22, 0), point(0, 4), point(30, 0)];
/// The room for the arrow, beside or above the right side.
const ARROW: Point = point(5, 1);

pub fn draw(head: &Figure, body: &Figure, room: Point, variant: usize) -> Drawing {
    let arrangements = KEPT.into_iter().map(|kept| {
        let right = choice::draw(body, room + point(-kept.x, -kept.y), variant);
        // A right side that has to be folded to fit has more rows.
        let rows = right.centres.iter().map(|(_, at)| at.y).unique().count();
        let rule = match kept.y {
            0 => beside(head, right, room),
            _ => above(head, right, room),
        };
        ((rule.overflow(room), rows), rule)
    });
    let best = arrangements.min_by_key(|(flaws, _)| *flaws);
    best.map(|(_, rule)| rule).unwrap_or_default()
}

fn beside(head: &Figure, right: Drawing, room: Point) -> Drawing {
    let left = left_side(head, &right, room + point(-right.extent.x - ARROW.x, 0));
    let height = left.extent.y.max(right.extent.y);
    let places = [(0, &left), (left.extent.x + ARROW.x, &right)]
        .map(|(x, side)| point(x, (height - side.extent.y) / 2));
    let arrow = point(left.extent.x + ARROW.x / 2, (height - 1) / 2);
    join([left, right], places, "→", arrow)
}

fn above(head: &Figure, right: Drawing, room: Point) -> Drawing {
    let left = left_side(head, &right, room + point(0, -right.extent.y - ARROW.y));
    let width = left.extent.x.max(right.extent.x);
    let places = [(0, &left), (left.extent.y + ARROW.y, &right)]
        .map(|(y, side)| point((width - side.extent.x) / 2, y));
    let arrow = point(width / 2, left.extent.y);
    join([left, right], places, "↓", arrow)
}

/// The head's box, with its ports placed as they are on the right side.
fn left_side(head: &Figure, right: &Drawing, room: Point) -> Drawing {
    let part = Parts::new(head, room).parts.swap_remove(0);
    let centre = |port| right.centres.iter().find(|(vertex, _)| *vertex == port);
    let ports: Option<Vec<Point>> = (0..part.len() - 1)
        .map(|port| centre(port).map(|&(_, at)| at))
        .collect();
    match ports.and_then(|ports| around_ports(&part, &ports)) {
        Some(plan) => paint(&part, &plan, room, false).drawing,
        None => choice::draw(head, room, 0),
    }
}

fn join(sides: [Drawing; 2], places: [Point; 2], arrow: &'static str, at: Point) -> Drawing {
    let mut rule = Drawing::default();
    for (side, place) in sides.into_iter().zip(places) {
        rule.paste(side, place);
    }
    rule.put(at, arrow, Role::Light);
    rule
}
