//! From a plan to cells.

mod canvas;
mod glyphs;
mod router;
mod spacing;

use itertools::Itertools;

use super::Drawing;
use super::geometry::{Point, point};
use super::layout::Plan;
use super::part::Part;
use canvas::Canvas;
use router::Router;
use spacing::Spacing;

/// The blank cells between neighbours, the most generous first.
const GAPS_ACROSS: [i32; 4] = [5, 3, 2, 1];
const GAPS_DOWN: [i32; 2] = [2, 1];
/// Gaps that leave the router more and more room.
const CHANNELS: [Point; 2] = [point(5, 3), point(9, 6)];

// What each flaw counts for.
const UNDRAWN: i32 = 10_000;
const TOO_LARGE: i32 = 200;
const CROSSING: i32 = 20;
const IMPROVISED: i32 = 6;

/// A drawing, with a measure of what is wrong with it.
pub struct Picture {
    pub drawing: Drawing,
    pub flaws: i32,
}

/// Paints a plan with the widest gaps that fit, and with wider ones if edges need them.
pub fn paint(part: &Part, plan: &Plan, room: Point, tight: bool) -> Picture {
    let widest_gap = match (tight, part.narrowest()) {
        (true, _) => 1 + i32::from(part.is_directed()),
        // Bare atoms look lost at the ends of long bonds.
        (false, ..3) => 3,
        (false, _) => GAPS_ACROSS[0],
    };
    let size = |gap| Spacing::new(part, plan, gap).size();
    let across =
        (GAPS_ACROSS.into_iter()).find(|&gap| gap <= widest_gap && size(point(gap, 1)).x <= room.x);
    let down = (GAPS_DOWN.into_iter())
        .find(|&gap| 2 * gap < across.unwrap_or(1) && size(point(1, gap)).y <= room.y);
    let fitting = point(across.unwrap_or(1), down.unwrap_or(1));

    // A few edges with no way in the plan may find one anyhow. More need channels.
    let unplanned = plan.routes.iter().filter(|route| route.is_empty()).count();
    let gaps = [
        fitting,
        point(fitting.x, CHANNELS[0].y),
        CHANNELS[0],
        CHANNELS[1],
    ];
    let mut gaps = gaps[(unplanned / 6).min(3)..].iter().copied().dedup();
    let mut best = ink(part, plan, gaps.next().unwrap_or(fitting), room);
    for gap in gaps {
        let may_help = unplanned > 0 && (CROSSING..TOO_LARGE).contains(&best.flaws);
        if best.drawing.undrawn.is_empty() && !(may_help && size(gap).y <= room.y) {
            break;
        }
        let next = ink(part, plan, gap, room);
        best = std::cmp::min_by_key(best, next, |picture| picture.flaws);
    }
    best
}

fn ink(part: &Part, plan: &Plan, gap: Point, room: Point) -> Picture {
    let spacing = Spacing::new(part, plan, gap);
    let centres = plan.places.iter().map(|&at| spacing.cell(at)).collect();
    let mut canvas = Canvas::new(part, centres, spacing.bounds());
    let paths = plan.routes.iter().enumerate().map(|(edge, route)| {
        let corners = route.iter().map(|&at| spacing.cell(at)).collect_vec();
        canvas.reserve(edge, &corners)
    });
    let paths = paths.collect_vec();
    let mut left = (0..paths.len())
        .filter(|&edge| !canvas.add(edge, &paths[edge]))
        .collect_vec();

    // The lattice has no side for a vertex's fifth edge, so that one is no flaw of the plan.
    let forced = (0..part.len()).map(|vertex| part.degree(vertex).saturating_sub(4));
    let improvised = left.len().saturating_sub(forced.sum()) as i32;
    let length = |edge: usize| {
        let [from, to] = [part.edges[edge].from, part.edges[edge].to];
        spacing
            .cell(plan.places[from])
            .distance(spacing.cell(plan.places[to]))
    };
    left.sort_by_key(|&edge| length(edge));
    if !left.is_empty() {
        let mut router = Router::new(&canvas);
        left.retain(|&edge| !router.add(&mut canvas, edge));
    }

    let crossings = canvas.crossings();
    let mut drawing = canvas.into_drawing();
    drawing.undrawn = (left.iter().sorted())
        .map(|&edge| part.edges[edge].name.clone())
        .collect();
    let overflow = drawing.overflow(room);
    let flaws = UNDRAWN * left.len() as i32
        + TOO_LARGE * overflow.signum()
        + 2 * overflow
        + CROSSING * crossings
        + IMPROVISED * improvised;
    Picture { drawing, flaws }
}
