//! Graphs as text: the DOT that an oracle gets.

use std::fmt;

use super::Graph;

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

pub(super) fn arrow(directed: bool) -> &'static str {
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
