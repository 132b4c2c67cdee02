//! An edge list: one graph a file, and on each line two vertices and perhaps a label.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::source::{MAX_GRAPH, too_large};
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
        let mut first = rows(source).flatten().take(MOST_TITLES + 1).enumerate();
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
    let (mut names, header) = (
        IndexSet::<_, FxBuildHasher>::default(),
        Header::find(source),
    );
    for line in rows(source) {
        let (number, line) = line?;
        let (line, attributes) = split_attributes(line);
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
        if has_open_quote(line) {
            return Err(source.error(number, "a quote is not closed on its line"));
        } else if fields.iter().any(is_arrow) {
            return Err(source.error(number, "an edge list has no arrows; is this DOT?"));
        } else if fields.len() > 3 || fields.iter().take(2).any(|name| name.is_empty()) {
            let cause = "expected two vertices, and at most a label after them";
            return Err(source.error(number, cause));
        } else if graph.edge_count().max(graph.vertex_count()) > MAX_GRAPH {
            return Err(source.error(number, too_large()));
        }
        let ends = fields
            .iter()
            .take(2)
            .map(|&name| match names.insert_full(name) {
                (_, true) => graph.add_vertex(Label::default()),
                (known, false) => known,
            });
        if let [from, to] = ends.collect_vec()[..] {
            graph.add_edge(from, to, fields.get(2).copied().unwrap_or_default());
        }
    }
    if !names.is_empty() {
        let graph = graph.with_names(&Vec::from_iter(names));
        set.push(0, Some(source.name), graph)?;
    }
    Ok(set)
}

/// The lines that are not comments, which start with `#` or `%`.
fn rows<'a>(source: &Source<'a>) -> impl Iterator<Item = Result<(usize, &'a str)>> + use<'a> {
    source
        .statements()
        .filter_ok(|(_, line)| !line.starts_with('%'))
}

/// The fields, and the Python dictionary that NetworkX writes after them.
fn split_attributes(line: &str) -> (&str, &str) {
    let mut braces = line.match_indices('{').map(|(at, _)| at);
    let start = braces.find(|&at| {
        let (before, rest) = line.split_at(at);
        let is_surely = rest.starts_with("{'") || rest == "{}";
        before.ends_with(' ') || before.ends_with(SEPARATORS) && is_surely
    });
    line.split_at(start.unwrap_or(line.len()))
}

/// A pattern for the separators that stand outside double quotes, unless a quote has no partner.
fn unquoted(line: &str, is_separator: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let (has_pairs, mut is_inside) = (line.matches('"').count().is_multiple_of(2), false);
    move |c| {
        is_inside ^= has_pairs && c == '"';
        !is_inside && is_separator(c)
    }
}

/// Whether a quote with no partner starts a field. Elsewhere it is text, as in `5"`.
fn has_open_quote(line: &str) -> bool {
    let starts_field = |before: &str| before.is_empty() || before.ends_with(SEPARATORS);
    let last = line
        .rsplit_once('"')
        .filter(|_| line.matches('"').count() % 2 == 1);
    last.is_some_and(|(before, _)| starts_field(before))
}

fn fields(line: &str) -> Vec<&str> {
    let at = |mark: char| unquoted(line, move |c| c == mark);
    let mut fields = match SEPARATORS.into_iter().find(|&mark| line.contains(at(mark))) {
        Some(mark) => line.split(at(mark)).collect_vec(),
        None => (line.split(unquoted(line, char::is_whitespace)))
            .filter(|field| !field.is_empty())
            .collect_vec(),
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
