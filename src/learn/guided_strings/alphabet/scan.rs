//! Splitting exact text into tokens. A word is a keyword if no other letters can stand for it.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexemes::Lexer;
use super::numbers::find_numbers;
use super::parts::find_parts;
use super::prober::Prober;
use super::reading::{Reading, Setting};
use super::{Alphabet, Group, Sentence};
use crate::learn::guided_strings::record::{Record, Tutor};
use crate::model::Result;
use crate::strings::Tokens;

/// A keyword of this many letters is not asked about again.
const UNMISTAKABLE: usize = 3;
/// In how many kinds of name each keyword is tried.
const NAME_PLACES: usize = 3;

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
        prober: Prober::new(record, teacher),
        keywords: FxHashSet::default(),
        peculiar: FxHashMap::default(),
    };
    for reading in readings.iter_mut().sorted_by_key(|r| r.chars.len()) {
        scanner.read(reading)?;
    }
    find_numbers(&mut scanner.prober, &mut readings)?;
    let mut alphabet = Alphabet::new(Tokens::Text);
    let singles = scanner
        .keywords
        .iter()
        .filter_map(|k| k.chars().exactly_one().ok());
    alphabet.special = singles.collect();
    find_parts(&mut scanner.prober, &mut readings)?;
    // By keyword: whether it touches a letter or a digit anywhere.
    let mut keywords = BTreeMap::<String, bool>::new();
    for reading in &readings {
        for span in reading.keywords() {
            *keywords.entry(reading.text(&span)).or_default() |=
                matches!(reading.setting(&span), (Some('a'), _) | (_, Some('a')));
        }
    }
    for (keyword, touches) in keywords {
        if keyword.chars().count() > 1 && scanner.is_reserved(&keyword, &readings)? {
            let token = alphabet.literal(&keyword);
            alphabet.reserved.push(token);
            alphabet.apart.extend((!touches).then_some(token));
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
        if is_hex && self.may_change_twice(reading, word.clone(), hex)? {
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
                if !self.may_change_twice(reading, at..at + 1, Group::of)? {
                    let group = hex(reading.chars[at]);
                    let fits =
                        group.is_some() && self.may_change_twice(reading, at..at + 1, hex)?;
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
            reading.groups[word.clone()].iter().dedup().eq(&groups)
        };
        let places = names
            .filter(is_alike)
            .sorted_by_key(|(_, word)| word.len() == 1);
        for (reading, word) in places
            .unique_by(|(r, word)| r.setting(word))
            .take(NAME_PLACES)
        {
            // A name of one letter may be as long as names can be.
            let doubled = reading.text(&word).repeat(2);
            if self.prober.replace(&reading.chars, word.clone(), keyword)? == Some(false)
                && (word.len() > 1 || self.prober.admits(&reading.chars, word, &doubled)?)
            {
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
        self.fits(reading, spans, &reading.changed(spans, group, 0))
    }

    /// Where not every letter fits, one that does may be luck: `1.0c1` is a version, like `1.0a1`.
    fn may_change_twice(
        &mut self,
        reading: &Reading,
        span: Range<usize>,
        group: impl Fn(char) -> Option<Group> + Copy,
    ) -> Result<bool> {
        let spans = &[span];
        Ok(self.may_change(reading, spans, group)?
            && self.fits(reading, spans, &reading.changed(spans, group, 1))?)
    }

    fn fits(
        &mut self,
        reading: &Reading,
        spans: &[Range<usize>],
        changed: &[char],
    ) -> Result<bool> {
        let mark = spans[0].start..spans[spans.len() - 1].end;
        let text = String::from_iter(&changed[mark.clone()]);
        self.prober.admits(&reading.chars, mark, &text)
    }
}
