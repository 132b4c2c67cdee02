//! The rules of a graph grammar for Graphviz: a frame for each, with its ports numbered, and a
//! box for each nonterminal, tied to its arguments in order.

use std::io::{self, Write};

use crate::formats::grammars::drawing::label;
use crate::graphs::{GraphBody, GraphGrammar, arrow, keyword};

pub fn write(grammar: &GraphGrammar, out: &mut dyn Write) -> io::Result<()> {
    let kind = keyword(grammar.directed);
    writeln!(
        out,
        "{kind} rules {{\n  node [shape=circle, width=0.3, margin=0];"
    )?;
    for (number, (head, body)) in grammar.rules.iter().enumerate() {
        let title = label(&format!("{} →", grammar.rules.name(head)));
        writeln!(out, "  subgraph cluster_{number} {{\n    label={title};")?;
        rule(grammar, body, &format!("r{number}"), out)?;
        writeln!(out, "  }}")?;
    }
    writeln!(out, "}}")
}

/// The names of the rule's nodes start with `id`.
fn rule(grammar: &GraphGrammar, body: &GraphBody, id: &str, out: &mut dyn Write) -> io::Result<()> {
    let arrow = arrow(grammar.directed);
    if body.vertex_count() + body.calls.len() == 0 {
        // Graphviz leaves out a frame with nothing in it.
        writeln!(out, "    {id} [style=invis];")?;
    }
    for port in 0..body.rank {
        writeln!(
            out,
            "    {id}v{port} [label={}, shape=doublecircle];",
            port + 1
        )?;
    }
    for (vertex, text) in (body.rank..).zip(&body.labels) {
        writeln!(out, "    {id}v{vertex} [label={}];", label(text))?;
    }
    for edge in &body.edges {
        let (from, to, text) = (edge.from, edge.to, label(&edge.label));
        writeln!(out, "    {id}v{from} {arrow} {id}v{to} [label={text}];")?;
    }
    for (index, call) in body.calls.iter().enumerate() {
        let name = label(grammar.rules.name(call.nonterminal));
        writeln!(
            out,
            "    {id}c{index} [label={name}, shape=box, margin=0.1];"
        )?;
        for (port, vertex) in (1..).zip(&call.arguments) {
            let style = "style=dotted, dir=none";
            writeln!(
                out,
                "    {id}v{vertex} {arrow} {id}c{index} [label={port}, {style}];"
            )?;
        }
    }
    Ok(())
}
