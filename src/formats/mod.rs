//! Files in and out: one module a format.

pub mod grammars;
pub mod graph_grammar;
pub mod samples;
pub mod text;
