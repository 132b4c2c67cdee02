//! A session's list of samples, kept in the batches in which they came so that no change copies it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Batch, Origin};

/// The samples in the order given, numbered from 0. One that is left out keeps its number.
#[derive(Clone, Debug)]
pub struct SampleList<S> {
    /// Each batch, after the number of its first sample.
    batches: Vec<(usize, Batch<S>)>,
    left_out: BTreeSet<usize>,
}

impl<S> Default for SampleList<S> {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            left_out: BTreeSet::new(),
        }
    }
}

impl<S: Clone> SampleList<S> {
    /// The number of samples, left out or not.
    pub fn len(&self) -> usize {
        let last = self.batches.last();
        last.map_or(0, |(first, batch)| first + batch.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sample at an index below [`len`](Self::len).
    pub fn sample(&self, index: usize) -> &S {
        let (batch, at) = self.locate(index);
        &batch.samples()[at]
    }

    /// Where it came from.
    pub fn origin(&self, index: usize) -> &Origin {
        let (batch, at) = self.locate(index);
        &batch.origins()[at]
    }

    /// Every sample, left out or not.
    pub fn iter(&self) -> impl Iterator<Item = &S> {
        let batches = self.batches.iter();
        batches.flat_map(|(_, batch)| batch.samples().iter())
    }

    /// The indices of the samples that are left out.
    pub fn left_out(&self) -> &BTreeSet<usize> {
        &self.left_out
    }

    /// The indices of the others.
    pub fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|index| !self.left_out.contains(index))
    }

    /// The samples at these indices, copied only if they are not one whole batch.
    pub(super) fn select(&self, indices: &[usize]) -> Arc<[S]> {
        match &self.batches[..] {
            [(_, only)] if indices.iter().copied().eq(0..only.len()) => only.samples().clone(),
            _ => indices.iter().map(|&at| self.sample(at).clone()).collect(),
        }
    }

    pub(super) fn push(&mut self, batch: Batch<S>) {
        self.batches.push((self.len(), batch));
    }

    pub(super) fn leave_out(&mut self, indices: &[usize]) {
        let count = self.len();
        let existing = indices.iter().filter(|&&index| index < count);
        self.left_out.extend(existing);
    }

    pub(super) fn put_back(&mut self, indices: &[usize]) {
        for index in indices {
            self.left_out.remove(index);
        }
    }

    fn locate(&self, index: usize) -> (&Batch<S>, usize) {
        let after = self.batches.partition_point(|(first, _)| *first <= index);
        let (first, batch) = &self.batches[after - 1];
        (batch, index - first)
    }
}
