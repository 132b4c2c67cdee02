//! Contexts that take the same pieces of K. A rule's condition cannot tell them apart.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Cell, Table};
use crate::graphs::joint::numberings;
use crate::model::{Control, Result};

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) rows: Vec<usize>,
    /// The columns that they take, smallest piece first.
    pub(super) columns: Vec<usize>,
    /// By port, the largest degree among those pieces.
    pub(super) degrees: Vec<usize>,
}

impl Class {
    pub(super) fn rank(&self) -> usize {
        self.degrees.len()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Classes {
    /// Of the classes that differ only in the numbering of ports, just one: a call can give its
    /// arguments in any order. It is the one with the least row, so that as K grows a chosen class
    /// always comes from a chosen class.
    pub(super) chosen: Vec<Class>,
    /// By row, its class if that is chosen.
    pub(super) of_row: Vec<Option<usize>>,
    /// By row, the rows of its context under each numbering.
    pub(super) orbits: Vec<Vec<usize>>,
}

impl Classes {
    pub(super) fn new(table: &Table, control: &Control) -> Result<Self> {
        let yeses = |row| table.row(row).iter().map(|&cell| cell == Cell::Yes);
        let mut rows_taking = IndexMap::<Vec<usize>, Vec<usize>, FxBuildHasher>::default();
        let mut classes = Self::default();
        for row in 0..table.context_count() {
            control.check()?;
            let orders = numberings(table.context(row).fragment.rank);
            let orbit = orders.map(|order| table.turned(row, &order)).collect_vec();
            let is_least = orbit.iter().all(|&other| yeses(row).le(yeses(other)));
            classes.of_row.push(is_least.then(|| {
                let entry = rows_taking.entry(yeses(row).positions(|yes| yes).collect());
                let class = entry.index();
                entry.or_default().push(row);
                class
            }));
            classes.orbits.push(orbit);
        }
        for (mut columns, rows) in rows_taking {
            let piece = |column: &usize| &table.piece(*column).fragment;
            columns.sort_by_key(|column| piece(column).links.len());
            let mut degrees = vec![0; table.context(rows[0]).fragment.rank];
            for piece in columns.iter().map(piece) {
                degrees
                    .iter_mut()
                    .zip(piece.degrees())
                    .for_each(|(most, degree)| *most = degree.max(*most));
            }
            classes.chosen.push(Class {
                rows,
                columns,
                degrees,
            });
        }
        Ok(classes)
    }
}
