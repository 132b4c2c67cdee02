//! Laying a rule's body over a fragment, to find what would have to fill its holes.

use smallvec::{SmallVec, smallvec};

use super::shape::{Item, MAX_RANK, NONE, Shape, Table, Vertex};

/// The most holes in a body.
pub const MAX_CALLS: usize = 6;
/// Past this much work the remaining ways are not looked for.
const MAX_WORK: usize = 400_000;
/// A hole has one bit for each of its ports, and one for holding anything at all.
const HOLE_BITS: usize = MAX_RANK + 1;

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
            touches: body.table(0),
            image: body.table(NONE),
            source: host.table(NONE),
            used: smallvec![false; host.size()],
            found: Self {
                pieces: Vec::new(),
                fits: false,
                work: 12,
            },
        };
        for (hole, call) in holes.iter().enumerate() {
            for (port, &end) in call.ends().iter().enumerate() {
                matcher.touches[end as usize] |= 1 << (hole * HOLE_BITS + port);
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

struct Matcher<'a> {
    host: &'a Shape,
    solid: &'a [Item],
    holes: &'a [Item],
    degrees: Table<u8>,
    host_degrees: Table<u8>,
    /// For each vertex of the body, the ports of holes that it is.
    touches: Table<u32>,
    image: Table<Vertex>,
    source: Table<Vertex>,
    used: Table<bool>,
    found: Splits,
}

impl Matcher<'_> {
    fn is_done(&self) -> bool {
        !self.found.is_complete() || self.found.fits && self.holes.is_empty()
    }

    /// Puts an unplaced vertex of the body on a vertex of the host, if it fits there.
    fn place(&mut self, vertex: Vertex, on: Vertex) -> bool {
        let (needs, has) = (
            self.degrees[vertex as usize],
            self.host_degrees[on as usize],
        );
        let open = self.touches[vertex as usize] != 0;
        let fits = self.source[on as usize] == NONE && (needs == has || open && needs < has);
        if fits {
            self.image[vertex as usize] = on;
            self.source[on as usize] = vertex;
        }
        fits
    }

    fn lift(&mut self, vertex: Vertex) {
        let on = std::mem::replace(&mut self.image[vertex as usize], NONE);
        self.source[on as usize] = NONE;
    }

    fn match_solid(&mut self, next: usize) {
        let Some(&wanted) = self.solid.get(next) else {
            return self.place_rest();
        };
        self.found.work += 1 + self.host.size() / 2;
        for (index, &item) in self.host.items.iter().enumerate() {
            if item.kind != wanted.kind || item.name != wanted.name || self.used[index] {
                continue;
            }
            for item in item.orientations() {
                let mut placed = SmallVec::<[Vertex; 2]>::new();
                let fits = wanted.ends().iter().zip(item.ends()).all(|(&vertex, &on)| {
                    match self.image[vertex as usize] {
                        NONE => self
                            .place(vertex, on)
                            .then(|| placed.push(vertex))
                            .is_some(),
                        image => image == on,
                    }
                });
                if fits && !self.is_done() {
                    self.used[index] = true;
                    self.match_solid(next + 1);
                    self.used[index] = false;
                }
                placed.into_iter().for_each(|vertex| self.lift(vertex));
            }
        }
    }

    /// Places the vertices that only holes touch.
    fn place_rest(&mut self) {
        let Some(vertex) = self.image.iter().position(|&on| on == NONE) else {
            return self.share_out();
        };
        for on in self.host.rank..self.host.order {
            if !self.is_done() && self.place(vertex as Vertex, on) {
                self.place_rest();
                self.lift(vertex as Vertex);
            }
        }
    }

    /// Shares what the body's own items leave of the host among the holes.
    fn share_out(&mut self) {
        self.found.work += 2 * self.host.size();
        let is_placed = |on: Vertex| self.source[on as usize] != NONE;
        let (groups, count) = self.host.bridges(is_placed, |index| !self.used[index]);
        let anywhere = Bridge {
            holes: (1 << self.holes.len()) - 1,
            touches: 0,
            hole: 0,
        };
        let mut bridges: Table<Bridge> = smallvec![anywhere; count];
        for (item, group) in self.host.items.iter().zip(&groups) {
            let Some(group) = group else { continue };
            let bridge = &mut bridges[*group as usize];
            for &on in item.ends().iter().filter(|&&on| is_placed(on)) {
                let touches = self.touches[self.source[on as usize] as usize];
                bridge.touches |= touches;
                for hole in (0..self.holes.len()).filter(|&hole| touches & bits_of(hole) == 0) {
                    bridge.holes &= !(1 << hole);
                }
            }
        }
        if bridges.iter().all(|bridge| bridge.holes != 0) {
            let wanted = self.holes.iter().enumerate().map(|(hole, call)| {
                (((1 << call.ends().len()) - 1) | 1 << MAX_RANK) << (hole * HOLE_BITS)
            });
            self.assign(&groups, &mut bridges, 0, wanted.sum());
        }
    }

    /// Tries each hole for each bridge from `next` on. `missing` is what no bridge touches yet.
    fn assign(
        &mut self,
        groups: &[Option<u16>],
        bridges: &mut [Bridge],
        next: usize,
        missing: u32,
    ) {
        self.found.work += 1;
        let Some(&bridge) = bridges.get(next) else {
            if missing == 0 {
                self.record(groups, bridges);
            }
            return;
        };
        for hole in (0..self.holes.len()).filter(|hole| bridge.holes >> hole & 1 == 1) {
            if !self.is_done() {
                bridges[next].hole = hole as u8;
                let given = bridge.touches & bits_of(hole) | 1 << (hole * HOLE_BITS + MAX_RANK);
                self.assign(groups, bridges, next + 1, missing & !given);
            }
        }
    }

    fn record(&mut self, groups: &[Option<u16>], bridges: &[Bridge]) {
        self.found.fits = true;
        self.found.work += 12 * self.host.size();
        for (hole, call) in self.holes.iter().enumerate() {
            let ports = call.moved(|vertex| self.image[vertex as usize]);
            let inside = self
                .host
                .items
                .iter()
                .zip(groups)
                .filter_map(|(&item, &group)| {
                    (bridges[group? as usize].hole as usize == hole).then_some(item)
                });
            self.found.pieces.push(Shape::of(ports.ends(), inside));
        }
    }
}

fn bits_of(hole: usize) -> u32 {
    ((1 << HOLE_BITS) - 1) << (hole * HOLE_BITS)
}
