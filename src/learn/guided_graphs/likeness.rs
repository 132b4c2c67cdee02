//! How much a graph looks like some others, with no grammar in mind.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::habits::{Star, stars};
use super::shape::{Shape, mix};

/// How far a vertex sees, when surroundings are compared.
const RADIUS: usize = 2;
/// The equations are worked out modulo this prime, and for at most this many stars.
const PRIME: u64 = 1_000_003;
const MAX_STARS: usize = 64;

/// What some graphs have in common: their vertices' surroundings, and the equations that hold
/// among the numbers of their stars, such as "one oxygen" or "as many `a` as `b`".
pub struct Likeness {
    views: FxHashSet<u64>,
    columns: FxHashMap<Star, usize>,
    /// The graphs' counts in echelon form, each row with the column that it clears.
    rows: Vec<(usize, Vec<u64>)>,
}

impl Likeness {
    /// The distance of a graph that breaks an equation.
    pub const FAR: usize = 8;

    pub fn of<'a>(graphs: impl Iterator<Item = &'a Shape> + Clone) -> Self {
        let all_stars = graphs.clone().flat_map(stars).unique().take(MAX_STARS);
        let mut likeness = Self {
            views: graphs
                .clone()
                .flat_map(|graph| graph.views(RADIUS))
                .collect(),
            columns: all_stars.zip(2..).collect(),
            rows: Vec::new(),
        };
        for graph in graphs {
            let row = likeness.remainder(graph);
            likeness
                .rows
                .extend(row.iter().position(|&count| count != 0).map(|at| (at, row)));
        }
        likeness
    }

    /// What is left of the graph's counts once the rows are taken from them. Column 0 is the
    /// constant term, and column 1 counts the stars that have no column.
    fn remainder(&self, graph: &Shape) -> Vec<u64> {
        let mut counts = vec![0; self.columns.len() + 2];
        counts[0] = 1;
        for star in stars(graph) {
            counts[*self.columns.get(&star).unwrap_or(&1)] += 1;
        }
        for (column, row) in &self.rows {
            let factor = counts[*column];
            for (count, entry) in counts.iter_mut().zip(row).filter(|_| factor != 0) {
                *count = (*count * row[*column] + (PRIME - factor) * entry) % PRIME;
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

    /// What sets a graph apart: the equations that it breaks, or else its new surroundings.
    pub fn faults(&self, graph: &Shape) -> Vec<u64> {
        let broken = self
            .remainder(graph)
            .into_iter()
            .positions(|count| count != 0);
        let broken = broken.map(|column| mix(column as u64)).collect_vec();
        if broken.is_empty() {
            self.new_views(graph)
        } else {
            broken
        }
    }

    pub fn distance(&self, graph: &Shape) -> usize {
        let breaks = self.remainder(graph).iter().any(|&count| count != 0);
        self.new_views(graph).len().min(Self::FAR - 1) + Self::FAR * usize::from(breaks)
    }
}
