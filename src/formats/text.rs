//! Turning a file into text. Samples, grammars and lessons all come in this way.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use encoding_rs::UTF_8;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::model::{Error, Place, Result};

/// The most bytes that one file may hold.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// A text encoding, parsed from any of its usual names: `utf-16le`, `latin1`, `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let find = |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        // Python and Graphviz write `latin-1` and `big-5`.
        let found = find(name).or_else(|| find(&name.replace('-', "")));
        found.map(Self).ok_or_else(|| {
            format!("unknown encoding {name:?}; try utf-8, utf-16le, windows-1252 or shift_jis")
        })
    }
}

impl Encoding {
    /// The encoding that a file names within itself. That the name could be read shows that the
    /// file is not in UTF-16, whatever it says.
    pub(super) fn declared(name: &str) -> Result<Self, String> {
        name.parse()
            .map(|Self(named)| Self(named.output_encoding()))
    }
}

/// How messages name a path: `-` is `standard input`.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The text of a file, or of standard input for `-`, with every line end as `\n`.
///
/// A byte order mark decides the encoding, else `encoding`, else it is UTF-8.
pub fn read_text(path: &Path, encoding: Option<Encoding>) -> Result<String> {
    let bytes = read_bytes(path)?;
    let text = decode(&file_name(path), &bytes, encoding)?;
    Ok(unify_line_ends(text).into_owned())
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large = || {
        Error::Limit(format!(
            "{}: past the limit of {} MiB for one file; use a part of it",
            file_name(path),
            MAX_FILE_BYTES >> 20
        ))
    };
    let (input, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(Error::io(path))?;
        let size = file.metadata().map_err(Error::io(path))?.len();
        (Box::new(file), size)
    };
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size to check beforehand.
    let mut bounded = input.take(MAX_FILE_BYTES + 1);
    let read = bounded.read_to_end(&mut bytes).map_err(Error::io(path))?;
    if read as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// The exact text of some bytes, less a byte order mark.
pub(super) fn decode<'a>(
    file: &str,
    bytes: &'a [u8],
    encoding: Option<Encoding>,
) -> Result<Cow<'a, str>> {
    let (text, used, malformed) = encoding.map_or(UTF_8, |given| given.0).decode(bytes);
    let place = |at: usize| {
        let before = unify_line_ends(Cow::Borrowed(&text[..at]));
        Place::line(file, before.matches('\n').count() + 1)
    };
    if let Some(at) = text.find('\0') {
        return Err(place(at).error(
            "a NUL byte: this is a binary file, not text \
             (for UTF-16 with no byte order mark, pass --encoding utf-16le)",
        ));
    }
    if malformed {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(place(at).error(format!(
            "this is not {} text; name its encoding, as in --encoding windows-1252",
            used.name()
        )));
    }
    Ok(text)
}

pub(super) fn unify_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        text
    }
}

/// The text in Unicode's composed form, NFC.
pub fn compose(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(&text) {
        text
    } else {
        Cow::Owned(text.nfc().collect())
    }
}
