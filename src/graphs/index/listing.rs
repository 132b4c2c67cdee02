//! Algorithm 1's rules: for each split of a piece, its nonterminal calls those of the two halves.
//!
//! A nonterminal is the members of a component that have one [look](super::look), and is named
//! after the oldest. A half is called under just one numbering of its ports: the others would
//! repeat the rule with the arguments in another order.

use std::collections::hash_map::Entry;
use std::iter::repeat;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::FragmentIndex;
use super::look::LookId;
use super::recogniser::{MOST_SPLITS, too_many_splits};
use super::store::Sighting;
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

    /// Lists the raw rules of the wanted pieces.
    pub(super) fn raw_grammar(
        self,
        is_wanted: impl Fn(Piece) -> bool,
        control: &Control,
    ) -> Result<GraphGrammar> {
        let bodies = |listing: &mut Self, piece| match is_wanted(piece) {
            true => Ok(listing.raw(piece)),
            false => Ok(Vec::new()),
        };
        self.complete(bodies, control)
    }

    /// Lists fewer rules that have the same language.
    pub(super) fn readable_grammar(self, control: &Control) -> Result<GraphGrammar> {
        let mut surveys = FxHashMap::default();
        let bodies = |listing: &mut Self, piece| {
            let sample = listing.index.store.first(piece).sample;
            let survey = match surveys.entry(sample) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(listing.survey(sample, control)?),
            };
            Ok(listing.readable(piece, survey))
        };
        self.complete(bodies, control)
    }

    /// Lists the rules of every nonterminal, and of those that they call. `bodies` gives those
    /// that one member adds.
    fn complete(
        mut self,
        mut bodies: impl FnMut(&mut Self, Piece) -> Result<Vec<GraphBody>>,
        control: &Control,
    ) -> Result<GraphGrammar> {
        control.begin("listing rules", 0);
        let mut head = Nonterminal::START;
        while let Some(&founder) = self.founders.get_index(head.index()) {
            let mut distinct = IndexSet::<_, FxBuildHasher>::default();
            for member in self.family(founder).to_vec() {
                control.reach(self.rule_count)?;
                distinct.extend(bodies(&mut self, member)?);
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
        let mut grammar = self.raw_grammar(|piece| pieces.contains(&piece), control)?;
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
    fn raw(&mut self, piece: Piece) -> Vec<GraphBody> {
        let first = self.index.store.first(piece);
        let (part, dissection) = (
            first.part as usize,
            self.index.store.dissection(first.sample),
        );
        if dissection.parts[part].size <= 1 {
            return vec![self.index.body(piece)];
        }
        let splits = dissection.splits(part);
        splits
            .map(|halves| self.split_body(first, halves))
            .collect()
    }

    fn split_body(&mut self, whole: &Sighting, halves: [usize; 2]) -> GraphBody {
        let (index, store) = (self.index, &self.index.store);
        let kind = |piece| (index.component(piece), store.look(piece));
        let mut halves = halves.map(|half| store.least(whole.sample, half, kind));
        halves.sort_by_key(|half| kind(half.piece));
        let (joint, ports) = (store.dissection(whole.sample))
            .joint(whole.part as usize, halves.map(|half| &half.ports[..]));
        let order = order_of(&whole.ports, &ports).collect_vec();
        self.split_count += 1;
        let callees = halves.map(|half| self.nonterminal(half.piece));
        joint.body(callees, &order, &index.alphabet)
    }

    /// The splits in which something can be replaced. All others just derive the piece itself.
    fn readable(&mut self, piece: Piece, survey: &Survey) -> Vec<GraphBody> {
        let first = self.index.store.first(piece);
        let (part, dissection) = (
            first.part as usize,
            self.index.store.dissection(first.sample),
        );
        let has_choice = |halves: &[usize; 2]| halves.iter().any(|&half| survey.varies[half]);
        let mut bodies = Vec::new();
        if survey.has_choice[part] {
            let splits = dissection.splits(part).filter(has_choice).collect_vec();
            bodies.extend(splits.iter().map(|&halves| self.split_body(first, halves)));
            if splits
                .iter()
                .any(|&[a, b]| survey.comes_apart[a] && survey.comes_apart[b])
            {
                return bodies;
            }
        }
        bodies.extend(survey.comes_apart[part].then(|| self.index.body(piece)));
        bodies
    }

    fn survey(&mut self, sample: u32, control: &Control) -> Result<Survey> {
        let (index, dissection) = (self.index, self.index.store.dissection(sample));
        let none = || FixedBitSet::with_capacity(dissection.parts.len());
        let (mut varies, mut has_choice, mut comes_apart) = (none(), none(), none());
        for part in dissection.bottom_up() {
            control.check()?;
            let piece = index.store.numberings(sample, part)[0].piece;
            has_choice.set(part, !dissection.inside(part, &varies).is_clear());
            let is_shared = index.size(piece) > 1 && self.family(piece).len() > 1;
            varies.set(part, is_shared || has_choice[part]);
            let splits = dissection.splits_among(part, &comes_apart).next().is_some();
            comes_apart.set(part, splits || dissection.parts[part].size <= 1);
        }
        Ok(Survey {
            varies,
            has_choice,
            comes_apart,
        })
    }
}

/// Three sets of a sample's parts.
struct Survey {
    /// Its nonterminal may derive another piece.
    varies: FixedBitSet,
    /// A smaller part inside it varies.
    has_choice: FixedBitSet,
    /// Splits within the rank lead from it to single atoms. No other is derived by its own rules.
    comes_apart: FixedBitSet,
}
