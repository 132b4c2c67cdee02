//! The rules that earlier proofs used. A few of them derive most later samples.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::Piece;
use crate::strings::index::graph::Class;

/// A prefix of some bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(u32);

/// Bodies of any length, as a trie.
///
/// A rule stays true as the graph grows. A merge may put one of its classes out of use, which
/// costs only that the rule is found again.
#[derive(Default)]
pub struct Trie {
    edges: FxHashMap<(State, Class), State>,
    /// For each state but the root, a member of each head whose body ends there.
    heads: Vec<SmallVec<[Piece; 2]>>,
}

impl Trie {
    pub fn add(&mut self, head: Piece, body: impl Iterator<Item = Class>) {
        let state = body.fold(State::default(), |state, class| {
            *self.edges.entry((state, class)).or_insert_with(|| {
                self.heads.push(SmallVec::new());
                State(self.heads.len() as u32)
            })
        });
        self.heads[state.0 as usize - 1].push(head);
    }

    #[inline]
    pub fn next(&self, state: State, class: Class) -> Option<State> {
        self.edges.get(&(state, class)).copied()
    }

    /// The heads of the body that leads to a state, which is not the root.
    #[inline]
    pub fn heads(&self, state: State) -> &[Piece] {
        &self.heads[state.0 as usize - 1]
    }
}
