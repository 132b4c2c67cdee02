//! The names that vertices have in a drawing, and the complete text that goes beside it.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::visible;
use crate::grammar::Nonterminal;
use crate::graphs::{
    Cut, Edge, Graph, GraphBody, GraphGrammar, Label, arrow, labelled, vertex_name,
};

/// The names of a graph's vertices.
pub(super) fn graph_names(graph: &Graph, ports: &[usize]) -> Vec<String> {
    let vertices = (0..graph.vertex_count()).map(|vertex| graph.label(vertex).clone());
    let labels = vertices.chain(graph.edges().map(|edge| edge.label));
    names(graph.vertex_count(), ports, labels)
}

/// The names of the vertices of a rule's right side.
pub(super) fn body_names(body: &GraphBody) -> Vec<String> {
    let edges = body.edges.iter().map(|edge| &edge.label);
    let labels = body.labels.iter().chain(edges).cloned();
    names(body.vertex_count(), &(0..body.rank).collect_vec(), labels)
}

/// Ports are 1, 2, …, and the other vertices, in order, are a, b, … No name is also a label; and
/// beside labels from the start of the alphabet, the names are p, q, …
fn names(count: usize, ports: &[usize], labels: impl Iterator<Item = Label>) -> Vec<String> {
    const BEFORE_P: usize = 15;
    let labels: FxHashSet<Label> = labels.collect();
    let is_free = |name: &String| !labels.contains(name.as_str());
    let clashes = !(0..BEFORE_P).all(|early| is_free(&vertex_name(early)));
    let first = if clashes { BEFORE_P } else { 0 };
    let mut others = (first..).map(vertex_name).filter(is_free);
    let name = |vertex| match ports.iter().position(|&port| port == vertex) {
        Some(port) => Some((port + 1).to_string()),
        None => others.next(),
    };
    (0..count).filter_map(name).collect()
}

/// A graph as lines of DOT, with the names that [`Figure::graph`](super::Figure::graph) draws.
/// With a cut, the context comes before the piece. Statements share a line up to `width` cells.
pub fn graph_text(graph: &Graph, cut: Option<&Cut>, width: usize) -> Vec<String> {
    let whole = Cut::default();
    let cut = cut.unwrap_or(&whole);
    let names = graph_names(graph, &cut.ports);
    // Whether the context, and whether the piece, has an edge at each vertex.
    let mut touched = vec![[false; 2]; names.len()];
    let mut edges = [Vec::new(), Vec::new()];
    for (number, edge) in graph.edges().enumerate() {
        let side = usize::from(cut.edges.binary_search(&number).is_ok());
        touched[edge.from][side] = true;
        touched[edge.to][side] = true;
        edges[side].push(edge_statement(&edge, &names, graph.is_directed()));
    }
    let mut sides = [Vec::new(), Vec::new()];
    for (vertex, name) in names.iter().enumerate() {
        let label = graph.label(vertex);
        if !label.is_empty() || touched[vertex] == [false; 2] {
            let in_piece = cut.isolated.contains(&vertex)
                || touched[vertex] == [false, true] && !cut.ports.contains(&vertex);
            sides[usize::from(in_piece)].push(statement(name.to_string(), label));
        }
    }

    let keyword = if graph.is_directed() { "di" } else { "" };
    let mut lines = vec![format!("{keyword}graph {{")];
    for (title, edges, vertices) in itertools::izip!(["context", "piece"], edges, sides) {
        if *cut != whole {
            lines.push(format!("  // {title}"));
        }
        lines.extend(fill(edges, width));
        lines.extend(fill(vertices, width));
    }
    lines.push("}".to_owned());
    lines
}

/// The two sides of a rule, with the names that [`Figure::rule`](super::Figure::rule) draws.
pub(crate) fn rule_sides(
    grammar: &GraphGrammar,
    head: Nonterminal,
    body: &GraphBody,
) -> [String; 2] {
    let ports = (0..body.rank).collect_vec();
    let names = body_names(body);
    let call = |nonterminal, arguments: &[usize]| {
        let name = visible(grammar.rules.name(nonterminal));
        format!(
            "{name}({})",
            arguments.iter().map(|&v| &names[v]).join(", ")
        )
    };
    let is_used = |vertex| {
        (body.edges.iter()).any(|edge| edge.from == vertex || edge.to == vertex)
            || (body.calls.iter()).any(|call| call.arguments.contains(&vertex))
    };
    let vertices = ((body.rank..).zip(&body.labels))
        .filter(|&(vertex, label)| !label.is_empty() || !is_used(vertex))
        .map(|(vertex, label)| statement(names[vertex].clone(), label));
    let edges = (body.edges.iter()).map(|edge| edge_statement(edge, &names, grammar.directed));
    let calls = (body.calls.iter()).map(|each| call(each.nonterminal, &each.arguments));
    let statements = vertices.chain(edges).chain(calls).join("; ");
    let head = call(head, &ports);
    let body = format!("{{ {statements} }}").replace("{  }", "{ }");
    [head.trim_end_matches("()").to_owned(), body]
}

/// The same on one line.
pub fn rule_text(grammar: &GraphGrammar, head: Nonterminal, body: &GraphBody) -> String {
    rule_sides(grammar, head, body).join(" → ")
}

fn edge_statement(edge: &Edge, names: &[String], directed: bool) -> String {
    let (from, to) = (&names[edge.from], &names[edge.to]);
    statement(format!("{from} {} {to}", arrow(directed)), &edge.label)
}

fn statement(subject: String, label: &str) -> String {
    visible(&labelled(subject, label)).into_owned()
}

fn fill(statements: Vec<String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for statement in statements {
        match lines.last_mut() {
            Some(line) if line.width() + 2 + statement.width() <= width => {
                line.extend(["; ", &statement]);
            }
            _ => lines.push(format!("  {statement}")),
        }
    }
    lines
}
