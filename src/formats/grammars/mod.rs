//! Grammar files, and exports to other notations.
//!
//! ```
//! use subgram::formats::grammars::{self, Format, Notation};
//!
//! let grammar = grammars::read_strings("pairs.cfg", "S -> 'a' S 'b' | 'c'", None)?;
//! assert_eq!(
//!     grammar.export(Format::Text)?,
//!     "# subgram 1, tokens: chars\nS -> 'a' S 'b' | 'c'\n"
//! );
//! # Ok::<(), subgram::Error>(())
//! ```

pub mod components;
mod drawing;
mod exports;
mod header;
mod names;
mod notation;
mod reader;
#[cfg(test)]
mod tests;
mod text;
pub mod trees;

pub use notation::{Format, Notation};

use std::borrow::Cow;

use self::header::Header;
use super::text::unify_line_ends;
use crate::graphs::GraphGrammar;
use crate::model::Result;
use crate::strings::{StringGrammar, Tokens};

/// A grammar of either kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnyGrammar {
    /// A grammar of strings.
    Strings(StringGrammar),
    /// A grammar of graphs.
    Graphs(GraphGrammar),
}

/// Reads a grammar file of either kind. `name` is for messages; `tokens` overrides the header.
pub fn read(name: &str, text: &str, tokens: Option<Tokens>) -> Result<AnyGrammar> {
    let text = &plain(text);
    if !holds_graphs(text) {
        return read_strings(name, text, tokens).map(AnyGrammar::Strings);
    }
    Header::read(name, text)?;
    super::graph_grammar::read(name, text).map(AnyGrammar::Graphs)
}

/// Reads a grammar file that must be of strings.
pub fn read_strings(name: &str, text: &str, tokens: Option<Tokens>) -> Result<StringGrammar> {
    let text = &plain(text);
    reader::read(name, text, Header::read(name, text)?, tokens)
}

fn plain(text: &str) -> Cow<'_, str> {
    unify_line_ends(text.trim_start_matches('\u{feff}').into())
}

/// Whether the first rule's head has ports, or its body is in braces.
fn holds_graphs(text: &str) -> bool {
    let lines = text.lines().map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '/']));
    let Some((head, body)) = lines.find_map(|line| line.split_once("->")) else {
        return false;
    };
    let body = Some(body.trim()).filter(|body| !body.is_empty());
    head.trim_end().ends_with(')')
        || body
            .or(lines.next())
            .is_some_and(|body| body.starts_with('{'))
}
