//! Substitution, tested: if two fillers share one slot, each is tried in the other's slots.
//!
//! A link is only made if it lets in a new sentence, and operators that are open at both ends are
//! tried last. That keeps the rules nearly unambiguous: `- 1 + 2` is a sum of a negation, so a
//! sum never becomes the operand of a minus sign.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Purpose, Search, State, Trial};
use crate::learn::guided_strings::rules::{Hypothesis, Link, Part, Slot};
use crate::model::Result;

/// A slot that holds this many tokens takes a class of more than this many on a single yes.
const CROWD: usize = 3;
/// How many random sentences are tried if two tokens of the shortest would run together.
const RETRIES: usize = 12;

/// Fillers proposed for one slot that so far go in exactly the same slots.
type Class = (Slot, Vec<Part>);

impl Search<'_, '_> {
    /// Tests proposals, a batch at a time, until none is left.
    pub(super) fn share(&mut self) -> Result<()> {
        while self.can_judge() && !self.is_spent() && !self.state.is_tangled() {
            let proposals = self.state.proposals().into_iter();
            let safest =
                proposals.min_set_by_key(|(slot, class)| self.state.risk((*slot, class[0])));
            if safest.is_empty() {
                break;
            }
            self.test_classes(safest)?;
        }
        Ok(())
    }

    fn test_classes(&mut self, classes: Vec<Class>) -> Result<()> {
        let (mut tested, mut trials) = (Vec::new(), Vec::new());
        for (slot, mut class) in classes {
            while let Some(&part) = class.first() {
                if let Some(trial) = self.link_trial((slot, part))? {
                    if self.state.facts.is_suspect(&trial.sentence) {
                        self.state
                            .doubted
                            .extend(class.iter().map(|&part| (slot, part)));
                    } else {
                        trials.push(trial);
                        tested.push((slot, class));
                    }
                    break;
                }
                self.state.needless.insert((slot, class.remove(0)));
            }
        }
        let answers = self.ask(&trials)?;
        let mut passed = Vec::new();
        for (((slot, class), trial), answer) in tested.into_iter().zip(trials).zip(answers) {
            if answer == Some(true) {
                passed.push((slot, class, trial.sentence));
            } else {
                self.state.banned.insert((slot, class[0]));
                self.state
                    .doubted
                    .extend(class[1..].iter().map(|&part| (slot, part)));
            }
        }
        for (slot, class, sentence) in passed {
            if self.derives(&sentence)? {
                continue;
            }
            if self.smuggles((slot, class[0]))? {
                // Only some of the rule belongs here, and that part is learned as a rule of its own.
                self.state.banned.insert((slot, class[0]));
                self.state.agenda.insert(0, sentence);
                continue;
            }
            let rules = &mut self.state.rules;
            let tokens = rules.solid_fillers(slot).filter(|&p| rules.is_token(p));
            let is_crowd =
                tokens.count() >= CROWD && class.len() > CROWD && rules.is_token(class[0]);
            let count = if is_crowd { class.len() } else { 1 };
            class[..count]
                .iter()
                .for_each(|&part| rules.link((slot, part)));
        }
        Ok(())
    }

    /// Whether a rule would bring into a slot, at one of its ends, something that the slot refuses.
    fn smuggles(&mut self, (slot, rule): Link) -> Result<bool> {
        let State { rules, banned, .. } = &*self.state;
        let ends = [rules.body(rule).first(), rules.body(rule).last()];
        let trial = |&end: &Slot| {
            let refused = rules
                .solid_fillers(end)
                .find(|&part| banned.contains(&(slot, part)))?;
            let mut tree = rules.witness_under((slot, rule), (end, refused));
            tree.focus = tree.nodes[tree.focus].parent?;
            Some(Trial::of(&tree, Purpose::Share))
        };
        for trial in ends.into_iter().flatten().filter_map(trial).collect_vec() {
            if self.ask_one(trial)? == Some(false) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The sentence that tests a link, unless the link would add nothing to it.
    fn link_trial(&mut self, link: Link) -> Result<Option<Trial>> {
        let State {
            rules,
            lexicon,
            rng,
            ..
        } = &mut *self.state;
        let others = (1..=RETRIES).map(|nth| rules.wander(link, nth.div_ceil(4), rng));
        let mut trees = [rules.witness(link)].into_iter().chain(others);
        let Some(tree) = trees.find(|tree| !lexicon.misleads(&tree.sentence)) else {
            return Ok(None);
        };
        Ok((!self.covers(&tree.sentence)?).then(|| Trial::of(&tree, Purpose::Share)))
    }
}

impl State {
    /// Last slots come first, so that lists recur to the right.
    fn proposals(&mut self) -> Vec<Class> {
        let rules = &self.rules;
        let mut proposals = Vec::new();
        let mut met = vec![None; rules.part_count()];
        let mut work = 0;
        for slot in rules.slots().rev() {
            let mut parts = Vec::new();
            for filler in rules.solid_fillers(slot) {
                met[filler.index()] = Some(slot);
            }
            for filler in rules.solid_fillers(slot) {
                let peers = rules.uses(filler).iter();
                let peers = peers.flat_map(|&other| rules.solid_fillers(other));
                for part in peers.chain(self.lexicon.kin(filler)) {
                    work += 1;
                    if met[part.index()].replace(slot) != Some(slot) && self.is_open((slot, part)) {
                        parts.push(part);
                    }
                }
            }
            parts.sort_by_key(|&part| (rules.length(part), Reverse(rules.uses(part).len()), part));
            let mut classes: IndexMap<_, Vec<Part>, FxBuildHasher> = IndexMap::default();
            for part in parts {
                let row = rules.uses(part).iter().sorted_unstable().collect_vec();
                let key = (row, rules.is_token(part), is_infix(rules, part));
                classes.entry(key).or_default().push(part);
            }
            proposals.extend(classes.into_values().map(|class| (slot, class)));
        }
        self.chart.charge(work);
        proposals
    }

    /// At the edge of a rule a link may have a rival that derives the same sentences, with the two
    /// rules nested the other way. The looser rule belongs outside: one that some slot of the other
    /// has refused, or else one that is open at both ends.
    fn risk(&self, (slot, part): Link) -> u8 {
        let rules = &self.rules;
        let at_edge = rules.is_outermost(slot, false) || rules.is_outermost(slot, true);
        let is_refused = |&outer: &Slot| self.banned.contains(&(outer, part));
        if !rules.is_rule(part) || !at_edge {
            0
        } else if rules.uses(rules.owner(slot)).iter().any(is_refused) {
            3
        } else {
            1 + u8::from(is_infix(rules, part))
        }
    }

    fn is_open(&self, link: Link) -> bool {
        let closed = [&self.banned, &self.needless, &self.doubted];
        !closed.iter().any(|links| links.contains(&link))
    }
}

/// Whether a rule begins and ends with something that can stand where the rule itself does.
fn is_infix(rules: &Hypothesis, part: Part) -> bool {
    let is_open = |&end: &Slot| {
        let is_peer = |filler| rules.uses(part).iter().any(|&s| rules.holds(s, filler));
        rules.solid_fillers(end).any(is_peer)
    };
    matches!(rules.body(part), [first, .., last] if is_open(first) && is_open(last))
}
