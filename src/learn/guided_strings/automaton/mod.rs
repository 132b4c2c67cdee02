//! The hypothesis: a recursive automaton whose states are places in members.
//!
//! A state stands for everything that may follow its place. An edge is therefore right or wrong by
//! itself, whatever the other edges are, and one wrong guess cannot spoil another. A nested phrase
//! is read by a call of another *module*: a start state and the states that it leads to.

mod compare;
mod merge;
mod parse;
mod places;
mod routes;
mod runs;

use std::cell::OnceCell;
use std::ops::Index;

pub use parse::Parser;
use routes::Routes;
pub use routes::Trace;

use super::alphabet::{Bracket, Sentence, Symbol, Token};

/// The number of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(u32);

impl StateId {
    /// The place before a whole sentence.
    pub const START: Self = Self(0);

    /// The number as an index into a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an edge reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// A token.
    Token(Token),
    /// A phrase of the module with this start, between brackets.
    Call(Bracket, StateId),
}

impl Label {
    /// The first symbol that is read.
    pub fn first(self) -> Symbol {
        match self {
            Self::Token(token) => Symbol::Token(token),
            Self::Call(bracket, _) => Symbol::Open(bracket),
        }
    }

    /// The last one.
    pub fn last(self) -> Symbol {
        match self {
            Self::Token(token) => Symbol::Token(token),
            Self::Call(bracket, _) => Symbol::Close(bracket),
        }
    }

    /// A phrase in the brackets of a call.
    pub fn enclose(self, phrase: &[Symbol]) -> Sentence {
        [&[self.first()], phrase, &[self.last()]].concat()
    }

    /// The start of the module that is called.
    pub fn callee(self) -> Option<StateId> {
        match self {
            Self::Token(_) => None,
            Self::Call(_, callee) => Some(callee),
        }
    }
}

/// A way on from a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// What is read.
    pub label: Label,
    /// Where that leads, within the same module.
    pub to: StateId,
}

/// An edge with its source.
pub type Arc = (StateId, Edge);

/// A place in a member.
#[derive(Clone, Debug)]
pub struct State {
    /// The start of its module.
    pub module: StateId,
    /// The state that the place is reached from, unless it starts a module.
    pub parent: Option<StateId>,
    /// What is read since the parent, or since the start of the member.
    step: Sentence,
    /// At the start of a module: what closes the brackets that are open, and ends the member.
    after: Sentence,
    /// The ways on.
    pub edges: Vec<Edge>,
    /// Whether the phrase may end here.
    pub is_final: bool,
}

impl State {
    /// Where a label leads.
    pub fn next(&self, label: Label) -> Option<StateId> {
        let edge = self.edges.iter().find(|edge| edge.label == label);
        edge.map(|edge| edge.to)
    }

    /// The last symbol before the place.
    pub fn arrival(&self) -> Option<Symbol> {
        self.step.last().copied()
    }
}

/// The states found so far. Those that the start no longer leads to are kept for later use.
#[derive(Clone, Debug)]
pub struct Automaton {
    states: Vec<State>,
    routes: OnceCell<Routes>,
}

impl Index<StateId> for Automaton {
    type Output = State;

    fn index(&self, id: StateId) -> &State {
        &self.states[id.index()]
    }
}

impl Automaton {
    /// The automaton that accepts nothing.
    pub fn new() -> Self {
        let mut automaton = Self {
            states: Vec::new(),
            routes: OnceCell::new(),
        };
        automaton.push(None, Vec::new(), Vec::new());
        automaton
    }

    /// The number of states, used or not.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Every state, oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (0..self.states.len() as u32).map(StateId)
    }

    /// Adds an edge, unless the state has it.
    pub fn link(&mut self, from: StateId, edge: Edge) {
        if !self[from].edges.contains(&edge) {
            self.edit(from).edges.push(edge);
        }
    }

    /// Removes an edge.
    pub fn unlink(&mut self, from: StateId, edge: Edge) {
        self.edit(from).edges.retain(|other| *other != edge);
    }

    /// Says whether a phrase may end at a state.
    pub fn set_final(&mut self, state: StateId, is_final: bool) {
        self.edit(state).is_final = is_final;
    }

    /// What [`restore`](Self::restore) needs to undo additions.
    pub fn snapshot(&self) -> Vec<(usize, bool)> {
        let extent = |state: &State| (state.edges.len(), state.is_final);
        self.states.iter().map(extent).collect()
    }

    /// Undoes what was added since a snapshot. Nothing may have been removed.
    pub fn restore(&mut self, snapshot: &[(usize, bool)]) {
        self.routes.take();
        self.states.truncate(snapshot.len());
        for (state, &(edges, is_final)) in self.states.iter_mut().zip(snapshot) {
            state.edges.truncate(edges);
            state.is_final = is_final;
        }
    }

    fn push(&mut self, parent: Option<StateId>, step: Sentence, after: Sentence) -> StateId {
        let id = StateId(self.states.len() as u32);
        self.routes.take();
        self.states.push(State {
            module: parent.map_or(id, |parent| self[parent].module),
            parent,
            step,
            after,
            edges: Vec::new(),
            is_final: false,
        });
        id
    }

    fn edit(&mut self, state: StateId) -> &mut State {
        self.routes.take();
        &mut self.states[state.index()]
    }
}
