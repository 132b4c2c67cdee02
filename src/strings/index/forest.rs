//! A trie of many strings, in constant space a string.
//!
//! Each string keeps only how many of its prefixes an earlier string has too, and the first string
//! that has them all: its parent. With `abc`, `abd` and `abde`, the second has two prefixes from
//! the first, and the third has three from the second. To find who first had a prefix, climb while
//! it is one of those. Everyone else who has it lies below.
//!
//! A parent is always earlier than its child, so the forest of the first few strings is a part of
//! the forest of all. It is built once, and a step back in time needs no work.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use super::text::{GAP, Text, Token};
use crate::grammar::Lists;
use crate::model::Result;

/// So many cache lines are fetched at a time.
const BATCH: usize = 256;

/// What a string has from earlier ones.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// The first string that has all of those prefixes.
    pub parent: u32,
    /// The number of its non-empty prefixes that an earlier string has.
    pub seen: u16,
    /// The string's length.
    pub len: u16,
}

/// A string for each position of a text, as long as the rest of its sample, with no parent yet.
pub fn unlinked(text: &Text) -> Vec<Link> {
    let mut links = vec![Link::default(); text.len() as usize];
    for sample in text.originals() {
        for position in sample.start..sample.end() {
            links[position as usize].len = (sample.end() - position) as u16;
        }
    }
    links
}

/// The links of strings that are numbered by age.
pub struct Forest {
    links: Vec<Link>,
    /// Each string's children, those that share most first, then by age.
    children: OnceLock<Lists<u32>>,
}

impl Forest {
    pub fn new(links: Vec<Link>) -> Self {
        let children = OnceLock::new();
        Self { links, children }
    }

    #[inline]
    pub fn link(&self, string: u32) -> Link {
        self.links[string as usize]
    }

    /// The first string that has this one's prefix of length `len`, which is not 0.
    #[inline]
    pub fn first(&self, mut string: u32, len: u32) -> u32 {
        loop {
            let link = self.link(string);
            if len > u32::from(link.seen) {
                return string;
            }
            string = link.parent;
        }
    }

    /// Visits the strings below `horizon` that have the prefix `len` of `first`, which had it
    /// first. The order is not that of age.
    pub fn visit<B>(
        &self,
        first: u32,
        len: u32,
        horizon: u32,
        visit: &mut impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        visit(first)?;
        let mut waiting = smallvec::SmallVec::<[u32; 32]>::from_elem(first, 1);
        while let Some(parent) = waiting.pop() {
            for child in self.children(parent, len, horizon) {
                visit(child)?;
                waiting.push(child);
            }
        }
        ControlFlow::Continue(())
    }

    /// The strings of [`visit`](Self::visit), oldest first.
    pub fn by_age(&self, first: u32, len: u32, horizon: u32) -> impl Iterator<Item = u32> {
        let mut waiting = BinaryHeap::from([Reverse(first)]);
        std::iter::from_fn(move || {
            let Reverse(string) = waiting.pop()?;
            waiting.extend(self.children(string, len, horizon).map(Reverse));
            Some(string)
        })
    }

    /// The children below `horizon` that share at least `len` prefixes with their parent.
    pub fn children(&self, parent: u32, len: u32, horizon: u32) -> impl Iterator<Item = u32> {
        let mut rest = &self.children.get_or_init(|| self.list_children())[parent];
        std::iter::from_fn(move || {
            loop {
                let child = *rest.split_off_first()?;
                let seen = self.link(child).seen;
                if u32::from(seen) < len {
                    return None;
                }
                if child < horizon {
                    return Some(child);
                }
                rest = &rest[rest.partition_point(|&later| self.link(later).seen == seen)..];
            }
        })
    }

    fn list_children(&self) -> Lists<u32> {
        let most = self.links.iter().map(|link| link.seen).max().unwrap_or(0);
        let children = || (0..).zip(&self.links).filter(|(_, link)| link.seen > 0);
        let by_seen = Lists::gather(usize::from(most) + 1, || {
            children().map(|(child, link)| (link.seen.into(), child))
        });
        Lists::gather(self.links.len(), || {
            let children = (1..=most).rev().flat_map(|seen| &by_seen[seen.into()]);
            children.map(|&child| (self.link(child).parent, child))
        })
    }
}

/// A string, its parent, and the number of prefixes that it has from there.
pub type Adoption = (u32, u32, u16);

/// Finds the parents among strings that begin alike.
///
/// Each string is compared with the oldest. Those that part from it at the same place and in the
/// same way form a smaller problem, whose oldest is a child of the first. So every token is read
/// once and in order, and no table is needed.
#[derive(Default)]
pub struct Linker {
    /// The number of tokens in common, the next token and the string, in 12, 26 and 26 bits.
    keys: Vec<u64>,
    problems: Vec<(Range<usize>, u32)>,
    found: Vec<Adoption>,
}

impl Linker {
    /// Links `strings`, which are in order of age and share their first token. `token` gives a
    /// string's token at some depth, or [`GAP`] at its end. `adopt` gets all strings but the first.
    ///
    /// Tokens are read and links are given in batches, so that their cache misses overlap.
    pub fn run(
        &mut self,
        strings: impl Iterator<Item = u32>,
        token: impl Fn(u32, u32) -> Token,
        mut adopt: impl FnMut(&[Adoption]) -> Result<()>,
    ) -> Result<()> {
        let low = |bits: u64| bits as u32 & GAP;
        let key = |common: u32, next: Token, string: u32| {
            u64::from(common) << 52 | u64::from(next) << 26 | u64::from(string)
        };
        self.keys.clear();
        self.keys.extend(strings.map(u64::from));
        self.problems.push((0..self.keys.len(), 1));
        while let Some((range, known)) = self.problems.pop() {
            let Some((&mut oldest, others)) = self.keys[range.clone()].split_first_mut() else {
                continue;
            };
            for batch in others.chunks_mut(BATCH) {
                for other in batch.iter_mut() {
                    *other = key(known, token(low(*other), known), low(*other));
                }
                for other in batch {
                    let (string, mut common, mut next) = (low(*other), known, low(*other >> 26));
                    while next != GAP && next == token(low(oldest), common) {
                        common += 1;
                        next = token(string, common);
                    }
                    *other = key(common, next, string);
                }
            }
            others.sort_unstable();
            let mut start = range.start + 1;
            for group in others.chunk_by(|a, b| a >> 26 == b >> 26 && low(a >> 26) != GAP) {
                let common = (group[0] >> 52) as u16;
                self.found.push((low(group[0]), low(oldest), common));
                if group.len() > 1 {
                    let range = start..start + group.len();
                    self.problems.push((range, u32::from(common) + 1));
                }
                start += group.len();
            }
            if self.found.len() >= BATCH || self.problems.is_empty() {
                adopt(&self.found)?;
                self.found.clear();
            }
        }
        Ok(())
    }
}
