//! Files in and out: one module a format.

#[cfg(test)]
pub(crate) mod fuzz;
pub mod grammars;
pub mod graph_grammar;
pub mod samples;
pub mod text;
