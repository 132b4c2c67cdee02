//! What reading gives: the samples, where each came from, and what could not be read.

use std::fmt;

use itertools::Itertools;

use super::source::{MAX_GRAPH, too_large};
use crate::graphs::Graph;
use crate::model::{Error, Place, Result};
use crate::strings::Tokens;

const MAX_SAMPLES: usize = 20_000_000;
const MAX_WEIGHT: usize = 20_000_000;
const MAX_UNREADABLE: usize = 10_000;

/// Samples of either kind.
#[derive(Clone, Debug)]
pub enum Samples {
    /// Strings.
    Strings(SampleSet<String>),
    /// Graphs, all directed or all undirected.
    Graphs(SampleSet<Graph>),
}

/// The samples of some files.
#[derive(Clone, Debug)]
pub struct SampleSet<S> {
    /// The members, in file order.
    pub members: Vec<S>,
    /// The samples that the format marks as non-members, in file order.
    pub negatives: Vec<S>,
    /// The tokens that the format implies.
    pub tokens: Option<Tokens>,
    /// The records that could not be read.
    pub unreadable: Vec<Unreadable>,
    /// What the user should know of the reading, such as a title that was passed over.
    pub notes: Vec<String>,
    weight: usize,
    files: Vec<String>,
    member_origins: Vec<Origin>,
    /// Each with the number of members that come before it.
    negative_origins: Vec<(usize, Origin)>,
}

#[derive(Clone, Debug)]
struct Origin {
    file: u32,
    /// 0 for a whole file.
    line: u32,
    name: Option<Box<str>>,
}

/// The memory that a sample takes beyond its text: a short line can spell a huge graph.
pub(super) trait Weight {
    fn weight(&self) -> usize {
        0
    }

    /// Whether it is past the limit for one sample.
    fn is_too_large(&self) -> bool {
        false
    }
}

impl Weight for String {}

impl Weight for Graph {
    fn weight(&self) -> usize {
        self.vertex_count() + self.edge_count()
    }

    fn is_too_large(&self) -> bool {
        self.vertex_count().max(self.edge_count()) > MAX_GRAPH
    }
}

/// A sample with what its file says about it.
#[derive(Debug)]
pub struct Record<'a, S> {
    /// The sample.
    pub sample: &'a S,
    /// False if the format marks it as a non-member.
    pub member: bool,
    /// Its name, if it has one.
    pub name: Option<&'a str>,
    file: &'a str,
    line: usize,
}

impl<S> Record<'_, S> {
    /// The file and the line where it starts.
    pub fn place(&self) -> Place {
        place(self.file, self.line)
    }
}

fn place(file: &str, line: usize) -> Place {
    match line {
        0 => Place::file(file),
        _ => Place::line(file, line),
    }
}

/// A record that could not be read. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Where it is.
    pub place: Place,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

impl<S> SampleSet<S> {
    /// The member with this index.
    pub fn member(&self, index: usize) -> Record<'_, S> {
        self.record(&self.members[index], true, &self.member_origins[index])
    }

    /// The non-member with this index.
    pub fn negative(&self, index: usize) -> Record<'_, S> {
        let (_, origin) = &self.negative_origins[index];
        self.record(&self.negatives[index], false, origin)
    }

    /// Members and non-members together, in file order.
    pub fn records(&self) -> impl Iterator<Item = Record<'_, S>> {
        let members = (0..self.members.len()).map(|index| (index, self.member(index)));
        let negatives = (0..self.negatives.len())
            .map(|index| (self.negative_origins[index].0, self.negative(index)));
        negatives
            .merge_by(members, |negative, member| negative.0 <= member.0)
            .map(|(_, record)| record)
    }

    /// The number of members and non-members.
    pub fn len(&self) -> usize {
        self.members.len() + self.negatives.len()
    }

    /// Whether there is neither a member nor a non-member.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The same records for a file that is given as one of non-members: all count as such, unless
    /// the format marks some, and then only those do.
    pub(crate) fn into_non_members(mut self) -> Self {
        let members = std::mem::take(&mut self.members);
        let origins = std::mem::take(&mut self.member_origins).into_iter();
        if self.negatives.is_empty() {
            self.negatives = members;
            self.negative_origins = origins.map(|origin| (0, origin)).collect();
        }
        self
    }

    fn record<'a>(&'a self, sample: &'a S, member: bool, origin: &'a Origin) -> Record<'a, S> {
        Record {
            sample,
            member,
            name: origin.name.as_deref(),
            file: &self.files[origin.file as usize],
            line: origin.line as usize,
        }
    }

    /// An empty set for one file.
    pub(super) fn new(file: &str) -> Self {
        Self {
            members: Vec::new(),
            negatives: Vec::new(),
            tokens: None,
            unreadable: Vec::new(),
            notes: Vec::new(),
            weight: 0,
            files: vec![file.to_owned()],
            member_origins: Vec::new(),
            negative_origins: Vec::new(),
        }
    }

    /// Adds a member.
    pub(super) fn push(&mut self, line: usize, name: Option<&str>, sample: S) -> Result<()>
    where
        S: Weight,
    {
        if sample.is_too_large() {
            return Err(place(&self.files[0], line).error(too_large()));
        }
        self.weight += sample.weight();
        self.member_origins.push(Origin::new(line, name));
        self.members.push(sample);
        self.check_size()
    }

    /// Adds a member, or the reason why it cannot be read.
    pub(super) fn push_parsed(
        &mut self,
        line: usize,
        name: Option<&str>,
        sample: Result<S, String>,
    ) -> Result<()>
    where
        S: Weight,
    {
        match sample {
            Ok(sample) => self.push(line, name, sample),
            Err(cause) => self.reject(line, cause),
        }
    }

    /// Notes a record that cannot be read. Very many mean that the format is the wrong one.
    pub(super) fn reject(&mut self, line: usize, cause: impl Into<String>) -> Result<()> {
        self.unreadable.push(Unreadable {
            place: place(&self.files[0], line),
            cause: cause.into(),
        });
        if self.unreadable.len() > MAX_UNREADABLE {
            let Unreadable { place, cause } = self.unreadable.swap_remove(0);
            return Err(place.error(format!(
                "{cause}; {MAX_UNREADABLE} more records cannot be read, so check --from"
            )));
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let limit = match (self.len() > MAX_SAMPLES, self.weight > MAX_WEIGHT) {
            (true, _) => format!("{MAX_SAMPLES} samples"),
            (_, true) => format!("{MAX_WEIGHT} vertices and edges in all"),
            _ => return Ok(()),
        };
        let file = &self.files[self.files.len() - 1];
        Err(Error::Limit(format!(
            "{file}: past the limit of {limit}; use fewer samples"
        )))
    }

    fn append(&mut self, other: Self) -> Result<()> {
        let (files, members) = (self.files.len() as u32, self.members.len());
        let moved = |origin: Origin| Origin {
            file: origin.file + files,
            ..origin
        };
        let negatives = other.negative_origins.into_iter();
        self.negative_origins
            .extend(negatives.map(|(before, origin)| (before + members, moved(origin))));
        self.member_origins
            .extend(other.member_origins.into_iter().map(moved));
        self.members.extend(other.members);
        self.negatives.extend(other.negatives);
        self.tokens = self.tokens.or(other.tokens);
        self.unreadable.extend(other.unreadable);
        self.notes.extend(other.notes);
        self.weight += other.weight;
        self.files.extend(other.files);
        self.check_size()
    }

    /// Where the first sample is.
    fn start(&self) -> Place {
        let first = self.records().next();
        first.map_or_else(|| Place::file(&self.files[0]), |record| record.place())
    }
}

impl Origin {
    fn new(line: usize, name: Option<&str>) -> Self {
        Self {
            file: 0,
            line: line as u32,
            name: name.filter(|name| !name.is_empty()).map(Box::from),
        }
    }
}

impl SampleSet<String> {
    /// Adds a known non-member.
    pub(super) fn push_negative(&mut self, line: usize, sample: String) -> Result<()> {
        let origin = Origin::new(line, None);
        self.negative_origins.push((self.members.len(), origin));
        self.negatives.push(sample);
        self.check_size()
    }
}

impl SampleSet<Graph> {
    fn require_one_direction(&self) -> Result<()> {
        let mut records = self.records();
        let Some(first) = records.next() else {
            return Ok(());
        };
        let directed = first.sample.is_directed();
        let Some(odd) = records.find(|record| record.sample.is_directed() != directed) else {
            return Ok(());
        };
        let kind = |directed| if directed { "directed" } else { "undirected" };
        let subject = match odd.name {
            Some(name) => format!("the graph {name:?}"),
            None => "this graph".to_owned(),
        };
        Err(odd.place().error(format!(
            "{subject} is {}, but the one at {} is {}; all must be of one kind",
            kind(!directed),
            first.place(),
            kind(directed)
        )))
    }
}

macro_rules! either {
    ($samples:expr, $set:ident => $body:expr) => {
        match $samples {
            Samples::Strings($set) => $body,
            Samples::Graphs($set) => $body,
        }
    };
}

impl Samples {
    /// The number of members and non-members.
    pub fn len(&self) -> usize {
        either!(self, set => set.len())
    }

    /// Whether there is neither a member nor a non-member.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The records that could not be read.
    pub fn unreadable(&self) -> &[Unreadable] {
        either!(self, set => &set.unreadable)
    }

    /// What the user should know of the reading.
    pub fn notes(&self) -> &[String] {
        either!(self, set => &set.notes)
    }

    /// Fails, naming the first of them, if any record could not be read.
    pub fn require_readable(&self) -> Result<()> {
        let [first, rest @ ..] = self.unreadable() else {
            return Ok(());
        };
        Err(first.place.clone().error(match rest.len() {
            0 => first.cause.clone(),
            more => format!("{} (and {more} more that cannot be read)", first.cause),
        }))
    }

    pub(super) fn notes_mut(&mut self) -> &mut Vec<String> {
        either!(self, set => &mut set.notes)
    }

    /// All the parts in order, which must be of one kind; `None` if there is no part.
    pub(super) fn concat(mut parts: impl Iterator<Item = Result<Self>>) -> Result<Option<Self>> {
        let Some(mut all) = parts.next().transpose()? else {
            return Ok(None);
        };
        let mixed = |here: Place, this: &str, first: Place, that: &str| {
            here.error(format!(
                "this is a {this}, but the sample at {first} is a {that}; all must be of one kind"
            ))
        };
        for part in parts {
            match (&mut all, part?) {
                (Self::Strings(all), Self::Strings(part)) => all.append(part)?,
                (Self::Graphs(all), Self::Graphs(part)) => all.append(part)?,
                (Self::Strings(all), Self::Graphs(part)) => {
                    return Err(mixed(part.start(), "graph", all.start(), "string"));
                }
                (Self::Graphs(all), Self::Strings(part)) => {
                    return Err(mixed(part.start(), "string", all.start(), "graph"));
                }
            }
        }
        if let Self::Graphs(graphs) = &all {
            graphs.require_one_direction()?;
        }
        Ok(Some(all))
    }
}
