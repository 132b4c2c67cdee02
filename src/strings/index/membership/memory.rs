//! What earlier proofs have shown. A few rules derive most later samples, and many samples differ
//! only in tokens of the same classes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::Piece;
use crate::strings::index::graph::Class;

/// No more tokens of whole sentences are kept than this.
const SENTENCE_TOKENS: usize = 4_000_000;

/// A prefix of some bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(u32);

/// Rules, as a trie of bodies of any length, and derived sentences, as rows of classes.
///
/// Each is kept with the number of samples that had been read, and stays true as the graph grows.
/// A merge may put one of its classes out of use, which costs only that it is found again.
#[derive(Default)]
pub struct Memory {
    edges: FxHashMap<(State, Class), State>,
    /// For each state but the root, a member of each head whose body ends there.
    heads: Vec<SmallVec<[(Piece, u32); 2]>>,
    sentences: FxHashMap<Vec<Class>, u32>,
    sentence_tokens: usize,
    /// No entry needs more samples than this.
    latest: u32,
}

impl Memory {
    pub fn add_rule(&mut self, head: Piece, body: impl Iterator<Item = Class>, read: u32) {
        let state = body.fold(State::default(), |state, class| {
            *self.edges.entry((state, class)).or_insert_with(|| {
                self.heads.push(SmallVec::new());
                State(self.heads.len() as u32)
            })
        });
        self.heads[state.0 as usize - 1].push((head, read));
        self.latest = self.latest.max(read);
    }

    pub fn add_sentence(&mut self, classes: &[Class], read: u32) {
        self.sentence_tokens += classes.len();
        if self.sentence_tokens > SENTENCE_TOKENS {
            self.sentences.clear();
            self.sentence_tokens = classes.len();
        }
        self.sentences.insert(classes.into(), read);
        self.latest = self.latest.max(read);
    }

    /// Drops what the graph of the first `read` samples may not bear out.
    pub fn roll_back(&mut self, read: u32) {
        if read < self.latest {
            (self.heads.iter_mut()).for_each(|heads| heads.retain(|head| head.1 <= read));
            self.sentences.retain(|_, since| *since <= read);
            self.latest = read;
        }
    }

    pub fn has_sentence(&self, classes: &[Class]) -> bool {
        self.sentences.contains_key(classes)
    }

    #[inline]
    pub fn next(&self, state: State, class: Class) -> Option<State> {
        self.edges.get(&(state, class)).copied()
    }

    /// The heads of the body that leads to a state, which is not the root.
    #[inline]
    pub fn heads(&self, state: State) -> impl Iterator<Item = Piece> {
        self.heads[state.0 as usize - 1].iter().map(|head| head.0)
    }
}
