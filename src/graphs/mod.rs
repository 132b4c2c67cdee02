//! Graphs: labelled graphs, fragments, and the grammars that glue them.

mod grammar;
mod graph;

pub use grammar::{Call, GraphBody, GraphGrammar};
pub use graph::{Edge, Graph, Label};
