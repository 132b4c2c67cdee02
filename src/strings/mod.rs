//! Strings: tokens, context-free grammars, and the index that learns them.

mod class;
mod cyk;
mod flat;
mod generate;
mod grammar;
pub mod index;
mod parser;
pub(crate) mod spelling;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tokens;
mod transform;

pub use class::CharClass;
pub use grammar::{StringGrammar, Symbol};
pub use parser::StringParser;
pub use spelling::is_name;
pub use tokens::Tokens;
