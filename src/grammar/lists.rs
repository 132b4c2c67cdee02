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
        let mut starts = vec![0; keys + 1];
        for &(key, _) in &pairs {
            starts[key as usize] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for (key, item) in pairs.into_iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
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
