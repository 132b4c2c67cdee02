//! An edge list: one graph a file, and on each line two vertices and perhaps a label.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::source::MAX_GRAPH;
use super::{SampleSet, Source};
use crate::graphs::{Graph, Label};
use crate::model::Result;

const HEADERS: [[&str; 2]; 3] = [["source", "target"], ["from", "to"], ["src", "dst"]];

pub(super) fn read(source: &Source, directed: bool) -> Result<SampleSet<Graph>> {
    let mut set = SampleSet::new(source.name);
    let mut graph = Graph::new(directed);
    let mut numbers = FxHashMap::default();
    for line in source.statements() {
        let (number, line) = line?;
        if line.starts_with('%') {
            continue;
        }
        let (line, attributes) = line.split_at(line.find(" {").unwrap_or(line.len()));
        let mut fields = fields(line);
        fields.extend(networkx_label(attributes));
        let is_header = |header: &[&str; 2]| {
            fields.len() > 1 && (header.iter().zip(&fields)).all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        if numbers.is_empty() && HEADERS.iter().any(is_header) {
            set.notes.push(source.note(number, "read as a header"));
            continue;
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
    let mut fields = match ['\t', ';', ',']
        .into_iter()
        .find(|&mark| line.contains(mark))
    {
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
