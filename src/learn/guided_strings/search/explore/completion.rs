//! The question for a way that one state has and another lacks.
//!
//! It follows the donor's edges just until they rejoin what both states can read, and then ends as
//! the other state would.

use itertools::Itertools;

use super::{Attempt, Matter, Prospect};
use crate::learn::guided_strings::alphabet::{Kind, Sentence, Symbol};
use crate::learn::guided_strings::automaton::{Edge, Label, StateId};
use crate::learn::guided_strings::search::landing::Goal;
use crate::learn::guided_strings::search::notes::{Opening, Outcome};
use crate::learn::guided_strings::search::questions::Purpose;
use crate::learn::guided_strings::search::{Search, State};

/// How many donors are looked at for one question.
const MOST_DONORS: usize = 3;
/// How many pairs of states are compared, and how many of the donor's states are searched.
const MOST_PAIRS: usize = 16;
const MOST_DETOURS: usize = 48;

// What makes a completion less likely to fit. Each new symbol is one more thing that may not.
const STEP: usize = 3;
const LESSER_DONOR: usize = 2;
const HINTED: usize = 2;
const DONORS_ENDING: usize = 6;
const STRANGE_PAIR: usize = 3;

/// What follows a way: some new symbols, then the shortest ending of a state.
struct Completion {
    cost: usize,
    detour: Sentence,
    goal: StateId,
}

/// Two states that a donor and the other state lead to by the same symbols, and by how many.
type Parallel = (StateId, StateId, usize);

/// The search for the cheapest completion.
struct Completer<'a> {
    state: &'a State,
    /// The sentence up to and with the way.
    before: Sentence,
    after: &'a [Symbol],
    best: Option<Completion>,
}

impl Search<'_, '_> {
    /// The question for a prospect, unless its text is accepted as it is.
    pub(super) fn attempt(&mut self, prospect: &Prospect) -> Option<Attempt> {
        let (opening, from) = (prospect.opening, prospect.opening.state);
        let outcome = self
            .state
            .notes
            .outcomes
            .entry(opening)
            .or_insert(Outcome::Moot);
        let is_retry = *outcome == Outcome::Doubted;
        if is_retry {
            *outcome = Outcome::Refused;
        }
        let lead = opening
            .via
            .map_or(Vec::new(), |edge| self.state.automaton.plainest(edge.label));
        let (goal, tries) = match opening.way {
            Some(label) => self.state.tries(prospect, label, &lead, is_retry)?,
            None => (opening.place(), vec![Default::default()]),
        };
        tries.into_iter().find_map(|(way, ending)| {
            let symbols = [&lead[..], &way, &ending].concat();
            let trial = self.trial(
                from,
                &symbols,
                lead.len()..lead.len() + way.len(),
                Purpose::Explore,
            );
            let goal = Goal {
                state: goal,
                left: ending.len(),
            };
            let matter = Matter::Opening(opening);
            (!self.state.covers(&trial.sentence)).then_some(Attempt {
                matter,
                from,
                symbols,
                goal,
                trial,
            })
        })
    }
}

impl State {
    /// The state that a label is expected to lead on to; and ways there, each with an ending.
    fn tries(
        &mut self,
        prospect: &Prospect,
        label: Label,
        lead: &[Symbol],
        is_retry: bool,
    ) -> Option<(StateId, Vec<(Sentence, Sentence)>)> {
        let place = prospect.opening.place();
        if self.ends_lexeme(place, label) {
            return None;
        }
        let Completion { detour, goal, .. } = self.completion(prospect, label, lead, is_retry)?;
        let (automaton, mut steps) = (&self.automaton, vec![self.automaton.plainest(label)]);
        // A state that has the bracket already needs a phrase that its own module lacks, or else an
        // ending that cannot follow that module.
        let own = automaton
            .exits(place)
            .filter(|edge| edge.label.first() == label.first());
        let phrases = own
            .clone()
            .filter_map(|edge| automaton.difference(label.callee()?, edge.label.callee()?));
        steps.extend(
            phrases
                .sorted_by_key(Vec::len)
                .map(|phrase| label.enclose(&phrase)),
        );
        let ending = automaton.ending(goal);
        let mut tries = steps
            .iter()
            .map(|step| ([&step[..], &detour].concat(), ending.to_vec()))
            .collect_vec();
        let richer = own
            .filter(|_| detour.is_empty())
            .find_map(|edge| automaton.difference(goal, edge.to));
        tries.extend(richer.map(|ending| (steps[0].clone(), ending)));
        Some((goal, tries))
    }

    /// Whether a label would end the text that a state is in, and so be taken for what follows it.
    fn ends_lexeme(&self, state: StateId, label: Label) -> bool {
        let text = |symbol| self.alphabet.text(self.alphabet.written(symbol)?);
        let is_escaped = self.automaton[state].arrival().and_then(text) == Some("\\");
        match self.lexeme(state).and_then(|open| self.alphabet.kind(open)) {
            Some(Kind::Quoted(quote)) => label == Label::Token(quote) && !is_escaped,
            Some(Kind::Text) => matches!(text(label.first()), Some("\n" | "\r")),
            _ => false,
        }
    }

    /// The likeliest way to end a sentence after a label. A second try prefers the donor's own.
    fn completion(
        &mut self,
        prospect: &Prospect,
        label: Label,
        lead: &[Symbol],
        is_retry: bool,
    ) -> Option<Completion> {
        let (
            Opening {
                state: from, way, ..
            },
            place,
        ) = (prospect.opening, prospect.opening.place());
        let mut hints = self.hints(place);
        if prospect.donors.is_empty() {
            hints.extend(self.digit_hints(place));
        }
        self.work += 1_000;
        let automaton = &self.automaton;
        let mut completer = Completer {
            state: self,
            before: [&automaton.before(from), lead, &automaton.plainest(label)].concat(),
            after: automaton.after(from),
            best: None,
        };
        if let Some(hint) = hints.into_iter().find(|hint| hint.way == way) {
            // Hexadecimal digits are counted, and one too many would pass for the text after them.
            let mut exits = automaton.exits(place);
            let is_counted = exits.any(|edge| self.alphabet.is_hex(edge.label.first()));
            completer.offer(if is_counted { 0 } else { HINTED }, hint.tail, hint.goal);
        }
        for (rank, &donor) in prospect.donors.iter().take(MOST_DONORS).enumerate() {
            let parallels = self.parallels(donor, place);
            for edge in automaton.exits(donor).filter(|edge| edge.label == label) {
                completer.rejoin(edge.to, &parallels, rank * LESSER_DONOR);
                if automaton[donor].module == automaton[place].module || completer.best.is_none() {
                    let cost = if is_retry {
                        0
                    } else {
                        DONORS_ENDING + automaton.ending(edge.to).len()
                    };
                    completer.offer(rank + cost, Vec::new(), edge.to);
                }
            }
        }
        completer.best
    }

    fn parallels(&self, donor: StateId, own: StateId) -> Vec<Parallel> {
        let (automaton, mut pairs, mut done) = (&self.automaton, vec![(donor, own, 0)], 0);
        while let Some(&(donor, own, depth)) = pairs.get(done).filter(|_| pairs.len() < MOST_PAIRS)
        {
            for edge in automaton.exits(donor).filter(|_| donor != own) {
                let other = automaton.counterpart(own, edge).map(|other| other.to);
                if let Some(other) = other.filter(|&other| automaton.can_finish(other))
                    && pairs
                        .iter()
                        .all(|pair| (pair.0, pair.1) != (edge.to, other))
                {
                    pairs.push((edge.to, other, depth + 1));
                }
            }
            done += 1;
        }
        pairs
    }
}

impl Completer<'_> {
    fn would_take(&self, cost: usize) -> bool {
        self.best.as_ref().is_none_or(|best| cost < best.cost)
    }

    /// Keeps a completion if it is the cheapest so far, and is not known to fail.
    fn offer(&mut self, cost: usize, detour: Sentence, goal: StateId) {
        let sentence = || {
            [
                &self.before,
                &detour,
                self.state.automaton.ending(goal),
                self.after,
            ]
            .concat()
        };
        if self.would_take(cost) && self.state.facts.get(&sentence()) != Some(false) {
            self.best = Some(Completion { cost, detour, goal });
        }
    }

    /// Follows edges from a state of the donor's until one is like the first of some parallel.
    fn rejoin(&mut self, from: StateId, parallels: &[Parallel], base: usize) {
        let automaton = &self.state.automaton;
        let (mut detours, mut done) = (vec![(from, Sentence::new(), base)], 0);
        while let Some((state, detour, cost)) = detours.get(done).cloned()
            && done < MOST_DETOURS
            && self.would_take(cost)
        {
            for &(like, goal, depth) in parallels {
                let cost = cost + depth + usize::from(like != state);
                if self.would_take(cost)
                    && (like == state || automaton.accepts(state, automaton.ending(like)))
                {
                    self.join(cost, &detour, state, goal);
                }
            }
            for edge in automaton.exits(state) {
                if detours.iter().all(|known| known.0 != edge.to) {
                    detours.push((
                        edge.to,
                        [&detour[..], &automaton.plainest(edge.label)].concat(),
                        cost + STEP,
                    ));
                }
            }
            done += 1;
        }
    }

    /// Offers an ending of the goal. It begins with a step that the donor's state can take too, if
    /// there is one.
    fn join(&mut self, cost: usize, detour: &[Symbol], donors: StateId, goal: StateId) {
        let automaton = &self.state.automaton;
        let first = automaton.ending(goal).first().copied();
        let is_shared = first.map_or(automaton[donors].is_final, |first| {
            automaton
                .exits(donors)
                .any(|edge| edge.label.first() == first)
        });
        if is_shared {
            return self.offer(cost, detour.to_vec(), goal);
        }
        // A loop that both have, such as a space, brings neither nearer to the other.
        let shared = automaton.exits(goal).filter(|&edge| {
            automaton
                .counterpart(donors, edge)
                .is_some_and(|like| like.to != donors || edge.to != goal)
        });
        if let Some(Edge { label, to }) = shared.min_by_key(|edge| automaton.ending(edge.to).len())
        {
            return self.offer(cost + 1, [detour, &automaton.plainest(label)].concat(), to);
        }
        let junction = (
            detour.last().or(self.before.last()).copied(),
            self.state.next_symbol(goal, first),
        );
        let noes = self.state.facts.strangeness(junction);
        self.offer(
            cost + 1 + noes.map_or(0, |noes| STRANGE_PAIR * (1 + noes.min(3))),
            detour.to_vec(),
            goal,
        );
    }
}
