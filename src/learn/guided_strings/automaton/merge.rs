//! Making do with fewer edges and states.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Arc, Automaton, Edge, Label, StateId};

/// How many pairs of edges are united at a time.
const MOST_UNIONS: usize = 32;

impl Automaton {
    /// Removes each edge that another of the same state does all the work of.
    pub fn drop_narrower_edges(&mut self) {
        for state in self.live().to_vec() {
            let edges = self[state].edges.iter().copied();
            let alike = edges.into_group_map_by(|edge| edge.label.first());
            // Each removal bears on the next, so the order must not be that of a hash table.
            for (one, other) in alike
                .values()
                .sorted_unstable()
                .flat_map(|edges| edges.iter().tuple_combinations())
            {
                for (wide, narrow) in [(other, one), (one, other)] {
                    let callees = wide.label.callee().zip(narrow.label.callee());
                    if self[state].edges.contains(wide)
                        && self.includes(wide.to, narrow.to)
                        && callees.is_none_or(|(wide, narrow)| self.includes(wide, narrow))
                    {
                        self.unlink(state, *narrow);
                    }
                }
            }
        }
    }

    /// Replaces two edges with one label by an edge to a state that has the ways of both targets.
    pub fn unite_targets(&mut self) {
        let mut unions = FxHashMap::default();
        for _ in 0..MOST_UNIONS {
            let fork = |&state: &StateId| {
                let edges = self.exits(state).sorted_unstable().tuple_windows();
                edges
                    .filter(|(one, other)| one.label == other.label)
                    .map(|pair| (state, pair))
                    .next()
            };
            let Some((from, (one, other))) = self.live().iter().find_map(fork) else {
                return;
            };
            let is_wider = |wide: Edge, narrow: Edge| {
                self.is_origin(from, wide) || self.includes(wide.to, narrow.to)
            };
            let known = [(one, other), (other, one)]
                .into_iter()
                .find(|&(wide, narrow)| is_wider(wide, narrow));
            let known = known
                .map(|(wide, _)| wide.to)
                .or(unions.get(&(one.to, other.to)).copied());
            let to = known.unwrap_or_else(|| self.add_state(from, &self.plainest(one.label), None));
            unions.insert((one.to, other.to), to);
            for edge in [one, other] {
                self.unlink(from, edge);
            }
            self.link(from, Edge { to, ..one });
            for old in [one.to, other.to] {
                if !self.includes(to, old) {
                    self.inherit(to, old, Some);
                }
            }
        }
    }

    /// Replaces each edge by what `moved` makes of it.
    pub fn redirect(&mut self, moved: impl Fn(StateId, Edge) -> Edge) {
        for state in self.ids() {
            let edges = self[state].edges.iter().map(|&edge| moved(state, edge));
            if !edges.clone().eq(self[state].edges.iter().copied()) {
                self.edit(state).edges = edges.unique().collect();
            }
        }
    }

    /// Sends edges and calls to the oldest of the states that behave alike, unless that would make an
    /// edge that `is_wrong`. If it is `strict`, they must also come after the same symbol.
    pub fn merge_alike(&mut self, strict: bool, is_wrong: impl Fn(Arc) -> bool) {
        let (classes, mut targets, mut callees) =
            (self.likeness(), FxHashMap::default(), FxHashMap::default());
        let (mut target, mut callee) = (self.ids().collect_vec(), self.ids().collect_vec());
        for &state in self.live().iter().sorted() {
            let (class, module, last) = (
                classes[state.index()],
                self[state].module,
                self[state].arrival(),
            );
            target[state.index()] = *targets
                .entry((class, module, last.filter(|_| strict)))
                .or_insert(state);
            if module == state {
                callee[state.index()] = *callees.entry((class, last)).or_insert(state);
            }
        }
        self.redirect(|from, edge| {
            let label = match edge.label {
                Label::Call(bracket, old) => Label::Call(bracket, callee[old.index()]),
                token => token,
            };
            let merged = Edge {
                label,
                to: target[edge.to.index()],
            };
            if is_wrong((from, merged)) {
                edge
            } else {
                merged
            }
        });
    }
}
