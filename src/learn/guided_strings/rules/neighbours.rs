//! Which tokens the rules let stand first, last and side by side.

use super::{Hypothesis, Part};

/// A quick test that most underived sentences fail. Tokens share 64 bits, so it may let one pass,
/// but it never stops a sentence that is derived.
pub struct Neighbours {
    first: u64,
    last: u64,
    next: [u64; 64],
}

fn bit(token: Part) -> u64 {
    1 << (token.0 % 64)
}

impl Neighbours {
    /// Whether the rules might derive a sentence.
    pub fn allow(&self, sentence: &[Part]) -> bool {
        let follows = |pair: &[Part]| self.next[pair[0].index() % 64] & bit(pair[1]) != 0;
        sentence.first().is_none_or(|&t| self.first & bit(t) != 0)
            && sentence.last().is_none_or(|&t| self.last & bit(t) != 0)
            && sentence.windows(2).all(follows)
    }
}

impl Hypothesis {
    /// The tokens that can begin each part and those that can end it, by part.
    pub fn edges(&self) -> [Vec<Vec<Part>>; 2] {
        [false, true].map(|from_end| {
            let mut edges = vec![Vec::new(); self.part_count()];
            for token in (0..self.root.0).map(Part) {
                let mut reached = vec![token];
                while let Some(part) = reached.pop() {
                    if edges[part.index()].last() != Some(&token) {
                        edges[part.index()].push(token);
                        let outer = self.uses(part).iter();
                        let outer = outer.filter(|&&slot| self.is_outermost(slot, from_end));
                        reached.extend(outer.map(|&slot| self.owner(slot)));
                    }
                }
            }
            edges
        })
    }

    /// The test of neighbouring tokens for these rules.
    pub fn neighbours(&self) -> Neighbours {
        let [first, last] = [false, true].map(|from_end| self.edge_bits(from_end));
        let union = |bits: &[u64], slot| {
            self.solid_fillers(slot)
                .fold(0, |all, p| all | bits[p.index()])
        };
        let mut next = [0; 64];
        for rule in self.rules() {
            let mut before: u64 = 0;
            for &slot in self.body(rule) {
                let (mut rest, starts) = (before, union(&first, slot));
                while rest != 0 {
                    next[rest.trailing_zeros() as usize] |= starts;
                    rest &= rest - 1;
                }
                before = union(&last, slot) | if self.is_optional(slot) { before } else { 0 };
            }
        }
        Neighbours {
            first: first[self.root.index()],
            last: last[self.root.index()],
            next,
        }
    }

    fn edge_bits(&self, from_end: bool) -> Vec<u64> {
        let mut bits: Vec<u64> = (0..self.root.0).map(Part).map(bit).collect();
        bits.resize(self.part_count(), 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for slot in self.slots().filter(|&s| self.is_outermost(s, from_end)) {
                let rule = self.owner(slot).index();
                let all = self
                    .solid_fillers(slot)
                    .fold(bits[rule], |all, p| all | bits[p.index()]);
                changed |= std::mem::replace(&mut bits[rule], all) != all;
            }
        }
        bits
    }
}
