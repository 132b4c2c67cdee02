//! How much the index takes, and what it says when given more.

use crate::model::Error;
use crate::strings::Tokens;

/// The most tokens in one sample.
pub const SAMPLE_TOKENS: usize = 4_000;
/// The most tokens in all samples together.
pub const TOTAL_TOKENS: usize = 30_000_000;
/// The most distinct substrings.
pub const SUBSTRINGS: u64 = 2_100_000_000;
/// The most memory that the components and their history take, in bytes.
pub const COMPONENT_MEMORY: u64 = 4_000_000_000;
/// The most rules in a grammar that is listed.
pub const RULES: usize = 20_000_000;

/// A sample that takes the input past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excess {
    /// Its index.
    pub sample: usize,
    /// The limit, and what to lower.
    pub cause: String,
}

impl From<Excess> for Error {
    fn from(
        Excess {
            sample: index,
            cause,
        }: Excess,
    ) -> Self {
        Self::Sample { index, cause }
    }
}

/// The first sample that is too long, or that makes the samples too long together.
pub fn first_excess(samples: &[String], tokens: Tokens) -> Option<Excess> {
    // A token has at least one byte, so most inputs need no splitting to be cleared.
    let count_all = samples.iter().map(String::len).sum::<usize>() > TOTAL_TOKENS;
    let mut total = 0;
    samples.iter().enumerate().find_map(|(sample, text)| {
        let counted = count_all || text.len() > SAMPLE_TOKENS;
        let length = if counted {
            tokens.spans(text).count()
        } else {
            0
        };
        total += length;
        check_tokens(sample, length, total).err()
    })
}

/// Checks a sample's length, and the total up to and including it.
pub(super) fn check_tokens(sample: usize, length: usize, total: usize) -> Result<(), Excess> {
    let cause = if length > SAMPLE_TOKENS {
        format!(
            "this sample has {length} tokens, and the limit for learning is {SAMPLE_TOKENS} \
             tokens a sample; split it, or choose longer tokens with --tokens"
        )
    } else if total > TOTAL_TOKENS {
        format!(
            "the samples pass the limit of {} million tokens here; use fewer samples",
            TOTAL_TOKENS / 1_000_000
        )
    } else {
        return Ok(());
    };
    Err(Excess { sample, cause })
}

pub(super) fn too_many_substrings() -> Error {
    Error::Limit(format!(
        "the samples pass the limit of {} billion distinct substrings; use fewer or shorter samples",
        SUBSTRINGS as f64 / 1e9
    ))
}

pub(super) fn too_many_merges(sample: usize) -> Error {
    let cause = format!(
        "the components pass the limit of {} GB of memory here; use fewer or shorter samples",
        COMPONENT_MEMORY / 1_000_000_000
    );
    Excess { sample, cause }.into()
}

pub(super) fn too_many_rules() -> Error {
    Error::Limit(format!(
        "the grammar passes the limit of {} million rules; use fewer or shorter samples, or ask \
         for --format summary",
        RULES / 1_000_000
    ))
}
