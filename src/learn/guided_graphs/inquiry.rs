//! What is known about the language, and the best draft that agrees with all of it.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::draft::{Cost, Draft, Rule, START};
use super::habits::Habits;
use super::parse::{GREAT_PATIENCE, Parser};
use super::search::Search;
use super::shape::Shape;
use super::spelling::loose_drafts;
use super::store::{Id, Store};
use crate::model::{Control, Result};

/// The search starts with this many of the smallest members and non-members, and takes in others
/// when its best draft is wrong about them.
const FIRST_LOT: usize = 12;
/// A graph with more items than this is slow to try every draft on.
pub const LARGE: usize = 20;
/// How often the search is sent back for a member that its best draft misses.
const MAX_RETRIES: usize = 4;

type Graphs = IndexSet<Id, FxBuildHasher>;

pub struct Inquiry {
    pub store: Store,
    pub habits: Habits,
    pub members: Graphs,
    pub non_members: Graphs,
    /// With the habits, it derives every member and no non-member, once [`revise`](Self::revise)d.
    pub best: Draft,
    search: Search,
    max_rank: usize,
}

impl Inquiry {
    /// No draft has a rank above `max_rank`, and the samples take at least `least_rank`.
    pub fn new(least_rank: usize, max_rank: usize) -> Self {
        let mut store = Store::default();
        let ranks = (0..=max_rank).sorted_by_key(|&rank| least_rank > 2 && rank < least_rank);
        Self {
            search: Search::new(&mut store, ranks.collect()),
            store,
            habits: Habits::default(),
            members: Graphs::default(),
            non_members: Graphs::default(),
            best: Draft::default(),
            max_rank,
        }
    }

    pub fn is_known(&self, graph: Id) -> bool {
        self.members.contains(&graph) || self.non_members.contains(&graph)
    }

    /// Whether the best draft and the habits let a graph in.
    pub fn predicts(&mut self, graph: Id) -> bool {
        self.habits.allow(&self.store[graph])
            && Parser::new(&mut self.store, &self.best, GREAT_PATIENCE)
                .accepts(&mut self.store, graph)
    }

    /// Records a graph that was given, and returns its number.
    pub fn note(&mut self, shape: Shape, member: bool) -> Id {
        let graph = self.store.add(shape);
        self.record(graph, member);
        graph
    }

    fn record(&mut self, graph: Id, member: bool) {
        if member {
            self.habits.admit(&self.store[graph]);
            self.members.insert(graph);
        } else {
            self.non_members.insert(graph);
        }
    }

    /// Records an answer, and holds every draft to it.
    pub fn hear(&mut self, graph: Id, member: bool) {
        self.record(graph, member);
        if self.store[graph].size() <= LARGE && self.habits.allow(&self.store[graph]) {
            self.search.hold_to(&self.store, graph, member);
        }
    }

    /// The members, smallest first.
    pub fn smallest_members(&self) -> Vec<Id> {
        self.by_size(self.members.iter().copied())
    }

    fn by_size(&self, graphs: impl Iterator<Item = Id>) -> Vec<Id> {
        graphs
            .sorted_by_key(|&graph| self.store[graph].size())
            .collect()
    }

    /// The non-members that the habits do not account for, smallest first.
    fn counterexamples(&self) -> Vec<Id> {
        let allowed = |graph: &Id| self.habits.allow(&self.store[*graph]);
        self.by_size(self.non_members.iter().copied().filter(allowed))
    }

    /// The cheapest drafts, each with what it costs above the least.
    pub fn rivals(
        &mut self,
        margin: Cost,
        most: usize,
        control: &Control,
    ) -> Result<Vec<(Cost, Draft)>> {
        self.search.best(&mut self.store, margin, most, control)
    }

    /// Searches for about this much work, and makes the best draft agree with all that is known.
    pub fn revise(&mut self, work: usize, control: &Control) -> Result<()> {
        let (members, counterexamples) = (self.smallest_members(), self.counterexamples());
        for &graph in counterexamples.iter().take(FIRST_LOT) {
            self.search.hold_to(&self.store, graph, false);
        }
        for (nth, &graph) in members.iter().take(FIRST_LOT).enumerate() {
            if nth < 2 || self.store[graph].size() <= LARGE {
                self.search.hold_to(&self.store, graph, true);
            }
        }
        let mut retries = 0;
        self.search_for(work, control)?;
        loop {
            let (_, draft) = self.rivals(0, 1, control)?.pop().unwrap_or_default();
            let missed = self.missed(&draft, &members, control)?;
            if let Some(&graph) = missed.first().filter(|_| retries < MAX_RETRIES) {
                retries += 1;
                self.search.hold_to(&self.store, graph, true);
                self.search_for(work / 2, control)?;
                continue;
            }
            self.best = draft.with(
                missed
                    .iter()
                    .map(|&graph| Rule::listing(&self.store, graph)),
            );
            let Some(graph) = self.wrongly_derived(&counterexamples, control)? else {
                return Ok(());
            };
            if !self.search.hold_to(&self.store, graph, false) {
                self.best = self.listing();
                return Ok(());
            }
            self.search_for(work / 16, control)?;
        }
    }

    /// The draft of the members and nothing else.
    pub fn listing(&self) -> Draft {
        self.members
            .iter()
            .map(|&graph| Rule::listing(&self.store, graph))
            .collect()
    }

    fn search_for(&mut self, work: usize, control: &Control) -> Result<()> {
        if work == 0 {
            return Ok(());
        }
        let items = self
            .members
            .iter()
            .flat_map(|&graph| &self.store[graph].items);
        let kinds = items.unique_by(|item| item.look(0)).copied().collect_vec();
        let max_rank = self
            .max_rank
            .min(if self.habits.is_acyclic() { 1 } else { 2 });
        for draft in loose_drafts(&mut self.store, &kinds, max_rank) {
            let keeps =
                |rule: &&Rule| !self.habits.is_connected() || !rule.calls().contains(&START);
            let draft = draft.rules().iter().filter(keeps).copied().collect();
            self.search.suggest(&mut self.store, &draft);
        }
        self.search.run(&mut self.store, work, control)
    }

    fn missed(&mut self, draft: &Draft, members: &[Id], control: &Control) -> Result<Vec<Id>> {
        let mut parser = Parser::new(&mut self.store, draft, GREAT_PATIENCE);
        let mut missed = Vec::new();
        for &graph in members {
            control.check()?;
            missed.extend((!parser.accepts(&mut self.store, graph)).then_some(graph));
        }
        Ok(missed)
    }

    fn wrongly_derived(&mut self, graphs: &[Id], control: &Control) -> Result<Option<Id>> {
        let mut parser = Parser::new(&mut self.store, &self.best, GREAT_PATIENCE);
        for &graph in graphs {
            control.check()?;
            if !parser.rejects(&mut self.store, graph) {
                return Ok(Some(graph));
            }
        }
        Ok(None)
    }
}
