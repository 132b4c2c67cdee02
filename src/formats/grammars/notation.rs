//! The notations that a grammar can be written in.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::exports::{classes, ebnf, fuzzingbook, gbnf, json, lark, latex, nltk, picture};
use super::header::Header;
use super::text::Wrap;
use super::{names, text};
use crate::grammar::{Language, Nonterminal};
use crate::graphs::{Call, GraphBody, GraphGrammar};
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
    /// What a sample is called.
    const NOUN: &'static str;
    /// The notations that suit this kind of grammar.
    const FORMATS: &[Format];

    /// Writes the grammar. If the notation cannot express it, nothing is written; but it
    /// may get a part of the language, which [`caveats`](Self::caveats) then says.
    fn write(&self, format: Format, out: &mut dyn Write) -> Result<()>;

    /// What the language loses in this notation, to tell the user.
    fn caveats(&self, _: Format) -> Vec<String> {
        Vec::new()
    }

    /// The error for a notation that is not among the [`FORMATS`](Self::FORMATS).
    fn unsuited(format: Format) -> Error {
        let suited = Self::FORMATS.iter().map(|format| format.name()).join(", ");
        Error::Settings(format!(
            "a {} grammar cannot be written as {}: choose from {suited}",
            Self::NOUN,
            format.name()
        ))
    }

    /// A body that uses `head` and nothing else, and so derives nothing as its only rule.
    fn circle(&self, head: Nonterminal) -> Self::Body;

    /// What hangs below a rule in a drawn tree: the text of a leaf, or `None` for the subtree of
    /// each nonterminal.
    fn children(&self, body: &Self::Body) -> Vec<Option<String>>;

    /// The grammar as text.
    fn export(&self, format: Format) -> Result<String> {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Notation for StringGrammar {
    const NOUN: &'static str = "string";
    const FORMATS: &[Format] = &[
        Format::Text,
        Format::Raw,
        Format::Nltk,
        Format::Lark,
        Format::Ebnf,
        Format::Gbnf,
        Format::Fuzzingbook,
        Format::Latex,
        Format::Json,
    ];

    fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let header = Header {
            tokens: Some(self.tokens),
        };
        let grammar = &*writable(self);
        match format {
            Format::Text => text::grouped(grammar, header, Wrap::Backslash, out).map_err(output),
            Format::Raw => text::rule_by_rule(grammar, header, out).map_err(output),
            Format::Nltk => nltk::write(grammar, out),
            Format::Lark => lark::write(grammar, out),
            Format::Ebnf => ebnf::write(grammar, out),
            Format::Gbnf => gbnf::write(grammar, out),
            Format::Fuzzingbook => fuzzingbook::write(grammar, out),
            Format::Latex => latex::strings(grammar, out).map_err(output),
            Format::Json => json::strings(grammar, out).map_err(output),
            Format::Dot => Err(Self::unsuited(format)),
        }
    }

    fn caveats(&self, format: Format) -> Vec<String> {
        let listed = || classes::caveats(self, format);
        match format {
            Format::Nltk => listed().into_iter().chain(nltk::caveat(self)).collect(),
            Format::Fuzzingbook => listed(),
            _ => Vec::new(),
        }
    }

    fn circle(&self, head: Nonterminal) -> Self::Body {
        vec![Symbol::Nonterminal(head)]
    }

    fn children(&self, body: &Self::Body) -> Vec<Option<String>> {
        let child = |symbol: &Symbol| match symbol {
            Symbol::Nonterminal(_) => None,
            Symbol::Terminal(text) => Some(text.to_string()),
            Symbol::Class(class) => Some(spelling::class(class)),
        };
        body.iter().map(child).collect()
    }
}

impl Notation for GraphGrammar {
    const NOUN: &'static str = "graph";
    const FORMATS: &[Format] = &[
        Format::Text,
        Format::Raw,
        Format::Latex,
        Format::Json,
        Format::Dot,
    ];

    fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let header = Header::default();
        let grammar = &*writable(self);
        let written = match format {
            Format::Text => text::grouped(grammar, header, Wrap::BarFirst, out),
            Format::Raw => text::rule_by_rule(grammar, header, out),
            Format::Latex => latex::graphs(grammar, out),
            Format::Json => json::graphs(grammar, out),
            Format::Dot => picture::write(grammar, out),
            _ => return Err(Self::unsuited(format)),
        };
        written.map_err(output)
    }

    fn circle(&self, nonterminal: Nonterminal) -> GraphBody {
        let mut calls = self.rules.iter().flat_map(|(_, body)| &body.calls);
        let used = calls.find(|call| call.nonterminal == nonterminal);
        let rank = used.map_or(0, |call| call.arguments.len());
        let arguments = (0..rank).collect();
        GraphBody {
            rank,
            calls: vec![Call {
                nonterminal,
                arguments,
            }],
            ..GraphBody::default()
        }
    }

    fn children(&self, body: &GraphBody) -> Vec<Option<String>> {
        let subtrees = body.calls.iter().map(|_| None);
        std::iter::once(Some(self.body_text(body)))
            .chain(subtrees)
            .collect()
    }
}

/// For `map_err`.
pub(super) fn output(error: io::Error) -> Error {
    Error::io(Path::new("output"))(error)
}

/// The same grammar with a start, a rule for each nonterminal, and names that can be read again.
pub(super) fn writable<L: Notation>(original: &L) -> Cow<'_, L> {
    let rules = original.rules();
    let mut grammar = Cow::Borrowed(original);
    if rules.nonterminals().len() == 0 {
        let rules = grammar.to_mut().rules_mut();
        let start = rules.declare("S");
        rules.add(start, original.circle(start));
    }
    for head in rules.undefined() {
        grammar
            .to_mut()
            .rules_mut()
            .add(head, original.circle(head));
    }
    let mut names = rules.nonterminals().map(|head| rules.name(head));
    if !names.clone().all(spelling::is_name) || !names.all_unique() {
        names::respell(grammar.to_mut().rules_mut(), &[], |name| {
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
