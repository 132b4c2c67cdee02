//! Learning the samples again, to undo early guesses at their structure.
//!
//! The first edits are chosen when little is known, and a poor one leads to several more. The second
//! time, every answer is there from the start, and the old rules say yes in place of the oracle.
//! The smaller set of rules is kept.

use itertools::Itertools;

use super::audit::Coverage;
use super::edits::{Edit, Taste};
use super::{Purpose, Search, State, Trial};
use crate::learn::guided_strings::rules::{Hypothesis, Sentence};
use crate::model::Result;

/// The most times that the samples are learned again, and how many in a row may gain nothing if
/// the rules needed no repair. Each repair adds one.
const MOST_ATTEMPTS: usize = 20;
const PATIENCE: usize = 1;
/// Rules of more than this size get one more attempt.
const SMALL: usize = 30;
/// The style of each attempt in turn.
const TASTES: [Taste; 5] = [
    Taste {
        option: 6,
        nesting: 0,
    },
    Taste {
        option: -14,
        nesting: 0,
    },
    Taste {
        option: 0,
        nesting: 0,
    },
    Taste {
        option: -4,
        nesting: 14,
    },
    Taste {
        option: 20,
        nesting: 14,
    },
];
/// How many sentences audit an attempt.
const AUDIT: usize = 16;
/// Once each style has had its turn, another edit is taken for the best one time in this many, if
/// it costs at most so much more.
const WHIM: (usize, i32) = (4, 15);
/// Steps of parsing after which no attempt begins.
const MOST_WORK: u64 = 6_000_000;
/// How many random sentences of the old rules the new ones must derive.
const CHECKS: usize = 80;
/// What it adds to the size of the rules if they miss a member, or derive a non-member.
const FAULT: usize = 4;

/// The best rules so far.
#[derive(Debug)]
pub struct Guide {
    rules: Hypothesis,
    /// The oracle is asked about what these rules reject until this many questions have been put.
    limit: usize,
    is_whimsical: bool,
    /// Whether the new rules derive something that neither these nor the oracle vouched for.
    is_outrun: bool,
}

impl State {
    /// Takes out the edit to try next.
    pub(super) fn pick(&mut self, edits: &mut Vec<Edit>) -> Edit {
        let is_whimsical = self.guide.as_ref().is_some_and(|guide| guide.is_whimsical);
        let close = edits
            .iter()
            .take(4)
            .take_while(|edit| edit.cost <= edits[0].cost + WHIM.1)
            .count();
        if is_whimsical && close > 1 && edits[0].pieces.len() > 1 && self.rng.usize(..WHIM.0) == 0 {
            return edits.remove(self.rng.usize(1..close));
        }
        edits.remove(0)
    }

    fn forget_links(&mut self) {
        self.coverage = Coverage::default();
        self.agenda.clear();
        self.banned.clear();
        self.needless.clear();
        self.doubted.clear();
        self.abandoned.clear();
        self.facts.forget_exceptions();
        self.repairs = 0;
    }
}

impl Search<'_, '_> {
    /// Replaces the rules by smaller ones, and says whether any attempt found such.
    pub(super) fn revise(&mut self) -> Result<bool> {
        if !self.can_ask() {
            return Ok(false);
        }
        let (asked, repairs) = (self.state.asked, self.state.repairs);
        let spare = match self.state.lexicon.is_learned() {
            true => 20 + asked / 6 + 24 * repairs.min(20),
            false => asked / 8 + 2 * repairs,
        };
        let first = self.size()?;
        let (mut best, mut idle, started) = (first, 0, self.state.chart.work());
        for attempt in 0..MOST_ATTEMPTS {
            let patience =
                PATIENCE + repairs + usize::from(best < first) + usize::from(first > SMALL);
            if idle >= patience || !self.can_ask() || self.state.chart.work() > started + MOST_WORK
            {
                break;
            }
            let fresh = Hypothesis::new(self.state.lexicon.len());
            let rules = std::mem::replace(&mut self.state.rules, fresh);
            let taste = std::mem::replace(&mut self.state.taste, TASTES[attempt % TASTES.len()]);
            self.state.forget_links();
            self.state.guide = Some(Guide {
                rules,
                limit: asked + spare,
                is_whimsical: attempt >= TASTES.len(),
                is_outrun: false,
            });
            let size = self.relearn(attempt);
            idle += 1;
            match (self.state.guide.take(), &size) {
                (Some(guide), &Ok(size)) if size < best && !guide.is_outrun => {
                    (best, idle) = (size, 0)
                }
                (Some(guide), _) => (self.state.rules, self.state.taste) = (guide.rules, taste),
                (None, _) => {}
            }
            self.state.forget_links();
            size?;
        }
        self.state.agenda = self.state.samples.iter().rev().cloned().collect();
        self.honour_noes()?;
        self.settle()?;
        self.show()?;
        Ok(best < first)
    }

    /// Returns the size of the new rules, with what they miss of the old.
    fn relearn(&mut self, attempt: usize) -> Result<usize> {
        let State {
            facts,
            lexicon,
            rng,
            ..
        } = &mut *self.state;
        let is_clear = |member: &&Sentence| facts.is_sample(member) || !lexicon.misleads(member);
        let mut members = facts.members.iter().filter(is_clear).cloned().collect_vec();
        if attempt >= TASTES.len() {
            rng.shuffle(&mut members);
        }
        // Short members show one thing at a time, but samples are more natural; each leads in turn.
        members.sort_by_key(|member| (attempt % 2 == 1 && !facts.is_sample(member), member.len()));
        members.extend(self.guide_sentences());
        members.sort_by_key(|member| self.state.lexicon.is_open_line(member));
        for member in members {
            self.learn(member)?;
        }
        if !self.state.is_tangled() {
            self.audit_within(AUDIT)?;
        }
        self.prune()?;
        let mut missed = 0;
        for sentence in self.guide_sentences() {
            missed +=
                usize::from(self.state.facts.get(&sentence).is_none() && !self.covers(&sentence)?);
        }
        Ok(self.size()? + FAULT * missed)
    }

    fn guide_sentences(&mut self) -> Vec<Sentence> {
        let State {
            guide: Some(guide),
            rng,
            lexicon,
            ..
        } = &mut *self.state
        else {
            return Vec::new();
        };
        let links = guide.rules.links().collect_vec();
        let random = (0..CHECKS)
            .filter_map(|_| Some(guide.rules.wander(*rng.choice(&links)?, 8, rng).sentence));
        random
            .filter(|sentence| !lexicon.misleads(sentence))
            .collect()
    }

    /// Yes to what the guide derives, unless better is known; the rest is for the oracle.
    pub(super) fn ask_guide(&mut self, trials: &[Trial]) -> Result<Vec<Option<bool>>> {
        let State {
            guide: Some(guide),
            chart,
            facts,
            asked,
            ..
        } = &mut *self.state
        else {
            return self.ask_teacher(trials);
        };
        let (mut answers, mut open) = (Vec::new(), Vec::new());
        for trial in trials {
            let mut answer = facts.get(&trial.sentence);
            if answer.is_none()
                && chart.parse(&guide.rules, &trial.sentence, &[], self.teacher.control())?
            {
                answer = Some(true);
            } else if answer.is_none() && *asked >= guide.limit {
                guide.is_outrun |= trial.purpose == Purpose::Audit;
                answer = Some(false);
            }
            open.extend(answer.is_none().then(|| trial.clone()));
            answers.push(answer);
        }
        let mut heard = self.ask_teacher(&open)?.into_iter();
        Ok(answers
            .into_iter()
            .map(|known| known.or_else(|| heard.next()?))
            .collect())
    }

    /// About the number of symbols that it takes to write the rules and their faults.
    fn size(&mut self) -> Result<usize> {
        let state = &mut *self.state;
        let rules = &state.rules;
        let sets = rules
            .slots()
            .map(|slot| rules.solid_fillers(slot).sorted().collect_vec());
        let sets = sets.filter(|set| set.len() > 1).unique().count();
        let mut size = rules.slots().count() + rules.rules().count() + 2 * sets;
        let members = state
            .facts
            .members
            .iter()
            .filter(|s| !state.lexicon.misleads(s));
        let members = members.map(|sentence| (sentence, true));
        for (sentence, member) in members.chain(state.facts.non_members.iter().map(|s| (s, false)))
        {
            let readings = if member {
                state.lexicon.readings()
            } else {
                &[]
            };
            if state
                .chart
                .parse(rules, sentence, readings, self.teacher.control())?
                != member
            {
                size += FAULT;
            }
        }
        Ok(size)
    }
}
