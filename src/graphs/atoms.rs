//! Sets of a sample's edges and isolated vertices: the things that a cut shares out.

use std::ops::{BitAnd, BitOr, Sub};

/// The most edges and isolated vertices in a sample to learn from.
pub const MOST_ATOMS: usize = 256;

/// A set of numbers below [`MOST_ATOMS`]. It is `Copy` and needs no allocation, because the search
/// for splits compares every two of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Atoms([u128; 2]);

impl Atoms {
    pub(super) fn len(self) -> usize {
        self.0.iter().map(|half| half.count_ones() as usize).sum()
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(super) fn contains(self, atom: usize) -> bool {
        self.0[atom / 128] >> (atom % 128) & 1 == 1
    }

    fn zip(self, other: Self, join: impl Fn(u128, u128) -> u128) -> Self {
        Self([join(self.0[0], other.0[0]), join(self.0[1], other.0[1])])
    }
}

impl FromIterator<usize> for Atoms {
    fn from_iter<I: IntoIterator<Item = usize>>(atoms: I) -> Self {
        let mut set = Self::default();
        atoms
            .into_iter()
            .for_each(|atom| set.0[atom / 128] |= 1 << (atom % 128));
        set
    }
}

impl BitAnd for Atoms {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Atoms {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Atoms {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
