//! The distinct derivations in a chart. A symmetric graph fits one derivation in many ways, so
//! they cannot be counted by multiplying: they are listed, up to a bound.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::chart::{EMPTY_ITEM, Inference, ItemId};
use super::plan::Operand;
use crate::grammar::{Analysis, Derivation, Nonterminal, Step, TreeCount};
use crate::model::{Control, Result};

/// How many trees an item may hold, round by round. The first round always ends.
const QUOTAS: [usize; 4] = [1, 2, 11, 101];
/// The most trees built after the first round.
const MOST_WORK: usize = 500_000;

/// A derivation of an item: a tree for each call matched so far, by the call's number.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Tree {
    step: Option<(Nonterminal, usize)>,
    children: SmallVec<[(u32, u32); 2]>,
}

pub(super) struct Forest<'a> {
    goal: usize,
    /// Those that lead to the goal, in the order made.
    inferences: Vec<Inference<'a>>,
    trees: IndexSet<Tree, FxBuildHasher>,
    /// By item.
    found: Vec<SmallVec<[u32; 2]>>,
}

impl<'a> Forest<'a> {
    pub(super) fn new(mut inferences: Vec<Inference<'a>>, goal: ItemId) -> Self {
        let items = inferences
            .iter()
            .map(|inference| inference.result)
            .max()
            .unwrap_or(goal);
        let mut parts_of = vec![SmallVec::<[ItemId; 2]>::new(); items as usize + 1];
        for inference in &inferences {
            parts_of[inference.result as usize].extend(inference.parts);
        }
        let mut needed = vec![false; parts_of.len()];
        let mut pending = vec![goal];
        while let Some(item) = pending.pop() {
            if !std::mem::replace(&mut needed[item as usize], true) {
                pending.extend(&parts_of[item as usize]);
            }
        }
        inferences.retain(|inference| needed[inference.result as usize]);
        let mut found = vec![SmallVec::new(); needed.len()];
        found[EMPTY_ITEM as usize].push(0);
        Self {
            goal: goal as usize,
            inferences,
            trees: IndexSet::from_iter([Tree::default()]),
            found,
        }
    }

    /// The `nth` derivation and their number, which is exact only if the chart was `full`.
    pub(super) fn analyse(mut self, nth: usize, full: bool, control: &Control) -> Result<Analysis> {
        let (mut work, mut exact) = (usize::MAX, false);
        for quota in QUOTAS {
            while self.grow(quota, &mut work, control)? {}
            if self.found[self.goal].len() < quota {
                exact = full && work > 0;
                break;
            }
            work = work.min(MOST_WORK);
        }
        let trees = &self.found[self.goal];
        let count = trees.len() as u128;
        Ok(Analysis::Derived {
            derivation: self.flatten(trees[nth.min(trees.len() - 1)]),
            trees: if exact {
                TreeCount::Exactly(count)
            } else {
                TreeCount::MoreThan(count - 1)
            },
        })
    }

    /// One pass over the inferences. Says whether it found a tree.
    fn grow(&mut self, quota: usize, work: &mut usize, control: &Control) -> Result<bool> {
        let mut grew = false;
        for at in 0..self.inferences.len() {
            control.check()?;
            let inference = self.inferences[at];
            let result = inference.result as usize;
            let [lefts, rights] = inference.parts.map(|part| part as usize);
            for (left, right) in
                (0..self.found[lefts].len()).cartesian_product(0..self.found[rights].len())
            {
                if self.found[result].len() >= quota || *work == 0 {
                    break;
                }
                *work -= 1;
                let tree = self.join(
                    &inference,
                    self.found[lefts][left],
                    self.found[rights][right],
                );
                if !self.found[result].contains(&tree) {
                    self.found[result].push(tree);
                    grew = true;
                }
            }
        }
        Ok(grew)
    }

    fn join(&mut self, inference: &Inference, left: u32, right: u32) -> u32 {
        let mut children = match inference.by.left_call {
            Some(nth) => SmallVec::from_slice(&[(nth as u32, left)]),
            None => self.trees[left as usize].children.clone(),
        };
        if let Operand::Call { nth, .. } = inference.by.operand {
            children.push((nth as u32, right));
            children.sort_unstable();
        }
        self.trees
            .insert_full(Tree {
                step: inference
                    .completes
                    .map(|step| (step.head, step.alternative)),
                children,
            })
            .0 as u32
    }

    fn flatten(&self, root: u32) -> Derivation {
        let (mut steps, mut pending) = (Vec::new(), vec![root]);
        while let Some(tree) = pending.pop() {
            let tree = &self.trees[tree as usize];
            steps.extend(
                tree.step
                    .map(|(head, alternative)| Step { head, alternative }),
            );
            pending.extend(tree.children.iter().rev().map(|child| child.1));
        }
        Derivation(steps)
    }
}
