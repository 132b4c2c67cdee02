//! Asking about sentences, and saying why.

use std::ops::Range;

use itertools::Itertools;

use super::{Search, guess::Runs};
use crate::learn::Question;
use crate::learn::guided_strings::alphabet::{Sentence, Symbol, Unit};
use crate::learn::guided_strings::automaton::StateId;
use crate::model::Result;

/// A sentence to ask about.
#[derive(Clone, Debug)]
pub struct Trial {
    pub sentence: Sentence,
    /// The symbols under test.
    pub span: Range<usize>,
    pub purpose: Purpose,
}

/// Why a sentence is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Simplify,
    Join,
    Rival,
    Nest,
    Explore,
    Audit,
    Blame,
}

impl Purpose {
    fn reason(self) -> &'static str {
        match self {
            Self::Simplify => {
                "The marked piece of a member was put after a beginning that the grammar knows. \
                 A yes lets the piece be learned there, for all beginnings like it. \
                 A no shows that it needs the beginning that it had."
            }
            Self::Join => {
                "The marked piece may be one more way to reach a place that the grammar knows, so \
                 it is followed here by what follows that place. A yes merges the two. \
                 A no gives the piece rules of its own."
            }
            Self::Rival => {
                "The marked piece is tried with an ending that it has in a place like this one. \
                 A yes lets the two places share their endings. A no keeps them apart."
            }
            Self::Nest => {
                "A member may have a phrase within a phrase of the same kind, as marked. \
                 The answer shows whether such phrases nest to any depth, and where they begin."
            }
            Self::Explore => {
                "The marked piece may stand in a place like this one, but the grammar does not \
                 allow it here. A yes lets it stand here too. A no keeps the two places apart."
            }
            Self::Audit => {
                "The grammar derives this, by combining rules in a way that no member has shown. \
                 A yes confirms them. A no makes the learner look for the rule at fault."
            }
            Self::Blame => {
                "The marked piece ends a non-member that the grammar derives. \
                 A no means that the fault is in the piece. A yes means that it came before."
            }
        }
    }
}

impl Search<'_, '_> {
    /// The sentence that goes on from a state's place with these symbols, of which `marked` are tested.
    pub(super) fn trial(
        &self,
        state: StateId,
        symbols: &[Symbol],
        marked: Range<usize>,
        purpose: Purpose,
    ) -> Trial {
        let mut sentence = self.state.automaton.before(state);
        let span = sentence.len() + marked.start..sentence.len() + marked.end;
        sentence.extend(symbols.iter().chain(self.state.automaton.after(state)));
        Trial {
            sentence,
            span,
            purpose,
        }
    }

    /// Whether these symbols can finish the phrase at a state's place.
    pub(super) fn fits(
        &mut self,
        state: StateId,
        symbols: &[Symbol],
        purpose: Purpose,
    ) -> Result<bool> {
        self.is_member(self.trial(state, symbols, 0..symbols.len(), purpose))
    }

    /// With no answer, it depends on how bold the search is at present.
    pub(super) fn is_member(&mut self, trial: Trial) -> Result<bool> {
        let assumed = self.state.assumed.contains(&trial.purpose);
        Ok(self.ask(&[trial])?[0].unwrap_or(assumed))
    }

    /// The answers, known or new.
    pub(super) fn ask(&mut self, trials: &[Trial]) -> Result<Vec<Option<bool>>> {
        let (facts, alphabet) = (&self.state.facts, &self.state.alphabet);
        let open = trials.iter().filter(|t| facts.get(&t.sentence).is_none());
        let spelled = open
            .map(|t| (t, alphabet.spell(&t.sentence, None)))
            .collect_vec();
        self.ask_spelled(&spelled)?;
        let facts = &self.state.facts;
        Ok(trials.iter().map(|t| facts.get(&t.sentence)).collect())
    }

    /// The answers for given spellings. With no one to ask they are guessed, where the samples allow.
    pub(super) fn ask_spelled(
        &mut self,
        trials: &[(&Trial, Vec<Unit>)],
    ) -> Result<Vec<Option<bool>>> {
        let answers = if self.can_ask() {
            if self.state.is_unseen {
                self.show()?;
            }
            let questions = trials.iter().map(|(t, units)| self.question(t, units));
            let questions = questions.collect_vec();
            self.state.asked += questions.len();
            self.record.ask(self.teacher, &questions)?
        } else {
            self.teacher.control().check()?;
            trials.iter().map(|(_, units)| self.guess(units)).collect()
        };
        for ((trial, units), &answer) in trials.iter().zip(&answers) {
            let state = &mut *self.state;
            let Some(is_member) = answer else { continue };
            // A no to an unusual spelling may be the fault of the spelling.
            if is_member || *units == state.alphabet.spell(&trial.sentence, None) {
                state.facts.insert(&trial.sentence, is_member);
            }
            if !is_member {
                state.non_members.insert(units.clone());
            }
        }
        Ok(answers)
    }

    /// Whether questions are still answered.
    pub(super) fn can_ask(&self) -> bool {
        self.teacher.is_available()
            && self.state.asked < self.state.most_questions
            && !self.state.is_spent()
    }

    /// Whether new sentences can be asked about or guessed at.
    pub(super) fn can_judge(&self) -> bool {
        self.can_ask() || !self.state.is_spent() && self.runs().is_some()
    }

    fn guess(&self, units: &[Unit]) -> Option<bool> {
        if self.state.non_members.contains(units) {
            return Some(false);
        }
        Some(self.runs()?.allow(units))
    }

    fn runs(&self) -> Option<&Runs> {
        let state = &*self.state;
        let spell = |sample: &Sentence| state.alphabet.spell(sample, None);
        let runs = || Runs::new(&state.samples.iter().unique().map(spell).collect_vec());
        state.runs.get_or_init(runs).as_ref()
    }

    fn question(&self, trial: &Trial, units: &[Unit]) -> Question<String> {
        let alphabet = &self.state.alphabet;
        let [start, end] =
            [trial.span.start, trial.span.end].map(|at| alphabet.width(&trial.sentence[..at]));
        // Where something was left out, the tokens that now meet are marked.
        let margin = usize::from(start == end);
        let (sample, mark) = alphabet.write(units, start.saturating_sub(margin)..end + margin);
        Question {
            sample,
            mark,
            reason: trial.purpose.reason().into(),
        }
    }
}
