//! The shapes that the store was given lately, as they were before standardising.
//!
//! Three in four come again just so. Forgetting them changes nothing but the time taken.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Id;
use crate::learn::guided_graphs::shape::{Item, Shape};

/// With more items than this in all, the shapes are forgotten.
const MOST_ITEMS: usize = 1_000_000;

#[derive(Default)]
pub struct Recent {
    table: HashTable<(Kept, Id)>,
    /// One list for all shapes, which saves an allocation for each.
    items: Vec<Item>,
}

/// A shape whose items are in the list.
#[derive(Clone, Copy)]
pub struct Kept {
    hash: u32,
    start: u32,
    size: u16,
    rank: u8,
}

impl Recent {
    #[inline]
    pub fn get(&self, shape: &Shape) -> Option<Id> {
        let hash = hash(shape);
        let is_same = |(kept, _): &(Kept, Id)| {
            (kept.hash, kept.rank) == (hash, shape.rank)
                && self.items[kept.start as usize..][..kept.size.into()] == shape.items
        };
        self.table.find(spread(hash), is_same).map(|&(_, id)| id)
    }

    /// Copies a shape, whose number is to be [inserted](Self::insert) next.
    pub fn keep(&mut self, shape: &Shape) -> Kept {
        if self.items.len() > MOST_ITEMS {
            self.items.clear();
            self.table.clear();
        }
        let start = self.items.len() as u32;
        self.items.extend_from_slice(&shape.items);
        Kept {
            hash: hash(shape),
            start,
            size: shape.size() as u16,
            rank: shape.rank,
        }
    }

    pub fn insert(&mut self, kept: Kept, id: Id) {
        let place = |(kept, _): &(Kept, Id)| spread(kept.hash);
        self.table
            .insert_unique(spread(kept.hash), (kept, id), place);
    }
}

#[inline]
fn hash(shape: &Shape) -> u32 {
    FxBuildHasher.hash_one(shape) as u32
}

/// The table looks at both ends of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
