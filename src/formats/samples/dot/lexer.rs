//! DOT's tokens, which graph grammars use too.

use std::borrow::Cow;
use std::fmt;

use super::super::source::excerpt;
use crate::model::{Error, Place, Result};

/// A token of DOT.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, a number, a quoted string or an HTML string.
    Id(Id<'a>),
    /// `->` if directed, else `--`.
    Edge {
        /// Whether it has an arrowhead.
        directed: bool,
    },
    /// Any other character, such as `{`, `;`, `(` or `|`.
    Mark(char),
    /// The end of the text.
    End,
}

/// An identifier. `a` and `"a"` name the same vertex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id<'a> {
    /// Its text, without the quotes or the outer angle brackets.
    pub text: Cow<'a, str>,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spelling {
    Bare,
    Quoted,
    Html,
}

impl Id<'_> {
    /// Whether it is this keyword: unquoted, and in any case.
    pub fn is_keyword(&self, keyword: &str) -> bool {
        self.spelling == Spelling::Bare && self.text.eq_ignore_ascii_case(keyword)
    }

    /// Its meaning as a label: `\\` is a backslash and `\n` a line break. `\N` alone, which is
    /// how Graphviz writes its default, is no label.
    pub fn label(&self) -> Cow<'_, str> {
        if self.spelling != Spelling::Quoted || !self.text.contains('\\') {
            return Cow::Borrowed(&self.text);
        }
        if self.text == r"\N" {
            return Cow::Borrowed("");
        }
        let pieces: Vec<String> = (self.text.split(r"\\"))
            .map(|piece| piece.replace(r"\n", "\n").replace(r"\r", "\r"))
            .collect();
        Cow::Owned(pieces.join(r"\"))
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => f.write_str(&excerpt(&id.text)),
            Self::Edge { directed: true } => f.write_str("`->`"),
            Self::Edge { directed: false } => f.write_str("`--`"),
            Self::Mark(mark) => write!(f, "`{}`", mark.escape_debug()),
            Self::End => f.write_str("the end of the text"),
        }
    }
}

/// Reads tokens, one ahead. It skips space and the comments `//`, `/* */` and `#`.
/// Clone it to look further ahead.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    file: &'a str,
    text: &'a str,
    next: Token<'a>,
    start: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    /// Starts on `text`; errors will name `file`.
    pub fn new(file: &'a str, text: &'a str) -> Result<Self> {
        let mut lexer = Self {
            file,
            text,
            next: Token::End,
            start: 0,
            end: 0,
        };
        lexer.advance()?;
        Ok(lexer)
    }

    /// The next token.
    pub fn peek(&self) -> &Token<'a> {
        &self.next
    }

    /// The byte at which the next token starts.
    pub fn offset(&self) -> usize {
        self.start
    }

    /// Takes the next token.
    pub fn advance(&mut self) -> Result<Token<'a>> {
        self.start = self.skip_space(self.end)?;
        let (token, end) = self.scan(self.start)?;
        self.end = end;
        Ok(std::mem::replace(&mut self.next, token))
    }

    /// Takes the next token if it is this mark.
    pub fn eat(&mut self, mark: char) -> Result<bool> {
        self.advance_if(self.next == Token::Mark(mark))
    }

    /// Takes the next token if it is this keyword.
    pub fn eat_keyword(&mut self, keyword: &str) -> Result<bool> {
        self.advance_if(matches!(&self.next, Token::Id(id) if id.is_keyword(keyword)))
    }

    /// Takes the next token if it is an identifier.
    pub fn eat_id(&mut self) -> Result<Option<Id<'a>>> {
        let Token::Id(id) = &self.next else {
            return Ok(None);
        };
        let id = id.clone();
        self.advance()?;
        Ok(Some(id))
    }

    /// Takes this mark, or fails.
    pub fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark)? {
            return Ok(());
        }
        Err(self.expected(&format!("`{mark}`")))
    }

    /// Takes an identifier, or fails with "expected `what`".
    pub fn id(&mut self, what: &str) -> Result<Id<'a>> {
        self.eat_id()?.ok_or_else(|| self.expected(what))
    }

    /// Takes any number of lists such as `[color=red, label=a]`, and returns the last label.
    pub fn attributes(&mut self) -> Result<Option<Id<'a>>> {
        let mut label = None;
        while self.eat('[')? {
            while !self.eat(']')? {
                let name = self.id("an attribute or `]`")?;
                self.expect('=')?;
                let value = self.id("a value, in quotes unless it is a name or a number")?;
                if name.text == "label" {
                    label = Some(value);
                }
                if !self.eat(',')? {
                    self.eat(';')?;
                }
            }
        }
        Ok(label)
    }

    /// The error "expected `what`, found" the next token.
    pub fn expected(&self, what: &str) -> Error {
        self.error_at(self.start, format!("expected {what}, found {}", self.next))
    }

    /// An error with the line and column of a byte.
    pub fn error_at(&self, offset: usize, cause: impl Into<String>) -> Error {
        Place::offset(self.file, self.text, offset).error(cause)
    }

    fn advance_if(&mut self, wanted: bool) -> Result<bool> {
        if wanted {
            self.advance()?;
        }
        Ok(wanted)
    }

    fn skip_space(&self, mut at: usize) -> Result<usize> {
        loop {
            let rest = self.text[at..].trim_start();
            at = self.text.len() - rest.len();
            at += match rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(length) => length + 4,
                    None => return Err(self.error_at(at, "this comment is never closed")),
                },
                _ => return Ok(at),
            };
        }
    }

    /// The token at a byte, and the byte after it.
    fn scan(&self, at: usize) -> Result<(Token<'a>, usize)> {
        let rest = &self.text[at..];
        let Some(first) = rest.chars().next() else {
            return Ok((Token::End, at));
        };
        let length = match rest.as_bytes() {
            [b'-', b'-', ..] => return Ok((Token::Edge { directed: false }, at + 2)),
            [b'-', b'>', ..] => return Ok((Token::Edge { directed: true }, at + 2)),
            [b'"', ..] => return self.quoted(at),
            [b'<', ..] => return self.html(at),
            _ if is_letter(first) => name_length(rest),
            _ => number_length(rest),
        };
        if length == 0 {
            return Ok((Token::Mark(first), at + first.len_utf8()));
        }
        if rest[length..].starts_with(is_letter) {
            // Graphviz warns, and reads `2a` as two vertices: never what was meant.
            return Err(self.error_at(at, "a name that starts with a digit needs quotes"));
        }
        Ok((id(&rest[..length], Spelling::Bare), at + length))
    }

    /// A quoted string, or several joined by `+`.
    fn quoted(&self, at: usize) -> Result<(Token<'a>, usize)> {
        let (mut text, mut end) = self.one_quoted(at)?;
        loop {
            let plus = self.skip_space(end)?;
            if !self.text[plus..].starts_with('+') {
                return Ok((id(text, Spelling::Quoted), end));
            }
            let quote = self.skip_space(plus + 1)?;
            if !self.text[quote..].starts_with('"') {
                return Err(self.error_at(quote, "expected a quoted string after `+`"));
            }
            let (more, after) = self.one_quoted(quote)?;
            text.push_str(&more);
            end = after;
        }
    }

    fn one_quoted(&self, at: usize) -> Result<(String, usize)> {
        let mut text = String::new();
        let mut chars = self.text[at..].char_indices().skip(1);
        while let Some((offset, c)) = chars.next() {
            match c {
                '"' => return Ok((text, at + offset + 1)),
                '\\' => match chars.next() {
                    Some((_, '"')) => text.push('"'),
                    Some((_, '\n')) | None => {}
                    Some((_, other)) => text.extend(['\\', other]),
                },
                _ => text.push(c),
            }
        }
        Err(self.error_at(at, "this quote is never closed"))
    }

    fn html(&self, at: usize) -> Result<(Token<'a>, usize)> {
        let mut depth = 0;
        for (end, byte) in (at..).zip(self.text[at..].bytes()) {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            if depth == 0 {
                return Ok((id(&self.text[at + 1..end], Spelling::Html), end + 1));
            }
        }
        Err(self.error_at(at, "this `<` is never closed"))
    }
}

fn id<'a>(text: impl Into<Cow<'a, str>>, spelling: Spelling) -> Token<'a> {
    let text = text.into();
    Token::Id(Id { text, spelling })
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}

fn name_length(rest: &str) -> usize {
    let end = rest.find(|c: char| !is_letter(c) && !c.is_ascii_digit());
    end.unwrap_or(rest.len())
}

/// 0 if no number starts here.
fn number_length(rest: &str) -> usize {
    let digits = |from: usize| rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(rest.starts_with('-'));
    let whole = digits(sign);
    let point = usize::from(rest[sign + whole..].starts_with('.'));
    match whole + digits(sign + whole + point) {
        0 => 0,
        all => sign + point + all,
    }
}
