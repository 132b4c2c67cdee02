//! Readers of samples.
//!
//! ```
//! use subgram::Control;
//! use subgram::formats::samples::{ReadOptions, Samples, read_str};
//!
//! let text = "graph { a -- b -- c -- a }";
//! let read = read_str("triangle.dot", text, &ReadOptions::default(), &Control::default())?;
//! let Samples::Graphs(graphs) = read else { unreachable!() };
//! assert_eq!(graphs.members[0].edge_count(), 3);
//! # Ok::<(), subgram::Error>(())
//! ```

mod conllu;
pub mod dot;
mod edges;
mod folder;
mod format;
mod graph6;
mod graphml;
mod labelled;
mod lines;
mod penman;
mod set;
pub(crate) mod smiles;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod tu;

use std::borrow::Cow;
use std::path::Path;

pub use format::SampleFormat;
pub use set::{Record, SampleSet, Samples, Unreadable};

pub use super::text::Encoding;
use super::text::{self, file_name};
use crate::model::{Control, Error, Place, Result};
use source::Source;

/// How to read samples. The default guesses everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The format. Default: by extension, else `lines`.
    pub from: Option<SampleFormat>,
    /// The encoding of a file with no byte order mark. Default: UTF-8.
    pub encoding: Option<Encoding>,
    /// The column of a table or of CoNLL-U that holds the samples, by name or by number from 1;
    /// in GraphML, the attribute that holds the labels.
    pub column: Option<String>,
    /// Whether a table starts with a header. Default: as its first rows suggest.
    pub header: Option<bool>,
}

impl ReadOptions {
    /// The format in which a file of this name will be read.
    pub fn format_of(&self, path: &Path) -> SampleFormat {
        let guess = || SampleFormat::guess(path);
        self.from.or_else(guess).unwrap_or(SampleFormat::Lines)
    }
}

/// Reads files and folders, in order; `-` is standard input.
///
/// A record that cannot be read does not fail the call: see [`Samples::require_readable`].
pub fn read(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    control: &Control,
) -> Result<Samples> {
    let parts = paths.iter().map(AsRef::as_ref).map(|path| {
        let samples = if options.format_of(path) == SampleFormat::Tu {
            let dataset = tu::Dataset::find(path).ok_or_else(|| tu::missing(&file_name(path)))?;
            Samples::Graphs(dataset.read(options, control)?)
        } else if path != Path::new("-") && path.is_dir() {
            folder::read(path, options, control)?
        } else {
            read_file(path, options, control)?
        };
        require_some(&file_name(path), samples)
    });
    join(parts)
}

/// Reads text as if it were a file called `name`.
pub fn read_str(
    name: &str,
    text: &str,
    options: &ReadOptions,
    control: &Control,
) -> Result<Samples> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let samples = parse(name, Cow::Borrowed(text), options, control)?;
    join(std::iter::once(require_some(name, samples)))
}

fn join(parts: impl Iterator<Item = Result<Samples>>) -> Result<Samples> {
    Samples::concat(parts)?.ok_or_else(|| Error::Settings("no sample file was given".to_owned()))
}

fn read_file(path: &Path, options: &ReadOptions, control: &Control) -> Result<Samples> {
    let name = file_name(path);
    let bytes = text::read_bytes(path)?;
    let encoding = match options.encoding {
        None => options.format_of(path).declared_encoding(&name, &bytes)?,
        given => given,
    };
    let text = text::decode(&name, &bytes, encoding)?;
    parse(&name, text, options, control)
}

fn parse(name: &str, text: Cow<str>, options: &ReadOptions, control: &Control) -> Result<Samples> {
    let format = options.format_of(Path::new(name));
    let mut text = text::unify_line_ends(text);
    if format != SampleFormat::Jsonl {
        text = text::compose(text);
    }
    let inside = unfenced(&text).filter(|_| format != SampleFormat::Lines);
    control.begin("reading samples", text.len());
    let mut samples = format.read(&Source {
        name,
        text: inside.as_deref().unwrap_or(&text),
        options,
        control,
    })?;
    let note = || format!("{name}: the Markdown fence around the text is passed over");
    samples.notes_mut().extend(inside.map(|_| note()));
    Ok(samples)
}

/// The text inside a Markdown code fence, on the same lines as before.
fn unfenced(text: &str) -> Option<String> {
    let (opening, inside) = text.trim().strip_suffix("\n```")?.split_once('\n')?;
    let blank = text[..text.len() - text.trim_start().len()]
        .matches('\n')
        .count();
    opening
        .starts_with("```")
        .then(|| "\n".repeat(blank + 1) + inside)
}

fn require_some(name: &str, samples: Samples) -> Result<Samples> {
    if samples.is_empty() && samples.unreadable().is_empty() {
        return Err(Place::file(name).error("it is empty: there are no samples in it"));
    }
    Ok(samples)
}
