//! Shutting out a non-member that the rules derive, and dropping rules that no member needs.

use itertools::Itertools;

use super::repair::Repair;
use super::{Purpose, Search, State, Trial};
use crate::learn::guided_strings::rules::{Hypothesis, Link, Part, Sentence, Slot, Tree};
use crate::model::Result;

/// How many questions may go into shortening one non-member.
const MOST_BLAME: usize = 24;
/// After this many repairs the language is taken not to be context-free, or an answer to be
/// wrong, and further non-members are only listed as exceptions.
const MOST_REPAIRS: usize = 200;
/// After this many, the rules are taken to be ill-formed, and only samples are learned into them.
const TANGLED: usize = 24;

impl State {
    /// Whether the rules have needed so many repairs that building on them is a waste.
    pub(super) fn is_tangled(&self) -> bool {
        self.repairs >= TANGLED
    }
}

impl Search<'_, '_> {
    /// A known non-member that the rules derive.
    pub(super) fn derived_non_member(&mut self) -> Result<Option<Sentence>> {
        let state = &mut *self.state;
        let neighbours = state.rules.neighbours();
        for sentence in state.facts.non_members.iter().rev() {
            if neighbours.allow(sentence)
                && (state.chart).parse(&state.rules, sentence, &[], self.teacher.control())?
            {
                return Ok(Some(sentence.clone()));
            }
        }
        Ok(None)
    }

    /// Repairs the rules until no known non-member is derived. Members that are lost on the way join the
    /// agenda, to be learned again by narrower rules.
    pub(super) fn honour_noes(&mut self) -> Result<()> {
        while let Some(wrong) = self.derived_non_member()? {
            if self.state.repairs >= MOST_REPAIRS || self.is_spent() {
                self.state.facts.except(&wrong);
                continue;
            }
            self.state.repairs += 1;
            let wrong = self.shorten(wrong)?;
            self.repair(&wrong)?;
        }
        Ok(())
    }

    /// Shuts out the texts known not to be members, however they are split into tokens.
    pub(super) fn honour_texts(&mut self) -> Result<()> {
        let control = self.teacher.control().clone();
        while self.state.lexicon.is_learned()
            && self.state.repairs < MOST_REPAIRS
            && !self.is_spent()
        {
            let repairs = self.state.repairs;
            let leaks = self.state.sources(self.record).leaks(&control)?;
            for text in leaks.into_iter().sorted_by_key(String::len) {
                let State {
                    chart,
                    rules,
                    lexicon,
                    facts,
                    ..
                } = &mut *self.state;
                chart.parse_lattice(rules, text.len(), lexicon.lattice(&text), &control)?;
                if chart
                    .tree(rules)
                    .is_some_and(|tree| facts.overrule(tree.sentence))
                {
                    self.honour_noes()?;
                    self.settle()?;
                }
            }
            if self.state.repairs == repairs {
                break;
            }
        }
        Ok(())
    }

    /// A derived non-member with as little in it as a few questions can leave.
    fn shorten(&mut self, mut wrong: Sentence) -> Result<Sentence> {
        let spare = MOST_BLAME / (1 + self.state.repairs / TANGLED).pow(2);
        let (limit, mut met) = (self.state.asked + spare, vec![wrong.clone()]);
        'shorter: while let Some(tree) = self.tree(&wrong)? {
            for trial in self.reductions(&tree) {
                let smaller = self.tree(&trial.sentence)?;
                let Some(smaller) = smaller.filter(|_| !met.contains(&trial.sentence)) else {
                    continue;
                };
                if self.state.facts.get(&trial.sentence).is_none() {
                    let novelty = self.state.coverage.novelty(&self.state.rules, &smaller);
                    if novelty == 0 || self.state.asked >= limit || !self.can_judge() {
                        continue;
                    }
                }
                if self.ask_one(trial.clone())? == Some(false) {
                    wrong = trial.sentence;
                    met.push(wrong.clone());
                    continue 'shorter;
                }
                self.cover(&trial.sentence)?;
            }
            break;
        }
        Ok(wrong)
    }

    /// Each subtree made as short as its slot allows, or moved to its shortest context. Those that
    /// halve the sentence come first.
    fn reductions(&self, tree: &Tree) -> Vec<Trial> {
        let (rules, sentence) = (&self.state.rules, &tree.sentence);
        let mut trials = Vec::new();
        for node in &tree.nodes {
            let plain = rules.example(rules.plainest(node.slot));
            trials.push(Trial::splice(
                sentence,
                node.span.clone(),
                &plain,
                Purpose::Blame,
            ));
            let home = rules.witness((node.slot, Part::NOTHING));
            let piece = &sentence[node.span.clone()];
            if home.sentence.len() + piece.len() < sentence.len() {
                trials.push(Trial::splice(
                    &home.sentence,
                    home.span(),
                    piece,
                    Purpose::Blame,
                ));
            }
        }
        trials.retain(|trial| trial.sentence.len() <= sentence.len());
        trials.sort_by_key(|trial| trial.sentence.len().abs_diff(sentence.len() / 2));
        trials
    }

    /// Makes the repair that loses the fewest members.
    fn repair(&mut self, wrong: &[Part]) -> Result<()> {
        let repairs = match self.tree(wrong)? {
            Some(tree) => Repair::all(&self.state.rules, &tree),
            None => vec![Repair::Cut((Slot::START, Part::NOTHING))],
        };
        let members = self.derived_members()?;
        let mut best: Option<(Hypothesis, Vec<Link>, Vec<Sentence>)> = None;
        for repair in repairs {
            let mut rules = self.state.rules.clone();
            let banned = repair.apply(&mut rules);
            let limit = best.as_ref().map_or(usize::MAX, |(.., lost)| lost.len());
            let is_affected = |links: &[Link]| banned.iter().any(|link| links.contains(link));
            let users = members.iter().filter(|(_, links)| is_affected(links));
            let lost = self.lost(&rules, users.map(|(member, _)| member), limit)?;
            if lost.len() < limit
                && (!matches!(repair, Repair::Rotate { .. }) || self.is_sound(&mut rules, wrong)?)
            {
                best = Some((rules, banned, lost));
            }
        }
        if let Some((rules, banned, lost)) = best {
            let state = &mut *self.state;
            state.rules = rules;
            state.rules.sweep();
            state.banned.extend(banned);
            state.needless.clear();
            let is_wanted = |member: &Sentence| {
                state.facts.is_sample(member) || !state.lexicon.misleads(member)
            };
            let wanted = lost.into_iter().filter(is_wanted).sorted_by_key(Vec::len);
            state.agenda.extend(wanted.rev());
        }
        Ok(())
    }

    /// Whether other rules derive no known non-member, this one least of all.
    fn is_sound(&mut self, rules: &mut Hypothesis, wrong: &[Part]) -> Result<bool> {
        std::mem::swap(rules, &mut self.state.rules);
        let sound = self
            .derives(wrong)
            .and_then(|still| Ok(!still && self.derived_non_member()?.is_none()));
        std::mem::swap(rules, &mut self.state.rules);
        sound
    }

    /// The members that the rules derive, each with the links of one derivation.
    fn derived_members(&mut self) -> Result<Vec<(Sentence, Vec<Link>)>> {
        let mut derived = Vec::new();
        for member in self.state.facts.members.clone() {
            if let Some(tree) = self.tree(&member)? {
                let links = tree.nodes.iter().map(|node| (node.slot, node.part));
                derived.push((member, links.collect()));
            }
        }
        Ok(derived)
    }

    /// Up to `limit` of these members that other rules do not derive.
    fn lost<'m>(
        &mut self,
        rules: &Hypothesis,
        members: impl Iterator<Item = &'m Sentence>,
        limit: usize,
    ) -> Result<Vec<Sentence>> {
        let mut lost = Vec::new();
        for member in members {
            if lost.len() == limit {
                break;
            }
            if !(self.state.chart).parse(rules, member, &[], self.teacher.control())? {
                lost.push(member.clone());
            }
        }
        Ok(lost)
    }

    /// Drops each rule whose sentences the others derive as well, longest first.
    pub(super) fn prune(&mut self) -> Result<()> {
        let rules = &self.state.rules;
        let order = rules.rules().sorted_by_key(|&rule| rules.body(rule).len());
        for rule in order.rev() {
            if self.is_spent() {
                break;
            }
            let Some(entry) = self.state.rules.entry(rule) else {
                continue;
            };
            let mut rules = self.state.rules.clone();
            self.state.chart.charge(10 * rules.part_count());
            rules.withdraw(rule);
            let plain = self.state.rules.witness((entry, rule)).sentence;
            if !self.lost(&rules, [&plain].into_iter(), 1)?.is_empty() {
                continue;
            }
            let members = self.derived_members()?;
            let members = members.iter().map(|(member, _)| member);
            if self.lost(&rules, members, 1)?.is_empty() {
                rules.sweep();
                self.state.rules = rules;
            }
        }
        Ok(())
    }
}
