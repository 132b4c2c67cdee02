//! Splitting samples into tokens, from left to right and shortest sample first.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::alphabet::{either, group_of, is_word_char, prefix_length};
use super::prober::Prober;
use super::shape::{Run, Shape};
use super::text::Texts;
use super::words::Words;
use crate::model::Result;

/// A token found in a sample.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its bytes.
    pub span: Range<usize>,
    /// What may stand in its place.
    pub shape: Shape,
}

impl Found {
    /// A span that stands for itself.
    pub fn literal(text: &str, span: Range<usize>) -> Self {
        Self {
            shape: Shape::Literal(text[span.clone()].into()),
            span,
        }
    }

    /// Whether this is fixed white space.
    pub fn is_blank(&self) -> bool {
        self.shape
            .literal()
            .is_some_and(|text| text.starts_with(is_blank))
    }

    /// The mark that this is, if it is one that could be part of a longer operator.
    fn operator(&self) -> Option<&str> {
        let is_operator = |c: char| c.is_ascii_punctuation() && !"()[]{}\"'`,;_".contains(c);
        self.shape
            .literal()
            .filter(|text| text.chars().all(is_operator))
    }
}

/// The white space that formats commonly ignore.
pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r')
}

/// What stands on one side of a token: the nearest character that is not a space, with all letters
/// alike and all digits alike.
pub fn neighbour(chars: impl Iterator<Item = char>) -> char {
    match chars.into_iter().find(|&c| c != ' ') {
        Some(c) if c.is_alphabetic() => 'a',
        Some(c) if c.is_numeric() => '0',
        other => other.unwrap_or('\0'),
    }
}

/// The tokens of each sample.
pub fn scan(samples: &[String], prober: &mut Prober) -> Result<Vec<Vec<Found>>> {
    let (mut texts, mut words) = (Texts::new(samples), Words::new(samples));
    let mut scanned = scan_once(samples, &mut texts, &mut words, prober)?;
    if words.has_late_keyword() {
        scanned = scan_once(samples, &mut texts, &mut words, prober)?;
    }
    if samples
        .iter()
        .zip(&scanned)
        .any(|(text, found)| has_unclear_word(text, found))
    {
        scanned = samples
            .iter()
            .zip(scanned)
            .map(|(text, found)| split_words(text, found))
            .collect();
    }
    Ok(join_operators(samples, scanned))
}

fn is_word(shape: &Shape) -> bool {
    matches!(shape, Shape::Run(_)) && !shape.is_single() && !shape.is_free_text()
}

/// Whether a word is followed by another that could as well be more of it. Such a language has no
/// words, only characters.
fn has_unclear_word(text: &str, found: &[Found]) -> bool {
    found.iter().tuple_windows().any(|(left, right)| {
        let runs_on = text[right.span.start..].starts_with(|c| left.shape.continues_with(c));
        is_word(&left.shape) && is_word(&right.shape) && runs_on
    })
}

fn split_words(text: &str, found: Vec<Found>) -> Vec<Found> {
    let mut split = Vec::new();
    for token in found {
        let (Shape::Run(run), true) = (&token.shape, is_word(&token.shape)) else {
            split.push(token);
            continue;
        };
        for (at, c) in text[token.span.clone()].char_indices() {
            let span = token.span.start + at..token.span.start + at + c.len_utf8();
            let allowed = either(&run.first, &run.rest);
            split.push(match group_of(c) {
                Some(group) => Found {
                    span,
                    shape: Shape::Run(Run::single(group.class().intersection(&allowed))),
                },
                None => Found::literal(text, span),
            });
        }
    }
    split
}

fn scan_once(
    samples: &[String],
    texts: &mut Texts,
    words: &mut Words,
    prober: &mut Prober,
) -> Result<Vec<Vec<Found>>> {
    let mut scanned = vec![Vec::new(); samples.len()];
    for index in (0..samples.len()).sorted_by_key(|&index| samples[index].len()) {
        let (text, found): (&str, &mut Vec<Found>) = (&samples[index], &mut scanned[index]);
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            prober.control().check()?;
            let next = if let Some(quoted) = texts.quoted(text, at, prober)? {
                quoted
            } else if !is_word_char(c) {
                Found::literal(text, at..at + mark_length(&text[at..]))
            } else if let Some(free) = texts.free(text, at, found, prober)? {
                free
            } else {
                words.token(text, at, prober)?
            };
            // Free text may begin with marks that were taken for tokens.
            while found
                .pop_if(|last| last.span.start >= next.span.start)
                .is_some()
            {}
            at = next.span.end;
            found.push(next);
        }
    }
    Ok(scanned)
}

fn mark_length(text: &str) -> usize {
    match prefix_length(text, |c| c == ' ' || c == '\t') {
        0 => text.graphemes(true).next().map_or(0, str::len),
        blanks => blanks,
    }
}

/// Joins marks into operators such as `:=`: those that some sample sets apart by spaces, and those
/// whose marks occur nowhere else.
fn join_operators(samples: &[String], scanned: Vec<Vec<Found>>) -> Vec<Vec<Found>> {
    let same_kind = |a: &Found, b: &Found| a.operator().is_some() && b.operator().is_some();
    let span = |run: &[Found]| run[0].span.start..run[run.len() - 1].span.end;
    let mut operators = FxHashSet::default();
    for (text, found) in samples.iter().zip(&scanned) {
        let runs = found.chunk_by(same_kind).filter(|run| run.len() > 1);
        let is_apart = |span: &Range<usize>| {
            text[..span.start].ends_with(' ') && text[span.end..].starts_with(' ')
        };
        operators.extend(runs.map(span).filter(is_apart).map(|span| &text[span]));
    }
    let runs = samples.iter().zip(&scanned).flat_map(|(text, found)| {
        let runs = found
            .chunk_by(same_kind)
            .filter(|run| run[0].operator().is_some());
        runs.map(|run| &text[span(run)])
    });
    let counts = runs.counts();
    let is_peculiar = |run: &str, c| {
        counts
            .keys()
            .all(|other| *other == run || !other.contains(c))
    };
    let is_unit =
        |run: &str| run.len() > 1 && counts[run] > 1 && run.chars().all(|c| is_peculiar(run, c));
    operators.extend(counts.keys().copied().filter(|run| is_unit(run)));
    let join = |(text, found): (&String, Vec<Found>)| {
        let (mut joined, mut rest) = (Vec::new(), &found[..]);
        while let Some(first) = rest.first() {
            let marks = rest
                .iter()
                .take_while(|found| found.operator().is_some())
                .count();
            let is_operator = |&count: &usize| operators.contains(&text[span(&rest[..count])]);
            let count = (2..=marks.min(4)).rev().find(is_operator);
            joined.push(count.map_or(first.clone(), |count| {
                Found::literal(text, span(&rest[..count]))
            }));
            rest = &rest[count.unwrap_or(1)..];
        }
        joined
    };
    samples.iter().zip(scanned).map(join).collect()
}
