//! Cutting a shape into a piece and its context.

use fastrand::Rng;
use itertools::Itertools;

use super::draft::Name;
use super::shape::{Item, Kind, Shape, Table, Vertex, mix};
use super::store::Store;

/// The most sets of ports that are tried at one rank.
const MAX_PORT_SETS: usize = 1500;
/// With more bridges than this at the ports, a piece takes just one of them, or all but one.
const MAX_BRIDGES: usize = 6;
/// Items are sets of bits here, so a larger shape is not cut.
const MAX_ITEMS: usize = 128;

/// Where a piece lies in a shape.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The hole that the piece leaves.
    hole: Item,
    inside: u128,
    /// How unlikely a grammar is to cut here: many ports, loose parts, ports with no purpose.
    pub oddness: usize,
}

impl Cut {
    pub fn rank(&self) -> usize {
        self.hole.ends().len()
    }

    pub fn size(&self) -> usize {
        self.inside.count_ones() as usize
    }

    pub fn contains(&self, item: usize) -> bool {
        self.inside >> item & 1 == 1
    }

    /// A hash on which cuts agree if a symmetry of the shape maps one to the other.
    pub fn print(&self, shape: &Shape, views: &[u64]) -> u64 {
        let sum = |item: Item| {
            let ends = item.ends().iter().map(|&end| views[end as usize]);
            mix(ends.fold(item.name.into(), u64::wrapping_add))
        };
        self.side(shape, true)
            .map(sum)
            .fold(mix(sum(self.hole)), u64::wrapping_add)
    }

    /// The same cut with its ports in each order.
    pub fn orders(self) -> impl Iterator<Item = Self> {
        let orders = self
            .hole
            .ends()
            .to_vec()
            .into_iter()
            .permutations(self.rank());
        orders.map(move |ports| Self {
            hole: Item::new(Kind::Call, 0, &ports),
            ..self
        })
    }

    /// The same cut with its ports in a random order.
    pub fn shuffled(self, rng: &mut Rng) -> Self {
        let mut ports = Table::from_slice(self.hole.ends());
        rng.shuffle(&mut ports);
        Self {
            hole: Item::new(Kind::Call, 0, &ports),
            ..self
        }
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
        (
            Self {
                hole: Item::new(Kind::Call, 0, &ports),
                ..self
            },
            hash,
        )
    }

    fn side<'a>(&'a self, shape: &'a Shape, inside: bool) -> impl Iterator<Item = Item> + 'a {
        let items = shape.items.iter().enumerate();
        items
            .filter(move |(at, _)| self.contains(*at) == inside)
            .map(|(_, item)| *item)
    }

    pub fn piece(&self, shape: &Shape) -> Shape {
        Shape::of(self.hole.ends(), self.side(shape, true))
    }

    /// The shape with a hole for this nonterminal in place of the piece.
    pub fn context(&self, shape: &Shape, name: Name) -> Shape {
        let hole = Item::new(Kind::Call, name, self.hole.ends());
        Shape::of(shape.ports(), self.side(shape, false).chain([hole]))
    }
}

/// The cuts of a shape with this many ports, each with its ports in one order.
pub fn cuts(store: &mut Store, shape: &Shape, rank: usize) -> Vec<Cut> {
    let mut found = Vec::new();
    if shape.size() > MAX_ITEMS {
        return found;
    }
    let mut incident = shape.table(0u128);
    for (at, item) in shape.items.iter().enumerate() {
        item.ends()
            .iter()
            .for_each(|&end| incident[end as usize] |= 1 << at);
    }
    let everything = u128::MAX >> (MAX_ITEMS - shape.size().max(1));
    for ports in (0..shape.order).combinations(rank).take(MAX_PORT_SETS) {
        store.work += 20 + 4 * shape.size();
        let bridges = loose_bridges(shape, &ports, &incident);
        for inside in unions(&bridges) {
            store.work += 3;
            if ports
                .iter()
                .any(|&port| incident[port as usize] & inside == 0)
            {
                continue;
            }
            let is_idle =
                |&&port: &&Vertex| port >= shape.rank && incident[port as usize] & !inside == 0;
            let idle = ports.iter().filter(is_idle).count();
            let renames = inside == everything && idle == 0;
            if renames || rank > 2 && idle > 1 {
                continue;
            }
            let apart = !is_connected(inside, &bridges, &ports, &incident);
            let oddness = 2 * rank.max(1) + idle.min(1) + 3 * usize::from(apart);
            found.push(Cut {
                hole: Item::new(Kind::Call, 0, &ports),
                inside,
                oddness,
            });
        }
    }
    found
}

/// The bridges at `ports` that hold no other port of the shape.
fn loose_bridges(shape: &Shape, ports: &[Vertex], incident: &[u128]) -> Table<u128> {
    let mut bridges = Table::new();
    let add = |at: usize, group: usize| match bridges.get_mut(group) {
        Some(bridge) => *bridge |= 1 << at,
        None => bridges.push(1_u128 << at),
    };
    shape.bridges(|vertex| ports.contains(&vertex), |_| true, add);
    let others = shape.ports().iter().filter(|port| !ports.contains(port));
    let pinned = others.fold(0, |all, &port| all | incident[port as usize]);
    bridges.retain(|bridge| *bridge & pinned == 0);
    bridges
}

fn unions(bridges: &[u128]) -> Vec<u128> {
    if bridges.len() > MAX_BRIDGES {
        let all: u128 = bridges.iter().sum();
        return bridges
            .iter()
            .flat_map(|&bridge| [bridge, all - bridge])
            .chain([all])
            .collect();
    }
    let mut unions = vec![0];
    for bridge in bridges {
        unions.extend_from_within(..);
        let half = unions.len() / 2;
        unions[half..].iter_mut().for_each(|union| *union |= bridge);
    }
    unions.split_off(1)
}

fn is_connected(inside: u128, bridges: &[u128], ports: &[Vertex], incident: &[u128]) -> bool {
    let mut reached = inside & inside.wrapping_neg();
    for _ in 0..=ports.len() {
        let at_ports = ports.iter().map(|&port| incident[port as usize] & inside);
        for linked in bridges.iter().copied().chain(at_ports) {
            if linked & reached != 0 {
                reached |= linked;
            }
        }
    }
    reached == inside
}
