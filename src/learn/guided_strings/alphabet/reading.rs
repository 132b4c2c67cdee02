//! A sample as it is being split into tokens.

use std::ops::Range;

use itertools::Itertools;

use super::{Bounds, Group, NONZERO, Shape};

/// The nearest marks on both sides of a word.
pub type Setting = (Option<char>, Option<char>);

/// A sample, and for each character the group that can stand in its place.
pub struct Reading {
    pub chars: Vec<char>,
    pub groups: Vec<Option<Group>>,
    /// The numbers that are bounded, in order.
    pub bounded: Vec<(Range<usize>, Bounds)>,
}

impl Reading {
    pub fn new(text: &str) -> Self {
        Self {
            chars: text.chars().collect(),
            groups: text.chars().map(Group::of).collect(),
            bounded: Vec::new(),
        }
    }

    pub fn text(&self, span: &Range<usize>) -> String {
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
    pub fn words(&self) -> Vec<Range<usize>> {
        self.runs(|at| Some(Group::of(self.chars[at])? == NONZERO))
    }

    /// The runs of letters that must stay as they are.
    pub fn keywords(&self) -> Vec<Range<usize>> {
        let is_letter = |at: usize| Group::of(self.chars[at]).is_some_and(|g| g != NONZERO);
        self.runs(|at| (is_letter(at) && self.groups[at].is_none()).then_some(()))
    }

    /// The runs of digits.
    pub fn numbers(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs(|at| self.chars[at].is_ascii_digit().then_some(()))
            .into_iter()
    }

    /// Whether a number has several digits, and a 9 does not fit in the place of one.
    pub fn is_bounded(&self, number: &Range<usize>) -> bool {
        number.len() > 1 && number.clone().any(|at| self.is_fixed_digit(at))
    }

    /// The bounded number that a character is in.
    pub fn number_at(&self, at: usize) -> Option<&(Range<usize>, Bounds)> {
        let next = self.bounded.partition_point(|number| number.0.end <= at);
        self.bounded
            .get(next)
            .filter(|number| number.0.contains(&at))
    }

    /// The last few marks and keywords before a position, with `_` for each word among them.
    pub fn outline(&self, end: usize) -> String {
        const LONGEST: usize = 8;
        let others = (0..end)
            .rev()
            .filter(|&at| !self.chars[at].is_ascii_digit());
        let fixed = others.map(|at| self.groups[at].is_none().then_some(self.chars[at]));
        let words = fixed.dedup_by(|one, other| one.is_none() && other.is_none());
        words.take(LONGEST).map(|c| c.unwrap_or('_')).collect()
    }

    fn is_fixed_digit(&self, at: usize) -> bool {
        NONZERO.contains(self.chars[at])
            && self.groups[at].is_none()
            && self.number_at(at).is_none()
    }

    /// The digits other than `0` that must stay as they are, one by one.
    pub fn fixed_digits(&self) -> Vec<Range<usize>> {
        self.runs(|at| self.is_fixed_digit(at).then_some(at))
    }

    /// A span with the letters and digits next to it, and one more character on each side.
    pub fn widened(&self, span: &Range<usize>) -> Range<usize> {
        let is_mark = |c: &char| !c.is_alphanumeric();
        let start = self.chars[..span.start].iter().rposition(is_mark);
        let after = self.chars[span.end..].iter().position(is_mark);
        start.unwrap_or(0)..after.map_or(self.chars.len(), |at| span.end + at + 1)
    }

    pub fn setting(&self, word: &Range<usize>) -> Setting {
        let kind = |&c: &char| if c.is_alphanumeric() { 'a' } else { c };
        let (before, after) = (&self.chars[..word.start], &self.chars[word.end..]);
        (before.last().map(kind), after.first().map(kind))
    }

    pub fn shapes(&self) -> Vec<(Range<usize>, Shape)> {
        let (mut shapes, mut start) = (Vec::new(), 0);
        let mut keywords = self.keywords().into_iter().peekable();
        while start < self.chars.len() {
            let keyword = keywords.next_if(|keyword| keyword.start == start);
            let (span, shape) = match (self.number_at(start), self.groups[start]) {
                (Some((span, bounds)), _) => (span.clone(), Shape::Number(*bounds)),
                (_, Some(group)) => (start..start + 1, Shape::Group(group)),
                _ => {
                    let span = keyword.unwrap_or(start..start + 1);
                    (span.clone(), Shape::Literal(self.text(&span)))
                }
            };
            start = span.end;
            shapes.push((span, shape));
        }
        shapes
    }

    /// The characters with those of some spans changed within their groups, and no two spans alike.
    /// Each `variant` takes other letters. Digits become as high as they can, to meet any bound.
    pub fn changed(
        &self,
        spans: &[Range<usize>],
        group: impl Fn(char) -> Option<Group>,
        variant: usize,
    ) -> Vec<char> {
        let mut chars = self.chars.clone();
        for (nth, span) in spans.iter().enumerate() {
            for at in span.clone() {
                let old = chars[at];
                let Some(group) = group(old) else { continue };
                let (skipped, variant) = match group {
                    NONZERO => (0, 0),
                    _ if at > span.start => (0, variant),
                    _ => (nth, variant),
                };
                let others = group.examples().cycle().skip(skipped);
                chars[at] = others.filter(|&c| c != old).nth(variant).unwrap_or(old);
            }
        }
        chars
    }
}
