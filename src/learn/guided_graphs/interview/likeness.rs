//! How much a graph looks like some others, with no grammar in mind.

use std::hash::BuildHasher;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::learn::guided_graphs::habits::{Detail, Star, stars};
use crate::learn::guided_graphs::shape::{Links, Shape, mix};

/// How far a vertex sees, when surroundings are compared.
const RADIUS: usize = 2;
/// The equations are worked out modulo this prime, and for at most this many features.
const PRIME: u64 = 1_000_003;
const MOST_FEATURES: usize = 64;

/// How a graph differs from some others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Oddity {
    /// In the surroundings of some vertices or the numbers of its stars, at most.
    Slight,
    /// It breaks one of their equations among edges.
    Count,
    /// It has a star, a bond or a structure that they lack.
    Feature,
}

/// Something that can be counted in a graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    /// Once in each graph: the constant term of an equation.
    Graph,
    Star(Star),
    /// An edge with the labels of its ends.
    Bond(u64),
    /// An edge on no cycle.
    Bridge,
    /// Once in a graph that does not come apart in series and parallel.
    Tangle,
}

impl Feature {
    fn is_star(&self) -> bool {
        matches!(self, Self::Star(_))
    }
}

/// What some graphs have in common: their vertices' surroundings, and the equations that hold
/// among their features, such as "one oxygen" or "as many `a` as `b`".
pub struct Likeness {
    views: FxHashSet<u64>,
    /// The stars come last, so that a row for a star says nothing of the other features.
    features: IndexSet<Feature, FxBuildHasher>,
    /// The graphs' counts in echelon form, each row with the column that it clears.
    rows: Vec<(usize, Vec<u64>)>,
}

impl Likeness {
    pub fn of<'a>(graphs: impl Iterator<Item = &'a Shape> + Clone) -> Self {
        let found = graphs.clone().map(features).collect_vec();
        let mut likeness = Self {
            views: graphs.flat_map(|graph| graph.views(RADIUS)).collect(),
            features: found
                .iter()
                .flatten()
                .copied()
                .sorted_by_key(Feature::is_star)
                .collect(),
            rows: Vec::new(),
        };
        for features in found {
            let row = likeness.remainder(&features);
            likeness
                .rows
                .extend(row.iter().position(|&count| count != 0).map(|at| (at, row)));
        }
        likeness
    }

    /// What is left of a graph's counts once the rows are taken from them.
    fn remainder(&self, features: &[Feature]) -> Vec<u64> {
        let mut counts = vec![0; self.features.len().min(MOST_FEATURES)];
        let columns = features
            .iter()
            .filter_map(|feature| self.features.get_index_of(feature));
        columns
            .filter(|&column| column < MOST_FEATURES)
            .for_each(|column| counts[column] += 1);
        for (column, row) in &self.rows {
            let factor = counts[*column];
            if factor != 0 {
                for (count, entry) in counts.iter_mut().zip(row) {
                    *count = (*count * row[*column] + (PRIME - factor) * entry) % PRIME;
                }
            }
        }
        counts
    }

    /// The surroundings in a graph that none of the others has.
    pub fn new_views(&self, graph: &Shape) -> Vec<u64> {
        graph
            .views(RADIUS)
            .into_iter()
            .filter(|view| !self.views.contains(view))
            .unique()
            .collect()
    }

    /// The worst way in which a graph differs, and the features, equations or views at fault.
    pub fn compare(&self, graph: &Shape) -> (Oddity, Vec<u64>) {
        let features = features(graph);
        let new = features
            .iter()
            .filter(|feature| !self.features.contains(*feature))
            .collect_vec();
        if !new.is_empty() {
            let faults = new
                .into_iter()
                .map(|feature| FxBuildHasher.hash_one(feature))
                .unique();
            return (Oddity::Feature, faults.collect());
        }
        let broken = self
            .remainder(&features)
            .into_iter()
            .positions(|count| count != 0)
            .collect_vec();
        let equations = broken.iter().map(|&column| mix(column as u64));
        if broken.iter().all(|&column| self.features[column].is_star()) {
            (
                Oddity::Slight,
                equations.chain(self.new_views(graph)).collect(),
            )
        } else {
            (Oddity::Count, equations.collect())
        }
    }
}

fn features(graph: &Shape) -> Vec<Feature> {
    let mut tags = graph.table(0);
    for (vertex, tag) in graph.tags() {
        tags[vertex as usize] = u64::from(tag.look(0));
    }
    let bonds = graph.edges().map(|edge| {
        let end =
            |nth: usize| mix(tags[edge.ends()[nth] as usize] << 32 | u64::from(edge.look(nth)));
        Feature::Bond(end(0).wrapping_add(end(1)))
    });
    let bridges = bridge_count(graph);
    let mut features = vec![Feature::Graph];
    features.extend(std::iter::repeat_n(Feature::Bridge, bridges));
    features
        .extend((bridges < graph.pairs().count() && is_tangled(graph)).then_some(Feature::Tangle));
    features.extend(
        stars(graph, Detail::Edges)
            .into_iter()
            .map(Feature::Star)
            .chain(bonds),
    );
    features
}

fn bridge_count(graph: &Shape) -> usize {
    let pairs = graph.pairs().collect_vec();
    let closing_without = |left_out: usize| {
        let mut links = Links::new();
        let others = pairs.iter().enumerate().filter(|(at, _)| *at != left_out);
        others
            .filter(|(_, (low, high))| !links.join(*low, *high))
            .count()
    };
    match closing_without(pairs.len()) {
        0 => pairs.len(),
        cycles => (0..pairs.len())
            .filter(|&edge| closing_without(edge) == cycles)
            .count(),
    }
}

/// Whether edges remain when each vertex of at most two neighbours has given way to an edge.
fn is_tangled(graph: &Shape) -> bool {
    let mut pairs = graph
        .pairs()
        .filter(|(low, high)| low != high)
        .sorted()
        .dedup()
        .collect_vec();
    loop {
        let mut degrees = graph.table(0);
        for end in pairs.iter().flat_map(|&(low, high)| [low, high]) {
            degrees[end as usize] += 1;
        }
        let Some(vertex) = (0..graph.order).find(|&at| matches!(degrees[at as usize], 1 | 2))
        else {
            return !pairs.is_empty();
        };
        let gone = pairs.extract_if(.., |(low, high)| vertex == *low || vertex == *high);
        let shortcut = gone
            .map(|(low, high)| low ^ high ^ vertex)
            .sorted()
            .collect_tuple();
        pairs.extend(shortcut.filter(|shortcut| !pairs.contains(shortcut)));
    }
}
