//! How names, terminals and classes are spelled in a grammar file.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::char::is_combining_mark;

use super::CharClass;
use super::tokens::is_word_char;

/// Whether NLTK reads this as one nonterminal's name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

/// Python's `\w`, or a slash. Rust also counts some marks and enclosed letters as alphabetic.
pub fn starts_name(c: char) -> bool {
    let enclosed = matches!(c, '\u{24B6}'..='\u{24E9}' | '\u{1F130}'..='\u{1F189}');
    c == '/' || is_word_char(c) && (c.is_ascii() || !is_combining_mark(c) && !enclosed)
}

/// Whether a name may hold this character after its first.
pub fn continues_name(c: char) -> bool {
    starts_name(c) || matches!(c, '^' | '<' | '>' | '-')
}

/// Whether a character would break a line, or act on a terminal, if it were printed.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text with each unprintable character as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    // The first test is for speed: it has no branch.
    let is_plain = (text.bytes()).fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |c| {
        if is_unprintable(c) {
            escape(c, "")
        } else {
            c.into()
        }
    };
    text.chars().map(spell).collect()
}

/// The text between quotes that it does not hold, as NLTK has it: there are no escapes.
pub fn plainly_quoted(text: &str) -> Option<String> {
    let quote = ['\'', '"']
        .into_iter()
        .find(|&quote| !text.contains(quote))?;
    Some(format!("{quote}{text}{quote}"))
}

/// A terminal as NLTK spells it, or else as `$'…'` with backslash escapes.
pub fn terminal(text: &str) -> String {
    let printable = !text.contains(|c| is_unprintable(c) && c != '\t');
    let plain = printable.then(|| plainly_quoted(text)).flatten();
    plain.unwrap_or_else(|| {
        let escaped: String = text.chars().map(|c| escape(c, "'")).collect();
        format!("$'{escaped}'")
    })
}

/// A class as `[a-z]` or `[^"]`.
pub fn class(class: &CharClass) -> String {
    // The dot is escaped because `[0.5]` is a probability in NLTK.
    bracketed(class, |c| escape(c, "[]^-."))
}

/// A class in the brackets of regular expressions, each character spelled by `spell`.
pub fn bracketed(class: &CharClass, spell: impl Fn(char) -> String) -> String {
    let complement = class.complement();
    let (mut text, listed) = if class.contains(char::MAX) && !complement.is_empty() {
        (String::from("[^"), &complement)
    } else {
        (String::from("["), class)
    };
    for range in listed.ranges() {
        text += &spell(*range.start());
        if range.start() != range.end() {
            let _ = write!(text, "-{}", spell(*range.end()));
        }
    }
    text + "]"
}

fn escape(c: char, special: &str) -> String {
    match c {
        '\n' | '\r' | '\t' | '\\' => c.escape_default().to_string(),
        _ if is_unprintable(c) || c == char::MAX => c.escape_unicode().to_string(),
        _ if special.contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    }
}
