//! The names that vertices have in a drawing, and the complete text that goes beside it.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::visible;
use crate::grammar::Nonterminal;
use crate::graphs::{Cut, Edge, Graph, GraphBody, GraphGrammar, arrow, labelled, vertex_name};

/// Ports are 1, 2, …; the other vertices, in order, are a, b, …
pub(super) fn vertex_names(count: usize, ports: &[usize]) -> Vec<String> {
    let mut others = (0..).map(vertex_name);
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
    let names = vertex_names(graph.vertex_count(), &cut.ports);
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

/// A rule on one line, with the names that [`Figure::rule`](super::Figure::rule) draws.
pub fn rule_text(grammar: &GraphGrammar, head: Nonterminal, body: &GraphBody) -> String {
    let ports = (0..body.rank).collect_vec();
    let names = vertex_names(body.vertex_count(), &ports);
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
    format!("{} → {{ {statements} }}", head.trim_end_matches("()")).replace("{  }", "{ }")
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
