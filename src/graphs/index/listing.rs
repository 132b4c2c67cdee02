//! Algorithm 1's rules: for each split of a piece, its component calls those of the two halves.
//!
//! A half is called under the numbering of its ports that has the oldest component. The other
//! numberings would repeat the rule with the arguments in another order.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::FragmentIndex;
use super::recogniser::{MOST_SPLITS, too_many_splits};
use crate::grammar::{Nonterminal, Rules, SubstitutionGraph};
use crate::graphs::joint::order_of;
use crate::graphs::{GraphBody, GraphGrammar, check_rule_count};
use crate::model::{Control, Piece, Result};

pub(super) struct Listing<'a> {
    index: &'a FragmentIndex,
    rules: Rules<GraphBody>,
    /// The component of each nonterminal.
    components: IndexSet<Piece, FxBuildHasher>,
    rule_count: usize,
    split_count: usize,
}

impl<'a> Listing<'a> {
    /// No rules yet, and these components as the first nonterminals.
    pub(super) fn new(
        index: &'a FragmentIndex,
        components: impl IntoIterator<Item = Piece>,
    ) -> Self {
        let mut listing = Self {
            index,
            rules: Rules::default(),
            components: IndexSet::default(),
            rule_count: 0,
            split_count: 0,
        };
        for component in components {
            listing.nonterminal(component);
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
        while let Some(&component) = self.components.get_index(head.index()) {
            let mut distinct = IndexSet::<_, FxBuildHasher>::default();
            for member in self.index.members(component, usize::MAX) {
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

    /// Lists up to `limit` rules of each nonterminal there is now.
    pub(super) fn excerpt(mut self, limit: usize) -> GraphGrammar {
        for head in self.rules.nonterminals() {
            let members = self
                .index
                .members(self.components[head.index()], limit.saturating_mul(8));
            let bodies = members.into_iter().flat_map(|member| self.raw(member));
            *self.rules.bodies_mut(head) = bodies.unique().take(limit).collect();
        }
        self.into_grammar()
    }

    fn into_grammar(self) -> GraphGrammar {
        GraphGrammar {
            rules: self.rules,
            directed: self.index.is_directed(),
        }
    }

    fn nonterminal(&mut self, piece: Piece) -> Nonterminal {
        let component = self.index.component(piece);
        match self.components.insert_full(component) {
            (_, true) => self.rules.declare(self.index.name(component)),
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
        let bodies = dissection.splits(part).map(|halves| {
            let mut halves =
                halves.map(|half| store.least(first.sample, half, |piece| index.component(piece)));
            halves.sort_by_key(|half| index.component(half.piece));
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
        let mut inside = index
            .store
            .dissection(first.sample)
            .inside(first.part as usize);
        if inside.any(|part| index.size(index.store.numberings(first.sample, part)[0].piece) > 1) {
            return self.raw(piece);
        }
        vec![index.body(piece)]
    }
}
