//! Ways through the automaton: the shortest, and any that a caller chooses edge by edge.

use std::cell::OnceCell;

use fastrand::Rng;
use itertools::Itertools;

use super::{Arc, Automaton, Edge, Label, StateId};
use crate::learn::guided_strings::alphabet::{Sentence, Symbol, step_length};

const ENDLESS: u32 = u32::MAX / 4;

/// How each state is finished soonest.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    lengths: Vec<u32>,
    edges: Vec<Option<Edge>>,
    endings: Vec<OnceCell<Sentence>>,
    live: OnceCell<Vec<StateId>>,
}

impl Routes {
    fn new(automaton: &Automaton) -> Self {
        let length = |state| {
            if automaton[state].is_final {
                0
            } else {
                ENDLESS
            }
        };
        let mut routes = Self {
            lengths: automaton.ids().map(length).collect(),
            edges: vec![None; automaton.len()],
            endings: vec![OnceCell::new(); automaton.len()],
            live: OnceCell::new(),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            // Edges mostly lead to younger states.
            for state in automaton.ids().rev() {
                for &edge in &automaton[state].edges {
                    let length = routes.through(edge);
                    if length < routes.lengths[state.index()] {
                        routes.lengths[state.index()] = length;
                        routes.edges[state.index()] = Some(edge);
                        changed = true;
                    }
                }
            }
        }
        routes
    }

    fn through(&self, edge: Edge) -> u32 {
        let inside = edge
            .label
            .callee()
            .map(|callee| self.lengths[callee.index()]);
        inside.map_or(1, |inside| inside + 2) + self.lengths[edge.to.index()]
    }
}

/// Symbols, with the state before each and the one after the last.
#[derive(Clone, Debug)]
pub struct Trace {
    /// What is read.
    pub symbols: Sentence,
    /// One more than the symbols.
    pub states: Vec<StateId>,
}

impl Trace {
    /// A trace that has read nothing.
    pub fn at(state: StateId) -> Self {
        Self {
            symbols: Vec::new(),
            states: vec![state],
        }
    }

    /// The state reached.
    pub fn end(&self) -> StateId {
        self.states[self.symbols.len()]
    }

    /// Reads one more symbol.
    pub fn push(&mut self, symbol: Symbol, state: StateId) {
        self.symbols.push(symbol);
        self.states.push(state);
    }

    /// The edge taken at a position, unless a phrase ends there.
    pub fn edge(&self, at: usize) -> Option<Edge> {
        let label = match *self.symbols.get(at)? {
            Symbol::Token(token) => Label::Token(token),
            Symbol::Open(bracket) => Label::Call(bracket, self.states[at + 1]),
            Symbol::Close(_) => return None,
        };
        let to = self.states[at + step_length(&self.symbols[at..])];
        Some(Edge { label, to })
    }
}

impl Automaton {
    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self))
    }

    /// Whether any phrase can be finished from a state.
    pub fn can_finish(&self, state: StateId) -> bool {
        self.routes().lengths[state.index()] < ENDLESS
    }

    /// The edges by which one can.
    pub fn exits(&self, state: StateId) -> impl Iterator<Item = Edge> + Clone {
        let (routes, edges) = (self.routes(), self[state].edges.iter().copied());
        edges.filter(move |&edge| routes.through(edge) < ENDLESS)
    }

    /// The labels of those, and nothing for the end of the phrase if it may end here.
    pub fn ways(&self, state: StateId) -> impl Iterator<Item = Option<Label>> {
        let labels = self.exits(state).map(|edge| Some(edge.label));
        labels.chain(self[state].is_final.then_some(None))
    }

    /// The exits of the live states.
    pub fn arcs(&self) -> impl Iterator<Item = Arc> + Clone {
        let arcs = |&state: &StateId| self.exits(state).map(move |edge| (state, edge));
        self.live().iter().flat_map(arcs)
    }

    /// One of those for each two states, where the target's place is reached from another.
    pub fn cross_arcs(&self) -> impl Iterator<Item = Arc> {
        let arcs = self
            .arcs()
            .filter(|&(from, edge)| from != edge.to && self[edge.to].parent != Some(from));
        arcs.unique_by(|&(from, edge)| (from, edge.to))
    }

    /// The states that some sentence passes through, nearest first.
    pub fn live(&self) -> &[StateId] {
        self.routes().live.get_or_init(|| {
            self.spread(StateId::START, |state| {
                let exits = self.exits(state);
                exits
                    .flat_map(|edge| [Some(edge.to), edge.label.callee()])
                    .flatten()
            })
        })
    }

    /// A state and those that `next` leads to from it, nearest first.
    pub fn spread<I: IntoIterator<Item = StateId>>(
        &self,
        from: StateId,
        next: impl Fn(StateId) -> I,
    ) -> Vec<StateId> {
        let (mut found, mut is_found) = (vec![from], vec![false; self.len()]);
        is_found[from.index()] = true;
        let mut done = 0;
        while let Some(&state) = found.get(done) {
            let next = next(state).into_iter();
            found.extend(next.filter(|to| !std::mem::replace(&mut is_found[to.index()], true)));
            done += 1;
        }
        found
    }

    /// The edge by which a phrase is finished soonest, unless it may end at once.
    pub fn shortest_exit(&self, state: StateId) -> Option<Edge> {
        self.routes().edges[state.index()]
    }

    /// The fewest symbols that finish the phrase from a state.
    pub fn ending(&self, state: StateId) -> &[Symbol] {
        self.routes().endings[state.index()].get_or_init(|| self.walk(state, |_| None).symbols)
    }

    /// The fewest edges that lead from a state to one that `is_goal`, if any do.
    pub fn route(&self, from: StateId, is_goal: impl Fn(StateId) -> bool) -> Option<Vec<Edge>> {
        let (mut found, mut done) = (vec![(from, None)], 0);
        let mut is_found = vec![false; self.len()];
        while !is_goal(found.get(done)?.0) {
            let edges = self[found[done].0].edges.iter();
            let edges = edges.filter(|e| e.label.callee().is_none_or(|c| self.can_finish(c)));
            let new = edges
                .filter(|edge| !std::mem::replace(&mut is_found[edge.to.index()], true))
                .map(|&edge| (edge.to, Some((done, edge))))
                .collect::<Vec<_>>();
            found.extend(new);
            done += 1;
        }
        let back = std::iter::successors(found[done].1, |&(earlier, _)| found[earlier].1);
        let mut edges: Vec<_> = back.map(|(_, edge)| edge).collect();
        edges.reverse();
        Some(edges)
    }

    /// The fewest symbols on such a way from one state to another.
    pub fn path(&self, from: StateId, to: StateId) -> Option<Sentence> {
        let edges = self.route(from, |state| state == to)?;
        Some(
            edges
                .into_iter()
                .flat_map(|edge| self.plainest(edge.label))
                .collect(),
        )
    }

    /// The fewest symbols that a label reads.
    pub fn plainest(&self, label: Label) -> Sentence {
        match label.callee() {
            Some(callee) => label.enclose(self.ending(callee)),
            None => vec![label.first()],
        }
    }

    /// The shortest ending that begins with an edge.
    pub fn ending_by(&self, edge: Edge) -> Sentence {
        [&self.plainest(edge.label), self.ending(edge.to)].concat()
    }

    /// Finishes the phrase from a state. `choose` sees the trace so far and gives one of its last
    /// state's exits, or nothing to take the shortest way.
    pub fn walk(&self, from: StateId, mut choose: impl FnMut(&Trace) -> Option<Edge>) -> Trace {
        let (mut trace, mut calls) = (Trace::at(from), Vec::new());
        loop {
            match choose(&trace).or(self.shortest_exit(trace.end())) {
                Some(edge) => {
                    trace.push(edge.label.first(), edge.label.callee().unwrap_or(edge.to));
                    calls.extend(edge.label.callee().map(|_| edge));
                }
                None => match calls.pop() {
                    Some(edge) => trace.push(edge.label.last(), edge.to),
                    None => return trace,
                },
            }
        }
    }

    /// A random exit, or nothing for the end of the phrase. Where exits lead to one state they
    /// count as one, so that free text does not crowd out the rest.
    pub fn random_exit(&self, state: StateId, rng: &mut Rng) -> Option<Edge> {
        let mut ways: Vec<_> = self
            .exits(state)
            .map(|edge| (edge.to, edge.label.callee()))
            .collect();
        ways.sort_unstable();
        ways.dedup();
        let count = ways.len() + usize::from(self[state].is_final);
        let way = *ways.get(rng.usize(..count.max(1)))?;
        let alike = self
            .exits(state)
            .filter(|edge| (edge.to, edge.label.callee()) == way);
        rng.choice(alike.collect::<Vec<_>>())
    }

    /// An ending that starts with an edge, if one is given, and goes on at random for some symbols.
    pub fn wander(
        &self,
        from: StateId,
        first: Option<Edge>,
        length: usize,
        rng: &mut Rng,
    ) -> Sentence {
        let choose = |trace: &Trace| match trace.symbols.len() {
            0 if first.is_some() => first,
            done if done < length => self.random_exit(trace.end(), rng),
            _ => None,
        };
        self.walk(from, choose).symbols
    }
}
