//! GraphML. One attribute of vertices and one of edges serve as labels.

use itertools::Itertools;
use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::source::excerpt;
use super::{Encoding, SampleSet, Source};
use crate::graphs::Graph;
use crate::model::{Place, Result};

/// Attributes that tell vertices apart, or are free text, and so are no labels.
const NOT_LABELS: [&str; 4] = ["id", "name", "description", "url"];

/// An element, and what is wrong with it.
type Fault<'a> = (Node<'a, 'a>, String);

pub(super) fn read(source: &Source) -> Result<SampleSet<Graph>> {
    let text = source.text.trim_start();
    let skipped = source.text.len() - text.len();
    let mut find_line = source.line_finder();
    let mut line = |offset: usize| find_line(skipped + offset);
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let place = Place {
            column: Some(error.pos().col as usize),
            ..Place::line(source.name, line(0) + error.pos().row as usize - 1)
        };
        let cause = error
            .to_string()
            .replace(&format!(" at {}", error.pos()), "");
        place.error(format!("this is not XML: {cause}"))
    })?;
    let root = document.root_element();
    if !root.has_tag_name("graphml") {
        return Err(source.error(line(root.range().start), "expected the element <graphml>"));
    }

    let mut set = SampleSet::new(source.name);
    let keys = ["node", "edge"].map(|domain| label_key(source, root, domain));
    if let Some(wanted) = &source.options.column
        && !keys.iter().flatten().any(|key| is_named(*key, wanted))
    {
        let names = children(root, "key").map(name).join(", ");
        let cause = format!("no attribute {}; the file has: {names}", excerpt(wanted));
        return Err(Place::file(source.name).error(cause));
    }
    for (key, what) in keys.iter().zip(["vertices", "edges"]) {
        if let Some(key) = key.filter(|key| !is_named(*key, "label")) {
            let note = format!(
                "{what} are labelled with the attribute {}",
                excerpt(name(key))
            );
            set.notes.push(source.note(line(key.range().start), &note));
        }
    }
    for element in children(root, "graph") {
        source.control.reach(element.range().start)?;
        match graph(element, keys) {
            Ok(graph) => set.push(line(element.range().start), element.attribute("id"), graph)?,
            Err((at, cause)) => set.reject(line(at.range().start), cause)?,
        }
    }
    Ok(set)
}

/// A graph, with any graphs nested in its vertices laid flat.
fn graph<'a>(
    element: Node<'a, 'a>,
    [vertex_key, edge_key]: [Option<Node>; 2],
) -> Result<Graph, Fault<'a>> {
    let all = |tag: &'static str| {
        let is_in_graph = |node: &Node| node.parent().is_some_and(|up| up.has_tag_name("graph"));
        (element.descendants()).filter(move |node| node.has_tag_name(tag) && is_in_graph(node))
    };
    if let Some(hyperedge) = all("hyperedge").next() {
        let cause = "a hyperedge cannot be in a sample, where an edge has two ends";
        return Err((hyperedge, cause.to_owned()));
    }
    let by_default = |graph: Node| graph.attribute("edgedefault") != Some("undirected");
    let is_directed = |edge: Node| match edge.attribute("directed") {
        Some(value) => matches!(value, "true" | "1"),
        None => edge.parent().is_some_and(by_default),
    };
    let mut graph = Graph::new(all("edge").next().map_or(by_default(element), is_directed));
    let attribute = |node: Node<'a, 'a>, name: &str| {
        (node.attribute(name)).ok_or_else(|| (node, format!("the attribute `{name}` is missing")))
    };
    let mut numbers = FxHashMap::default();
    for node in all("node") {
        let (id, number) = (
            attribute(node, "id")?,
            graph.add_vertex(label(node, vertex_key)),
        );
        if numbers.insert(id, number).is_some() {
            return Err((node, format!("a second vertex has the id {}", excerpt(id))));
        }
    }
    for edge in all("edge") {
        if is_directed(edge) != graph.is_directed() {
            return Err((
                edge,
                "this graph mixes directed and undirected edges".to_owned(),
            ));
        }
        let end = |name| {
            let id = attribute(edge, name)?;
            let unknown = || (edge, format!("no vertex has the id {}", excerpt(id)));
            numbers.get(id).copied().ok_or_else(unknown)
        };
        graph.add_edge(end("source")?, end("target")?, label(edge, edge_key));
    }
    Ok(graph)
}

/// The key that `--column` names, else the one called `label`, else the only one that holds
/// text, else yEd's own.
fn label_key<'a>(source: &Source, root: Node<'a, 'a>, domain: &str) -> Option<Node<'a, 'a>> {
    let applies = |key: &Node| {
        key.attribute("for")
            .is_none_or(|it| it == domain || it == "all")
    };
    let keys = || children(root, "key").filter(applies);
    let named = |wanted: &str| keys().find(|&key| is_named(key, wanted));
    let is_text = |key: &Node| {
        key.attribute("attr.type")
            .is_none_or(|kind| kind == "string")
            && !key.has_attribute("yfiles.type")
            && !NOT_LABELS.iter().any(|name| is_named(*key, name))
    };
    let graphics = format!("{domain}graphics");
    (source.options.column.as_deref().and_then(named))
        .or_else(|| named("label"))
        .or_else(|| keys().filter(is_text).exactly_one().ok())
        .or_else(|| keys().find(|key| key.attribute("yfiles.type") == Some(&graphics)))
}

fn label(owner: Node, key: Option<Node>) -> String {
    let value = key.and_then(|key| {
        let own = children(owner, "data").find(|data| data.attribute("key") == key.attribute("id"));
        let value = own.or_else(|| children(key, "default").next())?;
        match key.has_attribute("yfiles.type") {
            true => (value.descendants()).find(|node| node.tag_name().name().ends_with("Label")),
            false => Some(value),
        }
    });
    let texts = value.iter().flat_map(Node::children).filter(Node::is_text);
    texts
        .filter_map(|node| node.text())
        .join("")
        .trim()
        .to_owned()
}

fn name<'a>(key: Node<'a, 'a>) -> &'a str {
    let names = ["attr.name", "yfiles.type", "id"].map(|name| key.attribute(name));
    names.into_iter().flatten().next().unwrap_or_default()
}

fn is_named(key: Node, wanted: &str) -> bool {
    name(key).eq_ignore_ascii_case(wanted)
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// The encoding in the XML declaration, which is itself in ASCII.
pub(super) fn encoding(file: &str, bytes: &[u8]) -> Result<Option<Encoding>> {
    let declaration = bytes.split(|&byte| byte == b'>').next().unwrap_or_default();
    let declaration = str::from_utf8(declaration).unwrap_or_default();
    let value = (declaration.trim_start().strip_prefix("<?xml"))
        .and_then(|rest| rest.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    let encoding = value.map(Encoding::declared).transpose();
    encoding.map_err(|cause| Place::line(file, 1).error(cause))
}
