//! What string and graph grammars share: nonterminals, rules, derivations and tidying.

mod derivation;
mod language;
mod lists;
mod rules;
mod substitution;
mod tidy;
mod twins;

pub use derivation::{Derivation, Step};
pub use language::{Analysis, Form, Language, Parser, Sampling, TreeCount};
pub(crate) use lists::Lists;
pub use rules::{Body, Nonterminal, Rules};
pub use substitution::{Merge, Occurrence, Piece, SubstitutionGraph};
