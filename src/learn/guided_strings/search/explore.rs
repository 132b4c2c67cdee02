//! Looking for members that no sample hints at.
//!
//! The shortest sentence of each rule is changed in small ways. Changes that put only familiar
//! tokens side by side are tried first, and the rest for as long as an allowance lasts.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Pair;
use super::{Purpose, Search, State, Trial};
use crate::learn::guided_strings::rules::{Part, Sentence, Slot, Tree};
use crate::model::Result;

/// How many questions go to the oracle together.
const BATCH: usize = 8;
/// The most slots that one change spans.
const WIDEST: usize = 6;
/// The most changes that are held at a time.
const MOST_CHANGES: usize = 20_000;

/// How unlikely each kind of change is to give a member, before its tokens are looked at.
const DOUBTED: usize = 1;
const DELETING: usize = 1;
const DOUBLING: usize = 1;
const EXCHANGING: usize = 0;
const INSERTING: usize = 2;
const REPLACING: usize = 3;
/// What each unfamiliar pair of tokens adds, and each no that it has had a part in.
const STRANGE_PAIR: usize = 2;
const BLAME: usize = 1;
/// Changes less likely than this are never asked about.
const HOPELESS: usize = 8;

/// A changed sentence, and how unlikely its kind of change is.
type Change = (usize, Trial);

impl Search<'_, '_> {
    /// Asks about the likeliest changes, and learns each that is a member.
    pub(super) fn explore(&mut self) -> Result<()> {
        if !self.can_ask() {
            return Ok(());
        }
        let full = self.state.allowance();
        let (mut allowance, mut blame) = (full, FxHashMap::<Pair, usize>::default());
        let (mut changes, mut tried) = (self.state.changes(), FxHashSet::default());
        while allowance > 0 && self.can_ask() && !self.state.is_tangled() {
            let batch = self.likeliest(&mut changes, &blame, allowance.min(BATCH), &mut tried)?;
            if batch.is_empty() {
                break;
            }
            allowance -= batch.len();
            let answers = self.ask(&batch)?;
            for (trial, answer) in batch.into_iter().zip(&answers) {
                if *answer == Some(true) {
                    self.learn(trial.sentence)?;
                } else {
                    let strange = self.state.facts.strange_pairs(&trial.sentence);
                    strange.for_each(|pair| *blame.entry(pair).or_default() += BLAME);
                }
            }
            if answers.contains(&Some(true)) {
                allowance = (allowance + full / 8).min(full);
                changes = self.state.changes();
            }
        }
        Ok(())
    }

    /// Takes out the likeliest open changes, no two with the same unfamiliar pair.
    fn likeliest(
        &mut self,
        changes: &mut Vec<Change>,
        blame: &FxHashMap<Pair, usize>,
        count: usize,
        tried: &mut FxHashSet<Sentence>,
    ) -> Result<Vec<Trial>> {
        let (mut batch, mut pairs, mut deferred) = (Vec::new(), Vec::new(), Vec::new());
        let odds = |state: &State, (kind, trial): &Change| {
            let strange = state.facts.strange_pairs(&trial.sentence);
            let each = strange.map(|pair| STRANGE_PAIR + blame.get(&pair).unwrap_or(&0));
            kind + each.sum::<usize>()
        };
        changes.sort_by_cached_key(|change| std::cmp::Reverse(odds(self.state, change)));
        while batch.len() < count
            && let Some(change) = changes.pop_if(|change| odds(self.state, change) <= HOPELESS)
        {
            let sentence = &change.1.sentence;
            let strange = self.state.facts.strange_pairs(sentence).collect_vec();
            if strange.iter().any(|pair| pairs.contains(pair)) {
                deferred.push(change);
            } else if tried.insert(sentence.clone())
                && self.state.facts.get(sentence) != Some(false)
                && !self.covers(sentence)?
            {
                pairs.extend(strange);
                batch.push(change.1);
            }
        }
        changes.extend(deferred.into_iter().rev());
        Ok(batch)
    }
}

impl State {
    /// A language that has taken many questions is likely to have more to find.
    fn allowance(&self) -> usize {
        match self.lexicon.is_learned() {
            true => 50 + self.asked / 3,
            false => 4 + self.asked / 4,
        }
    }

    fn changes(&self) -> Vec<Change> {
        let rules = &self.rules;
        let mut changes = Vec::new();
        let live: FxHashSet<Slot> = rules.slots().collect();
        for &(slot, part) in self.doubted.iter().sorted() {
            if live.contains(&slot) && !rules.uses(part).is_empty() {
                changes.push((
                    DOUBTED,
                    Trial::of(&rules.witness((slot, part)), Purpose::Share),
                ));
            }
        }
        let (stand_ins, affixes) = (self.stand_ins(), self.affixes());
        let bases = self.bases();
        changes.extend(self.exchanges(&bases));
        for tree in bases {
            let mut add = |kind, span: Range<usize>, piece: &[Part]| {
                let trial = Trial::splice(&tree.sentence, span, piece, Purpose::Explore);
                if changes.len() < MOST_CHANGES && !self.lexicon.misleads(&trial.sentence) {
                    changes.push((kind, trial));
                }
            };
            let (nesting, cuts) = (self.lexicon.nesting(&tree.sentence), cuts(&tree));
            for (at, &start) in cuts.iter().enumerate() {
                affixes.iter().for_each(|a| add(INSERTING, start..start, a));
                let spans = cuts[at + 1..].iter().take(WIDEST).map(|&end| start..end);
                for span in spans.filter(|span| nesting.is_balanced(span)) {
                    let piece = &tree.sentence[span.clone()];
                    add(DELETING, span.clone(), &[]);
                    add(DOUBLING, span.end..span.end, piece);
                    if span != tree.span() || tree.focus == 0 {
                        stand_ins
                            .iter()
                            .for_each(|s| add(REPLACING, span.clone(), s));
                    }
                }
            }
        }
        // The sort that follows is stable and takes from the end.
        changes.reverse();
        changes
    }

    /// The sentences to change: the shortest of all, and each rule's shortest without and with its
    /// optional slots.
    pub(super) fn bases(&self) -> Vec<Tree> {
        let rules = &self.rules;
        let first = rules.solid_fillers(Slot::START).take(1);
        let mut bases = first.map(|p| rules.witness((Slot::START, p))).collect_vec();
        for rule in rules.rules() {
            bases.extend(rules.entry(rule).map(|slot| rules.witness((slot, rule))));
            for &slot in rules.body(rule).iter().filter(|&&s| rules.is_optional(s)) {
                let shortest = rules.solid_fillers(slot).min_by_key(|&p| rules.length(p));
                bases.extend(shortest.map(|part| {
                    let mut tree = rules.witness((slot, part));
                    tree.focus = tree.nodes[tree.focus].parent.unwrap_or(0);
                    tree
                }));
            }
        }
        bases
    }

    /// Sentences that end like another from a token on, where the two have that token at the same
    /// distance from their ends and another token before it.
    fn exchanges(&self, bases: &[Tree]) -> Vec<Change> {
        let mut changes = Vec::new();
        let sentences = bases
            .iter()
            .map(|tree| &tree.sentence)
            .unique()
            .collect_vec();
        for (one, other) in sentences
            .iter()
            .cartesian_product(&sentences)
            .take(MOST_CHANGES)
        {
            for length in 1..one.len().min(other.len()).saturating_sub(1).min(WIDEST) {
                let (here, there) = (one.len() - length, other.len() - length);
                if one[here - 1] == other[there - 1]
                    && one[here] != other[there]
                    && one[here - 2] != other[there - 2]
                {
                    let trial =
                        Trial::splice(one, here..one.len(), &other[there..], Purpose::Explore);
                    let whole = 0..trial.sentence.len();
                    if self.lexicon.nesting(&trial.sentence).is_balanced(&whole)
                        && !self.lexicon.is_mark(one[here - 1])
                    {
                        changes.push((EXCHANGING, trial));
                    }
                }
            }
        }
        changes
    }

    /// One short example of each class of fillers that have rivals.
    pub(super) fn stand_ins(&self) -> Vec<Sentence> {
        let rules = &self.rules;
        let has_rival = |&(slot, part): &(Slot, Part)| {
            part != Part::NOTHING && (rules.fillers(slot).len() > 1 || self.lexicon.is_class(part))
        };
        let parts = rules
            .links()
            .filter(has_rival)
            .map(|(_, part)| part)
            .unique();
        parts
            .sorted_by_key(|&part| rules.length(part))
            .unique_by(|&part| rules.uses(part).iter().sorted().collect_vec())
            .map(|part| rules.example(part))
            .collect()
    }

    /// What the rules can already add to a sentence in some place: optional fillers, and the rest
    /// of a rule that begins or ends with a rival of its own.
    fn affixes(&self) -> Vec<Sentence> {
        let rules = &self.rules;
        let mut affixes = Vec::new();
        for slot in rules.slots() {
            let rule = rules.owner(slot);
            let is_rival = |part| rules.uses(rule).iter().any(|&s| rules.holds(s, part));
            if rules.is_optional(slot) {
                affixes.extend(rules.solid_fillers(slot).take(1).map(|p| rules.example(p)));
            } else if rules.solid_fillers(slot).any(is_rival) {
                let (whole, own) = (rules.example(rule), rules.length(rules.plainest(slot)));
                if rules.is_outermost(slot, false) {
                    affixes.push(whole[own..].to_vec());
                } else if rules.is_outermost(slot, true) {
                    affixes.push(whole[..whole.len() - own].to_vec());
                }
            }
        }
        affixes.into_iter().unique().collect()
    }
}

/// The positions between the slots of the rule in focus, and at its ends.
fn cuts(tree: &Tree) -> Vec<usize> {
    let starts = tree.children(tree.focus).map(|child| child.span.start);
    let span = tree.span();
    let all = [span.start].into_iter().chain(starts).chain([span.end]);
    all.dedup().collect()
}
