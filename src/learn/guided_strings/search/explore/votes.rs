//! How likely a state is to have a way on that the automaton lacks.
//!
//! This is substitution with a vote. Each state that has the way, or has refused it, votes with a
//! weight that grows with what it shares with the state in question.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Prospect;
use super::hints::Hint;
use crate::learn::guided_strings::alphabet::Symbol;
use crate::learn::guided_strings::automaton::{Label, StateId};
use crate::learn::guided_strings::search::State;
use crate::learn::guided_strings::search::notes::{Opening, Outcome, Way};

// What each thing that two states share adds to the logarithm of a vote.
const LAST_SYMBOL: f32 = 1.5;
const SYMBOL_BEFORE: f32 = 0.5;
const LIKE_SYMBOL: f32 = 1.;
const SOURCE: f32 = 0.5;
const SOURCE_AND_LIKE_SYMBOL: f32 = 2.;
const ALL_BUT_SPACE: f32 = 2.;
/// For each way, up to so many.
const WAY: (f32, usize) = (0.7, 6);
const EDGE: (f32, usize) = (1.5, 3);
/// What it takes away that the voter was never asked about a way.
const UNKNOWN: (f32, usize) = (0.3, 6);
/// What it takes away that one has refused a way of the other: with given tokens, and in text.
const CONFLICT: [f32; 2] = [2., 1.];
/// How much a vote counts beside a heavier one on the same side.
const CROWD: f32 = 0.2;
/// What is left of the odds if no member has the two symbols side by side, and after each no to them.
const STRANGE_PAIR: (f32, f32) = (0.5, 0.3);
/// What is left of them for a second try.
const RETRY: f32 = 0.05;

/// Numbers for ways. Those of a bundle share one, and the first speaks for all.
#[derive(Default)]
struct Ways {
    numbers: FxHashMap<Way, usize>,
    firsts: Vec<Way>,
}

impl Ways {
    fn add(&mut self, bundle: &[Way]) {
        if !self.numbers.contains_key(&bundle[0]) {
            self.numbers
                .extend(bundle.iter().map(|&way| (way, self.firsts.len())));
            self.firsts.push(bundle[0]);
        }
    }
}

/// What is known of one state.
struct Profile {
    state: StateId,
    /// Within a word, within text, or neither. These have little to learn from each other.
    realm: Option<bool>,
    context: [Option<Symbol>; 2],
    /// The last symbols of all the edges that lead here.
    entries: Vec<Symbol>,
    /// The state before any white space.
    bare: StateId,
    /// The state that this was reached from, and a number that the symbol read shares with its like.
    source: Option<(StateId, usize)>,
    edges: Vec<(usize, StateId)>,
    open: FixedBitSet,
    refused: FixedBitSet,
    tried: FixedBitSet,
    /// What was tried, but for the refusals that are in doubt.
    settled: FixedBitSet,
}

impl Profile {
    fn vote_of(&self, other: &Self, conflict: f32) -> f32 {
        let shared = self.open.intersection_count(&other.open);
        let is_entered = self.context[0] == other.context[0]
            || self.context[0].is_some_and(|last| other.entries.contains(&last));
        let is_like = self.source.map(|s| s.1) == other.source.map(|s| s.1);
        let is_sibling = self
            .source
            .zip(other.source)
            .is_some_and(|(a, b)| a.0 == b.0);
        let traits = [
            (LAST_SYMBOL, is_entered),
            (SYMBOL_BEFORE, self.context == other.context),
            (LIKE_SYMBOL, is_like),
            (SOURCE, is_sibling),
            (SOURCE_AND_LIKE_SYMBOL, is_sibling && is_like),
            (ALL_BUT_SPACE, self.bare == other.bare),
        ];
        let likeness: f32 = traits.iter().filter(|t| t.1).map(|t| t.0).sum();
        if self.realm != other.realm || self.state == other.state || shared == 0 && likeness == 0. {
            return 0.;
        }
        let capped = |(weight, most): (f32, usize), count: usize| weight * count.min(most) as f32;
        let edges = self
            .edges
            .iter()
            .filter(|edge| shared > 0 && other.edges.binary_search(edge).is_ok());
        let conflicts = self.open.intersection_count(&other.refused)
            + self.refused.intersection_count(&other.open);
        let unknown = capped(UNKNOWN, self.open.difference_count(&other.tried));
        (likeness + capped(WAY, shared) + capped(EDGE, edges.count())
            - conflict * conflicts as f32
            - unknown)
            .exp()
    }
}

impl State {
    /// The likeliest untried way of each state, if its odds are at least these.
    pub(super) fn prospects(&mut self, least: f32) -> Vec<Prospect> {
        let live = self.automaton.live().to_vec();
        let hints = live.iter().map(|&state| self.hints(state)).collect_vec();
        let mut ways = Ways::default();
        ways.add(&[None]);
        for bundle in self.bundles(None) {
            ways.add(&bundle.into_iter().map(Some).collect_vec());
        }
        hints
            .iter()
            .flatten()
            .for_each(|hint| ways.add(&[hint.way]));
        self.work += (live.len() * live.len() * (8 + ways.firsts.len() / 16)) as u64;
        let profiles = self.profiles(&ways);
        let prospect =
            |(own, hints): (_, &Vec<Hint>)| self.prospect(own, hints, &profiles, &ways, least);
        profiles.iter().zip(&hints).filter_map(prospect).collect()
    }

    fn prospect(
        &self,
        own: &Profile,
        hints: &[Hint],
        all: &[Profile],
        ways: &Ways,
        least: f32,
    ) -> Option<Prospect> {
        let conflict = CONFLICT[usize::from(self.alphabet.is_text())];
        let votes = all
            .iter()
            .map(|other| (other, own.vote_of(other, conflict)));
        let votes = votes.filter(|&(_, vote)| vote > 0.).collect_vec();
        let (mut ayes, mut noes) = (vec![0.; ways.firsts.len()], vec![1.; ways.firsts.len()]);
        for &(other, vote) in &votes {
            let add = |sum: &mut f32| *sum = sum.max(vote) + CROWD * sum.min(vote);
            other.open.ones().for_each(|way| add(&mut ayes[way]));
            other.refused.ones().for_each(|way| add(&mut noes[way]));
        }
        hints
            .iter()
            .for_each(|hint| ayes[ways.numbers[&hint.way]] += hint.weight);
        let odds = |way: usize| {
            let next = self.next_symbol(own.state, ways.firsts[way].map(Label::first));
            let discount = match self.facts.strangeness((own.context[0], next)) {
                _ if self.alphabet.would_run_on(own.context[0], next) && own.realm.is_none() => 0.,
                Some(noes) => STRANGE_PAIR.0 * STRANGE_PAIR.1.powi(noes as i32),
                None => 1.,
            };
            (
                ayes[way] / noes[way] * discount * if own.tried[way] { RETRY } else { 1. },
                way,
            )
        };
        let untried = own
            .settled
            .zeroes()
            .filter(|&way| ayes[way] >= least * noes[way]);
        let best = untried
            .map(odds)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let (odds, way) = best.filter(|best| best.0 >= least)?;
        let donors = votes
            .iter()
            .filter(|(other, _)| other.open[way])
            .sorted_by(|a, b| b.1.total_cmp(&a.1));
        Some(Prospect {
            odds,
            opening: Opening::at(own.state, ways.firsts[way]),
            donors: donors.map(|(other, _)| other.state).collect(),
        })
    }

    /// The labels of the live states but one, in bundles that do the same everywhere.
    pub(super) fn bundles(&self, but: Option<StateId>) -> Vec<Vec<Label>> {
        let mut columns = IndexMap::<Label, Vec<_>, FxBuildHasher>::default();
        for (state, edge) in self.automaton.arcs().filter(|arc| Some(arc.0) != but) {
            columns
                .entry(edge.label)
                .or_default()
                .push((state, edge.to));
        }
        let mut bundles = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for (label, column) in columns {
            let look = self.alphabet.look(label.first()).ok_or(label);
            bundles.entry((column, look)).or_default().push(label);
        }
        bundles.into_values().collect()
    }

    /// A number for each last symbol of an edge. Two share one if they lead from some state to one place.
    fn likes(&self) -> FxHashMap<Symbol, usize> {
        let automaton = &self.automaton;
        let symbols = automaton.arcs().map(|(_, edge)| edge.label.last()).unique();
        let mut numbers: FxHashMap<_, _> = symbols.zip(0..).collect();
        let (mut likes, mut firsts) = (UnionFind::new(numbers.len()), FxHashMap::default());
        for (state, edge) in automaton.arcs().filter(|&(state, edge)| edge.to != state) {
            if self.lexeme(state).is_none() && !self.alphabet.is_blank(edge.label.first()) {
                let own = numbers[&edge.label.last()];
                likes.union(*firsts.entry((state, edge.to)).or_insert(own), own);
            }
        }
        numbers
            .values_mut()
            .for_each(|number| *number = likes.find(*number));
        numbers
    }

    fn profiles(&self, ways: &Ways) -> Vec<Profile> {
        let (automaton, likes) = (&self.automaton, self.likes());
        let entries = automaton
            .arcs()
            .map(|(_, edge)| (edge.to, edge.label.last()));
        let mut entries = entries.unique().into_group_map();
        let unspaced = |state: StateId| {
            let is_spaced = |&s: &StateId| {
                automaton[s]
                    .arrival()
                    .is_some_and(|last| self.alphabet.is_blank(last))
            };
            automaton
                .lineage(state)
                .find(|s| !is_spaced(s))
                .unwrap_or(state)
        };
        let profile = |&state: &StateId| {
            let (bare, mut open) = (
                unspaced(state),
                FixedBitSet::with_capacity(ways.firsts.len()),
            );
            open.extend(automaton.ways(state).map(|way| ways.numbers[&way]));
            let edges = automaton
                .exits(state)
                .map(|edge| (ways.numbers[&Some(edge.label)], edge.to));
            let like = automaton[bare]
                .arrival()
                .and_then(|last| likes.get(&last).copied());
            let profile = Profile {
                state,
                realm: self.lexeme(state).map(|open| self.alphabet.is_word(open)),
                context: automaton.context(state),
                entries: entries.remove(&state).unwrap_or_default(),
                bare,
                source: automaton[bare].parent.map(unspaced).zip(like),
                edges: edges.sorted_unstable().dedup().collect(),
                refused: FixedBitSet::with_capacity(open.len()),
                tried: open.clone(),
                settled: open.clone(),
                open,
            };
            (state, profile)
        };
        let mut profiles: IndexMap<_, _, FxBuildHasher> =
            automaton.live().iter().map(profile).collect();
        for (opening, &outcome) in self.notes.outcomes.iter().filter(|(o, _)| o.via.is_none()) {
            if let Some((profile, &way)) = profiles
                .get_mut(&opening.state)
                .zip(ways.numbers.get(&opening.way))
            {
                profile.tried.insert(way);
                profile
                    .settled
                    .extend((outcome != Outcome::Doubted).then_some(way));
                profile
                    .refused
                    .extend((outcome != Outcome::Moot && !profile.open[way]).then_some(way));
            }
        }
        profiles.into_values().collect()
    }
}
