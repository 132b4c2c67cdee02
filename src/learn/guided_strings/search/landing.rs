//! Choosing the state that a new edge leads to.
//!
//! A state that allows too much is found out by the audit. One that allows too little may never be,
//! so among likely states the one that leads to more is tried first.

use std::cmp::Reverse;

use itertools::Itertools;

use super::absorb::Step;
use super::notes::Opening;
use super::questions::Purpose;
use super::{Search, State};
use crate::learn::guided_strings::alphabet::{Sentence, Symbol};
use crate::learn::guided_strings::automaton::{Edge, Label, StateId};
use crate::model::Result;

/// How many states are looked at, and how many may fail their questions, before a new one is made.
const MOST_CANDIDATES: usize = 24;
const MOST_FAILURES: usize = 3;
/// How many of a state's ways on are asked about, and how many of its telling endings.
const MOST_TESTS: usize = 2;
/// How often a new loop must be repeatable.
const ROUNDS: usize = 3;
/// A pair of symbols that alone explains this many noes is taken to be impossible; and a language
/// of given tokens is taken to be finite once so many loops have failed and none has held.
pub const IMPOSSIBLE: usize = 3;

// What speaks for a state.
const ACCEPTS_REST: u32 = 3;
const ENTERED_ALIKE: u32 = 4;
const SIBLING: u32 = 2;
const LOOP: u32 = 2;
const ON_COURSE: u32 = 3;

/// The state from which the last so many symbols of a member are expected to be read.
#[derive(Clone, Copy)]
pub struct Goal {
    pub state: StateId,
    pub left: usize,
}

impl Search<'_, '_> {
    /// Adds an edge for a step, and returns where it leads. `narrow` is where the label led so far,
    /// if that allows too little.
    pub(super) fn land(
        &mut self,
        step: Step,
        label: Label,
        narrow: Option<StateId>,
        goal: Option<Goal>,
    ) -> Result<StateId> {
        // What follows a call must fit after its most demanding phrase.
        let callee = label
            .callee()
            .filter(|_| !self.state.alphabet.is_lexical(label.first()));
        let worst = callee.and_then(|callee| self.awkward_phrases(callee).into_iter().next());
        let symbols = worst.map_or_else(
            || self.state.automaton.plainest(label),
            |phrase| label.enclose(&phrase),
        );
        let step = Step {
            symbols: &symbols,
            ..step
        };
        let known = self.old_landing(step, label, narrow, goal)?;
        let State {
            automaton,
            alphabet,
            notes,
            ..
        } = &mut *self.state;
        let to = known.unwrap_or_else(|| automaton.add_state(step.from, step.symbols, narrow));
        let outgrown = narrow.filter(|&old| old != to && automaton.includes(to, old));
        let mates = alphabet
            .mates(label.first())
            .iter()
            .copied()
            .map(Label::Token);
        let is_open = |&mate: &Label| {
            automaton[step.from]
                .next(mate)
                .is_none_or(|old| Some(old) == outgrown)
                && !notes.cut.contains(&(step.from, Edge { label: mate, to }))
                && !notes.is_refused(Opening::at(step.from, Some(mate)))
        };
        for label in [label]
            .into_iter()
            .chain(mates.filter(is_open))
            .collect_vec()
        {
            automaton.link(step.from, Edge { label, to });
            outgrown
                .into_iter()
                .for_each(|to| automaton.unlink(step.from, Edge { label, to }));
        }
        Ok(to)
    }

    fn old_landing(
        &mut self,
        step: Step,
        label: Label,
        narrow: Option<StateId>,
        goal: Option<Goal>,
    ) -> Result<Option<StateId>> {
        let (may_ask, mut failures) = (self.can_judge(), 0);
        self.state.work += (4 + step.rest.len() as u64 / 4) * self.state.automaton.len() as u64;
        for (to, accepts) in self.state.landings(step, label, narrow, goal, may_ask) {
            let edge = Edge { label, to };
            if failures == MOST_FAILURES || self.state.is_refuted(step, edge) {
                continue;
            }
            // The audit is enough for an edge that was expected to lead where two others do.
            let siblings = self.state.automaton[step.from]
                .edges
                .iter()
                .filter(|other| other.to == to);
            let is_expected = siblings.count() > 1
                && goal.is_some_and(|g| (g.state, g.left) == (to, step.rest.len()));
            if (accepts || self.fits(to, step.rest, Purpose::Simplify)?)
                && (is_expected || self.passes_tests(step, edge)?)
            {
                return Ok(Some(to));
            }
            failures += 1;
        }
        Ok(None)
    }

    /// Tries the endings of an edge's target that are least likely to fit after it.
    pub(super) fn passes_tests(&mut self, step: Step, edge: Edge) -> Result<bool> {
        let Some(mut endings) = self.state.doubtful_endings(edge) else {
            return Ok(false);
        };
        if endings.is_empty() && !self.can_judge() {
            endings.push(self.state.automaton.ending(edge.to).to_vec());
        }
        let repeated = self.state.repeated_loop(step, edge.to);
        let is_finite = matches!(self.state.notes.loops, [failed, 0] if failed >= IMPOSSIBLE)
            && !self.state.alphabet.is_text();
        if is_finite && repeated.is_some() {
            return Ok(false);
        }
        for ending in endings.iter().chain(&repeated) {
            let symbols = [step.symbols, ending].concat();
            let fits = self.is_member(self.trial(
                step.from,
                &symbols,
                0..step.symbols.len(),
                Purpose::Join,
            ))?;
            if Some(ending) == repeated.as_ref() && self.can_judge() {
                self.state.notes.loops[usize::from(fits)] += 1;
            }
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl State {
    /// The states that a step might lead to, likeliest first, and whether each accepts the rest already.
    fn landings(
        &self,
        step: Step,
        label: Label,
        narrow: Option<StateId>,
        goal: Option<Goal>,
        may_ask: bool,
    ) -> Vec<(StateId, bool)> {
        let (automaton, alphabet, from) =
            (&self.automaton, &self.alphabet, &self.automaton[step.from]);
        let fellows = automaton
            .ids()
            .filter(|&state| automaton[state].module == from.module);
        let mut is_entered = vec![false; automaton.len()];
        for edge in fellows.clone().flat_map(|state| &automaton[state].edges) {
            is_entered[edge.to.index()] |= edge.label.last() == label.last();
        }
        let accepting = automaton.accepting(fellows.clone(), step.rest);
        let course = goal.and_then(|goal| {
            Some((
                goal.state,
                &step.rest[..step.rest.len().checked_sub(goal.left)?],
            ))
        });
        let may_loop = from.arrival().is_some_and(|last| {
            alphabet.is_wordy(last) && alphabet.is_wordy(label.first())
                || alphabet.is_blank(label.first())
        });
        let rank = |to: StateId| {
            let (accepts, is_entered) =
                (accepting.binary_search(&to).is_ok(), is_entered[to.index()]);
            let (is_loop, is_sibling) = (
                may_loop && to == step.from,
                from.edges.iter().any(|edge| edge.to == to),
            );
            let begins = || is_loop && is_entered || automaton.can_read(to, step.rest);
            let is_likely =
                accepts || may_ask && !step.rest.is_empty() && (is_entered || is_loop) && begins();
            // A state with no ways on accepts the end of anything, and has nothing else in its favour.
            let is_stranger = may_ask
                && !(is_entered || is_loop || is_sibling || goal.is_some())
                && automaton[to].edges.is_empty();
            let is_wider = |old: StateId| old != to && automaton.has_ways_of(to, old);
            if !is_likely
                || is_stranger
                || self.runs_on(Edge { label, to })
                || !narrow.is_none_or(is_wider)
            {
                return None;
            }
            let is_on_course =
                course.is_some_and(|(goal, way)| automaton.read([to], way).contains(&(to, goal)));
            let points = [
                (ACCEPTS_REST, accepts),
                (ENTERED_ALIKE, is_entered),
                (SIBLING, is_sibling),
                (LOOP, is_loop),
                (ON_COURSE, is_on_course),
            ];
            Some((
                points.iter().filter(|p| p.1).map(|p| p.0).sum::<u32>(),
                to,
                accepts,
            ))
        };
        let size = |state: StateId| {
            let ahead = automaton.spread(state, |s| automaton[s].edges.iter().map(|edge| edge.to));
            (ahead.len(), automaton[state].edges.len())
        };
        let ranked = fellows.filter_map(rank).k_largest(MOST_CANDIDATES);
        let ranked = ranked.sorted_by_cached_key(|&(points, to, _)| Reverse((points, size(to))));
        ranked.map(|(_, to, accepts)| (to, accepts)).collect()
    }

    /// Whether an edge would let a word be followed by another with nothing between them. That is
    /// left to the words themselves, except where marks may be mixed in.
    pub(super) fn runs_on(&self, Edge { label, to }: Edge) -> bool {
        let mut edges = self.automaton[to].edges.iter();
        let is_mark = |next: &Edge| {
            next.to == to
                && next.label.callee().is_none()
                && !self.alphabet.is_blank(next.label.first())
        };
        edges.clone().any(|next| {
            self.alphabet
                .would_run_on(Some(label.last()), Some(next.label.first()))
        }) && !edges.any(is_mark)
    }

    /// The endings that are known not to fit after some symbols at a state's place.
    pub(super) fn misfits(&self, state: StateId, symbols: &[Symbol]) -> Vec<Sentence> {
        let before = [&self.automaton.before(state), symbols].concat();
        self.facts.misfits(before, self.automaton.after(state))
    }

    /// Whether an edge was cut before, or would let in something that is known not to fit.
    pub(super) fn is_refuted(&mut self, step: Step, edge: Edge) -> bool {
        let (misfits, was_cut) = (
            self.misfits(step.from, step.symbols),
            self.notes.cut.contains(&(step.from, edge)),
        );
        if was_cut || misfits.is_empty() || self.automaton[step.from].edges.contains(&edge) {
            return was_cut;
        }
        // The ending may well come round to the edge itself.
        self.automaton.link(step.from, edge);
        let is_refuted = misfits
            .iter()
            .any(|misfit| self.automaton.accepts(edge.to, misfit));
        self.automaton.unlink(step.from, edge);
        is_refuted
    }

    /// The endings that have shown other edges wrong, and those that would put new neighbours side by
    /// side. Nothing, if some such neighbours are impossible.
    fn doubtful_endings(&self, Edge { label, to }: Edge) -> Option<Vec<Sentence>> {
        let automaton = &self.automaton;
        let doubt = |way: Option<Edge>| {
            let next = self.next_symbol(to, way.map(|edge| edge.label.first()));
            Some((
                Reverse(self.facts.strangeness((Some(label.last()), next))?),
                way,
            ))
        };
        let ways = automaton
            .exits(to)
            .map(Some)
            .chain(automaton[to].is_final.then_some(None));
        let doubtful = ways.filter_map(doubt).sorted().collect_vec();
        if doubtful
            .first()
            .is_some_and(|(noes, _)| noes.0 >= IMPOSSIBLE)
        {
            return None;
        }
        let ways = doubtful
            .into_iter()
            .map(|(_, way)| way)
            .unique_by(|way| way.map(|edge| edge.to));
        let endings = ways
            .take(MOST_TESTS)
            .map(|way| way.map_or(Vec::new(), |edge| automaton.ending_by(edge)));
        let telling = self
            .notes
            .telling
            .get(&to)
            .into_iter()
            .flatten()
            .rev()
            .unique();
        let telling = telling
            .filter(|ending| automaton.accepts(to, ending))
            .take(MOST_TESTS);
        Some(telling.cloned().chain(endings).collect())
    }

    /// If a step to a state closes a new loop, an ending that goes round it a few times.
    fn repeated_loop(&self, step: Step, to: StateId) -> Option<Sentence> {
        let automaton = &self.automaton;
        let is_new =
            automaton.can_finish(to) && automaton[step.from].edges.iter().all(|edge| edge.to != to);
        let round = [
            &is_new.then(|| automaton.path(to, step.from))??,
            step.symbols,
        ]
        .concat();
        Some([&round.repeat(ROUNDS), automaton.ending(to)].concat())
    }
}
