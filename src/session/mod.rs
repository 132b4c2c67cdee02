//! A session: the append-only list of what came from outside, its journal, and runs over it.

mod change;
mod choices;
mod contradiction;
mod history;
mod intake;
#[allow(dead_code)]
mod journal;
mod kind;
mod names;
mod oracles;
#[allow(dead_code)]
mod record;
#[allow(dead_code)]
mod recorder;
mod run;
mod samples;
mod save;
mod state;
pub mod view;

pub use change::{Batch, Change, Origin};
pub use choices::Choices;
pub use contradiction::{Claim, Contradiction};
pub use kind::Kind;
pub use names::Names;
pub use oracles::OracleSpec;
pub use recorder::Session;
pub use run::{Outcome, Run};
pub use samples::SampleList;
pub use save::{Existing, save_file};
