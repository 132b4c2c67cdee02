//! Graphs: labelled graphs, fragments, and the grammars that glue them.

mod adjacency;
mod alphabet;
mod bits;
mod bounds;
mod canonical;
mod cut;
mod fragment;
mod generate;
mod grammar;
mod graph;
mod growth;
mod index;
pub(crate) mod joint;
mod normal_form;
mod parser;
mod simplify;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod text;
mod width;

pub use alphabet::{Alphabet, LabelId};
pub(crate) use bits::Bits;
pub(crate) use bounds::check_rule_count;
pub use bounds::{Bounds, MOST_ATOMS, MOST_DEGREE, MOST_RANK};
pub use canonical::{FragmentKey, GraphKey};
pub use cut::Cut;
pub use fragment::{Fragment, Link};
pub use grammar::{Call, GraphBody, GraphGrammar};
pub use graph::{Edge, Graph, Label};
pub use index::FragmentIndex;
pub use parser::{GraphParser, MOST_PORTS};
pub(crate) use text::{Notation, keyword};
pub use text::{arrow, labelled, quoted, vertex_name};
pub use width::least_rank;
