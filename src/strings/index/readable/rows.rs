//! Rows of signs, each stored once and extended in constant time.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::recognizer::Sign;

/// The number of a row.
pub type Row = u32;

pub const EMPTY: Row = 0;

/// Each row but the empty one, as a shorter row and a last sign.
#[derive(Default)]
pub struct Rows(IndexSet<(Row, Sign), FxBuildHasher>);

impl Rows {
    pub fn extend(&mut self, row: Row, signs: &[Sign]) -> Row {
        let push = |row, &sign| self.0.insert_full((row, sign)).0 as Row + 1;
        signs.iter().fold(row, push)
    }

    /// One row after another, which is not empty.
    pub fn join(&mut self, left: Row, right: Row) -> Row {
        match self.0[right as usize - 1] {
            (EMPTY, sign) => self.extend(left, &[sign]),
            _ => self.extend(left, &self.signs(right)),
        }
    }

    pub fn signs(&self, mut row: Row) -> Vec<Sign> {
        let mut signs = Vec::with_capacity(16);
        while let Some(index) = row.checked_sub(1) {
            let (shorter, sign) = self.0[index as usize];
            signs.push(sign);
            row = shorter;
        }
        signs.reverse();
        signs
    }
}
