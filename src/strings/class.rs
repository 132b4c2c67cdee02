//! Classes of characters.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::Tokens;

/// A set of characters too large to list, such as all that may stand between two quotes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharClass(Vec<(char, char)>);

impl CharClass {
    /// The union of these ranges.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<char>>) -> Self {
        let mut sorted: Vec<(char, char)> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .map(RangeInclusive::into_inner)
            .collect();
        sorted.sort_unstable();
        let mut joined: Vec<(char, char)> = Vec::new();
        for (low, high) in sorted {
            match joined.last_mut() {
                Some(last) if (last.1..low).nth(1).is_none() => last.1 = last.1.max(high),
                _ => joined.push((low, high)),
            }
        }
        Self(joined)
    }

    /// The class as ranges that are sorted and do not touch.
    pub fn ranges(&self) -> impl Iterator<Item = RangeInclusive<char>> {
        self.0.iter().map(|&(low, high)| low..=high)
    }

    /// Whether the class holds this character.
    pub fn contains(&self, c: char) -> bool {
        self.ranges().any(|range| range.contains(&c))
    }

    /// Every character that the class does not hold.
    pub fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut from = Some('\0');
        for &(low, high) in &self.0 {
            gaps.extend(from.zip(('\0'..low).next_back()));
            from = (high..=char::MAX).nth(1);
        }
        gaps.extend(from.map(|from| (from, char::MAX)));
        Self(gaps)
    }

    /// The characters that both classes hold.
    pub fn intersection(&self, other: &Self) -> Self {
        Self::new(
            self.complement()
                .ranges()
                .chain(other.complement().ranges()),
        )
        .complement()
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.ranges().map(|range| range.size_hint().0).sum()
    }

    /// Whether the class holds no character.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The characters of the class that can be a token.
    pub(crate) fn tokens(&self, tokens: Tokens) -> Self {
        static NOT_SPACE: LazyLock<CharClass> = LazyLock::new(|| CharClass::space().complement());
        if tokens.skips_space() {
            self.intersection(&NOT_SPACE)
        } else {
            self.clone()
        }
    }

    /// The white space that separates words.
    pub(crate) fn space() -> Self {
        let spaces = ('\0'..='\u{3000}').filter(|c| c.is_whitespace());
        Self::new(spaces.map(|c| c..=c))
    }
}
