//! Which contexts each sample shares with earlier ones, found without listing the others.
//!
//! The contexts whose hole starts at one position have the same left side. Their right sides,
//! read from the end of the sample, are the prefixes of one string. So a [`Forest`] with a string
//! for each position holds them all: its first "token" is the left side, and the others are the
//! sample's tokens from last to first. Prefix number `n + 1` is the context with `n` tokens on
//! its right.

use std::hint::black_box;
use std::ops::Range;

use super::forest::{Forest, Linker, unlinked};
use super::text::{GAP, Span, Text};
use crate::model::{Control, Result};

/// Few positions have more ancestors than this.
const FETCHED_AHEAD: usize = 5;

/// The contexts of a text. A context is named by a hole: the span that fills it in some sample.
pub struct Contexts(Forest);

impl Contexts {
    pub fn new(text: &Text, control: &Control) -> Result<Self> {
        let mut links = unlinked(text);
        // What remains of each sample past a left side. Those with the same side are neighbours.
        let mut rests: Vec<Span> = text.originals().collect();
        let (mut linker, mut keys) = (Linker::default(), Vec::new());
        let mut groups = Vec::from_iter(std::iter::once(0..rests.len()));
        while let Some(range) = groups.pop() {
            let group = &mut rests[range.clone()];
            let rest = |member: u32| group[member as usize];
            // From the end. A hole keeps at least its first token.
            let token = |member, depth| match depth < rest(member).len {
                true => text.at(rest(member).end() - depth),
                false => GAP,
            };
            linker.run(0..group.len() as u32, token, |found| {
                for &(child, parent, seen) in found {
                    let link = &mut links[rest(child).start as usize];
                    (link.parent, link.seen) = (rest(parent).start, seen);
                }
                control.check()
            })?;

            // Each next token makes a longer left side.
            keys.clear();
            keys.extend(group.iter().filter(|rest| rest.len > 1).map(|rest| {
                u64::from(text.at(rest.start)) << 38
                    | u64::from(rest.start + 1) << 12
                    | u64::from(rest.len - 1)
            }));
            keys.sort_unstable();
            let mut next = range.start;
            let alike = keys.chunk_by(|a, b| a >> 38 == b >> 38);
            for members in alike.filter(|members| members.len() > 1) {
                groups.push(next..next + members.len());
                for key in members {
                    let (start, len) = ((key >> 12) as u32 & GAP, *key as u32 & 0xfff);
                    rests[next] = Span { start, len };
                    next += 1;
                }
            }
        }
        Ok(Self(Forest::new(links)))
    }

    /// Appends each hole at these positions whose context an earlier sample has, widest first,
    /// after the hole where that context was first seen.
    pub fn list_shared(&self, positions: Range<u32>, holes: &mut Vec<[Span; 2]>) {
        // The positions climb side by side first, so that their cache misses overlap.
        let mut climbers = Vec::from_iter(positions.clone());
        for _ in 0..FETCHED_AHEAD {
            (climbers.iter_mut()).for_each(|climber| *climber = self.0.link(*climber).parent);
        }
        black_box(climbers);
        let mut ancestors = Vec::new();
        for position in positions {
            let mut link = self.0.link(position);
            while link.seen > 0 {
                ancestors.push((link.parent, u32::from(link.seen)));
                link = self.0.link(link.parent);
            }
            let mut done = 0;
            while let Some((first, seen)) = ancestors.pop() {
                let pair = |right| [first, position].map(|start| self.hole(start, right));
                holes.extend((done..seen).map(pair));
                done = seen;
            }
        }
    }

    /// The holes before `horizon` that have this one's context, itself included, earliest first.
    pub fn sharing(&self, hole: Span, horizon: u32) -> impl Iterator<Item = Span> {
        let right = u32::from(self.0.link(hole.start).len) - hole.len;
        let first = self.0.first(hole.start, right + 1);
        let starts = self.0.by_age(first, right + 1, horizon);
        starts.map(move |start| self.hole(start, right))
    }

    /// The hole from `start` that leaves `right` tokens on its right.
    #[inline]
    fn hole(&self, start: u32, right: u32) -> Span {
        let len = u32::from(self.0.link(start).len) - right;
        Span { start, len }
    }
}
