//! What sentences are made of: tokens, and the brackets between which a phrase is nested.
//!
//! Tokens are given by the settings, or else they are keywords, single marks, bounded numbers and
//! groups of characters. A name, a number or some text is then a phrase of such tokens, in a
//! bracket of its own.

mod bounds;
mod brackets;
mod groups;
mod kin;
mod lexemes;
mod mates;
mod numbers;
mod parts;
mod prober;
mod reading;
mod scan;
mod spelling;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use bounds::Bounds;
pub use brackets::{Kind, MOST_DEPTH, step_length, steps};
use groups::UPPER;
pub use groups::{Group, LOWER, NONZERO, class_of};
pub use scan::scan;
use spelling::Spacing;

use crate::model::{Control, Result};
use crate::strings::Tokens;

/// A fixed text, any one character of a group, or a bounded number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token(u32);

/// A way to enclose a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bracket(u32);

/// One element of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// A token.
    Token(Token),
    /// The start of a nested phrase.
    Open(Bracket),
    /// Its end.
    Close(Bracket),
}

/// Symbols whose brackets are balanced.
pub type Sentence = Vec<Symbol>;

/// A character of exact text, or else the number of a token.
pub type Unit = u32;

/// The texts of a token.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A keyword, a mark or a given token.
    Literal(String),
    /// One character of a group.
    Group(Group),
    /// A number within bounds.
    Number(Bounds),
}

/// The tokens and brackets met so far.
#[derive(Debug)]
pub struct Alphabet {
    tokens: Tokens,
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// By token: the units of a literal, or the characters with which a group is asked about.
    units: Vec<Vec<Unit>>,
    brackets: Vec<Kind>,
    /// The keywords that no name may be spelled like.
    reserved: Vec<Token>,
    /// Those of them that touch no letter or digit in any sample.
    apart: Vec<Token>,
    /// Single letters that mean something of their own somewhere.
    special: Vec<char>,
    /// By given token: those that the samples use like it.
    mates: FxHashMap<Token, Vec<Token>>,
    spacing: Spacing,
}

impl Alphabet {
    /// An alphabet with no tokens yet.
    pub fn new(tokens: Tokens) -> Self {
        Self {
            tokens,
            shapes: IndexSet::default(),
            units: Vec::new(),
            brackets: Vec::new(),
            reserved: Vec::new(),
            apart: Vec::new(),
            special: Vec::new(),
            mates: FxHashMap::default(),
            spacing: Spacing::default(),
        }
    }

    /// The given tokens that the samples split into, and the samples as sentences.
    pub fn given(
        tokens: Tokens,
        samples: &[String],
        control: &Control,
    ) -> Result<(Self, Vec<Sentence>)> {
        let (mut alphabet, mut sentences) = (Self::new(tokens), Vec::new());
        for sample in samples {
            control.check()?;
            let (mut row, mut end) = (Vec::<Token>::new(), 0);
            for span in tokens.spans(sample) {
                let token = alphabet.literal(&sample[span.clone()]);
                if let Some(&before) = row.last() {
                    alphabet.spacing.observe((before, token), end < span.start);
                }
                row.push(token);
                end = span.end;
            }
            sentences.push(alphabet.nest(row.into_iter().map(Symbol::Token).collect()));
        }
        alphabet.find_mates(&sentences);
        Ok((alphabet, sentences))
    }

    /// The token with this text.
    pub fn literal(&mut self, text: &str) -> Token {
        self.intern(Shape::Literal(text.into()))
    }

    /// The token with this shape.
    pub fn intern(&mut self, shape: Shape) -> Token {
        let (index, is_new) = self.shapes.insert_full(shape);
        if is_new {
            let units = match &self.shapes[index] {
                Shape::Literal(text) if self.is_text() => text.chars().map(Unit::from).collect(),
                Shape::Literal(_) => vec![index as Unit],
                Shape::Number(bounds) => bounds.most.to_string().chars().map(Unit::from).collect(),
                Shape::Group(group) => {
                    let plain = group
                        .examples()
                        .filter(|c| group.is_part() || !self.special.contains(c));
                    match plain.clone().count() {
                        0 | 1 => group.examples().map(Unit::from).collect(),
                        _ => plain.map(Unit::from).collect(),
                    }
                }
            };
            self.units.push(units);
        }
        Token(index as u32)
    }

    /// The token with this shape, if there is one.
    pub fn find(&self, shape: &Shape) -> Option<Token> {
        Some(Token(self.shapes.get_index_of(shape)? as u32))
    }

    /// How the grammar splits text.
    pub fn tokens(&self) -> Tokens {
        self.tokens
    }

    /// Whether sentences stand for exact text, and not for given tokens.
    pub fn is_text(&self) -> bool {
        self.tokens == Tokens::Text
    }

    /// The texts of a token.
    pub fn shape(&self, token: Token) -> &Shape {
        &self.shapes[token.0 as usize]
    }

    /// The text of a token, if it has only one.
    pub fn text(&self, token: Token) -> Option<&str> {
        match self.shape(token) {
            Shape::Literal(text) => Some(text),
            Shape::Group(_) | Shape::Number(_) => None,
        }
    }

    /// Whether a symbol is written with letters or digits.
    pub fn is_wordy(&self, symbol: Symbol) -> bool {
        let Symbol::Token(token) = symbol else {
            return self.is_word(symbol);
        };
        let text = self.text(token);
        text.is_none_or(|text| text.starts_with(char::is_alphanumeric))
    }

    /// Whether a symbol is white space.
    pub fn is_blank(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Token(t) if self.text(t).is_some_and(|t| t.trim().is_empty()))
    }

    /// The keywords that no name may be spelled like.
    pub fn reserved(&self) -> impl Iterator<Item = &str> {
        self.reserved.iter().filter_map(|&token| self.text(token))
    }

    /// A text as units, unless it has a token that no sample has.
    pub fn read(&self, text: &str) -> Option<Vec<Unit>> {
        if self.is_text() {
            return Some(text.chars().map(Unit::from).collect());
        }
        let unit = |token: &str| Some(self.find(&Shape::Literal(token.into()))?.0);
        self.tokens.split(text).map(unit).collect()
    }

    /// How many of these units a token takes, if they begin with it.
    pub fn matches(&self, token: Token, units: &[Unit]) -> Option<usize> {
        let first = *units.first()?;
        match self.shape(token) {
            Shape::Group(group) => group.contains(char::from_u32(first)?).then_some(1),
            Shape::Number(bounds) => bounds.matches(units),
            Shape::Literal(_) => {
                let own = &self.units[token.0 as usize];
                (own[0] == first && units.starts_with(own)).then_some(own.len())
            }
        }
    }

    /// Whether a whole word that is reserved begins at a position.
    pub fn is_reserved_at(&self, units: &[Unit], at: usize) -> bool {
        let is_word = |at: usize| {
            let c = units.get(at).copied().and_then(char::from_u32);
            c.is_some_and(|c| c.is_alphanumeric() || c == '_')
        };
        let is_whole = |&word: &Token| {
            let length = self.matches(word, &units[at..]);
            length.is_some_and(|length| !is_word(at + length) && !is_word(at.wrapping_sub(1)))
        };
        self.reserved.iter().any(is_whole)
    }
}
