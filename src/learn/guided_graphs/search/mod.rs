//! The search for short drafts that derive the members and no non-member.
//!
//! It keeps every draft that no non-member has refuted, and goes on where it left off after each
//! answer.

mod agenda;
mod fit;
mod loose;
mod moves;
mod state;

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::agenda::{Agenda, League};
use self::fit::Fit;
pub use self::loose::loose_drafts;
pub use self::moves::widenings;
use self::state::{Progress, State};
use super::draft::{Cost, Draft, PATIENCE, Parser};
use super::store::{Id, Store};
use crate::model::{Control, Result};

/// A visit to a draft tries this many sites for a new nonterminal, and judges this many offspring.
const SITES_PER_VISIT: usize = 12;
const TRIALS_PER_VISIT: usize = 16;
/// How many offspring may wait for a later visit.
const MOST_WAITING: usize = 80;
/// Drafts that cost this much more than the best are not visited.
const SLACK: Cost = 16;
/// Drafts with more rules than this are not visited.
const MOST_RULES: usize = 24;
/// What missing every member adds to a draft's cost, when the next to visit is chosen.
const MISS_PENALTY: usize = 40;
const VISIT_PENALTY: usize = 3;
/// Samples are meant to show a pattern, so a draft of finitely many graphs costs this much more.
const FINITE_PENALTY: Cost = 14;
/// A draft is loose if its derivations take more eighths of a bit than this for each item.
const LOOSE: usize = 9;
/// One part in this many of the work goes to narrowing refuted drafts.
const REPAIR_SHARE: usize = 5;
/// When the best drafts are wanted, others are tried on new facts for about this much work,
/// and for no more than this much between two questions.
const CATCHING_UP_WORK: usize = 8_000_000;
const CATCHING_UP_ALLOWANCE: usize = 3 * CATCHING_UP_WORK;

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
    /// Drafts that derive the members and too much more, the likeliest to be mended last.
    refuted: Vec<Draft>,
    narrowed: FxHashSet<Draft>,
    /// The total of the best draft, as last seen.
    least: Cost,
    agenda: Agenda,
    /// What is left of the work for catching up.
    allowance: usize,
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
            refuted: Vec::new(),
            narrowed: FxHashSet::default(),
            least: 0,
            agenda: Agenda::default(),
            allowance: CATCHING_UP_ALLOWANCE,
        };
        search.judge(store, Draft::default());
        search
    }

    /// Starts the work towards the next question.
    pub fn renew(&mut self) {
        self.allowance = CATCHING_UP_ALLOWANCE;
    }

    /// From now on drafts must derive this graph, or must not. Returns whether that is news.
    pub fn hold_to(&mut self, store: &Store, graph: Id, member: bool) -> bool {
        let is_new = !self.facts.contains(&(graph, member));
        if is_new {
            self.facts.push((graph, member));
            if member {
                store.insert_by_size(&mut self.members, graph);
            } else {
                self.non_members.insert(0, graph);
            }
        }
        is_new
    }

    /// Lets the search go on from a draft that makes far too much.
    pub fn start_from(&mut self, store: &mut Store, draft: Draft) {
        if self.suggest(store, &draft)
            && !self.non_members.is_empty()
            && self.narrowed.insert(draft.clone())
        {
            self.refuted.push(draft);
        }
    }

    /// Judges the rules of a draft that the members use. Returns whether it derives them all.
    fn suggest(&mut self, store: &mut Store, draft: &Draft) -> bool {
        let mut parser = Parser::new(store, draft, PATIENCE);
        let fit = Fit::of(store, &mut parser, &self.members);
        if let Some(draft) = fit.usage.select(draft).tidied(store) {
            self.judge(store, draft);
        }
        fit.missed.is_empty()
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
        let deadline = store.work + CATCHING_UP_WORK.min(self.allowance);
        loop {
            control.check()?;
            let is_current = |state: &State| state.heard == self.facts.len();
            let is_late = store.work > deadline && self.states.iter().any(is_current);
            let competes = |state: &&State| !is_late || is_current(state);
            let totals = self.states.iter().filter(competes).map(State::total);
            self.least = totals.min().unwrap_or(0);
            let near = (self.states.iter())
                .positions(|state| competes(&state) && state.total() <= self.least + margin);
            let near = near
                .sorted_by_key(|&at| self.states[at].total())
                .take(most)
                .collect_vec();
            if let Some(&stale) = near
                .iter()
                .find(|&&at| self.states[at].heard < self.facts.len())
            {
                let before = store.work;
                self.catch_up(store, stale);
                self.allowance = self.allowance.saturating_sub(store.work - before);
                continue;
            }
            let completed = near.into_iter().map(|at| {
                let state = &self.states[at];
                let draft = state.draft.with_listed(store, &state.fit.missed);
                (state.total() - self.least, draft)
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
            let state = self.states.swap_remove(index);
            if state.total() <= self.least {
                self.refuted.push(state.draft);
            }
            return;
        }
        for &(graph, _) in news.iter().filter(|(_, member)| *member) {
            let derivation = parser.derivation(store, graph);
            state.fit.add(store, graph, derivation);
        }
        state.reprice();
    }

    /// Searches until this much more work is done, or nothing is left to try.
    pub fn run(&mut self, store: &mut Store, work: usize, control: &Control) -> Result<()> {
        let deadline = store.work + work;
        self.best(store, 0, 1, control)?;
        self.agenda.fade();
        while let Some(draft) = self
            .refuted
            .pop_if(|_| store.work < deadline - work + work / REPAIR_SHARE)
        {
            self.narrow(store, &draft, control)?;
        }
        while store.work < deadline && !store.is_full() {
            control.check()?;
            let Some(next) = self.choose() else { break };
            let (league, before) = (self.states[next].league, store.work);
            store.work += self.states.len() / 2;
            if self.states[next].heard < self.facts.len() {
                self.catch_up(store, next);
            } else {
                self.visit(store, next, control)?;
            }
            self.agenda.charge(league, store.work - before);
        }
        Ok(())
    }

    /// Takes from a draft each rule in turn that helps it derive a non-member.
    fn narrow(&mut self, store: &mut Store, draft: &Draft, control: &Control) -> Result<()> {
        let mut parser = Parser::new(store, draft, PATIENCE);
        let Some(usage) = self
            .non_members
            .iter()
            .find_map(|&graph| parser.derivation(store, graph))
        else {
            return Ok(());
        };
        for rule in usage.select(draft).rules() {
            control.check()?;
            let narrower = draft.without(rule).trimmed();
            if self.narrowed.insert(narrower.clone()) && self.suggest(store, &narrower) {
                self.refuted.push(narrower);
            }
        }
        Ok(())
    }

    /// The most promising draft of the league whose turn it is.
    fn choose(&self) -> Option<usize> {
        let turn_of = self.agenda.turns();
        let mut best = (usize::MAX, Cost::MAX, None);
        for (index, state) in self.states.iter().enumerate() {
            let turn = turn_of(state.league);
            if turn <= best.0
                && state.price <= self.least + SLACK
                && state.draft.rules().len() <= MOST_RULES
                && !state.is_spent(self.ranks.len())
            {
                let misses = MISS_PENALTY * state.fit.missed.len() / self.members.len().max(1);
                let score = state.price + misses + VISIT_PENALTY * state.visits;
                best = best.min((turn, score, Some(index)));
            }
        }
        best.2
    }

    fn visit(&mut self, store: &mut Store, index: usize, control: &Control) -> Result<()> {
        let state = &mut self.states[index];
        let (draft, aims) = (state.draft.clone(), state.aims().to_vec());
        let mut progress = std::mem::take(&mut state.progress);
        state.visits += 1;
        if progress.aims != aims {
            state.visits = state.visits.div_ceil(2);
            for &graph in aims.iter().filter(|graph| !progress.aims.contains(graph)) {
                let covers = moves::covers(store, &draft, graph);
                self.judge_all(store, covers, control)?;
            }
            progress = Progress {
                varied: progress.varied,
                aims,
                ..Progress::default()
            };
        }
        if !std::mem::replace(&mut progress.varied, true) {
            let variations = moves::variations(store, &draft);
            self.judge_all(store, variations, control)?;
            // A new nonterminal takes more work, and waits until the draft is chosen again.
            self.states[index].progress = progress;
            return Ok(());
        }
        for _ in 0..SITES_PER_VISIT {
            control.check()?;
            let Some(site) = progress.next_site(store, &draft, &self.ranks) else {
                break;
            };
            progress
                .waiting
                .extend(moves::repetitions(store, &draft, site));
            progress
                .waiting
                .extend(moves::inventions(store, &draft, site, &progress.aims));
        }
        progress
            .waiting
            .sort_by_cached_key(|draft| Reverse(draft.cost()));
        let trials = progress
            .waiting
            .split_off(progress.waiting.len().saturating_sub(TRIALS_PER_VISIT));
        progress
            .waiting
            .drain(..progress.waiting.len().saturating_sub(MOST_WAITING));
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
        let fit = Fit::of(store, &mut parser, &self.members);
        let needed = fit.usage.select(&draft);
        if needed == draft {
            let cost = draft.cost() + FINITE_PENALTY * usize::from(!draft.is_recursive());
            let heard = self.facts.len();
            let league = League::of(store, &draft, fit.usage.surprise > LOOSE * fit.items);
            let mut state = State {
                league: self.agenda.enrol(league),
                draft,
                cost,
                price: cost,
                heard,
                fit,
                visits: 0,
                progress: Progress::default(),
            };
            state.reprice();
            self.least = self.least.min(state.total());
            self.states.push(state);
        } else if let Some(needed) = needed.tidied(store) {
            self.judge(store, needed);
        }
    }
}
