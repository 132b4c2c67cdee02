//! The comment that opens a grammar file: `# subgram 1, tokens: chars`.

use std::fmt;

use itertools::Itertools;

use crate::model::{Place, Result};
use crate::strings::Tokens;

/// The version of the file format that is written, and the newest that is read.
pub const VERSION: u32 = 1;

const TOKENS: [Tokens; 4] = [Tokens::Chars, Tokens::Words, Tokens::Lexical, Tokens::Text];

#[derive(Clone, Copy, Debug, Default)]
pub struct Header {
    /// `None` for graphs.
    pub tokens: Option<Tokens>,
}

impl Header {
    /// The header among the comments before the first rule, if there is one.
    pub fn read(name: &str, text: &str) -> Result<Option<Self>> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut comments = (lines.filter(|(_, line)| !line.is_empty()))
            .map_while(|(number, line)| Some((number, line.strip_prefix('#')?)));
        let found = comments.find_map(|(number, comment)| {
            let mut fields = comment.split(',').map(str::trim);
            let version = fields.next()?.strip_prefix("subgram ")?.trim();
            let numeric = version.chars().all(|c| c.is_ascii_digit() || c == '.');
            numeric.then(|| {
                Self::parse(version, fields).map_err(|cause| Place::line(name, number).error(cause))
            })
        });
        found.transpose()
    }

    fn parse<'a>(version: &str, settings: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        if version.parse() != Ok(VERSION) {
            return Err(format!(
                "the file is in format version {version}, and this subgram reads version {VERSION}: \
                 use a newer subgram"
            ));
        }
        let mut header = Self::default();
        for setting in settings.filter(|setting| !setting.is_empty()) {
            let known = || TOKENS.iter().map(|tokens| tokens.name()).join(", ");
            let value = match setting.split_once(':') {
                Some((key, value)) if key.trim() == "tokens" => value.trim(),
                _ => {
                    return Err(format!(
                        "unknown setting {setting:?}: expected `tokens: ` and one of {}",
                        known()
                    ));
                }
            };
            let tokens = TOKENS.into_iter().find(|tokens| tokens.name() == value);
            let unknown = || format!("unknown tokens {value:?}: expected one of {}", known());
            header.tokens = Some(tokens.ok_or_else(unknown)?);
        }
        Ok(header)
    }
}

/// Without the mark that starts a comment.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "subgram {VERSION}")?;
        match self.tokens {
            Some(tokens) => write!(f, ", tokens: {}", tokens.name()),
            None => Ok(()),
        }
    }
}
