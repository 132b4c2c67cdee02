//! The points of the lattice that vertices and edges have taken.

use smallvec::smallvec;

use super::super::geometry::{Bounds, Grid, Point, Side, point, trace};
use super::Route;

pub const STEP: i32 = 10;
pub const BEND: i32 = 12;
const CROSSING: i32 = 80;

/// A point holds a bit for each side by which a line leaves it, and one for a vertex.
const ARMS: u8 = 0b1111;
const VERTEX: u8 = 1 << 4;

fn arm(side: Side) -> u8 {
    1 << side as u8
}

/// A line that passes straight through, across the way to `side`.
fn across(side: Side) -> u8 {
    ARMS ^ arm(side) ^ arm(side.opposite())
}

#[derive(Clone)]
pub struct Lattice {
    grid: Grid<u8>,
    /// What was overwritten since the last `keep`.
    log: Vec<(Point, u8)>,
}

/// The least that an edge between two points can cost.
pub fn least_cost(from: Point, to: Point) -> i32 {
    STEP * from.distance(to) + BEND * i32::from(!from.is_aligned(to))
}

impl Lattice {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            grid: Grid::new(bounds, 0),
            log: Vec::new(),
        }
    }

    pub fn is_empty(&self, at: Point) -> bool {
        self.grid.get(at) == Some(0)
    }

    pub fn add_vertex(&mut self, at: Point) {
        self.mark(at, VERTEX);
    }

    /// Takes the cheapest way with at most two bends, if there is one, and returns its cost.
    /// Of the two ways with one bend, `level_first` prefers the one that starts horizontally.
    pub fn connect(&mut self, from: Point, to: Point, level_first: bool) -> Option<(i32, Route)> {
        if [from, to]
            .iter()
            .any(|&end| self.grid.get(end) == Some(VERTEX | ARMS))
        {
            return None;
        }
        let mut best: Option<(i32, Route)> = None;
        let mut consider = |route: Route| {
            let limit = best.as_ref().map_or(i32::MAX, |(cost, _)| *cost);
            if let Some(cost) = self.cost(&route, limit) {
                best = Some((cost, route));
            }
            best.as_ref()
                .is_some_and(|(cost, _)| *cost == least_cost(from, to))
        };
        if from == to {
            loops(from).any(&mut consider);
        } else if !direct(from, to, level_first).any(&mut consider) {
            detours(from, to).any(&mut consider);
        }
        let (cost, route) = best?;
        let mut at = from;
        for next in trace(&route).skip(1) {
            self.mark(at, arm(at.toward(next)));
            self.mark(next, arm(next.toward(at)));
            at = next;
        }
        Some((cost, route))
    }

    pub fn undo(&mut self) {
        while let Some((at, old)) = self.log.pop() {
            self.grid.set(at, old);
        }
    }

    pub fn keep(&mut self) {
        self.log.clear();
    }

    fn mark(&mut self, at: Point, bits: u8) {
        let old = self.grid.get(at).unwrap_or(0);
        self.log.push((at, old));
        self.grid.set(at, old | bits);
    }

    /// What a route costs, if it is open and costs less than `limit`.
    fn cost(&self, route: &[Point], limit: i32) -> Option<i32> {
        let mut cost = BEND * (route.len() as i32 - 2);
        for (nth, leg) in route.windows(2).enumerate() {
            let (side, mut at) = (leg[0].toward(leg[1]), leg[0]);
            cost += STEP * at.distance(leg[1]);
            if cost >= limit || self.grid.get(at)? & arm(side) != 0 {
                return None;
            }
            loop {
                at = at.step(side);
                match self.grid.get(at)? {
                    held if at == leg[1] && (held == 0 || nth + 2 == route.len()) => break,
                    0 => {}
                    held if held == across(side) && at != leg[1] => cost += CROSSING,
                    _ => return None,
                }
            }
        }
        (cost < limit).then_some(cost)
    }
}

fn direct(from: Point, to: Point, level_first: bool) -> impl Iterator<Item = Route> {
    let mut corners = [point(from.x, to.y), point(to.x, from.y)];
    corners.rotate_left(usize::from(level_first));
    let count = if from.is_aligned(to) { 1 } else { 2 };
    (corners.into_iter().take(count)).map(move |corner| match from.is_aligned(to) {
        true => smallvec![from, to],
        false => smallvec![from, corner, to],
    })
}

/// The ways by one other row or one other column.
fn detours(from: Point, to: Point) -> impl Iterator<Item = Route> {
    let Bounds { min, max } = Bounds::of([from, to]).grown(point(2, 2));
    let rows = (min.y..=max.y)
        .rev()
        .filter(move |&y| from.x != to.x && y != from.y && y != to.y)
        .map(move |y| smallvec![from, point(from.x, y), point(to.x, y), to]);
    let columns = (min.x..=max.x)
        .filter(move |&x| from.y != to.y && x != from.x && x != to.x)
        .map(move |x| smallvec![from, point(x, from.y), point(x, to.y), to]);
    rows.chain(columns)
}

fn loops(at: Point) -> impl Iterator<Item = Route> {
    let squares = [(-1, 1), (1, 1), (-1, -1), (1, -1)].into_iter();
    squares
        .map(move |(x, y)| smallvec![at, at + point(x, 0), at + point(x, y), at + point(0, y), at])
}
