//! Many short lists in one allocation.

use std::ops::Index;

/// A list for each key from 0, such as the rules that use each nonterminal.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups pairs by their keys, which are below `keys`. Each list keeps the pairs' order.
    pub fn group(keys: usize, pairs: Vec<(u32, T)>) -> Self {
        Self::gather(keys, || pairs.iter().copied())
    }

    /// Like [`group`](Self::group), for pairs that are cheaper to list twice than to keep.
    pub fn gather<I: Iterator<Item = (u32, T)>>(keys: usize, pairs: impl Fn() -> I) -> Self {
        // While the items are placed, each list's start moves up to become that of the next.
        let mut starts = vec![0; keys + 2];
        pairs().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 1..=keys {
            starts[key + 1] += starts[key];
        }
        let count = starts.pop().unwrap_or(0) as usize;
        let mut items = pairs()
            .next()
            .map_or_else(Vec::new, |(_, any)| vec![any; count]);
        pairs().for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Self { starts, items }
    }

    /// All lists, one after another.
    pub fn into_items(self) -> Vec<T> {
        self.items
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: u32) -> &[T] {
        let key = key as usize;
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
