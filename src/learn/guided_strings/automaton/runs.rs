//! Reading a sentence symbol by symbol, with its brackets as they are marked.

use smallvec::SmallVec;

use super::{Automaton, Edge, Label, StateId};
use crate::learn::guided_strings::alphabet::{Symbol, step_length, steps};

/// A state reached, after so many symbols, and by which edge.
pub type Stop = (StateId, usize, Option<Edge>);

impl Automaton {
    /// Whether a phrase can be finished from a state by these symbols.
    pub fn accepts(&self, state: StateId, symbols: &[Symbol]) -> bool {
        !self.accepting([state], symbols).is_empty()
    }

    /// Those of some states from which it can. If they are sorted, so is the result.
    pub fn accepting(
        &self,
        states: impl IntoIterator<Item = StateId>,
        symbols: &[Symbol],
    ) -> SmallVec<[StateId; 4]> {
        let ends = self.read(states, symbols).into_iter();
        let ends = ends.filter(|&(_, end)| self[end].is_final);
        let mut starts: SmallVec<_> = ends.map(|(start, _)| start).collect();
        starts.dedup();
        starts
    }

    /// Whether a state can read the first token or bracketed phrase of these symbols.
    pub fn can_read(&self, state: StateId, symbols: &[Symbol]) -> bool {
        !self
            .read([state], &symbols[..step_length(symbols)])
            .is_empty()
    }

    /// Each of some states with each state that these symbols lead to from it.
    pub fn read(
        &self,
        states: impl IntoIterator<Item = StateId>,
        symbols: &[Symbol],
    ) -> SmallVec<[(StateId, StateId); 4]> {
        let mut heads: SmallVec<[_; 4]> = states.into_iter().map(|state| (state, state)).collect();
        for step in steps(symbols) {
            let reads = self.reader(&mut heads.iter().map(|head| head.1), &symbols[step]);
            let mut next: SmallVec<[_; 4]> = SmallVec::new();
            for (start, state) in heads {
                let edges = self[state].edges.iter().filter(|edge| reads(edge.label));
                next.extend(edges.map(|edge| (start, edge.to)));
            }
            if next.len() > 1 {
                next.sort_unstable();
                next.dedup();
            }
            heads = next;
            if heads.is_empty() {
                break;
            }
        }
        heads
    }

    /// A run from a state that gets as far into these symbols as any does.
    pub fn longest_run(&self, state: StateId, symbols: &[Symbol]) -> Vec<Stop> {
        let (mut stops, mut level) = (vec![((state, 0, None), 0)], 0..1);
        for step in steps(symbols) {
            let mut heads = stops[level.clone()].iter().map(|(stop, _)| stop.0);
            let reads = self.reader(&mut heads, &symbols[step.clone()]);
            for from in level.clone() {
                for &edge in self[stops[from].0.0]
                    .edges
                    .iter()
                    .filter(|e| reads(e.label))
                {
                    if stops[level.end..].iter().all(|(stop, _)| stop.0 != edge.to) {
                        stops.push(((edge.to, step.end, Some(edge)), from));
                    }
                }
            }
            if stops.len() == level.end {
                break;
            }
            level = level.end..stops.len();
        }
        let back = std::iter::successors(Some(level.end - 1), |&at| (at > 0).then(|| stops[at].1));
        let mut run: Vec<Stop> = back.map(|at| stops[at].0).collect();
        run.reverse();
        run
    }

    /// The test of whether a label of these states reads a token or a bracketed phrase. All the
    /// modules are run at once, or nesting would take exponential time.
    fn reader(
        &self,
        states: &mut dyn Iterator<Item = StateId>,
        step: &[Symbol],
    ) -> impl Fn(Label) -> bool + use<> {
        let (first, mut callees) = (step[0], SmallVec::<[StateId; 4]>::new());
        if let [Symbol::Open(_), phrase @ .., _] = step {
            let labels = states.flat_map(|state| self[state].edges.iter().map(|edge| edge.label));
            callees.extend(
                labels
                    .filter(|l| l.first() == first)
                    .filter_map(Label::callee),
            );
            callees.sort_unstable();
            callees.dedup();
            callees = self.accepting(callees, phrase);
        }
        move |label| label.first() == first && label.callee().is_none_or(|c| callees.contains(&c))
    }
}
