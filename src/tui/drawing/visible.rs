//! Users' text made safe to show in a terminal.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The text with each control or invisible character as one visible cell.
///
/// ```
/// # use subgram::tui::drawing::visible;
/// assert_eq!(visible("a\tb\n\x1b[2J\u{202e}猫"), "a⇥b↵␛[2J�猫");
/// ```
pub fn visible(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for grapheme in text.graphemes(true) {
        if grapheme.contains(|c| stand_in(c).is_some()) {
            shown.extend(grapheme.chars().map(|c| stand_in(c).unwrap_or(c)));
        } else if grapheme.width() > 0 {
            shown.push_str(grapheme);
        } else if grapheme.starts_with(unicode_normalization::char::is_combining_mark) {
            shown.push('◌');
            shown.push_str(grapheme);
        } else {
            shown.push(char::REPLACEMENT_CHARACTER);
        }
    }
    Cow::Owned(shown)
}

fn stand_in(c: char) -> Option<char> {
    match c {
        '\t' => Some('⇥'),
        '\n' => Some('↵'),
        '\0'..' ' => char::from_u32(u32::from('␀') + u32::from(c)),
        '\x7f' => Some('␡'),
        // The second block of controls, line and paragraph separators, and marks of direction.
        '\u{80}'..='\u{9f}' | '\u{61c}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            Some(char::REPLACEMENT_CHARACTER)
        }
        _ => None,
    }
}
