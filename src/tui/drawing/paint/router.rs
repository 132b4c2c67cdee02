//! An A* search through the free cells, for the edges that a plan has no way for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::super::figure::Shape;
use super::super::geometry::{Grid, Point, Side};
use super::canvas::{Canvas, Slot};

const BEND: i32 = 4;
const CROSSING: i32 = 16;
/// A cell outside the plan, which makes the drawing larger.
const OUTSIDE: i32 = 2;
/// The cells that all the searches of one picture may visit.
const BUDGET: usize = 60_000;

/// How the search reached a cell while heading one way.
#[derive(Clone, Copy)]
struct Visit {
    search: u16,
    cost: i32,
    /// The heading in the cell before; `None` in the first cell.
    before: Option<Side>,
}

pub struct Router {
    visits: [Grid<Visit>; 4],
    search: u16,
    budget: usize,
}

impl Router {
    pub fn new(canvas: &Canvas) -> Self {
        let never = Visit {
            search: 0,
            cost: 0,
            before: None,
        };
        Self {
            visits: std::array::from_fn(|_| Grid::new(canvas.bounds(), never)),
            search: 0,
            budget: BUDGET,
        }
    }

    /// Finds a way for an edge and adds it. Returns false if there is none.
    pub fn add(&mut self, canvas: &mut Canvas, edge: usize) -> bool {
        let (from, to) = (canvas.part.edges[edge].from, canvas.part.edges[edge].to);
        let (starts, ends) = (stubs(canvas, from, to), stubs(canvas, to, from));
        if from != to {
            let Some(path) = self.find(canvas, &starts, &ends, to) else {
                return false;
            };
            if canvas.add(edge, &path) {
                return true;
            }
        }
        // A loop must end elsewhere than it starts, and the shortest way may have no room for a
        // label: so each start is tried alone.
        starts.iter().any(|&start| {
            let others = ends.iter().filter(|&&end| from != to || end != start);
            let path = self.find(canvas, &[start], &others.copied().collect_vec(), to);
            path.is_some_and(|path| canvas.add(edge, &path))
        })
    }

    fn find(
        &mut self,
        canvas: &Canvas,
        starts: &[(Point, Side)],
        ends: &[(Point, Side)],
        to: usize,
    ) -> Option<Vec<Point>> {
        ends.first()?;
        self.search += 1;
        let goal = canvas.cells_of(to);
        let mut queue = BinaryHeap::new();
        for &(at, way) in starts {
            self.improve(at, way, 0, None);
            queue.push(Reverse((goal.distance(at), 0, at, way)));
        }
        while let Some(Reverse((_, cost, at, way))) = queue.pop() {
            if self.visits[way as usize].get(at)?.cost < cost {
                continue;
            }
            self.budget = self.budget.checked_sub(1)?;
            canvas.part.spend(1);
            if ends.contains(&(at, way.opposite())) {
                return Some(self.path(at, way));
            }
            let may_turn = canvas.slot(at).passage(way) == Some(false) && !canvas.is_halo(at);
            for onward in Side::ALL {
                let next = at.step(onward);
                let is_allowed = (onward == way || may_turn && onward != way.opposite())
                    && (!canvas.is_halo(next) || ends.contains(&(next, onward.opposite())));
                let Some(crosses) = canvas.slot(next).passage(onward).filter(|_| is_allowed) else {
                    continue;
                };
                let cost = cost
                    + 1
                    + BEND * i32::from(onward != way)
                    + CROSSING * i32::from(crosses)
                    + OUTSIDE * i32::from(!canvas.core.contains(next));
                if self.improve(next, onward, cost, Some(way)) {
                    // Overrating the way left finds a good path in far fewer steps than the best.
                    queue.push(Reverse((
                        cost + 2 * goal.distance(next),
                        cost,
                        next,
                        onward,
                    )));
                }
            }
        }
        None
    }

    fn improve(&mut self, at: Point, way: Side, cost: i32, before: Option<Side>) -> bool {
        let (visits, search) = (&mut self.visits[way as usize], self.search);
        // A way that is only a little better is not worth searching on from.
        let is_better =
            (visits.get(at)).is_some_and(|old| old.search != search || cost + BEND <= old.cost);
        if is_better {
            let visit = Visit {
                search,
                cost,
                before,
            };
            visits.set(at, visit);
        }
        is_better
    }

    fn path(&self, mut at: Point, way: Side) -> Vec<Point> {
        let (mut path, mut heading) = (vec![at.step(way), at], Some(way));
        while let Some(way) = heading {
            heading = self.visits[way as usize]
                .get(at)
                .and_then(|visit| visit.before);
            at = at.step(way.opposite());
            path.push(at);
        }
        path.reverse();
        path
    }
}

/// The free cells by which an edge to `other` can leave a vertex, each with the way out.
fn stubs(canvas: &Canvas, vertex: usize, other: usize) -> Vec<(Point, Side)> {
    let (cells, centre) = (canvas.cells_of(vertex), canvas.centres[vertex]);
    let is_box = canvas.part.nodes[vertex].shape == Shape::Nonterminal;
    let is_corner =
        |at: Point| is_box && at.y != centre.y && [cells.min.x, cells.max.x].contains(&at.x);
    let outline = cells.points().filter(|&at| !is_corner(at));
    let stubs = outline.flat_map(|at| Side::ALL.map(|way| (at.step(way), way)));
    let is_free = |&(at, _): &(Point, Side)| {
        matches!(canvas.slot(at), Slot::Empty | Slot::Reserved)
            && canvas.touched(at).all(|end| end == vertex || end == other)
    };
    stubs.filter(is_free).collect()
}
