//! From the bottom up: the rules that use a rare class, read off its occurrences.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Attempt, Cell, Entries, Entry, ROOM, Refuter, Run, Symbol, table};
use crate::strings::index::graph::Class;
use crate::strings::index::text::{Side, Span};

/// Which siblings of an occurrence to list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Siblings {
    /// Tokens and shared pieces. The others are reached through these, one at a time.
    Solid,
    All,
}

/// What has been looked up for one sentence.
pub struct Uses {
    /// The occurrences of each class that is rare, and none for one that is common.
    rare: FxHashMap<Class, Option<Run>>,
    occurrences: Vec<Span>,
    listed: FxHashMap<(Class, Side, Siblings), Run>,
    /// Each rule as the other child, and the head.
    rules: Vec<(Symbol, Entry)>,
}

impl Uses {
    pub fn new() -> Self {
        Self {
            rare: table(),
            occurrences: Vec::with_capacity(ROOM),
            listed: table(),
            rules: Vec::with_capacity(ROOM),
        }
    }

    /// Forgets which classes were common, for an attempt with a higher limit.
    pub fn forget_common(&mut self) {
        self.rare.retain(|_, occurrences| occurrences.is_some());
    }
}

impl Refuter<'_> {
    /// A cell's entries, if it is closed and they are all rare.
    #[inline]
    pub(super) fn rare_entries(&mut self, cell: Cell) -> Attempt<Option<Run>> {
        let Cell::Closed(run) = cell else {
            return Ok(None);
        };
        for entry in run.indices() {
            if self.occurrences_if_rare(self.entries[entry])?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(run))
    }

    fn occurrences_if_rare(&mut self, (class, member): Entry) -> Attempt<Option<Run>> {
        if let Some(&known) = self.uses.rare.get(&class) {
            return Ok(known);
        }
        let at_least = match member.len {
            1 => self.graph.weight(self.graph.text.at(member.start)) as usize,
            _ => self.graph.size(class),
        };
        let list = &mut self.uses.occurrences;
        let first = list.len();
        let is_rare = at_least <= self.limit && self.graph.occurrences(member, self.limit, list);
        let found = Run(first as u32, list.len() as u32);
        if !is_rare {
            list.truncate(first);
        }
        self.uses.rare.insert(class, is_rare.then_some(found));
        self.spend(found.indices().len())?;
        Ok(is_rare.then_some(found))
    }

    /// Adds the heads of the rules that have one of these rare entries, and on this side of it a
    /// sibling that may derive the part `other`.
    #[inline]
    pub(super) fn join(
        &mut self,
        entries: Run,
        side: Side,
        siblings: Siblings,
        other: (u32, u32),
        heads: &mut Entries,
    ) -> Attempt<()> {
        for entry in entries.indices() {
            let entry = self.entries[entry];
            let rules = match self.uses.listed.get(&(entry.0, side, siblings)) {
                Some(&rules) => rules,
                None => self.list_rules(entry, side, siblings)?,
            };
            self.spend(1 + rules.indices().len() / 4)?;
            for rule in rules.indices() {
                let (sibling, head) = self.uses.rules[rule];
                if self.may_derive(&sibling, other.0, other.1)? {
                    heads.push(head);
                }
            }
        }
        Ok(())
    }

    fn list_rules(&mut self, entry: Entry, side: Side, siblings: Siblings) -> Attempt<Run> {
        let (graph, mut rules) = (self.graph, SmallVec::<[_; 32]>::new());
        for nth in self
            .occurrences_if_rare(entry)?
            .unwrap_or_default()
            .indices()
        {
            let own = self.uses.occurrences[nth];
            let (edge, nearest) = match side {
                Side::Left => (own.start, own.start - 1),
                Side::Right => (own.end(), own.end()),
            };
            if (self.places).of_border(side.opposite(), graph.text.at(nearest)) == 0 {
                continue;
            }
            for sibling in graph.spans_beside(edge, side) {
                self.spend(1)?;
                let class = graph.class(sibling);
                let is_wanted = match sibling.len {
                    _ if class.is_shared() => true,
                    1 => self.places.of_class(class) != 0,
                    _ => siblings == Siblings::All,
                };
                if is_wanted {
                    let head = Span {
                        start: own.start.min(sibling.start),
                        len: own.len + sibling.len,
                    };
                    let sibling = Symbol::new(graph, (class, sibling));
                    rules.push((sibling, (graph.class(head), head)));
                }
            }
        }
        rules.sort_unstable_by_key(|(sibling, head)| (sibling.class, head.0));
        rules.dedup_by_key(|(sibling, head)| (sibling.class, head.0));
        let rules = Run::append(&mut self.uses.rules, rules);
        self.uses.listed.insert((entry.0, side, siblings), rules);
        Ok(rules)
    }
}
