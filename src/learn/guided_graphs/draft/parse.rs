//! Parsing with a draft, from the top down over the store's tables.
//!
//! The search tries thousands of drafts on the same few small graphs, so unlike the graph parser
//! this one prepares nothing for a grammar, and keeps everything that it learns about a graph.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Draft;
use super::rule::{Name, Rule, START};
use crate::learn::guided_graphs::shape::Shape;
use crate::learn::guided_graphs::store::{Id, Outline, Store};

/// The work allowed for a graph, for each pair of its items, when many drafts are tried.
pub const PATIENCE: usize = 800;
/// The same when one draft is checked.
pub const GREAT_PATIENCE: usize = 20_000;

/// What one or more derivations used.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// One bit for each rule of the draft. All rules past the 127th share the last.
    rules: u128,
    /// How much choosing it took, in eighths of a bit, if all rules of a head are equally likely.
    pub surprise: usize,
}

impl Usage {
    fn bit(index: usize) -> u128 {
        1 << index.min(127)
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            rules: self.rules | other.rules,
            surprise: self.surprise + other.surprise,
        }
    }

    /// The draft with the used rules only.
    pub fn select(self, draft: &Draft) -> Draft {
        let rules = draft.rules().iter().enumerate();
        rules
            .filter(|(index, _)| self.rules & Self::bit(*index) != 0)
            .map(|(_, rule)| *rule)
            .collect()
    }
}

/// A fragment that a nonterminal would have to derive for a graph to be accepted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Goal {
    pub name: Name,
    pub fragment: Id,
}

impl Goal {
    pub fn whole(graph: Id) -> Self {
        Self {
            name: START,
            fragment: graph,
        }
    }
}

pub struct Parser<'a> {
    draft: &'a Draft,
    /// Where each nonterminal's rules begin.
    starts: Vec<usize>,
    outlines: Vec<Outline>,
    derived: FxHashMap<Goal, Option<Usage>>,
    /// The work allowed for a graph, for each pair of its items.
    patience: usize,
    deadline: usize,
    /// Whether some parse was cut short, so that a graph may have been rejected wrongly.
    gave_up: bool,
}

impl<'a> Parser<'a> {
    pub fn new(store: &mut Store, draft: &'a Draft, patience: usize) -> Self {
        let mut outlines = vec![Outline::default(); draft.names() as usize];
        let mut grew = true;
        while std::mem::take(&mut grew) {
            store.work += 8 * draft.rules().len();
            for rule in draft.rules().iter().rev() {
                let holes = rule.calls().iter().map(|&name| outlines[name as usize]);
                let outline = Outline::of(&store[rule.skeleton], holes);
                grew |= outline.excess(outlines[rule.head as usize]) > 0;
                outlines[rule.head as usize].0 |= outline.0;
            }
        }
        let start = |name| draft.rules().partition_point(|rule| rule.head < name);
        Self {
            draft,
            starts: (0..=outlines.len() as Name).map(start).collect(),
            outlines,
            derived: FxHashMap::with_capacity_and_hasher(100, Default::default()),
            patience,
            deadline: 0,
            gave_up: false,
        }
    }

    /// What one derivation of the graph uses, if one is found.
    pub fn derivation(&mut self, store: &mut Store, graph: Id) -> Option<Usage> {
        if std::mem::take(&mut self.gave_up) {
            self.derived.retain(|_, rules| rules.is_some());
        }
        let goal = self.begin(store, graph);
        self.derive(store, goal)
    }

    /// Allows the work for a graph, and returns its goal.
    fn begin(&mut self, store: &Store, graph: Id) -> Goal {
        self.deadline = store.work + self.patience * (4 + store[graph].size()).pow(2);
        Goal::whole(graph)
    }

    /// Whether the graph is surely derived.
    pub fn accepts(&mut self, store: &mut Store, graph: Id) -> bool {
        self.derivation(store, graph).is_some()
    }

    /// Whether the graph is surely not derived.
    pub fn rejects(&mut self, store: &mut Store, graph: Id) -> bool {
        !self.accepts(store, graph) && self.is_sure()
    }

    /// Whether the last parse tried everything.
    pub fn is_sure(&self) -> bool {
        !self.gave_up
    }

    /// How far a goal's ports are from anything that its nonterminal makes.
    pub fn strangeness(&self, store: &Store, goal: Goal) -> u32 {
        store
            .outline(goal.fragment)
            .excess(self.outlines[goal.name as usize])
    }

    /// Likewise for a body that might become a rule of the nonterminal.
    pub fn strangeness_of(&self, name: Name, body: &Shape) -> u32 {
        let holes = body.calls().map(|call| self.outlines[call.name as usize]);
        Outline::of(body, holes).excess(self.outlines[name as usize])
    }

    /// The goals of which any one would complete a derivation of a rejected graph.
    pub fn goals(&mut self, store: &mut Store, graph: Id) -> Vec<Goal> {
        let mut goals = vec![self.begin(store, graph)];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&goal) = goals.get(next).filter(|_| store.work < self.deadline) {
            next += 1;
            for rule in self.draft.rules_of(goal.name) {
                let holes = rule.calls().len();
                let ways = store.ways(rule.skeleton, holes, goal.fragment);
                for way in ways.pieces.step_by(holes.max(1)) {
                    let mut unmet = (0..holes).filter_map(|hole| {
                        let part = part_of(store, rule, way, hole);
                        self.derive(store, part).is_none().then_some(part)
                    });
                    if let (Some(only), None) = (unmet.next(), unmet.next()) {
                        goals.extend(seen.insert(only).then_some(only));
                    }
                }
            }
        }
        goals
    }

    /// Each step down has fewer items or follows a unit rule, so the depth is small.
    fn derive(&mut self, store: &mut Store, goal: Goal) -> Option<Usage> {
        store.work += 1;
        if self.strangeness(store, goal) > 0 {
            return None;
        }
        // A goal under way counts as failed, which ends a cycle of unit rules in a raw draft.
        match self.derived.entry(goal) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(unknown) => unknown.insert(None),
        };
        let name = goal.name as usize;
        let found = (self.starts[name]..self.starts[name + 1])
            .find_map(|index| self.apply(store, index, goal.fragment));
        if found.is_some() {
            self.derived.insert(goal, found);
        }
        found
    }

    fn apply(&mut self, store: &mut Store, index: usize, fragment: Id) -> Option<Usage> {
        if store.work > self.deadline {
            self.gave_up = true;
            return None;
        }
        let rule = &self.draft.rules()[index];
        let holes = rule.calls().len();
        let ways = store.ways(rule.skeleton, holes, fragment);
        self.gave_up |= ways.cut_short;
        let choices = self.starts[rule.head as usize + 1] - self.starts[rule.head as usize];
        let surprise = (choices as u128).saturating_pow(8).ilog2() as usize;
        let used = Usage {
            rules: Usage::bit(index),
            surprise,
        };
        if holes == 0 {
            return ways.fits.then_some(used);
        }
        ways.pieces.step_by(holes).find_map(|way| {
            let fits = |hole| self.strangeness(store, part_of(store, rule, way, hole)) == 0;
            if !(1..holes).all(fits) {
                return None;
            }
            (0..holes).try_fold(used, |used, hole| {
                let part = part_of(store, rule, way, hole);
                Some(used.and(self.derive(store, part)?))
            })
        })
    }
}

fn part_of(store: &Store, rule: &Rule, way: u32, hole: usize) -> Goal {
    Goal {
        name: rule.calls()[hole],
        fragment: store.piece(way + hole as u32),
    }
}
