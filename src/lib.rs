//! Learns grammars of strings and of graphs from examples.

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
