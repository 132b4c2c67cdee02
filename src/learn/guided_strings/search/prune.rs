//! Keeping the automaton small, without changing the texts that it accepts.

use itertools::Itertools;

use super::{Search, State};
use crate::learn::guided_strings::automaton::{Arc, Edge, Label};
use crate::model::Result;

/// How many random sentences through an edge must be accepted without it.
const CHECKS: usize = 24;

impl State {
    /// Merges the states that behave alike. Until the samples are all in, they must be entered alike too.
    pub(super) fn tidy(&mut self) {
        self.automaton.drop_narrower_edges();
        self.automaton
            .merge_alike(!self.is_exploring, |arc| self.notes.cut.contains(&arc));
        let moved = self.automaton.resettle();
        self.notes
            .outcomes
            .retain(|opening, _| !moved.contains(&opening.state));
        let states = self.automaton.live().len() as u64;
        self.work += states * (100 + states);
    }

    /// Whether other edges might read the text of this one: letters that of a keyword, or a plain
    /// mark that of a bracket.
    fn may_be_needless(&self, (from, edge): Arc) -> bool {
        let (alphabet, first) = (&self.alphabet, edge.label.first());
        let units = alphabet.spell(&self.automaton.plainest(edge.label), None);
        let reads = |other: &Edge| {
            let token = alphabet.written(other.label.first());
            *other != edge && token.is_none_or(|token| alphabet.matches(token, &units).is_some())
        };
        let is_group = matches!(edge.label, Label::Token(token) if alphabet.text(token).is_none());
        (!is_group || alphabet.is_hex(first))
            && (alphabet.written(first).is_none() || self.automaton[from].edges.iter().any(reads))
    }

    /// Removes an edge if random sentences through it, and the members, are accepted without it.
    fn try_without(&mut self, (from, edge): Arc) {
        let Self {
            automaton,
            alphabet,
            parser,
            notes,
            rng,
            ..
        } = self;
        let (before, after) = (automaton.before(from), automaton.after(from));
        let sentence = |length| {
            [
                &before[..],
                &automaton.wander(from, Some(edge), length, rng),
                after,
            ]
            .concat()
        };
        let sentences = (0..CHECKS).map(sentence).collect_vec();
        automaton.unlink(from, edge);
        let members = notes
            .members
            .iter()
            .filter(|member| member.contains(&edge.label.first()));
        if !sentences
            .iter()
            .chain(members)
            .all(|s| parser.accepts(automaton, alphabet, &alphabet.spell(s, None)))
        {
            automaton.link(from, edge);
        }
    }
}

impl Search<'_, '_> {
    /// Removes the edges whose texts other edges read as well.
    pub(super) fn prune(&mut self) -> Result<()> {
        let doubtful = self
            .state
            .automaton
            .arcs()
            .filter(|&arc| self.state.may_be_needless(arc));
        for arc in doubtful.collect_vec() {
            self.teacher.control().check()?;
            if !self.state.is_spent() && self.state.automaton.exits(arc.0).contains(&arc.1) {
                self.state.try_without(arc);
            }
        }
        Ok(())
    }
}
