//! What strings and graphs share: samples, answers, components, errors and cancellation.

mod answers;
mod components;
mod control;
mod error;
mod sample;
pub(crate) mod wording;

pub use answers::{Answer, Answers, Source};
pub use components::{Components, Merge, Piece};
pub use control::{Control, Progress};
pub use error::{Error, Place, Result};
pub use sample::Sample;
