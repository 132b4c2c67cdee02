//! The rules as data, one a line.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::formats::grammars::header::VERSION;
use crate::grammar::{Body, Nonterminal, Rules};
use crate::graphs::{Call, Edge, GraphBody, GraphGrammar};
use crate::strings::{StringGrammar, Symbol};

pub fn strings(grammar: &StringGrammar, out: &mut dyn Write) -> io::Result<()> {
    let rules = &grammar.rules;
    let symbol = |symbol: &Symbol| match symbol {
        Symbol::Nonterminal(used) => json!({ "nonterminal": rules.name(*used) }),
        Symbol::Terminal(text) => json!({ "terminal": text }),
        Symbol::Class(class) => {
            json!({ "class": class.ranges().map(|range| range.into_inner()).collect_vec() })
        }
    };
    let settings = [
        ("kind", json!("strings")),
        ("tokens", json!(grammar.tokens)),
    ];
    write(
        rules,
        settings,
        |body| body.iter().map(symbol).collect(),
        out,
    )
}

pub fn graphs(grammar: &GraphGrammar, out: &mut dyn Write) -> io::Result<()> {
    let rules = &grammar.rules;
    let edge = |edge: &Edge| json!({ "from": edge.from, "to": edge.to, "label": edge.label });
    let call = |call: &Call| {
        let name = rules.name(call.nonterminal);
        json!({ "nonterminal": name, "arguments": call.arguments })
    };
    let body = |body: &GraphBody| {
        json!({
            "ports": body.rank,
            "labels": body.labels,
            "edges": body.edges.iter().map(edge).collect_vec(),
            "calls": body.calls.iter().map(call).collect_vec(),
        })
    };
    let settings = [
        ("kind", json!("graphs")),
        ("directed", json!(grammar.directed)),
    ];
    write(rules, settings, body, out)
}

fn write<B: Body>(
    rules: &Rules<B>,
    settings: [(&str, Value); 2],
    data: impl Fn(&B) -> Value,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{{\n  \"version\": {VERSION},")?;
    for (key, value) in settings {
        writeln!(out, "  \"{key}\": {value},")?;
    }
    write!(
        out,
        "  \"start\": {},\n  \"rules\": [",
        json!(rules.name(Nonterminal::START))
    )?;
    for (index, (head, body)) in rules.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        let (head, body) = (json!(rules.name(head)), data(body));
        write!(out, "{comma}\n    {{\"head\":{head},\"body\":{body}}}")?;
    }
    writeln!(out, "\n  ]\n}}")
}
