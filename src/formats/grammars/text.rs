//! Writes grammar files, and the layout that other notations share with them.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::header::Header;
use crate::grammar::Language;

/// A line of alternatives is broken before it passes this column.
const WIDTH: usize = 100;

/// How a notation goes on with a rule on the next line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    /// A backslash ends the line, and the bar begins the next.
    Backslash,
    /// The bar begins the next line.
    BarFirst,
    /// The bar ends the line.
    BarLast,
}

/// Each nonterminal with all its alternatives.
pub fn grouped<L: Language>(
    grammar: &L,
    header: Header,
    wrap: Wrap,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "# {header}")?;
    let rules = grammar.rules();
    for head in rules.nonterminals() {
        let bodies = rules
            .bodies(head)
            .iter()
            .map(|body| grammar.body_text(body));
        alternatives(
            &format!("{} ->", grammar.head_text(head)),
            bodies,
            wrap,
            out,
        )?;
    }
    Ok(())
}

/// One rule a line.
pub fn rule_by_rule<L: Language>(
    grammar: &L,
    header: Header,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "# {header}")?;
    for (head, body) in grammar.rules().iter() {
        let line = format!("{} -> {}", grammar.head_text(head), grammar.body_text(body));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Writes `opening body | body`, on as many lines as it takes, the bars under the opening's end.
pub fn alternatives(
    opening: &str,
    bodies: impl Iterator<Item = String>,
    wrap: Wrap,
    out: &mut dyn Write,
) -> io::Result<()> {
    let indent = opening.width().saturating_sub(1).min(WIDTH / 4);
    let mut column = opening.width();
    write!(out, "{opening}")?;
    for (index, body) in bodies.enumerate() {
        let width = body.width();
        if index > 0 && column + width + 5 > WIDTH && !body.is_empty() {
            match wrap {
                Wrap::Backslash => write!(out, " \\\n{:indent$}|", "")?,
                Wrap::BarFirst => write!(out, "\n{:indent$}|", "")?,
                Wrap::BarLast => write!(out, " |\n{:indent$} ", "")?,
            }
            column = indent + 1;
        } else if index > 0 {
            write!(out, " |")?;
            column += 2;
        }
        if !body.is_empty() {
            write!(out, " {body}")?;
            column += 1 + width;
        }
    }
    writeln!(out)
}
