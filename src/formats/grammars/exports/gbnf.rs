//! GBNF, for constrained decoding in llama.cpp, which refuses left recursion.

use std::io::Write;

use super::{Syntax, double_quoted, escape, inexpressible, spacing};
use crate::formats::grammars::names;
use crate::formats::grammars::notation::{Format, output};
use crate::formats::grammars::text::Wrap;
use crate::grammar::Nonterminal;
use crate::model::Result;
use crate::strings::{StringGrammar, Symbol, spelling};

pub fn write(grammar: &StringGrammar, out: &mut dyn Write) -> Result<()> {
    let mut rules = spacing::exact_text(grammar, Format::Gbnf)?;
    for symbol in rules.iter().flat_map(|(_, body)| body) {
        if let Symbol::Terminal(text) = symbol
            && text.contains('\0')
        {
            let why = "llama.cpp takes the character 0 for the end of a text";
            return Err(inexpressible(Format::Gbnf, &spelling::terminal(text), why));
        }
    }
    rules.remove_left_recursion()?;
    names::respell(&mut rules, &["root"], |name| names::lower_case(name, '-'));
    let syntax = Syntax {
        defines: " ::=",
        empty: "\"\"",
        wrap: Wrap::BarLast,
        terminal: &double_quoted,
        class: &|class| spelling::bracketed(class, |c| escape(c, "[]", "^-")),
    };
    writeln!(out, "root ::= {}", rules.name(Nonterminal::START))
        .and_then(|()| syntax.write(&rules, out))
        .map_err(output)
}
