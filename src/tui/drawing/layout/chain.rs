//! Paths as lines, and cycles as rings.

use super::super::geometry::{Point, point};
use super::{Part, Plan};

/// A path or a cycle as it is walked: each vertex with the edge that leaves it, if one does.
type Walk = Vec<(usize, Option<usize>)>;

/// A path as one line, which turns at the end of each row.
pub fn snake(part: &Part, frame: Point) -> Option<Plan> {
    let walk = path(part)?;
    let columns = even_rows(part.len(), frame.x);
    let places = (0..).map(|at| match (at / columns, at % columns) {
        (row, column) if row % 2 == 0 => point(column, row),
        (row, column) => point(columns - 1 - column, row),
    });
    Some(follow(part, &walk, places, false, |_, _| Vec::new()))
}

/// A path that spells a word too long for one row: every row reads from left to right.
pub fn lines_of_text(part: &Part, frame: Point) -> Option<Plan> {
    let spells = (part.edges.iter()).any(|edge| edge.link.directed && edge.width > 0);
    let walk = path(part).filter(|_| spells && frame.x > 1)?;
    let columns = even_rows(part.len(), frame.x);
    let places = (0..).map(|at| point(at % columns, at / columns * 2));
    Some(follow(part, &walk, places, false, |from, to| {
        match from.y == to.y {
            true => Vec::new(),
            false => vec![from + point(0, 1), to + point(0, -1)],
        }
    }))
}

/// A cycle round a rectangle. An odd one has a vertex fewer at the top.
pub fn ring(part: &Part, frame: Point) -> Option<Plan> {
    let count = part.len() as i32;
    if count < 3 || (0..part.len()).any(|vertex| part.degree(vertex) != 2) {
        return None;
    }
    let half_perimeter = (count + 1) / 2 + 2;
    let round = (half_perimeter / 2).min(frame.y).min(4);
    let rows = round.max(half_perimeter - frame.x.max(2)).max(2);
    let (right, bottom) = (2 * (half_perimeter - rows - 1), rows - 1);
    let inset = count % 2;
    let top = (inset..=right).step_by(2).map(|x| point(x, 0));
    let places = top
        .chain((1..bottom).map(|y| point(right, y)))
        .chain((0..=right).rev().step_by(2).map(|x| point(x, bottom)))
        .chain((1..bottom).rev().map(|y| point(0, y)));
    Some(follow(
        part,
        &walk(part, 0),
        places,
        true,
        |from, to| match from.is_aligned(to) {
            true => Vec::new(),
            false => vec![point(if from.y == 0 { to.x } else { from.x }, 0)],
        },
    ))
}

/// Any graph, row by row, with every edge left to the painter.
pub fn rows(part: &Part, frame: Point) -> Plan {
    let columns = frame.x.min(part.len().isqrt() as i32 + 1);
    let mut plan = Plan::new(part, false);
    for (at, place) in (0..).zip(&mut plan.places) {
        *place = point(at % columns, at / columns);
    }
    plan
}

/// The row length that makes the fewest rows most alike.
fn even_rows(count: usize, longest: i32) -> i32 {
    count.div_ceil(count.div_ceil(longest as usize)) as i32
}

fn path(part: &Part) -> Option<Walk> {
    let vertices = || 0..part.len();
    let end = vertices().find(|&vertex| part.degree(vertex) < 2)?;
    let is_path =
        part.edges.len() + 1 == part.len() && vertices().all(|vertex| part.degree(vertex) <= 2);
    is_path.then(|| walk(part, end))
}

/// Walks from `start`, and then turns round if most arrows point the other way.
fn walk(part: &Part, start: usize) -> Walk {
    let from = |start: usize, not: Option<usize>| {
        let (mut at, mut came) = (start, not);
        let steps = (0..part.len()).map(|_| {
            let edge = part.around[at].iter().copied().find(|&e| Some(e) != came);
            let step = (at, edge);
            (at, came) = (edge.map_or(at, |edge| part.edges[edge].other(at)), edge);
            step
        });
        steps.collect::<Walk>()
    };
    let walk = from(start, None);
    let arrows = walk.iter().filter_map(|&(vertex, edge)| {
        let edge = Some(&part.edges[edge?]).filter(|edge| edge.link.directed)?;
        Some(if edge.from == vertex { 1 } else { -1 })
    });
    match (arrows.sum::<i32>() < 0, walk[walk.len() - 1]) {
        (false, _) => walk,
        (true, (end, None)) => from(end, None),
        (true, _) => from(start, walk[0].1),
    }
}

fn follow(
    part: &Part,
    walk: &Walk,
    places: impl Iterator<Item = Point>,
    halves: bool,
    corners: impl Fn(Point, Point) -> Vec<Point>,
) -> Plan {
    let mut plan = Plan::new(part, halves);
    for (&(vertex, _), place) in walk.iter().zip(places) {
        plan.places[vertex] = place;
    }
    for &(vertex, edge) in walk {
        if let Some(edge) = edge {
            let next = plan.places[part.edges[edge].other(vertex)];
            plan.join(part, edge, vertex, &corners(plan.places[vertex], next));
        }
    }
    plan
}
