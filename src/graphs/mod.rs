//! Graphs: labelled graphs, fragments, and the grammars that glue them.

mod adjacency;
mod alphabet;
mod canonical;
mod cut;
mod fragment;
mod generate;
mod grammar;
mod graph;
mod normal_form;
mod parser;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod text;

pub use alphabet::{Alphabet, LabelId};
pub use canonical::{FragmentKey, GraphKey};
pub use cut::Cut;
pub use fragment::{Fragment, Link};
pub use grammar::{Call, GraphBody, GraphGrammar};
pub use graph::{Edge, Graph, Label};
pub use parser::{GraphParser, MOST_PORTS};
pub use text::{quoted, vertex_name};
