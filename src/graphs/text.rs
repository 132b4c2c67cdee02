//! Graphs and rules as text, all in the terms of DOT.

use std::fmt;

use itertools::Itertools;

use super::{Edge, Graph, GraphBody, GraphGrammar};
use crate::grammar::Nonterminal;

const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];

/// A label as a quoted DOT string on one line. Backslashes are doubled, so that Graphviz shows
/// them and does not take them for its own escapes.
pub fn quoted(label: &str) -> String {
    let mut text = String::from('"');
    for c in label.chars() {
        match c {
            '"' | '\\' => text.extend(['\\', c]),
            '\n' => text.push_str("\\n"),
            '\r' => text.push_str("\\r"),
            _ => text.push(c),
        }
    }
    text + "\""
}

/// The name of a body's vertex: `a` to `z`, then `v26`, `v27`, …
pub fn vertex_name(vertex: usize) -> String {
    let letter = ('a'..='z').nth(vertex);
    letter.map_or_else(|| format!("v{vertex}"), String::from)
}

/// The text, quoted only if DOT needs that.
fn word(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(text));
    if is_plain {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// A DOT statement with its label, if it has one.
pub fn labelled(statement: String, label: &str) -> String {
    match label {
        "" => statement,
        _ => format!("{statement} [label={}]", word(label)),
    }
}

fn names(vertices: impl IntoIterator<Item = usize>) -> String {
    vertices.into_iter().map(vertex_name).join(", ")
}

fn braced(statements: &str) -> String {
    match statements {
        "" => "{ }".into(),
        _ => format!("{{ {statements} }}"),
    }
}

/// `S`, or `P(a, b)`.
pub(super) fn head(name: &str, rank: usize) -> String {
    match rank {
        0 => word(name),
        _ => format!("{}({})", word(name), names(0..rank)),
    }
}

/// `{ a -- c; P(c, b) }`, given the name of each call.
pub(super) fn body<S: AsRef<str>>(
    body: &GraphBody,
    directed: bool,
    name: impl Fn(usize) -> S,
) -> String {
    let edges = body.edges.iter().map(|edge| chain(&[edge], directed));
    let calls = body.calls.iter().enumerate().map(|(nth, call)| {
        format!(
            "{}({})",
            word(name(nth).as_ref()),
            names(call.arguments.iter().copied())
        )
    });
    braced(&vertex_statements(body).chain(edges).chain(calls).join("; "))
}

/// For the new vertices that have a label, or that nothing else would mention.
fn vertex_statements(body: &GraphBody) -> impl Iterator<Item = String> {
    let mut mentioned = vec![false; body.vertex_count()];
    let ends = body.edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
    let arguments = body.calls.iter().flat_map(|call| &call.arguments);
    ends.chain(arguments)
        .for_each(|&vertex| mentioned[vertex] = true);
    let stated = (body.rank..)
        .zip(&body.labels)
        .filter(move |(vertex, label)| !label.is_empty() || !mentioned[*vertex]);
    stated.map(|(vertex, label)| labelled(vertex_name(vertex), label))
}

/// Edges with one label, each starting where the last ended.
fn chain(edges: &[&Edge], directed: bool) -> String {
    let vertices = [edges[0].from]
        .into_iter()
        .chain(edges.iter().map(|edge| edge.to));
    let arrow = format!(" {} ", arrow(directed));
    labelled(vertices.map(vertex_name).join(&arrow), &edges[0].label)
}

/// `(a, b) { a -- c; c -- b }`: the ports, if any, and then the piece as a body.
pub(super) fn piece(piece: &GraphBody, directed: bool) -> String {
    let text = body(piece, directed, |_| "");
    match piece.rank {
        0 => text,
        rank => format!("({}) {text}", names(0..rank)),
    }
}

impl GraphGrammar {
    /// A rule as a Horn clause, the paper's form: `P(⟨a, b⟩ { a -- c; x1(c, b) }) ← P(x1)`.
    /// The ports stand in angle brackets, and `x1`, `x2`, … are the holes.
    pub fn clause_text(&self, head: Nonterminal, rule: &GraphBody) -> String {
        let hole = |nth: usize| format!("x{}", nth + 1);
        let ports = match rule.rank {
            0 => String::new(),
            rank => format!("⟨{}⟩ ", names(0..rank)),
        };
        let calls = rule.calls.iter().enumerate();
        let premises = calls
            .map(|(nth, call)| format!(" {}({})", self.rules.name(call.nonterminal), hole(nth)))
            .join(",");
        let pattern = body(rule, self.directed, hole);
        format!("{}({ports}{pattern}) ←{premises}", self.rules.name(head))
    }
}

impl Graph {
    /// The graph as a person would type it: `a -- b -- c -- a`.
    pub fn one_line(&self) -> String {
        let mut body = GraphBody {
            labels: (0..self.vertex_count())
                .map(|vertex| self.label(vertex).clone())
                .collect(),
            edges: self.edges().collect(),
            ..GraphBody::default()
        };
        for at in 1..body.edges.len() {
            let (last, edge) = (body.edges[at - 1].to, &mut body.edges[at]);
            if !self.is_directed() && edge.to == last {
                std::mem::swap(&mut edge.from, &mut edge.to);
            }
        }
        let edges = body.edges.iter().collect_vec();
        let runs = edges.chunk_by(|a, b| a.to == b.from && a.label == b.label);
        vertex_statements(&body)
            .chain(runs.map(|run| chain(run, self.is_directed())))
            .join("; ")
    }
}

/// DOT's mark for an edge.
pub fn arrow(directed: bool) -> &'static str {
    if directed { "->" } else { "--" }
}

/// One statement a line, all vertices before the edges, and a final line break.
impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |f: &mut fmt::Formatter<'_>, label: &str| match label {
            "" => f.write_str(";\n"),
            _ => writeln!(f, " [label={}];", quoted(label)),
        };
        f.write_str(if self.is_directed() {
            "digraph {\n"
        } else {
            "graph {\n"
        })?;
        for vertex in 0..self.vertex_count() {
            write!(f, "  {vertex}")?;
            end(f, self.label(vertex))?;
        }
        for edge in self.edges() {
            write!(
                f,
                "  {} {} {}",
                edge.from,
                arrow(self.is_directed()),
                edge.to
            )?;
            end(f, &edge.label)?;
        }
        f.write_str("}\n")
    }
}
