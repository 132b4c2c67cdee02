//! A grammar's bodies as a trie, which is a grammar of pairs for [`Cyk`](crate::strings::cyk::Cyk).
//!
//! Each prefix of a body is a symbol, so thousands of rules that begin alike are matched as one.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::grammar::Lists;
use crate::model::{Control, Result};
use crate::strings::cyk::{Join, Joins};
use crate::strings::flat::Flat;

/// Symbols keep their numbers. The next stands for nothing, and the prefixes follow.
#[derive(Debug)]
pub struct Trie {
    joins: Lists<Join>,
    rights: FixedBitSet,
    nothing: u32,
}

impl Trie {
    /// None if a body uses a symbol that can be empty.
    pub fn new(flat: &Flat, control: &Control) -> Result<Option<Self>> {
        let nothing = flat.symbol_count() as u32;
        let (mut prefixes, mut joins) = (FxHashMap::default(), Vec::new());
        for (step, body) in flat.iter() {
            control.check()?;
            let (first, middle, right) = match *body {
                _ if body.iter().any(|&used| flat.nullable[used as usize]) => return Ok(None),
                [] => continue,
                [only] => (only, &[][..], nothing),
                [first, ref middle @ .., last] => (first, middle, last),
            };
            let left = middle.iter().fold(first, |left, &right| {
                let head = nothing + 1 + prefixes.len() as u32;
                *prefixes.entry((left, right)).or_insert_with(|| {
                    joins.push((left, Join { right, head }));
                    head
                })
            });
            let head = step.head.0;
            joins.push((left, Join { right, head }));
        }
        let symbols = nothing as usize + 1 + prefixes.len();
        let mut rights = FixedBitSet::with_capacity(symbols);
        rights.extend(joins.iter().map(|(_, join)| join.right as usize));
        let by_right = Lists::gather(nothing as usize + 1, || {
            joins.iter().map(|&rule| (rule.1.right, rule))
        });
        let joins = Lists::group(symbols, by_right.into_items());
        Ok(Some(Self {
            joins,
            rights,
            nothing,
        }))
    }
}

impl Joins for &Trie {
    fn symbols(&self) -> usize {
        self.rights.len()
    }

    fn nothing(&self) -> Option<u32> {
        Some(self.nothing)
    }

    #[inline]
    fn is_right(&self, symbol: u32) -> bool {
        self.rights.contains(symbol as usize)
    }

    #[inline]
    fn of(&mut self, left: u32) -> [&[Join]; 2] {
        [&self.joins[left], &[]]
    }
}
