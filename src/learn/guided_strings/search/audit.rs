//! Looking for non-members that the automaton accepts.
//!
//! What can be wrong is an edge together with what follows it, or a module at one of its callers.
//! Sentences are chosen to hold as many untested combinations as they can: one yes clears them all.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::questions::Purpose;
use super::walker::{OpenTurns, Position, Turn, Walker};
use super::{Search, State};
use crate::learn::guided_strings::alphabet::{Alphabet, Sentence};
use crate::learn::guided_strings::automaton::{Arc, Edge, Label, StateId, Trace};
use crate::model::Result;

/// How many questions go to the oracle together.
const BATCH: usize = 4;
/// How many symbols a sentence is to have: with given tokens, and in text.
const LENGTH: [usize; 2] = [10, 96];
/// How often that is halved at most, while faults are many.
const MOST_HALVINGS: u32 = 3;
/// How many random sentences in a row must be members: for a person, and for a program, which gets
/// one more for each edge that crosses to another place.
const STREAK: [usize; 2] = [2, 16];
/// Of the tokens between two states, so many are tried with all that may follow them, and so many
/// after all that may come before.
const ALIKE: [usize; 2] = [4, 2];

/// The turns that members have taken.
#[derive(Debug, Default)]
pub struct Coverage {
    turns: FxHashSet<Turn>,
    halvings: u32,
}

impl Coverage {
    fn add(&mut self, alphabet: &Alphabet, trace: &Trace) {
        let mut position = Position::default();
        for (at, &state) in trace.states.iter().enumerate() {
            self.turns
                .extend(position.turns(alphabet, state, trace.edge(at)));
            position.take(state, trace.edge(at));
        }
    }
}

impl Search<'_, '_> {
    /// Asks about untested turns, and mends the automaton after each no. A `thorough` audit then
    /// goes on with random sentences until many in a row are members.
    pub(super) fn audit(&mut self, thorough: bool) -> Result<()> {
        let streak = match (thorough, self.are_questions_cheap()) {
            (false, _) => 0,
            (true, false) => STREAK[0],
            (true, true) => STREAK[1] + self.state.automaton.cross_arcs().count(),
        };
        let (mut wanted, mut done) = (streak, 0);
        while self.can_repair() {
            self.state.tidy();
            let mut traces = self.state.novel_traces();
            if traces.is_empty() && self.state.automaton.can_finish(StateId::START) {
                let (count, arcs) = (
                    wanted.min(BATCH),
                    self.state.automaton.cross_arcs().collect_vec(),
                );
                let firsts =
                    (done + 1..=done + count).map(|nth| arcs.get(nth % (arcs.len() + 1)).copied());
                traces.extend(firsts.map(|first| self.state.walk(first, None)));
                (wanted, done) = (wanted - count, done + count);
            }
            if traces.is_empty() {
                break;
            } else if self.test_traces(&traces)? {
                wanted = wanted.max(streak / 2);
            }
        }
        Ok(())
    }

    /// Returns whether anything was repaired.
    fn test_traces(&mut self, traces: &[Trace]) -> Result<bool> {
        let trial =
            |t: &Trace| self.trial(t.states[0], &t.symbols, 0..t.symbols.len(), Purpose::Audit);
        let trials = traces.iter().map(trial).collect_vec();
        let State { alphabet, rng, .. } = &mut *self.state;
        let spelled = trials
            .iter()
            .map(|t| (t, alphabet.spell(&t.sentence, Some(rng))))
            .collect_vec();
        let answers = self.ask_spelled(&spelled)?;
        // Where faults are many, short sentences find them sooner.
        let halvings = &mut self.state.notes.coverage.halvings;
        *halvings = match answers
            .iter()
            .filter(|&&answer| answer == Some(false))
            .count()
        {
            0 => halvings.saturating_sub(1),
            1 => *halvings,
            _ => MOST_HALVINGS.min(*halvings + 1),
        };
        let (results, repairs) = (traces.iter().zip(&spelled).zip(answers), self.state.repairs);
        for ((trace, (_, units)), answer) in results.sorted_by_key(|r| r.0.0.symbols.len()) {
            let automaton = &self.state.automaton;
            let has = |at: usize| {
                trace
                    .edge(at)
                    .is_none_or(|e| automaton[trace.states[at]].edges.contains(&e))
            };
            let is_intact = (0..trace.symbols.len()).all(has);
            if answer != Some(false) || is_intact && !self.refute(trace, units)? {
                self.state.notes.coverage.add(&self.state.alphabet, trace);
            }
        }
        Ok(self.state.repairs > repairs)
    }
}

impl State {
    /// Notes a member, and the turns that it takes.
    pub(super) fn keep(&mut self, member: Sentence) {
        if self.covers(&member) {
            self.notes
                .coverage
                .add(&self.alphabet, &self.parser.trace());
        }
        self.notes.members.insert(member);
    }

    /// Whether a token only goes where the first of its mates does, and so needs few tests of its own.
    fn is_echo(&self, (from, edge): Arc) -> bool {
        let first = self
            .alphabet
            .mates(edge.label.first())
            .first()
            .copied()
            .map(Label::Token);
        first.is_some_and(|first| {
            first != edge.label && self.automaton[from].next(first) == Some(edge.to)
        })
    }

    /// Each exit of a state, with how many before it lead to the same place. Calls are never alike.
    fn numbered_exits(&self, state: StateId) -> impl Iterator<Item = (usize, Edge)> {
        let mut counts = FxHashMap::<StateId, usize>::default();
        self.automaton.exits(state).map(move |edge| {
            let nth = *counts
                .entry(edge.to)
                .and_modify(|count| *count += 1)
                .or_insert(0);
            (
                if edge.label.callee().is_some() {
                    0
                } else {
                    nth
                },
                edge,
            )
        })
    }

    /// The turns that begin with an edge and are worth testing.
    fn turns(&self, nth: usize, arc @ (from, edge): Arc) -> Vec<Turn> {
        let (automaton, covered) = (&self.automaton, &self.notes.coverage.turns);
        let nexts = self
            .numbered_exits(edge.to)
            .filter(|&(nth, next)| nth < ALIKE[1] && !self.is_echo((edge.to, next)));
        let nexts = nexts
            .map(|(_, next)| Some(next))
            .chain(automaton[edge.to].is_final.then_some(None));
        let mut turns = nexts.map(|next| Turn::Then(arc, next)).collect_vec();
        // The edges of a state were tested after the edge that its place is reached by.
        if nth >= ALIKE[0] || self.is_echo(arc) || automaton.is_origin(from, edge) {
            let mut any = automaton.exits(edge.to).map(Some).chain([None]);
            turns.truncate(usize::from(
                !any.any(|next| covered.contains(&Turn::Then(arc, next))),
            ));
        }
        if let Some(callee) = edge
            .label
            .callee()
            .filter(|_| self.alphabet.is_lexical(edge.label.first()))
        {
            let inside =
                automaton.spread(callee, |state| automaton.exits(state).map(|edge| edge.to));
            let arcs = inside
                .into_iter()
                .flat_map(|state| automaton.exits(state).map(move |edge| (state, edge)));
            turns.extend(arcs.map(|inner| Turn::Within(arc, inner)));
        }
        // A module that begins by calling itself claims that its brackets may be doubled at will.
        turns.extend((edge.label.callee() == Some(from)).then_some(Turn::Within(arc, arc)));
        turns.retain(|turn| !covered.contains(turn));
        turns
    }

    /// Runs whose untested turns do not overlap.
    fn novel_traces(&mut self) -> Vec<Trace> {
        let live = self.automaton.live().iter();
        let arcs = live.flat_map(|&state| {
            self.numbered_exits(state)
                .map(move |(nth, edge)| (nth, (state, edge)))
        });
        let turns = arcs
            .flat_map(|(nth, arc)| self.turns(nth, arc))
            .collect_vec();
        self.work += 60 * self.automaton.arcs().count() as u64;
        let (mut open, mut traces) = (OpenTurns::default(), Vec::new());
        turns.iter().for_each(|&turn| open.add(turn));
        for turn in turns {
            let before = open.turns.len();
            if traces.len() < BATCH && open.turns.contains(&turn) {
                let trace = self.walk(Some(turn.arc()), Some(&mut open));
                if open.turns.len() < before {
                    traces.push(trace);
                } else {
                    // No walk takes this turn, and it would be sought for ever.
                    self.notes.coverage.turns.insert(turn);
                }
            }
        }
        traces
    }

    fn walk(&mut self, first: Option<Arc>, open: Option<&mut OpenTurns>) -> Trace {
        let length = match self.alphabet.is_text() {
            true => LENGTH[1] >> self.notes.coverage.halvings,
            false => LENGTH[0],
        };
        Walker::new(&self.automaton, &self.alphabet, &mut self.rng).walk(first, length, open)
    }
}
