//! Looking for places that take more than the word which they call.
//!
//! The digits after a decimal point may begin with `0`, though those before it may not. What a word
//! lacks at its own place is therefore tried once after each symbol that it follows elsewhere.

use itertools::Itertools;

use super::{Attempt, Matter};
use crate::learn::guided_strings::alphabet::Sentence;
use crate::learn::guided_strings::automaton::{Arc, Label, StateId};
use crate::learn::guided_strings::search::notes::{Opening, Outcome};
use crate::learn::guided_strings::search::{Search, State};

/// At how many states of a word it is lengthened.
const MOST_STATES: usize = 3;

impl Search<'_, '_> {
    /// Up to `count` questions about such places.
    pub(super) fn caller_attempts(&mut self, count: usize) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for (arc @ (from, edge), module) in self.state.word_calls() {
            for (label, word) in self.state.longer_words(module) {
                let opening = Opening::after(arc, Some(label));
                if attempts.len() < count && !self.state.notes.outcomes.contains_key(&opening) {
                    self.state.notes.outcomes.insert(opening, Outcome::Moot);
                    let ending = self.state.automaton.ending(edge.to).to_vec();
                    let way = edge.label.enclose(&word);
                    attempts.extend(self.attempt_with(
                        Matter::Opening(opening),
                        from,
                        &way,
                        (edge.to, &ending),
                    ));
                }
            }
        }
        attempts
    }
}

impl State {
    /// One call of each word after each symbol. Where several things may stand, the word is taken
    /// to be the operand that it is elsewhere.
    fn word_calls(&self) -> Vec<(Arc, StateId)> {
        let (automaton, alphabet) = (&self.automaton, &self.alphabet);
        let setting = |&(from, edge): &Arc| {
            let solid = automaton
                .exits(from)
                .filter(|other| !alphabet.is_blank(other.label.first()));
            let mut arrivals = automaton
                .lineage(from)
                .filter_map(|state| automaton[state].arrival());
            (
                edge.label,
                (solid.count() == 1).then(|| arrivals.find(|&last| !alphabet.is_blank(last))),
            )
        };
        let calls = automaton
            .arcs()
            .filter(|(_, edge)| alphabet.is_word(edge.label.first()));
        calls
            .unique_by(setting)
            .filter_map(|arc| Some((arc, arc.1.label.callee()?)))
            .collect()
    }

    /// Words that a module lacks, each with the letter or digit that is new in it.
    fn longer_words(&mut self, module: StateId) -> Vec<(Label, Sentence)> {
        let inside = self.automaton.spread(module, |state| {
            self.automaton.exits(state).map(|edge| edge.to)
        });
        let (start, mut words) = (self.automaton.before(module).len(), Vec::new());
        for state in inside.into_iter().skip(1).take(MOST_STATES) {
            for hint in self.hints(state).into_iter().chain(self.digit_hints(state)) {
                let automaton = &self.automaton;
                let is_new = |&label: &Label| {
                    self.alphabet.is_plain(label.first()) && automaton[state].next(label).is_none()
                };
                let word = |label: Label| {
                    [
                        &automaton.before(state)[start..],
                        &[label.first()],
                        automaton.ending(hint.goal),
                    ]
                    .concat()
                };
                words.extend(hint.way.filter(is_new).map(|label| (label, word(label))));
            }
        }
        words
    }
}
