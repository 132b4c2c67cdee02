//! Quoted text and free text, such as a comment: tokens that may hold nearly any character.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alphabet::{
    BEYOND_ASCII, CONTROLS, DIGITS, Group, LOWER, LOWER_HEX, SCRIPTS, UPPER, UPPER_HEX, class_of,
    either, is_word_char, prefix_length, union,
};
use super::prober::{Place, Prober};
use super::scan::{Found, neighbour};
use super::shape::{Quoted, Run, Shape};
use crate::model::Result;
use crate::strings::CharClass;

/// The marks that most often end text or mean something in it. Each gets a probe of its own.
const DELICATE: &str = "\"'\\<& \t\n\r\x7f";
/// What may follow a backslash in common formats.
const ESCAPED: &str = "\\\"'/abefnrtv0 $`?";
/// The letters that start a numeric escape, with the number of its digits.
const NUMERIC: [(char, usize); 3] = [('x', 2), ('u', 4), ('U', 8)];
/// How many ends are tried for one stretch of free text.
const MOST_ENDS: usize = 4;

/// What has been found out about text.
pub struct Texts {
    /// Text that no language of names, numbers and marks is likely to allow after a word.
    wild: String,
    quoted: Vec<Quoted>,
    /// The kind of quoted text, if any, by its quote and neighbours.
    settings: FxHashMap<(char, char, char), Option<usize>>,
    free: Vec<CharClass>,
    /// The left neighbours after which text is not free.
    strict: FxHashSet<char>,
}

impl Texts {
    /// Nothing is known yet.
    pub fn new(samples: &[String]) -> Self {
        let is_used = |c: &char| samples.iter().any(|sample| sample.contains(*c));
        let rare = "~^?!@|;".chars().sorted_by_key(is_used).take(2).join("");
        Self {
            wild: format!("q {rare} z"),
            quoted: Vec::new(),
            settings: FxHashMap::default(),
            free: Vec::new(),
            strict: FxHashSet::default(),
        }
    }

    /// The quoted text that starts here, if any does.
    pub fn quoted(&mut self, text: &str, at: usize, prober: &mut Prober) -> Result<Option<Found>> {
        let Some(quote) = text[at..].chars().next().filter(|&c| "\"'`".contains(c)) else {
            return Ok(None);
        };
        for end in closing_quotes(text, at + 1, quote) {
            let (inside, place) = (&text[at + 1..end], Place::new(text, at + 1..end));
            let sides = (text[..at].chars().rev(), text[end + 1..].chars());
            let setting = (quote, neighbour(sides.0), neighbour(sides.1));
            let kind = match self.settings.get(&setting) {
                Some(&kind) if kind.is_none_or(|kind| self.quoted[kind].admits(inside)) => kind,
                _ => self.kind(quote, inside, place, prober)?,
            };
            self.settings.entry(setting).or_insert(kind);
            if let Some(kind) = kind {
                let shape = Shape::Quoted(self.quoted[kind].clone());
                return Ok(Some(Found {
                    span: at..end + 1,
                    shape,
                }));
            }
        }
        Ok(None)
    }

    fn kind(
        &mut self,
        quote: char,
        inside: &str,
        place: Place,
        prober: &mut Prober,
    ) -> Result<Option<usize>> {
        for (kind, known) in self.quoted.iter().enumerate() {
            let example = Run::of(known.plain.clone()).example(0);
            if known.quote == quote && known.admits(inside) && prober.fits(place, example)? {
                return Ok(Some(kind));
            }
        }
        if !prober.fits(place, "qz")? {
            return Ok(None);
        }
        let plain = allowed(place, prober)?.intersection(&class_of([quote]).complement());
        let mut quoted = Quoted {
            quote,
            plain,
            escapes: Vec::new(),
            may_be_empty: prober.fits(place, "")?,
        };
        add_escapes(&mut quoted, inside, place, prober)?;
        if !quoted.admits(inside)
            || !prober.fits(place, Run::of(quoted.plain.clone()).example(0))?
        {
            return Ok(None);
        }
        self.quoted.push(quoted);
        Ok(Some(self.quoted.len() - 1))
    }

    /// The free text around the word that starts here, if there is any. It may take in the last few
    /// of the tokens `before` it.
    pub fn free(
        &mut self,
        text: &str,
        at: usize,
        before: &[Found],
        prober: &mut Prober,
    ) -> Result<Option<Found>> {
        let left = neighbour(text[..at].chars().rev());
        let word = at..at + prefix_length(&text[at..], is_word_char);
        if self.strict.contains(&left) {
            return Ok(None);
        }
        let middle = Place::new(text, word.end..word.end);
        if !prober.fits(middle, &self.wild)? {
            self.strict.insert(left);
            return Ok(None);
        }
        let class = self.class(middle, prober)?;
        let run = Run::of(class.clone());
        let start = self.start(text, at, before, &class, prober)?;
        let ends = self.ends(text, word.end, &class, prober)?;
        for span in [start, at]
            .into_iter()
            .dedup()
            .cartesian_product(ends)
            .map(|(a, b)| a..b)
        {
            if run.length(&text[span.clone()]) == span.len()
                && prober.fits(Place::new(text, span.clone()), run.example(0))?
            {
                return Ok(Some(Found {
                    span,
                    shape: Shape::Run(run),
                }));
            }
        }
        Ok(None)
    }

    /// The characters allowed at a place: those of earlier free text, if they are the same.
    fn class(&mut self, place: Place, prober: &mut Prober) -> Result<CharClass> {
        for known in &self.free {
            let (inside, outside): (Vec<char>, Vec<char>) =
                marks().partition(|&c| known.contains(c));
            let outside = outside
                .into_iter()
                .filter(char::is_ascii_punctuation)
                .take(3);
            if prober.fits(place, among_letters(&inside))?
                && prober
                    .select(place, outside, |&c| among_letters(&[c]))?
                    .is_empty()
            {
                return Ok(known.clone());
            }
        }
        let class = allowed(place, prober)?;
        self.free.push(class.clone());
        Ok(class)
    }

    /// Goes left for as long as wild text may be put in before the next token.
    fn start(
        &self,
        text: &str,
        mut start: usize,
        before: &[Found],
        class: &CharClass,
        prober: &mut Prober,
    ) -> Result<usize> {
        for Found { span, shape } in before.iter().rev() {
            if matches!(shape, Shape::Run(_))
                || !text[span.clone()].chars().all(|c| class.contains(c))
                || !prober.fits(Place::new(text, span.start..span.start), &self.wild)?
            {
                break;
            }
            start = span.start;
        }
        Ok(start)
    }

    /// Where free text might end, furthest first. It goes on past a mark if wild text may follow.
    fn ends(
        &self,
        text: &str,
        from: usize,
        class: &CharClass,
        prober: &mut Prober,
    ) -> Result<Vec<usize>> {
        let limit = from + prefix_length(&text[from..], |c| class.contains(c));
        let is_mark = |(_, c): &(usize, char)| c.is_ascii_punctuation() || *c == '\n';
        let mut ends = Vec::new();
        for (at, _) in text[from..limit].char_indices().filter(is_mark) {
            ends.push(from + at);
            let after: Range<usize> = from + at + 1..from + at + 1;
            if !prober.fits(Place::new(text, after), &self.wild)? {
                return Ok(ends.into_iter().rev().take(MOST_ENDS).collect());
            }
        }
        Ok(ends
            .into_iter()
            .chain([limit])
            .rev()
            .take(MOST_ENDS)
            .collect())
    }
}

/// Where quoted text might end: reading backslashes and doubled quotes as escapes, then plainly.
fn closing_quotes(text: &str, from: usize, quote: char) -> impl Iterator<Item = usize> {
    let mut chars = text[from..].char_indices().peekable();
    let mut escaped = None;
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == quote && chars.next_if(|next| next.1 == quote).is_none() {
            escaped = Some(at);
            break;
        }
    }
    let ends = [escaped, text[from..].find(quote)].into_iter().flatten();
    ends.dedup().map(move |at| from + at)
}

fn marks() -> impl Iterator<Item = char> {
    ('!'..='~').filter(char::is_ascii_punctuation).chain([' '])
}

/// Each character between two letters, so that none can pair with another.
fn among_letters(chars: &[char]) -> String {
    format!("q{}z", chars.iter().join("q"))
}

/// The characters that may stand between two letters at a place.
fn allowed(place: Place, prober: &mut Prober) -> Result<CharClass> {
    let probe = |group: &Group| format!("q{}z", group.probe(4));
    let mut groups = prober.select(place, [UPPER, DIGITS, CONTROLS, BEYOND_ASCII], probe)?;
    if !groups.contains(&BEYOND_ASCII) && prober.fits(place, probe(&SCRIPTS[0]))? {
        groups.extend(prober.select(place, SCRIPTS, probe)?);
    }
    let mut chars = prober.select(place, DELICATE.chars(), |&c| among_letters(&[c]))?;
    let common = marks().filter(|&c| !DELICATE.contains(c)).collect_vec();
    // Most text allows all of these or hardly any, so groups that fail are tried one by one.
    let mut doubtful = vec![&common[..]];
    for size in [6, 1] {
        let fitting = prober.select(place, doubtful.clone(), |chars| among_letters(chars))?;
        doubtful.retain(|chars| !fitting.contains(chars));
        doubtful = doubtful
            .iter()
            .flat_map(|chars| chars.chunks(size))
            .collect();
        chars.extend(fitting.concat());
    }
    chars.extend(
        prober
            .select(place, doubtful, |chars| among_letters(chars))?
            .concat(),
    );
    Ok(either(
        &union(groups.into_iter().chain([LOWER])),
        &class_of(chars),
    ))
}

fn add_escapes(quoted: &mut Quoted, inside: &str, place: Place, prober: &mut Prober) -> Result<()> {
    let (quote, backslash) = (quoted.quote, class_of(['\\']));
    if prober.fits(place, format!("q{quote}{quote}z"))? {
        quoted.escapes.push(vec![class_of([quote]); 2]);
    }
    let escaped = |c: &char| format!("q\\{c}z");
    if quoted.plain.contains('\\') {
        // Either a backslash is nothing special, or it may come before anything.
        if prober.fits(place, escaped(&quote))? {
            let anything = either(&quoted.plain, &class_of([quote]));
            quoted.plain = quoted.plain.intersection(&backslash.complement());
            quoted.escapes.push(vec![backslash, anything]);
        }
        return Ok(());
    }
    let seen = inside
        .chars()
        .tuple_windows()
        .filter(|&(a, _)| a == '\\')
        .map(|(_, b)| b);
    let seen = seen.collect_vec();
    let likeliest = ['\\', quote, 'n'].into_iter().chain(seen.iter().copied());
    if seen.is_empty() && prober.select(place, likeliest, escaped)?.is_empty() {
        return Ok(());
    }
    let letters = prober.select(place, ESCAPED.chars().chain(seen).unique(), escaped)?;
    if !letters.is_empty() {
        quoted
            .escapes
            .push(vec![backslash.clone(), class_of(letters)]);
    }
    // Code points end soon after five digits, so any digit before those is 0.
    let number = |&(letter, count): &(char, usize)| format!("q\\{letter}{:0>count$}z", "aF");
    for (letter, count) in prober.select(place, NUMERIC, number)? {
        let mut escape = vec![backslash.clone(), class_of([letter])];
        escape.extend(vec![class_of(['0']); count.saturating_sub(5)]);
        escape.extend(vec![union([DIGITS, LOWER_HEX, UPPER_HEX]); count.min(5)]);
        quoted.escapes.push(escape);
    }
    Ok(())
}
