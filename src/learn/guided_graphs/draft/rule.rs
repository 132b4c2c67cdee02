//! A rule as the search holds it, and what it costs to write down.

use crate::learn::guided_graphs::shape::{Item, Kind, MOST_CALLS, Shape};
use crate::learn::guided_graphs::store::{Id, Store};

/// A nonterminal of a draft.
pub type Name = u16;
/// The length of a description. The learner looks for the shortest.
pub type Cost = usize;

pub const START: Name = 0;
const RULE_COST: Cost = 1;

/// What it costs to write an item.
pub fn item_cost(item: &Item) -> Cost {
    match item.kind {
        Kind::Edge | Kind::Arc => 3,
        Kind::Tag => 2,
        Kind::Call => 2 * item.ends().len().max(1),
    }
}

/// What it costs to write a rule with this body: its items and its vertices.
fn body_cost(body: &Shape) -> Cost {
    RULE_COST + body.items.iter().map(item_cost).sum::<Cost>() + body.order as Cost
}

/// A rule. Its body is stored with unnamed holes, so that other rules can share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule {
    pub head: Name,
    cost: u16,
    pub skeleton: Id,
    holes: u8,
    names: [Name; MOST_CALLS],
}

impl Rule {
    /// The rule `head -> body`, unless it has too many holes.
    pub fn new(store: &mut Store, head: Name, mut body: Shape) -> Option<Self> {
        let invariant = body.standardise();
        let mut names = [START; MOST_CALLS];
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
            names: [START; MOST_CALLS],
        }
    }

    pub fn cost(&self) -> Cost {
        self.cost.into()
    }

    /// The nonterminal of each hole.
    #[inline]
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
