//! The one table of answers that a person, a program and a grammar all fill.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Sample;

/// Who gives answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// The person at the keyboard.
    Person,
    /// A program.
    Program,
    /// A grammar.
    Grammar,
}

/// Whether a sample is in the language.
#[derive(Clone, Debug)]
pub struct Answer<S> {
    /// The sample as it was asked.
    pub sample: S,
    /// True for a yes.
    pub member: bool,
    /// Who said so.
    pub by: Source,
}

/// Answers in the order given, keyed by canonical form so that nothing is asked twice.
#[derive(Clone, Debug)]
pub struct Answers<S: Sample>(IndexMap<S::Key, Answer<S>, FxBuildHasher>);

impl<S: Sample> Default for Answers<S> {
    fn default() -> Self {
        Self(IndexMap::default())
    }
}

impl<S: Sample> Answers<S> {
    /// The answer for the sample with this key.
    pub fn get(&self, key: &S::Key) -> Option<&Answer<S>> {
        self.0.get(key)
    }

    /// Stores an answer, in the place of any earlier one about the same sample.
    pub fn insert(&mut self, answer: Answer<S>) {
        self.0.insert(answer.sample.key(), answer);
    }

    /// Withdraws an answer.
    pub fn remove(&mut self, key: &S::Key) {
        self.0.shift_remove(key);
    }

    /// The answers with their samples' keys, oldest first.
    pub fn keyed(&self) -> impl Iterator<Item = (&S::Key, &Answer<S>)> {
        self.0.iter()
    }

    /// The answers, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Answer<S>> + ExactSizeIterator {
        self.0.values()
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether nothing has been answered.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
