//! The sample loop and the learners. Nothing here does I/O.

pub mod exhaustive;
pub mod guided_graphs;
pub mod guided_strings;
mod learner;
mod settings;
pub mod substitution;

pub use learner::{Evidence, Learner, Question, Teacher, Verdict};
pub use settings::{Algorithm, Order, Settings};
