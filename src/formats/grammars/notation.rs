//! The notations that a grammar can be written in.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::header::Header;
use super::{names, text};
use crate::grammar::{Language, Nonterminal};
use crate::model::{Error, Result};
use crate::strings::{StringGrammar, Symbol, spelling};

/// A notation for grammars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Format {
    /// A grammar file, with the alternatives of a nonterminal together
    #[default]
    Text,
    /// A grammar file, with one rule a line
    Raw,
    /// For nltk.CFG.fromstring
    Nltk,
    /// For Lark's Earley parser
    Lark,
    /// The EBNF of the W3C
    Ebnf,
    /// For constrained decoding in llama.cpp
    Gbnf,
    /// The Fuzzing Book's grammars, as JSON
    Fuzzingbook,
    /// An align* environment
    Latex,
    /// The rules as data
    Json,
    /// Graph rules, drawn by Graphviz
    Dot,
}

impl Format {
    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Raw => "raw",
            Self::Nltk => "nltk",
            Self::Lark => "lark",
            Self::Ebnf => "ebnf",
            Self::Gbnf => "gbnf",
            Self::Fuzzingbook => "fuzzingbook",
            Self::Latex => "latex",
            Self::Json => "json",
            Self::Dot => "dot",
        }
    }

    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text | Self::Raw => "grammar",
            Self::Nltk => "cfg",
            Self::Fuzzingbook => "json",
            Self::Latex => "tex",
            _ => self.name(),
        }
    }
}

/// A grammar that can be written out.
pub trait Notation: Language {
    /// The notations that suit this kind of grammar.
    const FORMATS: &[Format];

    /// Writes the grammar. If the notation cannot express it, nothing is written.
    fn write(&self, format: Format, out: &mut dyn Write) -> Result<()>;

    /// The grammar as text.
    fn export(&self, format: Format) -> Result<String> {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Notation for StringGrammar {
    const FORMATS: &[Format] = &[Format::Text, Format::Raw];

    fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let header = Header {
            tokens: Some(self.tokens),
        };
        let grammar = writable(self, |head| vec![Symbol::Nonterminal(head)]);
        match format {
            Format::Text => text::grouped(&*grammar, header, " \\", out).map_err(output),
            Format::Raw => text::rule_by_rule(&*grammar, header, out).map_err(output),
            _ => Err(unsuited::<Self>(format, "string")),
        }
    }
}

/// For `map_err`.
pub(super) fn output(error: io::Error) -> Error {
    Error::io(Path::new("output"))(error)
}

fn unsuited<L: Notation>(format: Format, kind: &str) -> Error {
    let suited = L::FORMATS.iter().map(|format| format.name()).join(", ");
    Error::Settings(format!(
        "a {kind} grammar cannot be written as {}: choose from {suited}",
        format.name()
    ))
}

/// The same grammar with a start, a rule for each nonterminal, and names that can be read again.
/// `circle` gives a body that only uses its own head, and so derives nothing.
fn writable<L: Language>(grammar: &L, circle: impl Fn(Nonterminal) -> L::Body) -> Cow<'_, L> {
    let rules = grammar.rules();
    let mut grammar = Cow::Borrowed(grammar);
    if rules.nonterminals().len() == 0 {
        let rules = grammar.to_mut().rules_mut();
        let start = rules.declare("S");
        rules.add(start, circle(start));
    }
    for head in rules.undefined() {
        grammar.to_mut().rules_mut().add(head, circle(head));
    }
    let mut names = rules.nonterminals().map(|head| rules.name(head));
    if !names.clone().all(spelling::is_name) || !names.all_unique() {
        names::respell(grammar.to_mut().rules_mut(), |name| {
            names::restrict(
                name,
                spelling::continues_name,
                '_',
                spelling::starts_name,
                'N',
            )
        });
    }
    grammar
}
