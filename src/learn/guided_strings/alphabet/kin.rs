//! Tokens that are worth trying in each other's places, though no sample suggests it.

use super::groups::{BEYOND_ASCII, CONTROLS, LOWER_HEX, SCRIPTS, UPPER_HEX};
use super::{Alphabet, Group, LOWER, NONZERO, Shape, Symbol, Token, UPPER};
use crate::strings::Tokens;

/// The characters that most often end text or mean something in it.
const DELICATE: &[u8] = b"\"'\\/<&0";

/// Given tokens of one family are numbers, or are in the same quotes.
fn family(shape: &Shape) -> Option<u8> {
    let Shape::Literal(text) = shape else {
        return None;
    };
    match text.as_bytes() {
        [b'0'..=b'9', ..] => Some(0),
        [quote @ (b'"' | b'\''), _, ..] => Some(*quote),
        _ => None,
    }
}

fn literals(chars: impl IntoIterator<Item = char>) -> impl Iterator<Item = Shape> {
    chars.into_iter().map(|c| Shape::Literal(c.into()))
}

impl Alphabet {
    /// The tokens that formats often allow where they allow this one.
    pub fn kin(&mut self, token: Token) -> Vec<Token> {
        let groups = |groups: &[Group]| groups.iter().copied().map(Shape::Group).collect();
        let and = |mut shapes: Vec<Shape>, marks: &str| {
            shapes.extend(literals(marks.chars()));
            shapes
        };
        let shapes = match self.shape(token) {
            own if self.tokens == Tokens::Lexical && family(own).is_some() => {
                let kin = self
                    .shapes
                    .iter()
                    .filter(|shape| family(shape) == family(own));
                kin.cloned().collect()
            }
            _ if !self.is_text() => Vec::new(),
            Shape::Group(LOWER) => and(groups(&[UPPER, NONZERO, SCRIPTS[0]]), "_"),
            Shape::Group(UPPER) => groups(&[LOWER]),
            Shape::Group(NONZERO) => and(Vec::new(), "0"),
            Shape::Group(LOWER_HEX) => and(groups(&[UPPER_HEX, NONZERO]), "0"),
            Shape::Group(UPPER_HEX) => and(groups(&[LOWER_HEX, NONZERO]), "0"),
            Shape::Group(group) if SCRIPTS.contains(group) => groups(&SCRIPTS),
            &Shape::Group(part) if part.examples().all(|c| c.is_ascii_digit()) => {
                literals(('0'..='9').filter(|&c| !part.contains(c))).collect()
            }
            Shape::Group(_) | Shape::Number(_) => Vec::new(),
            Shape::Literal(text) => match text.as_bytes() {
                b" " => and(Vec::new(), "\t\n"),
                b"\n" => and(Vec::new(), "\r"),
                b"-" => and(Vec::new(), "+"),
                b"0" => groups(&[NONZERO]),
                [b'1'..=b'9'] => literals('0'..='9').collect(),
                &[c @ b'a'..=b'z'] => and(groups(&[LOWER]), &char::from(c - 32).to_string()),
                &[c @ b'A'..=b'Z'] => and(groups(&[UPPER]), &char::from(c + 32).to_string()),
                _ => Vec::new(),
            },
        };
        shapes.into_iter().map(|shape| self.intern(shape)).collect()
    }

    /// The letter that a token is, with all the others of its case.
    pub fn fellow_letters(&mut self, token: Token) -> Vec<Token> {
        let letters = match self.text(token).map(str::as_bytes) {
            Some([b'a'..=b'z']) => 'a'..='z',
            Some([b'A'..=b'Z']) => 'A'..='Z',
            _ => return Vec::new(),
        };
        literals(letters).map(|shape| self.intern(shape)).collect()
    }

    /// What free text may hold beside letters and digits, the likeliest first.
    pub fn free_text(&mut self) -> Vec<Token> {
        let marks = literals("~?!^@ .,:;-+*/=_#$%|()[]{}<>&`'\"\\\t\n\r\x7f".chars());
        let shapes = marks.chain([BEYOND_ASCII, CONTROLS].map(Shape::Group));
        shapes.map(|shape| self.intern(shape)).collect()
    }

    /// A number for what a symbol looks like, unless it is one of a kind. What looks different is
    /// often used differently.
    pub fn look(&self, symbol: Symbol) -> Option<u8> {
        let Symbol::Token(token) = symbol else {
            return None;
        };
        match self.text(token)?.as_bytes() {
            _ if self.is_blank(symbol) => Some(0),
            [c] if DELICATE.contains(c) => None,
            _ => Some(1 + u8::from(self.is_wordy(symbol))),
        }
    }

    /// Whether words that begin with these two tokens are of one kind.
    pub fn begin_alike(&self, one: Token, other: Token) -> bool {
        let is_digit = |token| {
            ['9', '0']
                .iter()
                .any(|&c| self.matches(token, &[c.into()]).is_some())
        };
        is_digit(one) == is_digit(other) || self.is_hex(Symbol::Token(one))
    }

    /// Whether a symbol is `0`, the other digits, or the Latin letters of one case.
    pub fn is_plain(&self, symbol: Symbol) -> bool {
        let is_group = |token| matches!(self.shape(token), Shape::Group(LOWER | UPPER | NONZERO));
        matches!(symbol, Symbol::Token(token) if is_group(token) || self.text(token) == Some("0"))
    }

    /// The token of the letters `a` to `f`.
    pub fn hex_digit(&mut self) -> Token {
        self.intern(Shape::Group(LOWER_HEX))
    }

    /// Whether a symbol is the hexadecimal digits of one case.
    pub fn is_hex(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Token(token) if matches!(self.shape(token), Shape::Group(group) if group.is_hex()))
    }
}
