//! Where the lattice's columns and rows fall among the cells.

use itertools::Itertools;

use super::super::geometry::{Bounds, Point, point, trace};
use super::super::part::Edge;
use super::{Part, Plan};

pub struct Spacing {
    origin: Point,
    columns: Vec<i32>,
    rows: Vec<i32>,
    bounds: Bounds,
}

/// Lattice column `right` lies at least `cells` beyond column `left`.
struct Need {
    left: i32,
    right: i32,
    cells: i32,
}

impl Spacing {
    /// The tightest spacing that leaves `gap` between neighbours, and room for every label.
    pub fn new(part: &Part, plan: &Plan, gap: Point) -> Self {
        let lattice = plan.bounds();
        let mut spacing = Self {
            origin: lattice.min,
            columns: columns(part, plan, lattice, gap.x),
            rows: rows(part, plan, lattice, gap.y),
            bounds: Bounds::default(),
        };
        let vertices = part.nodes.iter().zip(&plan.places).flat_map(|(node, &at)| {
            let cells = node.cells(spacing.cell(at));
            [cells.min, cells.max]
        });
        let corners = [lattice.min, lattice.max].map(|at| spacing.cell(at));
        spacing.bounds = Bounds::of(vertices.chain(corners));
        spacing
    }

    pub fn cell(&self, at: Point) -> Point {
        let (column, row) = (at.x - self.origin.x, at.y - self.origin.y);
        point(self.columns[column as usize], self.rows[row as usize])
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn size(&self) -> Point {
        self.bounds.size()
    }
}

fn rows(part: &Part, plan: &Plan, lattice: Bounds, gap: i32) -> Vec<i32> {
    // Half the height of the tallest vertex in each row that has one.
    let mut halves = vec![None; lattice.size().y as usize];
    for (node, at) in part.nodes.iter().zip(&plan.places) {
        let half = &mut halves[(at.y - lattice.min.y) as usize];
        *half = Some(node.extent.max.y).max(*half);
    }
    let is_planned = plan.routes.iter().all(|route| !route.is_empty());
    let pitches = halves.iter().tuple_windows().map(|pair| match pair {
        (Some(above), Some(below)) => above + below + 1 + gap,
        (above, below) => above.or(*below).unwrap_or(0) + 1 + if is_planned { 1 } else { gap },
    });
    let mut y = 0;
    let below = pitches.map(|pitch| {
        y += pitch;
        y
    });
    std::iter::once(0).chain(below).collect()
}

fn columns(part: &Part, plan: &Plan, lattice: Bounds, gap: i32) -> Vec<i32> {
    let pitch = part.narrowest().min(5) + gap;
    let pitch = if plan.halves { (pitch + 1) / 2 } else { pitch };
    let pitch = pitch.max(2);
    let steps = (lattice.min.x..lattice.max.x).map(|left| Need {
        left,
        right: left + 1,
        cells: pitch,
    });
    let lines = (part.edges.iter().zip(&plan.routes))
        .flat_map(|(edge, route)| edge_needs(part, edge, route, gap));
    let needs = steps.chain(clearances(part, plan)).chain(lines);

    let mut columns = vec![0; lattice.size().x as usize];
    let index = |column: i32| (column - lattice.min.x) as usize;
    for need in needs.sorted_by_key(|need| need.right) {
        let least = columns[index(need.left)] + need.cells;
        if let Some(column) = columns.get_mut(index(need.right)) {
            *column = least.max(*column);
        }
    }
    columns
}

/// A blank between each vertex and whatever else is next in its row, but for its own edges.
fn clearances(part: &Part, plan: &Plan) -> Vec<Need> {
    let vertices = (part.nodes.iter().zip(&plan.places)).map(|(node, &at)| (at, node.extent));
    let lines = plan.routes.iter().flat_map(|route| {
        let upright = route.windows(2).filter(|leg| leg[0].x == leg[1].x);
        upright.flat_map(trace).map(|at| (at, Bounds::default()))
    });
    // The sort is stable, so a vertex comes before the ends of its lines, and stays.
    let things = (vertices.chain(lines))
        .sorted_by_key(|(at, _)| (at.y, at.x))
        .dedup_by(|one, other| one.0 == other.0);
    let is_joined = |one: Point, other: Point| {
        let mut legs = plan.routes.iter().flat_map(|route| route.windows(2));
        plan.halves && legs.any(|leg| leg == [one, other] || leg == [other, one])
    };
    let pairs = things
        .tuple_windows()
        .filter(|(left, right)| left.0.y == right.0.y);
    let needs = pairs.map(|((left, before), (right, after))| Need {
        left: left.x,
        right: right.x,
        cells: before.max.x - after.min.x + 2 - i32::from(is_joined(left, right)),
    });
    needs.collect()
}

/// Room for an edge's line and label: in its longest horizontal leg, or else beside it.
fn edge_needs(part: &Part, edge: &Edge, route: &[Point], gap: i32) -> Option<Need> {
    let level = route.windows(2).filter(|leg| leg[0].y == leg[1].y);
    let Some(leg) = level.max_by_key(|leg| leg[0].distance(leg[1])) else {
        return route.first().filter(|_| edge.width > 0).map(|at| Need {
            left: at.x,
            right: at.x + 1,
            cells: edge.width + 2,
        });
    };
    let extent = |at: Point| match at {
        _ if at == route[0] => part.nodes[edge.from].extent,
        _ if at == route[route.len() - 1] => part.nodes[edge.to].extent,
        _ => Bounds::default(),
    };
    let (left, right) = (leg[0].min(leg[1]), leg[0].max(leg[1]));
    let line = match (edge.width, route.len()) {
        (0, 2) => gap,
        (0, _) => 0,
        (label, _) => (label + 2 + i32::from(edge.link.directed && gap > 1)).max(gap),
    };
    Some(Need {
        left: left.x,
        right: right.x,
        cells: extent(left).max.x + 1 + line - extent(right).min.x,
    })
}
