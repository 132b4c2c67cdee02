//! What each vertex sees around it, as a hash that owes nothing to the numbering.

use super::Shape;
use super::item::Item;
use super::tables::{Table, Vertex};

impl Shape {
    /// What each vertex sees within `radius` steps, as a hash.
    pub fn views(&self, radius: usize) -> Table<u64> {
        let mut table = self.table(0u64);
        let views = &mut table[..];
        for port in 0..self.rank {
            views[port as usize] = mix(u64::from(port) + 1);
        }
        let looks = |item: &Item| [u64::from(item.look(0)), u64::from(item.look(1))];
        let looks: Table<_> = self.items.iter().map(looks).collect();
        let old = &mut self.table(0)[..];
        for _ in 0..radius {
            old.copy_from_slice(views);
            let seen = |end: Vertex, look: u64| mix(old[end as usize] ^ (look + 1) << 20);
            let mut tell = |end: Vertex, look: u64, whole: u64| {
                views[end as usize] = views[end as usize].wrapping_add(mix(whole ^ look));
            };
            for (item, &[first, second]) in self.items.iter().zip(&looks) {
                // Nearly all items are edges, which are worth a case with no loop.
                if let [from, to] = *item.ends() {
                    let whole = seen(from, first).wrapping_add(seen(to, second));
                    tell(from, first, whole);
                    tell(to, second, whole);
                } else {
                    let ends = || item.looks().map(|(end, look)| (end, u64::from(look)));
                    let all = ends().map(|(end, look)| seen(end, look));
                    let whole = all.fold(0, u64::wrapping_add);
                    ends().for_each(|(end, look)| tell(end, look, whole));
                }
            }
        }
        table
    }
}

/// Scatters the bits of a number.
#[inline]
pub fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x9e37_79b9_7f4a_7c15) * 0xd6e8_feb8_6659_fd93;
    (product >> 64) as u64 ^ product as u64
}
