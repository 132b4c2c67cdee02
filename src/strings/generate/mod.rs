//! Members of a string grammar's language: the shortest, or random ones.

mod binary;
mod random;
mod ropes;
mod shortest;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::binary::Binary;
use super::flat::Flat;
use super::{StringGrammar, Tokens};
use crate::grammar::Sampling;
use crate::model::{Control, Error, Result};

/// The most memory that the members, or the work of finding them, may take, in bytes.
const MEMORY_LIMIT: usize = 512 << 20;

/// A token of one character is its code point. The others follow, in the grammar's order.
type Token = u32;

const FIRST_LONG_TOKEN: Token = char::MAX as Token + 1;

pub fn members(
    grammar: &StringGrammar,
    count: usize,
    sampling: Sampling,
    control: &Control,
) -> Result<Vec<String>> {
    control.begin("generating", count);
    let flat = Flat::new(grammar, control)?;
    let binary = Binary::new(&flat, control)?;
    let mut members = Members {
        flat: &flat,
        tokens: grammar.tokens,
        control,
        wanted: count,
        found: IndexSet::default(),
        bytes: 0,
    };
    if let Sampling::Random(seed) = sampling {
        random::sample(&binary, seed, &mut members)?;
    }
    // Chance cannot tell that a language has no more members, nor find the last few.
    shortest::list(&binary, &mut members)?;
    Ok(members.found.into_iter().collect())
}

/// The distinct members found so far.
struct Members<'a> {
    flat: &'a Flat,
    tokens: Tokens,
    control: &'a Control,
    wanted: usize,
    found: IndexSet<String, FxBuildHasher>,
    bytes: usize,
}

impl Members<'_> {
    fn is_full(&self) -> bool {
        self.found.len() >= self.wanted
    }

    /// Takes the text of these tokens. False if it is not a new member.
    fn offer(&mut self, tokens: &[Token]) -> Result<bool> {
        self.control.reach(self.found.len())?;
        let mut text = String::with_capacity(tokens.len());
        for &token in tokens {
            match char::from_u32(token) {
                Some(c) => self.tokens.push(&mut text, c.encode_utf8(&mut [0; 4])),
                None => {
                    let index = (token - FIRST_LONG_TOKEN) as usize;
                    self.tokens.push(&mut text, &self.flat.tokens[index]);
                }
            }
        }
        // A letter and an accent, or CR and LF, join into one grapheme: no text has them apart.
        let may_join = self.tokens != Tokens::Text && (!text.is_ascii() || text.contains('\r'));
        if may_join && self.tokens.split(&text).count() != tokens.len() {
            return Ok(false);
        }
        let bytes = text.capacity() + 64;
        let new = self.found.insert(text);
        self.bytes += if new { bytes } else { 0 };
        self.check_memory(0)?;
        Ok(new)
    }

    /// Refuses to go on if the members and `bytes` more are past the limit.
    fn check_memory(&self, bytes: usize) -> Result<()> {
        if self.bytes.saturating_add(bytes) <= MEMORY_LIMIT {
            return Ok(());
        }
        let advice = match self.found.len() {
            0 => "the grammar's members are too long".to_owned(),
            found => format!("lower --count to {found}"),
        };
        Err(Error::Limit(format!(
            "generating passes the limit of {} MiB: {advice}",
            MEMORY_LIMIT >> 20
        )))
    }
}
