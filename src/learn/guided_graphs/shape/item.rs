//! What a shape is made of: edges, vertex labels and holes.

use std::hash::{Hash, Hasher};

use super::tables::{NONE, Vertex};
use crate::graphs::MOST_RANK;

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

/// An edge, a vertex label or a hole. The fields lie so that its `word` is one load.
#[derive(Clone, Copy, Debug, Eq)]
#[repr(C, align(8))]
pub struct Item {
    ends: [Vertex; MOST_RANK],
    arity: u8,
    pub kind: Kind,
    /// The number of its label or nonterminal.
    pub name: u16,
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

impl PartialEq for Item {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.word() == other.word()
    }
}

impl Hash for Item {
    #[inline]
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
