//! Laying a rule's body over a fragment, to find what would have to fill its holes.

use smallvec::SmallVec;

use super::item::Item;
use super::tables::{ByVertex, NONE, Table, Vertex};
use super::{MOST_SIZE, Shape};
use crate::graphs::{Bits, MOST_RANK};

/// The most holes in a body.
pub const MOST_CALLS: usize = 6;
/// Past this much work the remaining ways are not looked for.
const MOST_WORK: usize = 400_000;
/// A hole has one bit for each of its ports, and one for holding anything at all.
const HOLE_BITS: usize = MOST_RANK + 1;
/// The words in a set that has room for the items of any shape.
const WIDEST: usize = MOST_SIZE / 64;

/// How a body fits a fragment.
pub struct Splits {
    /// Whether there is any way. A body with no holes has no pieces to show for it.
    pub fits: bool,
    /// The work that it took.
    pub work: usize,
}

impl Splits {
    /// Finds the ways. For each in turn, `visit` gets one piece for each hole. `body` must be
    /// standardised.
    pub fn find(body: &Shape, host: &Shape, visit: &mut dyn FnMut(&Shape)) -> Self {
        match host.size() <= Bits::<1>::CAPACITY {
            true => Matcher::<1>::run(body, host, visit),
            false => Matcher::<WIDEST>::run(body, host, visit),
        }
    }

    /// Whether every way was found.
    pub fn is_complete(&self) -> bool {
        self.work <= MOST_WORK
    }
}

/// Where something touches the body's holes.
#[derive(Clone, Copy)]
struct Contact {
    /// The holes that have all its vertices as ports.
    holes: u8,
    /// The ports of holes that it touches.
    ports: u32,
}

/// A part of the host that must go into one hole whole.
#[derive(Clone, Copy)]
struct Bridge<const W: usize> {
    items: Bits<W>,
    contact: Contact,
    /// The hole that it is in.
    hole: usize,
}

struct Matcher<'a, const W: usize> {
    host: &'a Shape,
    solid: &'a [Item],
    holes: &'a [Item],
    /// By vertex of the body.
    contacts: &'a [Contact],
    degrees: &'a ByVertex<u8>,
    image: ByVertex<Vertex>,
    /// By vertex of the host.
    incident: &'a [Bits<W>],
    host_degrees: &'a ByVertex<u8>,
    source: ByVertex<Vertex>,
    /// The items of the host that none of the body's own stands for.
    left: Bits<W>,
    bridges: SmallVec<[Bridge<W>; 8]>,
    piece: Shape,
    visit: &'a mut dyn FnMut(&Shape),
    found: Splits,
}

impl<const W: usize> Matcher<'_, W> {
    fn run(body: &Shape, host: &Shape, visit: &mut dyn FnMut(&Shape)) -> Splits {
        let (solid, holes) = body.items.split_at(body.size() - body.calls().count());
        let mut matcher = Matcher::<W> {
            host,
            solid,
            holes,
            contacts: &contacts(body),
            degrees: &body.degrees(),
            image: ByVertex::all(NONE),
            incident: &host.incident(),
            host_degrees: &host.degrees(),
            source: ByVertex::all(NONE),
            left: Bits::below(host.size()),
            bridges: SmallVec::new(),
            piece: Shape::default(),
            visit,
            found: Splits {
                fits: false,
                work: 12,
            },
        };
        if body.ports().iter().all(|&port| matcher.place(port, port)) {
            matcher.match_solid(0);
        }
        matcher.found
    }

    fn is_done(&self) -> bool {
        !self.found.is_complete() || self.found.fits && self.holes.is_empty()
    }

    /// Puts an unplaced vertex of the body on a vertex of the host, if it fits there.
    fn place(&mut self, vertex: Vertex, on: Vertex) -> bool {
        let (needs, has) = (self.degrees[vertex], self.host_degrees[on]);
        let open = self.contacts[vertex as usize].holes != 0;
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
        let left = self.left;
        let near = match self.image[wanted.ends()[0]] {
            NONE => left,
            first => left & self.incident[first as usize],
        };
        for at in near.iter() {
            let item = self.host.items[at];
            if (item.kind, item.name) == (wanted.kind, wanted.name) {
                self.left = left - Bits::one(at);
                for item in item.orientations() {
                    self.match_ends(wanted.ends(), item.ends(), next);
                }
            }
        }
        self.left = left;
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
        let mut vertices = 0..self.contacts.len() as Vertex;
        let Some(vertex) = vertices.find(|&vertex| self.image[vertex] == NONE) else {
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
        self.bridges.clear();
        let onward = |on: Vertex| match self.source[on] {
            NONE => self.incident[on as usize],
            _ => Bits::EMPTY,
        };
        for items in self.host.bridges(self.left, onward) {
            let contact = self.contact(items);
            if contact.holes == 0 {
                return;
            }
            self.bridges.push(Bridge {
                items,
                contact,
                hole: 0,
            });
        }
        let wanted = self.holes.iter().enumerate().map(|(hole, call)| {
            (((1 << call.ends().len()) - 1) | 1 << MOST_RANK) << (hole * HOLE_BITS)
        });
        self.assign(0, wanted.sum());
    }

    /// Where these items of the host hang on the body.
    #[inline]
    fn contact(&self, items: Bits<W>) -> Contact {
        let (mut holes, mut ports) = ((1 << self.holes.len()) - 1, 0);
        for (contact, &on) in self.contacts.iter().zip(&self.image.0) {
            if items.meets(self.incident[on as usize]) {
                holes &= contact.holes;
                ports |= contact.ports;
            }
        }
        Contact { holes, ports }
    }

    /// Tries each hole for each bridge from `next` on. `missing` is what no bridge touches yet.
    fn assign(&mut self, next: usize, missing: u32) {
        self.found.work += 1;
        let Some(&Bridge { contact, .. }) = self.bridges.get(next) else {
            if missing == 0 {
                self.record();
            }
            return;
        };
        for hole in (0..self.holes.len()).filter(|hole| contact.holes >> hole & 1 == 1) {
            if !self.is_done() {
                self.bridges[next].hole = hole;
                let given = contact.ports & bits_of(hole) | 1 << (hole * HOLE_BITS + MOST_RANK);
                self.assign(next + 1, missing & !given);
            }
        }
    }

    fn record(&mut self) {
        self.found.fits = true;
        self.found.work += 12 * self.host.size();
        for (hole, call) in self.holes.iter().enumerate() {
            let ports = call.moved(|vertex| self.image[vertex]);
            let bridges = self.bridges.iter().filter(|bridge| bridge.hole == hole);
            let inside = bridges.fold(Bits::<W>::EMPTY, |all, bridge| all | bridge.items);
            self.piece.set(ports.ends(), self.host.select(inside));
            (self.visit)(&self.piece);
        }
    }
}

/// Where each vertex of a body touches its holes.
#[inline]
fn contacts(body: &Shape) -> Table<Contact> {
    let mut contacts = body.table(Contact { holes: 0, ports: 0 });
    for (hole, call) in body.calls().enumerate() {
        for (port, &end) in call.ends().iter().enumerate() {
            contacts[end as usize].holes |= 1 << hole;
            contacts[end as usize].ports |= 1 << (hole * HOLE_BITS + port);
        }
    }
    contacts
}

fn bits_of(hole: usize) -> u32 {
    ((1 << HOLE_BITS) - 1) << (hole * HOLE_BITS)
}
