//! All that a session needs to know about strings or about graphs.

use std::sync::Arc;

use crate::formats::samples::{SampleSet, Samples};
use crate::grammar::{Language, SubstitutionGraph};
use crate::learn::{Evidence, Learner, Settings};
use crate::model::{Control, Result};
use crate::strings::Tokens;

/// One of the two kinds of language. Sessions and commands are written once over this trait.
pub trait Kind: Language {
    /// `strings` or `graphs`.
    const NAME: &'static str;
    /// Whether a person at the keyboard is asked questions unless they choose otherwise.
    const ASKS_PERSON: bool;
    /// How samples are split by default when a machine answers.
    const ORACLE_TOKENS: Option<Tokens>;

    /// Fills in the defaults that depend on the samples.
    fn resolve(settings: &mut Settings, samples: &[Self::Sample]);

    /// The number of tokens or edges.
    fn size(sample: &Self::Sample, settings: &Settings) -> usize;

    /// The index of each sample that cannot be learned from, with the reason and what would
    /// admit it.
    fn refusals(
        samples: &[Self::Sample],
        settings: &Settings,
        control: &Control,
    ) -> Result<Vec<(usize, String)>>;

    /// The learner that resolved settings name.
    fn learner(
        evidence: Evidence<Self::Sample>,
        settings: &Settings,
    ) -> Result<Box<dyn Learner<Self>>>;

    /// The substitution graph of these samples under resolved settings, with none of them read.
    fn substitution_graph(
        samples: Arc<[Self::Sample]>,
        settings: &Settings,
    ) -> Result<Box<dyn SubstitutionGraph<Self>>>;

    /// Reads typed text, or the [`text`](crate::model::Sample::text) of a sample.
    fn read_sample(text: &str) -> Result<Self::Sample>;

    /// The samples of some files, which must be of this kind.
    fn sample_set(samples: Samples) -> Result<SampleSet<Self::Sample>>;

    /// Reads a grammar file. `tokens` is for a string grammar that names none.
    fn read_grammar(file: &str, text: &str, tokens: Option<Tokens>) -> Result<Self>;
}
