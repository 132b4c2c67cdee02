//! A bottom-up chart: every span that any rule derives, whether or not the sentence parses.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Hypothesis, Part, Slot, Tree};
use crate::model::{Control, Result};

const NO_STEP: u32 = u32::MAX;

/// A part that derives a span.
#[derive(Clone, Copy, Debug)]
struct Found {
    part: Part,
    start: u32,
    last_step: u32,
}

/// A slot filled by something found, after an earlier step in the same rule.
#[derive(Clone, Copy, Debug)]
struct Step {
    slot: Slot,
    found: u32,
    previous: u32,
}

/// A rule matched up to a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    slot: Slot,
    start: u32,
    last_step: u32,
}

/// The chart of the latest sentence. One chart is reused for many, to keep its memory.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    found: Vec<Found>,
    steps: Vec<Step>,
    waiting: Vec<Waiting>,
    /// By position: how much had been found, and how much was waiting, after reading up to it.
    columns: Vec<(usize, usize)>,
    met: FxHashSet<(u32, u32, bool)>,
    work: u64,
}

impl Chart {
    /// Fills the chart, and says whether the hypothesis derives the sentence. Each token may also
    /// be read as any of its `readings`, a table that may be empty.
    pub fn parse(
        &mut self,
        rules: &Hypothesis,
        sentence: &[Part],
        readings: &[Vec<Part>],
        control: &Control,
    ) -> Result<bool> {
        let tokens = sentence.iter().enumerate().flat_map(|(start, token)| {
            let others = readings.get(token.index()).into_iter().flatten();
            std::iter::once(token)
                .chain(others)
                .map(move |&part| (start + 1, part, start))
        });
        self.parse_lattice(rules, sentence.len(), tokens, control)
    }

    /// The same for tokens that overlap, given in order of their ends, each with its start.
    pub fn parse_lattice(
        &mut self,
        rules: &Hypothesis,
        length: usize,
        tokens: impl IntoIterator<Item = (usize, Part, usize)>,
        control: &Control,
    ) -> Result<bool> {
        let mut tokens = tokens.into_iter().peekable();
        self.found.clear();
        self.steps.clear();
        self.waiting.clear();
        self.columns.clear();
        self.columns.push((0, 0));
        for end in 1..=length {
            control.check()?;
            self.met.clear();
            while let Some((_, token, start)) = tokens.next_if(|token| token.0 == end) {
                self.find(token, start as u32, NO_STEP);
            }
            let (mut next, waiting) = self.columns[end - 1];
            while next < self.found.len() {
                self.use_found(rules, next);
                next += 1;
            }
            self.waiting[waiting..].sort_unstable();
            self.columns.push((next, self.waiting.len()));
        }
        Ok(match length {
            0 => rules.is_optional(Slot::START),
            _ => self.whole(rules).is_some(),
        })
    }

    /// The steps taken over all sentences so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Counts work done elsewhere.
    pub fn charge(&mut self, work: usize) {
        self.work += work as u64;
    }

    /// The parts that derive a span with this end, each with its start.
    pub fn ending_at(&self, end: usize) -> impl Iterator<Item = (Part, usize)> {
        let found = self.found[self.column(end)].iter();
        found.map(|found| (found.part, found.start as usize))
    }

    /// One derivation of the sentence, if it has any.
    pub fn tree(&self, rules: &Hypothesis) -> Option<Tree> {
        let root = self.found[self.whole(rules)?];
        // Slots are asked for in preorder, so what fills them can wait on a stack.
        let mut pending = vec![Some(self.steps[root.last_step as usize].found)];
        Some(Tree::grow(rules, |_, _| {
            let Some(found) = pending.pop().flatten() else {
                return Part::NOTHING;
            };
            let found = self.found[found as usize];
            let mut next = found.last_step;
            for &slot in rules.body(found.part).iter().rev() {
                let step = self.steps.get(next as usize).filter(|s| s.slot == slot);
                pending.push(step.map(|step| step.found));
                next = step.map_or(next, |step| step.previous);
            }
            found.part
        }))
    }

    fn column(&self, end: usize) -> Range<usize> {
        self.columns[end.saturating_sub(1)].0..self.columns[end].0
    }

    fn whole(&self, rules: &Hypothesis) -> Option<usize> {
        self.column(self.columns.len() - 1)
            .find(|&at| self.found[at].part == rules.root)
    }

    fn find(&mut self, part: Part, start: u32, last_step: u32) {
        if self.met.insert((part.0, start, true)) {
            self.found.push(Found {
                part,
                start,
                last_step,
            });
        }
    }

    fn use_found(&mut self, rules: &Hypothesis, index: usize) {
        let Found { part, start, .. } = self.found[index];
        let at = start as usize;
        let column = self.columns[at.saturating_sub(1)].1..self.columns[at].1;
        self.work += 1 + rules.uses(part).len() as u64;
        for &slot in rules.uses(part) {
            let step = |previous| Step {
                slot,
                found: index as u32,
                previous,
            };
            if rules.is_outermost(slot, false) && (slot != Slot::START || start == 0) {
                self.advance(rules, step(NO_STEP), start);
            }
            let skipped = self.waiting[column.clone()].partition_point(|w| w.slot < slot);
            for at in column.start + skipped..column.end {
                let waiting = self.waiting[at];
                if waiting.slot != slot {
                    break;
                }
                self.advance(rules, step(waiting.last_step), waiting.start);
            }
        }
    }

    fn advance(&mut self, rules: &Hypothesis, step: Step, start: u32) {
        self.work += 1;
        if !self.met.insert((step.slot.0, start, false)) {
            return;
        }
        let (rule, last_step) = (rules.owner(step.slot), self.steps.len() as u32);
        self.steps.push(step);
        for &slot in &rules.body(rule)[rules.position(step.slot) + 1..] {
            self.waiting.push(Waiting {
                slot,
                start,
                last_step,
            });
            if !rules.is_optional(slot) {
                return;
            }
        }
        self.find(rule, start, last_step);
    }
}
