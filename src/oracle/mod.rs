//! Programs and grammars that answer membership questions.
//!
//! A failed oracle is an error, never a no. Each program runs in a process group of its own,
//! which ends with the oracle, at [`end_all`], or when this program is killed.

mod command;
mod grammar;
mod process;
mod program;
mod stream;
#[cfg(test)]
mod tests;
mod watchdog;

pub use command::CommandOracle;
pub use grammar::GrammarOracle;
pub use process::end_all;
pub use program::Program;
pub use stream::StreamOracle;
