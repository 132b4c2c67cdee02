//! One numbering for nearly all isomorphic shapes.
//!
//! The [canonical form](crate::graphs::Fragment::canonical) is exact, but backtracks and knows no
//! holes. The search numbers millions of shapes, and a rare duplicate only costs it a little work.

use super::Shape;
use super::item::{Item, Kind};
use super::tables::{ByVertex, NONE, Table, Vertex};
use super::views::mix;

/// Marks the key of a vertex that has a numbered neighbour.
const REACHED: u64 = 1 << 63;

impl Shape {
    /// Renumbers the shape, and returns a hash on which isomorphic ones always agree. Holes come
    /// last, and each other item soon after one that it touches.
    pub fn standardise(&mut self) -> u64 {
        let mut views = self.views((self.order as usize / 2).clamp(1, 8));
        let invariant = views.iter().copied().fold(0, u64::wrapping_add);
        let numbers = self.traversal(&mut views);
        let renumbered = self.items.iter().map(|item| {
            let item = item.moved(|vertex| numbers[vertex]);
            let is_reversed = item.kind == Kind::Edge && item.ends()[0] > item.ends()[1];
            if is_reversed { item.flipped() } else { item }.packed()
        });
        let mut packed: Table<u64> = renumbered.collect();
        packed.sort_unstable();
        for (item, &packed) in self.items.iter_mut().zip(&packed) {
            *item = Item::unpacked(packed);
        }
        invariant
    }

    /// Numbers the vertices outward from the ports, choosing by view and by numbered neighbours.
    fn traversal(&self, keys: &mut [u64]) -> ByVertex<Vertex> {
        keys.iter_mut().for_each(|view| *view = *view >> 1 | 1);
        let neighbours = Neighbours::of(self);
        let mut numbers = ByVertex::all(NONE);
        let (mut frontier, mut width) = (ByVertex::all(NONE), 0);
        for number in 0..self.order {
            let key = |vertex: Vertex| (keys[vertex as usize], vertex);
            let next = if number < self.rank {
                number
            } else if let Some(at) = (0..width).max_by_key(|&at| key(frontier[at])) {
                width -= 1;
                let last = frontier[width];
                std::mem::replace(&mut frontier[at], last)
            } else {
                let best = (0..self.order).max_by_key(|&vertex| key(vertex));
                best.unwrap_or(number)
            };
            numbers[next] = number;
            keys[next as usize] = 0;
            for (end, look) in neighbours.at(next) {
                let key = &mut keys[end as usize];
                if *key == 0 || end < self.rank {
                    continue;
                }
                if *key & REACHED == 0 {
                    frontier[width] = end;
                    width += 1;
                }
                *key = key.wrapping_add(mix(u64::from(number) << 32 | u64::from(look))) | REACHED;
            }
        }
        numbers
    }
}

/// For each vertex, a linked list of the other ends of its items, and how they look from there.
struct Neighbours {
    /// One more than the index of each list's first entry.
    first: ByVertex<u16>,
    entries: smallvec::SmallVec<[(Vertex, u32, u16); 64]>,
}

impl Neighbours {
    #[inline]
    fn of(shape: &Shape) -> Self {
        let mut all = Self {
            first: ByVertex::all(0),
            entries: smallvec::SmallVec::new(),
        };
        for item in &shape.items {
            for (end, look) in item.looks() {
                for &from in item.ends().iter().filter(|&&from| from != end) {
                    all.entries.push((end, look, all.first[from]));
                    all.first[from] = all.entries.len() as u16;
                }
            }
        }
        all
    }

    #[inline]
    fn at(&self, vertex: Vertex) -> impl Iterator<Item = (Vertex, u32)> {
        let (entries, mut next) = (&self.entries[..], self.first[vertex]);
        std::iter::from_fn(move || {
            let (end, look, later) = entries[usize::from(next.checked_sub(1)?)];
            next = later;
            Some((end, look))
        })
    }
}
