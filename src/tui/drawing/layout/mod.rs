//! Plans: where the vertices go on a coarse lattice, and which way the edges run.

mod chain;
mod lattice;
mod necklace;
mod order;
mod search;
mod tree;

use itertools::Itertools;
use smallvec::SmallVec;

use super::figure::Shape;
use super::geometry::{Bounds, Point, point};
use super::part::Part;
use lattice::Lattice;
use search::Search;

/// The corners of an edge, from its tail to its head. It is empty where the plan leaves it to
/// the painter to find a way.
pub type Route = SmallVec<[Point; 5]>;

#[derive(Clone, Debug)]
pub struct Plan {
    pub places: Vec<Point>,
    pub routes: Vec<Route>,
    /// Whether columns are half as wide as usual, so that a vertex can stand between two others.
    pub halves: bool,
}

impl Plan {
    fn new(part: &Part, halves: bool) -> Self {
        Self {
            places: vec![Point::default(); part.len()],
            routes: vec![Route::new(); part.edges.len()],
            halves,
        }
    }

    /// Routes an edge from one of its ends through these corners.
    fn join(&mut self, part: &Part, edge: usize, start: usize, corners: &[Point]) {
        let end = part.edges[edge].other(start);
        let (first, last) = ([self.places[start]], [self.places[end]]);
        let points = first.iter().chain(corners).chain(&last);
        self.routes[edge] = points.copied().dedup().collect();
        if part.edges[edge].from != start {
            self.routes[edge].reverse();
        }
    }

    pub fn bounds(&self) -> Bounds {
        let corners = self.routes.iter().flatten();
        Bounds::of(self.places.iter().chain(corners).copied())
    }

    /// The plan without the columns and rows that hold no vertex and no corner.
    fn closed_up(self) -> Self {
        let points = || self.places.iter().chain(self.routes.iter().flatten());
        let columns = points().map(|at| at.x).sorted().dedup().collect_vec();
        let rows = points().map(|at| at.y).sorted().dedup().collect_vec();
        let rank = |used: &[i32], line: i32| used.partition_point(|&other| other < line) as i32;
        self.moved(|at| point(rank(&columns, at.x), rank(&rows, at.y)))
    }

    fn moved(mut self, new: impl Fn(Point) -> Point) -> Self {
        let corners = self.routes.iter_mut().flatten();
        for at in self.places.iter_mut().chain(corners) {
            *at = new(*at);
        }
        self
    }
}

type Planner<'a> = Box<dyn FnOnce() -> Option<Plan> + 'a>;

/// Plans for a part, the most fitting kind first; there is at least one. Each is made only when
/// it is asked for.
pub fn plans(part: &Part, room: Point) -> impl Iterator<Item = Plan> {
    let frame = frame(part, room);
    let is_rule = part.has(Shape::Nonterminal);
    let is_molecule = part.has(Shape::Atom);
    let search = move |frame| Search::new(part, frame);
    let planners: [Planner; 12] = [
        Box::new(move || tree::layers(part).filter(|_| tree::forks_from_root(part))),
        Box::new(move || chain::lines_of_text(part, frame)),
        Box::new(move || chain::snake(part, frame)),
        Box::new(move || chain::ring(part, frame).filter(|_| !is_rule)),
        Box::new(move || tree::layers(part).filter(|_| !is_rule && !is_molecule)),
        Box::new(move || search(frame).flow()),
        Box::new(move || necklace::necklace(part).filter(|_| !is_rule && !is_molecule)),
        Box::new(move || search(frame).free(0..2)),
        Box::new(move || search(frame).free(2..4)),
        Box::new(move || search(frame + point(-1, 0)).free(0..1)),
        Box::new(move || search(point(frame.x * 2 / 3, frame.y * 2)).free(0..1)),
        Box::new(move || search(point(frame.x * 3, frame.y)).free(0..1)),
    ];
    let mut plans = planners
        .into_iter()
        .filter_map(|planner| planner())
        .peekable();
    let last_resort = plans.peek().is_none().then(|| chain::rows(part, frame));
    plans.chain(last_resort)
}

/// About how many columns and rows of the lattice the room holds, at the tightest.
fn frame(part: &Part, room: Point) -> Point {
    let mean = |sum: i32, count: usize| (sum + count as i32 / 2) / count.max(1) as i32;
    let widths = part.nodes.iter().map(|node| node.extent.size().x);
    let gaps = part.edges.iter().map(|edge| match edge.width {
        0 => 1 + i32::from(edge.link.directed),
        label => label + 2,
    });
    let gap = mean(gaps.sum(), part.edges.len()).max(1);
    let columns = (room.x + gap) / (mean(widths.sum(), part.len()) + gap);
    let boxes = if part.has(Shape::Nonterminal) { 2 } else { 0 };
    let most = part.len() as i32 + 2;
    point(
        columns.clamp(1, most),
        ((room.y + 1 - boxes) / 2).clamp(1, most),
    )
}

/// The plan of a rule's left side, whose last vertex is the box. The ports keep their order
/// from left to right and from top to bottom.
pub fn around_ports(part: &Part, ports: &[Point]) -> Option<Plan> {
    let mut plan = Plan::new(part, false);
    plan.places.splice(..ports.len(), ports.iter().copied());
    plan.places[ports.len()] = ports.first().copied().unwrap_or_default();
    let plan = plan.closed_up().moved(|at| at + at);
    let bounds = plan.bounds().grown(point(1, 1));
    let spots = bounds
        .points()
        .filter(|at| !plan.places[..ports.len()].contains(at));
    let costed = spots.filter_map(|spot| {
        let mut plan = plan.clone();
        plan.places[ports.len()] = spot;
        let mut lattice = Lattice::new(bounds.grown(point(1, 1)));
        plan.places.iter().for_each(|&at| lattice.add_vertex(at));
        let mut total = 0;
        for (route, edge) in plan.routes.iter_mut().zip(&part.edges) {
            let (cost, found) = lattice.connect(spot, plan.places[edge.to], false)?;
            total += cost;
            *route = found;
        }
        // Among equals, the box goes below or to the right of its ports.
        Some(((total, -spot.y, -spot.x), plan))
    });
    let (_, best) = costed.min_by_key(|(cost, _)| *cost)?;
    Some(best.closed_up())
}
