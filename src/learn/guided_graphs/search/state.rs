//! What the search keeps of one draft.

use super::agenda::LeagueId;
use super::fit::Fit;
use super::moves;
use super::moves::Site;
use crate::learn::guided_graphs::draft::{Cost, Draft};
use crate::learn::guided_graphs::store::{Id, Store};

/// What each bit of choice for an item of the members adds to a draft's cost.
const CHOICE_PENALTY: Cost = 5;

/// A draft that derived no non-member when it was last tried.
pub struct State {
    pub draft: Draft,
    pub cost: Cost,
    /// The cost, and what its choices add.
    pub price: Cost,
    pub league: LeagueId,
    /// How many facts it has been tried on. It catches up only when it matters.
    pub heard: usize,
    pub fit: Fit,
    pub visits: usize,
    pub progress: Progress,
}

impl State {
    /// The cost of the rules, and more for a draft that takes many choices to reach the members,
    /// since it must make much else besides.
    pub fn reprice(&mut self) {
        let choices = CHOICE_PENALTY * self.fit.usage.surprise / (8 * self.fit.items.max(1));
        self.price = self.cost + choices;
    }

    pub fn total(&self) -> Cost {
        self.price + self.fit.listing
    }

    /// The members that its offspring are to derive. The shortest drafts try more of them.
    pub fn aims(&self) -> &[Id] {
        let most = match self.draft.rules().len() {
            0 | 1 => 4,
            2..=4 => 2,
            _ => 1,
        };
        &self.fit.missed[..self.fit.missed.len().min(most)]
    }

    pub fn is_spent(&self, ranks: usize) -> bool {
        let progress = &self.progress;
        progress.ranks == ranks
            && progress.sites.is_empty()
            && progress.waiting.is_empty()
            && progress.aims == self.aims()
    }
}

/// How far a draft's offspring have been explored.
#[derive(Default)]
pub struct Progress {
    pub varied: bool,
    pub aims: Vec<Id>,
    /// For how many ranks the sites have been listed.
    pub ranks: usize,
    /// The sites yet to be tried, and the offspring yet to be judged: the best last.
    pub sites: Vec<Site>,
    pub waiting: Vec<Draft>,
}

impl Progress {
    pub fn next_site(&mut self, store: &mut Store, draft: &Draft, ranks: &[usize]) -> Option<Site> {
        while let Some(&rank) = ranks.get(self.ranks).filter(|_| self.sites.is_empty()) {
            self.sites = moves::sites(store, draft, rank);
            self.sites.reverse();
            self.ranks += 1;
        }
        self.sites.pop()
    }
}
