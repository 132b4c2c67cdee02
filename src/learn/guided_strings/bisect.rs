//! Halving, where each test is a question.

use crate::model::Result;

/// The last of `0..count` that has a property which the first has, given that the next lacks it.
pub fn last_with(count: usize, mut has: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let (mut low, mut high) = (0, count);
    while high - low > 1 {
        let middle = low.midpoint(high);
        *if has(middle)? { &mut low } else { &mut high } = middle;
    }
    Ok(low)
}
