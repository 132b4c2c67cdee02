//! Rows of signs, each stored once and extended in constant time.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::signs::{Sign, Signs};

/// The number of a row.
pub type Row = u32;

pub const EMPTY: Row = 0;

#[derive(Default)]
pub struct Rows {
    /// Each row but the empty one, as a shorter row and a last sign.
    links: Vec<(Row, Sign)>,
    table: HashTable<Row>,
}

impl Rows {
    pub fn extend(&mut self, row: Row, signs: &[Sign]) -> Row {
        signs.iter().fold(row, |row, &sign| self.push((row, sign)))
    }

    fn push(&mut self, link: (Row, Sign)) -> Row {
        let link_of = |row: &Row| self.links[*row as usize - 1];
        let entry = self.table.entry(
            FxBuildHasher.hash_one(link),
            |row| link_of(row) == link,
            |row| FxBuildHasher.hash_one(link_of(row)),
        );
        let add = || {
            self.links.push(link);
            self.links.len() as Row
        };
        *entry.or_insert_with(add).get()
    }

    /// One row after another, which is not empty.
    pub fn join(&mut self, left: Row, right: Row) -> Row {
        match self.links[right as usize - 1] {
            (EMPTY, sign) => self.push((left, sign)),
            _ => self.extend(left, &self.signs(right)),
        }
    }

    /// Frees what only new rows need.
    pub fn freeze(&mut self) {
        self.table = HashTable::new();
    }

    pub fn signs(&self, mut row: Row) -> Signs {
        let mut signs = Signs::new();
        while let Some(index) = row.checked_sub(1) {
            let (shorter, sign) = self.links[index as usize];
            signs.push(sign);
            row = shorter;
        }
        signs.reverse();
        signs
    }
}
