//! What is known about the language, and the best draft that agrees with all of it.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compile::{Compiled, compile};
use super::draft::{Cost, Draft, GREAT_PATIENCE, Parser, Rule, START};
use super::habits::{Detail, Habits};
use super::search::{Search, loose_drafts};
use super::shape::Shape;
use super::spelling::Spelling;
use super::store::{Id, Store};
use crate::model::{Control, Result};

/// The work of one search between two questions.
pub const STEP: usize = 4_000_000;
/// The search starts with this many of the smallest members and non-members, and takes in others
/// when its best draft is wrong about them.
const FIRST_LOT: usize = 12;
/// A graph with more items than this is slow to try every draft on.
pub const LARGE: usize = 20;
/// How often the search is sent back for a member that its best draft misses.
const MOST_RETRIES: usize = 4;

/// The work allowed for trying the best draft on all members, and for doing so in a hurry.
const CHECKING_WORK: usize = 150_000_000;
const HURRIED_WORK: usize = 5 * STEP;

/// This many drafts, at most this far from the least cost, are compared by their compiled length.
const FINALISTS: usize = 8;
const CLOSE: Cost = 5;
/// That is done only for habits of this many stars, and with this many tries at compiling.
const FEW_STARS: usize = 12;
const QUICK_TRIES: usize = 3_000;

type Graphs = IndexSet<Id, FxBuildHasher>;

pub struct Inquiry {
    pub store: Store,
    pub habits: Habits,
    pub members: Graphs,
    pub non_members: Graphs,
    /// With the habits, it derives every member and no non-member, once [`revise`](Self::revise)d
    /// with no arrears.
    pub best: Draft,
    /// The least rank at which the samples come apart.
    pub least_rank: usize,
    /// Whether members had to be listed for want of time to parse them.
    pub is_overwhelmed: bool,
    /// Whether someone waits for a question. The largest members may then be left for later...
    pub is_hurried: bool,
    /// ...and this says that the best draft has yet to be tried on some.
    pub has_arrears: bool,
    pub spelling: Spelling,
    /// The number of rules that each finalist compiles to.
    lengths: FxHashMap<Draft, usize>,
    search: Search,
    max_rank: usize,
}

impl Inquiry {
    /// No draft has a rank above `max_rank`, and the samples take at least `least_rank`.
    pub fn new(least_rank: usize, max_rank: usize, detail: Detail, spelling: Spelling) -> Self {
        let mut store = Store::default();
        let ranks = (0..=max_rank).sorted_by_key(|&rank| least_rank > 2 && rank < least_rank);
        Self {
            search: Search::new(&mut store, ranks.collect()),
            store,
            habits: Habits::new(detail),
            members: Graphs::default(),
            non_members: Graphs::default(),
            best: Draft::default(),
            least_rank,
            is_overwhelmed: false,
            is_hurried: false,
            has_arrears: false,
            spelling,
            lengths: FxHashMap::default(),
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
            if !self.habits.allow(&self.store[graph]) {
                self.lengths.clear();
            }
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
        self.store.by_size(self.members.iter().copied())
    }

    /// The non-members that the habits do not account for, smallest first.
    pub fn counterexamples(&self) -> Vec<Id> {
        let allowed = |graph: &Id| self.habits.allow(&self.store[*graph]);
        self.store
            .by_size(self.non_members.iter().copied().filter(allowed))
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
        self.store.control = control.clone();
        self.search.renew();
        let mut retries = 0;
        self.search_for(work, control)?;
        loop {
            let draft = self.favourite(control)?;
            let most = if retries < MOST_RETRIES {
                1
            } else {
                usize::MAX
            };
            let missed = self.missed(&draft, &members, most, control)?;
            if let Some(&graph) = missed
                .first()
                .filter(|_| retries < MOST_RETRIES && !self.is_overwhelmed)
            {
                retries += 1;
                self.search.hold_to(&self.store, graph, true);
                self.search_for(STEP.min(work / 4), control)?;
                continue;
            }
            self.best = draft.with_listed(&self.store, &missed);
            let Some(graph) = self.wrongly_derived(&counterexamples, control)? else {
                return Ok(());
            };
            if !self.search.hold_to(&self.store, graph, false) {
                self.best = Draft::default().with_listed(&self.store, &members);
                return Ok(());
            }
            self.search_for(work / 16, control)?;
        }
    }

    /// A draft with the habits built in, unless that takes too many rules or tries.
    pub fn compile(
        &self,
        draft: &Draft,
        tries: usize,
        control: &Control,
    ) -> Result<Option<Compiled>> {
        compile(
            &self.store,
            draft,
            &self.habits,
            &self.spelling,
            tries,
            control,
        )
    }

    /// Lets the best draft make one more member, with no search.
    pub fn list(&mut self, member: Id) {
        self.best = self.best.with_listed(&self.store, &[member]);
    }

    /// Of the few cheapest drafts, the one that reads best: few rules once the habits are built
    /// in, and few ports.
    fn favourite(&mut self, control: &Control) -> Result<Draft> {
        let is_quick = self.habits.variety() <= FEW_STARS;
        let mut scored = Vec::new();
        for (extra, draft) in self.rivals(CLOSE, if is_quick { FINALISTS } else { 1 }, control)? {
            if is_quick && !self.lengths.contains_key(&draft) {
                let compiled = self.compile(&draft, QUICK_TRIES, control)?;
                let length = compiled.map_or(usize::MAX, |compiled| compiled.draft.rules().len());
                self.lengths.insert(draft.clone(), length);
            }
            let length = self
                .lengths
                .get(&draft)
                .map_or(0, |length| (*length).clamp(1, 256).pow(2).ilog2() as Cost);
            let ranks = (0..draft.names()).map(|name| draft.rank(&self.store, name));
            scored.push((
                extra + length + 2 * Cost::from(ranks.max().unwrap_or(0)),
                draft,
            ));
        }
        Ok(scored
            .into_iter()
            .min_by_key(|(score, draft)| (*score, *draft != self.best))
            .unwrap_or_default()
            .1)
    }

    /// The drafts that put the members' edges and labels together in any way.
    pub fn loose_drafts(&mut self) -> Vec<Draft> {
        let items = self
            .members
            .iter()
            .flat_map(|&graph| &self.store[graph].items);
        let kinds = items.unique_by(|item| item.look(0)).copied().collect_vec();
        let max_rank = self
            .max_rank
            .min(if self.habits.is_acyclic() { 1 } else { 2 });
        let is_fit = |rule: &&Rule| !self.habits.is_connected() || !rule.calls().contains(&START);
        let drafts = loose_drafts(&mut self.store, &kinds, max_rank).into_iter();
        drafts
            .map(|draft| draft.rules().iter().filter(is_fit).copied().collect())
            .collect()
    }

    fn search_for(&mut self, work: usize, control: &Control) -> Result<()> {
        if work == 0 {
            return Ok(());
        }
        let before = self.store.work;
        for draft in self.loose_drafts() {
            self.search.start_from(&mut self.store, draft);
        }
        let left = work.saturating_sub(self.store.work - before).max(work / 2);
        self.search.run(&mut self.store, left, control)
    }

    /// The members that a draft misses. It stops at the `most`th, unless it is overwhelmed.
    fn missed(
        &mut self,
        draft: &Draft,
        members: &[Id],
        most: usize,
        control: &Control,
    ) -> Result<Vec<Id>> {
        let mut parser = Parser::new(&mut self.store, draft, GREAT_PATIENCE);
        let before = self.store.work;
        let mut missed = Vec::new();
        for &graph in members {
            control.check()?;
            let spent = self.store.work - before;
            // The store keeps what was found, so the next check gets further.
            self.has_arrears = self.is_hurried && spent > HURRIED_WORK;
            if self.has_arrears {
                break;
            }
            self.is_overwhelmed = spent > CHECKING_WORK || self.store.is_full();
            if self.is_overwhelmed || !parser.accepts(&mut self.store, graph) {
                missed.push(graph);
            }
            if missed.len() == most && !self.is_overwhelmed {
                break;
            }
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
