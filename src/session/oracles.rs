//! A user's choice of oracle. It is never part of a journal: opening a session runs nothing.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::Kind;
use crate::learn::Oracle;
use crate::model::{Result, Source};
use crate::oracle::{CommandOracle, GrammarOracle, Program, StreamOracle};
use crate::strings::Tokens;

/// Which machine is to answer.
#[derive(Clone, Debug)]
pub enum OracleSpec {
    /// A command that is run for each question.
    Command(Program),
    /// A program that is started once.
    Stream(Program),
    /// A grammar file, and the tokens to read it by if it names none.
    Grammar(PathBuf, Option<Tokens>),
    /// A grammar's text, such as a lesson's teacher.
    Text {
        /// What to call it.
        name: String,
        /// The grammar.
        text: Arc<str>,
    },
}

impl OracleSpec {
    /// Makes the oracle. A program is not run until the first question.
    pub fn start<L: Kind>(&self) -> Result<Box<dyn Oracle<L::Sample> + Send>> {
        Ok(match self {
            Self::Command(program) => Box::new(CommandOracle::new(program.clone())),
            Self::Stream(program) => Box::new(StreamOracle::new(program.clone())),
            Self::Grammar(path, tokens) => {
                Box::new(GrammarOracle::new(&L::open_grammar(path, *tokens)?))
            }
            Self::Text { name, text } => {
                Box::new(GrammarOracle::new(&L::read_grammar(name, text, None)?))
            }
        })
    }

    /// Who its answers are from.
    pub fn source(&self) -> Source {
        match self {
            Self::Command(_) | Self::Stream(_) => Source::Program,
            Self::Grammar(..) | Self::Text { .. } => Source::Grammar,
        }
    }
}

impl fmt::Display for OracleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(program) | Self::Stream(program) => f.write_str(&program.line()),
            Self::Grammar(path, _) => path.display().fmt(f),
            Self::Text { name, .. } => f.write_str(name),
        }
    }
}
