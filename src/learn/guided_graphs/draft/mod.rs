//! A grammar as the search holds it, and what it costs to write down.

mod fold;
mod generate;
mod parse;
mod rule;

use itertools::Itertools;

pub use self::fold::{Chart, refolded};
pub use self::generate::Generator;
pub use self::parse::{GREAT_PATIENCE, Goal, PATIENCE, Parser, Usage};
pub use self::rule::{Cost, Name, Rule, START};
use super::store::{Id, Store};

const NONTERMINAL_COST: Cost = 2;

/// Rules in order of head, then of cost.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Draft(Vec<Rule>);

impl FromIterator<Rule> for Draft {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().sorted_unstable().dedup().collect())
    }
}

impl Draft {
    /// The same draft in another store.
    pub fn moved(&self, from: &Store, to: &mut Store) -> Self {
        self.0
            .iter()
            .filter_map(|rule| Rule::new(to, rule.head, rule.body(from)))
            .collect()
    }

    pub fn rules(&self) -> &[Rule] {
        &self.0
    }

    pub fn rules_of(&self, head: Name) -> &[Rule] {
        let start = self.0.partition_point(|rule| rule.head < head);
        &self.0[start..self.0.partition_point(|rule| rule.head <= head)]
    }

    /// One more than the highest nonterminal.
    pub fn names(&self) -> Name {
        let mut highest = START;
        for rule in &self.0 {
            highest = rule
                .calls()
                .iter()
                .copied()
                .fold(highest.max(rule.head), Name::max);
        }
        highest + 1
    }

    pub fn rank(&self, store: &Store, name: Name) -> u8 {
        self.rules_of(name)
            .first()
            .map_or(0, |rule| store[rule.skeleton].rank)
    }

    pub fn cost(&self) -> Cost {
        self.0.iter().map(Rule::cost).sum::<Cost>() + NONTERMINAL_COST * self.names() as Cost
    }

    pub fn with(&self, rules: impl IntoIterator<Item = Rule>) -> Self {
        self.0.iter().copied().chain(rules).collect()
    }

    /// The draft that makes these graphs too.
    pub fn with_listed(&self, store: &Store, graphs: &[Id]) -> Self {
        self.with(graphs.iter().map(|&graph| Rule::listing(store, graph)))
    }

    pub fn without(&self, rule: &Rule) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|other| other != rule)
                .collect(),
        )
    }

    /// Whether the draft, which must be trimmed, makes graphs without end.
    pub fn is_recursive(&self) -> bool {
        has_cycle(self.0.clone())
    }

    /// The draft without the rules that no derivation of a graph can use. Unlike
    /// [`Rules::prune`](crate::grammar::Rules::prune) it keeps the nonterminals' numbers.
    pub fn trimmed(&self) -> Self {
        let mut productive = vec![false; self.names() as usize];
        let finishes = |rule: &Rule, productive: &[bool]| {
            rule.calls().iter().all(|&name| productive[name as usize])
        };
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for rule in &self.0 {
                if !productive[rule.head as usize] && finishes(rule, &productive) {
                    productive[rule.head as usize] = true;
                    grew = true;
                }
            }
        }
        let live = Self(
            self.0
                .iter()
                .copied()
                .filter(|rule| finishes(rule, &productive))
                .collect(),
        );
        live.reachable()
            .into_iter()
            .flat_map(|name| live.rules_of(name))
            .copied()
            .collect()
    }

    /// The nonterminals that the start leads to, in the order of their first use.
    fn reachable(&self) -> Vec<Name> {
        let mut found = vec![START];
        let mut next = 0;
        while let Some(&head) = found.get(next) {
            for &name in self.rules_of(head).iter().flat_map(Rule::calls) {
                if !found.contains(&name) {
                    found.push(name);
                }
            }
            next += 1;
        }
        found
    }

    /// The same language in a standard form. `None` if a nonterminal can derive itself alone,
    /// which the parser cannot follow.
    pub fn tidied(&self, store: &mut Store) -> Option<Self> {
        store.work += 60 + 20 * self.0.len();
        let mut draft = self.trimmed();
        while let Some(shorter) = (1..draft.names()).find_map(|name| draft.inlined(store, name)) {
            draft = shorter;
        }
        let order = draft.reachable();
        let number = |name| order.iter().position(|&other| other == name).unwrap_or(0) as Name;
        let draft: Self = draft.0.iter().map(|rule| rule.renamed(number)).collect();
        let units = draft.0.iter().copied().filter(|rule| rule.is_unit(store));
        (!has_cycle(units.collect())).then_some(draft)
    }

    /// The draft without a nonterminal that has one rule and saves nothing.
    fn inlined(&self, store: &mut Store, name: Name) -> Option<Self> {
        let [inner] = self.rules_of(name) else {
            return None;
        };
        let uses = self
            .0
            .iter()
            .flat_map(Rule::calls)
            .filter(|&&call| call == name)
            .count();
        if uses > 1 && store[inner.skeleton].size() > 1 {
            return None;
        }
        let others = self.0.iter().copied().filter(|rule| rule.head != name);
        let expand = |mut rule: Rule| {
            while let Some(nth) = rule.calls().iter().position(|&call| call == name) {
                rule = rule.unfolded(store, nth, inner)?;
            }
            Some(rule)
        };
        others.map(expand).collect()
    }
}

/// Whether these rules lead from some nonterminal back to it.
fn has_cycle(mut rules: Vec<Rule>) -> bool {
    loop {
        let heads = rules.iter().map(|rule| rule.head).dedup().collect_vec();
        let before = rules.len();
        rules.retain(|rule| rule.calls().iter().any(|name| heads.contains(name)));
        if rules.len() == before {
            return before > 0;
        }
    }
}
