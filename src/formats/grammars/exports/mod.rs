//! The notations of other tools, one file each.

pub mod classes;
pub mod ebnf;
pub mod fuzzingbook;
pub mod gbnf;
pub mod json;
pub mod lark;
pub mod latex;
pub mod nltk;
pub mod picture;
mod spacing;

use std::io::{self, Write};

use itertools::Itertools;

use super::{Format, text};
use crate::grammar::Rules;
use crate::model::{Error, Result};
use crate::strings::{CharClass, Symbol, spelling};

type StringRules = Rules<Vec<Symbol>>;

/// `terminal` is spelled as in a grammar file.
fn inexpressible(format: Format, terminal: &str, why: &str) -> Error {
    let name = format.name();
    Error::Settings(format!(
        "{name} cannot express the terminal {terminal}: {why}"
    ))
}

/// Drops what is useless, since the tools warn of it or refuse it.
fn prune(rules: &mut StringRules, format: Format) -> Result<()> {
    rules.prune();
    rules.dedup();
    if rules.is_empty() {
        let name = format.name();
        return Err(Error::Settings(format!(
            "{name} cannot express a grammar that derives nothing"
        )));
    }
    Ok(())
}

/// How one of the BNF-like notations writes rules.
struct Syntax<'a> {
    /// What follows a rule's head.
    defines: &'a str,
    /// The empty body.
    empty: &'a str,
    wrap: text::Wrap,
    terminal: &'a dyn Fn(&str) -> String,
    class: &'a dyn Fn(&CharClass) -> String,
}

impl Syntax<'_> {
    fn write(&self, rules: &StringRules, out: &mut dyn Write) -> io::Result<()> {
        let spell = |symbol: &Symbol| match symbol {
            Symbol::Nonterminal(used) => rules.name(*used).to_owned(),
            Symbol::Terminal(text) => (self.terminal)(text),
            Symbol::Class(class) => (self.class)(class),
        };
        for head in rules.nonterminals() {
            let bodies = rules.bodies(head).iter().map(|body| match body.as_slice() {
                [] => self.empty.to_owned(),
                symbols => symbols.iter().map(spell).join(" "),
            });
            let opening = format!("{}{}", rules.name(head), self.defines);
            text::alternatives(&opening, bodies, self.wrap, out)?;
        }
        Ok(())
    }
}

/// A character as Python and llama.cpp read it: by its code if it is unprintable or in `coded`,
/// and after a backslash if it is in `escaped`.
fn escape(c: char, escaped: &str, coded: &str) -> String {
    let code = u32::from(c);
    match c {
        '\n' | '\r' | '\t' | '\\' => c.escape_default().to_string(),
        _ if escaped.contains(c) => format!("\\{c}"),
        _ if !is_hard_to_see(c) && !coded.contains(c) => c.to_string(),
        ..='\u{FF}' => format!("\\x{code:02X}"),
        ..='\u{FFFF}' => format!("\\u{code:04X}"),
        _ => format!("\\U{code:08X}"),
    }
}

fn is_hard_to_see(c: char) -> bool {
    spelling::is_unprintable(c) || c != ' ' && c.is_whitespace()
}

/// The text between double quotes, with backslash escapes.
fn double_quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().map(|c| escape(c, "\"", "")).join(""))
}
