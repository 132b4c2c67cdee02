//! Strings: tokens, context-free grammars, and the index that learns them.

mod grammar;
pub mod index;
mod tokens;

pub use grammar::{CharClass, StringGrammar, Symbol};
pub use tokens::Tokens;
