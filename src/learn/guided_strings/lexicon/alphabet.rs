//! Groups of characters that formats tend to treat alike, so that one probe speaks for a group.

use std::ops::RangeInclusive;

use crate::strings::CharClass;

/// Some characters, and those among them to probe with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    ranges: &'static [RangeInclusive<char>],
    /// Ordered so that the first two lie outside any smaller group.
    pub examples: &'static str,
}

impl Group {
    const fn new(ranges: &'static [RangeInclusive<char>], examples: &'static str) -> Self {
        Self { ranges, examples }
    }

    /// The characters.
    pub fn class(self) -> CharClass {
        union([self])
    }

    /// Whether the group holds a character.
    pub fn contains(self, c: char) -> bool {
        self.ranges.iter().any(|range| range.contains(&c))
    }

    /// The first few examples.
    pub fn probe(self, count: usize) -> String {
        self.examples.chars().cycle().take(count).collect()
    }
}

/// `a` to `z`.
pub const LOWER: Group = Group::new(&['a'..='z'], "qzjkvwyfacbde");
/// `A` to `Z`.
pub const UPPER: Group = Group::new(&['A'..='Z'], "QZJKVWYFACBDE");
/// `0` to `9`.
pub const DIGITS: Group = Group::new(&['0'..='9'], "9073518264");
pub const NONZERO: Group = Group::new(&['1'..='9'], "973518264");
pub const LOWER_HEX: Group = Group::new(&['a'..='f'], "facbde");
pub const UPPER_HEX: Group = Group::new(&['A'..='F'], "FACBDE");
pub const UNDERSCORE: Group = Group::new(&['_'..='_'], "_");
/// The controls other than NUL, tab and the line breaks.
pub const CONTROLS: Group = Group::new(
    &['\x01'..='\x08', '\x0b'..='\x0c', '\x0e'..='\x1f'],
    "\x01\x0c\x1f",
);
/// Everything printable beyond ASCII.
pub const BEYOND_ASCII: Group = Group::new(&['\u{a0}'..=char::MAX], "€é猫😀");

/// The letters of some scripts, accented Latin first.
pub const SCRIPTS: [Group; 8] = [
    Group::new(&['À'..='Ö', 'Ø'..='ö', 'ø'..='ɏ'], "éŁ"),
    Group::new(&['Ά'..='Ά', 'Έ'..='Ί', 'Α'..='Ρ', 'Σ'..='ώ'], "λΩ"),
    Group::new(&['Ѐ'..='ҁ'], "жЯ"),
    Group::new(&['\u{5d0}'..='\u{5ea}'], "\u{5d0}\u{5d1}"),
    Group::new(&['\u{621}'..='\u{64a}'], "\u{628}\u{62a}"),
    Group::new(&['ぁ'..='ゖ', 'ァ'..='ヺ'], "ねコ"),
    Group::new(&['一'..='鿕'], "猫字"),
    Group::new(&['가'..='힣'], "한글"),
];

/// The characters of some groups.
pub fn union(groups: impl IntoIterator<Item = Group>) -> CharClass {
    CharClass::new(
        groups
            .into_iter()
            .flat_map(|group| group.ranges.iter().cloned()),
    )
}

/// The class of these characters.
pub fn class_of(chars: impl IntoIterator<Item = char>) -> CharClass {
    CharClass::new(chars.into_iter().map(|c| c..=c))
}

/// The characters of either class.
pub fn either(one: &CharClass, other: &CharClass) -> CharClass {
    CharClass::new(one.ranges().chain(other.ranges()))
}

/// The group of letters or digits that holds a character.
pub fn group_of(c: char) -> Option<Group> {
    let mut groups = [LOWER, DIGITS, UPPER, UNDERSCORE]
        .into_iter()
        .chain(SCRIPTS);
    groups.find(|group| group.contains(c))
}

/// Whether a character can be part of a word in most formats.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length in bytes of the longest prefix whose characters all pass a test.
pub fn prefix_length(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}
