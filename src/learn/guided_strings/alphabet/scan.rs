//! Splitting exact text into tokens. A word is a keyword if no other letters can stand for it.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexemes::Lexer;
use super::{Alphabet, Group, NONZERO, Sentence, Shape};
use crate::learn::Question;
use crate::learn::guided_strings::record::{Record, Tutor};
use crate::model::Result;
use crate::strings::Tokens;

const REASON: &str = "The marked text was put into a member, to find out what its tokens are. \
    A yes shows that any letters or digits may stand there. \
    A no shows that the member has a keyword there, or that the marked word is reserved.";
/// A keyword of this many letters is not asked about again.
const UNMISTAKABLE: usize = 3;
/// In how many kinds of name each keyword is tried.
const NAME_PLACES: usize = 3;

/// The nearest marks on both sides of a word.
type Setting = (Option<char>, Option<char>);

/// A sample, and for each character the group that can stand in its place.
pub(super) struct Reading {
    pub chars: Vec<char>,
    pub groups: Vec<Option<Group>>,
}

/// Asks about changed samples.
pub(super) struct Prober<'a, 'b> {
    record: &'a mut Record,
    teacher: &'a mut Tutor<'b>,
    reason: Arc<str>,
}

struct Scanner<'a, 'b> {
    prober: Prober<'a, 'b>,
    keywords: FxHashSet<String>,
    /// What was found for each word that is not just any name or number, by its setting.
    peculiar: FxHashMap<(String, Setting), Vec<Option<Group>>>,
}

/// The tokens that a few questions find in the samples, and the samples as sentences.
pub fn scan(record: &mut Record, teacher: &mut Tutor) -> Result<(Alphabet, Vec<Sentence>)> {
    let mut readings = record.samples.iter().map(|s| Reading::new(s)).collect_vec();
    let mut scanner = Scanner {
        prober: Prober {
            record,
            teacher,
            reason: REASON.into(),
        },
        keywords: FxHashSet::default(),
        peculiar: FxHashMap::default(),
    };
    for reading in readings.iter_mut().sorted_by_key(|r| r.chars.len()) {
        scanner.read(reading)?;
    }
    let mut alphabet = Alphabet::new(Tokens::Text);
    let keywords = scanner.keywords.iter().cloned().sorted().collect_vec();
    let singles = keywords.iter().filter_map(|k| k.chars().exactly_one().ok());
    alphabet.special = singles.collect();
    for keyword in keywords.iter().filter(|k| k.chars().count() > 1) {
        if scanner.is_reserved(keyword, &readings)? {
            let token = alphabet.literal(keyword);
            alphabet.reserved.push(token);
        }
    }
    let (mut lexer, mut sentences) = (Lexer::new(&mut scanner.prober, &readings)?, Vec::new());
    for reading in &mut readings {
        for word in reading.words() {
            let text = reading.text(&word);
            if alphabet.reserved().any(|reserved| reserved == text) {
                reading.groups[word].fill(None);
            }
        }
        sentences.push(lexer.sentence(reading, &mut alphabet)?);
    }
    Ok((alphabet, sentences))
}

impl Reading {
    fn new(text: &str) -> Self {
        Self {
            chars: text.chars().collect(),
            groups: text.chars().map(Group::of).collect(),
        }
    }

    pub(super) fn text(&self, span: &Range<usize>) -> String {
        self.chars[span.clone()].iter().collect()
    }

    /// The spans of the characters that are alike by `key`, which leaves out those with `None`.
    fn runs<K: PartialEq>(&self, key: impl Fn(usize) -> Option<K>) -> Vec<Range<usize>> {
        let spans = (0..self.chars.len()).filter(|&at| key(at).is_some());
        let join = |left: Range<usize>, right: Range<usize>| match left.end == right.start
            && key(left.start) == key(right.start)
        {
            true => Ok(left.start..right.end),
            false => Err((left, right)),
        };
        spans.map(|at| at..at + 1).coalesce(join).collect()
    }

    /// The runs of letters, and those of digits other than `0`.
    fn words(&self) -> Vec<Range<usize>> {
        self.runs(|at| Some(Group::of(self.chars[at])? == NONZERO))
    }

    /// The runs of letters that must stay as they are.
    fn keywords(&self) -> Vec<Range<usize>> {
        let is_letter = |at: usize| Group::of(self.chars[at]).is_some_and(|g| g != NONZERO);
        self.runs(|at| (is_letter(at) && self.groups[at].is_none()).then_some(()))
    }

    fn setting(&self, word: &Range<usize>) -> Setting {
        let kind = |&c: &char| if c.is_alphanumeric() { 'a' } else { c };
        let (before, after) = (&self.chars[..word.start], &self.chars[word.end..]);
        (before.last().map(kind), after.first().map(kind))
    }

    pub(super) fn shapes(&self) -> Vec<(Range<usize>, Shape)> {
        let (mut shapes, mut start) = (Vec::new(), 0);
        let mut keywords = self.keywords().into_iter().peekable();
        while start < self.chars.len() {
            let keyword = keywords.next_if(|keyword| keyword.start == start);
            let span = keyword.unwrap_or(start..start + 1);
            let literal = || Shape::Literal(self.text(&span));
            shapes.push((
                span.clone(),
                self.groups[start].map_or_else(literal, Shape::Group),
            ));
            start = span.end;
        }
        shapes
    }

    /// The characters with those of some spans changed within their groups, and no two spans alike.
    fn changed(&self, spans: &[Range<usize>], group: impl Fn(char) -> Option<Group>) -> Vec<char> {
        let mut chars = self.chars.clone();
        for (nth, span) in spans.iter().enumerate() {
            for at in span.clone() {
                let old = chars[at];
                let Some(group) = group(old) else { continue };
                let skipped = if group == NONZERO || at > span.start {
                    0
                } else {
                    nth
                };
                let mut others = group.examples.chars().cycle().skip(skipped);
                chars[at] = others.find(|&c| c != old).unwrap_or(old);
            }
        }
        chars
    }
}

impl Scanner<'_, '_> {
    fn read(&mut self, reading: &mut Reading) -> Result<()> {
        let (mut doubtful, mut likely) = (Vec::new(), Vec::new());
        for word in reading.words() {
            let key = (reading.text(&word), reading.setting(&word));
            if let Some(known) = self.peculiar.get(&key) {
                reading.groups[word].copy_from_slice(known);
            } else if !self.keywords.contains(&key.0) {
                likely.push(word);
            } else if word.len() < UNMISTAKABLE {
                doubtful.push(word);
            } else {
                reading.groups[word].fill(None);
            }
        }
        let mut batches = doubtful.chunks(1).chain([&likely[..]]).collect_vec();
        while let Some(words) = batches.pop() {
            if words.is_empty() || self.may_change(reading, words, Group::of)? {
                continue;
            }
            match words {
                [word] => self.examine(reading, word.clone())?,
                _ => batches.extend(words.chunks(words.len().div_ceil(2))),
            }
        }
        let keywords = reading.keywords().into_iter();
        self.keywords.extend(keywords.map(|k| reading.text(&k)));
        Ok(())
    }

    /// Finds which characters of a word are fixed, given that some are.
    fn examine(&mut self, reading: &mut Reading, word: Range<usize>) -> Result<()> {
        let hex = |c| Group::of(c)?.hex().filter(|hex| hex.contains(c));
        let one = |at: usize| [at..at + 1; 1];
        let is_hex = reading.chars[word.clone()]
            .iter()
            .all(|&c| hex(c).is_some());
        let whole = std::slice::from_ref(&word);
        if is_hex && self.may_change(reading, whole, hex)? {
            for at in word.clone() {
                reading.groups[at] = hex(reading.chars[at]);
            }
        } else if word.len() == 1
            || !reading.chars[word.start].is_numeric()
                && !self.may_change(reading, &one(word.end - 1), Group::of)?
                && !self.may_change(reading, &one(word.start), Group::of)?
        {
            reading.groups[word.clone()].fill(None);
        } else {
            for at in word.clone() {
                if !self.may_change(reading, &one(at), Group::of)? {
                    let group = hex(reading.chars[at]);
                    let fits = group.is_some() && self.may_change(reading, &one(at), hex)?;
                    reading.groups[at] = group.filter(|_| fits);
                }
            }
        }
        let key = (reading.text(&word), reading.setting(&word));
        self.peculiar.insert(key, reading.groups[word].to_vec());
        Ok(())
    }

    /// Whether some name of the samples cannot be spelled like a keyword.
    fn is_reserved(&mut self, keyword: &str, readings: &[Reading]) -> Result<bool> {
        let groups = keyword.chars().map(Group::of).dedup().collect_vec();
        let shortest = readings.iter().sorted_by_key(|reading| reading.chars.len());
        let names = shortest.flat_map(|r| r.words().into_iter().map(move |word| (r, word)));
        let is_alike = |(reading, word): &(&Reading, Range<usize>)| {
            word.len() > 1 && reading.groups[word.clone()].iter().dedup().eq(&groups)
        };
        let places = names
            .filter(is_alike)
            .unique_by(|(r, word)| r.setting(word));
        for (reading, word) in places.take(NAME_PLACES) {
            if self.prober.replace(&reading.chars, word, keyword)? == Some(false) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// With no answer, what is in the sample is all that is known to fit.
    fn may_change(
        &mut self,
        reading: &Reading,
        spans: &[Range<usize>],
        group: impl Fn(char) -> Option<Group>,
    ) -> Result<bool> {
        let mark = spans[0].start..spans[spans.len() - 1].end;
        let text: String = reading.changed(spans, group)[mark.clone()].iter().collect();
        Ok(self.prober.replace(&reading.chars, mark, &text)? == Some(true))
    }
}

impl Prober<'_, '_> {
    /// Whether a member is still one with other text in place of a span of its characters.
    pub(super) fn replace(
        &mut self,
        chars: &[char],
        span: Range<usize>,
        text: &str,
    ) -> Result<Option<bool>> {
        let before: String = chars[..span.start].iter().collect();
        let question = Question {
            mark: before.len()..before.len() + text.len(),
            sample: before + text + &chars[span.end..].iter().collect::<String>(),
            reason: self.reason.clone(),
        };
        Ok(self.record.ask(self.teacher, &[question])?[0])
    }
}
