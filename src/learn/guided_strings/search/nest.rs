//! Finding phrases that nest without brackets, such as `then … else` and `<a> … </a>`.
//!
//! If `u x z` and `u v x y z` are members, and `v` and `y` can be repeated together but not each
//! alone, no loop describes them. What lies between the last token of `v` and the first of `y` is
//! then marked as a phrase in every sample, and the samples are learned again.

use std::ops::Range;

use itertools::Itertools;

use super::notes::Notes;
use super::questions::{Purpose, Trial};
use super::{Search, State, difficulty};
use crate::learn::guided_strings::alphabet::{
    Bracket, Kind, MOST_DEPTH, Sentence, Symbol, step_length, steps,
};
use crate::learn::guided_strings::automaton::{Automaton, StateId};
use crate::model::Result;

/// The most kinds of nesting that are looked for.
const MOST_NESTS: usize = 12;
/// Only so many of the shortest samples are searched.
const MOST_SAMPLES: usize = 100;
/// Phrases of more tokens than this are not searched.
const LONGEST: usize = 64;
/// How many guesses one search asks about: with given tokens, and in text.
const MOST_GUESSES: [usize; 2] = [6, 24];
/// How many beginnings are tried for one phrase.
const MOST_OPENERS: usize = 32;

/// A member `u v x y z`.
#[derive(Clone, Debug)]
struct Pump<'a> {
    member: &'a [Symbol],
    /// Where `v`, `x`, `y` and `z` begin.
    cuts: [usize; 4],
}

impl Pump<'_> {
    /// The member with `v` and `y` so many times, and another `x`.
    fn trial(&self, [left, right]: [usize; 2], middle: &[Symbol]) -> Trial {
        let ([v, x, y, z], member) = (self.cuts, self.member);
        let inside = [
            &member[v..x].repeat(left),
            middle,
            &member[y..z].repeat(right),
        ]
        .concat();
        splice(member, v..z, &inside)
    }

    fn middle(&self) -> &[Symbol] {
        &self.member[self.cuts[1]..self.cuts[2]]
    }
}

fn splice(sentence: &[Symbol], span: Range<usize>, piece: &[Symbol]) -> Trial {
    Trial {
        sentence: [&sentence[..span.start], piece, &sentence[span.end..]].concat(),
        span: span.start..span.start + piece.len(),
        purpose: Purpose::Nest,
    }
}

impl Search<'_, '_> {
    /// Looks for one new kind of nesting in the samples.
    pub(super) fn find_nest_in_samples(&mut self) -> Result<bool> {
        let samples = self.state.samples.iter().unique().cloned();
        self.find_nest(
            &samples
                .k_smallest_by_key(MOST_SAMPLES, Vec::len)
                .collect_vec(),
        )
    }

    /// Looks for one in these members, and starts afresh with it if there is one.
    pub(super) fn find_nest(&mut self, members: &[Sentence]) -> Result<bool> {
        if self.state.nests == MOST_NESTS || !self.can_judge() {
            return Ok(false);
        }
        let pumps = members.iter().flat_map(|member| self.state.pumps(member));
        let pumps = pumps.unique_by(|(key, _)| *key).map(|(_, pump)| pump);
        for pump in pumps
            .take(MOST_GUESSES[usize::from(self.state.alphabet.is_text())])
            .collect_vec()
        {
            let trial = |times| pump.trial(times, pump.middle());
            if !self.state.covers(&trial([2, 2]).sentence)
                && self.is_member(trial([2, 2]))?
                && !(self.is_member(trial([1, 2]))? && self.is_member(trial([2, 1]))?)
                && self.is_member(trial([4, 4]))?
                && !(self.is_member(trial([2, 4]))? && self.is_member(trial([4, 2]))?)
                && self.restart_with(pump)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn restart_with(&mut self, mut pump: Pump) -> Result<bool> {
        let alphabet = &self.state.alphabet;
        // The same pieces may be cut further out, where they are the ends of the larger phrase.
        let member = pump.member;
        while let [_, _, y, z] = pump.cuts
            && let step = &member[y..y + step_length(&member[y..])]
            && member[z..].starts_with(step)
        {
            (pump.cuts[2], pump.cuts[3]) = (y + step.len(), z + step.len());
        }
        // White space around the phrase belongs to it, so that its tokens are what delimit it.
        let (twice, [v, x, ..]) = (pump.trial([2, 2], pump.middle()).sentence, pump.cuts);
        while pump.cuts[1] > pump.cuts[0] + 1 && alphabet.is_blank(pump.member[pump.cuts[1] - 1]) {
            pump.cuts[1] -= 1;
        }
        while pump.cuts[2] + 1 < pump.cuts[3] && alphabet.is_blank(pump.member[pump.cuts[2]]) {
            pump.cuts[2] += 1;
        }
        let home = pump.cuts[1] + x - v..pump.cuts[2] + x - v;
        let bracket = self.state.alphabet.bracket(Kind::Nest(self.state.nests));
        let mut samples = self.state.samples.clone();
        samples.push(pump.member.to_vec());
        for sample in &mut samples {
            self.mark_phrases(sample, &pump, (&twice, home.clone()), bracket)?;
        }
        if !samples.iter().flatten().contains(&Symbol::Open(bracket)) {
            return Ok(false);
        }
        self.state.restart(samples.clone());
        for sample in samples.into_iter().sorted_by_key(difficulty) {
            self.learn_and_check(sample)?;
        }
        Ok(true)
    }

    /// Puts a bracket around each phrase of a sample that can change places with that of a pump. `home`
    /// is where that stands two levels deep.
    fn mark_phrases(
        &mut self,
        sample: &mut Sentence,
        pump: &Pump,
        home: (&[Symbol], Range<usize>),
        bracket: Bracket,
    ) -> Result<()> {
        let opener = pump.member[pump.cuts[1] - 1];
        let closer = &pump.member[pump.cuts[2]..pump.cuts[3]];
        let alphabet = &self.state.alphabet;
        let is_mark =
            |s| matches!(s, Symbol::Token(_)) && !alphabet.is_wordy(s) && !alphabet.is_blank(s);
        // One mark is seldom enough to tell an end from a beginning, as with `</`.
        let length =
            1 + usize::from(matches!(*closer, [a, b, ..] if a != b && is_mark(a) && is_mark(b)));
        let (closer, mut end) = (&closer[..length], 0);
        for _ in 0..MOST_DEPTH {
            let Some(next) = (end..sample.len()).find(|&at| sample[at..].starts_with(closer))
            else {
                break;
            };
            end = next + 1;
            let is_start = |&at: &usize| {
                at > 0 && sample[at - 1] == opener && sample[at] != Symbol::Open(bracket)
            };
            let starts = level_before(sample, next)
                .filter(is_start)
                .take(MOST_OPENERS)
                .collect_vec();
            for start in starts.into_iter().rev() {
                if self.is_member(splice(sample, start..next, pump.middle()))?
                    && self.is_member(splice(home.0, home.1.clone(), &sample[start..next]))?
                {
                    sample.insert(next, Symbol::Close(bracket));
                    sample.insert(start, Symbol::Open(bracket));
                    end += 2;
                    break;
                }
            }
        }
        Ok(())
    }
}

/// A position and the earlier ones within the same brackets, nearest first.
fn level_before(sentence: &[Symbol], end: usize) -> impl Iterator<Item = usize> {
    let depths = (0..end).rev().scan(0_usize, |depth, at| {
        *depth = match sentence[at] {
            Symbol::Token(_) => *depth,
            Symbol::Close(_) => *depth + 1,
            Symbol::Open(_) => depth.checked_sub(1)?,
        };
        Some((at, *depth))
    });
    std::iter::once(end).chain(depths.filter(|&(_, depth)| depth == 0).map(|(at, _)| at))
}

impl State {
    fn restart(&mut self, samples: Vec<Sentence>) {
        samples.iter().for_each(|s| self.facts.insert(s, true));
        self.samples = samples;
        self.automaton = Automaton::new();
        self.notes = Notes::default();
        self.nests += 1;
    }

    /// The ways to cut two pieces from a member that leave an accepted sentence, though cutting
    /// just one does not. Each comes with the states at its cuts; the outermost are first.
    fn pumps<'a>(&self, member: &'a [Symbol]) -> Vec<([StateId; 4], Pump<'a>)> {
        let mut pumps = Vec::new();
        let mut phrases = vec![(StateId::START, 0..member.len())];
        while let Some((start, span)) = phrases.pop() {
            let run = self.automaton.longest_run(start, &member[span.clone()]);
            for (stop, next) in run.iter().tuple_windows() {
                let label = next
                    .2
                    .map(|edge| edge.label)
                    .filter(|label| !self.alphabet.is_lexical(label.first()));
                let callee = label.and_then(|label| label.callee());
                phrases
                    .extend(callee.map(|c| (c, span.start + stop.1 + 1..span.start + next.1 - 1)));
            }
            let is_letter = |at: usize| matches!(member.get(at), Some(&Symbol::Token(t)) if self.alphabet.text(t).is_none());
            let stops = run.iter().map(|stop| (stop.0, span.start + stop.1));
            let stops = stops
                .filter(|&(_, at)| !(is_letter(at) && is_letter(at.wrapping_sub(1))))
                .collect_vec();
            if stops.len() <= LONGEST && steps(&member[span.clone()]).count() + 1 == run.len() {
                self.add_pumps(member, &stops, &mut pumps);
            }
        }
        pumps.sort_by_key(|(_, pump)| {
            (
                pump.cuts[0] + member.len() - pump.cuts[3],
                pump.middle().len(),
            )
        });
        pumps
    }

    fn add_pumps<'a>(
        &self,
        member: &'a [Symbol],
        stops: &[(StateId, usize)],
        pumps: &mut Vec<([StateId; 4], Pump<'a>)>,
    ) {
        let (automaton, end) = (&self.automaton, stops[stops.len() - 1].1);
        let is_solid =
            |span: Range<usize>| member[span].iter().any(|&s| !self.alphabet.is_blank(s));
        let can_repeat = |span: Range<usize>| {
            let (last, first) = (member[span.end - 1], member[span.start]);
            let noes = self.facts.strangeness((Some(last), Some(first)));
            let alphabet = &self.alphabet;
            let fuses = alphabet.is_text()
                && last != first
                && alphabet.is_wordy(last)
                && alphabet.is_wordy(first);
            is_solid(span) && noes.is_none_or(|noes| noes < 2 && !fuses)
        };
        for (v, x) in (0..stops.len()).tuple_combinations() {
            if !can_repeat(stops[v].1..stops[x].1) {
                continue;
            }
            let mut outer = stops[v].0;
            for y in x + 1..stops.len() {
                let read = automaton.read([outer], &member[stops[y - 1].1..stops[y].1]);
                let Some(&(_, next)) = read.last() else { break };
                outer = next;
                let mut middle = member[stops[x].1..stops[y].1].iter();
                let has_word =
                    !self.alphabet.is_text() || middle.any(|&s| self.alphabet.is_wordy(s));
                let is_left_loose = automaton.accepts(outer, &member[stops[y].1..end]);
                for z in (y + 1..stops.len()).filter(|_| has_word) {
                    let rest = &member[stops[z].1..end];
                    if can_repeat(stops[y].1..stops[z].1)
                        && automaton.accepts(outer, rest)
                        && !(is_left_loose && automaton.accepts(stops[y].0, rest))
                    {
                        let cuts = [v, x, y, z].map(|at| stops[at].1);
                        pumps.push(([v, x, y, z].map(|at| stops[at].0), Pump { member, cuts }));
                    }
                }
            }
        }
    }
}
