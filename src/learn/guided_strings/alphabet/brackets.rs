//! Phrases between brackets.

use std::ops::Range;

use super::{Alphabet, Bracket, Sentence, Symbol, Token};

/// The marks that enclose a phrase wherever they match.
pub(super) const PAIRS: [[&str; 2]; 3] = [["(", ")"], ["[", "]"], ["{", "}"]];
/// Brackets nested deeper than this are plain tokens, which bounds recursion over sentences.
pub const MOST_DEPTH: usize = 200;

/// The number of symbols in the token or the bracketed phrase that a sentence begins with.
pub fn step_length(sentence: &[Symbol]) -> usize {
    let mut depth = 0;
    let is_last = |symbol: &Symbol| {
        match symbol {
            Symbol::Open(_) => depth += 1,
            Symbol::Close(_) => depth -= 1,
            Symbol::Token(_) => {}
        }
        depth == 0
    };
    sentence.iter().position(is_last).map_or(0, |at| at + 1)
}

/// The spans of a sentence's outermost tokens and bracketed phrases.
pub fn steps(sentence: &[Symbol]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        end += step_length(&sentence[start..]);
        (start < end).then_some(start..end)
    })
}

/// What a bracket encloses, and how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A phrase between two marks.
    Marks([Token; 2]),
    /// A phrase that was found to nest, after so many other kinds. Nothing is written for it.
    Nest(usize),
    /// Text between two of this quote.
    Quoted(Token),
    /// A name or a number that begins like this character. Nothing is written for it.
    Word(char),
    /// Free text, such as that of a comment. Nothing is written for it.
    Text,
}

impl Alphabet {
    /// The bracket of a kind.
    pub fn bracket(&mut self, kind: Kind) -> Bracket {
        let known = self.brackets.iter().position(|known| *known == kind);
        let bracket = Bracket(known.unwrap_or(self.brackets.len()) as u32);
        self.brackets.extend(known.is_none().then_some(kind));
        bracket
    }

    /// The kind of bracket that a symbol opens or closes.
    pub fn kind(&self, symbol: Symbol) -> Option<Kind> {
        match symbol {
            Symbol::Token(_) => None,
            Symbol::Open(bracket) | Symbol::Close(bracket) => {
                Some(self.brackets[bracket.0 as usize])
            }
        }
    }

    /// Whether a symbol opens or closes a word.
    pub fn is_word(&self, symbol: Symbol) -> bool {
        matches!(self.kind(symbol), Some(Kind::Word(_)))
    }

    /// Whether one word or free text would come right after another, and so be taken for more of it.
    /// A reserved word that touches a name makes a longer name, which may fit by accident.
    pub fn would_run_on(&self, last: Option<Symbol>, next: Option<Symbol>) -> bool {
        let Some((last, next)) = last
            .zip(next)
            .filter(|pair| !matches!(pair, (Symbol::Open(_), _)))
        else {
            return false;
        };
        let is_unbounded = |symbol| matches!(self.kind(symbol), Some(Kind::Word(_) | Kind::Text));
        let is_apart =
            |symbol| matches!(symbol, Symbol::Token(token) if self.apart.contains(&token));
        let is_word = |symbol| is_apart(symbol) || self.is_word(symbol);
        [last, next].into_iter().all(is_unbounded)
            || is_word(last) && is_word(next) && !matches!(next, Symbol::Close(_))
    }

    /// Whether a symbol opens or closes a word or some text, within which there are no brackets.
    pub fn is_lexical(&self, symbol: Symbol) -> bool {
        matches!(
            self.kind(symbol),
            Some(Kind::Word(_) | Kind::Quoted(_) | Kind::Text)
        )
    }

    /// The token that a symbol is written with, if any.
    pub fn written(&self, symbol: Symbol) -> Option<Token> {
        match (symbol, self.kind(symbol)) {
            (Symbol::Token(token), _) | (_, Some(Kind::Quoted(token))) => Some(token),
            (_, Some(Kind::Marks(marks))) => {
                Some(marks[usize::from(matches!(symbol, Symbol::Close(_)))])
            }
            _ => None,
        }
    }

    /// A sentence with its matching marks made brackets, outside those that it has.
    pub(super) fn nest(&mut self, mut sentence: Sentence) -> Sentence {
        let mut open: Vec<(usize, Token, &str)> = Vec::new();
        for at in steps(&sentence).map(|step| step.start).collect::<Vec<_>>() {
            let Symbol::Token(token) = sentence[at] else {
                continue;
            };
            let text = self.text(token);
            if let Some([_, closer]) = PAIRS.iter().find(|pair| Some(pair[0]) == text) {
                open.push((at, token, closer));
            } else if let Some((start, opener, _)) = open.pop_if(|last| Some(last.2) == text)
                && open.len() < MOST_DEPTH
            {
                let bracket = self.bracket(Kind::Marks([opener, token]));
                (sentence[start], sentence[at]) = (Symbol::Open(bracket), Symbol::Close(bracket));
            }
        }
        sentence
    }
}
