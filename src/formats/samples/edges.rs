//! An edge list: one graph a file, and on each line two vertices and perhaps a label.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::source::MAX_GRAPH;
use super::{SampleSet, Source};
use crate::graphs::{Graph, Label};
use crate::model::Result;

const HEADERS: [[&str; 2]; 3] = [["source", "target"], ["from", "to"], ["src", "dst"]];
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// How many lines may stand above a header.
const MOST_TITLES: usize = 5;

/// A row of headings, which says where the columns are.
struct Header {
    line: usize,
    width: usize,
    /// The two ends, then the label if there is one.
    columns: Vec<usize>,
}

impl Header {
    fn find(source: &Source) -> Option<Self> {
        let mut first = source
            .statements()
            .flatten()
            .take(MOST_TITLES + 1)
            .enumerate();
        first.find_map(|(above, (number, line))| {
            // In a plain list, a later `from to` is an edge like any other.
            Self::read(number, line).filter(|_| above == 0 || line.contains(SEPARATORS))
        })
    }

    /// Puts a row's fields in the usual order. A lone vertex, or too long a row, stays as it is.
    fn arrange(&self, fields: &mut Vec<&str>) {
        if (2..=self.width).contains(&fields.len()) {
            let field = |&column: &usize| fields.get(column).copied().unwrap_or_default();
            *fields = self.columns.iter().map(field).collect();
        }
    }

    fn read(line: usize, text: &str) -> Option<Self> {
        let headings = fields(text);
        let find = |name: &str| headings.iter().position(|it| it.eq_ignore_ascii_case(name));
        let mut columns = HEADERS
            .iter()
            .find_map(|[from, to]| Some(vec![find(from)?, find(to)?]))?;
        let others = (0..headings.len()).filter(|column| !columns.contains(column));
        let label = find("label").or(others.exactly_one().ok());
        columns.extend(label);
        Some(Self {
            line,
            width: headings.len(),
            columns,
        })
    }
}

pub(super) fn read(source: &Source, directed: bool) -> Result<SampleSet<Graph>> {
    let mut set = SampleSet::new(source.name);
    let mut graph = Graph::new(directed);
    let (mut numbers, header) = (FxHashMap::default(), Header::find(source));
    for line in source.statements() {
        let (number, line) = line?;
        if line.starts_with('%') {
            continue;
        }
        let (line, attributes) = line.split_at(line.find(" {").unwrap_or(line.len()));
        let mut fields = fields(line);
        fields.extend(networkx_label(attributes));
        if let Some(header) = &header {
            if number <= header.line {
                let what = if number < header.line {
                    "title"
                } else {
                    "header"
                };
                set.notes
                    .push(source.note(number, &format!("read as a {what}")));
                continue;
            }
            header.arrange(&mut fields);
        }
        let is_arrow = |field: &&str| ["--", "->"].contains(field);
        if fields.iter().any(is_arrow) {
            return Err(source.error(number, "an edge list has no arrows; is this DOT?"));
        } else if fields.len() > 3 || fields.iter().take(2).any(|name| name.is_empty()) {
            let cause = "expected two vertices, and at most a label after them";
            return Err(source.error(number, cause));
        } else if graph.edge_count().max(graph.vertex_count()) >= MAX_GRAPH {
            let cause = format!("past the limit of {MAX_GRAPH} edges or vertices in one graph");
            return Err(source.error(number, cause));
        }
        let ends = fields.iter().take(2).map(|&name| {
            *(numbers.entry(name)).or_insert_with(|| graph.add_vertex(Label::default()))
        });
        if let [from, to] = ends.collect_vec()[..] {
            graph.add_edge(from, to, fields.get(2).copied().unwrap_or_default());
        }
    }
    if !numbers.is_empty() {
        set.push(0, Some(source.name), graph)?;
    }
    Ok(set)
}

fn fields(line: &str) -> Vec<&str> {
    let mut fields = match SEPARATORS.into_iter().find(|&mark| line.contains(mark)) {
        Some(mark) => line.split(mark).collect_vec(),
        None => line.split_whitespace().collect_vec(),
    };
    for field in &mut fields {
        *field = field.trim().trim_matches('"');
    }
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// The label in the Python dictionary that NetworkX writes after each edge.
fn networkx_label(attributes: &str) -> Option<&str> {
    let value = attributes.split_once("'label': ")?.1;
    match value.chars().next()? {
        quote @ ('\'' | '"') => value[1..].split(quote).next(),
        _ => value.split([',', '}']).next(),
    }
}
