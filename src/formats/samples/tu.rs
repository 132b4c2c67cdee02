//! The TU benchmark layout: a folder whose files `NAME_A.txt`, `NAME_graph_indicator.txt` and so
//! on hold one line for each arc or each vertex of all the graphs together.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::source::excerpt;
use super::{ReadOptions, SampleSet, Source};
use crate::formats::text::{file_name, read_text};
use crate::graphs::Graph;
use crate::model::wording::count;
use crate::model::{Control, Error, Place, Result};

const ARCS: &str = "_A.txt";
const INDICATOR: &str = "_graph_indicator.txt";

/// A data set, by the file of its arcs.
pub(super) struct Dataset(PathBuf);

/// An arc between vertices numbered from 0 through all graphs.
type Arc = (usize, usize);

impl Dataset {
    /// The data set in a folder, or the one whose file of arcs this is.
    pub fn find(path: &Path) -> Option<Self> {
        let of = |arcs: PathBuf| Some(Self(arcs)).filter(|set| set.file(INDICATOR).is_some());
        match fs::read_dir(path) {
            Ok(entries) => (entries.flatten())
                .filter_map(|entry| of(entry.path()))
                .exactly_one()
                .ok(),
            Err(_) => of(path.to_owned()),
        }
    }

    fn name(&self) -> Option<&str> {
        let name = self.0.file_name()?.to_str()?;
        let (name, ending) = name.split_at_checked(name.len().checked_sub(ARCS.len())?)?;
        ending.eq_ignore_ascii_case(ARCS).then_some(name)
    }

    fn file(&self, ending: &str) -> Option<PathBuf> {
        let path = self.0.with_file_name(format!("{}{ending}", self.name()?));
        [path.with_extension("txt"), path.with_extension("TXT")]
            .into_iter()
            .find(|path| path.is_file())
    }

    pub fn read(&self, options: &ReadOptions, control: &Control) -> Result<SampleSet<Graph>> {
        let files = Files { options, control };
        let indicator = self.file(INDICATOR).unwrap_or_default();
        let owners = files.column(&indicator, |line| {
            (line.parse::<usize>()).map_err(|_| "expected the number of a graph")
        })?;
        let arcs = files.column(&self.0, |line| arc(line, &owners))?;
        let vertex_labels = files.labels(self.file("_node_labels.txt"), owners.len(), "vertex")?;
        let edge_labels = files.labels(self.file("_edge_labels.txt"), arcs.len(), "arc")?;
        let arcs = arcs
            .iter()
            .map(|&(_, arc)| arc)
            .zip(&edge_labels)
            .collect_vec();
        let edges = undirected(&arcs);

        let mut graphs = BTreeMap::new();
        let vertices = owners
            .iter()
            .zip(&vertex_labels)
            .map(|(&(line, owner), label)| {
                let start = || (line, Graph::new(edges.is_none()));
                graphs
                    .entry(owner)
                    .or_insert_with(start)
                    .1
                    .add_vertex(label.as_str())
            });
        let vertices = vertices.collect_vec();
        for ((from, to), label) in edges.unwrap_or(arcs) {
            graphs.entry(owners[from].1).and_modify(|(_, graph)| {
                graph.add_edge(vertices[from], vertices[to], label.as_str());
            });
        }
        let mut set = SampleSet::new(&file_name(&indicator));
        for (number, (line, graph)) in graphs {
            let name = format!("{} {number}", self.name().unwrap_or_default());
            set.push(line, Some(&name), graph)?;
        }
        Ok(set)
    }
}

/// The error for a path that should be a data set, and is none.
pub(super) fn missing(name: &str) -> Error {
    Place::file(name).error(format!(
        "expected a folder with one file NAME{ARCS}, and NAME{INDICATOR} beside it"
    ))
}

fn arc(line: &str, owners: &[(usize, usize)]) -> Result<Arc, &'static str> {
    let ends = line
        .split([',', ';', ' ', '\t'])
        .filter(|end| !end.is_empty());
    let vertex = |end: &str| end.parse::<usize>().ok()?.checked_sub(1);
    let Some((Some(from), Some(to))) = ends.map(vertex).collect_tuple() else {
        return Err("expected two vertex numbers, counted from 1");
    };
    match owners.get(from).zip(owners.get(to)) {
        Some((one, other)) if one.1 == other.1 => Ok((from, to)),
        _ => Err("expected two vertices that the graph indicator puts in one graph"),
    }
}

/// Each edge once, if every arc is listed both ways, which is how the layout says undirected.
fn undirected<'a>(arcs: &[(Arc, &'a String)]) -> Option<Vec<(Arc, &'a String)>> {
    let mut balance = FxHashMap::<_, isize>::default();
    for &((from, to), label) in arcs {
        *balance
            .entry((from.min(to), from.max(to), label))
            .or_default() += from.cmp(&to) as isize;
    }
    let forward = arcs.iter().copied().filter(|((from, to), _)| from <= to);
    balance
        .values()
        .all(|&sum| sum == 0)
        .then(|| forward.collect())
}

struct Files<'a> {
    options: &'a ReadOptions,
    control: &'a Control,
}

impl Files<'_> {
    /// The value on each line, with the line's number.
    fn column<T>(
        &self,
        path: &Path,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Vec<(usize, T)>> {
        let source = Source {
            name: &file_name(path),
            text: &read_text(path, self.options.encoding)?,
            options: self.options,
            control: self.control,
        };
        self.control.begin("reading samples", source.text.len());
        // There are no comments: `#` is the label of a triple bond.
        let values = source.lines().map(|line| {
            let (number, line) = line.map(|(number, line)| (number, line.trim()))?;
            let fault = |cause| source.error(number, format!("{cause}, found {}", excerpt(line)));
            Ok((number, parse(line).map_err(fault)?))
        });
        values.collect()
    }

    fn labels(&self, path: Option<PathBuf>, wanted: usize, of: &str) -> Result<Vec<String>> {
        let Some(path) = path else {
            return Ok(vec![String::new(); wanted]);
        };
        let labels = self.column(&path, |line| Ok(line.to_owned()))?;
        if labels.len() != wanted {
            let cause = format!(
                "it has {} for {}",
                count(labels.len(), "label"),
                count(wanted, of)
            );
            return Err(Place::file(file_name(&path)).error(cause));
        }
        Ok(labels.into_iter().map(|(_, label)| label).collect())
    }
}
