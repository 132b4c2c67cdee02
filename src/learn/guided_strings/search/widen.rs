//! Taking in a member that the rules do not derive.
//!
//! A member with several new things in it would give one long, useless rule. So it is first
//! simplified for as long as it stays a member and stays underived; then the cheapest edit that
//! survives a few questions is made.

use std::ops::Range;

use itertools::Itertools;

use super::edits::{Edit, Editor, Piece};
use super::{Purpose, Search, State, Trial};
use crate::learn::guided_strings::rules::{Link, Part, Sentence, Slot, Tree};
use crate::model::Result;

/// How many simpler forms of a member are considered, and how many of them are asked about.
const MOST_CUTS: usize = 400;
const MOST_SIMPLER: usize = 40;
const MOST_BOLD: usize = 16;
/// How many edits are put to the test before the member becomes a rule as it stands.
const MOST_EDITS: usize = 12;
/// How many varied sentences an edit must pass, after its shortest: with given tokens, and
/// with learned ones.
const VARIATIONS: [usize; 2] = [2, 4];
/// A member that is not a sample is given up if it needs a dearer edit than this.
const DEAREST: i32 = 45;

impl Search<'_, '_> {
    /// Makes the rules derive a member or a simpler one, in which case the member waits its turn.
    pub(super) fn widen(&mut self, mut member: Sentence) -> Result<()> {
        let mut edits = self.edits(&member)?;
        let mut is_step = false;
        while let Some(simpler) = self.simpler(&member, &edits)? {
            edits = self.edits(&simpler)?;
            let harder = std::mem::replace(&mut member, simpler);
            is_step |= self.state.facts.is_sample(&harder);
            self.state.agenda.push(harder);
        }
        let is_needed = self.state.facts.is_sample(&member);
        for _ in 0..if is_needed {
            MOST_EDITS
        } else {
            MOST_EDITS / 2
        } {
            if edits
                .first()
                .is_none_or(|edit| !is_needed && !is_step && edit.cost > DEAREST)
            {
                break;
            }
            let edit = self.state.pick(&mut edits);
            if self.try_edit(&edit)? {
                return Ok(());
            }
            if self.derived_non_member()?.is_some() {
                // The fault was in the rules before the edit, which gets another chance without it.
                self.state.agenda.push(member);
                return Ok(());
            }
            edits.extend(self.editor(&member)?.narrower(&edit));
            edits.sort_by_key(|edit| edit.cost);
        }
        if is_needed {
            self.state.rules.fill(Slot::START, &member);
        } else {
            self.state.abandoned.insert(member);
        }
        Ok(())
    }

    fn editor(&mut self, sentence: &[Part]) -> Result<Editor<'_>> {
        self.derives(sentence)?;
        let State {
            rules,
            lexicon,
            chart,
            ..
        } = &*self.state;
        Ok(Editor::new(
            rules,
            lexicon,
            sentence,
            chart,
            self.state.taste,
        ))
    }

    fn edits(&mut self, sentence: &[Part]) -> Result<Vec<Edit>> {
        let (edits, work) = self.editor(sentence)?.edits();
        self.state.chart.charge(work);
        Ok(edits)
    }

    /// Makes an edit if no answer, old or new, speaks against it.
    fn try_edit(&mut self, edit: &Edit) -> Result<bool> {
        let before = self.state.rules.clone();
        self.state.chart.charge(10 * before.part_count());
        let link = edit.apply(&mut self.state.rules);
        let sound = self.derived_non_member()?.is_none() && self.survives(link)?;
        if !sound {
            self.state.rules = before;
        }
        Ok(sound)
    }

    fn survives(&mut self, link: Link) -> Result<bool> {
        if !self.can_judge() {
            return Ok(true);
        }
        let mut next = Some(self.state.rules.witness(link));
        let variations = VARIATIONS[usize::from(self.state.lexicon.is_learned())];
        for round in 0..=variations {
            let Some(tree) = next.take() else { break };
            match self.ask_one(Trial::of(&tree, Purpose::Explain))? {
                Some(false) => {
                    if round > 0 {
                        self.try_without(&tree, link)?;
                    }
                    return Ok(false);
                }
                Some(true) => self.state.coverage.add(&self.state.rules, &tree),
                None => {}
            }
            if round < variations {
                next = self.most_novel(&[link], 6);
            }
        }
        Ok(true)
    }

    /// Asks about a refused sentence with the slot's oldest filler in place of the new one.
    fn try_without(&mut self, tree: &Tree, link: Link) -> Result<()> {
        let rules = &self.state.rules;
        let old = rules.example(rules.fillers(link.0)[0]);
        let (mut sentence, mut limit) = (tree.sentence.clone(), usize::MAX);
        for node in tree
            .nodes
            .iter()
            .rev()
            .filter(|node| (node.slot, node.part) == link)
        {
            if node.span.end <= limit {
                sentence.splice(node.span.clone(), old.iter().copied());
                limit = node.span.start;
            }
        }
        let span = 0..sentence.len();
        self.ask_one(Trial {
            sentence,
            span,
            purpose: Purpose::Blame,
        })
        .map(drop)
    }

    /// Whether new sentences can be asked about or guessed at.
    pub(super) fn can_judge(&self) -> bool {
        self.can_ask() || self.state.facts.can_guess()
    }

    /// An underived member that is shorter than this one, or needs a cheaper edit.
    fn simpler(&mut self, member: &[Part], edits: &[Edit]) -> Result<Option<Sentence>> {
        let best = &edits[0];
        if best.pieces.len() < 2 || !self.can_judge() || self.state.is_tangled() {
            return Ok(None);
        }
        let mut trials = self.crossings(member, edits);
        trials.extend(self.deletions(member, best));
        trials.extend(self.substitutions(member, best));
        let mut asked = 0;
        for trial in trials {
            let known = self.state.facts.get(&trial.sentence);
            if known == Some(false)
                || trial.sentence.is_empty()
                || self.state.abandoned.contains(&trial.sentence)
                || self.state.lexicon.misleads(&trial.sentence)
                || self.covers(&trial.sentence)?
                || trial.sentence.len() == member.len()
                    && self.edits(&trial.sentence)?[0].cost >= best.cost
            {
                continue;
            }
            if self.ask_one(trial.clone())? == Some(true) {
                return Ok(Some(trial.sentence));
            }
            asked += 1;
            if asked == MOST_SIMPLER {
                break;
            }
        }
        Ok(None)
    }

    /// The member without some pieces of the edit, longest cut first. Cuts that leave side by side
    /// two tokens that no member has so come last, and only where questions are cheap.
    fn deletions(&self, member: &[Part], edit: &Edit) -> Vec<Trial> {
        let nesting = self.state.lexicon.nesting(member);
        let token = |at: usize| member.get(at).copied().unwrap_or(Part::NOTHING);
        let is_plausible = |span: &Range<usize>| {
            let pair = (token(span.start.wrapping_sub(1)), token(span.end));
            self.state.facts.has_pair(pair)
        };
        let pieces = &edit.pieces;
        let cuts = (1..pieces.len())
            .rev()
            .flat_map(|count| pieces.windows(count))
            .map(|cut| cut[0].1.start..cut[cut.len() - 1].1.end)
            .filter(|span| nesting.is_balanced(span));
        let bold = if self.state.lexicon.is_learned() {
            MOST_BOLD
        } else {
            0
        };
        let long_shots = cuts.clone().filter(|span| !is_plausible(span)).take(bold);
        cuts.filter(is_plausible)
            .chain(long_shots)
            .take(MOST_CUTS)
            .map(|span| Trial::splice(member, span, &[], Purpose::Simplify))
            .collect()
    }

    /// The member with a token that no rule has yet replaced by a familiar filler, if the edit has
    /// something else new as well.
    fn substitutions(&self, member: &[Part], edit: &Edit) -> Vec<Trial> {
        let State { rules, facts, .. } = &*self.state;
        let is_new = |(part, _): &&Piece| rules.is_token(*part) && rules.uses(*part).is_empty();
        let stand_ins = self.state.stand_ins();
        let single = stand_ins.iter().filter(|stand_in| stand_in.len() == 1);
        let splice = |(piece, stand_in): (&Piece, &Sentence)| {
            Trial::splice(member, piece.1.clone(), stand_in, Purpose::Simplify)
        };
        let trials = edit
            .pieces
            .iter()
            .filter(is_new)
            .cartesian_product(single)
            .map(splice);
        let is_plausible = |trial: &Trial| facts.strange_pairs(&trial.sentence).next().is_none();
        trials.filter(is_plausible).take(MOST_BOLD).collect()
    }

    /// Where a hole's slots and its tokens have a fixed token in common, what differs on one side
    /// of that token may be unrelated to what differs on the other. These are the member with one
    /// side as the rule would have it.
    fn crossings(&self, member: &[Part], edits: &[Edit]) -> Vec<Trial> {
        let rules = &self.state.rules;
        let plain = |slots: &[Slot]| -> Sentence {
            let fillers = slots.iter().map(|&slot| rules.plainest(slot));
            fillers.flat_map(|part| rules.example(part)).collect()
        };
        let mut trials = Vec::new();
        let grouping = edits.iter().filter(|edit| edit.hole.positions.len() > 2);
        for Edit { hole, pieces, .. } in grouping.take(2) {
            let slots = &rules.body(hole.rule)[hole.positions.clone()];
            for (at, (part, span)) in (1..slots.len() - 1).cartesian_product(pieces) {
                if rules.fillers(slots[at]) == [*part] && rules.is_token(*part) {
                    let before = (hole.span.start..span.start, plain(&slots[..at]));
                    let after = (span.end..hole.span.end, plain(&slots[at + 1..]));
                    trials.extend([before, after].map(|(span, piece)| {
                        Trial::splice(member, span, &piece, Purpose::Simplify)
                    }));
                }
            }
        }
        let facts = &self.state.facts;
        trials.retain(|trial| {
            trial.sentence.len() <= member.len()
                && facts.strange_pairs(&trial.sentence).next().is_none()
        });
        trials.truncate(MOST_SIMPLER / 4);
        // As many tokens as slots may well be one new word for each.
        let is_parallel = |edit: &&Edit| {
            let length = edit.hole.span.len();
            edit.hole.positions.len() == length && (2..=3).contains(&length)
        };
        let is_near = |edit: &&Edit| edit.cost <= edits[0].cost + DEAREST / 2;
        for Edit { hole, .. } in edits
            .iter()
            .take_while(is_near)
            .filter(is_parallel)
            .sorted_by_key(|edit| edit.hole.span.len())
            .take(4)
        {
            let first = &rules.body(hole.rule)[hole.positions.start..][..1];
            let span = hole.span.start..hole.span.start + 1;
            let (old, new) = (plain(first), member[span.start]);
            let lexicon = &self.state.lexicon;
            if old.len() == 1 && !lexicon.is_mark(old[0]) && !lexicon.is_mark(new) {
                trials.push(Trial::splice(member, span, &old, Purpose::Simplify));
            }
        }
        trials
    }
}
