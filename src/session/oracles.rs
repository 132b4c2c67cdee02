//! A user's choice of oracle. It is never part of a journal: opening a session runs nothing.

use std::path::PathBuf;

use super::Kind;
use crate::formats::text::{file_name, read_text};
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
}

impl OracleSpec {
    /// Makes the oracle. A program is not run until the first question.
    pub fn start<L: Kind>(&self) -> Result<Box<dyn Oracle<L::Sample> + Send>> {
        Ok(match self {
            Self::Command(program) => Box::new(CommandOracle::new(program.clone())),
            Self::Stream(program) => Box::new(StreamOracle::new(program.clone())),
            Self::Grammar(path, tokens) => {
                let grammar = L::read_grammar(&file_name(path), &read_text(path, None)?, *tokens)?;
                Box::new(GrammarOracle::new(&grammar))
            }
        })
    }

    /// Who its answers are from.
    pub fn source(&self) -> Source {
        match self {
            Self::Command(_) | Self::Stream(_) => Source::Program,
            Self::Grammar(..) => Source::Grammar,
        }
    }
}
