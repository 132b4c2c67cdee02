//! Algorithm 1's rules: for each split of a piece, its nonterminal calls those of the two halves.
//!
//! A nonterminal is the members of a component that have one [look](super::look), and is named
//! after the oldest. A half is called under just one numbering of its ports: the others would
//! repeat the rule with the arguments in another order.

use std::iter::repeat;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::FragmentIndex;
use super::look::LookId;
use super::recogniser::{MOST_SPLITS, too_many_splits};
use crate::grammar::{Nonterminal, Rules, SubstitutionGraph};
use crate::graphs::joint::order_of;
use crate::graphs::{GraphBody, GraphGrammar, check_rule_count};
use crate::model::{Control, Piece, Result};

pub(super) struct Listing<'a> {
    index: &'a FragmentIndex,
    rules: Rules<GraphBody>,
    /// By component and look, the members, oldest first.
    families: FxHashMap<Piece, FxHashMap<LookId, Vec<Piece>>>,
    /// The oldest member of each nonterminal.
    founders: IndexSet<Piece, FxBuildHasher>,
    rule_count: usize,
    split_count: usize,
}

impl<'a> Listing<'a> {
    /// No rules yet, and the nonterminals of these pieces as the first.
    pub(super) fn new(index: &'a FragmentIndex, pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut listing = Self {
            index,
            rules: Rules::default(),
            families: FxHashMap::default(),
            founders: IndexSet::default(),
            rule_count: 0,
            split_count: 0,
        };
        for piece in pieces {
            listing.nonterminal(piece);
        }
        listing
    }

    /// Lists the rules of every nonterminal, and of those that they call. `bodies` gives those
    /// that one member adds.
    pub(super) fn complete(
        mut self,
        bodies: impl Fn(&mut Self, Piece) -> Vec<GraphBody>,
        control: &Control,
    ) -> Result<GraphGrammar> {
        control.begin("listing rules", 0);
        let mut head = Nonterminal::START;
        while let Some(&founder) = self.founders.get_index(head.index()) {
            let mut distinct = IndexSet::<_, FxBuildHasher>::default();
            for member in self.family(founder).to_vec() {
                control.reach(self.rule_count)?;
                distinct.extend(bodies(&mut self, member));
                check_rule_count(self.rule_count + distinct.len())?;
                if self.split_count > MOST_SPLITS {
                    return Err(too_many_splits());
                }
            }
            self.rule_count += distinct.len();
            self.rules.bodies_mut(head).extend(distinct);
            head.0 += 1;
        }
        Ok(self.into_grammar())
    }

    /// Lists the raw rules of these pieces alone, as far as they are of use.
    pub(super) fn restricted(
        self,
        pieces: &IndexSet<Piece, FxBuildHasher>,
        control: &Control,
    ) -> Result<GraphGrammar> {
        let bodies = |listing: &mut Self, piece| {
            if pieces.contains(&piece) {
                listing.raw(piece)
            } else {
                Vec::new()
            }
        };
        let mut grammar = self.complete(bodies, control)?;
        grammar.rules.prune();
        Ok(grammar)
    }

    /// Lists up to `limit` rules for each component that has a nonterminal now.
    pub(super) fn excerpt(mut self, limit: usize) -> GraphGrammar {
        let index = self.index;
        for component in self.founders.clone() {
            let members = index
                .members(component, limit.saturating_mul(8))
                .into_iter();
            let rules =
                members.flat_map(|member| repeat(self.nonterminal(member)).zip(self.raw(member)));
            for (head, body) in rules.unique().take(limit).collect_vec() {
                self.rules.add(head, body);
            }
        }
        self.into_grammar()
    }

    fn into_grammar(self) -> GraphGrammar {
        GraphGrammar {
            rules: self.rules,
            directed: self.index.is_directed(),
        }
    }

    /// The members of a piece's nonterminal.
    fn family(&mut self, piece: Piece) -> &[Piece] {
        let index = self.index;
        let families = self
            .families
            .entry(index.component(piece))
            .or_insert_with(|| {
                let mut families = FxHashMap::<_, Vec<_>>::default();
                for member in index.members(piece, usize::MAX) {
                    families
                        .entry(index.store.look(member))
                        .or_default()
                        .push(member);
                }
                families
            });
        &families[&index.store.look(piece)]
    }

    fn nonterminal(&mut self, piece: Piece) -> Nonterminal {
        let founder = if self.index.size(piece) == 1 {
            piece
        } else {
            self.family(piece)[0]
        };
        match self.founders.insert_full(founder) {
            (_, true) => self.rules.declare(self.index.name(founder)),
            (at, false) => Nonterminal(at as u32),
        }
    }

    /// A body for each split, or the piece itself if it is one edge or one vertex.
    pub(super) fn raw(&mut self, piece: Piece) -> Vec<GraphBody> {
        let (index, store) = (self.index, &self.index.store);
        let first = store.first(piece);
        let (part, dissection) = (first.part as usize, store.dissection(first.sample));
        if dissection.parts[part].size <= 1 {
            return vec![index.body(piece)];
        }
        let kind = |piece| (index.component(piece), store.look(piece));
        let bodies = dissection.splits(part).map(|halves| {
            let mut halves = halves.map(|half| store.least(first.sample, half, kind));
            halves.sort_by_key(|half| kind(half.piece));
            let (joint, ports) = dissection.joint(part, halves.map(|half| &half.ports[..]));
            let order = order_of(&first.ports, &ports).collect_vec();
            self.split_count += 1;
            joint.body(
                halves.map(|half| self.nonterminal(half.piece)),
                &order,
                &index.alphabet,
            )
        });
        bodies.collect()
    }

    /// The piece itself if nothing inside it can be replaced; else its raw rules.
    pub(super) fn readable(&mut self, piece: Piece) -> Vec<GraphBody> {
        let (index, first) = (self.index, self.index.store.first(piece));
        let inside = index
            .store
            .dissection(first.sample)
            .inside(first.part as usize);
        let mut pieces = inside.map(|part| index.store.numberings(first.sample, part)[0].piece);
        if pieces.any(|inner| index.size(inner) > 1 && self.family(inner).len() > 1) {
            return self.raw(piece);
        }
        vec![index.body(piece)]
    }
}
