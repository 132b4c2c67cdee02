//! The cells that vertices, lines and labels have taken. An edge is added whole or not at all.

use itertools::Itertools;

use super::super::geometry::{Bounds, Grid, Point, Side, point, trace};
use super::{Drawing, Part, glyphs};

/// The room round the plan for labels and for edges that go round the outside.
const MARGIN: Point = point(14, 4);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Empty,
    /// Empty, but a planned edge will pass.
    Reserved,
    /// Empty, but two planned edges will cross.
    Contested,
    Vertex(u16),
    /// A straight piece of line, which another may cross.
    Level,
    Upright,
    Crossing,
    /// A corner, an arrowhead, a label or the blank beside one.
    Taken,
}

impl Slot {
    /// Whether a line may pass straight through toward `side`, and if so whether it crosses one.
    pub fn passage(self, side: Side) -> Option<bool> {
        match (self, side.is_horizontal()) {
            (Self::Empty | Self::Reserved | Self::Contested, _) => Some(false),
            (Self::Upright, true) | (Self::Level, false) => Some(true),
            _ => None,
        }
    }
}

/// An edge in cells.
pub struct Line {
    pub edge: usize,
    /// From a cell of its tail to a cell of its head.
    pub path: Vec<Point>,
    pub arrow: Option<Point>,
    /// The cells of its label.
    pub label: Option<Bounds>,
}

pub struct Canvas<'a> {
    pub part: &'a Part,
    pub centres: Vec<Point>,
    /// The cells of the plan, without the margin.
    pub core: Bounds,
    slots: Grid<Slot>,
    /// The cells next to a vertex.
    halo: Grid<bool>,
    lines: Vec<Line>,
}

/// Each inner cell of a path, with the way in and the way on.
pub fn turns(path: &[Point]) -> impl DoubleEndedIterator<Item = (Point, Side, Side)> {
    (path.windows(3)).map(|at| (at[1], at[0].toward(at[1]), at[1].toward(at[2])))
}

impl<'a> Canvas<'a> {
    pub fn new(part: &'a Part, centres: Vec<Point>, core: Bounds) -> Self {
        let mut slots = Grid::new(core.grown(MARGIN), Slot::Empty);
        let mut halo = Grid::new(slots.bounds(), false);
        for (vertex, (node, &centre)) in (0..).zip(part.nodes.iter().zip(&centres)) {
            let cells = node.cells(centre).points();
            for at in cells {
                slots.set(at, Slot::Vertex(vertex));
                at.neighbours()
                    .into_iter()
                    .for_each(|next| halo.set(next, true));
            }
        }
        Self {
            part,
            centres,
            core,
            slots,
            halo,
            lines: Vec::new(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.slots.bounds()
    }

    pub fn slot(&self, at: Point) -> Slot {
        self.slots.get(at).unwrap_or(Slot::Taken)
    }

    pub fn cells_of(&self, vertex: usize) -> Bounds {
        self.part.nodes[vertex].cells(self.centres[vertex])
    }

    pub fn is_halo(&self, at: Point) -> bool {
        self.halo.get(at) == Some(true)
    }

    /// The vertices that a line in this cell would seem to touch.
    pub fn touched(&self, at: Point) -> impl Iterator<Item = usize> {
        let slots = at.neighbours().map(|next| self.slot(next)).into_iter();
        slots.filter_map(|slot| match slot {
            Slot::Vertex(vertex) => Some(vertex.into()),
            _ => None,
        })
    }

    /// Keeps labels off the way between two centres, and returns the edge's path along it.
    pub fn reserve(&mut self, edge: usize, corners: &[Point]) -> Vec<Point> {
        let edge = &self.part.edges[edge];
        let (tail, head) = (self.cells_of(edge.from), self.cells_of(edge.to));
        let cells = trace(corners).collect_vec();
        let first = cells.iter().position(|&at| !tail.contains(at));
        let last = cells.iter().rposition(|&at| !head.contains(at));
        let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) else {
            return Vec::new();
        };
        for &at in &cells[first..=last] {
            match self.slot(at) {
                Slot::Empty => self.slots.set(at, Slot::Reserved),
                Slot::Reserved => self.slots.set(at, Slot::Contested),
                _ => {}
            }
        }
        cells[first - 1..=last + 1].to_vec()
    }

    /// Adds an edge if its path is open and has room for its arrowhead and its label.
    pub fn add(&mut self, edge: usize, path: &[Point]) -> bool {
        let Some(line) = self.line(edge, path) else {
            return false;
        };
        for (at, entry, exit) in turns(path) {
            let slot = match self.slot(at).passage(entry) {
                Some(true) => Slot::Crossing,
                _ if entry != exit || line.arrow == Some(at) => Slot::Taken,
                _ if entry.is_horizontal() => Slot::Level,
                _ => Slot::Upright,
            };
            self.slots.set(at, slot);
        }
        let label = line.label.map(|cells| cells.grown(point(1, 0)));
        for at in label.into_iter().flat_map(Bounds::points) {
            self.slots.set(at, Slot::Taken);
        }
        self.lines.push(line);
        true
    }

    pub fn crossings(&self) -> i32 {
        let cells = self.lines.iter().flat_map(|line| &line.path);
        cells.filter(|&&at| self.slot(at) == Slot::Crossing).count() as i32 / 2
    }

    pub fn into_drawing(self) -> Drawing {
        glyphs::drawing(&self, &self.lines)
    }

    fn line(&self, number: usize, path: &[Point]) -> Option<Line> {
        let edge = &self.part.edges[number];
        let is_open = |(at, entry, exit): (Point, Side, Side)| {
            let passes = |crosses: bool| !crosses || entry == exit;
            self.slot(at).passage(entry).is_some_and(passes)
                && self
                    .touched(at)
                    .all(|end| end == edge.from || end == edge.to)
        };
        let meets_itself = || !turns(path).map(|(at, ..)| at).all_unique();
        if path.len() < 3 || !turns(path).all(is_open) || meets_itself() {
            return None;
        }
        // The straight cells that the edge has to itself, each with its direction.
        let own = turns(path).map(|(at, entry, exit)| {
            let is_own = matches!(self.slot(at), Slot::Empty | Slot::Reserved);
            Some((at, entry)).filter(|_| is_own && entry == exit)
        });
        let own = own.collect_vec();
        let arrow = match edge.link.directed {
            true => Some(own.iter().flatten().next_back()?.0),
            false => None,
        };
        let label = match edge.width {
            0 => None,
            width => Some(inline(&own, arrow, width).or_else(|| self.beside(&own, path, width))?),
        };
        Some(Line {
            edge: number,
            path: path.to_vec(),
            arrow,
            label,
        })
    }

    /// A place for a label right next to an upright cell, with a blank on its other side.
    fn beside(&self, own: &[Option<(Point, Side)>], path: &[Point], width: i32) -> Option<Bounds> {
        let upright = own.iter().flatten().filter(|(_, way)| !way.is_horizontal());
        let upright = upright.map(|&(at, _)| at).collect_vec();
        let middle = upright.len().saturating_sub(1) / 2;
        let from_middle = upright[middle..]
            .iter()
            .chain(upright[..middle].iter().rev());
        let spans = from_middle.flat_map(|&at| {
            [1, -1].map(|way| [1, width, width + 1].map(|x| at + point(way * x, 0)))
        });
        let is_free = |at: Point| self.slot(at) == Slot::Empty && !path.contains(&at);
        spans
            .filter(|&[first, _, blank]| Bounds::of([first, blank]).points().all(is_free))
            .map(|[first, last, _]| Bounds::of([first, last]))
            .min_by_key(|label| self.core.distance(label.min) + self.core.distance(label.max))
    }
}

/// A place for a label in the middle of the longest horizontal stretch, with line on both sides.
fn inline(own: &[Option<(Point, Side)>], arrow: Option<Point>, width: i32) -> Option<Bounds> {
    let level = |cell: &Option<(Point, Side)>| cell.is_some_and(|(_, way)| way.is_horizontal());
    let stretch = own.split(|cell| !level(cell)).max_by_key(|run| run.len())?;
    let spare = stretch
        .len()
        .checked_sub(width as usize)
        .filter(|&spare| spare >= 2)?;
    let has_arrow = stretch[stretch.len() - 1].map(|(at, _)| at) == arrow;
    let before = (spare - usize::from(has_arrow)).div_ceil(2);
    let cells = stretch[before..][..width as usize].iter().flatten();
    Some(Bounds::of(cells.map(|&(at, _)| at)))
}
