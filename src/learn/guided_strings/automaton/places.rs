//! The place in a member that each state stands for.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Automaton, Edge, StateId};
use crate::learn::guided_strings::alphabet::{Bracket, Sentence, Symbol};

impl Automaton {
    /// A state, its parent, and so on up to the start of its module.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// The symbols before a state's place.
    pub fn before(&self, state: StateId) -> Sentence {
        let steps = self
            .lineage(state)
            .map(|state| self[state].step.iter().rev());
        let mut before: Sentence = steps.flatten().copied().collect();
        before.reverse();
        before
    }

    /// The symbols after the phrase that a state is in.
    pub fn after(&self, state: StateId) -> &[Symbol] {
        &self[self[state].module].after
    }

    /// The last symbol before a state's place, and the last before its parent's.
    pub fn context(&self, state: StateId) -> [Option<Symbol>; 2] {
        [
            self[state].arrival(),
            self[state].parent.and_then(|parent| self[parent].arrival()),
        ]
    }

    /// A new state for the place that a token or a bracketed phrase leads to, with the ways on of a
    /// `model`. No edge leads there yet.
    pub fn add_state(
        &mut self,
        parent: StateId,
        step: &[Symbol],
        model: Option<StateId>,
    ) -> StateId {
        let new = self.push(Some(parent), step.to_vec(), Vec::new());
        model
            .into_iter()
            .for_each(|model| self.inherit(new, model, Some));
        new
    }

    /// A new module for what may stand in a bracket at a state, if `rest` follows. It starts as a
    /// copy of a `model`.
    pub fn add_module(
        &mut self,
        caller: StateId,
        bracket: Bracket,
        rest: &[Symbol],
        model: Option<StateId>,
    ) -> StateId {
        let before = [self.before(caller), vec![Symbol::Open(bracket)]].concat();
        let after = [&[Symbol::Close(bracket)], rest, self.after(caller)].concat();
        let start = self.push(None, before, after);
        let mut copies =
            IndexMap::<_, _, FxBuildHasher>::from_iter(model.map(|model| (model, start)));
        // The steps are spelled first, since every change forgets the shortest phrases.
        let (mut planned, mut next) = (Vec::new(), 0);
        while let Some((&old, &new)) = copies.get_index(next) {
            for edge in self.exits(old) {
                copies.entry(edge.to).or_insert_with(|| {
                    planned.push((new, self.plainest(edge.label)));
                    StateId(start.0 + planned.len() as u32)
                });
            }
            next += 1;
        }
        for (parent, step) in planned {
            self.add_state(parent, &step, None);
        }
        for (&old, &new) in &copies {
            self.inherit(new, old, |to| copies.get(&to).copied());
        }
        start
    }

    /// Gives a state the ways on of another too, each to the `target` that stands for its own.
    pub(super) fn inherit(
        &mut self,
        heir: StateId,
        model: StateId,
        target: impl Fn(StateId) -> Option<StateId>,
    ) {
        for Edge { label, to } in self[model].edges.clone() {
            target(to)
                .into_iter()
                .for_each(|to| self.link(heir, Edge { label, to }));
        }
        self.set_final(heir, self[heir].is_final || self[model].is_final);
    }

    /// Whether an edge is the one by which its target's place is reached.
    pub fn is_origin(&self, from: StateId, edge: Edge) -> bool {
        let (to, label) = (&self[edge.to], edge.label);
        to.parent == Some(from)
            && to.step[0] == label.first()
            && label
                .callee()
                .is_none_or(|callee| self.accepts(callee, &to.step[1..to.step.len() - 1]))
    }

    /// Moves each live state whose place no longer leads to it to one that does. Returns those moved.
    pub fn resettle(&mut self) -> Vec<StateId> {
        let starts = self
            .live()
            .iter()
            .copied()
            .filter(|&state| self[state].parent.is_none());
        let mut open: Vec<StateId> = starts.collect();
        let (mut is_settled, mut others, mut moves) =
            (vec![false; self.len()], VecDeque::new(), Vec::new());
        open.iter()
            .for_each(|start| is_settled[start.index()] = true);
        loop {
            while let Some(from) = open.pop() {
                for edge in self.exits(from) {
                    if !self.is_origin(from, edge) {
                        others.push_back((from, edge));
                    } else if !std::mem::replace(&mut is_settled[edge.to.index()], true) {
                        open.push(edge.to);
                    }
                }
            }
            let Some((from, edge)) = others.pop_front() else {
                break;
            };
            if !std::mem::replace(&mut is_settled[edge.to.index()], true) {
                moves.push((edge.to, from, self.plainest(edge.label)));
                open.push(edge.to);
            }
        }
        let settle = |(moved, parent, step): (StateId, StateId, Sentence)| {
            let state = &mut self.states[moved.index()];
            (state.parent, state.step) = (Some(parent), step);
            moved
        };
        moves.into_iter().map(settle).collect()
    }
}
