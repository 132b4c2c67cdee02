//! What string and graph grammars share: nonterminals, rules, derivations and tidying.

mod derivation;
mod language;
mod rules;
mod substitution;

pub use derivation::{Derivation, Step};
pub use language::{Analysis, Form, Language, Parser, Sampling, TreeCount};
pub use rules::{Body, Nonterminal, Rules};
pub use substitution::{Merge, Occurrence, Piece, SubstitutionGraph};
