//! The one compact structure that the search works on: a hypergraph with ports.
//!
//! A whole graph, a fragment and a rule's body are all shapes. A vertex label is an item like an
//! edge, so that a rule can leave the choice of a label to a nonterminal.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use smallvec::{SmallVec, smallvec};

use crate::graphs::{Bits, MOST_RANK};

/// A vertex's number. The ports come first.
pub type Vertex = u8;
/// One value for each vertex or item of a shape.
pub type Table<T> = SmallVec<[T; 32]>;

/// The most vertices that a shape has.
pub const MAX_ORDER: usize = 250;
/// The most items that a shape has.
pub const MAX_SIZE: usize = 512;
/// Stands for no vertex.
pub const NONE: Vertex = Vertex::MAX;

/// A value for every vertex that a shape could have. Inner loops use it, as it needs no checks.
pub struct ByVertex<T>(pub [T; 256]);

impl<T: Copy> ByVertex<T> {
    #[inline]
    pub fn all(value: T) -> Self {
        Self([value; 256])
    }
}

impl<T> Index<Vertex> for ByVertex<T> {
    type Output = T;

    #[inline]
    fn index(&self, vertex: Vertex) -> &T {
        &self.0[usize::from(vertex)]
    }
}

impl<T> IndexMut<Vertex> for ByVertex<T> {
    #[inline]
    fn index_mut(&mut self, vertex: Vertex) -> &mut T {
        &mut self.0[usize::from(vertex)]
    }
}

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
    ends: [Vertex; MOST_RANK],
}

impl Item {
    #[inline]
    pub fn new(kind: Kind, name: u16, ends: &[Vertex]) -> Self {
        let mut padded = [0; MOST_RANK];
        padded[..ends.len()].copy_from_slice(ends);
        Self {
            kind,
            name,
            arity: ends.len() as u8,
            ends: padded,
        }
    }

    /// A hole for a nonterminal.
    #[inline]
    pub fn call(name: u16, ends: &[Vertex]) -> Self {
        Self::new(Kind::Call, name, ends)
    }

    #[inline]
    pub fn ends(&self) -> &[Vertex] {
        &self.ends[..self.arity as usize]
    }

    #[inline]
    pub fn is_call(&self) -> bool {
        self.kind == Kind::Call
    }

    #[inline]
    pub fn is_edge(&self) -> bool {
        matches!(self.kind, Kind::Edge | Kind::Arc)
    }

    /// The same item on other vertices.
    #[inline]
    pub fn moved(self, mut to: impl FnMut(Vertex) -> Vertex) -> Self {
        // The ends stay in one word: reading back bytes just written stalls the processor.
        let (old, mut new) = (u32::from_le_bytes(self.ends), 0);
        for nth in 0..self.arity {
            new |= u32::from(to((old >> (8 * nth)) as Vertex)) << (8 * nth);
        }
        Self {
            ends: new.to_le_bytes(),
            ..self
        }
    }

    /// An edge with its ends exchanged.
    #[inline]
    pub fn flipped(self) -> Self {
        let [from, to, ..] = self.ends;
        Self {
            ends: [to, from, 0, 0],
            ..self
        }
    }

    /// The item, and an undirected edge once more with its ends exchanged.
    #[inline]
    pub fn orientations(self) -> impl Iterator<Item = Self> {
        let [from, to, ..] = self.ends;
        let flips = self.kind == Kind::Edge && from != to;
        (0..1 + u8::from(flips)).map(move |nth| if nth == 0 { self } else { self.flipped() })
    }

    /// How the item looks from its `nth` end. The nonterminal of a hole is left out.
    #[inline]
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

    /// Each end, with its [`look`](Self::look).
    #[inline]
    pub fn looks(&self) -> impl Iterator<Item = (Vertex, u32)> {
        let ends = self.ends().iter().enumerate();
        ends.map(|(nth, &end)| (end, self.look(nth)))
    }

    /// The items that this one can lie on, given where its ends are, or [`NONE`] for anywhere.
    #[inline]
    pub fn pattern(self, image: impl Fn(Vertex) -> Vertex) -> Pattern {
        let item = self.moved(image);
        let fixed = item.moved(|end| if end == NONE { 0 } else { Vertex::MAX });
        Pattern {
            item,
            mask: fixed.word() | u64::MAX << 32,
        }
    }

    /// The item as a number whose low half is its ends.
    #[inline]
    fn word(self) -> u64 {
        let symbol = u64::from(self.name) << 16 | (self.kind as u64) << 8 | u64::from(self.arity);
        symbol << 32 | u64::from(u32::from_le_bytes(self.ends))
    }

    /// The item as a number that sorts holes last, and otherwise by the highest end.
    #[inline]
    pub fn packed(self) -> u64 {
        let last = self.ends.into_iter().fold(0, Vertex::max);
        u64::from(self.is_call()) << 63
            | u64::from(last) << 54
            | u64::from(u32::from_be_bytes(self.ends)) << 22
            | u64::from(self.arity) << 18
            | (self.kind as u64) << 16
            | u64::from(self.name)
    }

    #[inline]
    pub fn unpacked(packed: u64) -> Self {
        Self {
            kind: [Kind::Edge, Kind::Arc, Kind::Tag, Kind::Call][(packed >> 16 & 3) as usize],
            name: packed as u16,
            arity: (packed >> 18 & 7) as u8,
            ends: ((packed >> 22) as u32).to_be_bytes(),
        }
    }
}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.word());
    }
}

/// An item of which some ends may be anywhere.
#[derive(Clone, Copy)]
pub struct Pattern {
    item: Item,
    mask: u64,
}

impl Pattern {
    #[inline]
    pub fn admits(self, item: Item) -> bool {
        (item.word() ^ self.item.word()) & self.mask == 0
    }

    #[inline]
    pub fn end(self, nth: usize) -> Vertex {
        self.item.ends[nth]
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
    #[inline]
    pub fn of(ports: &[Vertex], items: impl IntoIterator<Item = Item>) -> Self {
        let items = items.into_iter();
        let mut shape = Self {
            items: Vec::with_capacity(items.size_hint().1.unwrap_or(0)),
            ..Self::default()
        };
        shape.set(ports, items);
        shape
    }

    /// Like [`of`](Self::of), in the room that this shape has.
    #[inline]
    pub fn set(&mut self, ports: &[Vertex], items: impl Iterator<Item = Item>) {
        let mut numbers = ByVertex::all(NONE);
        let mut order = 0;
        let mut number = |vertex: Vertex| {
            let number = numbers[vertex].min(order);
            order += u8::from(number == order);
            numbers[vertex] = number;
            number
        };
        for &port in ports {
            number(port);
        }
        self.items.clear();
        for item in items {
            self.items.push(item.moved(&mut number));
        }
        (self.rank, self.order) = (ports.len() as u8, order);
    }

    #[inline]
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
    #[inline]
    pub fn table<T: Copy>(&self, value: T) -> Table<T> {
        smallvec![value; self.order as usize]
    }

    /// The number of item ends at each vertex.
    pub fn degrees(&self) -> ByVertex<u8> {
        let mut degrees = ByVertex::all(0u8);
        for item in &self.items {
            for &end in item.ends() {
                degrees[end] = degrees[end].saturating_add(1);
            }
        }
        degrees
    }

    /// This shape with `piece` glued into its first hole, unless that is too large.
    /// The piece's items come last.
    pub fn filled(&self, piece: &Self) -> Option<Self> {
        self.filled_at(self.items.iter().position(Item::is_call)?, piece)
    }

    /// Like [`filled`](Self::filled), for the hole that is item number `at`.
    pub fn filled_at(&self, at: usize, piece: &Self) -> Option<Self> {
        let order = self.order as usize + (piece.order - piece.rank) as usize;
        if order > MAX_ORDER || self.size() + piece.size() > MAX_SIZE {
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

    /// The items with these numbers.
    #[inline]
    pub fn select<const W: usize>(&self, numbers: Bits<W>) -> impl Iterator<Item = Item> {
        numbers.iter().map(|at| self.items[at])
    }

    /// The items at each vertex. The sets must have room for all.
    #[inline]
    pub fn incident<const W: usize>(&self) -> Table<Bits<W>> {
        let mut table = self.table(Bits::EMPTY);
        let incident = &mut table[..];
        for (at, item) in self.items.iter().enumerate() {
            for &end in item.ends() {
                incident[end as usize] = incident[end as usize] | Bits::one(at);
            }
        }
        table
    }

    /// Groups some items by the paths between them. `onward` gives the items that a path may go on
    /// by from a vertex: none, where the shape is cut.
    #[inline]
    pub fn bridges<const W: usize>(
        &self,
        mut left: Bits<W>,
        onward: impl Fn(Vertex) -> Bits<W>,
    ) -> impl Iterator<Item = Bits<W>> {
        std::iter::from_fn(move || {
            let before = left;
            let mut pending = Bits::<W>::one(left.pop()?);
            while let Some(at) = pending.pop() {
                for &end in self.items[at].ends() {
                    pending = pending | onward(end) & left;
                }
                left = left - pending;
            }
            Some(before - left)
        })
    }

    /// The ends of each edge, the lower first.
    pub fn pairs(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        let ends = self
            .items
            .iter()
            .filter(|item| item.is_edge())
            .map(Item::ends);
        ends.map(|ends| (ends[0].min(ends[1]), ends[0].max(ends[1])))
    }

    /// The number of parts that no edge joins.
    pub fn component_count(&self) -> usize {
        let mut links = Links::new();
        usize::from(self.order)
            - self
                .pairs()
                .filter(|&(low, high)| links.join(low, high))
                .count()
    }
}

/// A union-find on a shape's vertices that stays off the heap. It holds how far each vertex is
/// above its parent.
pub struct Links(ByVertex<u8>);

impl Links {
    #[inline]
    pub fn new() -> Self {
        Self(ByVertex::all(0))
    }

    /// The lowest vertex that is joined to this one.
    #[inline]
    pub fn root(&self, mut vertex: Vertex) -> Vertex {
        while self.0[vertex] > 0 {
            vertex -= self.0[vertex];
        }
        vertex
    }

    /// Returns whether the two were apart.
    #[inline]
    pub fn join(&mut self, one: Vertex, other: Vertex) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.abs_diff(other);
        one != other
    }
}

/// Scatters the bits of a number.
#[inline]
pub fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x9e37_79b9_7f4a_7c15) * 0xd6e8_feb8_6659_fd93;
    (product >> 64) as u64 ^ product as u64
}
