//! The EBNF of section 6 of the XML specification. It has no escapes, but `#x22` is a character.

use std::io::Write;

use itertools::Itertools;

use super::{Syntax, is_hard_to_see, spacing};
use crate::formats::grammars::names;
use crate::formats::grammars::notation::{Format, output};
use crate::formats::grammars::text::Wrap;
use crate::model::Result;
use crate::strings::{StringGrammar, spelling};

pub fn write(grammar: &StringGrammar, out: &mut dyn Write) -> Result<()> {
    let mut rules = spacing::exact_text(grammar, Format::Ebnf)?;
    names::respell(&mut rules, &[], |name| {
        names::restrict(name, char::is_alphanumeric, '_', char::is_alphabetic, 'N')
    });
    let syntax = Syntax {
        defines: " ::=",
        empty: "''",
        wrap: Wrap::BarFirst,
        terminal: &terminal,
        class: &|class| {
            // A digit or a letter after a code would be read as part of it.
            let mut ends = class
                .ranges()
                .flat_map(|range| [*range.start(), *range.end()]);
            let plain = ends.all(|c| c.is_ascii_alphanumeric());
            spelling::bracketed(class, |c| if plain { c.to_string() } else { code(c) })
        },
    };
    syntax.write(&rules, out).map_err(output)
}

fn code(c: char) -> String {
    format!("#x{:X}", u32::from(c))
}

fn terminal(text: &str) -> String {
    let both_quotes = spelling::plainly_quoted(text).is_none();
    let runs = (text.chars()).chunk_by(|&c| is_hard_to_see(c) || both_quotes && c == '\'');
    let spell = |(coded, run): (bool, itertools::Group<_, _, _>)| match coded {
        true => run.map(code).join(" "),
        false => spelling::plainly_quoted(&run.collect::<String>()).unwrap_or_default(),
    };
    runs.into_iter().map(spell).join(" ")
}
