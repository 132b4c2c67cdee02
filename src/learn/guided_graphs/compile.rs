//! Building the habits into a draft, so that the rules alone say what the language is.
//!
//! Each nonterminal is split by what its fragments show at their ports. Parts that no rule can
//! tell apart are then joined again, so a draft that keeps the habits by itself stays as it is.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::draft::{Draft, Name, Rule, START};
use super::habits::{Boundary, Habits};
use super::shape::Shape;
use super::spelling::Spelling;
use super::store::{Id, Store};
use crate::graphs::Label;
use crate::model::{Control, Result};

/// The most parts that the nonterminals are split into, and the most rules among them.
const MOST_PARTS: usize = 2_000;
const MOST_RULES: usize = 20_000;
/// The most combinations of parts that are worth trying.
pub const MOST_TRIES: usize = 400_000;

/// A draft that needs no habits.
pub struct Compiled {
    pub draft: Draft,
    /// For each rule, the labels of its new vertices.
    pub labels: FxHashMap<Rule, Vec<Label>>,
}

impl Compiled {
    /// The draft of these graphs and no others.
    pub fn of_listing(store: &Store, graphs: &[Id], spelling: &Spelling) -> Self {
        let draft = Draft::default().with_listed(store, graphs);
        let labelled = |rule: &Rule| (*rule, spelling.labels(&store[rule.skeleton]));
        Self {
            labels: draft.rules().iter().map(labelled).collect(),
            draft,
        }
    }
}

/// The graphs of the draft that keep the habits, or `None` if that takes too many rules or tries.
pub fn compile(
    store: &Store,
    draft: &Draft,
    habits: &Habits,
    spelling: &Spelling,
    tries: usize,
    control: &Control,
) -> Result<Option<Compiled>> {
    let mut product = Product {
        store,
        habits,
        spelling,
        control,
        parts: IndexMap::default(),
        ready: vec![Vec::new(); draft.names().into()],
        old: 0,
        instances: FxHashMap::default(),
        tries,
    };
    let (ends, steps): (Vec<&Rule>, _) = draft.rules().iter().partition(|r| r.calls().is_empty());
    for rule in ends {
        product.fill(*rule, &store[rule.skeleton], 0, true)?;
    }
    while product.old < product.parts.len() && !product.is_too_large() {
        let known = product.parts.len();
        for (part, (name, _)) in product.parts.keys().enumerate().skip(product.old) {
            product.ready[*name as usize].push(part);
        }
        for rule in &steps {
            product.fill(**rule, &store[rule.skeleton], 0, false)?;
        }
        product.old = known;
    }
    (!product.is_too_large())
        .then(|| product.joined())
        .transpose()
}

struct Product<'a> {
    store: &'a Store,
    habits: &'a Habits,
    spelling: &'a Spelling,
    control: &'a Control,
    /// Each part, with one of its fragments to stand for all.
    parts: IndexMap<(Name, Boundary), Shape, FxBuildHasher>,
    /// For each nonterminal, the parts that may fill a hole in this round.
    ready: Vec<Vec<usize>>,
    /// The parts before this one were ready in the last round too.
    old: usize,
    /// The rules, with parts in place of nonterminals.
    instances: FxHashMap<Rule, Vec<Label>>,
    /// How many more combinations may be tried.
    tries: usize,
}

impl Product<'_> {
    fn is_too_large(&self) -> bool {
        self.parts.len() > MOST_PARTS || self.instances.len() > MOST_RULES || self.tries == 0
    }

    /// Fills the rule's holes from the `nth` on, where `body` has the earlier ones filled.
    /// Only a filling with a `fresh` part is news.
    fn fill(&mut self, mut rule: Rule, body: &Shape, nth: usize, fresh: bool) -> Result<()> {
        self.control.check()?;
        self.tries = self.tries.saturating_sub(1);
        if self.is_too_large() || !self.habits.allow(body) {
            return Ok(());
        }
        let Some(&name) = rule.calls().get(nth) else {
            let entry = self.parts.entry((rule.head, self.habits.boundary(body)));
            rule.head = entry.index() as Name;
            entry.or_insert_with(|| body.clone());
            let own = body.rank.into()..self.store[rule.skeleton].order.into();
            self.instances
                .insert(rule, self.spelling.labels(body)[own].to_vec());
            return Ok(());
        };
        for at in 0..self.ready[name as usize].len() {
            let part = self.ready[name as usize][at];
            let fresh = fresh || part >= self.old;
            if self.is_too_large() {
                break;
            }
            if fresh || nth + 1 < rule.calls().len() {
                rule.calls_mut()[nth] = part as Name;
                if let Some(body) = body.filled(&self.parts[part]) {
                    self.fill(rule, &body, nth + 1, fresh)?;
                }
            }
        }
        Ok(())
    }

    /// The useful rules, with parts joined where either can always stand for the other.
    fn joined(&self) -> Result<Compiled> {
        let origin = |part: Name| self.parts.get_index(part.into()).map(|(key, _)| key.0);
        let start = self.parts.keys().position(|(name, _)| *name == START);
        let start = start.unwrap_or(self.parts.len()) as Name;
        let exchanged = |part| match part {
            START => start,
            _ if part == start => START,
            _ => part,
        };
        let all: Draft = self
            .instances
            .keys()
            .map(|rule| rule.renamed(exchanged))
            .collect();
        let useful = all.trimmed();
        let labels = |rule: &Rule| &self.instances[&rule.renamed(exchanged)];
        let mut classes = numbered((0..useful.names()).map(|part| origin(exchanged(part))));
        loop {
            self.control.check()?;
            let mut uses = vec![Vec::new(); classes.len()];
            for rule in useful.rules() {
                for (nth, &part) in rule.calls().iter().enumerate() {
                    let mut context = *rule;
                    context.head = classes[rule.head as usize];
                    context.calls_mut()[nth] = Name::MAX;
                    uses[part as usize].push((context, labels(rule)));
                }
            }
            uses.iter_mut().for_each(|uses| uses.sort_unstable());
            let finer = numbered(classes.iter().zip(uses));
            if finer == classes {
                break;
            }
            classes = finer;
        }
        let joined = |rule: &Rule| {
            (
                rule.renamed(|part| classes[part as usize]),
                labels(rule).clone(),
            )
        };
        let labels: FxHashMap<_, _> = useful.rules().iter().map(joined).collect();
        Ok(Compiled {
            draft: labels.keys().copied().collect(),
            labels,
        })
    }
}

/// Equal values get equal numbers, from 0 in the order met.
fn numbered<T: Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<Name> {
    let mut numbers = FxHashMap::default();
    let number = |value| {
        let next = numbers.len() as Name;
        *numbers.entry(value).or_insert(next)
    };
    values.map(number).collect_vec()
}
