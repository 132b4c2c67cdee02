//! Looking for edges that stray into a narrower part of the automaton.
//!
//! A condition after `ON` may be followed by all that follows one after `WHERE`, and by more. An edge
//! from the first into the second is sound, and what it loses shows only some steps later.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Attempt, Matter};
use crate::learn::guided_strings::alphabet::Symbol;
use crate::learn::guided_strings::automaton::{Automaton, Edge, StateId};
use crate::learn::guided_strings::search::Search;
use crate::learn::guided_strings::search::notes::Split;
use crate::model::Result;

/// How many steps ahead states are compared.
const DEPTH: usize = 3;
/// How many endings are tried for one edge, and how many noes end the tries for one state.
const TRIES: usize = 2;
/// How many splits are followed at a time. A fault elsewhere can make each lead to another.
const MOST_SPLITS: usize = 24;

/// A state and those within a few steps of it, nearest first.
fn near(automaton: &Automaton, from: StateId) -> Vec<StateId> {
    let next = |level: &Vec<StateId>| {
        let targets = level
            .iter()
            .flat_map(|&state| automaton.exits(state).map(|edge| edge.to));
        Some(targets.unique().collect())
    };
    let levels = std::iter::successors(Some(vec![from]), next).take(DEPTH + 1);
    levels.flatten().unique().collect()
}

impl Search<'_, '_> {
    /// Up to `count` questions about edges soon after which comes a state that allows less than one
    /// which lies as near on another way.
    pub(super) fn stray_attempts(&mut self, count: usize) -> Vec<Attempt> {
        let automaton = &self.state.automaton;
        let nears: FxHashMap<_, _> = automaton
            .live()
            .iter()
            .map(|&s| (s, near(automaton, s)))
            .collect();
        let (mut known, mut found) = (FxHashMap::default(), Vec::new());
        let mut is_wider = |&(narrow, wide): &(StateId, StateId)| {
            let is_similar = 2 * automaton[narrow].edges.len() >= automaton[wide].edges.len();
            is_similar
                && *known
                    .entry((wide, narrow))
                    .or_insert_with(|| automaton.includes(wide, narrow))
        };
        for (from, edge) in automaton
            .cross_arcs()
            .filter(|arc| self.state.lexeme(arc.0).is_none())
        {
            let ahead = &nears[&edge.to];
            let rivals = nears[&from]
                .iter()
                .copied()
                .filter(|rival| !ahead.contains(rival));
            let pair = ahead[1..]
                .iter()
                .copied()
                .cartesian_product(rivals)
                .find(&mut is_wider);
            if let Some((narrow, wide)) =
                pair.filter(|pair| !self.state.notes.contested.contains(&((from, edge), pair.1)))
                && let Some(path) = automaton.path(edge.to, narrow)
            {
                let way = [automaton.plainest(edge.label), path].concat();
                found.push((
                    (from, edge),
                    wide,
                    way,
                    automaton.differences(wide, narrow, TRIES),
                ));
            }
        }
        self.state.work += 200 * known.len() as u64;
        let mut attempts = Vec::new();
        for (arc, wide, way, endings) in found {
            if attempts.len() < count && self.state.notes.contested.insert((arc, wide)) {
                let attempt = |ending: &Vec<_>| {
                    self.attempt_with(Matter::Member, arc.0, &way, (wide, ending))
                };
                attempts.extend(endings.iter().filter_map(attempt));
            }
        }
        attempts
    }

    /// A state that was split off still leads, by the edges that it took over, to where a member got
    /// stuck. Tries the rest of that member after each of them.
    pub(super) fn follow_splits(&mut self) -> Result<()> {
        for _ in 0..MOST_SPLITS {
            let Some(Split { state, stuck }) = self.state.notes.splits.pop() else {
                break;
            };
            let automaton = &self.state.automaton;
            let way = |edge: Edge| {
                Some(
                    [
                        automaton.plainest(edge.label),
                        automaton.path(edge.to, stuck.0)?,
                    ]
                    .concat(),
                )
            };
            let exits = automaton
                .exits(state)
                .filter(|_| automaton.live().contains(&state));
            let mut noes = 0;
            for way in exits.filter_map(way).sorted_by_key(Vec::len) {
                if noes < TRIES && self.can_judge() {
                    noes +=
                        usize::from(self.try_ending(state, &way, (None, &stuck.1))? == Some(false));
                }
            }
        }
        self.state.notes.splits.clear();
        Ok(())
    }

    /// New edges were expected to lead to a goal. If they lead elsewhere, tries what only the goal has.
    pub(super) fn follow_goal(
        &mut self,
        from: StateId,
        way: &[Symbol],
        goal: StateId,
    ) -> Result<()> {
        for _ in 0..TRIES {
            let automaton = &self.state.automaton;
            let reached = automaton
                .read([from], way)
                .pop()
                .filter(|_| automaton[from].module == automaton[goal].module);
            let Some(ending) = reached.and_then(|(_, reached)| automaton.difference(goal, reached))
            else {
                break;
            };
            if self.try_ending(from, way, (Some(goal), &ending))? != Some(true) {
                break;
            }
        }
        Ok(())
    }

    /// Takes in an ending after a way if it fits. Returns whether it does, unless that was plain.
    fn try_ending(
        &mut self,
        from: StateId,
        way: &[Symbol],
        (goal, ending): (Option<StateId>, &[Symbol]),
    ) -> Result<Option<bool>> {
        let Some(attempt) =
            self.attempt_with(Matter::Member, from, way, (goal.unwrap_or(from), ending))
        else {
            return Ok(None);
        };
        let fits = self.is_member(attempt.trial.clone())?
            && self.take_member(
                from,
                &attempt.symbols,
                goal.map(|_| attempt.goal),
                &attempt.trial.sentence,
            )?;
        Ok(Some(fits))
    }
}
