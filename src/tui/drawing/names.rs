//! The names that vertices have in a drawing, and the complete text that goes beside it.

use std::slice;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::visible;
use crate::grammar::Nonterminal;
use crate::graphs::{
    Cut, Graph, GraphBody, GraphGrammar, Label, Notation, keyword, labelled, vertex_name,
};

/// The names of a graph's vertices: its own, unless it has none or a port's number takes one.
pub(super) fn graph_names(graph: &Graph, ports: &[usize]) -> Vec<String> {
    let own = (graph.names()).map(|names| with_ports(names.map(String::from), ports));
    own.filter(|own| own.iter().all_unique())
        .unwrap_or_else(|| {
            let labels = graph.labels().cloned();
            let labels = labels.chain(graph.edges().map(|edge| edge.label));
            lettered(graph.vertex_count(), ports, labels)
        })
}

/// The names of the vertices of a rule's right side.
pub(super) fn body_names(body: &GraphBody) -> Vec<String> {
    let edges = body.edges.iter().map(|edge| &edge.label);
    let labels = body.labels.iter().chain(edges).cloned();
    lettered(body.vertex_count(), &(0..body.rank).collect_vec(), labels)
}

/// Ports are 1, 2, …, and the other vertices, in order, are a, b, … No name is also a label; and
/// beside labels from the start of the alphabet, the names are p, q, …
fn lettered(count: usize, ports: &[usize], labels: impl Iterator<Item = Label>) -> Vec<String> {
    const BEFORE_P: usize = 15;
    let labels: FxHashSet<Label> = labels.collect();
    let is_free = |name: &String| !labels.contains(name.as_str());
    let clashes = !(0..BEFORE_P).all(|early| is_free(&vertex_name(early)));
    let first = if clashes { BEFORE_P } else { 0 };
    let mut others = (first..).map(vertex_name).filter(is_free).peekable();
    let names = (0..count).map(|vertex| others.next_if(|_| !ports.contains(&vertex)));
    with_ports(names.map(Option::unwrap_or_default), ports)
}

/// The names, with its number for each port.
fn with_ports(names: impl Iterator<Item = String>, ports: &[usize]) -> Vec<String> {
    let mut names = names.collect_vec();
    for (number, &port) in (1..).zip(ports) {
        names[port] = format!("{number}");
    }
    names
}

/// A graph as lines of DOT, with the names that [`Figure::graph`](super::Figure::graph) draws.
/// With a cut, the context comes before the piece. Statements share a line up to `width` cells.
pub fn graph_text(graph: &Graph, cut: Option<&Cut>, width: usize) -> Vec<String> {
    let whole = Cut::default();
    let cut = cut.unwrap_or(&whole);
    let names = graph_names(graph, &cut.ports);
    let notation = Notation {
        directed: graph.is_directed(),
        names: &names,
    };
    // Whether the context, and whether the piece, has an edge at each vertex.
    let mut touched = vec![[false; 2]; names.len()];
    let mut edges = [Vec::new(), Vec::new()];
    for (number, edge) in graph.edges().enumerate() {
        let side = usize::from(cut.edges.binary_search(&number).is_ok());
        touched[edge.from][side] = true;
        touched[edge.to][side] = true;
        edges[side].push(notation.path(slice::from_ref(&edge)));
    }
    let mut sides: [IndexMap<&Label, Vec<usize>>; 2] = Default::default();
    for (vertex, label) in graph.labels().enumerate() {
        if !label.is_empty() || touched[vertex] == [false; 2] {
            let in_piece = cut.isolated.contains(&vertex)
                || touched[vertex] == [false, true] && !cut.ports.contains(&vertex);
            sides[usize::from(in_piece)]
                .entry(label)
                .or_default()
                .push(vertex);
        }
    }

    let mut lines = vec![format!("{} {{", keyword(graph.is_directed()))];
    for (title, edges, vertices) in itertools::izip!(["context", "piece"], edges, sides) {
        if *cut != whole {
            lines.push(format!("  // {title}"));
        }
        lines.extend(fill(edges, width));
        let groups = vertices.iter().flat_map(|(label, alike)| {
            // As many as fit a line share one statement of their label.
            let room = width.saturating_sub(labelled(String::new(), label).width());
            let widest = alike.iter().map(|&vertex| names[vertex].width()).max();
            let groups = alike.chunks((room / (2 + widest.unwrap_or(0))).max(1));
            groups.map(move |group| labelled(notation.list(group.iter().copied()), label))
        });
        lines.extend(fill(groups.collect(), width));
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
    let (directed, names, rules) = (grammar.directed, &body_names(body), &grammar.rules);
    let notation = Notation { directed, names };
    [
        notation.head(rules.name(head), body.rank),
        notation.body(body, rules),
    ]
    .map(|side| visible(&side).into_owned())
}

/// The same on one line.
pub fn rule_text(grammar: &GraphGrammar, head: Nonterminal, body: &GraphBody) -> String {
    rule_sides(grammar, head, body).join(" → ")
}

/// The rule as a Horn clause, with the same names.
pub(crate) fn clause_text(grammar: &GraphGrammar, head: Nonterminal, body: &GraphBody) -> String {
    let (directed, names) = (grammar.directed, &body_names(body));
    visible(&Notation { directed, names }.clause(head, body, &grammar.rules)).into_owned()
}

fn fill(statements: Vec<String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for statement in statements.iter().map(|statement| visible(statement)) {
        match lines.last_mut() {
            Some(line) if line.width() + 2 + statement.width() <= width => {
                line.extend(["; ", &statement]);
            }
            _ => lines.push(format!("  {statement}")),
        }
    }
    lines
}
