//! All that a session needs to know about strings or about graphs.

mod graphs;
mod strings;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use crate::formats::grammars::{self, AnyGrammar, Notation};
use crate::formats::samples::{SampleFormat, SampleSet, Samples};
use crate::formats::text::{file_name, read_text};
use crate::grammar::SubstitutionGraph;
use crate::learn::substitution::Substitution;
use crate::learn::{Evidence, Learner, Settings};
use crate::model::{Control, Error, Place, Result, Sample};
use crate::strings::Tokens;

/// One of the two kinds of language. Sessions and commands are written once over this trait.
pub trait Kind: Notation {
    /// `strings` or `graphs`.
    const NAME: &'static str;
    /// The format in which its samples are printed.
    const FORMAT: SampleFormat;
    /// Whether a person at the keyboard is asked questions unless they choose otherwise.
    const ASKS_PERSON: bool;
    /// How samples are split by default when a machine answers.
    const ORACLE_TOKENS: Option<Tokens>;

    /// Fills in the defaults that depend on the samples.
    fn resolve(settings: &mut Settings, samples: &[Self::Sample]);

    /// The number of tokens or edges.
    fn size(sample: &Self::Sample, settings: &Settings) -> usize;

    /// The number of a body's ports. Nonterminals of one rank can stand in for each other.
    fn rank(body: &Self::Body) -> usize;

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
        control: &Control,
    ) -> Result<Box<dyn Learner<Self>>>;

    /// The substitution graph of these samples under resolved settings, with none of them read.
    fn substitution_graph(
        samples: Arc<[Self::Sample]>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Box<dyn SubstitutionGraph<Self>>>;

    /// Reads typed text, or the [`text`](crate::model::Sample::text) of a sample.
    fn read_sample(text: &str) -> Result<Self::Sample>;

    /// A sample as a journal keeps it, for [`read_sample`](Self::read_sample).
    fn write_sample(sample: &Self::Sample) -> Cow<'_, str> {
        sample.text()
    }

    /// A sample as a person would type it.
    fn brief(sample: &Self::Sample) -> Cow<'_, str>;

    /// The samples of some files, which must be of this kind.
    fn sample_set(samples: Samples) -> Result<SampleSet<Self::Sample>>;

    /// The grammar, if it is of this kind.
    fn of_grammar(grammar: AnyGrammar) -> Option<Self>;

    /// Reads a grammar of this kind. `tokens` is for a string grammar with no header.
    fn read_grammar(file: &str, text: &str, tokens: Option<Tokens>) -> Result<Self> {
        let tokens = tokens.filter(|_| !text.starts_with("# subgram"));
        Self::of_grammar(grammars::read(file, text, tokens)?).ok_or_else(|| {
            Place::file(file).error(format!("a grammar of {} is needed here", Self::NAME))
        })
    }

    /// Like [`read_grammar`](Self::read_grammar), from a file.
    fn open_grammar(path: &Path, tokens: Option<Tokens>) -> Result<Self> {
        Self::read_grammar(&file_name(path), &read_text(path, None)?, tokens)
    }
}

/// The learner that is the same for both kinds.
fn substitution<L: Kind>(
    evidence: Evidence<L::Sample>,
    settings: &Settings,
    control: &Control,
) -> Result<Box<dyn Learner<L>>> {
    let graph = L::substitution_graph(evidence.samples, settings, control)?;
    Ok(Box::new(Substitution::new(graph, settings.batch)))
}

/// The error for samples that are not of the kind `L`.
fn other_kind<L: Kind, S>(set: &SampleSet<S>) -> Error {
    let first = set.records().next().map(|record| record.place());
    let place = first.unwrap_or_else(|| Place::file("the samples"));
    Place::file(place.file).error(format!(
        "{0} are needed here, but it was not read as {0}: choose another file, or its format \
         with --from",
        L::NAME
    ))
}
