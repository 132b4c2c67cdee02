//! The texts that one token stands for.

use itertools::Itertools;

use super::alphabet::{DIGITS, LOWER, UPPER, is_word_char, prefix_length};
use crate::strings::{CharClass, Tokens};

/// A fixed text, or a class of texts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A keyword or a mark.
    Literal(String),
    /// A name, a number, free text or one character of a class.
    Run(Run),
    /// Text between quotes.
    Quoted(Quoted),
}

/// One character of a class, then any number of another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The first character.
    pub first: CharClass,
    /// Later characters; none, if the token is one character long.
    pub rest: CharClass,
    /// Whether `0` is allowed alone, though nothing longer starts with it.
    pub zero: bool,
}

/// Plain characters and escapes between two equal quotes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quoted {
    /// The quote.
    pub quote: char,
    /// The characters that stand for themselves.
    pub plain: CharClass,
    /// Each escape, as one class for each of its characters.
    pub escapes: Vec<Vec<CharClass>>,
    /// Whether the quotes may have nothing between them.
    pub may_be_empty: bool,
}

impl Shape {
    /// The text, if it is fixed.
    pub fn literal(&self) -> Option<&str> {
        match self {
            Self::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// Whether the shape is one fixed digit.
    pub fn is_lone_digit(&self) -> bool {
        matches!(self.literal().map(str::as_bytes), Some([b'0'..=b'9']))
    }

    /// Whether the shape is one character of a class.
    pub fn is_single(&self) -> bool {
        matches!(self, Self::Run(run) if run.rest.is_empty())
    }

    /// Whether the shape is unquoted text with spaces in it.
    pub fn is_free_text(&self) -> bool {
        matches!(self, Self::Run(run) if run.rest.contains(' ') && run.rest.contains('q'))
    }

    /// A text that narrower shapes are unlikely to have. Each `nth` gives another.
    pub fn example(&self, nth: usize) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Run(run) => run.example(nth),
            Self::Quoted(quoted) => {
                let inside = Run::of(quoted.plain.clone()).example(nth);
                format!("{0}{inside}{0}", quoted.quote)
            }
        }
    }

    /// How many examples it takes to begin and to end with each kind of character.
    pub fn variety(&self) -> usize {
        match self {
            Self::Run(run) => run.variety(),
            _ => 1,
        }
    }

    /// The lengths of the prefixes of a text that have this shape.
    pub fn lengths(&self, text: &str) -> impl Iterator<Item = usize> {
        let lengths = match self {
            Self::Literal(literal) if text.starts_with(literal) => literal.len()..literal.len() + 1,
            Self::Run(run) => 1..run.length(text) + 1,
            Self::Quoted(quoted) if text.starts_with(quoted.quote) => 2..text.len() + 1,
            _ => 0..0,
        };
        lengths.filter(move |&length| {
            text.get(..length).is_some_and(|prefix| match self {
                Self::Quoted(quoted) => prefix[1..]
                    .strip_suffix(quoted.quote)
                    .is_some_and(|s| quoted.admits(s)),
                _ => true,
            })
        })
    }

    /// Whether this shape has every text of another.
    pub fn includes(&self, other: &Self) -> bool {
        let within = |inner: &CharClass, outer: &CharClass| inner.intersection(outer) == *inner;
        match (self, other) {
            (Self::Run(run), Self::Literal(text)) => run.length(text) == text.len(),
            (Self::Run(outer), Self::Run(inner)) => {
                within(&inner.first, &outer.first)
                    && within(&inner.rest, &outer.rest)
                    && (!inner.zero || outer.length("0") == 1)
            }
            _ => false,
        }
    }

    /// Whether a character after the token could be taken for more of it.
    pub fn continues_with(&self, c: char) -> bool {
        match self {
            Self::Run(run) => run.rest.contains(c),
            Self::Literal(text) => c == ' ' && text.ends_with(' '),
            Self::Quoted(_) => false,
        }
    }

    /// Whether the token begins, or ends, like a word.
    pub fn is_wordy(&self, at_end: bool) -> bool {
        match self {
            Self::Literal(text) if at_end => text.ends_with(is_word_char),
            Self::Literal(text) => text.starts_with(is_word_char),
            Self::Run(run) => !run.first.contains(' '),
            Self::Quoted(_) => false,
        }
    }

    /// Tokens of one family are worth trying in each other's places, though no sample suggests it.
    pub fn family(&self, tokens: Tokens) -> Option<u8> {
        match (self, tokens) {
            (Self::Literal(text), Tokens::Lexical) => match text.as_bytes() {
                [b'0'..=b'9', ..] => Some(0),
                [quote @ (b'"' | b'\''), _, ..] => Some(*quote),
                _ => None,
            },
            (Self::Literal(_), Tokens::Text) => self.is_lone_digit().then_some(0),
            (Self::Literal(_), _) => None,
            (Self::Run(run), _) if run.first == DIGITS.class() && run.rest.is_empty() => Some(0),
            (Self::Run(_), _) => self.is_wordy(false).then_some(1),
            (Self::Quoted(_), _) => Some(2),
        }
    }
}

impl Run {
    /// Any number of these characters.
    pub fn of(class: CharClass) -> Self {
        Self {
            first: class.clone(),
            rest: class,
            zero: false,
        }
    }

    /// One of these characters.
    pub fn single(first: CharClass) -> Self {
        Self {
            first,
            rest: CharClass::new([]),
            zero: false,
        }
    }

    /// The length of the longest prefix of a text that has this shape.
    pub fn length(&self, text: &str) -> usize {
        match text.chars().next() {
            Some(c) if self.first.contains(c) => {
                c.len_utf8() + prefix_length(&text[c.len_utf8()..], |c| self.rest.contains(c))
            }
            first => usize::from(self.zero && first == Some('0')),
        }
    }

    /// How many examples it takes to begin and to end with each kind of character.
    pub fn variety(&self) -> usize {
        pools(&self.first).len().max(pools(&self.rest).len().min(2))
    }

    /// A first character of each group in turn, a mark and a space if they are allowed, then a character
    /// of each group.
    pub fn example(&self, nth: usize) -> String {
        let (starts, later) = (pools(&self.first), pools(&self.rest));
        let pick = |pool: &[char], nth: usize| pool[nth % pool.len()];
        if later.is_empty() {
            return pick(&starts[nth % starts.len()], nth / starts.len()).into();
        }
        let start = &starts[nth % starts.len()];
        let zero = start.iter().copied().find(|&c| c == '0');
        let mut text = String::from(zero.unwrap_or(pick(start, nth)));
        if later[0][0].is_alphanumeric() {
            text.extend("~-_.$@".chars().find(|&c| self.rest.contains(c)));
            text.extend(self.rest.contains(' ').then_some(' '));
        }
        for at in 0..later.len().max(1 + usize::from(nth >= later[0].len())) {
            let pool = &later[(nth + at + 1) % later.len()];
            text.push(pick(pool, nth + 1 + at * (nth / pool.len())));
        }
        text
    }
}

impl Quoted {
    /// Whether a text may stand between the quotes.
    pub fn admits(&self, mut inside: &str) -> bool {
        if inside.is_empty() {
            return self.may_be_empty;
        }
        let plain = [self.plain.clone()];
        let forms = || self.escapes.iter().map(Vec::as_slice).chain([&plain[..]]);
        while let Some(rest) = forms().find_map(|form| strip(form, inside)) {
            inside = rest;
        }
        inside.is_empty()
    }
}

/// A text without a prefix that has one character of each class.
fn strip<'a>(classes: &[CharClass], text: &'a str) -> Option<&'a str> {
    (classes.iter()).try_fold(text, |rest, class| rest.strip_prefix(|c| class.contains(c)))
}

/// A class's digits, capitals and small letters; or, if it has none, its first characters.
fn pools(class: &CharClass) -> Vec<Vec<char>> {
    let pool = |examples: &str| {
        examples
            .chars()
            .filter(|&c| class.contains(c))
            .collect_vec()
    };
    let mut pools = [DIGITS, UPPER, LOWER]
        .map(|group| pool(group.examples))
        .to_vec();
    pools.retain(|pool| !pool.is_empty());
    if pools.is_empty() && !class.is_empty() {
        pools.push(class.ranges().flatten().take(8).collect());
    }
    pools
}
