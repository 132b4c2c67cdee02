//! Guessing at membership from the samples alone, if they are many.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::learn::guided_strings::alphabet::Unit;

/// The longest runs of tokens by which membership is guessed.
const LONGEST_RUN: usize = 4;
/// Runs are trusted once at most one sample in this many has a run that no other has.
const RARITY: usize = 20;
/// The order of tokens is not looked at in samples that have more pairs of tokens than this.
const MOST_ORDERS: usize = 2_000_000;

/// Tokens, with nothing for what lies beyond the ends of a sentence.
type Row = Vec<Option<Unit>>;
type Pair = (Unit, Unit);

/// Every run of some number of tokens in the samples.
#[derive(Debug)]
pub struct Runs {
    length: usize,
    seen: FxHashSet<Row>,
    /// Which token comes anywhere before which, if the samples have shown nearly all of that too.
    orders: Option<FxHashSet<Pair>>,
}

impl Runs {
    /// The longest runs that the samples have nearly all of, if there are any.
    pub fn new(samples: &[Vec<Unit>]) -> Option<Self> {
        let lengths = 2..=LONGEST_RUN;
        lengths.map_while(|n| Self::saturated(samples, n)).last()
    }

    /// Whether a sentence has only familiar runs, and its tokens in no new order.
    pub fn allow(&self, sentence: &[Unit]) -> bool {
        let row = padded(sentence, self.length);
        let is_ordered = |orders: &FxHashSet<Pair>| ordered(&row).all(|p| orders.contains(&p));
        row.windows(self.length).all(|run| self.seen.contains(run))
            && self.orders.as_ref().is_none_or(is_ordered)
    }

    /// Leaving one sample out estimates how often a new member would have an unseen run.
    fn saturated(samples: &[Vec<Unit>], length: usize) -> Option<Self> {
        let samples = samples.iter().map(|s| padded(s, length)).collect_vec();
        let counts = samples.iter().flat_map(|s| s.windows(length)).counts();
        let is_odd = |sample: &&Row| sample.windows(length).any(|run| counts[run] == 1);
        let odd = samples.iter().filter(is_odd).count();
        ((odd + 1) * RARITY <= samples.len()).then(|| Self {
            length,
            orders: saturated_orders(&samples),
            seen: counts.keys().map(|run| run.to_vec()).collect(),
        })
    }
}

/// Each token of a sentence with each later one.
fn ordered(row: &Row) -> impl Iterator<Item = Pair> {
    row.iter().flatten().copied().tuple_combinations()
}

fn saturated_orders(samples: &[Row]) -> Option<FxHashSet<Pair>> {
    let work: usize = samples.iter().map(|sample| sample.len().pow(2)).sum();
    if work > MOST_ORDERS {
        return None;
    }
    let counts = samples.iter().flat_map(|s| ordered(s).unique()).counts();
    let odd = samples
        .iter()
        .filter(|s| ordered(s).any(|pair| counts[&pair] == 1));
    ((odd.count() + 1) * RARITY <= samples.len()).then(|| counts.into_keys().collect())
}

fn padded(sentence: &[Unit], length: usize) -> Row {
    let edge = std::iter::repeat_n(None, length - 1);
    let tokens = sentence.iter().copied().map(Some);
    edge.clone().chain(tokens).chain(edge).collect()
}
