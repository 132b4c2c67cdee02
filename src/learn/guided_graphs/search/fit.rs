//! How a draft does on the members.

use crate::learn::guided_graphs::draft::{Cost, Parser, Rule, Usage};
use crate::learn::guided_graphs::store::{Id, Store};

/// A draft that misses this many members in a row is taken to miss all larger ones.
const MOST_MISSES: usize = 3;

#[derive(Default)]
pub struct Fit {
    /// The members that it does not derive, smallest first, and the cost of listing them.
    pub missed: Vec<Id>,
    pub listing: Cost,
    /// The derivations of the others, and their items.
    pub usage: Usage,
    pub items: usize,
}

impl Fit {
    /// The members are smallest first.
    pub fn of(store: &mut Store, parser: &mut Parser, members: &[Id]) -> Self {
        let (mut fit, mut misses) = (Self::default(), 0);
        for &member in members {
            let hopeless = misses >= MOST_MISSES && fit.items > 0;
            let found = (!hopeless)
                .then(|| parser.derivation(store, member))
                .flatten();
            misses = if found.is_some() { 0 } else { misses + 1 };
            fit.add(store, member, found);
        }
        fit
    }

    pub fn add(&mut self, store: &Store, member: Id, derivation: Option<Usage>) {
        if let Some(usage) = derivation {
            self.usage = self.usage.and(usage);
            self.items += store[member].size();
        } else {
            store.insert_by_size(&mut self.missed, member);
            // A member that is merely listed counts double: samples are meant to show a pattern.
            self.listing += 2 * Rule::listing(store, member).cost();
        }
    }
}
