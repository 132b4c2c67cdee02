//! An `align*` environment, to put into a document that loads amsmath.

use std::io::{self, Write};

use itertools::Itertools;

use crate::grammar::Language;
use crate::graphs::GraphGrammar;
use crate::strings::{StringGrammar, Symbol, spelling};

/// About how many characters fit beside the head on a line of a page.
const WIDTH: usize = 50;

pub fn strings(grammar: &StringGrammar, out: &mut dyn Write) -> io::Result<()> {
    let symbol = |symbol: &Symbol| match symbol {
        Symbol::Nonterminal(used) => name(grammar.rules.name(*used)),
        Symbol::Terminal(text) => typewriter(text),
        Symbol::Class(class) => typewriter(&spelling::class(class)),
    };
    let body = |body: &Vec<Symbol>| match body.as_slice() {
        [] => r"\varepsilon".to_owned(),
        symbols => symbols.iter().map(symbol).join(r"\ "),
    };
    write(grammar, body, out)
}

pub fn graphs(grammar: &GraphGrammar, out: &mut dyn Write) -> io::Result<()> {
    // A body is too long for a mark at each space.
    let body = |body: &_| {
        grammar
            .body_text(body)
            .split(' ')
            .map(typewriter)
            .join(r"\ ")
    };
    write(grammar, body, out)
}

fn write<L: Language>(
    grammar: &L,
    typeset: impl Fn(&L::Body) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rules = grammar.rules();
    writeln!(out, "\\begingroup\\allowdisplaybreaks\n\\begin{{align*}}")?;
    for (row, head) in rules.nonterminals().enumerate() {
        let end_of_last = if row == 0 { "" } else { " \\\\\n" };
        write!(out, r"{end_of_last}{} &\to", name(&grammar.head_text(head)))?;
        let mut column = 0;
        for (index, body) in rules.bodies(head).iter().enumerate() {
            let width = grammar.body_text(body).chars().count() + 2;
            if index > 0 && column + width > WIDTH {
                write!(out, " \\\\\n  &")?;
                column = 0;
            }
            let bar = if index == 0 { "" } else { r" \mid" };
            write!(out, "{bar} {}", typeset(body))?;
            column += width;
        }
    }
    writeln!(out, "\n\\end{{align*}}\n\\endgroup")
}

fn name(name: &str) -> String {
    let spell = |c: char| match c {
        '_' => r"\_".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '<' => r"\textless{}".to_owned(),
        '>' => r"\textgreater{}".to_owned(),
        _ => c.to_string(),
    };
    format!(r"\textit{{{}}}", name.chars().map(spell).join(""))
}

/// The typewriter font has each of TeX's special characters at its ASCII code.
fn typewriter(text: &str) -> String {
    let spell = |c: char| match c {
        '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' | ' ' => {
            format!(r"\symbol{{{}}}", u32::from(c))
        }
        // These would join their neighbours in a ligature.
        '-' | '`' | '\'' | '<' | '>' | ',' => format!("{c}{{}}"),
        _ => c.to_string(),
    };
    format!(
        r"\texttt{{{}}}",
        spelling::printable(text).chars().map(spell).join("")
    )
}
