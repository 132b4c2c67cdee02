//! A beam search for the plan of any graph. It places one vertex at a time and keeps the few
//! cheapest partial plans, where length, bends and crossings all cost. Ladders and grids come
//! out as such because nothing is cheaper.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use itertools::Itertools;

use super::super::figure::{Shape, Stroke};
use super::super::geometry::{Bounds, Point, Side, point};
use super::lattice::{BEND, Lattice, STEP, least_cost};
use super::order::{Step, steps};
use super::{Part, Plan, Route};

/// An edge that is left to the painter.
const UNPLANNED: i32 = 100;
/// A row or a column outside the frame.
const OUTSIDE: i32 = 90;
/// An edge to come that has no free side at its vertex.
const HEMMED_IN: i32 = 70;
const ROW: i32 = 5;
const TURN: i32 = 3;
/// About the beam's width times the size of the graph.
const EFFORT: usize = 1_400;
/// How far a vertex may be from its neighbour.
const NEAR: i32 = 3;

pub struct Search<'a> {
    part: &'a Part,
    frame: Point,
    /// The column of each vertex, if those are fixed.
    columns: Option<Vec<i32>>,
}

#[derive(Clone)]
struct Partial {
    plan: Plan,
    lattice: Lattice,
    bounds: Bounds,
    cost: i32,
}

/// A way to take a step from one of the partial plans; the cheaper sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    estimate: i32,
    parent: usize,
    level_first: bool,
    at: Point,
}

impl<'a> Search<'a> {
    pub fn new(part: &'a Part, frame: Point) -> Self {
        let mut frame = point(frame.x.max(1), frame.y);
        // A graph that cannot fit is better spread out than crushed.
        while ((frame.x * frame.y) as usize) < part.len() * 5 / 4 {
            frame = frame + point(i32::from(frame.x < frame.y), 1);
        }
        Self {
            part,
            frame,
            columns: None,
        }
    }

    /// A plan whose arrows all lead to the right, if the graph has no cycle and is short enough.
    pub fn flow(mut self) -> Option<Plan> {
        let columns = layering(self.part)?;
        let first = columns.iter().position_min()?;
        if columns.iter().any(|&column| column >= self.frame.x) {
            return None;
        }
        self.columns = Some(columns);
        self.run(first).map(|done| self.upright(done.plan))
    }

    /// The best plan from some of these starts: the two ends of a longest path, a vertex of the
    /// highest degree, and the first.
    pub fn free(self, starts: Range<usize>) -> Option<Plan> {
        let end = self.part.farthest(0).0;
        let hub = (0..self.part.len()).max_by_key(|&vertex| self.part.degree(vertex))?;
        let all = [self.part.farthest(end).0, end, hub, 0];
        let runs = all[starts]
            .iter()
            .dedup()
            .filter_map(|&start| self.run(start));
        let best = runs.min_by_key(|done| done.cost)?;
        Some(self.upright(best.plan))
    }

    fn run(&self, start: usize) -> Option<Partial> {
        // Each edge that closes a cycle makes steps dearer, and the lattice less of a help.
        let cycles = self.part.edges.len() + 1 - self.part.len().min(self.part.edges.len());
        let width = (EFFORT / (2 * self.part.len() + cycles.pow(2))).clamp(2, 40);
        let mut beam = vec![Partial {
            plan: Plan::new(self.part, false),
            lattice: Lattice::new(Bounds::default().grown(self.frame + point(NEAR, NEAR))),
            bounds: Bounds::default(),
            cost: 0,
        }];
        let steps = steps(self.part, start);
        for step in &steps {
            let moves = self.best_moves(&mut beam, step, width);
            let make = |each: Move| {
                let mut next = beam[each.parent].clone();
                (next.cost, next.bounds) = self.place(&mut next, step, each.at, each.level_first);
                next.lattice.keep();
                next
            };
            beam = moves.into_iter().map(make).collect();
        }
        (beam.into_iter().next()).filter(|_| steps.len() == self.part.len())
    }

    /// Tries moves in order of what they cost at the least, until none can make the beam.
    fn best_moves(&self, beam: &mut [Partial], step: &Step, width: usize) -> Vec<Move> {
        let mut hopes = Vec::new();
        for (parent, partial) in beam.iter().enumerate() {
            self.add_hopes(&mut hopes, parent, partial, step);
        }
        self.part.spend(hopes.len() / 4);
        let mut hopes = BinaryHeap::from(hopes);
        let mut best: BinaryHeap<Move> = BinaryHeap::with_capacity(width + 1);
        while let Some(Reverse(hope)) = hopes.pop() {
            if best.len() == width && best.peek().is_some_and(|worst| hope >= *worst) {
                break;
            }
            let partial = &mut beam[hope.parent];
            let (cost, bounds) = self.place(partial, step, hope.at, hope.level_first);
            let to_come = stretch(partial, step, hope.at) + self.crowding(partial, step, bounds);
            partial.lattice.undo();
            best.push(Move {
                estimate: cost + to_come,
                ..hope
            });
            if best.len() > width {
                best.pop();
            }
        }
        best.into_sorted_vec()
    }

    /// Adds each move from one partial plan, with the least that it can cost.
    fn add_hopes(
        &self,
        hopes: &mut Vec<Reverse<Move>>,
        parent: usize,
        partial: &Partial,
        step: &Step,
    ) {
        let others = (step.edges.iter()).map(|&edge| self.part.edges[edge].other(step.vertex));
        let others = others.filter(|&other| other != step.vertex);
        let anchors = others.map(|other| partial.plan.places[other]).collect_vec();
        let so_far = partial.cost - self.size_cost(partial.bounds);
        for at in self.spots(partial, step, &anchors) {
            let edges: i32 = anchors.iter().map(|&other| least_cost(at, other)).sum();
            let size = self.size_cost(partial.bounds.with(at));
            let estimate = so_far + edges + size + stretch(partial, step, at);
            let bends = anchors.iter().any(|&other| !at.is_aligned(other));
            for level_first in [false, true].into_iter().take(1 + usize::from(bends)) {
                hopes.push(Reverse(Move {
                    estimate,
                    parent,
                    level_first,
                    at,
                }));
            }
        }
    }

    /// The free points where a vertex with these placed neighbours might go.
    fn spots(&self, partial: &Partial, step: &Step, anchors: &[Point]) -> Vec<Point> {
        let Some(&anchor) = anchors.first() else {
            return vec![Point::default()];
        };
        // While all lies on one line, its two sides are mirror images.
        let size = partial.bounds.size();
        let is_mirrored = |at: Point| {
            size.y == 1 && at.y < 0 || size.x == 1 && at.x < 0 && !self.part.is_directed()
        };
        let within = |reach: i32| {
            let mut area = Bounds::of([anchor]).grown(point(reach, reach));
            if let Some(columns) = &self.columns {
                (area.min.x, area.max.x) = (columns[step.vertex], columns[step.vertex]);
            }
            let is_near = |at: Point| self.columns.is_some() || at.distance(anchor) <= reach;
            let is_free = |&at: &Point| partial.lattice.is_empty(at) && !is_mirrored(at);
            let spots = area.points().filter(|&at| is_near(at)).filter(is_free);
            spots.collect_vec()
        };
        let mut tries = [NEAR, 2 * NEAR, 8 * NEAR].into_iter().map(within);
        tries.find(|spots| !spots.is_empty()).unwrap_or_default()
    }

    /// Takes a step, and returns the cost and the bounds of the whole.
    fn place(
        &self,
        partial: &mut Partial,
        step: &Step,
        at: Point,
        level_first: bool,
    ) -> (i32, Bounds) {
        self.part.spend(1 + 2 * step.edges.len().pow(2));
        let Partial { plan, lattice, .. } = partial;
        let (mut cost, mut bounds) = (partial.cost, partial.bounds.with(at));
        plan.places[step.vertex] = at;
        lattice.add_vertex(at);
        for &number in &step.edges {
            let edge = &self.part.edges[number];
            let (from, to) = (plan.places[edge.from], plan.places[edge.to]);
            let found = lattice.connect(from, to, level_first);
            let (price, route) = found.unwrap_or_else(|| (unplanned(from, to), Route::new()));
            cost += price + 4 * i32::from(edge.link.directed && to.x < from.x);
            if from.x == to.x {
                let lies_better = edge.width > 0 || edge.link.stroke == Stroke::Triple;
                cost += 1 + 2 * i32::from(lies_better);
            }
            bounds = route.iter().copied().fold(bounds, Bounds::with);
            plan.routes[number] = route;
        }
        for &(vertex, edges) in &step.through {
            let [one, other] = edges.map(|edge| self.side(plan, edge, vertex));
            if one != other.map(Side::opposite) {
                let is_box = self.part.nodes[vertex].shape == Shape::Nonterminal;
                cost += if is_box { BEND } else { TURN };
            }
        }
        let grown = self.size_cost(bounds) - self.size_cost(partial.bounds);
        (cost + grown, bounds)
    }

    /// The side of a vertex by which an edge leaves it.
    fn side(&self, plan: &Plan, edge: usize, vertex: usize) -> Option<Side> {
        match (&plan.routes[edge][..], self.part.edges[edge].from == vertex) {
            ([end, next, ..], true) | ([.., next, end], false) => Some(end.toward(*next)),
            _ => None,
        }
    }

    fn size_cost(&self, bounds: Bounds) -> i32 {
        let size = bounds.size();
        ROW * size.y + OUTSIDE * ((size.x - self.frame.x).max(0) + (size.y - self.frame.y).max(0))
    }

    /// What it will cost that vertices have fewer free sides than edges to come.
    fn crowding(&self, partial: &Partial, step: &Step, bounds: Bounds) -> i32 {
        let is_free = |at: &Point| {
            let size = bounds.with(*at).size();
            let fits = size.x <= self.frame.x && size.y <= self.frame.y;
            partial.lattice.is_empty(*at) && (fits || bounds.contains(*at))
        };
        let lacking = step.open.iter().map(|&(vertex, missing)| {
            let free = partial.plan.places[vertex].neighbours();
            (missing - free.into_iter().filter(is_free).count() as i32).max(0)
        });
        HEMMED_IN * lacking.sum::<i32>()
    }

    /// Mirrors a plan so that arrows mostly lead down, or else so that port 1 or the first
    /// vertex is toward the top left.
    fn upright(&self, plan: Plan) -> Plan {
        let lean = |from: Point, to: Point| point(to.x - from.x, to.y - from.y);
        let Bounds { min, max } = plan.bounds();
        let first = plan.places[0];
        let mut toward = lean(first + first, min + max);
        if self.part.has(Shape::Nonterminal) && self.part.nodes[1].shape == Shape::Port {
            let second = lean(first, plan.places[1]);
            toward = toward + point(1_000 * second.x, 1_000 * second.y);
        } else if self.part.is_directed() && self.columns.is_none() {
            let arrows = self.part.edges.iter();
            let arrows = arrows.map(|edge| lean(plan.places[edge.from], plan.places[edge.to]));
            toward = arrows.fold(Point::default(), |sum, arrow| sum + arrow);
        }
        let sign = |toward: i32| if toward < 0 { -1 } else { 1 };
        let across = if self.part.is_directed() {
            1
        } else {
            sign(toward.x)
        };
        plan.moved(|at| point(at.x * across, at.y * sign(toward.y)))
    }
}

/// The cost of an edge that is left to the painter, who does best across one square.
fn unplanned(from: Point, to: Point) -> i32 {
    UNPLANNED + 3 * STEP * (from.distance(to) + 2 * i32::from(from.is_aligned(to)))
}

/// What it will cost to close the cycles through a vertex, beyond a step for each edge.
fn stretch(partial: &Partial, step: &Step, at: Point) -> i32 {
    let excess = |&(other, length): &(usize, i32)| at.distance(partial.plan.places[other]) - length;
    STEP * step.ahead.iter().map(|way| excess(way).max(0)).sum::<i32>()
}

/// Each vertex's column, such that every arrow leads right. `None` if there is a cycle.
fn layering(part: &Part) -> Option<Vec<i32>> {
    if !part.edges.iter().all(|edge| edge.link.directed) {
        return None;
    }
    let arrows = part
        .edges
        .iter()
        .map(|edge| (edge.from as u32, edge.to as u32));
    let graph = petgraph::graph::DiGraph::<(), ()>::from_edges(arrows);
    let mut columns = vec![0; part.len()];
    for vertex in petgraph::algo::toposort(&graph, None).ok()? {
        for next in graph.neighbors(vertex) {
            columns[next.index()] = columns[next.index()].max(columns[vertex.index()] + 1);
        }
    }
    // A source need be no further left than its first successor asks.
    for source in graph.externals(petgraph::Incoming) {
        let nearest = graph
            .neighbors(source)
            .map(|next| columns[next.index()])
            .min();
        columns[source.index()] = nearest.map_or(0, |column| column - 1);
    }
    Some(columns)
}
