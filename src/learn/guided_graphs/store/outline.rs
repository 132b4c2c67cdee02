//! What a fragment shows at its ports, by which most goals of a parse fail at a glance.

use crate::graphs::MOST_RANK;
use crate::learn::guided_graphs::shape::{Item, Shape};

/// Sixteen bits for each port: which items, and how many.
/// A nonterminal's outline covers those of all its fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outline(pub u64);

impl Outline {
    /// The low bits of a port count its items in unary.
    const COUNT: u64 = 0b1111;

    /// The outline of a shape whose holes hold fragments with these outlines.
    pub fn of(shape: &Shape, mut holes: impl Iterator<Item = Self>) -> Self {
        let mut ports = [(0, 0); MOST_RANK];
        for item in &shape.items {
            let inside = item.is_call().then(|| holes.next().unwrap_or_default());
            for (nth, &end) in item.ends().iter().enumerate() {
                let Some((count, looks)) = ports[..shape.rank as usize].get_mut(end as usize)
                else {
                    continue;
                };
                let bits = inside.map_or_else(|| Self::alone(item, nth), |it| it.0 >> (16 * nth));
                *count += (bits & Self::COUNT).count_ones();
                *looks |= bits & 0xffff & !Self::COUNT;
            }
        }
        let packed = ports
            .iter()
            .rev()
            .map(|(count, looks)| looks | ((1 << count.min(&4)) - 1));
        Self(packed.fold(0, |all, port| all << 16 | port))
    }

    fn alone(item: &Item, nth: usize) -> u64 {
        let look = item.look(nth);
        1 | 16 << (((look >> 4) * 2 + (look & 3) + (look >> 2 & 3) * 5) % 12)
    }

    /// How much of this outline lies outside the other.
    #[inline]
    pub fn excess(self, other: Self) -> u32 {
        (self.0 & !other.0).count_ones()
    }
}
