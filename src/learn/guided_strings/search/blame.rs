//! Shutting out a non-member that the automaton accepts.
//!
//! The rest of the non-member does not fit at the first state of its run, and does at the last.
//! Halving finds two neighbouring states that differ so, and the edge between them is wrong.

use std::ops::Range;

use itertools::Itertools;

use super::notes::{Opening, Outcome};
use super::questions::Purpose;
use super::{MOST_REPAIRS, Search};
use crate::learn::guided_strings::alphabet::{NONZERO, Shape, Symbol, Unit, steps};
use crate::learn::guided_strings::automaton::{Arc, Edge, Label, Trace};
use crate::learn::guided_strings::bisect::last_with;
use crate::model::Result;

/// How many runs of one non-member are stopped before it is listed as an exception.
const MOST_RUNS: usize = 6;
/// The largest group whose characters are tried one by one.
const MOST_CHARACTERS: usize = 26;
/// How many steps of a failed ending are tried by themselves.
const BEGINNINGS: [usize; 4] = [1, 2, 4, 8];
/// Within a word or some text, a no that needs more steps than this is listed as an exception.
const LONGEST_REACH: usize = 9;
/// Once so many other edges to a state have passed a telling ending, the rest are left alone.
const MOST_PASSES: usize = 2;

impl Search<'_, '_> {
    /// Whether a no can still be answered by a repair.
    pub(super) fn can_repair(&self) -> bool {
        self.can_judge() && self.state.repairs < MOST_REPAIRS
    }

    /// Repairs the automaton until it accepts no known non-member.
    pub(super) fn honour_noes(&mut self) -> Result<()> {
        let mut from = 0;
        while self.can_repair()
            && let Some(at) = self
                .state
                .leak(from)
                .or_else(|| (from > 0).then(|| self.state.leak(0))?)
        {
            from = at;
            let (units, mut runs) = (self.state.non_members[at].clone(), 0..MOST_RUNS);
            while self
                .state
                .parser
                .accepts(&self.state.automaton, &self.state.alphabet, &units)
            {
                if runs.next().is_none() || !self.refute(&self.state.parser.trace(), &units)? {
                    self.state.notes.exceptions.insert(units);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Stops a run whose sentence, spelled with these units, is no member. Returns false if no
    /// edge is to blame.
    pub(super) fn refute(&mut self, trace: &Trace, units: &[Unit]) -> Result<bool> {
        let is_repaired = match self.fits(trace.states[0], &trace.symbols, Purpose::Blame)? {
            false => self.cut(trace, 0..trace.symbols.len())?,
            true => self.split_group(trace, units)?,
        };
        if is_repaired {
            self.state.repairs += 1;
            self.state.notes.forget_moot();
            self.recover()?;
            self.show()?;
        }
        Ok(is_repaired)
    }

    /// Removes what is wrong in the part of a run that reads one phrase, which does not fit.
    fn cut(&mut self, trace: &Trace, phrase: Range<usize>) -> Result<bool> {
        let starts = steps(&trace.symbols[phrase.clone()]).map(|step| phrase.start + step.start);
        let stops = starts.chain([phrase.end]).collect_vec();
        let last = last_with(stops.len(), |nth| {
            Ok(!self.fits(
                trace.states[stops[nth]],
                &trace.symbols[stops[nth]..phrase.end],
                Purpose::Blame,
            )?)
        })?;
        let (at, state) = (stops[last], trace.states[stops[last]]);
        if !self.can_judge() {
            return Ok(false);
        }
        let Some((edge, &next)) = trace.edge(at).zip(stops.get(last + 1)) else {
            self.state.automaton.set_final(state, false);
            return Ok(true);
        };
        if let Some(callee) = edge.label.callee() {
            let inside = &trace.symbols[at + 1..next - 1];
            if !self.fits(callee, inside, Purpose::Blame)? {
                return self.cut(trace, at + 1..next - 1);
            }
            self.note_awkward((state, edge), inside, &trace.symbols[next..phrase.end])?;
        }
        let rest = &stops[last + 1..];
        let is_told = self.note_telling((state, edge), trace, rest)?;
        // A wrong answer is likelier than a rule that reaches so far within one word or text.
        if !is_told && rest.len() > LONGEST_REACH && self.state.lexeme(state).is_some() {
            return Ok(false);
        }
        self.remove((state, edge));
        Ok(true)
    }

    fn remove(&mut self, arc: Arc) {
        self.state.automaton.unlink(arc.0, arc.1);
        self.state.notes.cut.insert(arc);
    }

    /// Keeps the phrase of a wrong call, unless the call's target is wrong after any phrase.
    fn note_awkward(
        &mut self,
        (from, edge): Arc,
        phrase: &[Symbol],
        rest: &[Symbol],
    ) -> Result<()> {
        let automaton = &self.state.automaton;
        let with_plain_phrase = [&automaton.plainest(edge.label), rest].concat();
        let with_plain_rest = [&edge.label.enclose(phrase), automaton.ending(edge.to)].concat();
        if self.fits(from, &with_plain_phrase, Purpose::Blame)?
            || !self.fits(from, &with_plain_rest, Purpose::Blame)?
        {
            self.state.notes.awkward.shift_remove(phrase);
            self.state.notes.awkward.insert(phrase.to_vec());
        }
        Ok(())
    }

    /// Keeps a short ending that the target of a wrong edge has and the edge does not, and tries it
    /// after the edges that are most like that one. `stops` are the positions of the run after the edge.
    /// Returns whether a short ending failed too.
    fn note_telling(&mut self, wrong: Arc, trace: &Trace, stops: &[usize]) -> Result<bool> {
        let automaton = &self.state.automaton;
        let plain = |count: usize| {
            let edges = stops[..count].iter().filter_map(|&at| trace.edge(at));
            let steps = edges.flat_map(|edge| automaton.plainest(edge.label));
            steps
                .chain(automaton.ending(trace.states[stops[count]]).iter().copied())
                .collect_vec()
        };
        let endings = BEGINNINGS.map(|count| plain(count.min(stops.len() - 1)));
        let fellows = automaton.arcs().filter(|&arc| {
            arc != wrong && arc.1.to == wrong.1.to && !automaton.is_origin(arc.0, arc.1)
        });
        let fellows = fellows.sorted_by_key(|arc| arc.0.index().abs_diff(wrong.0.index()));
        for ending in endings.into_iter().dedup() {
            if self.fits_after(wrong, &ending)? {
                continue;
            }
            // The shortest endings may have faults of their own.
            if self.fits(wrong.1.to, &ending, Purpose::Blame)? {
                let mut passes = 0;
                for arc in fellows {
                    if passes == MOST_PASSES
                        || !self.can_judge()
                        || self.fits_after(arc, &ending)?
                    {
                        passes = MOST_PASSES.min(passes + 1);
                    } else {
                        self.remove(arc);
                    }
                }
                self.state
                    .notes
                    .telling
                    .entry(wrong.1.to)
                    .or_default()
                    .push(ending);
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn fits_after(&mut self, (from, edge): Arc, ending: &[Symbol]) -> Result<bool> {
        self.fits(
            from,
            &[&self.state.automaton.plainest(edge.label), ending].concat(),
            Purpose::Blame,
        )
    }

    /// The edge that reads the first character of a non-member which makes it one, and that character.
    fn wrong_character(&mut self, trace: &Trace, units: &[Unit]) -> Result<Option<(Arc, char)>> {
        let trial = self.trial(
            trace.states[0],
            &trace.symbols,
            0..trace.symbols.len(),
            Purpose::Blame,
        );
        let plain = self.state.alphabet.spell(&trial.sentence, None);
        let differences = (0..plain.len())
            .filter(|&at| plain.len() == units.len() && units[at] != plain[at])
            .collect_vec();
        let last = last_with(differences.len(), |nth| {
            let mixed = [&units[..differences[nth]], &plain[differences[nth]..]].concat();
            Ok(self.ask_spelled(&[(&trial, mixed)])?[0] == Some(true))
        })?;
        Ok(differences.get(last).and_then(|&culprit| {
            let is_past = |at: &usize| {
                self.state
                    .alphabet
                    .width(&trial.sentence[..=trial.span.start + at])
                    > culprit
            };
            let at = (0..trace.symbols.len()).find(is_past)?;
            Some((
                (trace.states[at], trace.edge(at)?),
                char::from_u32(units[culprit])?,
            ))
        }))
    }

    /// Finds a character of the non-member that its edge does not take, and gives that edge only
    /// those of its group that it does take.
    fn split_group(&mut self, trace: &Trace, units: &[Unit]) -> Result<bool> {
        let Some(((from, edge), culprit)) = self.wrong_character(trace, units)? else {
            return Ok(false);
        };
        let alphabet = &self.state.alphabet;
        let Some(Shape::Group(group)) = alphabet
            .written(edge.label.first())
            .map(|token| alphabet.shape(token))
        else {
            return Ok(false);
        };
        // A letter that fits by itself has spelled a reserved name, or one that is taken. Other
        // characters may fit with one ending and not with another, which their own edges will show.
        let is_name = !group.is_part() && *group != NONZERO;
        let (class, ending) = (group.class(), self.state.automaton.ending(edge.to).to_vec());
        let mut takes = |c: char| -> Result<Option<Edge>> {
            let label = Label::Token(self.state.alphabet.literal(&String::from(c)));
            let own = Edge { label, ..edge };
            Ok(self.fits_after((from, own), &ending)?.then_some(own))
        };
        if class.len() > MOST_CHARACTERS || is_name && takes(culprit)?.is_some() {
            return Ok(false);
        }
        let edges: Vec<_> = class.ranges().flatten().map(takes).try_collect()?;
        self.state.automaton.unlink(from, edge);
        self.state
            .notes
            .outcomes
            .insert(Opening::at(from, Some(edge.label)), Outcome::Refused);
        edges
            .into_iter()
            .flatten()
            .for_each(|edge| self.state.automaton.link(from, edge));
        Ok(true)
    }
}
