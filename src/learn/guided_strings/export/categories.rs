//! From sets of fillers to nonterminals: a set that holds another is written with its name.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Sources;
use crate::learn::guided_strings::rules::{Part, Slot};

/// Past this many sets, what two of them have in common is not given a name.
const MOST_CROSSED: usize = 100;

/// Fillers, sorted.
pub type Category = Vec<Part>;

/// The sets of fillers that slots hold.
pub struct Categories {
    /// Each set of several fillers, as smaller sets and single fillers.
    covers: IndexMap<Category, Vec<Category>, FxBuildHasher>,
    /// By part: how often it is written on its own.
    mentions: Vec<usize>,
}

impl Sources<'_> {
    /// A slot's fillers, without tokens that a class among them holds anyway.
    pub(super) fn category(&self, slot: Slot) -> Category {
        let is_implied = |part: &Part| {
            let mut wider = self
                .lexicon
                .readings()
                .get(part.index())
                .into_iter()
                .flatten();
            wider.any(|&class| self.rules.holds(slot, class))
        };
        let fillers = self.rules.solid_fillers(slot);
        fillers
            .filter(|part| !is_implied(part))
            .sorted_unstable()
            .collect()
    }
}

impl Categories {
    pub fn new(sources: &Sources) -> Self {
        let used = sources
            .rules
            .slots()
            .map(|slot| sources.category(slot))
            .collect_vec();
        let mut sets = used
            .iter()
            .filter(|set| set.len() > 1)
            .unique()
            .cloned()
            .collect_vec();
        if sets.len() <= MOST_CROSSED {
            let common = sets
                .iter()
                .tuple_combinations()
                .map(|(a, b)| intersection(a, b));
            let common = common.filter(|set| set.len() > 2).collect_vec();
            sets = sets.into_iter().chain(common).unique().collect();
        }
        sets.sort_by_key(|set| Reverse(set.len()));
        let mut categories = Self {
            covers: IndexMap::default(),
            mentions: vec![0; sources.rules.part_count()],
        };
        let mut pending = used;
        while let Some(set) = pending.pop() {
            if let [part] = set[..] {
                categories.mentions[part.index()] += 1;
            } else if !categories.covers.contains_key(&set) {
                let cover = cover(&set, &sets);
                pending.extend(cover.iter().cloned());
                categories.covers.insert(set, cover);
            }
        }
        categories
    }

    /// The smaller sets that make up a set.
    pub fn cover(&self, set: &Category) -> Vec<Category> {
        let singles = || set.iter().map(|&part| vec![part]).collect();
        self.covers.get(set).cloned().unwrap_or_else(singles)
    }

    /// Whether a rule is written in one place only, and so needs no name.
    pub fn is_mentioned_once(&self, rule: Part) -> bool {
        self.mentions[rule.index()] == 1
    }
}

fn intersection(one: &Category, other: &Category) -> Category {
    one.iter()
        .copied()
        .filter(|part| other.binary_search(part).is_ok())
        .collect()
}

/// Takes the largest sets first, and none that overlaps another.
fn cover(set: &Category, sets: &[Category]) -> Vec<Category> {
    let (mut rest, mut cover) = (set.clone(), Vec::new());
    for smaller in sets.iter().filter(|smaller| smaller.len() < set.len()) {
        if smaller.iter().all(|part| rest.binary_search(part).is_ok()) {
            rest.retain(|part| smaller.binary_search(part).is_err());
            cover.push(smaller.clone());
        }
    }
    cover.extend(rest.into_iter().map(|part| vec![part]));
    cover
}
