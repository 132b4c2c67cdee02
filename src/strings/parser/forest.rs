//! Counts the trees in a filled chart, and builds any one of them.
//!
//! The forest is explored depth first from the root. A choice that leads back to a node on the
//! path is left out: then there are infinitely many trees, and those that remain are finite.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::check_memory;
use super::tables::{END, START, StateId, Tables};
use crate::grammar::{Analysis, Derivation, TreeCount};
use crate::model::{Control, Error, Result};
use crate::strings::flat::SymbolId;

/// After this many steps, each node takes its first choice only, and the count is a lower bound.
const COUNTING_STEPS: usize = 2_000_000;

/// The most rules that one derivation may use. Empty rules can make it exponentially large.
const MOST_STEPS: usize = 10_000_000;

/// Something that derives the tokens from one position to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    /// A nonterminal. Its choices are its rules.
    Symbol(SymbolId, usize, usize),
    /// The part of a body before the dot, which follows a nonterminal. Its choices are where that
    /// nonterminal begins.
    Prefix(StateId, usize, usize),
    /// Only terminals, or nothing.
    Leaf,
}

/// One way to derive a node.
#[derive(Clone, Copy, Debug)]
struct Choice {
    /// The rule, by its last state; [`END`] for a prefix.
    rule: StateId,
    /// Indices of finished nodes.
    parts: [u32; 2],
}

#[derive(Debug, Default)]
struct Finished {
    trees: u128,
    choices: Vec<Choice>,
}

#[derive(Clone, Copy)]
enum Status {
    OnPath,
    /// All its choices led back to the path, when this many nodes were finished.
    Blocked(usize),
    Finished(u32),
}

struct Frame {
    node: Node,
    /// The choice being explored, as a rule's last state or a position.
    cursor: Option<usize>,
    found: Finished,
}

struct Forest<'a> {
    tables: &'a Tables,
    chart: &'a Chart,
    /// What shortcuts skipped: finished rules as (end, origin, head, state), and splits of a
    /// prefix as (end, origin, state, split).
    skipped_rules: BTreeSet<(usize, usize, SymbolId, StateId)>,
    skipped_splits: BTreeSet<(usize, usize, StateId, usize)>,
    status: FxHashMap<Node, Status>,
    finished: Vec<Finished>,
    exact: bool,
    steps: usize,
}

/// The `nth` derivation in a chart that recorded an accepted input.
pub fn analyse(tables: &Tables, chart: &Chart, nth: usize, control: &Control) -> Result<Analysis> {
    let mut forest = Forest {
        tables,
        chart,
        skipped_rules: BTreeSet::new(),
        skipped_splits: BTreeSet::new(),
        status: FxHashMap::from_iter([(Node::Leaf, Status::Finished(0))]),
        finished: vec![Finished {
            trees: 1,
            choices: Vec::new(),
        }],
        exact: true,
        steps: 0,
    };
    forest.explore(symbol(START, 0, chart.input.len()), control)?;
    let root = forest.finished.len() - 1;
    let trees = forest.finished[root].trees;
    Ok(Analysis::Derived {
        derivation: forest.derivation(root, (nth as u128).min(trees - 1), control)?,
        trees: if forest.exact && trees < u128::MAX {
            TreeCount::Exactly(trees)
        } else {
            TreeCount::MoreThan(trees)
        },
    })
}

/// The empty string has the same trees at every position.
fn symbol(head: SymbolId, from: usize, to: usize) -> Node {
    if from == to {
        Node::Symbol(head, 0, 0)
    } else {
        Node::Symbol(head, from, to)
    }
}

impl Forest<'_> {
    fn explore(&mut self, root: Node, control: &Control) -> Result<()> {
        let mut path = vec![self.enter(root)];
        while let Some(frame) = path.last_mut() {
            control.check()?;
            self.steps += 1;
            let Some(cursor) = frame.cursor else {
                let (node, found) = (frame.node, std::mem::take(&mut frame.found));
                path.pop();
                self.leave(node, found);
                continue;
            };
            let (rule, parts) = self.parts(frame.node, cursor);
            match parts.map(|part| self.status_of(part)) {
                [None, _] => path.push(self.enter(parts[0])),
                [Some(Status::Finished(_)), None] => path.push(self.enter(parts[1])),
                [Some(Status::Finished(left)), Some(Status::Finished(right))] => {
                    let choice = Choice {
                        rule,
                        parts: [left, right],
                    };
                    frame.found.trees = frame.found.trees.saturating_add(self.trees(choice));
                    frame.found.choices.push(choice);
                    self.advance(frame);
                }
                _ => {
                    self.exact = false;
                    self.advance(frame);
                }
            }
            let bytes = self.status.len() * 200 + path.len() * size_of::<Frame>();
            check_memory(bytes, self.chart.input.len())?;
        }
        Ok(())
    }

    /// `None` if the node must be explored. A blocked one may be free once another is finished.
    fn status_of(&self, node: Node) -> Option<Status> {
        match self.status.get(&node)? {
            Status::Blocked(when) if *when != self.finished.len() => None,
            status => Some(*status),
        }
    }

    fn enter(&mut self, node: Node) -> Frame {
        self.status.insert(node, Status::OnPath);
        if let Node::Symbol(head, from, to) = node {
            self.restore_chains(head, from, to);
        }
        Frame {
            node,
            cursor: self.next_choice(node, None),
            found: Finished::default(),
        }
    }

    fn advance(&mut self, frame: &mut Frame) {
        frame.cursor = self.next_choice(frame.node, frame.cursor);
        let trees = frame.found.trees;
        let enough = trees == u128::MAX || trees > 0 && self.steps > COUNTING_STEPS;
        if enough && frame.cursor.take().is_some() {
            self.exact = false;
        }
    }

    fn leave(&mut self, node: Node, found: Finished) {
        let index = self.finished.len();
        if found.trees == 0 {
            self.status.insert(node, Status::Blocked(index));
        } else {
            self.status.insert(node, Status::Finished(index as u32));
            self.finished.push(found);
        }
    }

    fn trees(&self, choice: Choice) -> u128 {
        let [left, right] = choice.parts.map(|part| self.finished[part as usize].trees);
        left.saturating_mul(right)
    }

    /// Finds again what the shortcuts to this constituent skipped.
    fn restore_chains(&mut self, head: SymbolId, from: usize, to: usize) {
        let bottoms = self.chart.shortcuts.get(&(to, (head, from)));
        for mut link in bottoms.into_iter().flatten().copied() {
            while let Some((mut state, origin)) = self.chart.sets.sole_parent(self.tables, link)
                && self.skipped_splits.insert((to, origin, state, link.1))
            {
                while self.tables.state(state).next != END {
                    state += 1;
                    self.skipped_splits.insert((to, origin, state, to));
                }
                link = (self.tables.state(state).head, origin);
                self.skipped_rules.insert((to, origin, link.0, state));
            }
        }
    }

    fn next_choice(&mut self, node: Node, after: Option<usize>) -> Option<usize> {
        match node {
            Node::Symbol(head, from, to) => {
                let least = after.map_or(0, |state| state as StateId + 1);
                self.next_rule(head, from, to, least)
                    .map(|state| state as usize)
            }
            Node::Prefix(state, from, to) => {
                self.next_split(state, from, to, after.unwrap_or(to + 1))
            }
            Node::Leaf => None,
        }
    }

    /// The first rule from `least` on by which `head` derives these tokens.
    fn next_rule(&self, head: SymbolId, from: usize, to: usize, least: StateId) -> Option<StateId> {
        if from == to {
            let rules = &self.tables.empty_rules[head];
            return rules
                .get(rules.partition_point(|&state| state < least))
                .copied();
        }
        let sets = &self.chart.sets;
        let entries = sets.finished(to, head);
        let stored = entries[entries.partition_point(|entry| entry.state < least)..]
            .iter()
            .find(|entry| entry.state != END && sets.origins(entry).contains(from))
            .map(|entry| entry.state);
        let mut skipped =
            (self.skipped_rules).range((to, from, head, least)..(to, from, head, END));
        stored
            .into_iter()
            .chain(skipped.next().map(|rule| rule.3))
            .min()
    }

    /// The last position below `end` where the nonterminal before the dot can begin.
    fn next_split(&mut self, state: StateId, from: usize, to: usize, end: usize) -> Option<usize> {
        let terminals = self.tables.terminals_before(state - 1);
        if self.tables.is_first(state - 1 - terminals) {
            return Some(from + terminals as usize).filter(|&split| split < end);
        }
        let sets = &self.chart.sets;
        let before = self.tables.state(state - 1);
        let reaches = |split: usize| {
            if split == from {
                return before.opening;
            }
            let waiting = sets.waiting(split, before.next);
            (sets.origins_of(waiting, state - 1)).any(|origins| origins.contains(from))
        };
        let empty = (before.skippable && to < end).then_some(to);
        let union = sets.origins_of(sets.finished(to, before.next), END);
        let begins = union.flat_map(|origins| origins.below(end));
        let stored = (empty.into_iter().chain(begins))
            .take_while(|&split| split >= from)
            .inspect(|_| self.steps += 1)
            .find(|&split| reaches(split));
        let mut skipped = (self.skipped_splits).range((to, from, state, 0)..(to, from, state, end));
        stored.max(skipped.next_back().map(|split| split.3))
    }

    fn parts(&self, node: Node, cursor: usize) -> (StateId, [Node; 2]) {
        match node {
            Node::Symbol(_, from, to) => {
                let rule = cursor as StateId;
                (rule, [self.prefix(rule, from, to), Node::Leaf])
            }
            Node::Prefix(state, from, to) => {
                let last = symbol(self.tables.state(state - 1).next, cursor, to);
                (END, [self.prefix(state - 1, from, cursor), last])
            }
            Node::Leaf => (END, [Node::Leaf; 2]),
        }
    }

    /// The node of the part of a body before the dot, less the terminals at its end.
    fn prefix(&self, state: StateId, from: usize, to: usize) -> Node {
        let terminals = self.tables.terminals_before(state);
        let state = state - terminals;
        if self.tables.is_first(state) {
            Node::Leaf
        } else {
            Node::Prefix(state, from, to - terminals as usize)
        }
    }

    fn derivation(&self, root: usize, nth: u128, control: &Control) -> Result<Derivation> {
        let mut steps = Vec::new();
        let mut pending = vec![(root, nth)];
        while let Some((node, mut nth)) = pending.pop() {
            control.check()?;
            for &choice in &self.finished[node].choices {
                if let Some(later) = nth.checked_sub(self.trees(choice)) {
                    nth = later;
                    continue;
                }
                steps.extend((choice.rule != END).then(|| self.tables.rule(choice.rule)));
                let [left, right] = choice.parts.map(|part| part as usize);
                let radix = self.finished[right].trees;
                pending.extend([(right, nth % radix), (left, nth / radix)]);
                break;
            }
            if steps.len() > MOST_STEPS {
                return Err(Error::Limit(format!(
                    "the derivation passes the limit of {MOST_STEPS} steps: ask for the verdict alone"
                )));
            }
        }
        Ok(Derivation(steps))
    }
}
