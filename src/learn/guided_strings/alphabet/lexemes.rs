//! Putting brackets around the names, numbers and quoted text of a sample, so that each is learned
//! once and then called from everywhere.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::brackets::PAIRS;
use super::prober::Prober;
use super::reading::Reading;
use super::{Alphabet, Group, Kind, Sentence, Symbol};
use crate::model::Result;

const QUOTES: &str = "\"'`";

/// A change that shows what kind of text stands at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Probe {
    /// Letters in place of what lies between two of this quote.
    Quoted(char),
    /// Spaces, a digit and a letter after a word, which only text allows.
    Text,
    /// Rare marks after a word, which only free text allows.
    Free,
    /// Letters in place of this mark, which comes before a word of free text or else after it.
    Mark(char, bool),
    /// Hyphens at the end of a word.
    Hyphens,
}

/// Finds the lexemes of samples.
pub(super) struct Lexer<'p, 'a, 'b> {
    pub prober: &'p mut Prober<'a, 'b>,
    /// The answers to probes, by the nearest mark before them.
    known: FxHashMap<(Probe, Option<char>), bool>,
    /// Two marks that the samples use least.
    wild: String,
    /// False if letters are operands by themselves, as in a regular expression.
    has_words: bool,
}

impl<'p, 'a, 'b> Lexer<'p, 'a, 'b> {
    pub(super) fn new(prober: &'p mut Prober<'a, 'b>, readings: &[Reading]) -> Result<Self> {
        let mut marks: Vec<char> = "~^?!@|;".chars().collect();
        marks.sort_by_key(|mark| readings.iter().any(|reading| reading.chars.contains(mark)));
        Ok(Self {
            has_words: !juxtaposes(prober, readings)?,
            prober,
            known: FxHashMap::default(),
            wild: format!("q {}{} z", marks[0], marks[1]),
        })
    }

    /// A sample as a sentence.
    pub(super) fn sentence(
        &mut self,
        reading: &Reading,
        alphabet: &mut Alphabet,
    ) -> Result<Sentence> {
        let mut lexemes = self.lexemes(reading, alphabet)?.into_iter().peekable();
        let mut sentence = Sentence::new();
        for (span, shape) in reading.shapes() {
            let token = Symbol::Token(alphabet.intern(shape));
            let Some((kind, lexeme)) = lexemes.peek().filter(|next| next.1.start <= span.start)
            else {
                sentence.push(token);
                continue;
            };
            let bracket = alphabet.bracket(*kind);
            let (is_first, is_last) = (span.start == lexeme.start, span.end >= lexeme.end);
            let is_quote = matches!(kind, Kind::Quoted(_)) && (is_first || is_last);
            sentence.extend(is_first.then_some(Symbol::Open(bracket)));
            sentence.extend((!is_quote).then_some(token));
            sentence.extend(lexemes.next_if(|_| is_last).map(|_| Symbol::Close(bracket)));
        }
        Ok(alphabet.nest(sentence))
    }

    fn lexemes(
        &mut self,
        reading: &Reading,
        alphabet: &mut Alphabet,
    ) -> Result<Vec<(Kind, Range<usize>)>> {
        let (chars, mut lexemes, mut at) = (&reading.chars, Vec::<(Kind, Range<usize>)>::new(), 0);
        while at < chars.len() {
            let mut found = None;
            if let Some(end) = closing_quote(chars, at) {
                if self.allows(Probe::Quoted(chars[at]), reading, at + 1..end, at)? {
                    found = Some((
                        Kind::Quoted(alphabet.literal(&String::from(chars[at]))),
                        at..end + 1,
                    ));
                }
            } else if self.has_words && is_word_char(reading, at) {
                let word = self.word(reading, at)?;
                found = Some(match self.allows(Probe::Text, reading, word.clone(), at)? {
                    true => (
                        Kind::Text,
                        self.text(reading, word, lexemes.last().map_or(0, |last| last.1.end))?,
                    ),
                    false => (word_kind(reading, &word), word),
                });
            }
            at = found.as_ref().map_or(at + 1, |found| found.1.end);
            lexemes.extend(found);
        }
        Ok(lexemes)
    }

    /// The free text around a word, from `first` at the earliest. It ends with its line, or at a
    /// mark that no letter can stand for.
    fn text(
        &mut self,
        reading: &Reading,
        word: Range<usize>,
        first: usize,
    ) -> Result<Range<usize>> {
        let is_free = self.allows(Probe::Free, reading, word.clone(), word.start)?;
        let mut is_inside = |at: usize| match reading.chars[at] {
            '\n' | '\r' => Ok(false),
            c if c.is_ascii_punctuation() && !is_free => Ok(c == '_'),
            c if c.is_ascii_punctuation() => self.allows(
                Probe::Mark(c, at < word.start),
                reading,
                at..at + 1,
                word.start,
            ),
            c => Ok(at >= word.end || !c.is_whitespace() && !c.is_alphabetic()),
        };
        let mut text = word.clone();
        while text.start > first && is_inside(text.start - 1)? {
            text.start -= 1;
        }
        while text.end < reading.chars.len() && is_inside(text.end)? {
            text.end += 1;
        }
        Ok(text)
    }

    /// The name or number that starts at a position.
    fn word(&mut self, reading: &Reading, start: usize) -> Result<Range<usize>> {
        let length = |from: usize, hyphens: bool| {
            let rest = from..reading.chars.len();
            from + rest
                .take_while(|&at| is_word_char(reading, at) || hyphens && reading.chars[at] == '-')
                .count()
        };
        let (plain, hyphenated) = (start..length(start, false), start..length(start, true));
        let is_name = !reading.chars[start].is_ascii_digit() && hyphenated != plain;
        match is_name && self.allows(Probe::Hyphens, reading, hyphenated.clone(), start)? {
            true => Ok(hyphenated),
            false => Ok(plain),
        }
    }

    /// Whether a probe may stand for a span. The answer holds wherever the same mark comes before `start`.
    fn allows(
        &mut self,
        probe: Probe,
        reading: &Reading,
        span: Range<usize>,
        start: usize,
    ) -> Result<bool> {
        let before = reading.chars[..start].iter().rev().copied();
        let mark = before
            .map(|c| if c.is_alphanumeric() { 'a' } else { c })
            .find(|&c| c != ' ');
        if let Some(&known) = self.known.get(&(probe, mark)) {
            return Ok(known);
        }
        let text = match probe {
            Probe::Quoted(_) | Probe::Mark(..) => "qz".into(),
            // Text is rare, and is not only found after these.
            Probe::Text
                if mark.is_some_and(|c| "a(,+<.".contains(c))
                    && self.known.get(&(probe, None)) != Some(&true) =>
            {
                return Ok(false);
            }
            Probe::Text => reading.text(&span) + "  9z ",
            Probe::Free => reading.text(&span) + &self.wild,
            Probe::Hyphens => reading.text(&span) + "--",
        };
        let fits = self.prober.admits(&reading.chars, span, &text)?;
        self.known.insert((probe, mark), fits);
        Ok(fits)
    }
}

fn word_kind(reading: &Reading, word: &Range<usize>) -> Kind {
    let is_hex = reading.groups[word.clone()]
        .iter()
        .flatten()
        .any(|group| group.is_hex());
    Kind::Word(match reading.chars[word.start] {
        _ if is_hex => 'f',
        '0'..='9' => '0',
        'A'..='Z' => 'A',
        _ => 'a',
    })
}

/// Whether groups in brackets may stand in the middle of a word. One alone could be a call, and
/// the letter after it an alias.
fn juxtaposes(prober: &mut Prober, readings: &[Reading]) -> Result<bool> {
    let shortest = readings.iter().sorted_by_key(|reading| reading.chars.len());
    let letter = |reading: &Reading| {
        (0..reading.chars.len())
            .find(|&at| reading.groups[at].is_some() && reading.chars[at].is_alphabetic())
    };
    let Some((reading, at)) = shortest.filter_map(|r| Some((r, letter(r)?))).next() else {
        return Ok(false);
    };
    for [open, close] in PAIRS {
        let c = reading.chars[at];
        if readings
            .iter()
            .any(|reading| reading.chars.iter().any(|&c| open.starts_with(c)))
            && prober.admits(
                &reading.chars,
                at..at + 1,
                &format!("{c}{open}{c}{close}{c}{open}{c}{close}"),
            )?
            && prober.replace(&reading.chars, at..at + 1, &format!("{c}{open}{c}"))? == Some(false)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a character is part of a name or a number, and not of a keyword.
fn is_word_char(reading: &Reading, at: usize) -> bool {
    let c = reading.chars[at];
    reading.groups[at].is_some_and(|group| !group.is_part())
        || c.is_ascii_digit() && reading.number_at(at).is_none()
        || c == '_'
            && reading
                .chars
                .get(at.wrapping_sub(1))
                .is_some_and(|&c| Group::of(c).is_some() || c == '_' || c == '0')
}

/// Where the quoted text that starts here ends. A backslash or a second quote escapes a quote, and
/// only text in three quotes has several lines.
fn closing_quote(chars: &[char], start: usize) -> Option<usize> {
    let quote = Some(chars[start]).filter(|&c| QUOTES.contains(c))?;
    let (has_lines, mut at) = (chars[start..].starts_with(&[quote; 3]), start + 1);
    loop {
        match chars[at.min(chars.len())..] {
            ['\\', _, ..] if chars[at + 2..].contains(&quote) => at += 2,
            [first, second, ..] if [first, second] == [quote; 2] => at += 2,
            [c, ..] if c == quote => return Some(at),
            [c, ..] if c != '\n' || has_lines => at += 1,
            _ => return None,
        }
    }
}
