//! The texts that every grammar must honour.

use std::sync::Arc;

use crate::learn::{Evidence, Question, Teacher};
use crate::model::Result;
use crate::strings::StringGrammar;

/// The teacher of a string learner.
pub type Tutor<'a> = dyn Teacher<StringGrammar> + 'a;

/// The samples, and every text known not to be a member.
#[derive(Debug)]
pub struct Record {
    /// The samples, in reading order.
    pub samples: Arc<[String]>,
    /// The known non-members, then the noes.
    pub non_members: Vec<String>,
}

impl Record {
    /// What is known before any question.
    pub fn new(evidence: Evidence<String>) -> Self {
        Self {
            samples: evidence.samples,
            non_members: evidence.non_members.to_vec(),
        }
    }

    /// Asks, and keeps the noes. Every question goes through here.
    pub fn ask(
        &mut self,
        teacher: &mut Tutor,
        questions: &[Question<String>],
    ) -> Result<Vec<Option<bool>>> {
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        let answers = teacher.ask(questions)?;
        let refused = questions
            .iter()
            .zip(&answers)
            .filter(|(_, a)| **a == Some(false));
        self.non_members
            .extend(refused.map(|(question, _)| question.sample.clone()));
        Ok(answers)
    }
}
