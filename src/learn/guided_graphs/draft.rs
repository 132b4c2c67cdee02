//! A grammar as the search holds it, and what it costs to write down.

use itertools::Itertools;

use super::shape::{Item, Kind, Shape};
use super::split::MAX_CALLS;
use super::store::{Id, Store};

/// A nonterminal of a [`Draft`].
pub type Name = u16;
/// The length of a description. The learner looks for the shortest.
pub type Cost = usize;

pub const START: Name = 0;
const RULE_COST: Cost = 1;
const NONTERMINAL_COST: Cost = 2;

/// What it costs to write an item.
pub fn item_cost(item: &Item) -> Cost {
    match item.kind {
        Kind::Edge | Kind::Arc => 3,
        Kind::Tag => 2,
        Kind::Call => 2 * item.ends().len().max(1),
    }
}

/// What it costs to write a rule with this body: its items and its vertices.
pub fn body_cost(body: &Shape) -> Cost {
    RULE_COST + body.items.iter().map(item_cost).sum::<Cost>() + body.order as Cost
}

/// A rule. Its body is stored with unnamed holes, so that other rules can share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule {
    pub head: Name,
    cost: u16,
    pub skeleton: Id,
    holes: u8,
    names: [Name; MAX_CALLS],
}

impl Rule {
    /// The rule `head -> body`, unless it has too many holes.
    pub fn new(store: &mut Store, head: Name, mut body: Shape) -> Option<Self> {
        let invariant = body.standardise();
        let mut names = [START; MAX_CALLS];
        let mut holes = 0;
        for call in body.items.iter_mut().filter(|item| item.is_call()) {
            *names.get_mut(holes)? = std::mem::take(&mut call.name);
            holes += 1;
        }
        let cost = body_cost(&body) as u16;
        let skeleton = store.add_standard(body, invariant);
        Some(Self {
            head,
            cost,
            skeleton,
            holes: holes as u8,
            names,
        })
    }

    /// The rule that makes this graph and no other.
    pub fn listing(store: &Store, graph: Id) -> Self {
        let cost = body_cost(&store[graph]) as u16;
        Self {
            head: START,
            cost,
            skeleton: graph,
            holes: 0,
            names: [START; MAX_CALLS],
        }
    }

    pub fn cost(&self) -> Cost {
        self.cost.into()
    }

    /// The nonterminal of each hole.
    pub fn calls(&self) -> &[Name] {
        &self.names[..self.holes as usize]
    }

    pub fn calls_mut(&mut self) -> &mut [Name] {
        &mut self.names[..self.holes as usize]
    }

    /// The body with its holes named.
    pub fn body(&self, store: &Store) -> Shape {
        let mut body = store[self.skeleton].clone();
        let holes = body.items.iter_mut().filter(|item| item.is_call());
        holes
            .zip(self.calls())
            .for_each(|(hole, &name)| hole.name = name);
        body
    }

    pub fn renamed(mut self, new: impl Fn(Name) -> Name) -> Self {
        self.head = new(self.head);
        self.calls_mut()
            .iter_mut()
            .for_each(|name| *name = new(*name));
        self
    }

    /// The rule with its `nth` hole replaced by the body of `inner`.
    pub fn unfolded(&self, store: &mut Store, nth: usize, inner: &Self) -> Option<Self> {
        let body = self.body(store);
        let at = body.size() - self.calls().len() + nth;
        Self::new(store, self.head, body.filled_at(at, &inner.body(store))?)
    }

    /// Whether the body is one hole and nothing else.
    pub fn is_unit(&self, store: &Store) -> bool {
        self.holes == 1 && store[self.skeleton].size() == 1
    }
}

/// Rules in order of head, then of cost.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Draft(Vec<Rule>);

impl FromIterator<Rule> for Draft {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().sorted_unstable().dedup().collect())
    }
}

impl Draft {
    /// The draft of these graphs and no others.
    pub fn listing(store: &Store, graphs: impl IntoIterator<Item = Id>) -> Self {
        graphs
            .into_iter()
            .map(|graph| Rule::listing(store, graph))
            .collect()
    }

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
        let highest = self
            .0
            .iter()
            .flat_map(|rule| rule.calls().iter().chain([&rule.head]))
            .max();
        highest.map_or(1, |name| name + 1)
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

    /// The draft without the rules that no derivation of a graph can use.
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
