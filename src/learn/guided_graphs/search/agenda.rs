//! Sharing the search's work among drafts of different lengths and ranks.
//!
//! Drafts compete only within their league. So a long one that happens to derive much cannot
//! crowd out a short one that is half right, nor a cheap one of rank 1 the first of rank 2.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::learn::guided_graphs::draft::Draft;
use crate::learn::guided_graphs::store::Store;

/// About the work of one visit to a draft.
const VISIT: usize = 100_000;
/// Leagues of up to this many rules get equal shares.
const SHORT: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct League {
    rules: usize,
    rank: u8,
    /// Whether its derivations choose much, so that it makes much besides the members.
    loose: bool,
}

impl League {
    pub fn of(store: &Store, draft: &Draft, loose: bool) -> Self {
        let ranks = draft.rules().iter().map(|rule| store[rule.skeleton].rank);
        Self {
            rules: draft.rules().len(),
            rank: ranks.max().unwrap_or(0),
            loose,
        }
    }
}

/// A league's number in the [`Agenda`].
#[derive(Clone, Copy)]
pub struct LeagueId(usize);

/// The work that each league has had lately.
#[derive(Default)]
pub struct Agenda(IndexMap<League, usize, FxBuildHasher>);

impl Agenda {
    pub fn enrol(&mut self, league: League) -> LeagueId {
        let entry = self.0.entry(league);
        let id = LeagueId(entry.index());
        entry.or_default();
        id
    }

    /// Each league's place in the queue. Short drafts get the largest share.
    pub fn turns(&self) -> impl Fn(LeagueId) -> usize + use<> {
        let due = self.0.iter().map(|(league, spent)| {
            let weight = league.rules.max(SHORT).pow(2) * usize::from(league.rank.max(2));
            ((spent + VISIT) * weight, league)
        });
        let mut turns = vec![0; self.0.len()];
        for (turn, (_, id)) in due.zip(0..).sorted_unstable().enumerate() {
            turns[id] = turn;
        }
        move |league| turns[league.0]
    }

    pub fn charge(&mut self, league: LeagueId, work: usize) {
        self.0[league.0] += work;
    }

    /// After an answer, old work counts for less.
    pub fn fade(&mut self) {
        self.0.values_mut().for_each(|spent| *spent /= 2);
    }
}
