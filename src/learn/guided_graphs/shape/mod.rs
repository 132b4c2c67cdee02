//! The one compact structure that the search works on: a hypergraph with ports.
//!
//! A whole graph, a fragment and a rule's body are all shapes. A vertex label is an item like an
//! edge, so that a rule can leave the choice of a label to a nonterminal.

mod cut;
mod item;
mod split;
mod standard;
mod tables;
mod views;

use smallvec::smallvec;

pub use self::cut::{Cut, cuts};
pub use self::item::{Item, Kind};
pub use self::split::{MOST_CALLS, Splits};
use self::tables::ByVertex;
pub use self::tables::{Links, NONE, Table, Vertex};
pub use self::views::mix;
use crate::graphs::Bits;

/// The most vertices that a shape has.
pub const MOST_ORDER: usize = 250;
/// The most items that a shape has.
pub const MOST_SIZE: usize = 512;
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

    pub fn edges(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_edge())
    }

    /// Each vertex label, with its vertex.
    pub fn tags(&self) -> impl Iterator<Item = (Vertex, &Item)> {
        let tags = self.items.iter().filter(|item| item.kind == Kind::Tag);
        tags.map(|tag| (tag.ends()[0], tag))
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
        if order > MOST_ORDER || self.size() + piece.size() > MOST_SIZE {
            return None;
        }
        let glued = |vertex: Vertex| match vertex.checked_sub(piece.rank) {
            Some(inner) => self.order + inner,
            None => self.items[at].ends()[vertex as usize],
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
        let ends = self.edges().map(Item::ends);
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
