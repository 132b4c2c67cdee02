//! Looking for edges that lead to too little.
//!
//! An edge is sound if its target allows only what may follow it, but another state may allow more
//! and be sound too. One ending that tells the two apart is then asked about.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Attempt, Matter};
use crate::learn::guided_strings::alphabet::{Sentence, Symbol};
use crate::learn::guided_strings::automaton::{Arc, Edge, StateId};
use crate::learn::guided_strings::search::absorb::Step;
use crate::learn::guided_strings::search::landing::{Goal, IMPOSSIBLE};
use crate::learn::guided_strings::search::notes::Opening;
use crate::learn::guided_strings::search::questions::Purpose;
use crate::learn::guided_strings::search::{Search, State};
use crate::model::Result;

impl Search<'_, '_> {
    /// Up to `count` questions, no two about one target. A rival is entered by the same symbol as the
    /// target and has all that the target has. In a `thorough` search either will nearly do.
    pub(super) fn rival_attempts(&mut self, thorough: bool, count: usize) -> Vec<Attempt> {
        let automaton = &self.state.automaton;
        let size = |&state: &StateId| automaton[state].edges.len();
        let kind = |(from, edge): Arc| (automaton[from].module, edge.label.last());
        let arcs = automaton.arcs().map(|arc| (kind(arc), arc)).collect_vec();
        let mut entered = arcs
            .iter()
            .map(|(kind, arc)| (*kind, arc.1.to))
            .unique()
            .into_group_map();
        entered
            .values_mut()
            .for_each(|rivals| rivals.sort_by_key(|rival| Reverse(size(rival))));
        let fellows = automaton
            .live()
            .iter()
            .copied()
            .sorted_by_key(size)
            .into_group_map_by(|&s| automaton[s].module);
        let (mut differences, mut attempts, mut targets) =
            (FxHashMap::default(), Vec::new(), Vec::new());
        for (kind, arc @ (_, Edge { to, .. })) in arcs {
            let others = fellows[&kind.0]
                .iter()
                .filter(|rival| thorough && !entered[&kind].contains(rival));
            let rivals = entered[&kind]
                .iter()
                .map(|&r| (r, thorough))
                .chain(others.map(|&r| (r, false)));
            for (rival, may_lack) in rivals.filter(|rival| rival.0 != to) {
                if attempts.len() == count || targets.contains(&to) {
                    break;
                }
                self.state.work += 20;
                let difference = differences.entry((rival, to, may_lack));
                let ending =
                    difference.or_insert_with(|| self.state.advantage(rival, to, may_lack));
                if let Some(attempt) = ending
                    .as_ref()
                    .and_then(|ending| self.rival_attempt(arc, rival, ending))
                {
                    attempts.push(attempt);
                    targets.push(to);
                }
            }
        }
        attempts
    }

    fn rival_attempt(
        &mut self,
        arc @ (from, edge): Arc,
        rival: StateId,
        ending: &[Symbol],
    ) -> Option<Attempt> {
        let state = &mut *self.state;
        if !state.notes.contested.insert((arc, rival))
            || state
                .notes
                .cut
                .contains(&(from, Edge { to: rival, ..edge }))
        {
            return None;
        }
        let step = state.automaton.plainest(edge.label);
        let (last, next) = (
            Some(edge.label.last()),
            state.next_symbol(from, ending.first().copied()),
        );
        if state.facts.strangeness((last, next)) >= Some(IMPOSSIBLE)
            || state.alphabet.would_run_on(last, next) && state.lexeme(from).is_none()
            || state
                .misfits(from, &step)
                .iter()
                .any(|misfit| state.automaton.accepts(rival, misfit))
        {
            return None;
        }
        self.attempt_with(Matter::Rival(arc), from, &step, (rival, ending))
    }

    /// The question whether some symbols after a state can be followed by an ending of a goal,
    /// unless the answer is plain.
    pub(super) fn attempt_with(
        &mut self,
        matter: Matter,
        from: StateId,
        way: &[Symbol],
        (goal, ending): (StateId, &[Symbol]),
    ) -> Option<Attempt> {
        let symbols = [way, ending].concat();
        let trial = self.trial(from, &symbols, 0..way.len(), Purpose::Rival);
        let goal = Goal {
            state: goal,
            left: ending.len(),
        };
        let is_open = self.state.facts.get(&trial.sentence) != Some(false)
            && !self.state.covers(&trial.sentence);
        is_open.then_some(Attempt {
            matter,
            from,
            symbols,
            goal,
            trial,
        })
    }

    /// Sends an edge to a rival that has all that its target has, if a few questions allow it.
    pub(super) fn promote(&mut self, (from, edge): Arc, rival: StateId) -> Result<()> {
        let automaton = &self.state.automaton;
        let symbols = automaton.plainest(edge.label);
        let (step, promoted) = (
            Step {
                from,
                symbols: &symbols,
                rest: &[],
            },
            Edge { to: rival, ..edge },
        );
        if automaton[from].edges.contains(&edge)
            && automaton.includes(rival, edge.to)
            && !self.state.runs_on(promoted)
            && !self.state.is_refuted(step, promoted)
            && self.passes_tests(step, promoted)?
        {
            self.state.automaton.unlink(from, edge);
            self.state.automaton.link(from, promoted);
        }
        Ok(())
    }
}

impl State {
    /// An ending that a rival has and a target lacks, if the rival has all of the target's ways. If
    /// it `may_lack` some, it must have half of them and have refused none.
    fn advantage(&self, rival: StateId, target: StateId, may_lack: bool) -> Option<Sentence> {
        let automaton = &self.automaton;
        let is_near = || {
            let mut lacking = automaton
                .exits(target)
                .filter(|&edge| automaton.counterpart(rival, edge).is_none());
            2 * lacking.clone().count() <= automaton.exits(target).count()
                && !lacking.any(|edge| self.notes.is_refused(Opening::at(rival, Some(edge.label))))
        };
        let is_rival = automaton.accepts(rival, automaton.ending(target))
            && if may_lack {
                is_near()
            } else {
                automaton.includes(rival, target)
            };
        is_rival.then(|| automaton.difference(rival, target))?
    }
}
