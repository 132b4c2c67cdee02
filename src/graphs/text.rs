//! Graphs and rules as text, all in the terms of DOT.

use std::fmt;

use itertools::{Itertools, chain};

use super::{Edge, Graph, GraphBody, GraphGrammar, Label};
use crate::grammar::{Body, Nonterminal, Rules};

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

/// `directed` or `undirected`.
pub(super) fn direction(directed: bool) -> &'static str {
    if directed { "directed" } else { "undirected" }
}

/// DOT's word for a graph.
pub(crate) fn keyword(directed: bool) -> &'static str {
    if directed { "digraph" } else { "graph" }
}

/// DOT's mark for an edge.
pub fn arrow(directed: bool) -> &'static str {
    if directed { "->" } else { "--" }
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

/// The same for a vertex's name, which may well be a number.
fn identifier(name: &str) -> String {
    match name.bytes().all(|byte| byte.is_ascii_digit()) {
        true => name.to_owned(),
        false => word(name),
    }
}

/// A DOT statement with its label, if it has one.
pub fn labelled(statement: String, label: &str) -> String {
    match label {
        "" => statement,
        _ => format!("{statement} [label={}]", word(label)),
    }
}

/// Writes statements, bodies and rules, with one name for each vertex.
#[derive(Clone, Copy)]
pub(crate) struct Notation<'a> {
    pub(crate) directed: bool,
    /// With none, the vertices are [lettered](vertex_name).
    pub(crate) names: &'a [String],
}

impl Notation<'_> {
    pub(super) fn lettered(directed: bool) -> Self {
        let names = &[];
        Self { directed, names }
    }

    fn name(self, vertex: usize) -> String {
        let name = self.names.get(vertex);
        name.map_or_else(|| vertex_name(vertex), |name| identifier(name))
    }

    /// `a, b`
    pub(crate) fn list(self, vertices: impl IntoIterator<Item = usize>) -> String {
        let mut names = vertices.into_iter().map(|vertex| self.name(vertex));
        names.join(", ")
    }

    /// `a [label=C]`
    fn vertex(self, vertex: usize, label: &str) -> String {
        labelled(self.name(vertex), label)
    }

    /// `a -- b -- c`: edges with one label, each starting where the last ended.
    pub(crate) fn path(self, edges: &[Edge]) -> String {
        let vertices = chain([edges[0].from], edges.iter().map(|edge| edge.to));
        let mut names = vertices.map(|vertex| self.name(vertex));
        let path = names.join(&format!(" {} ", arrow(self.directed)));
        labelled(path, &edges[0].label)
    }

    /// `S`, or `P(a, b)`.
    pub(crate) fn head(self, name: &str, rank: usize) -> String {
        match rank {
            0 => word(name),
            _ => format!("{}({})", word(name), self.list(0..rank)),
        }
    }

    /// `{ a -- c; P(c, b) }`
    pub(crate) fn body(self, body: &GraphBody, rules: &Rules<GraphBody>) -> String {
        // A name that stands alone is read as a call if it has a rule.
        let vertex = |(vertex, label): (usize, &Label)| {
            let text = self.vertex(vertex, label);
            let is_called = |head| rules.name(head) == text;
            match label.is_empty() && rules.nonterminals().any(is_called) {
                true => format!("{text} [label=\"\"]"),
                false => text,
            }
        };
        let callees = body.nonterminals().map(|callee| word(rules.name(callee)));
        self.braced(body, stated(body).map(vertex), callees)
    }

    /// `(a, b) { a -- c; c -- b }`: the ports, if any, and then a body with no calls.
    pub(super) fn piece(self, piece: &GraphBody) -> String {
        let text = self.body(piece, &Rules::default());
        match piece.rank {
            0 => text,
            rank => format!("({}) {text}", self.list(0..rank)),
        }
    }

    /// `P(⟨a, b⟩ { a -- c; x1(c, b) }) ← P(x1)`
    pub(crate) fn clause(
        self,
        head: Nonterminal,
        body: &GraphBody,
        rules: &Rules<GraphBody>,
    ) -> String {
        let holes = || (1..).map(|nth| format!("x{nth}"));
        let ports = match body.rank {
            0 => String::new(),
            rank => format!("⟨{}⟩ ", self.list(0..rank)),
        };
        let premises = (body.nonterminals().zip(holes()))
            .map(|(callee, hole)| format!(" {}({hole})", rules.name(callee)))
            .join(",");
        let pattern = self.braced(body, self.vertices(body), holes());
        format!("{}({ports}{pattern}) ←{premises}", rules.name(head))
    }

    fn vertices(self, body: &GraphBody) -> impl Iterator<Item = String> {
        stated(body).map(move |(vertex, label)| self.vertex(vertex, label))
    }

    /// A body, given the statements of its vertices and the names of its calls.
    fn braced(
        self,
        body: &GraphBody,
        vertices: impl Iterator<Item = String>,
        callees: impl Iterator<Item = String>,
    ) -> String {
        let edges = body.edges.chunks(1).map(|edge| self.path(edge));
        let calls = (body.calls.iter().zip(callees))
            .map(|(call, name)| format!("{name}({})", self.list(call.arguments.iter().copied())));
        match &*vertices.chain(edges).chain(calls).join("; ") {
            "" => "{ }".into(),
            statements => format!("{{ {statements} }}"),
        }
    }
}

/// The new vertices that have a label, or that nothing else would mention.
fn stated(body: &GraphBody) -> impl Iterator<Item = (usize, &Label)> {
    let attachments = body.attachments();
    let new = (body.rank..).zip(&body.labels);
    new.filter(move |(vertex, label)| !label.is_empty() || attachments[*vertex] == 0)
}

impl GraphGrammar {
    /// A rule as a Horn clause, the paper's form: `P(⟨a, b⟩ { a -- c; x1(c, b) }) ← P(x1)`.
    /// The ports stand in angle brackets, and `x1`, `x2`, … are the holes.
    pub fn clause_text(&self, head: Nonterminal, rule: &GraphBody) -> String {
        Notation::lettered(self.directed).clause(head, rule, &self.rules)
    }
}

impl Graph {
    /// The graph as a person would type it: `a -- b -- c -- a`.
    pub fn one_line(&self) -> String {
        let names = Vec::from_iter(self.names().into_iter().flatten().map(String::from));
        let notation = Notation {
            directed: self.is_directed(),
            names: &names,
        };
        let mut body = GraphBody {
            labels: self.labels().cloned().collect(),
            edges: self.edges().collect(),
            ..GraphBody::default()
        };
        for at in 1..body.edges.len() {
            let (last, edge) = (body.edges[at - 1].to, &mut body.edges[at]);
            if !self.is_directed() && edge.to == last {
                std::mem::swap(&mut edge.from, &mut edge.to);
            }
        }
        let paths = (body.edges).chunk_by(|a, b| a.to == b.from && a.label == b.label);
        let paths = paths.map(|path| notation.path(path));
        notation.vertices(&body).chain(paths).join("; ")
    }

    /// The graph as it is displayed, but with its vertices' [names](Self::names) for their numbers.
    pub fn named_text(&self) -> String {
        let Some(names) = self.names() else {
            return self.to_string();
        };
        let (names, mut text) = (names.map(identifier).collect_vec(), String::new());
        // Writing to a string cannot fail.
        let _ = self.write(&mut text, |vertex| &names[vertex]);
        text
    }

    fn write<N: fmt::Display>(
        &self,
        out: &mut dyn fmt::Write,
        name: impl Fn(usize) -> N,
    ) -> fmt::Result {
        let end = |out: &mut dyn fmt::Write, label: &str| match label {
            "" => out.write_str(";\n"),
            _ => writeln!(out, " [label={}];", quoted(label)),
        };
        let (keyword, arrow) = (keyword(self.is_directed()), arrow(self.is_directed()));
        writeln!(out, "{keyword} {{")?;
        for (vertex, label) in self.labels().enumerate() {
            write!(out, "  {}", name(vertex))?;
            end(out, label)?;
        }
        for edge in self.edges() {
            write!(out, "  {} {arrow} {}", name(edge.from), name(edge.to))?;
            end(out, &edge.label)?;
        }
        out.write_str("}\n")
    }
}

/// One statement a line, all vertices before the edges, and a final line break. The vertices are
/// numbered from 0.
impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |vertex| vertex)
    }
}
