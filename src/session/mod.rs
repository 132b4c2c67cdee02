//! A session: the append-only list of what came from outside, its journal, and runs over it.
//!
//! # List components
//!
//! ```
//! # use subgram::{Control, session::Session, strings::StringGrammar};
//! let session = Session::<StringGrammar>::of(["a", "ab", "abb"].map(String::from));
//! let mut graph = session.run().whole_graph(&Control::default())?;
//!
//! let second = graph.components(0..graph.component_count())[1];
//! let members = graph.members(second, usize::MAX).into_iter();
//! assert_eq!(members.map(|piece| graph.piece_text(piece)).collect::<Vec<_>>(), ["b", "bb"]);
//! # Ok::<(), subgram::Error>(())
//! ```
//!
//! # Learn graphs from an oracle
//!
//! Any closure from a sample to `bool` is an [`Oracle`](crate::learn::Oracle). To keep its answers,
//! [`record`](Session::record) those that an [`Observer`](crate::learn::Observer) hears.
//!
//! ```
//! use subgram::Control;
//! use subgram::grammar::{Form, Language, Parser};
//! use subgram::graphs::{Graph, GraphGrammar};
//! use subgram::model::Source;
//! use subgram::session::{Kind, Session};
//!
//! let (graph, control) = (GraphGrammar::read_sample, Control::default());
//! let mut session = Session::<GraphGrammar>::of([graph("a--b--c--a")?, graph("a--b--c--d--a")?]);
//! session.expect_answers(Source::Program)?;
//!
//! let mut one_ring = |g: &Graph| g.edge_count() == g.vertex_count() && g.edge_count() >= 3;
//! let run = session.run().max_questions(Some(20));
//! let mut outcome = run.learn(Some(&mut one_ring), &mut (), &control)?;
//!
//! let parser = outcome.grammar(Form::Readable, &control)?.parser();
//! assert!(parser.accepts(&graph("a--b--c--d--e--f--a")?, &control)?);
//! # Ok::<(), subgram::Error>(())
//! ```

mod any;
mod change;
mod choices;
mod contradiction;
mod grounds;
mod history;
mod intake;
mod journal;
mod kind;
mod names;
mod oracles;
mod record;
mod recorder;
mod run;
mod samples;
mod save;
mod score;
mod state;
mod store;
mod suspects;
#[cfg(test)]
mod tests;
pub mod view;

pub use any::AnySession;
pub(crate) use any::with_session;
pub use change::{Batch, Change, Origin};
pub use choices::Choices;
pub use contradiction::{Claim, Contradiction};
pub use grounds::Grounds;
pub use kind::Kind;
pub use names::Names;
pub use oracles::OracleSpec;
pub use recorder::Session;
pub use run::{Outcome, Run};
pub use samples::SampleList;
pub use save::{Existing, save_file};
pub use score::{SCORE_COUNT, Score, Scorer, Share};
pub use store::{Store, Summary};
pub use suspects::Suspect;
