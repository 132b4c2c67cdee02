//! For `nltk.CFG.fromstring`: a grammar file with one token a terminal, and nothing of our own.

use std::io::Write;

use super::{Syntax, inexpressible, list_classes};
use crate::formats::grammars::header::Header;
use crate::formats::grammars::notation::{Format, output, writable};
use crate::formats::grammars::text::Wrap;
use crate::model::Result;
use crate::strings::{StringGrammar, Symbol, spelling};

pub fn write(grammar: &StringGrammar, out: &mut dyn Write) -> Result<()> {
    let mut grammar = grammar.by_tokens();
    list_classes(&mut grammar.rules, Format::Nltk)?;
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

fn check(terminal: &str) -> Result<()> {
    let why = if terminal.contains(['\n', '\r']) {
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
