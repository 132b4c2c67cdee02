//! The list of sample formats.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;

use super::tu::{self, Dataset};
use super::{Encoding, Samples, Source};
use super::{conllu, dot, edges, graph6, graphml, labelled, lines, penman, smiles, table};
use crate::model::Result;

/// A way to write samples in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleFormat {
    /// One string a line.
    Lines,
    /// One JSON string a line.
    Jsonl,
    /// One column of a table of commas or semicolons; molecules, if it is headed SMILES.
    Csv,
    /// The same, of a table of tabs.
    Tsv,
    /// The words of each sentence in a CoNLL-U file.
    Conllu,
    /// Their part-of-speech tags.
    ConlluTags,
    /// Strings marked 1 or 0, under a header of two numbers.
    Abbadingo,
    /// Strings marked `+` or `-`.
    Stamina,
    /// Graphviz's language.
    Dot,
    /// A molecule a line, or in a column.
    Smiles,
    /// graph6, sparse6 or digraph6.
    Graph6,
    /// GraphML.
    Graphml,
    /// One undirected graph, an edge a line.
    Edges,
    /// One directed graph, an edge a line.
    Arcs,
    /// A folder in the layout of the TU benchmarks.
    Tu,
    /// The dependency tree of each sentence in a CoNLL-U file.
    ConlluTrees,
    /// PENMAN, as for Abstract Meaning Representation.
    Penman,
}

impl SampleFormat {
    /// Every format, those of strings first.
    pub const ALL: &[Self] = &[
        Self::Lines,
        Self::Jsonl,
        Self::Csv,
        Self::Tsv,
        Self::Conllu,
        Self::ConlluTags,
        Self::Abbadingo,
        Self::Stamina,
        Self::Dot,
        Self::Smiles,
        Self::Graph6,
        Self::Graphml,
        Self::Edges,
        Self::Arcs,
        Self::Tu,
        Self::ConlluTrees,
        Self::Penman,
    ];

    /// The name, the description and the extensions.
    fn entry(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Lines => ("lines", "one sample per line", ""),
            Self::Jsonl => ("jsonl", "one JSON string per line", "jsonl ndjson"),
            Self::Csv => ("csv", "a column of CSV", "csv"),
            Self::Tsv => ("tsv", "a column of TSV", "tsv tab"),
            Self::Conllu => ("conllu", "CoNLL-U words", "conllu conll"),
            Self::ConlluTags => ("conllu-tags", "CoNLL-U tags", ""),
            Self::Abbadingo => ("abbadingo", "Abbadingo", "abbadingo abd"),
            Self::Stamina => ("stamina", "StaMinA", "adl stamina"),
            Self::Dot => ("dot", "Graphviz DOT", "dot gv"),
            Self::Smiles => ("smiles", "SMILES molecules", "smi smiles"),
            Self::Graph6 => (
                "graph6",
                "graph6 and its kin",
                "g6 s6 d6 graph6 sparse6 digraph6",
            ),
            Self::Graphml => ("graphml", "GraphML", "graphml"),
            Self::Edges => ("edges", "an edge list", "edges edgelist el"),
            Self::Arcs => ("arcs", "a directed edge list", "arcs"),
            Self::Tu => ("tu", "a TU benchmark folder", ""),
            Self::ConlluTrees => ("conllu-trees", "CoNLL-U trees", ""),
            Self::Penman => ("penman", "PENMAN", "penman amr"),
        }
    }

    /// The name that `--from` takes.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// A few words for a menu.
    pub fn description(self) -> &'static str {
        self.entry().1
    }

    /// Its extensions, without the dot. Each also parses as its name.
    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.entry().2.split_whitespace()
    }

    /// The format that a file's extension names, in any case; or a TU data set, by its files.
    pub fn guess(path: &Path) -> Option<Self> {
        Self::of_extension(path).or_else(|| Dataset::find(path).map(|_| Self::Tu))
    }

    /// Whether its samples are always graphs.
    pub fn holds_graphs(self) -> bool {
        self as usize >= Self::Dot as usize
    }

    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        Self::ALL
            .iter()
            .copied()
            .find(|format| format.has_extension(extension))
    }

    fn has_extension(self, extension: &str) -> bool {
        self.extensions()
            .any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// The encoding that a file of this format names within itself.
    pub(super) fn declared_encoding(self, file: &str, bytes: &[u8]) -> Result<Option<Encoding>> {
        match self {
            Self::Dot => dot::charset(file, bytes),
            Self::Graphml => graphml::encoding(file, bytes),
            _ => Ok(None),
        }
    }

    pub(super) fn read(self, source: &Source) -> Result<Samples> {
        use Samples::{Graphs, Strings};
        let by_name = Self::of_extension(Path::new(source.name));
        match self {
            Self::Lines => lines::read(source).map(Strings),
            Self::Jsonl => lines::read_json(source).map(Strings),
            Self::Csv => table::read(source, b',', false),
            Self::Tsv => table::read(source, b'\t', false),
            Self::Conllu => conllu::read_strings(source, conllu::FORM).map(Strings),
            Self::ConlluTags => conllu::read_strings(source, conllu::UPOS).map(Strings),
            Self::Abbadingo => labelled::read_abbadingo(source).map(Strings),
            Self::Stamina => labelled::read_stamina(source).map(Strings),
            Self::Dot => dot::read(source).map(Graphs),
            Self::Smiles => match (by_name, &source.options.column) {
                (Some(Self::Tsv), _) => table::read(source, b'\t', true),
                (Some(Self::Csv), _) | (None, Some(_)) => table::read(source, b',', true),
                _ => smiles::read(source).map(Graphs),
            },
            Self::Graph6 => graph6::read(source).map(Graphs),
            Self::Graphml => graphml::read(source).map(Graphs),
            Self::Edges => edges::read(source, false).map(Graphs),
            Self::Arcs => edges::read(source, true).map(Graphs),
            Self::Tu => Err(tu::missing(source.name)),
            Self::ConlluTrees => conllu::read_trees(source).map(Graphs),
            Self::Penman => penman::read(source).map(Graphs),
        }
    }
}

impl fmt::Display for SampleFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for SampleFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut formats = Self::ALL.iter().copied();
        let found = formats
            .find(|format| format.name().eq_ignore_ascii_case(name) || format.has_extension(name));
        found.ok_or_else(|| format!("the formats are {}", Self::ALL.iter().join(", ")))
    }
}
