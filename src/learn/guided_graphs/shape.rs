//! The one compact structure that the search works on: a hypergraph with ports.
//!
//! A whole graph, a fragment and a rule's body are all shapes. A vertex label is an item like an
//! edge, so that a rule can leave the choice of a label to a nonterminal.

use std::hash::{Hash, Hasher};

use smallvec::{SmallVec, smallvec};

/// A vertex's number. The ports come first.
pub type Vertex = u8;
/// One value for each vertex or item of a shape.
pub type Table<T> = SmallVec<[T; 32]>;

/// The most ports that a shape has.
pub const MAX_RANK: usize = 4;
/// The most vertices that a shape has.
pub const MAX_ORDER: usize = 250;
/// Stands for no vertex.
pub const NONE: Vertex = Vertex::MAX;

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// An undirected edge.
    Edge,
    /// A directed edge.
    Arc,
    /// The label of a vertex.
    Tag,
    /// A hole for a nonterminal.
    Call,
}

/// An edge, a vertex label or a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub kind: Kind,
    /// The number of its label or nonterminal.
    pub name: u16,
    arity: u8,
    ends: [Vertex; MAX_RANK],
}

impl Item {
    pub fn new(kind: Kind, name: u16, ends: &[Vertex]) -> Self {
        let mut padded = [0; MAX_RANK];
        padded[..ends.len()].copy_from_slice(ends);
        Self {
            kind,
            name,
            arity: ends.len() as u8,
            ends: padded,
        }
    }

    pub fn ends(&self) -> &[Vertex] {
        &self.ends[..self.arity as usize]
    }

    pub fn is_call(&self) -> bool {
        self.kind == Kind::Call
    }

    pub fn is_edge(&self) -> bool {
        matches!(self.kind, Kind::Edge | Kind::Arc)
    }

    /// The same item on other vertices.
    pub fn moved(mut self, mut to: impl FnMut(Vertex) -> Vertex) -> Self {
        for end in &mut self.ends[..self.arity as usize] {
            *end = to(*end);
        }
        self
    }

    /// The item, and an undirected edge once more with its ends exchanged.
    pub fn orientations(self) -> impl Iterator<Item = Self> {
        let [from, to, ..] = self.ends;
        let flips = self.kind == Kind::Edge && from != to;
        std::iter::once(self).chain(flips.then(|| Self::new(self.kind, self.name, &[to, from])))
    }

    /// How the item looks from its `nth` end. The nonterminal of a hole is left out.
    pub fn look(&self, nth: usize) -> u32 {
        let name = if self.is_call() {
            self.arity.into()
        } else {
            self.name
        };
        let side = match self.kind {
            Kind::Edge | Kind::Arc if self.ends[0] == self.ends[1] => 2,
            Kind::Edge => 0,
            _ => nth,
        };
        u32::from(name) << 4 | (self.kind as u32) << 2 | side as u32
    }
}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let symbol = u64::from(self.name) << 16 | (self.kind as u64) << 8 | u64::from(self.arity);
        state.write_u64(symbol << 32 | u64::from(u32::from_le_bytes(self.ends)));
    }
}

/// Items on the vertices `0..order`, of which `0..rank` are ports. Some item touches each vertex.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rank: u8,
    pub order: u8,
    pub items: Vec<Item>,
}

impl Shape {
    /// The shape of these items, with the given vertices as its ports.
    pub fn of(ports: &[Vertex], items: impl IntoIterator<Item = Item>) -> Self {
        let mut numbers = [NONE; 256];
        let mut order = 0;
        let mut number = |vertex: Vertex| {
            if numbers[vertex as usize] == NONE {
                numbers[vertex as usize] = order;
                order += 1;
            }
            numbers[vertex as usize]
        };
        for &port in ports {
            number(port);
        }
        let items = items
            .into_iter()
            .map(|item| item.moved(&mut number))
            .collect();
        Self {
            rank: ports.len() as u8,
            order,
            items,
        }
    }

    pub fn size(&self) -> usize {
        self.items.len()
    }

    pub fn ports(&self) -> &'static [Vertex] {
        &[0, 1, 2, 3][..self.rank as usize]
    }

    pub fn calls(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_call())
    }

    /// A table with the same value for each vertex.
    pub fn table<T: Copy>(&self, value: T) -> Table<T> {
        smallvec![value; self.order as usize]
    }

    /// The number of item ends at each vertex.
    pub fn degrees(&self) -> Table<u8> {
        let mut degrees = self.table(0u8);
        for &end in self.items.iter().flat_map(Item::ends) {
            degrees[end as usize] = degrees[end as usize].saturating_add(1);
        }
        degrees
    }

    /// This shape with `piece` glued into its first hole, unless that has too many vertices.
    /// The piece's items come last.
    pub fn filled(&self, piece: &Self) -> Option<Self> {
        self.filled_at(self.items.iter().position(Item::is_call)?, piece)
    }

    /// Like [`filled`](Self::filled), for the hole that is item number `at`.
    pub fn filled_at(&self, at: usize, piece: &Self) -> Option<Self> {
        let order = self.order as usize + (piece.order - piece.rank) as usize;
        if order > MAX_ORDER {
            return None;
        }
        let glued = |vertex: Vertex| match vertex.checked_sub(piece.rank) {
            Some(inner) => self.order + inner,
            None => self.items[at].ends[vertex as usize],
        };
        let mut items = Vec::with_capacity(self.size() + piece.size());
        items.extend_from_slice(&self.items[..at]);
        items.extend_from_slice(&self.items[at + 1..]);
        items.extend(piece.items.iter().map(|item| item.moved(glued)));
        Some(Self {
            rank: self.rank,
            order: order as u8,
            items,
        })
    }

    /// What each vertex sees within `radius` steps, as a hash.
    pub fn views(&self, radius: usize) -> Table<u64> {
        let mut views = self.table(0u64);
        for port in 0..self.rank {
            views[port as usize] = mix(u64::from(port) + 1);
        }
        for _ in 0..radius {
            let old = views.clone();
            for item in &self.items {
                let seen = |nth: usize| {
                    mix(old[item.ends[nth] as usize] ^ u64::from(item.look(nth) + 1) << 20)
                };
                let whole = (0..item.arity as usize)
                    .map(seen)
                    .fold(0, u64::wrapping_add);
                for (nth, &end) in item.ends().iter().enumerate() {
                    let view = &mut views[end as usize];
                    *view = view.wrapping_add(mix(whole ^ u64::from(item.look(nth))));
                }
            }
        }
        views
    }

    /// Renumbers the shape so that isomorphic ones nearly always become equal, and returns a
    /// hash on which they always agree. Holes come last, and each other item soon after one that
    /// it touches.
    ///
    /// The exact canonical form backtracks. The search does this millions of times, and a rare
    /// duplicate only costs it a little work.
    pub fn standardise(&mut self) -> u64 {
        let views = self.views((self.order as usize / 2).clamp(1, 8));
        let numbers = self.traversal(&views);
        for item in &mut self.items {
            *item = item.moved(|vertex| numbers[vertex as usize]);
            if item.kind == Kind::Edge && item.ends[0] > item.ends[1] {
                item.ends.swap(0, 1);
            }
        }
        self.items.sort_unstable_by_key(|item| {
            let last = item.ends.into_iter().max();
            (
                item.is_call(),
                last,
                item.ends,
                item.arity,
                item.kind,
                item.name,
            )
        });
        views.into_iter().fold(0, u64::wrapping_add)
    }

    /// Numbers the vertices outward from the ports, choosing by view and by numbered neighbours.
    fn traversal(&self, views: &[u64]) -> Table<Vertex> {
        const REACHED: u64 = 1 << 63;
        let mut keys: Table<u64> = views.iter().map(|view| view >> 1 | 1).collect();
        let mut numbers = self.table(NONE);
        for number in 0..self.order {
            let next = if number < self.rank {
                number
            } else {
                (0..self.order)
                    .max_by_key(|&vertex| keys[vertex as usize])
                    .unwrap_or(number)
            };
            numbers[next as usize] = number;
            keys[next as usize] = 0;
            for item in self.items.iter().filter(|item| item.ends().contains(&next)) {
                for (nth, &end) in item.ends().iter().enumerate() {
                    if numbers[end as usize] == NONE {
                        let step = mix(u64::from(number) << 32 | u64::from(item.look(nth)));
                        keys[end as usize] = keys[end as usize].wrapping_add(step) | REACHED;
                    }
                }
            }
        }
        numbers
    }

    /// Groups the items that `wanted` selects by the paths between them that avoid `cut`
    /// vertices. Returns each item's group, or `None` for an item left out, and how many there are.
    pub fn bridges(
        &self,
        cut: impl Fn(Vertex) -> bool,
        wanted: impl Fn(usize) -> bool,
    ) -> (Table<Option<u16>>, usize) {
        let mut links = Links::new(self.order);
        let free = |item: &Item| item.ends().iter().copied().find(|&end| !cut(end));
        for item in &self.items {
            if let Some(first) = free(item) {
                for &end in item.ends().iter().filter(|&&end| !cut(end)) {
                    links.join(first, end);
                }
            }
        }
        let mut count = 0;
        let mut fresh = || {
            count += 1;
            count - 1
        };
        let mut of_root = self.table(None);
        let groups = self.items.iter().enumerate().map(|(index, item)| {
            wanted(index).then(|| match free(item) {
                Some(end) => *of_root[links.root(end) as usize].get_or_insert_with(&mut fresh),
                None => fresh(),
            })
        });
        (groups.collect(), count as usize)
    }
}

/// A union-find on a shape's vertices that stays off the heap.
pub struct Links(Table<Vertex>);

impl Links {
    pub fn new(order: u8) -> Self {
        Self((0..order).collect())
    }

    /// The lowest vertex that is joined to this one.
    pub fn root(&self, mut vertex: Vertex) -> Vertex {
        while self.0[vertex as usize] != vertex {
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, one: Vertex, other: Vertex) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other) as usize] = one.min(other);
        one != other
    }
}

/// Scatters the bits of a number.
pub fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x9e37_79b9_7f4a_7c15) * 0xd6e8_feb8_6659_fd93;
    (product >> 64) as u64 ^ product as u64
}
