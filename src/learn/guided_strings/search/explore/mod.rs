//! Looking for members that no sample shows.
//!
//! Each stage finds its own kind of gap, the commonest kind first. Whatever is learned sends the
//! search back to the first stage.

mod callers;
mod completion;
mod edges;
mod hints;
mod merge;
mod rivals;
mod strays;
mod votes;

use itertools::Itertools;

pub use hints::Hints;

use super::landing::Goal;
use super::notes::{Opening, Outcome};
use super::questions::Trial;
use super::{Search, State};
use crate::learn::guided_strings::alphabet::{Kind, Sentence, Symbol};
use crate::learn::guided_strings::automaton::{Arc, Edge, Label, StateId};
use crate::model::Result;

/// How many questions go to the oracle together, at least.
const BATCH: usize = 8;
/// How many batches are put to the vote before the automaton is tidied again.
const BURST: usize = 6;
/// The least odds that are worth a question, at a state and after an edge: of a person, then of a program.
const LEAST_ODDS: [[f32; 2]; 2] = [[1., 3.], [0.03, 0.5]];
/// A member that needs this many new states may be a phrase nested in itself.
const LONG_DETOUR: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    WiderRivals,
    Votes,
    AllRivals,
    Edges,
    Strays,
    Callers,
}

const STAGES: [Stage; 6] = [
    Stage::WiderRivals,
    Stage::Votes,
    Stage::AllRivals,
    Stage::Edges,
    Stage::Strays,
    Stage::Callers,
];

/// An opening that is worth a question.
struct Prospect {
    odds: f32,
    opening: Opening,
    /// States that have the way, the most alike first.
    donors: Vec<StateId>,
}

/// What a question is to settle.
#[derive(Clone, Copy)]
enum Matter {
    Opening(Opening),
    /// Whether an edge could lead to the goal instead.
    Rival(Arc),
    /// Nothing but itself.
    Member,
}

/// A question that may find a member.
struct Attempt {
    matter: Matter,
    from: StateId,
    symbols: Sentence,
    goal: Goal,
    trial: Trial,
}

impl Search<'_, '_> {
    /// Asks about words and text alone. Until they are known, what belongs within them would be
    /// taken for rules around them.
    pub(super) fn explore_lexemes(&mut self) -> Result<()> {
        while self.can_judge() && self.state.alphabet.is_text() {
            self.state.tidy();
            let mut prospects = self.state.prospects(LEAST_ODDS[1][0]);
            prospects.retain(|prospect| self.state.lexeme(prospect.opening.state).is_some());
            let Some(attempts) = self.likeliest(prospects, BATCH) else {
                break;
            };
            self.try_all(attempts)?;
        }
        Ok(())
    }

    /// Asks about whatever is likely enough, until nothing is.
    pub(super) fn explore(&mut self) -> Result<()> {
        let mut next = 0;
        while let Some(&stage) = STAGES.get(next).filter(|_| self.can_judge()) {
            self.state.tidy();
            let (members, mut is_idle) = (self.state.notes.members.len(), true);
            if next == 0 {
                self.consolidate()?;
            }
            for _ in 0..if stage == Stage::Votes { BURST } else { 1 } {
                let Some(attempts) = self.attempts(stage) else {
                    break;
                };
                is_idle = false;
                self.try_all(attempts)?;
            }
            if is_idle {
                next += 1;
            } else if self.state.notes.members.len() > members {
                next = 0;
            }
        }
        Ok(())
    }

    /// Questions are made of the automaton's own sentences, so it must be right before they are.
    fn consolidate(&mut self) -> Result<()> {
        self.honour_noes()?;
        self.follow_splits()?;
        if self.are_questions_cheap() {
            self.audit(false)?;
        }
        while self.can_judge() && (self.merge_modules()? || self.merge_states()?) {
            self.state.tidy();
        }
        Ok(())
    }

    /// The next questions of a stage, unless it has nothing left to try.
    fn attempts(&mut self, stage: Stage) -> Option<Vec<Attempt>> {
        let count = BATCH.max(self.state.automaton.live().len() / BATCH);
        let least = LEAST_ODDS[usize::from(self.are_questions_cheap())];
        let attempts = match stage {
            Stage::Votes | Stage::Edges => {
                let prospects = match stage {
                    Stage::Votes => self.state.prospects(least[0]),
                    _ => self.state.prospects_after_edges(least[1]),
                };
                return self.likeliest(prospects, count);
            }
            Stage::WiderRivals => self.rival_attempts(false, count),
            Stage::AllRivals => self.rival_attempts(true, count),
            Stage::Strays => self.stray_attempts(count),
            Stage::Callers => self.caller_attempts(count),
        };
        (!attempts.is_empty()).then_some(attempts)
    }

    fn likeliest(&mut self, mut prospects: Vec<Prospect>, count: usize) -> Option<Vec<Attempt>> {
        prospects.sort_by(|a, b| b.odds.total_cmp(&a.odds));
        // One answer often settles the same way at other states.
        let batch = prospects.iter().unique_by(|p| p.opening.way).take(count);
        let attempts = batch.filter_map(|p| self.attempt(p)).collect();
        (!prospects.is_empty()).then_some(attempts)
    }

    /// Asks, and takes in each that is a member.
    fn try_all(&mut self, attempts: Vec<Attempt>) -> Result<()> {
        let trials = attempts.iter().map(|a| a.trial.clone()).collect_vec();
        let (answers, nests) = (self.ask(&trials)?, self.state.nests);
        for (attempt, answer) in attempts.into_iter().zip(&answers) {
            match (answer, attempt.matter) {
                _ if self.state.nests > nests => break,
                (Some(true), _) => self.take_in(attempt)?,
                (Some(false), Matter::Opening(opening)) => {
                    self.state.notes.outcomes.insert(opening, Outcome::Refused);
                }
                _ => {}
            }
        }
        if answers.contains(&Some(true)) {
            self.show()?;
        }
        Ok(())
    }

    fn take_in(&mut self, attempt: Attempt) -> Result<()> {
        let Attempt {
            matter,
            from,
            symbols,
            goal,
            trial,
        } = attempt;
        let states = self.state.automaton.len();
        if let Matter::Rival(arc) = matter {
            self.promote(arc, goal.state)?;
        }
        if !self.take_member(from, &symbols, Some(goal), &trial.sentence)? {
            return Ok(());
        }
        if let Matter::Opening(opening) = matter {
            self.state.notes.outcomes.insert(opening, Outcome::Moot);
            if let Some(label) = opening.way {
                self.follow_goal(from, &symbols[..symbols.len() - goal.left], goal.state)?;
                if opening.via.is_none() {
                    self.state.adopt_bundle(from, label);
                }
            }
        }
        if self.state.automaton.len() >= states + LONG_DETOUR {
            self.find_nest(&[trial.sentence])?;
        }
        Ok(())
    }

    /// Takes in a member that goes on from a state with these symbols, unless it is one by accident.
    fn take_member(
        &mut self,
        from: StateId,
        symbols: &[Symbol],
        goal: Option<Goal>,
        member: &[Symbol],
    ) -> Result<bool> {
        if !self.state.covers(member) {
            if self.state.is_swallowed(from, symbols) {
                return Ok(false);
            }
            self.absorb(from, symbols, goal)?;
        }
        self.state.keep(member.to_vec());
        Ok(true)
    }
}

impl State {
    /// Whether the first new thing in some symbols stands where free text would take it, whatever
    /// it is. A yes then says nothing about rules.
    fn is_swallowed(&self, from: StateId, symbols: &[Symbol]) -> bool {
        let (automaton, alphabet) = (&self.automaton, &self.alphabet);
        let is_text = |symbol: Symbol| alphabet.kind(symbol) == Some(Kind::Text);
        let run = automaton.longest_run(from, symbols);
        let (state, at, _) = run[run.len() - 1];
        let is_beside = |state: StateId| {
            let mut edges = automaton[state].edges.iter();
            automaton[state].arrival().is_some_and(is_text)
                || edges.any(|e| is_text(e.label.first()))
        };
        let is_usual = |next: Symbol| {
            let mut arcs = automaton.arcs();
            arcs.any(|(other, edge)| edge.label.first() == next && is_beside(other))
        };
        let next = symbols
            .get(at)
            .copied()
            .filter(|&next| !alphabet.is_blank(next));
        self.lexeme(state).is_none() && is_beside(state) && next.is_some_and(|next| !is_usual(next))
    }

    /// If two tokens of a bundle lead from a state to the same place, so do the rest.
    fn adopt_bundle(&mut self, state: StateId, label: Label) {
        let bundles = self.bundles(Some(state));
        let Some(bundle) = bundles.iter().find(|bundle| bundle.contains(&label)) else {
            return;
        };
        let targets = bundle
            .iter()
            .filter_map(|&label| self.automaton[state].next(label));
        let is_refused = |&label: &Label| self.notes.is_refused(Opening::at(state, Some(label)));
        let to = targets.clone().all_equal_value().ok();
        if let Some(to) = to.filter(|_| targets.count() > 1 && !bundle.iter().any(is_refused)) {
            for edge in bundle.iter().map(|&label| Edge { label, to }) {
                if !self.notes.cut.contains(&(state, edge)) {
                    self.automaton.link(state, edge);
                }
            }
        }
    }
}
