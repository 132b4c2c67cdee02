//! A session: the append-only list of what came from outside, its journal, and runs over it.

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
