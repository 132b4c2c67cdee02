//! From the automaton to expressions: a graph whose nodes are taken out one by one.
//!
//! The automaton has no empty edges, so each place that may end an operand repeats all that can
//! follow one. What several nodes have in common is first given a node of its own. Most of the graph
//! then falls into sequences, choices and lists, as the language was once written.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Sources;
use super::expression::{Expression, Expressions, Node};
use crate::learn::guided_strings::alphabet::{Shape, Symbol};
use crate::learn::guided_strings::automaton::{Edge, StateId};
use crate::model::{Control, Result};

/// The node at which every phrase ends.
const END: usize = 0;
/// What nodes have in common is not looked for among more of them than this.
const MOST_COMPARED: usize = 600;

/// An edge without its source.
type Arc = (usize, Expression);

/// By number of a rule: what it stands for. The first is the whole sentence.
pub type Definitions = BTreeMap<usize, Expression>;

/// The automaton as expressions that may use each other.
pub fn definitions(
    sources: &Sources,
    all: &mut Expressions,
    control: &Control,
) -> Result<Definitions> {
    let (mut arcs, roots) = arcs(sources, all);
    if arcs.len() <= MOST_COMPARED {
        while share_whole(&mut arcs) || share_part(&mut arcs) {
            control.check()?;
        }
    }
    let mut graph = Graph {
        out: vec![BTreeMap::new(); arcs.len()],
        into: vec![BTreeSet::new(); arcs.len()],
        loops: vec![Expression::EMPTY; arcs.len()],
        all,
    };
    for (from, arcs) in arcs.into_iter().enumerate() {
        for (to, ways) in arcs.into_iter().into_group_map().into_iter().sorted() {
            let way = graph.all.choice(ways);
            graph.connect(from, way, to);
        }
    }
    graph.reduce(roots + 1, control)?;
    Ok(graph.definitions())
}

/// The end, a root for each module, then a node for each kind of state; and the number of roots.
fn arcs(sources: &Sources, all: &mut Expressions) -> (Vec<BTreeSet<Arc>>, usize) {
    let Sources {
        automaton,
        alphabet,
        ..
    } = sources;
    let classes = automaton.likeness();
    let class = |state: StateId| classes[state.index()];
    let states = automaton
        .live()
        .iter()
        .copied()
        .unique_by(|&state| class(state))
        .collect_vec();
    let callees = states
        .iter()
        .flat_map(|&state| automaton.exits(state))
        .filter_map(|e| e.label.callee());
    let roots = [StateId::START]
        .into_iter()
        .chain(callees)
        .unique_by(|&state| class(state))
        .collect_vec();
    let rules: FxHashMap<_, _> = roots.iter().map(|&root| class(root)).zip(1..).collect();
    // Modules get nodes of their own even where they end alike, so that each falls apart alone.
    let (mut nodes, mut pending) = (FxHashMap::default(), Vec::new());
    let mut node = |root: usize, state: StateId, pending: &mut Vec<(usize, StateId)>| {
        *nodes.entry((root, class(state))).or_insert_with(|| {
            pending.push((root, state));
            roots.len() + pending.len()
        })
    };
    let mut arcs = vec![BTreeSet::new()];
    for (root, &state) in roots.iter().enumerate() {
        arcs.push(BTreeSet::from([(
            node(root, state, &mut pending),
            Expression::EMPTY,
        )]));
    }
    let written = |all: &mut Expressions, symbol: Symbol| match alphabet
        .written(symbol)
        .map(|t| alphabet.shape(t))
    {
        Some(Shape::Literal(text)) => all.add(Node::Text(text.clone())),
        Some(Shape::Group(group)) => all.add(Node::Class(group.class())),
        Some(Shape::Number(bounds)) => all.add(Node::Number(*bounds)),
        None => Expression::EMPTY,
    };
    while let Some(&(root, state)) = pending.get(arcs.len() - roots.len() - 1) {
        let mut ways = BTreeMap::<usize, Vec<Expression>>::new();
        for Edge { label, to } in automaton.exits(state) {
            let mut way = written(all, label.first());
            if let Some(callee) = label.callee() {
                let inside = [
                    way,
                    all.add(Node::Rule(rules[&class(callee)])),
                    written(all, label.last()),
                ];
                way = all.sequence(inside);
            }
            ways.entry(node(root, to, &mut pending))
                .or_default()
                .push(way);
        }
        let mut own = BTreeSet::from_iter(
            automaton[state]
                .is_final
                .then_some((END, Expression::EMPTY)),
        );
        for (to, ways) in ways {
            let way = all.choice(ways);
            own.extend(all.alternatives(way).into_iter().map(|way| (to, way)));
        }
        arcs.push(own);
    }
    (arcs, roots.len())
}

/// Where a node has all the arcs of another, it goes to that one instead.
fn share_whole(arcs: &mut [BTreeSet<Arc>]) -> bool {
    let order = (0..arcs.len())
        .sorted_by_key(|&node| Reverse(arcs[node].len()))
        .collect_vec();
    let mut changed = false;
    for (&wide, &narrow) in order.iter().cartesian_product(&order) {
        let is_useful = |&(to, way): &Arc| to != wide && way != Expression::EMPTY;
        if wide != narrow
            && arcs[narrow].len() < arcs[wide].len()
            && arcs[narrow].is_subset(&arcs[wide])
            && arcs[narrow].iter().any(is_useful)
        {
            arcs[wide] = &arcs[wide] - &arcs[narrow];
            arcs[wide].insert((narrow, Expression::EMPTY));
            changed = true;
        }
    }
    changed
}

/// Gives a new node the arcs that it saves most to share.
fn share_part(arcs: &mut Vec<BTreeSet<Arc>>) -> bool {
    let owners = arcs
        .iter()
        .enumerate()
        .flat_map(|(node, own)| own.iter().map(move |&arc| (arc, node)));
    let owners = owners
        .filter(|&((to, _), node)| to != node)
        .into_group_map();
    let pairs = owners
        .values()
        .flat_map(|nodes| nodes.iter().copied().tuple_windows());
    let common = |(one, other): (usize, usize)| {
        let both = arcs[one].intersection(&arcs[other]).copied();
        both.filter(|&(to, _)| to != one && to != other)
            .collect::<BTreeSet<_>>()
    };
    let sharers = |set: &BTreeSet<Arc>| {
        let nodes = set
            .first()
            .into_iter()
            .flat_map(|arc| &owners[arc])
            .copied();
        nodes
            .filter(|&node| set.is_subset(&arcs[node]) && set.iter().all(|arc| arc.0 != node))
            .collect_vec()
    };
    let is_useful =
        |set: &BTreeSet<Arc>| set.len() > 1 || set.iter().any(|arc| arc.1 != Expression::EMPTY);
    let sets = pairs.unique().map(common).filter(is_useful).unique();
    let saving = |set: &BTreeSet<Arc>| {
        (
            set.iter().map(|arc| arc.0).dedup().count(),
            set.len(),
            sharers(set).len(),
        )
    };
    let Some((_, set)) = sets.map(|set| (saving(&set), set)).max() else {
        return false;
    };
    let (nodes, new) = (sharers(&set), arcs.len());
    for node in nodes {
        arcs[node] = &arcs[node] - &set;
        arcs[node].insert((new, Expression::EMPTY));
    }
    arcs.push(set);
    true
}

struct Graph<'a> {
    all: &'a mut Expressions,
    out: Vec<BTreeMap<usize, Expression>>,
    into: Vec<BTreeSet<usize>>,
    /// By node: what leads back to it at once, any number of times.
    loops: Vec<Expression>,
}

impl Graph<'_> {
    fn connect(&mut self, from: usize, way: Expression, to: usize) {
        if from == to {
            let earlier = self.all.children(self.loops[from]);
            let item = self.all.choice(earlier.into_iter().chain([way]));
            self.loops[from] = self.all.star(item);
            return;
        }
        let earlier = self.out[from].get(&to).copied();
        let way = self.all.choice(earlier.into_iter().chain([way]));
        self.out[from].insert(to, way);
        self.into[to].insert(from);
    }

    fn disconnect(&mut self, from: usize, to: usize) -> Expression {
        self.into[to].remove(&from);
        self.out[from].remove(&to).unwrap_or(Expression::EMPTY)
    }

    /// Takes out nodes from `first` on, for as long as that makes the graph no larger.
    fn reduce(&mut self, first: usize, control: &Control) -> Result<()> {
        let mut nodes = (first..self.out.len()).rev().collect_vec();
        loop {
            control.check()?;
            let count = nodes.len();
            nodes.retain(|&node| self.paths(node) > 1 || !self.bypass(node));
            if nodes.len() < count || nodes.iter().any(|&node| self.close_list(node)) {
                continue;
            }
            let growth = |node: usize| {
                let size = self.into[node].len() + self.out[node].len();
                let size_of = |way: &Expression| self.all.parts(*way).len();
                let repeated: usize = match self.into[node].len() {
                    1 => self.into[node]
                        .iter()
                        .map(|&from| size_of(&self.out[from][&node]))
                        .sum(),
                    _ => self.out[node].values().map(size_of).sum(),
                };
                (self.paths(node) <= size).then(|| {
                    (
                        self.paths(node) + 1 - size.min(self.paths(node) + 1),
                        (repeated + size_of(&self.loops[node])) * (self.paths(node) - 1),
                    )
                })
            };
            let cheap = nodes
                .iter()
                .filter_map(|&node| Some((growth(node)?, node)))
                .sorted();
            // In a large graph the order matters less than the time.
            let chosen = cheap
                .take(1 + count / MOST_COMPARED * count / 8)
                .map(|(_, node)| node)
                .collect_vec();
            if chosen.is_empty() {
                return Ok(());
            }
            for node in chosen {
                if self.paths(node) <= self.into[node].len() + self.out[node].len() {
                    self.bypass(node);
                }
            }
            nodes.retain(|&node| !self.out[node].is_empty());
        }
    }

    fn paths(&self, node: usize) -> usize {
        self.into[node].len() * self.out[node].len()
    }

    /// Replaces a node by an edge for each path through it.
    fn bypass(&mut self, node: usize) -> bool {
        let sources = self.into[node].clone().into_iter();
        let sources = sources
            .map(|from| (from, self.disconnect(from, node)))
            .collect_vec();
        let targets = self.out[node].clone().into_keys();
        let targets = targets
            .map(|to| (self.disconnect(node, to), to))
            .collect_vec();
        for (&(from, before), &(after, to)) in sources.iter().cartesian_product(&targets) {
            let way = self.all.sequence([before, self.loops[node], after]);
            self.connect(from, way, to);
        }
        true
    }

    /// If a node leads only to one that nothing else leads to, an edge back is a separator.
    fn close_list(&mut self, node: usize) -> bool {
        let Ok((&next, &item)) = self.out[node].iter().exactly_one() else {
            return false;
        };
        if self.into[next].len() > 1 || !self.out[next].contains_key(&node) {
            return false;
        }
        let [before, after] =
            [node, next].map(|at| std::mem::replace(&mut self.loops[at], Expression::EMPTY));
        let (item, separator) = (
            self.all.sequence([before, item, after]),
            self.disconnect(next, node),
        );
        let list = self.all.list(item, separator);
        self.out[node].insert(next, list);
        true
    }

    fn definitions(self) -> Definitions {
        let mut definitions = Definitions::new();
        for (node, out) in self
            .out
            .iter()
            .enumerate()
            .filter(|(_, out)| !out.is_empty())
        {
            let way = |(&to, &way): (&usize, &Expression)| {
                let rest = (to != END).then(|| self.all.add(Node::Rule(to)));
                self.all.sequence([way].into_iter().chain(rest))
            };
            let ways = out.iter().map(way).collect_vec();
            let ways = self.all.choice(ways);
            definitions.insert(node, self.all.sequence([self.loops[node], ways]));
        }
        definitions
    }
}
