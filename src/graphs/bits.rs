//! Small sets of numbers, such as the edges on one side of a cut.

use std::array;
use std::ops::{BitAnd, BitOr, Sub};

/// A set of numbers below `64 * WORDS`. Unlike a `FixedBitSet` it is `Copy` and needs no
/// allocation, which matters to searches that make millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bits<const WORDS: usize>([u64; WORDS]);

/// Some of a sample's edges and isolated vertices: the things that a cut shares out.
pub(super) type Atoms = Bits<4>;

impl<const WORDS: usize> Bits<WORDS> {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);
    pub(crate) const CAPACITY: usize = 64 * WORDS;

    #[inline]
    pub(crate) fn one(number: usize) -> Self {
        let mut set = Self::EMPTY;
        set.0[number / 64] = 1 << (number % 64);
        set
    }

    /// The numbers below `end`.
    #[inline]
    pub(crate) fn below(end: usize) -> Self {
        Self(array::from_fn(|word| {
            !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32)
        }))
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline]
    pub(crate) fn contains(self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// Whether the two have a number in common.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(crate) fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// Removes the least number.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        let at = (0..WORDS).find(|&at| self.0[at] != 0)?;
        let least = 64 * at + self.0[at].trailing_zeros() as usize;
        self.0[at] &= self.0[at] - 1;
        Some(least)
    }

    /// The numbers, ascending.
    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop())
    }

    #[inline]
    fn zip(mut self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        for at in 0..WORDS {
            self.0[at] = join(self.0[at], other.0[at]);
        }
        self
    }
}

impl<const WORDS: usize> Default for Bits<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> FromIterator<usize> for Bits<WORDS> {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        numbers
            .into_iter()
            .map(Self::one)
            .fold(Self::EMPTY, BitOr::bitor)
    }
}

impl<const WORDS: usize> BitAnd for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const WORDS: usize> BitOr for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const WORDS: usize> Sub for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
