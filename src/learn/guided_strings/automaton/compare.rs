//! Comparing states by what the automaton accepts from them.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Automaton, Edge, StateId};
use crate::learn::guided_strings::alphabet::Sentence;

/// How many brackets deep a difference is looked for.
const DEEPEST: usize = 1;

impl Automaton {
    /// Whether `wide` can follow every move of `narrow`. It then accepts all that `narrow` does.
    /// Of several edges that begin alike only one is followed, so a no may be mistaken.
    pub fn includes(&self, wide: StateId, narrow: StateId) -> bool {
        let (mut met, mut open) = (FxHashSet::default(), vec![(wide, narrow)]);
        while let Some((wide, narrow)) = open.pop() {
            if wide == narrow || !met.insert((wide, narrow)) {
                continue;
            }
            if self[narrow].is_final && !self[wide].is_final {
                return false;
            }
            for edge in &self[narrow].edges {
                let Some(other) = self.counterpart(wide, *edge) else {
                    return false;
                };
                open.push((other.to, edge.to));
                open.extend(other.label.callee().zip(edge.label.callee()));
            }
        }
        true
    }

    /// A short ending that is accepted from one state and not from another, if one is found.
    pub fn difference(&self, has: StateId, lacks: StateId) -> Option<Sentence> {
        self.differences(has, lacks, 1).pop()
    }

    /// Up to `count` such endings, each of which parts from the other state's ways at another point.
    pub fn differences(&self, has: StateId, lacks: StateId, count: usize) -> Vec<Sentence> {
        self.differences_within(has, lacks, count, DEEPEST)
    }

    fn differences_within(
        &self,
        has: StateId,
        lacks: StateId,
        count: usize,
        depth: usize,
    ) -> Vec<Sentence> {
        let mut found = Vec::new();
        let mut pairs =
            IndexMap::<_, Sentence, FxBuildHasher>::from_iter([((has, lacks), Vec::new())]);
        let mut next = 0;
        while let Some((&(one, other), path)) = pairs.get_index(next) {
            let path = path.clone();
            let mut endings =
                Vec::from_iter((self[one].is_final && !self[other].is_final).then(Vec::new));
            let mut parted = Vec::new();
            for edge in self.exits(one) {
                let Some(like) = self.counterpart(other, edge) else {
                    if !parted.contains(&edge.to) {
                        parted.push(edge.to);
                        endings.push(self.ending_by(edge));
                    }
                    continue;
                };
                let callees = edge
                    .label
                    .callee()
                    .zip(like.label.callee())
                    .filter(|(a, b)| a != b && depth > 0);
                if let Some(phrase) =
                    callees.and_then(|(a, b)| self.differences_within(a, b, 1, depth - 1).pop())
                {
                    endings.push([&edge.label.enclose(&phrase), self.ending(edge.to)].concat());
                }
                if edge.to != like.to {
                    pairs
                        .entry((edge.to, like.to))
                        .or_insert_with(|| [&path[..], &self.plainest(edge.label)].concat());
                }
            }
            let endings = endings
                .into_iter()
                .sorted_by_key(Vec::len)
                .map(|ending| [&path[..], &ending].concat());
            found.extend(
                endings
                    .filter(|ending| !self.accepts(lacks, ending))
                    .take(count - found.len()),
            );
            if found.len() == count {
                break;
            }
            next += 1;
        }
        found
    }

    /// The edge of a state that is most like another, if any begins as that does.
    pub fn counterpart(&self, state: StateId, edge: Edge) -> Option<Edge> {
        let mut edges = self[state].edges.iter().copied();
        if edge.label.callee().is_none() {
            return edges.rfind(|other| other.label == edge.label);
        }
        let alike = edges.filter(|other| other.label.first() == edge.label.first());
        alike.max_by_key(|other| (other.label == edge.label, other.to == edge.to))
    }

    /// Whether a state has an edge like each of another's, and is final if that is.
    pub fn has_ways_of(&self, wide: StateId, narrow: StateId) -> bool {
        self[narrow].is_final <= self[wide].is_final
            && self[narrow]
                .edges
                .iter()
                .all(|&edge| self.counterpart(wide, edge).is_some())
    }

    /// By state: a number that it shares with the live states that behave just like it.
    pub fn likeness(&self) -> Vec<usize> {
        let mut classes = self
            .ids()
            .map(|state| usize::from(self[state].is_final))
            .collect_vec();
        let mut count = 0;
        loop {
            let class = |state: StateId| classes[state.index()];
            let mut numbers = FxHashMap::default();
            let mut finer = classes.clone();
            for &state in self.live() {
                let way = |e: Edge| (e.label.first(), e.label.callee().map(class), class(e.to));
                let ways = self
                    .exits(state)
                    .map(way)
                    .sorted_unstable()
                    .dedup()
                    .collect_vec();
                let next = numbers.len();
                finer[state.index()] = *numbers.entry((class(state), ways)).or_insert(next);
            }
            classes = finer;
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                return classes;
            }
        }
    }
}
