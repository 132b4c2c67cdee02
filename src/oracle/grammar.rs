//! A grammar as oracle.

use crate::grammar::{Language, Parser};
use crate::learn::{Oracle, Question};
use crate::model::{Control, Result, Source};

/// Says yes to what a grammar derives.
pub struct GrammarOracle<L: Language>(L::Parser);

impl<L: Language> GrammarOracle<L> {
    /// The oracle of this grammar's language.
    pub fn new(grammar: &L) -> Self {
        Self(grammar.parser())
    }
}

impl<L: Language> Oracle<L::Sample> for GrammarOracle<L> {
    fn ask(&mut self, question: &Question<L::Sample>, control: &Control) -> Result<Option<bool>> {
        self.0.accepts(&question.sample, control).map(Some)
    }

    fn source(&self) -> Source {
        Source::Grammar
    }
}
