//! What the search has found out about its automaton.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::audit::Coverage;
use crate::learn::guided_strings::alphabet::{Sentence, Unit};
use crate::learn::guided_strings::automaton::{Arc, Edge, Label, StateId};

/// How a phrase goes on; nothing for its end.
pub type Way = Option<Label>;

/// A way that might be open at a state, or only just after one of the state's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opening {
    pub state: StateId,
    pub via: Option<Edge>,
    pub way: Way,
}

impl Opening {
    /// A way at a state.
    pub fn at(state: StateId, way: Way) -> Self {
        let via = None;
        Self { state, via, way }
    }

    /// A way just after an edge.
    pub fn after((state, edge): Arc, way: Way) -> Self {
        let via = Some(edge);
        Self { state, via, way }
    }

    /// The state that lacks the way.
    pub fn place(self) -> StateId {
        self.via.map_or(self.state, |edge| edge.to)
    }
}

/// What came of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The answer was no.
    Refused,
    /// It was no in an earlier round, when the question may have had another fault.
    Doubted,
    /// Its text is accepted, or there was nothing to ask.
    Moot,
}

/// A state that took over the edges of one that allowed too little.
#[derive(Debug)]
pub struct Split {
    pub state: StateId,
    /// Where the member that showed this got stuck, and the rest of that member.
    pub stuck: (StateId, Sentence),
}

/// The notes.
#[derive(Debug, Default)]
pub struct Notes {
    /// The members to be taken in again if a repair loses them.
    pub members: IndexSet<Sentence, FxBuildHasher>,
    /// Non-members that no repair shuts out. The printed grammar leaves out their texts alone.
    pub exceptions: FxHashSet<Vec<Unit>>,
    /// Phrases that some module accepts, though a place that called it does not.
    pub awkward: IndexSet<Sentence, FxBuildHasher>,
    /// The edges that were found wrong.
    pub cut: FxHashSet<Arc>,
    /// By state: endings that have shown edges to it wrong.
    pub telling: FxHashMap<StateId, Vec<Sentence>>,
    /// The openings that were tried.
    pub outcomes: FxHashMap<Opening, Outcome>,
    /// The edges that were tried against a rival of their target.
    pub contested: FxHashSet<(Arc, StateId)>,
    /// The pairs of states that were compared.
    pub compared: FxHashSet<(StateId, StateId)>,
    /// The splits that have yet to be followed up.
    pub splits: Vec<Split>,
    /// How many loops could not be repeated, and how many could.
    pub loops: [usize; 2],
    /// The turns that members have taken.
    pub coverage: Coverage,
}

impl Notes {
    /// Whether the answer for an opening was no.
    pub fn is_refused(&self, opening: Opening) -> bool {
        let outcome = self.outcomes.get(&opening);
        outcome.is_some_and(|&outcome| outcome != Outcome::Moot)
    }

    /// After a repair, what other edges accepted may be accepted no longer.
    pub fn forget_moot(&mut self) {
        self.outcomes.retain(|_, outcome| *outcome != Outcome::Moot);
        self.contested.clear();
    }

    /// Much has been learned since the round began, and questions can now be put better.
    pub fn begin_round(&mut self) {
        self.forget_moot();
        self.compared.clear();
        for outcome in self.outcomes.values_mut() {
            *outcome = Outcome::Doubted;
        }
    }
}
