//! Naming classes of characters, and runs of them.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::strings::CharClass;

/// Small letters, capitals and digits.
pub const ALPHANUMERIC: [RangeInclusive<char>; 3] = ['a'..='z', 'A'..='Z', '0'..='9'];

/// The name of a class of characters.
pub fn of_class(class: &CharClass) -> String {
    let [lower, upper, digits] = ALPHANUMERIC.map(|mut group| group.all(|c| class.contains(c)));
    let others =
        class.len() - 26 * usize::from(lower) - 26 * usize::from(upper) - 10 * usize::from(digits);
    let is_all = |test: fn(&char) -> bool| class.ranges().flatten().all(|c| test(&c));

    let name = match (lower || upper, digits) {
        (true, _) if others > 0 && class.contains(' ') => "TextChar",
        (true, _) if others > 0 => "NameChar",
        (true, true) => "Alnum",
        (true, false) if lower && upper => "Alpha",
        (true, false) if lower => "Letter",
        (true, false) => "Capital",
        (false, true) if others == 0 => "Digit",
        _ if class.ranges().eq(['1'..='9']) => "NonZero",
        (false, true) if is_all(char::is_ascii_hexdigit) => "HexDigit",
        _ if is_all(char::is_ascii_digit) => return part("Digit", class, '0'..='9'),
        _ if is_all(char::is_ascii_lowercase) => return part("Letter", class, 'a'..='z'),
        _ if is_all(char::is_ascii_uppercase) => return part("Capital", class, 'A'..='Z'),
        _ => "OtherChar",
    };
    name.into()
}

/// `Digit0to5`, `LetterAtoH`, `LetterButE`, or else `SomeCapital`.
fn part(name: &str, class: &CharClass, whole: RangeInclusive<char>) -> String {
    let lacking: String = whole.filter(|&c| !class.contains(c)).collect();
    match class.ranges().exactly_one() {
        Ok(row) => {
            let [first, last] = [row.start(), row.end()].map(char::to_ascii_uppercase);
            format!("{name}{first}to{last}")
        }
        _ if lacking.len() <= 3 => format!("{name}But{}", lacking.to_uppercase()),
        _ => format!("Some{name}"),
    }
}

/// The name of one character of a class and then any number of another.
pub fn of_run(first: &CharClass, rest: &CharClass) -> &'static str {
    let has = |c| rest.contains(c);
    match (has('z') || has('Z'), has('f') || has('F')) {
        (true, _) if has(' ') => "Text",
        (true, _) if first.contains('0') => "Word",
        (true, _) if !first.contains('z') => "CapitalName",
        (true, _) => "Name",
        (_, true) => "HexNumber",
        _ if first.contains('0') => "Digits",
        _ if has('9') => "Integer",
        _ => "Word",
    }
}
