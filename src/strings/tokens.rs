//! Splitting text into tokens and joining it again.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::model::Sample;

/// How a string is split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tokens {
    /// Graphemes, spaces included.
    Chars,
    /// Runs of non-space.
    Words,
    /// Numbers, names, quoted strings and single marks; spaces only separate them.
    Lexical,
    /// The exact text, by code points. A terminal may then be any run of them, such as `'while'`.
    Text,
}

impl Tokens {
    /// `Words` if any sample has a space between tokens, else `Chars`.
    pub fn guess(samples: &[String]) -> Self {
        if samples.iter().any(|sample| sample.trim().contains(' ')) {
            Self::Words
        } else {
            Self::Chars
        }
    }

    /// The name that `--tokens` and a grammar file's header use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chars => "chars",
            Self::Words => "words",
            Self::Lexical => "lexical",
            Self::Text => "text",
        }
    }

    /// Whether white space only separates tokens, and so is never one.
    pub fn skips_space(self) -> bool {
        matches!(self, Self::Words | Self::Lexical)
    }

    /// The byte ranges of the tokens of `text`.
    pub fn spans(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            if self.skips_space() {
                at = text.len() - text[at..].trim_start().len();
            }
            let start = at;
            at += self.first_length(&text[at..])?;
            Some(start..at)
        })
    }

    /// The tokens of `text`.
    pub fn split(self, text: &str) -> impl Iterator<Item = &str> {
        self.spans(text).map(|span| &text[span])
    }

    /// Appends a token so that the text splits there again.
    pub fn push(self, text: &mut String, token: &str) {
        match self {
            Self::Chars | Self::Text => {}
            _ if text.is_empty() => {}
            Self::Words => text.push(' '),
            Self::Lexical => text.push_str(lexical_gap(text, token)),
        }
        text.push_str(token);
    }

    /// The text that has these tokens.
    pub fn join<'a>(self, tokens: impl IntoIterator<Item = &'a str>) -> String {
        let mut text = String::new();
        tokens
            .into_iter()
            .for_each(|token| self.push(&mut text, token));
        text
    }

    fn first_length(self, rest: &str) -> Option<usize> {
        let first = rest.chars().next()?;
        Some(match self {
            Self::Text => first.len_utf8(),
            Self::Words => rest.find(char::is_whitespace).unwrap_or(rest.len()),
            Self::Chars => grapheme_length(rest),
            Self::Lexical => lexeme_length(rest, first),
        })
    }
}

fn grapheme_length(rest: &str) -> usize {
    match rest.as_bytes() {
        // Two ASCII characters never form one grapheme, except CR LF.
        [first, second, ..] if first.is_ascii() && second.is_ascii() && *first != b'\r' => 1,
        _ => rest.graphemes(true).next().map_or(0, str::len),
    }
}

/// Whether a character can be part of a name or a number.
pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// What goes between `text` and the next lexeme. Marks stay tight, so that `<` and `=` make `<=`.
fn lexical_gap(text: &str, token: &str) -> &'static str {
    let is_mark = |c: char| c.is_ascii_punctuation() && !matches!(c, '_' | '"' | '\'');
    // Only the end of a line keeps an unclosed quote from finding a partner in this token.
    let closes = |quote: &str| {
        let line = || text.rsplit('\n').next().unwrap_or(text);
        token.contains(quote) && Tokens::Lexical.split(line()).any(|lexeme| lexeme == quote)
    };
    let makes_fraction = || {
        let whole = text.strip_suffix('.');
        token.starts_with(|c: char| c.is_ascii_digit())
            && whole.is_some_and(|whole| whole.ends_with(|c| is_word_char(c) || !c.is_ascii()))
    };
    let tight = token.starts_with(is_mark)
        || text.ends_with(is_mark)
            && token.starts_with(|c: char| c.is_ascii())
            && !makes_fraction();
    if closes("'") || closes("\"") {
        "\n"
    } else if tight && !text.ends_with([',', ';']) {
        ""
    } else {
        " "
    }
}

fn lexeme_length(rest: &str, first: char) -> usize {
    let word = |text: &str| -> usize {
        text.graphemes(true)
            .take_while(|grapheme| grapheme.starts_with(is_word_char))
            .map(str::len)
            .sum()
    };
    let length = match first {
        '"' | '\'' => quoted_length(rest, first),
        '0'..='9' => {
            let whole = word(rest);
            match rest.as_bytes()[whole..] {
                [b'.', b'0'..=b'9', ..] => whole + 1 + word(&rest[whole + 1..]),
                _ => whole,
            }
        }
        _ => word(rest),
    };
    length.max(grapheme_length(rest))
}

/// The length of the quoted string that starts a text; 0 if it is not closed on its line.
pub(crate) fn quoted_length(rest: &str, quote: char) -> usize {
    let mut chars = rest.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next_if(|&(_, next)| next != '\n')),
            '\n' => break,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    0
}

impl Sample for String {
    type Key = String;
    /// A range of bytes.
    type Mark = Range<usize>;

    fn key(&self) -> String {
        self.clone()
    }

    fn text(&self) -> Cow<'_, str> {
        Cow::Borrowed(self)
    }
}
