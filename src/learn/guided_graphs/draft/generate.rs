//! The graphs that a draft makes.
//!
//! A grammar's generator lists all graphs or draws whole ones. A question needs a few varied ones
//! of each size that keep the habits, so this one sifts the fragments as it builds them.

use fastrand::Rng;
use itertools::Itertools;

use super::Draft;
use super::rule::{Rule, START};
use crate::learn::guided_graphs::shape::Shape;
use crate::learn::guided_graphs::store::{Id, Store};

/// Makes a draft's graphs size by size: all of them while they are few, then a varied selection.
pub struct Generator<'a> {
    draft: &'a Draft,
    keep: &'a dyn Fn(&Shape) -> bool,
    /// The most fragments that a nonterminal keeps of one size.
    width: usize,
    /// By size, then by nonterminal.
    cells: Vec<Vec<Vec<Id>>>,
    rng: Rng,
}

impl<'a> Generator<'a> {
    pub fn new(draft: &'a Draft, width: usize, keep: &'a dyn Fn(&Shape) -> bool) -> Self {
        let cells = vec![vec![Vec::new(); draft.names().into()]];
        Self {
            draft,
            keep,
            width,
            cells,
            rng: Rng::with_seed(width as u64),
        }
    }

    /// The size of the graphs that were made last.
    pub fn size(&self) -> usize {
        self.cells.len() - 1
    }

    /// The graphs with one item more than the last.
    pub fn grow(&mut self, store: &mut Store) -> &[Id] {
        self.cells.push(vec![Vec::new(); self.draft.names().into()]);
        let size = self.size();
        let (units, others): (Vec<&Rule>, Vec<_>) = self
            .draft
            .rules()
            .iter()
            .rev()
            .partition(|rule| rule.is_unit(store));
        // A unit rule passes on what other rules have made of this very size.
        for rules in [&others, &units, &units] {
            for (head, rules) in &rules.iter().chunk_by(|rule| rule.head) {
                let mut cell = self.cells[size][head as usize].clone();
                for rule in rules {
                    cell.extend(self.apply(store, rule));
                }
                self.cells[size][head as usize] = self.varied(store, cell);
            }
        }
        &self.cells[size][START as usize]
    }

    /// The graphs of all further sizes up to this one.
    pub fn up_to(&mut self, store: &mut Store, size: usize) -> Vec<Id> {
        (self.size()..size)
            .flat_map(|_| self.grow(store).to_vec())
            .collect()
    }

    /// Up to `width` of the fragments, which differ at their ports as much as may be.
    fn varied(&mut self, store: &Store, mut cell: Vec<Id>) -> Vec<Id> {
        cell.sort_unstable();
        cell.dedup();
        self.rng.shuffle(&mut cell);
        let alike = |at: usize| {
            let earlier = cell[..at].iter().map(|&other| store.outline(other));
            earlier
                .filter(|&outline| outline == store.outline(cell[at]))
                .count()
        };
        let order = (0..cell.len()).sorted_by_cached_key(|&at| alike(at));
        order.take(self.width).map(|at| cell[at]).collect()
    }

    fn apply(&mut self, store: &mut Store, rule: &Rule) -> Vec<Id> {
        let solid = store[rule.skeleton].size() - rule.calls().len();
        let Some(room) = self.size().checked_sub(solid) else {
            return Vec::new();
        };
        let fillings = match rule.calls() {
            [] => Vec::from_iter((room == 0).then(Vec::new)),
            [name] => self.cells[room][*name as usize]
                .iter()
                .map(|&id| vec![id])
                .collect(),
            _ => (0..4 * self.width)
                .filter_map(|_| self.filling(rule, room))
                .unique()
                .collect(),
        };
        let mut made = Vec::new();
        for filling in fillings {
            store.work += 10 * self.size();
            let skeleton = store[rule.skeleton].clone();
            let whole = filling
                .iter()
                .try_fold(skeleton, |body, &id| body.filled(&store[id]));
            made.extend(whole.filter(self.keep).map(|whole| store.add(whole)));
            if made.len() == self.width {
                break;
            }
        }
        made
    }

    /// Random fragments for a rule's holes, with `room` items in all.
    fn filling(&mut self, rule: &Rule, mut room: usize) -> Option<Vec<Id>> {
        let mut filling = Vec::new();
        for (nth, &name) in rule.calls().iter().enumerate() {
            let later = rule.calls().len() - nth - 1;
            let sizes = if later == 0 {
                room..room + 1
            } else {
                1..(room + 1).saturating_sub(later)
            };
            let cell = |size: usize| &self.cells[size][name as usize];
            let size = self
                .rng
                .choice(sizes.filter(|&size| !cell(size).is_empty()).collect_vec())?;
            filling.push(*self.rng.choice(cell(size))?);
            room -= size;
        }
        Some(filling)
    }
}
