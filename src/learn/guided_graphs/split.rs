//! Laying a rule's body over a fragment, to find what would have to fill its holes.

use std::cell::Cell;

use smallvec::SmallVec;

use super::shape::{ByVertex, Item, MAX_RANK, NONE, Shape, Vertex};

/// The most holes in a body.
pub const MAX_CALLS: usize = 6;
/// Past this much work the remaining ways are not looked for.
const MAX_WORK: usize = 400_000;
/// A hole has one bit for each of its ports, and one for holding anything at all.
const HOLE_BITS: usize = MAX_RANK + 1;
/// Marks an item of the host that one of the body's own stands for.
const USED: u16 = u16::MAX;

/// The ways in which a body fits a fragment.
pub struct Splits {
    /// For each way in turn, one fragment for each hole.
    pub pieces: Vec<Shape>,
    /// Whether there is any way. A body with no holes has no pieces to show for it.
    pub fits: bool,
    /// The work that it took.
    pub work: usize,
}

impl Splits {
    /// Finds the ways. `body` must be standardised.
    pub fn find(body: &Shape, host: &Shape) -> Self {
        let (solid, holes) = body.items.split_at(body.size() - body.calls().count());
        let mut matcher = Matcher {
            host,
            solid,
            holes,
            degrees: body.degrees(),
            host_degrees: host.degrees(),
            order: body.order,
            touches: ByVertex::all(0),
            image: ByVertex::all(NONE),
            source: ByVertex::all(NONE),
            groups: vec![0; host.size()],
            bridges: SmallVec::new(),
            found: Self {
                pieces: Vec::new(),
                fits: false,
                work: 12,
            },
        };
        for (hole, call) in holes.iter().enumerate() {
            for (port, &end) in call.ends().iter().enumerate() {
                matcher.touches[end] |= 1 << (hole * HOLE_BITS + port);
            }
        }
        if body.ports().iter().all(|&port| matcher.place(port, port)) {
            matcher.match_solid(0);
        }
        matcher.found
    }

    /// Whether every way was found.
    pub fn is_complete(&self) -> bool {
        self.work <= MAX_WORK
    }
}

/// A part of the host that must go into one hole whole.
#[derive(Clone, Copy)]
struct Bridge {
    /// The holes that have all its attachments as ports.
    holes: u8,
    /// The ports of holes that it touches.
    touches: u32,
    /// The hole that it is in.
    hole: u8,
}

impl Bridge {
    /// Notes that it hangs on a vertex of the body which is these ports of holes.
    fn attach(&mut self, touches: u32) {
        self.touches |= touches;
        for hole in (0..MAX_CALLS).filter(|&hole| touches & bits_of(hole) == 0) {
            self.holes &= !(1 << hole);
        }
    }
}

struct Matcher<'a> {
    host: &'a Shape,
    solid: &'a [Item],
    holes: &'a [Item],
    /// The number of the body's vertices.
    order: u8,
    degrees: ByVertex<u8>,
    host_degrees: ByVertex<u8>,
    /// For each vertex of the body, the ports of holes that it is.
    touches: ByVertex<u32>,
    image: ByVertex<Vertex>,
    source: ByVertex<Vertex>,
    /// For each item of the host, its bridge, or [`USED`].
    groups: Vec<u16>,
    bridges: SmallVec<[Bridge; 8]>,
    found: Splits,
}

impl Matcher<'_> {
    fn is_done(&self) -> bool {
        !self.found.is_complete() || self.found.fits && self.holes.is_empty()
    }

    /// Puts an unplaced vertex of the body on a vertex of the host, if it fits there.
    fn place(&mut self, vertex: Vertex, on: Vertex) -> bool {
        let (needs, has) = (self.degrees[vertex], self.host_degrees[on]);
        let open = self.touches[vertex] != 0;
        let fits = self.source[on] == NONE && (needs == has || open && needs < has);
        if fits {
            self.image[vertex] = on;
            self.source[on] = vertex;
        }
        fits
    }

    fn lift(&mut self, vertex: Vertex) {
        let on = std::mem::replace(&mut self.image[vertex], NONE);
        self.source[on] = NONE;
    }

    fn match_solid(&mut self, next: usize) {
        let Some(&wanted) = self.solid.get(next) else {
            return self.place_rest();
        };
        self.found.work += 1 + self.host.size() / 2;
        let first = self.image[wanted.ends()[0]];
        for (index, &item) in self.host.items.iter().enumerate() {
            let is_near = first == NONE || item.ends().contains(&first);
            if is_near
                && (item.kind, item.name) == (wanted.kind, wanted.name)
                && self.groups[index] != USED
            {
                self.groups[index] = USED;
                for item in item.orientations() {
                    self.match_ends(wanted.ends(), item.ends(), next);
                }
                self.groups[index] = 0;
            }
        }
    }

    /// Lays these ends of the body's `nth` item on those of the host, and goes on to the next.
    fn match_ends(&mut self, ends: &[Vertex], host_ends: &[Vertex], nth: usize) {
        let ([vertex, ends @ ..], [on, host_ends @ ..]) = (ends, host_ends) else {
            if !self.is_done() {
                self.match_solid(nth + 1);
            }
            return;
        };
        if self.image[*vertex] == *on {
            self.match_ends(ends, host_ends, nth);
        } else if self.image[*vertex] == NONE && self.place(*vertex, *on) {
            self.match_ends(ends, host_ends, nth);
            self.lift(*vertex);
        }
    }

    /// Places the vertices that only holes touch.
    fn place_rest(&mut self) {
        let Some(vertex) = (0..self.order).find(|&vertex| self.image[vertex] == NONE) else {
            return self.share_out();
        };
        for on in self.host.rank..self.host.order {
            if !self.is_done() && self.place(vertex, on) {
                self.place_rest();
                self.lift(vertex);
            }
        }
    }

    /// Shares what the body's own items leave of the host among the holes.
    fn share_out(&mut self) {
        self.found.work += 2 * self.host.size();
        let anywhere = Bridge {
            holes: (1 << self.holes.len()) - 1,
            touches: 0,
            hole: 0,
        };
        self.bridges.clear();
        let is_placed = |on: Vertex| self.source[on] != NONE;
        let groups = Cell::from_mut(&mut self.groups[..]).as_slice_of_cells();
        let is_left = |index: usize| groups[index].get() != USED;
        self.host.bridges(is_placed, is_left, |index, group| {
            groups[index].set(group as u16);
            if group == self.bridges.len() {
                self.bridges.push(anywhere);
            }
            for &on in self.host.items[index].ends() {
                if is_placed(on) {
                    self.bridges[group].attach(self.touches[self.source[on]]);
                }
            }
        });
        if self.bridges.iter().all(|bridge| bridge.holes != 0) {
            let wanted = self.holes.iter().enumerate().map(|(hole, call)| {
                (((1 << call.ends().len()) - 1) | 1 << MAX_RANK) << (hole * HOLE_BITS)
            });
            self.assign(0, wanted.sum());
        }
    }

    /// Tries each hole for each bridge from `next` on. `missing` is what no bridge touches yet.
    fn assign(&mut self, next: usize, missing: u32) {
        self.found.work += 1;
        let Some(&bridge) = self.bridges.get(next) else {
            if missing == 0 {
                self.record();
            }
            return;
        };
        for hole in (0..self.holes.len()).filter(|hole| bridge.holes >> hole & 1 == 1) {
            if !self.is_done() {
                self.bridges[next].hole = hole as u8;
                let given = bridge.touches & bits_of(hole) | 1 << (hole * HOLE_BITS + MAX_RANK);
                self.assign(next + 1, missing & !given);
            }
        }
    }

    fn record(&mut self) {
        self.found.fits = true;
        self.found.work += 12 * self.host.size();
        let bridges = &self.bridges[..];
        for (hole, call) in (0..).zip(self.holes) {
            let ports = call.moved(|vertex| self.image[vertex]);
            let is_inside = |group: u16| group != USED && bridges[usize::from(group)].hole == hole;
            let items = self.host.items.iter().zip(&self.groups);
            let inside = items.filter_map(|(&item, &group)| is_inside(group).then_some(item));
            self.found.pieces.push(Shape::of(ports.ends(), inside));
        }
    }
}

fn bits_of(hole: usize) -> u32 {
    ((1 << HOLE_BITS) - 1) << (hole * HOLE_BITS)
}
