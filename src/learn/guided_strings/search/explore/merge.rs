//! Joining states, and modules, that were made twice for one kind of place.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::learn::guided_strings::automaton::{Edge, Label, StateId};
use crate::learn::guided_strings::search::notes::Opening;
use crate::learn::guided_strings::search::questions::Purpose;
use crate::learn::guided_strings::search::{Search, State};
use crate::model::Result;

/// How many endings of each state are tried at the other: with given tokens, and in text.
const TESTS: [usize; 2] = [2, 3];
/// How many random endings those are chosen from, and for how many symbols they are random.
const RANDOM: (usize, usize) = (16, 12);
/// The share of the smaller state's ways that two must have in common; and of the larger one's, if
/// they are entered by different symbols.
const SHARED: [f32; 2] = [0.5, 0.7];

type Pair = (StateId, StateId);

impl Search<'_, '_> {
    /// Looks for two modules that stand for the same phrases, and sends all calls to the larger.
    /// Returns false if there are no more to compare.
    pub(super) fn merge_modules(&mut self) -> Result<bool> {
        let (automaton, alphabet) = (&self.state.automaton, &self.state.alphabet);
        let sizes = automaton
            .live()
            .iter()
            .counts_by(|&state| automaton[state].module);
        let modules = sizes
            .keys()
            .copied()
            .sorted_by_key(|&m| (m != StateId::START, Reverse(sizes[&m]), m));
        let is_comparable = |pair @ &(large, small): &Pair| {
            let is_alike = match (automaton[large].arrival(), automaton[small].arrival()) {
                (None, Some(open)) => !alphabet.is_lexical(open),
                (one, other) => one == other,
            };
            is_alike
                && !self.state.notes.compared.contains(pair)
                && automaton
                    .exits(small)
                    .any(|edge| automaton.counterpart(large, edge).is_some())
        };
        let pairs = modules
            .tuple_combinations()
            .filter(is_comparable)
            .collect_vec();
        for &(large, small) in &pairs {
            if self.are_equal(large, small)? {
                self.state.automaton.redirect(|_, edge| match edge.label {
                    Label::Call(bracket, callee) if callee == small => Edge {
                        label: Label::Call(bracket, large),
                        ..edge
                    },
                    _ => edge,
                });
                break;
            }
        }
        if !pairs.is_empty() {
            self.recover()?;
        }
        Ok(!pairs.is_empty())
    }

    /// Looks for states that stand for the same place, and sends all edges to the older. Returns
    /// whether it found any.
    pub(super) fn merge_states(&mut self) -> Result<bool> {
        let automaton = &self.state.automaton;
        let modules = automaton
            .live()
            .iter()
            .copied()
            .sorted()
            .into_group_map_by(|&s| automaton[s].module);
        let pairs = modules
            .into_iter()
            .sorted()
            .flat_map(|(_, states)| states.into_iter().tuple_combinations());
        let pairs = pairs
            .filter(|&pair| self.state.is_comparable(pair))
            .collect_vec();
        self.state.work += 4 * automaton.live().len().pow(2) as u64;
        let (members, mut is_merged) = (self.state.notes.members.len(), false);
        for (old, new) in pairs {
            let live = self.state.automaton.live();
            if live.contains(&old) && live.contains(&new) && self.are_equal(old, new)? {
                let State {
                    automaton, notes, ..
                } = &mut *self.state;
                automaton.redirect(|from, edge| {
                    let moved = Edge { to: old, ..edge };
                    if edge.to == new && !notes.cut.contains(&(from, moved)) {
                        moved
                    } else {
                        edge
                    }
                });
                self.recover()?;
                self.state.tidy();
                is_merged = true;
            }
        }
        if self.state.notes.members.len() > members {
            self.recover()?;
        }
        Ok(is_merged)
    }

    /// Whether each of two states seems to take the endings of the other.
    fn are_equal(&mut self, one: StateId, other: StateId) -> Result<bool> {
        let state = &mut *self.state;
        state.notes.compared.insert((one, other));
        let is_apart = [(one, other), (other, one)]
            .into_iter()
            .any(|(place, donor)| {
                state
                    .misfits(place, &[])
                    .iter()
                    .any(|misfit| state.automaton.accepts(donor, misfit))
            });
        Ok(!is_apart
            && self.can_judge()
            && self.takes_endings(other, one)?
            && self.takes_endings(one, other)?)
    }

    fn takes_endings(&mut self, place: StateId, donor: StateId) -> Result<bool> {
        let State {
            automaton,
            notes,
            alphabet,
            rng,
            ..
        } = &mut *self.state;
        let random = (0..RANDOM.0).map(|_| automaton.wander(donor, None, RANDOM.1, rng));
        let telling = notes
            .telling
            .get(&donor)
            .into_iter()
            .flatten()
            .rev()
            .cloned();
        let endings = automaton
            .difference(donor, place)
            .into_iter()
            .chain(telling)
            .chain(random);
        let endings = endings
            .filter(|ending| automaton.accepts(donor, ending) && !automaton.accepts(place, ending));
        for ending in endings
            .unique()
            .take(TESTS[usize::from(alphabet.is_text())])
            .collect_vec()
        {
            let trial = self.trial(place, &ending, 0..ending.len(), Purpose::Rival);
            if !self.is_member(trial.clone())? || self.state.is_swallowed(place, &ending) {
                return Ok(false);
            }
            self.state.notes.members.insert(trial.sentence);
        }
        Ok(true)
    }
}

impl State {
    /// Whether two states have enough in common to be worth some questions.
    fn is_comparable(&self, (old, new): Pair) -> bool {
        let automaton = &self.automaton;
        let shared = automaton
            .exits(new)
            .filter(|&edge| automaton.counterpart(old, edge).is_some());
        let shared = (shared.count()
            + usize::from(automaton[old].is_final && automaton[new].is_final))
            as f32;
        let sizes = || [old, new].map(|state| automaton.ways(state).count() as f32);
        let refuses = |one, other| {
            automaton
                .ways(other)
                .any(|way| self.notes.is_refused(Opening::at(one, way)))
        };
        let is_entered_alike = automaton[old].arrival() == automaton[new].arrival();
        shared > 0.
            && sizes().iter().any(|size| shared >= SHARED[0] * size)
            && (is_entered_alike || sizes().iter().all(|size| shared >= SHARED[1] * size))
            && !self.notes.compared.contains(&(old, new))
            && !refuses(old, new)
            && !refuses(new, old)
            && (automaton.accepts(old, automaton.ending(new))
                || automaton.accepts(new, automaton.ending(old)))
    }
}
