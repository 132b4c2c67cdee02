//! Colour refinement: an ordered partition of the vertices that owes nothing to their numbering.

use std::cmp::Reverse;

use crate::graphs::adjacency::{Adjacency, Way};
use crate::graphs::{Fragment, LabelId};

/// The vertices in a row, cut into cells. A cell is known by the position where it starts.
#[derive(Clone, Debug)]
pub(super) struct Partition {
    order: Vec<u32>,
    /// By vertex.
    seats: Vec<Seat>,
    /// By starting position.
    cells: Vec<Cell>,
    cell_count: usize,
    /// Cells whose neighbours have yet to be told apart from other vertices.
    pending: Vec<u32>,
    /// Room for `refine` to work in, kept to save allocating it each time.
    scratch: (Vec<Neighbour>, Vec<Hit>),
}

#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    position: u32,
    cell: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    size: u32,
    pending: bool,
}

/// A kind of edge from the splitting cell, and the vertex that it leads to.
type Neighbour = ((LabelId, Way), u32);

/// A vertex with `count` edges of some kind to the splitting cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Hit {
    cell: u32,
    count: u32,
    vertex: u32,
}

impl Partition {
    /// Each port alone, then a cell for each label; refined.
    pub(super) fn new(fragment: &Fragment, adjacency: &Adjacency) -> Self {
        let size = fragment.labels.len();
        let colour = |&vertex: &u32| {
            let vertex = vertex as usize;
            let degree = adjacency.at(vertex as u32).len();
            (vertex.min(fragment.rank), fragment.labels[vertex], degree)
        };
        let mut order: Vec<u32> = (0..size as u32).collect();
        order[fragment.rank..].sort_unstable_by_key(colour);
        let mut partition = Self {
            order: Vec::new(),
            seats: vec![Seat::default(); size],
            cells: vec![Cell::default(); size],
            cell_count: 0,
            pending: Vec::with_capacity(size),
            scratch: (Vec::with_capacity(size), Vec::with_capacity(size)),
        };
        let mut position = 0;
        for alike in order.chunk_by(|a, b| colour(a) == colour(b)) {
            let cell = position;
            for &vertex in alike {
                partition.seats[vertex as usize] = Seat { position, cell };
                position += 1;
            }
            partition.cells[cell as usize].size = position - cell;
            partition.cell_count += 1;
            partition.enqueue(cell);
        }
        partition.order = order;
        partition.refine(adjacency);
        partition
    }

    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    pub(super) fn into_order(self) -> Vec<u32> {
        self.order
    }

    pub(super) fn cell_of(&self, vertex: u32) -> u32 {
        self.seats[vertex as usize].cell
    }

    pub(super) fn is_alone(&self, vertex: u32) -> bool {
        self.cells[self.cell_of(vertex) as usize].size == 1
    }

    pub(super) fn is_discrete(&self) -> bool {
        self.cell_count == self.order.len()
    }

    /// The vertices of the first smallest cell that has several.
    pub(super) fn smallest_tie(&self) -> &[u32] {
        let cells = self
            .order
            .chunk_by(|&a, &b| self.cell_of(a) == self.cell_of(b));
        let ties = cells.filter(|cell| cell.len() > 1);
        ties.min_by_key(|cell| cell.len()).unwrap_or_default()
    }

    /// Gives a vertex a cell of its own, and refines.
    pub(super) fn single_out(&mut self, vertex: u32, adjacency: &Adjacency) {
        let cell = self.cell_of(vertex);
        self.split(&[Hit {
            cell,
            count: 1,
            vertex,
        }]);
        self.refine(adjacency);
    }

    /// Breaks every tie by an arbitrary choice.
    pub(super) fn break_ties(mut self, adjacency: &Adjacency) -> Vec<u32> {
        for position in 0..self.order.len() {
            while !self.is_alone(self.order[position]) {
                self.single_out(self.order[position], adjacency);
            }
        }
        self.order
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.cells[cell as usize].pending, true) {
            self.pending.push(cell);
        }
    }

    /// Splits cells until the vertices of each have like edges to every cell.
    fn refine(&mut self, adjacency: &Adjacency) {
        let (mut neighbours, mut hits) = std::mem::take(&mut self.scratch);
        while !self.is_discrete()
            && let Some(splitter) = self.pending.pop()
        {
            let cell = &mut self.cells[splitter as usize];
            cell.pending = false;
            let size = cell.size as usize;
            neighbours.clear();
            for &vertex in &self.order[splitter as usize..][..size] {
                let tied = adjacency
                    .at(vertex)
                    .iter()
                    .filter(|e| !self.is_alone(e.other));
                neighbours.extend(tied.map(|edge| ((edge.label, edge.way), edge.other)));
            }
            neighbours.sort_unstable();
            for kind in neighbours.chunk_by(|a, b| a.0 == b.0) {
                hits.clear();
                hits.extend(kind.chunk_by(|a, b| a.1 == b.1).map(|edges| Hit {
                    cell: self.cell_of(edges[0].1),
                    count: edges.len() as u32,
                    vertex: edges[0].1,
                }));
                hits.sort_unstable();
                for in_cell in hits.chunk_by(|a, b| a.cell == b.cell) {
                    self.split(in_cell);
                }
            }
        }
        self.scratch = (neighbours, hits);
    }

    /// Moves these vertices of one cell to its end, into a new cell for each count.
    fn split(&mut self, hits: &[Hit]) {
        let start = hits[0].cell;
        let Cell { size, pending } = self.cells[start as usize];
        let missed = size - hits.len() as u32;
        if missed == 0 && hits[0].count == hits[hits.len() - 1].count {
            return;
        }
        self.cells[start as usize].size = missed;
        let mut position = start + missed;
        let mut largest = (missed, Reverse(start));
        for alike in hits.chunk_by(|a, b| a.count == b.count) {
            let cell = position;
            for hit in alike {
                self.seat(hit.vertex, Seat { position, cell });
                position += 1;
            }
            self.cells[cell as usize].size = position - cell;
            self.cell_count += usize::from(cell != start);
            largest = largest.max((position - cell, Reverse(cell)));
        }
        // Hopcroft's rule: once the whole cell has split others, its largest part adds nothing.
        let mut cell = start;
        while cell < start + size {
            if pending || Reverse(cell) != largest.1 {
                self.enqueue(cell);
            }
            cell += self.cells[cell as usize].size;
        }
    }

    fn seat(&mut self, vertex: u32, seat: Seat) {
        let vacated = self.seats[vertex as usize].position;
        let displaced = self.order[seat.position as usize];
        self.order.swap(vacated as usize, seat.position as usize);
        self.seats[displaced as usize].position = vacated;
        self.seats[vertex as usize] = seat;
    }
}
