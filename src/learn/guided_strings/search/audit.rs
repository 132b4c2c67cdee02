//! Looking for non-members that the rules derive.
//!
//! Each link was tested alone. What can still be wrong is two links together, so sentences are
//! chosen to hold as many untested combinations as they can: one yes then clears them all.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::facts::pairs;
use super::{Purpose, Search, Trial};
use crate::learn::guided_strings::rules::{Hypothesis, Link, Node, Part, Tree};
use crate::model::Result;

/// How many random sentences compete for one question.
const POOL: usize = 12;
/// How many questions go to the oracle together.
const BATCH: usize = 4;
/// How many slots of a sentence are filled at random.
const CHOICES: usize = 14;
/// An audit may ask this many questions, with given tokens or with learned ones, and one more for
/// every so many asked before it.
const ALLOWANCE: ([usize; 2], usize) = ([4, 30], 4);

/// How many sentences an audit takes if the answers are only guessed.
const GUESSES: usize = 200;

/// The combinations that members have shown, as hashes.
#[derive(Clone, Debug, Default)]
pub struct Coverage(FxHashSet<u64>);

impl Coverage {
    /// Notes the combinations in a derivation.
    pub fn add(&mut self, rules: &Hypothesis, tree: &Tree) {
        combinations(rules, tree, |hash| {
            self.0.insert(hash);
        });
    }

    /// How many combinations of a derivation are untested.
    pub fn novelty(&self, rules: &Hypothesis, tree: &Tree) -> usize {
        let mut new = Vec::new();
        combinations(rules, tree, |hash| {
            if !self.0.contains(&hash) && !new.contains(&hash) {
                new.push(hash);
            }
        });
        new.len()
    }
}

/// Neighbouring tokens; and each choice of a filler alone, with the choice before it in the same
/// rule, with the slot in which that rule stands, and with itself one level up.
fn combinations(rules: &Hypothesis, tree: &Tree, mut visit: impl FnMut(u64)) {
    fn hash(value: impl Hash) -> u64 {
        FxBuildHasher.hash_one(value)
    }
    pairs(&tree.sentence).for_each(|pair| visit(hash((0, pair))));
    let mut earlier: Vec<Option<Link>> = vec![None; tree.nodes.len()];
    for node in &tree.nodes {
        let link = (node.slot, node.part);
        if rules.fillers(node.slot).len() < 2 {
            continue;
        }
        visit(hash((1, link)));
        let Some(parent) = node.parent else { continue };
        if let Some(sibling) = earlier[parent].replace(link) {
            visit(hash((2, sibling, link)));
        }
        let outer = tree.nodes[parent].parent;
        let is_repeat = |other: &Node| other.parent == outer && (other.slot, other.part) == link;
        if rules.owner(tree.nodes[parent].slot) == tree.nodes[parent].part
            && tree.nodes.iter().any(is_repeat)
        {
            visit(hash((4, link)));
        }
        if rules.is_outermost(node.slot, false) || rules.is_outermost(node.slot, true) {
            visit(hash((3, tree.nodes[parent].slot, link)));
        }
    }
}

impl Search<'_, '_> {
    /// Asks about untested combinations, and mends the rules after each no.
    pub(super) fn audit(&mut self) -> Result<()> {
        for member in self.state.facts.members.clone() {
            self.cover(&member)?;
        }
        if !self.can_ask() {
            return self.audit_within(GUESSES);
        }
        let least = ALLOWANCE.0[usize::from(self.state.lexicon.is_learned())];
        self.audit_within(least + self.state.asked / ALLOWANCE.1)
    }

    /// The same in a few questions, and some more for each repair.
    pub(super) fn audit_within(&mut self, full: usize) -> Result<()> {
        let mut allowance = full;
        while allowance > 0 && self.can_judge() && !self.is_spent() {
            let trees = self.audit_batch(allowance.min(BATCH));
            if trees.is_empty() {
                break;
            }
            allowance -= trees.len();
            let trial = |tree| Trial::of(tree, Purpose::Audit);
            let answers = self.ask(&trees.iter().map(trial).collect_vec())?;
            for (tree, answer) in trees.iter().zip(&answers) {
                if *answer != Some(false) {
                    self.state.coverage.add(&self.state.rules, tree);
                }
            }
            let repairs = self.state.repairs;
            if answers.contains(&Some(false)) {
                self.honour_noes()?;
                self.settle()?;
                self.show()?;
            }
            if self.state.repairs > repairs && !self.state.is_tangled() {
                allowance = allowance.max(full / 2);
            }
        }
        Ok(())
    }

    /// Sentences whose novelties do not overlap.
    fn audit_batch(&mut self, size: usize) -> Vec<Tree> {
        let links = self.state.rules.links().collect_vec();
        let (confirmed, mut trees) = (self.state.coverage.clone(), Vec::new());
        for _ in 0..2 * size {
            if let Some(tree) = self.most_novel(&links, CHOICES) {
                self.state.coverage.add(&self.state.rules, &tree);
                trees.push(tree);
            }
            if trees.len() == size {
                break;
            }
        }
        self.state.coverage = confirmed;
        trees
    }

    /// Of some random derivations through these links, the one with most to show, if any has
    /// anything.
    pub(super) fn most_novel(&mut self, links: &[Link], choices: usize) -> Option<Tree> {
        let state = &mut *self.state;
        let pool = (0..POOL).filter_map(|_| {
            let link = *state.rng.choice(links)?;
            let tree = state.rules.wander(link, choices, &mut state.rng);
            let novelty = state.coverage.novelty(&state.rules, &tree);
            (novelty > 0).then_some((novelty, tree))
        });
        let best = pool.max_by_key(|(novelty, tree)| (*novelty, Reverse(tree.sentence.len())));
        best.map(|(_, tree)| tree)
    }

    /// Notes the combinations that a member shows.
    pub(super) fn cover(&mut self, member: &[Part]) -> Result<()> {
        if let Some(tree) = self.tree(member)? {
            self.state.coverage.add(&self.state.rules, &tree);
        }
        Ok(())
    }
}
