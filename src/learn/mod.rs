//! The sample loop and the learners. Nothing here does I/O.

mod classroom;
pub mod exhaustive;
pub mod guided_graphs;
pub mod guided_strings;
mod learner;
mod observer;
mod oracle;
mod settings;
pub mod substitution;
#[cfg(test)]
mod tests;

pub use classroom::Classroom;
pub use learner::{Counts, Evidence, Learner, Question, Teacher, Verdict};
pub use observer::Observer;
pub use oracle::{Oracle, Reply};
pub use settings::{Algorithm, Order, Settings};
