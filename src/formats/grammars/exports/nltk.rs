//! For `nltk.CFG.fromstring`: a grammar file with one token a terminal, and nothing of our own.

use std::io::Write;

use super::{Syntax, classes, inexpressible};
use crate::formats::grammars::header::Header;
use crate::formats::grammars::notation::{Format, output, writable};
use crate::formats::grammars::text::Wrap;
use crate::model::Result;
use crate::strings::{StringGrammar, Symbol, spelling};

/// NLTK has no way to write these.
pub const LINE_BREAKS: [char; 2] = ['\n', '\r'];

pub fn write(grammar: &StringGrammar, out: &mut dyn Write) -> Result<()> {
    let mut grammar = without_line_breaks(grammar).unwrap_or_else(|| grammar.by_tokens());
    classes::list(&mut grammar.rules, Format::Nltk);
    for symbol in grammar.rules.iter().flat_map(|(_, body)| body) {
        if let Symbol::Terminal(text) = symbol {
            check(text)?;
        }
    }
    let syntax = Syntax {
        defines: " ->",
        empty: "",
        wrap: Wrap::Backslash,
        terminal: &|text| spelling::plainly_quoted(text).unwrap_or_default(),
        class: &spelling::class,
    };
    let header = Header {
        tokens: Some(grammar.tokens),
    };
    writeln!(out, "# {header}")
        .and_then(|()| syntax.write(&writable(&grammar).rules, out))
        .map_err(output)
}

/// What the export loses, beside the characters of classes.
pub fn caveat(grammar: &StringGrammar) -> Option<String> {
    let caveat = "nltk cannot write a line break, so the rules that hold one are left out";
    without_line_breaks(grammar).map(|_| caveat.to_owned())
}

/// The grammar less its rules that hold a line break, if it has any and can do without them.
fn without_line_breaks(whole: &StringGrammar) -> Option<StringGrammar> {
    let breaks =
        |symbol: &Symbol| matches!(symbol, Symbol::Terminal(text) if text.contains(LINE_BREAKS));
    let mut grammar = whole.by_tokens();
    for head in grammar.rules.nonterminals() {
        grammar
            .rules
            .bodies_mut(head)
            .retain(|body| !body.iter().any(breaks));
    }
    let is_smaller = grammar.rules.len() < whole.rules.len();
    grammar.rules.prune();
    (is_smaller && !grammar.rules.is_empty()).then_some(grammar)
}

fn check(terminal: &str) -> Result<()> {
    let why = if terminal.contains(LINE_BREAKS) {
        "it has no way to write a line break"
    } else if spelling::plainly_quoted(terminal).is_none() {
        "it has no way to write both kinds of quote in one terminal"
    } else {
        return Ok(());
    };
    Err(inexpressible(
        Format::Nltk,
        &spelling::terminal(terminal),
        why,
    ))
}
