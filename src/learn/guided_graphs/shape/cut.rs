//! Cutting a shape into a piece and its context.
//!
//! [`Fragment::for_each_cut`](crate::graphs::Fragment::for_each_cut) lists every cut of a whole
//! graph. This cuts bodies, with their ports and holes, and only where a rule is likely to.

use fastrand::Rng;
use itertools::Itertools;

use super::Shape;
use super::item::Item;
use super::tables::{Table, Vertex};
use super::views::mix;
use crate::graphs::Bits;

/// The most sets of ports that are tried at one rank.
const MOST_PORT_SETS: usize = 1500;
/// With more bridges than this at the ports, a piece takes just one of them, or all but one.
const MOST_BRIDGES: usize = 6;

/// Some items of a shape. One with more than a set holds is not cut.
type Items = Bits<2>;

/// Where a piece lies in a shape.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The hole that the piece leaves.
    hole: Item,
    inside: Items,
    /// How unlikely a grammar is to cut here: many ports, loose parts, ports with no purpose.
    pub oddness: usize,
}

impl Cut {
    pub fn rank(&self) -> usize {
        self.hole.ends().len()
    }

    pub fn size(&self) -> usize {
        self.inside.len()
    }

    pub fn contains(&self, item: usize) -> bool {
        self.inside.contains(item)
    }

    /// A hash on which cuts agree if a symmetry of the shape maps one to the other.
    pub fn print(&self, shape: &Shape, views: &[u64]) -> u64 {
        let sum = |item: Item| {
            let ends = item.ends().iter().map(|&end| views[end as usize]);
            mix(ends.fold(item.name.into(), u64::wrapping_add))
        };
        shape
            .select(self.inside)
            .map(sum)
            .fold(mix(sum(self.hole)), u64::wrapping_add)
    }

    fn with_ports(self, ports: &[Vertex]) -> Self {
        Self {
            hole: Item::call(0, ports),
            ..self
        }
    }

    /// The same cut with its ports in each order.
    pub fn orders(self) -> impl Iterator<Item = Self> {
        let ports = self.hole.ends().to_vec().into_iter();
        ports
            .permutations(self.rank())
            .map(move |ports| self.with_ports(&ports))
    }

    /// The same cut with its ports in a random order.
    pub fn shuffled(self, rng: &mut Rng) -> Self {
        let mut ports = Table::from_slice(self.hole.ends());
        rng.shuffle(&mut ports);
        self.with_ports(&ports)
    }

    /// The same cut with its ports in order of the items on either side of them, and a hash of those.
    pub fn aligned(self, shape: &Shape) -> (Self, u64) {
        let mut seen = shape.table(0u64);
        for (at, item) in shape.items.iter().enumerate() {
            for (nth, &end) in item.ends().iter().enumerate() {
                let look = mix(u64::from(item.look(nth)) << 1 | u64::from(self.contains(at)));
                seen[end as usize] = seen[end as usize].wrapping_add(look);
            }
        }
        let mut ports = Table::from_slice(self.hole.ends());
        ports.sort_by_key(|&port| seen[port as usize]);
        let hash = ports
            .iter()
            .fold(0, |hash, &port| mix(hash ^ seen[port as usize]));
        (self.with_ports(&ports), hash)
    }

    pub fn piece(&self, shape: &Shape) -> Shape {
        Shape::of(self.hole.ends(), shape.select(self.inside))
    }

    /// The shape with a hole for this nonterminal in place of the piece.
    pub fn context(&self, shape: &Shape, name: u16) -> Shape {
        let hole = Item::call(name, self.hole.ends());
        let outside = shape.select(Items::below(shape.size()) - self.inside);
        Shape::of(shape.ports(), outside.chain([hole]))
    }
}

/// The cuts of a shape with this many ports, each with its ports in one order.
pub fn cuts(shape: &Shape, rank: usize, work: &mut usize) -> Vec<Cut> {
    let mut found = Vec::new();
    if shape.size() > Items::CAPACITY {
        return found;
    }
    let (incident, everything) = (shape.incident(), Items::below(shape.size()));
    for ports in (0..shape.order).combinations(rank).take(MOST_PORT_SETS) {
        *work += 20 + 4 * shape.size();
        let bridges = loose_bridges(shape, &ports, &incident);
        for inside in unions(&bridges) {
            *work += 3;
            if !ports
                .iter()
                .all(|&port| incident[port as usize].meets(inside))
            {
                continue;
            }
            let is_idle =
                |&&port: &&Vertex| port >= shape.rank && incident[port as usize].is_within(inside);
            let idle = ports.iter().filter(is_idle).count();
            let renames = inside == everything && idle == 0;
            if renames || rank > 2 && idle > 1 {
                continue;
            }
            let apart = !is_connected(inside, &bridges, &ports, &incident);
            let oddness = 2 * rank.max(1) + idle.min(1) + 3 * usize::from(apart);
            found.push(Cut {
                hole: Item::call(0, &ports),
                inside,
                oddness,
            });
        }
    }
    found
}

/// The bridges at `ports` that hold no other port of the shape.
fn loose_bridges(shape: &Shape, ports: &[Vertex], incident: &[Items]) -> Table<Items> {
    let onward = |vertex| match ports.contains(&vertex) {
        true => Items::EMPTY,
        false => incident[vertex as usize],
    };
    let pinned = (shape.ports().iter()).fold(Items::EMPTY, |all, &port| all | onward(port));
    let bridges = shape.bridges(Items::below(shape.size()), onward);
    bridges.filter(|bridge| !bridge.meets(pinned)).collect()
}

fn unions(bridges: &[Items]) -> Vec<Items> {
    if bridges.len() > MOST_BRIDGES {
        let all = bridges
            .iter()
            .fold(Items::EMPTY, |all, &bridge| all | bridge);
        let halves = bridges.iter().flat_map(|&bridge| [bridge, all - bridge]);
        return halves.chain([all]).collect();
    }
    let mut unions = vec![Items::EMPTY];
    for &bridge in bridges {
        for at in 0..unions.len() {
            unions.push(unions[at] | bridge);
        }
    }
    unions.split_off(1)
}

fn is_connected(inside: Items, bridges: &[Items], ports: &[Vertex], incident: &[Items]) -> bool {
    let mut reached: Items = inside.iter().take(1).collect();
    for _ in 0..=ports.len() {
        let at_ports = ports.iter().map(|&port| incident[port as usize] & inside);
        for linked in bridges.iter().copied().chain(at_ports) {
            if linked.meets(reached) {
                reached = reached | linked;
            }
        }
    }
    reached == inside
}
