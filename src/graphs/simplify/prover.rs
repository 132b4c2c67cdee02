//! Asking the parser whether some rules derive a body that still has calls. Each call is *frozen*
//! into a vertex with an edge to each argument, and each nonterminal may derive its frozen call.

use super::Rule;
use crate::grammar::{Body, Language, Nonterminal, Parser, Rules};
use crate::graphs::{Call, Edge, Graph, GraphBody, GraphGrammar, GraphParser, Label};
use crate::model::{Control, Error, Result};

/// Decides whether some rules derive a body, calls and all.
pub(super) struct Prover {
    parser: GraphParser,
    directed: bool,
}

impl Prover {
    pub(super) fn new(
        known: &[Rule],
        ranks: &[usize],
        directed: bool,
        control: &Control,
    ) -> Result<Self> {
        let shifted = |nonterminal: Nonterminal| Nonterminal(nonterminal.0 + 1);
        let mut rules = Rules::default();
        let start = rules.declare("");
        for (nonterminal, &rank) in (0..).map(Nonterminal).zip(ranks) {
            let calls = vec![Call {
                nonterminal,
                arguments: (0..rank).collect(),
            }];
            let mut call = GraphBody {
                rank,
                calls,
                ..GraphBody::default()
            };
            let head = rules.declare("");
            rules.add(head, frozen(&call));
            call.renumber(shifted);
            rules.add(start, capped(call, nonterminal));
        }
        for (head, body) in known {
            let mut body = marked(body);
            body.renumber(shifted);
            rules.add(shifted(*head), body);
        }
        let parser = GraphGrammar { rules, directed }.prepare(control)?;
        Ok(Self { parser, directed })
    }

    pub(super) fn derives(
        &self,
        head: Nonterminal,
        body: &GraphBody,
        control: &Control,
    ) -> Result<bool> {
        let body = capped(frozen(body), head);
        let graph = Graph::of(self.directed, body.labels, body.edges);
        match self.parser.accepts(&graph, control) {
            // Keeping a rule is always safe.
            Err(Error::Limit(_)) => Ok(false),
            verdict => verdict,
        }
    }
}

/// The body with its own labels marked, so that none is mistaken for that of a frozen call.
fn marked(body: &GraphBody) -> GraphBody {
    let mut body = body.clone();
    for label in body
        .labels
        .iter_mut()
        .chain(body.edges.iter_mut().map(|edge| &mut edge.label))
    {
        *label = format!("={label}").into();
    }
    body
}

/// Adds a vertex with this label, and an edge from it to each argument.
fn add_star(body: &mut GraphBody, label: &str, arguments: &[usize]) {
    let from = body.vertex_count();
    body.labels.push(label.into());
    let spoke = |(port, &to)| Edge {
        from,
        to,
        label: Label::from(format!("{label}.{port}")),
    };
    body.edges.extend(arguments.iter().enumerate().map(spoke));
}

fn frozen(body: &GraphBody) -> GraphBody {
    let mut frozen = marked(body);
    for call in std::mem::take(&mut frozen.calls) {
        add_star(
            &mut frozen,
            &format!("call {}", call.nonterminal.0),
            &call.arguments,
        );
    }
    frozen
}

/// Turns ports into vertices, and marks them as those of `head`.
fn capped(mut body: GraphBody, head: Nonterminal) -> GraphBody {
    let ports = Vec::from_iter(0..std::mem::take(&mut body.rank));
    body.labels
        .splice(..0, ports.iter().map(|_| Label::default()));
    add_star(&mut body, &format!("head {}", head.0), &ports);
    body
}
