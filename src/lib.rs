//! Learns grammars of strings and of graphs from examples.
//!
//! ```
//! use subgram::Control;
//! use subgram::grammar::{Form, Language, Parser, Sampling};
//! use subgram::session::Session;
//! use subgram::strings::StringGrammar;
//!
//! let control = Control::default();
//! let session = Session::<StringGrammar>::of(["c", "acb"].map(String::from));
//! let mut outcome = session.run().learn(None, &mut (), &control)?;
//! let grammar = outcome.grammar(Form::Readable, &control)?;
//!
//! assert!(grammar.parser().accepts(&"aaacbbb".to_owned(), &control)?);
//! assert_eq!(grammar.generate(3, Sampling::Shortest, &control)?, ["c", "acb", "aacbb"]);
//! # Ok::<(), subgram::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Learn, with or without an oracle, and list components | [`session`], which has more examples |
//! | Parse and generate with a grammar | [`grammar::Language`] |
//! | Read samples | [`formats::samples`] |
//! | Read, write and export grammars | [`formats::grammars`] |
//! | Cancel long work, or watch its progress | [`Control`] |

#![forbid(unsafe_code)]

// Imports run one way: each module uses only those declared above it.
pub mod model;

pub mod grammar;

pub mod graphs;
pub mod strings;

pub mod learn;

pub mod formats;

pub mod oracle;

pub mod session;

pub mod tui;

pub mod cli;

pub use model::{Control, Error, Result};
