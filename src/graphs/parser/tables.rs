//! A plan, indexed by what can be done with an item of each state.

use std::hash::Hasher;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHasher};

use super::chart::Item;
use super::degrees::{Counts, Degrees};
use super::plan::{Operand, Plan, State};
use crate::model::{Control, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Side {
    #[default]
    Left,
    Right,
}

/// A move that an item can take part in. If it joins two items, each is on a *shelf*, where the
/// items of a state are sorted by the vertices that the two must share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Use {
    pub(super) by: usize,
    pub(super) side: Side,
    pub(super) own: u32,
    pub(super) partners: u32,
}

#[derive(Debug)]
pub(super) struct Tables {
    pub(super) plan: Plan,
    pub(super) degrees: Degrees,
    pub(super) goal: State,
    /// By state.
    pub(super) uses: Vec<Vec<Use>>,
    /// By state.
    pub(super) shelves_of: Vec<Vec<u32>>,
    /// Each shelf's state, and the open vertices that it sorts by.
    shelves: IndexSet<(State, Vec<usize>), FxBuildHasher>,
}

impl Tables {
    /// `None` if the language is empty.
    pub(super) fn new(mut plan: Plan, control: &Control) -> Result<Option<Self>> {
        let degrees = Degrees::new(&plan, control)?;
        plan.moves.retain_mut(|step| {
            step.results
                .retain(|result| degrees.outside[result.0.index()].is_some());
            !step.results.is_empty()
        });
        let mut uses = vec![Vec::new(); plan.widths.len()];
        let mut shelves = IndexSet::default();
        for (by, step) in plan.moves.iter().enumerate() {
            control.check()?;
            let mut usage = Use {
                by,
                ..Use::default()
            };
            if let Operand::Call {
                state, registers, ..
            } = &step.operand
            {
                let width = plan.widths[step.left.index()];
                let shared = registers
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|pair| pair.1 < width);
                let (in_right, in_left) = shared.unzip();
                let mut shelf = |shelf| shelves.insert_full(shelf).0 as u32;
                let (left, right) = (shelf((step.left, in_left)), shelf((*state, in_right)));
                (usage.own, usage.partners) = (left, right);
                uses[state.index()].push(Use {
                    by,
                    side: Side::Right,
                    own: right,
                    partners: left,
                });
            }
            uses[step.left.index()].push(usage);
        }
        let mut shelves_of = vec![Vec::new(); uses.len()];
        for (shelf, (state, _)) in (0..).zip(&shelves) {
            shelves_of[state.index()].push(shelf);
        }
        Ok(plan.goal().map(|goal| Self {
            goal,
            plan,
            degrees,
            uses,
            shelves_of,
            shelves,
        }))
    }

    /// By open vertex, the edges that the rest of a derivation can add.
    pub(super) fn outside(&self, state: State) -> &[Counts] {
        self.degrees.outside[state.index()]
            .as_deref()
            .unwrap_or_default()
    }

    /// Where an item goes on a shelf. A collision costs only a failed join.
    pub(super) fn shelf_key(&self, shelf: u32, item: &Item) -> u64 {
        let mut hasher = FxHasher::default();
        for &dock in &self.shelves[shelf as usize].1 {
            hasher.write_u32(item.docks[dock].vertex());
        }
        hasher.finish()
    }
}
