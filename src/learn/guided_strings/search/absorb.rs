//! Taking in a member that the automaton does not accept.
//!
//! The member is followed for as long as the rest of it fits at the states reached. Its next token
//! or bracketed phrase then gets an edge: to a state that passes a few questions, or to a new one.

use std::cmp::Reverse;

use itertools::Itertools;

use super::landing::Goal;
use super::notes::Split;
use super::questions::Purpose;
use super::{Search, State};
use crate::learn::guided_strings::alphabet::{Bracket, Sentence, Symbol, step_length, steps};
use crate::learn::guided_strings::automaton::{Edge, Label, StateId};
use crate::model::Result;

/// How many modules are tried for a bracket before it gets its own.
const MOST_CALLEES: usize = 4;
/// How often one state may be found wrong to call one module.
const MOST_CUTS: usize = 3;
/// How many awkward phrases a module is tested with.
const MOST_AWKWARD: usize = 4;
/// How many random phrases the most varied is chosen from, and for how many symbols they are random.
const RANDOM: (usize, usize) = (6, 8);
/// A phrase of more steps than this may be a whole sentence.
const SHORT: usize = 4;

/// A token or a bracketed phrase that needs an edge.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Where the edge starts.
    pub from: StateId,
    /// What it must read.
    pub symbols: &'a [Symbol],
    /// What must be accepted after it.
    pub rest: &'a [Symbol],
}

impl<'a> Step<'a> {
    /// What stands between the brackets.
    fn phrase(self) -> &'a [Symbol] {
        &self.symbols[1..self.symbols.len() - 1]
    }
}

impl Search<'_, '_> {
    /// Makes the automaton accept these symbols from a state, at whose place they are known to fit.
    pub(super) fn absorb(
        &mut self,
        mut from: StateId,
        mut symbols: &[Symbol],
        goal: Option<Goal>,
    ) -> Result<()> {
        while !self.state.automaton.accepts(from, symbols) {
            self.teacher.control().check()?;
            let run = self.state.automaton.longest_run(from, symbols);
            let stops = run
                .iter()
                .map(|stop| (stop.0, &symbols[stop.1..]))
                .collect_vec();
            let last = self.last_fitting(&stops)?;
            (from, symbols) = stops[last];
            let (read, rest) = symbols.split_at(step_length(symbols));
            let (step, taken) = (
                Step {
                    from,
                    symbols: read,
                    rest,
                },
                run.get(last + 1).and_then(|stop| stop.2),
            );
            let label = match read.first() {
                Some(&Symbol::Token(token)) => Label::Token(token),
                Some(Symbol::Open(_)) if taken.is_none() && self.widen_callee(step)? => continue,
                Some(&Symbol::Open(bracket)) => Label::Call(bracket, self.callee(step, bracket)?),
                _ => {
                    self.state.automaton.set_final(from, true);
                    break;
                }
            };
            // What an unaided search adds must be easy to take back, so it replaces nothing.
            let narrow = taken
                .filter(|edge| edge.label == label && self.can_judge())
                .map(|edge| edge.to);
            let (states, stuck) = (self.state.automaton.len(), stops[stops.len() - 1]);
            (from, symbols) = (self.land(step, label, narrow, goal)?, rest);
            if narrow.is_some() && from.index() >= states {
                let (state, stuck) = (from, (stuck.0, stuck.1.to_vec()));
                self.state.notes.splits.push(Split { state, stuck });
            }
        }
        Ok(())
    }

    /// The index of a state at which its symbols fit, though they do not at the next. They fit at
    /// the first, and most often at the last.
    fn last_fitting(&mut self, stops: &[(StateId, &[Symbol])]) -> Result<usize> {
        let (mut fits, mut fails, mut stride) = (0, stops.len(), 1);
        while fails - fits > 1 {
            let at = fails.saturating_sub(stride).max(fits.midpoint(fails));
            if self.fits(stops[at].0, stops[at].1, Purpose::Simplify)? {
                fits = at;
            } else {
                (fails, stride) = (at, stops.len() - at);
            }
        }
        Ok(fits)
    }

    /// Adds a phrase to a module that is called here already, if it belongs there.
    fn widen_callee(&mut self, step: Step) -> Result<bool> {
        let phrase = step.phrase();
        for (callee, _) in self.state.own_calls(step) {
            // A whole sentence is not learned again in a module of other things.
            let is_sentence = callee != StateId::START
                && steps(phrase).count() > SHORT
                && !self.state.alphabet.is_lexical(step.symbols[0])
                && !self.state.gets_into(callee, phrase)
                && self.state.begins(StateId::START, phrase)
                && self.fits(StateId::START, phrase, Purpose::Simplify)?;
            if !is_sentence && self.fits(callee, phrase, Purpose::Simplify)? {
                self.absorb(callee, phrase, None)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A module that accepts the phrase of a step, and only such phrases as fit in its place.
    fn callee(&mut self, step: Step, bracket: Bracket) -> Result<StateId> {
        let (phrase, own) = (step.phrase(), self.state.own_calls(step));
        for (module, accepts) in self.state.callees(step) {
            if (accepts || self.fits(module, phrase, Purpose::Simplify)?)
                && self.may_call(step, module, own.iter().any(|call| call.0 == module))?
            {
                self.absorb(module, phrase, None)?;
                return Ok(module);
            }
        }
        // If the place takes more than the module that it called, that module is a good start.
        let automaton = &self.state.automaton;
        let is_outgrown = |&(old, to): &(StateId, StateId)| {
            !automaton.accepts(old, phrase) && automaton.accepts(to, step.rest)
        };
        let outgrown = own
            .into_iter()
            .find(is_outgrown)
            .filter(|_| self.can_judge());
        let module = self.state.automaton.add_module(
            step.from,
            bracket,
            step.rest,
            outgrown.map(|call| call.0),
        );
        self.absorb(module, phrase, None)?;
        Ok(module)
    }

    /// Whether the phrases of a module seem to fit where that of a step stands.
    fn may_call(&mut self, step: Step, module: StateId, is_called: bool) -> Result<bool> {
        let mut phrases = self.awkward_phrases(module);
        let State { automaton, rng, .. } = &mut *self.state;
        if automaton.can_finish(module) && is_called {
            // The rest did not fit after this call, which may be the fault of its plainest phrase.
            phrases.insert(0, automaton.ending(module).to_vec());
        } else if automaton.can_finish(module) {
            let random = (0..RANDOM.0).map(|_| automaton.wander(module, None, RANDOM.1, rng));
            let varied =
                random.max_by_key(|phrase| (phrase.iter().unique().count(), Reverse(phrase.len())));
            let own = step.phrase();
            phrases.extend(varied.filter(|new| {
                !new.iter().dedup().eq(own.iter().dedup()) || new.len() > 1 && own.len() == 1
            }));
        }
        let (open, close) = (&step.symbols[..1], &step.symbols[step.symbols.len() - 1..]);
        for phrase in phrases {
            let symbols = [open, &phrase, close, step.rest].concat();
            if self.is_member(self.trial(
                step.from,
                &symbols,
                1..1 + phrase.len(),
                Purpose::Join,
            ))? {
                continue;
            } else if !self.can_judge() {
                return Ok(false);
            }
            // The module itself may be wrong about the phrase.
            if self.fits(module, &phrase, Purpose::Simplify)? {
                self.state.notes.awkward.insert(phrase);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The latest phrases of a module that have proved wrong somewhere.
    pub(super) fn awkward_phrases(&self, module: StateId) -> Vec<Sentence> {
        let phrases = self.state.notes.awkward.iter().rev();
        let own = phrases.filter(|phrase| self.state.automaton.accepts(module, phrase));
        own.take(MOST_AWKWARD).cloned().collect()
    }
}

impl State {
    /// The modules that a state calls with the bracket of a step, each with where the call leads.
    fn own_calls(&self, step: Step) -> Vec<(StateId, StateId)> {
        let edges = self.automaton[step.from].edges.iter();
        let alike = edges.filter(|edge| edge.label.first() == step.symbols[0]);
        alike
            .filter_map(|&Edge { label, to }| Some((label.callee()?, to)))
            .collect()
    }

    /// Whether a module can read more of a phrase than its white space.
    fn gets_into(&self, module: StateId, phrase: &[Symbol]) -> bool {
        let read = self
            .automaton
            .longest_run(module, phrase)
            .pop()
            .map_or(0, |stop| stop.1);
        phrase[..read]
            .iter()
            .any(|&symbol| !self.alphabet.is_blank(symbol))
    }

    /// Whether a module may begin with the first symbol of a phrase that is not white space.
    fn begins(&self, module: StateId, phrase: &[Symbol]) -> bool {
        let first = phrase
            .iter()
            .find(|&&symbol| !self.alphabet.is_blank(symbol));
        self.automaton
            .exits(module)
            .any(|edge| Some(&edge.label.first()) == first)
    }

    /// The likeliest modules for the phrase of a step, and whether each accepts it already.
    fn callees(&self, step: Step) -> Vec<(StateId, bool)> {
        let (automaton, own, open) = (&self.automaton, self.own_calls(step), step.symbols[0]);
        let labels = automaton
            .ids()
            .flat_map(|state| &automaton[state].edges)
            .map(|edge| edge.label);
        let alike = labels
            .filter(|label| label.first() == open)
            .filter_map(Label::callee)
            .unique()
            .collect_vec();
        let sizes = automaton
            .live()
            .iter()
            .counts_by(|&state| automaton[state].module);
        let rank = |module: StateId| {
            let (accepts, begins) = (
                automaton.accepts(module, step.phrase()),
                self.begins(module, step.phrase()),
            );
            let (is_own, is_alike) = (
                own.iter().any(|call| call.0 == module),
                alike.contains(&module),
            );
            let rank = (accepts, begins, is_own, is_alike, sizes.get(&module));
            (accepts || sizes.contains_key(&module) && (begins || is_alike)).then_some((
                Reverse(rank),
                module,
                accepts,
            ))
        };
        let modules = alike
            .iter()
            .copied()
            .chain((!self.alphabet.is_lexical(open)).then_some(StateId::START));
        // A call that was wrong whatever it led to is wrong in itself.
        let cuts = self.notes.cut.iter().filter(|arc| arc.0 == step.from);
        let cuts = cuts.filter_map(|arc| arc.1.label.callee()).counts();
        let is_open = |module: &StateId| cuts.get(module).is_none_or(|&count| count < MOST_CUTS);
        let ranked = modules
            .unique()
            .filter(is_open)
            .filter_map(rank)
            .k_smallest(MOST_CALLEES);
        ranked
            .map(|(_, module, accepts)| (module, accepts))
            .collect()
    }
}
