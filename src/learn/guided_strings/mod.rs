//! The guided learner of string grammars: shared contexts propose, and a few questions decide.
//!
//! `alphabet` turns the samples into sentences, `search` finds an `automaton` that reads such
//! sentences, and `export` writes it as a grammar.

mod alphabet;
mod automaton;
mod bisect;
mod export;
mod record;
mod search;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::{Evidence, Learner, Settings, Teacher, Verdict};
use crate::grammar::Form;
use crate::model::{Control, Error, Result};
use crate::strings::{StringGrammar, Tokens};
use alphabet::Alphabet;
use automaton::Automaton;
use export::Sources;
use record::{Record, Tutor};
use search::{Search, State};

/// Learns a context-free grammar from samples, known non-members and membership questions.
///
/// Whenever it is asked, its grammar accepts every sample and no known non-member.
#[derive(Debug)]
pub struct GuidedStrings {
    record: Record,
    /// `Text` if the tokens are to be learned.
    tokens: Tokens,
    /// Nothing until the tokens are known.
    state: Option<State>,
    /// The samples yet to be learned; the shortest is last.
    waiting: Vec<usize>,
    verdicts: Vec<Option<Verdict>>,
    doubt: Option<String>,
}

impl GuidedStrings {
    /// A learner that has asked nothing yet. Unless the settings name the tokens, it finds them.
    pub fn new(evidence: Evidence<String>, settings: &Settings) -> Result<Self> {
        Ok(Self {
            verdicts: vec![None; evidence.samples.len()],
            record: Record::new(evidence),
            tokens: settings.tokens.unwrap_or(Tokens::Text),
            state: None,
            waiting: Vec::new(),
            doubt: None,
        })
    }

    /// Finds the tokens, if that is still to do.
    fn search<'a, 'b>(&'a mut self, teacher: &'a mut Tutor<'b>) -> Result<Search<'a, 'b>> {
        let state = match self.state.take() {
            Some(state) => state,
            None => self.tokenise(teacher)?,
        };
        Ok(Search {
            state: self.state.insert(state),
            record: &mut self.record,
            teacher,
        })
    }

    fn tokenise(&mut self, teacher: &mut Tutor) -> Result<State> {
        let control = teacher.control().clone();
        teacher.show(&mut |form| self.grammar(form, &control))?;
        let samples = self.record.samples.clone();
        let (alphabet, sentences) = match self.tokens {
            Tokens::Text => alphabet::scan(&mut self.record, teacher)?,
            tokens => Alphabet::given(tokens, &samples, &control)?,
        };
        let state = State::new(alphabet, sentences, &self.record);
        let order =
            (0..samples.len()).sorted_by_key(|&at| (state.difficulty(at), samples[at].len()));
        self.waiting = order.rev().collect();
        Ok(state)
    }
}

impl Learner<StringGrammar> for GuidedStrings {
    /// Short samples teach most for the fewest questions, so all that are shorter than this one are
    /// learned before it, whenever their own turn comes.
    fn read(&mut self, index: usize, teacher: &mut dyn Teacher<StringGrammar>) -> Result<Verdict> {
        self.search(teacher)?;
        while self.verdicts[index].is_none()
            && let Some(next) = self.waiting.pop()
        {
            let new = self.search(teacher)?.learn_sample(next)?;
            self.verdicts[next] = Some(if new {
                Verdict::Rebuilt
            } else {
                Verdict::Parsed
            });
        }
        self.verdicts[index].ok_or(Error::Interrupted)
    }

    fn finish(&mut self, teacher: &mut dyn Teacher<StringGrammar>) -> Result<()> {
        teacher.control().begin("testing the grammar", 0);
        let mut search = self.search(teacher)?;
        search.finish()?;
        self.doubt = search.doubt();
        Ok(())
    }

    fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<StringGrammar> {
        if let Some(state) = &self.state {
            return state.sources(&self.record).grammar(form, control);
        }
        let sources = Sources {
            alphabet: &Alphabet::new(self.tokens),
            automaton: &Automaton::new(),
            record: &self.record,
        };
        sources.grammar(form, control)
    }
}
