//! Groups of characters that formats tend to treat alike, so that one question speaks for a group.

use std::ops::RangeInclusive;

use crate::strings::CharClass;

/// Some characters, and those among them to ask with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    ranges: &'static [RangeInclusive<char>],
    /// The first few lie outside any smaller group, and begin few keywords.
    examples: &'static str,
    /// The ASCII characters of the ranges that a part lacks, one bit each.
    lacking: u128,
}

impl Group {
    const fn new(ranges: &'static [RangeInclusive<char>], examples: &'static str) -> Self {
        Self {
            ranges,
            examples,
            lacking: 0,
        }
    }

    /// The group of letters or digits that holds a character. `0` is in none.
    pub fn of(c: char) -> Option<Self> {
        let mut groups = [LOWER, UPPER, NONZERO].into_iter().chain(SCRIPTS);
        groups.find(|group| group.contains(c))
    }

    /// The characters.
    pub fn class(self) -> CharClass {
        match self.is_part() {
            true => class_of(self.examples()),
            false => CharClass::new(self.ranges.iter().cloned()),
        }
    }

    /// The characters to ask with. Those of ASCII letters or digits are all that there are.
    pub fn examples(self) -> impl Iterator<Item = char> + Clone {
        self.examples.chars().filter(move |&c| self.contains(c))
    }

    /// The part of a group of ASCII characters that lacks these.
    pub fn without(self, chars: impl IntoIterator<Item = char>) -> Self {
        let lacking = chars.into_iter().fold(0, |bits, c| bits | 1 << c as u32);
        Self { lacking, ..self }
    }

    /// Whether this is a part that questions have found.
    pub fn is_part(self) -> bool {
        self.lacking != 0
    }

    /// Whether the group holds a character.
    pub fn contains(self, c: char) -> bool {
        self.ranges.iter().any(|range| range.contains(&c))
            && self.lacking.unbounded_shr(c as u32) & 1 == 0
    }

    /// Whether these are the hexadecimal digits of one case.
    pub fn is_hex(self) -> bool {
        [LOWER_HEX, UPPER_HEX].contains(&self)
    }

    /// The hexadecimal digits among these letters.
    pub fn hex(self) -> Option<Self> {
        match self {
            LOWER => Some(LOWER_HEX),
            UPPER => Some(UPPER_HEX),
            _ => None,
        }
    }
}

/// `a` to `z`.
pub const LOWER: Group = Group::new(&['a'..='z'], "qzjkvwyhgpmlxusrntoicfbdae");
/// `A` to `Z`.
pub const UPPER: Group = Group::new(&['A'..='Z'], "QZJKVWYHGPMLXUSRNTOICFBDAE");
/// `1` to `9`.
pub const NONZERO: Group = Group::new(&['1'..='9'], "973518264");
/// `a` to `f`.
pub const LOWER_HEX: Group = Group::new(&['a'..='f'], "cfbdae");
/// `A` to `F`.
pub const UPPER_HEX: Group = Group::new(&['A'..='F'], "CFBDAE");
/// The controls other than NUL, tab and the line breaks.
pub const CONTROLS: Group = Group::new(
    &['\x01'..='\x08', '\x0b'..='\x0c', '\x0e'..='\x1f'],
    "\x01\x08\x1b",
);
/// Everything printable beyond ASCII.
pub const BEYOND_ASCII: Group = Group::new(&['\u{a0}'..=char::MAX], "€é猫😀");

/// The letters of some scripts, accented Latin first.
pub const SCRIPTS: [Group; 8] = [
    Group::new(&['À'..='Ö', 'Ø'..='ö', 'ø'..='ɏ'], "éŁñßøž"),
    Group::new(&['Ά'..='Ά', 'Έ'..='Ί', 'Α'..='Ρ', 'Σ'..='ώ'], "ξΨηζ"),
    Group::new(&['Ѐ'..='ҁ'], "жЯщю"),
    Group::new(&['\u{5d0}'..='\u{5ea}'], "\u{5d2}\u{5d1}"),
    Group::new(&['\u{621}'..='\u{64a}'], "\u{628}\u{62a}"),
    Group::new(&['ぁ'..='ゖ', 'ァ'..='ヺ'], "ねコ"),
    Group::new(&['一'..='鿕'], "猫字"),
    Group::new(&['가'..='힣'], "한글"),
];

/// The class of these characters.
pub fn class_of(chars: impl IntoIterator<Item = char>) -> CharClass {
    CharClass::new(chars.into_iter().map(|c| c..=c))
}
