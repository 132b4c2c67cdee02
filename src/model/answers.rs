//! The one table of answers that a person, a program and a grammar all fill.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Sample;

/// Whether a sample is in the language.
#[derive(Clone, Debug)]
pub struct Answer<S> {
    /// The sample as it was asked.
    pub sample: S,
    /// True for a yes.
    pub member: bool,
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
    pub fn get(&self, key: &S::Key) -> Option<bool> {
        self.0.get(key).map(|answer| answer.member)
    }

    /// Stores an answer, and returns the one that it replaces.
    pub fn insert(&mut self, sample: S, member: bool) -> Option<bool> {
        let earlier = self.0.insert(sample.key(), Answer { sample, member });
        earlier.map(|answer| answer.member)
    }

    /// Withdraws an answer, and returns it.
    pub fn remove(&mut self, key: &S::Key) -> Option<bool> {
        self.0.shift_remove(key).map(|answer| answer.member)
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
