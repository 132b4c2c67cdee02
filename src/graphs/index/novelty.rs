//! The samples that no grammar of earlier ones derives, told with no parsing.
//!
//! The grammar swaps only pieces that [look](super::look) alike, so each vertex that it makes has
//! the *star* of a vertex that it was made from: the same label, and the same edges.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::graphs::adjacency::Adjacency;
use crate::graphs::{Alphabet, Fragment, Graph};

/// For each sample, the index of the first sample by which all its stars have been seen.
pub(super) fn stars_seen_by(samples: &[Graph]) -> Vec<usize> {
    let (mut alphabet, mut debuts) = (Alphabet::default(), FxHashMap::default());
    let seen_by = |(index, sample)| {
        let graph = Fragment::from_graph(sample, &mut alphabet);
        let adjacency = Adjacency::new(&graph);
        let stars = (0..).zip(graph.labels).map(|(vertex, label)| {
            let edges = adjacency.at(vertex).iter().map(|e| (e.label, e.way));
            (label, edges.sorted_unstable().collect_vec())
        });
        let debuts = stars.map(|star| *debuts.entry(star).or_insert(index));
        debuts.max().unwrap_or(0)
    };
    samples.iter().enumerate().map(seen_by).collect()
}
