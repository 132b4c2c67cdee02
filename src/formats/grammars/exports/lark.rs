//! For Lark's Earley parser, which then skips the same white space as `check`.

use std::io::Write;

use itertools::Itertools;

use super::{Syntax, double_quoted, escape, spacing};
use crate::formats::grammars::header::Header;
use crate::formats::grammars::names;
use crate::formats::grammars::notation::{Format, output};
use crate::formats::grammars::text::Wrap;
use crate::grammar::Nonterminal;
use crate::model::Result;
use crate::strings::tokens::is_word_char;
use crate::strings::{CharClass, StringGrammar, Symbol, Tokens, spelling};

/// Stands between words. As a terminal it is no word, and so is free for this use.
const GAP: &str = " ";

pub fn write(grammar: &StringGrammar, out: &mut dyn Write) -> Result<()> {
    let mut rules = spacing::terminals_apart(grammar, Format::Lark)?;
    if grammar.tokens == Tokens::Words {
        spacing::separate(&mut rules, |_, _| Symbol::Terminal(GAP.into()));
    }
    names::respell(&mut rules, &["start"], |name| names::lower_case(name, '_'));
    let start = rules.name(Nonterminal::START);
    let space = class(&CharClass::space());
    let opening = match grammar.tokens {
        Tokens::Chars | Tokens::Text => format!("start: {start}"),
        Tokens::Words => format!("_SPACE: /{space}+/\nstart: _SPACE? {start} _SPACE?"),
        Tokens::Lexical => format!("%ignore /{space}+/\nstart: {start}"),
    };
    let syntax = Syntax {
        defines: ":",
        empty: "",
        wrap: Wrap::BarFirst,
        terminal: &|text| match grammar.tokens {
            Tokens::Words if text == GAP => "_SPACE".to_owned(),
            Tokens::Lexical => lexeme(text),
            _ => double_quoted(text),
        },
        class: &|set| match grammar.tokens {
            Tokens::Lexical => format!(r"/{}(?!(?<=\w)\w|(?<=[0-9])\.[0-9])/", class(set)),
            _ => format!("/{}/", class(set)),
        },
    };
    let header = Header {
        tokens: Some(grammar.tokens),
    };
    writeln!(out, "// {header}\n{opening}")
        .and_then(|()| syntax.write(&rules, out))
        .map_err(output)
}

/// Lark reads `\\"` in a regular expression as one escape too few, so the quote goes by its code.
fn in_pattern(c: char) -> String {
    escape(c, "/[]^-.", "\"")
}

fn class(class: &CharClass) -> String {
    spelling::bracketed(class, in_pattern)
}

/// A terminal that matches only where a lexical token would end.
fn lexeme(token: &str) -> String {
    let pattern = token.chars().map(in_pattern).join("");
    let is_whole_number = token.starts_with(|c: char| c.is_ascii_digit()) && !token.contains('.');
    let not_before = match token {
        "'" | "\"" => format!(r"(?:\\.|[^\\\n{pattern}])*{pattern}"),
        _ if is_whole_number => r"\w|\.[0-9]".to_owned(),
        _ if token.starts_with(is_word_char) => r"\w".to_owned(),
        _ => return double_quoted(token),
    };
    format!("/{pattern}(?!{not_before})/")
}
