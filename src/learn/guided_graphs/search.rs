//! The search for short drafts that derive the members and no non-member.
//!
//! It keeps every draft that no non-member has refuted, and goes on where it left off after each
//! answer. Drafts compete only with those of as many rules, so that a long one which happens to
//! derive much cannot crowd out a short one which is half right.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::draft::{Cost, Draft, Rule};
use super::moves::{self, Site};
use super::parse::{PATIENCE, Parser, Usage};
use super::store::{Id, Store};
use super::tune;
use crate::model::{Control, Result};

/// A visit to a draft tries this many sites for a new nonterminal, and judges this many offspring.
const SITES_PER_VISIT: usize = 12;
const TRIALS_PER_VISIT: usize = 16;
/// How many offspring may wait for a later visit.
const MAX_WAITING: usize = 80;
/// Drafts that cost this much more than the best are not visited.
const SLACK: Cost = 16;
/// Drafts with more rules than this are not visited.
const MAX_RULES: usize = 24;
/// A draft that misses this many members in a row is taken to miss all larger ones.
const MAX_MISSES: usize = 3;
/// What missing every member adds to a draft's cost, when the next to visit is chosen.
const MISS_PENALTY: usize = 40;
const VISIT_PENALTY: usize = 3;

/// A draft that derived no non-member when it was last tried.
struct State {
    draft: Draft,
    cost: Cost,
    /// How many facts it has been tried on. It catches up only when it matters.
    heard: usize,
    fit: Fit,
    visits: usize,
    progress: Progress,
}

/// How a draft does on the members.
#[derive(Default)]
struct Fit {
    /// The members that it does not derive, smallest first, and the cost of listing them.
    missed: Vec<Id>,
    listing: Cost,
    /// The derivations of the others, and their items.
    usage: Usage,
    items: usize,
}

impl Fit {
    fn add(&mut self, store: &Store, member: Id, derivation: Option<Usage>) {
        if let Some(usage) = derivation {
            self.usage = self.usage.and(usage);
            self.items += store[member].size();
        } else {
            insert_by_size(store, &mut self.missed, member);
            // A member that is merely listed counts double: samples are meant to show a pattern.
            self.listing += 2 * Rule::listing(store, member).cost();
        }
    }
}

impl State {
    /// The cost of the rules, and more for a draft that takes many choices to reach the members,
    /// since it must make much else besides.
    fn price(&self) -> Cost {
        self.cost + *LIKE * self.fit.usage.surprise / (8 * self.fit.items.max(1))
    }

    fn total(&self) -> Cost {
        self.price() + self.fit.listing
    }

    fn is_spent(&self, max_rank: usize) -> bool {
        let progress = &self.progress;
        progress.varied
            && progress.aim == self.fit.missed.first().copied()
            && progress.ranks > max_rank
            && progress.sites.is_empty()
            && progress.waiting.is_empty()
    }
}
static LIKE: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| tune("LIKE", 5));
static MP: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| tune("MP", MISS_PENALTY));
static VP: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| tune("VP", VISIT_PENALTY));

/// How far a draft's offspring have been explored.
#[derive(Default)]
struct Progress {
    varied: bool,
    /// The member that the offspring are to derive.
    aim: Option<Id>,
    /// For how many ranks the sites have been listed.
    ranks: usize,
    /// The sites yet to be tried, and the offspring yet to be judged: the best last.
    sites: Vec<Site>,
    waiting: Vec<Draft>,
}

pub struct Search {
    /// The ranks that a new nonterminal may have, the likeliest first.
    ranks: Vec<usize>,
    /// Each graph that drafts are held to, and whether it is a member, in the order they came.
    facts: Vec<(Id, bool)>,
    /// Smallest first.
    members: Vec<Id>,
    /// The one that last refuted a draft comes first.
    non_members: Vec<Id>,
    states: Vec<State>,
    seen: FxHashSet<Draft>,
    /// The total of the best draft, as last seen.
    least: Cost,
    /// The number of rules of the draft that was visited last.
    level: usize,
}

impl Search {
    pub fn new(store: &mut Store, ranks: Vec<usize>) -> Self {
        let mut search = Self {
            ranks,
            facts: Vec::new(),
            members: Vec::new(),
            non_members: Vec::new(),
            states: Vec::new(),
            seen: FxHashSet::default(),
            least: 0,
            level: 0,
        };
        search.judge(store, Draft::default());
        search
    }

    /// From now on drafts must derive this graph, or must not. Returns whether that is news.
    pub fn hold_to(&mut self, store: &Store, graph: Id, member: bool) -> bool {
        let is_new = !self.facts.contains(&(graph, member));
        if is_new {
            self.facts.push((graph, member));
            if member {
                insert_by_size(store, &mut self.members, graph);
            } else {
                self.non_members.insert(0, graph);
            }
        }
        is_new
    }

    /// Lets the search go on from the rules of this draft that the members use.
    pub fn suggest(&mut self, store: &mut Store, draft: &Draft) {
        let mut parser = Parser::new(store, draft, PATIENCE);
        let used = self.fit(store, &mut parser).usage.select(draft);
        if let Some(draft) = used.tidied(store) {
            self.judge(store, draft);
        }
    }

    /// Up to `most` of the best drafts, each with what it costs above the first, and completed by
    /// listing the members that it misses.
    pub fn best(
        &mut self,
        store: &mut Store,
        margin: Cost,
        most: usize,
        control: &Control,
    ) -> Result<Vec<(Cost, Draft)>> {
        loop {
            control.check()?;
            self.least = self.states.iter().map(State::total).min().unwrap_or(0);
            let near = self
                .states
                .iter()
                .positions(|state| state.total() <= self.least + margin);
            let near = near
                .sorted_by_key(|&at| self.states[at].total())
                .take(most)
                .collect_vec();
            if let Some(&stale) = near
                .iter()
                .find(|&&at| self.states[at].heard < self.facts.len())
            {
                self.catch_up(store, stale);
                continue;
            }
            let completed = near.into_iter().map(|at| {
                let state = &self.states[at];
                let listings = state
                    .fit
                    .missed
                    .iter()
                    .map(|&graph| Rule::listing(store, graph));
                (state.total() - self.least, state.draft.with(listings))
            });
            return Ok(completed.collect());
        }
    }

    /// Tries a draft on the facts that came since it was last tried, and drops it if refuted.
    fn catch_up(&mut self, store: &mut Store, index: usize) {
        store.work += self.states.len() / 2;
        let state = &mut self.states[index];
        let news = &self.facts[std::mem::replace(&mut state.heard, self.facts.len())..];
        let mut parser = Parser::new(store, &state.draft, PATIENCE);
        if news
            .iter()
            .any(|&(graph, member)| !member && !parser.rejects(store, graph))
        {
            self.states.swap_remove(index);
            return;
        }
        for &(graph, _) in news.iter().filter(|(_, member)| *member) {
            let derivation = parser.derivation(store, graph);
            state.fit.add(store, graph, derivation);
        }
    }

    /// Searches until this much more work is done, or nothing is left to try.
    pub fn run(&mut self, store: &mut Store, work: usize, control: &Control) -> Result<()> {
        let deadline = store.work + work;
        self.best(store, 0, 1, control)?;
        while store.work < deadline {
            control.check()?;
            let Some(next) = self.choose() else { break };
            if self.states[next].heard < self.facts.len() {
                self.catch_up(store, next);
            } else {
                self.level = self.states[next].draft.rules().len();
                self.visit(store, next, control)?;
            }
        }
        Ok(())
    }

    /// The most promising draft at the next level up, or else at the lowest.
    fn choose(&self) -> Option<usize> {
        let open = self.states.iter().enumerate().filter(|(_, state)| {
            state.price() <= self.least + SLACK
                && state.draft.rules().len() <= MAX_RULES
                && !state.is_spent(self.ranks.len() - 1)
        });
        let best = open.min_by_key(|(_, state)| {
            let level = state.draft.rules().len();
            let misses = *MP * state.fit.missed.len() / self.members.len().max(1);
            (
                level <= self.level,
                level,
                state.price() + misses + *VP * state.visits,
            )
        });
        best.map(|(index, _)| index)
    }

    fn visit(&mut self, store: &mut Store, index: usize, control: &Control) -> Result<()> {
        let state = &mut self.states[index];
        let (draft, aim) = (state.draft.clone(), state.fit.missed.first().copied());
        let mut progress = std::mem::take(&mut state.progress);
        state.visits += 1;
        if progress.aim != aim {
            state.visits = 1;
            progress = Progress {
                varied: progress.varied,
                aim,
                ..Progress::default()
            };
            let covers = aim.map_or_else(Vec::new, |graph| moves::covers(store, &draft, graph));
            self.judge_all(store, covers, control)?;
        }
        if !std::mem::replace(&mut progress.varied, true) {
            let variations = moves::variations(store, &draft);
            self.judge_all(store, variations, control)?;
        }
        // The shortest drafts have few rivals, and all others descend from them.
        let breadth = if draft.rules().len() == 1 { 4 } else { 1 };
        for _ in 0..breadth * SITES_PER_VISIT {
            control.check()?;
            let Some(site) = progress.next_site(store, &draft, &self.ranks) else {
                break;
            };
            progress
                .waiting
                .extend(moves::repetitions(store, &draft, site));
            if let Some(graph) = aim {
                progress
                    .waiting
                    .extend(moves::inventions(store, &draft, site, graph));
            }
        }
        progress
            .waiting
            .sort_by_cached_key(|draft| Reverse(draft.cost()));
        let trials = progress.waiting.split_off(
            progress
                .waiting
                .len()
                .saturating_sub(breadth * TRIALS_PER_VISIT),
        );
        progress
            .waiting
            .drain(..progress.waiting.len().saturating_sub(MAX_WAITING));
        self.states[index].progress = progress;
        self.judge_all(store, trials, control)
    }

    fn judge_all(
        &mut self,
        store: &mut Store,
        drafts: Vec<Draft>,
        control: &Control,
    ) -> Result<()> {
        for draft in drafts {
            control.check()?;
            if let Some(draft) = draft
                .tidied(store)
                .filter(|draft| draft.cost() <= self.least + SLACK)
            {
                self.judge(store, draft);
            }
        }
        Ok(())
    }

    /// Keeps the draft, less the rules that no member uses, unless it derives a non-member.
    fn judge(&mut self, store: &mut Store, draft: Draft) {
        if !self.seen.insert(draft.clone()) {
            return;
        }
        let mut parser = Parser::new(store, &draft, PATIENCE);
        let refutes = |&graph: &Id| !parser.rejects(store, graph);
        if let Some(at) = self.non_members.iter().position(refutes) {
            return self.non_members[..=at].rotate_right(1);
        }
        let fit = self.fit(store, &mut parser);
        let needed = fit.usage.select(&draft);
        if needed == draft {
            let (cost, heard) = (draft.cost(), self.facts.len());
            let state = State {
                draft,
                cost,
                heard,
                fit,
                visits: 0,
                progress: Progress::default(),
            };
            self.least = self.least.min(state.total());
            self.states.push(state);
        } else if let Some(needed) = needed.tidied(store) {
            self.judge(store, needed);
        }
    }

    fn fit(&self, store: &mut Store, parser: &mut Parser) -> Fit {
        let (mut fit, mut misses) = (Fit::default(), 0);
        for &member in &self.members {
            let hopeless = misses >= MAX_MISSES && fit.items > 0;
            let found = (!hopeless)
                .then(|| parser.derivation(store, member))
                .flatten();
            misses = if found.is_some() { 0 } else { misses + 1 };
            fit.add(store, member, found);
        }
        fit
    }
}

impl Progress {
    fn next_site(&mut self, store: &mut Store, draft: &Draft, ranks: &[usize]) -> Option<Site> {
        while let Some(&rank) = ranks.get(self.ranks).filter(|_| self.sites.is_empty()) {
            self.sites = moves::sites(store, draft, rank);
            self.sites.reverse();
            self.ranks += 1;
        }
        self.sites.pop()
    }
}

fn insert_by_size(store: &Store, graphs: &mut Vec<Id>, graph: Id) {
    let at = graphs.partition_point(|&other| store[other].size() <= store[graph].size());
    graphs.insert(at, graph);
}
