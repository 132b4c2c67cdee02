//! Parsing graphs bottom up, after Chiang, Andreas, Bauer, Hermann, Jones and Knight, "Parsing
//! Graphs with Hyperedge Replacement Grammars" (ACL 2013).
//!
//! An item names a recognised part by its *open* vertices and which of their edges lie inside, so
//! its size does not grow with the part's.

mod chart;
mod degrees;
mod forest;
mod plan;
mod tables;
mod tally;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use chart::{Chart, MOST_DEGREE, MOST_VERTICES};
use forest::Forest;
pub use plan::MOST_PORTS;
use plan::{Operand, Plan};
use tables::Tables;

use super::adjacency::Adjacency;
use super::graph::component_count;
use super::{Fragment, Graph, GraphGrammar, LabelId, quoted};
use crate::grammar::{Analysis, Parser};
use crate::model::wording::count;
use crate::model::{Control, Error, Result};

/// How long to go on after the first derivation, to count the others.
const COUNTING_TRIES: usize = 500_000;

/// Decides membership in the language of a [`GraphGrammar`].
#[derive(Debug)]
pub struct GraphParser {
    directed: bool,
    /// Whether every body is connected, and so every member.
    connected: bool,
    names: Vec<String>,
    edge_labels: FxHashSet<LabelId>,
    /// `None` for the empty language; an error is the message of a limit.
    tables: Result<Option<Tables>, String>,
}

/// A graph that is worth parsing.
struct Input<'a> {
    tables: &'a Tables,
    graph: Fragment,
    adjacency: Adjacency,
}

impl Input<'_> {
    fn chart(&self, explain: bool) -> Chart<'_> {
        Chart::new(self.tables, &self.graph, &self.adjacency, explain)
    }
}

impl GraphParser {
    pub(super) fn new(grammar: &GraphGrammar, control: &Control) -> Result<Self> {
        let rules = &grammar.rules;
        let tables = match Plan::new(grammar, control) {
            Ok(plan) => Ok(Tables::new(plan, control)?),
            Err(Error::Limit(limit)) => Err(limit),
            Err(error) => return Err(error),
        };
        let moves = tables
            .iter()
            .flatten()
            .flat_map(|tables| &tables.plan.moves);
        let edge_labels = moves.filter_map(|step| match step.operand {
            Operand::Edge(link) => Some(link.label),
            _ => None,
        });
        Ok(Self {
            directed: grammar.directed,
            connected: rules.iter().all(|(_, body)| body.is_connected()),
            names: rules
                .nonterminals()
                .map(|head| rules.name(head).to_owned())
                .collect(),
            edge_labels: edge_labels.collect(),
            tables,
        })
    }

    /// The graph made ready, or what rules it out at a glance.
    fn screen(&self, sample: &Graph) -> Result<Result<Input<'_>, String>> {
        let Some(tables) = self
            .tables
            .as_ref()
            .map_err(|limit| Error::Limit(limit.clone()))?
        else {
            return Ok(Err("the grammar derives no graph".into()));
        };
        let graph = Fragment::from_graph(sample, &mut tables.plan.alphabet.clone());
        let adjacency = Adjacency::new(&graph);
        let input = Input {
            tables,
            graph,
            adjacency,
        };
        let oddity = self
            .odd_edge(sample, &input)
            .or_else(|| odd_vertex(sample, &input));
        if let Some(reason) = oddity.or_else(|| self.odd_components(&input.graph)) {
            return Ok(Err(reason));
        }
        if sample.vertex_count() > MOST_VERTICES {
            return Err(Error::Limit(format!(
                "a graph to parse may have at most {MOST_VERTICES} vertices"
            )));
        }
        let degrees =
            (0..sample.vertex_count() as u32).map(|vertex| input.adjacency.at(vertex).len());
        match degrees.max() {
            Some(degree) if degree > MOST_DEGREE => Err(Error::Limit(format!(
                "a graph has a vertex of degree {degree}, and the limit for parsing is {MOST_DEGREE}"
            ))),
            _ => Ok(Ok(input)),
        }
    }

    fn odd_edge(&self, sample: &Graph, input: &Input) -> Option<String> {
        let kind = |directed| if directed { "directed" } else { "undirected" };
        if sample.edge_count() > 0 && sample.is_directed() != self.directed {
            let (given, wanted) = (kind(sample.is_directed()), kind(self.directed));
            return Some(format!(
                "the graph is {given}, and the grammar's graphs are {wanted}"
            ));
        }
        let mut edges = sample.edges().zip(&input.graph.links);
        let (edge, _) = edges.find(|(_, link)| !self.edge_labels.contains(&link.label))?;
        let (from, to) = (edge.from, edge.to);
        Some(format!(
            "no rule makes {}, as between vertices {from} and {to}",
            labelled("an edge", &edge.label)
        ))
    }

    fn odd_components(&self, graph: &Fragment) -> Option<String> {
        let edges = graph.links.iter().map(|link| link.ends().into());
        let count = self
            .connected
            .then(|| component_count(graph.labels.len(), edges))?;
        (count > 1).then(|| {
            format!("the graph has {count} components, and the grammar's graphs are connected")
        })
    }

    /// Names the largest part that a nonterminal derives.
    fn largest_part(&self, input: &Input, chart: &Chart) -> String {
        let states = input.tables.plan.states.iter().zip(&self.names);
        let names: FxHashMap<_, _> = states
            .flat_map(|(states, name)| states.iter().map(move |state| (state.1, name)))
            .collect();
        let named = chart
            .items()
            .filter(|(item, edges)| *edges > 0 && names.contains_key(&item.state));
        let Some((item, edges)) = named.min_by_key(|&(_, edges)| std::cmp::Reverse(edges)) else {
            return "no rule fits any part of the graph".into();
        };
        let ports = item.docks.iter().map(|dock| dock.vertex()).join(", ");
        let place = match item.docks.len() {
            0 => String::new(),
            1 => format!(" at vertex {ports}"),
            _ => format!(" at vertices {ports}"),
        };
        let (name, all) = (names[&item.state], input.graph.links.len());
        format!(
            "the largest part that fits is {name}{place}, with {edges} of the {all} edges; no rule completes it"
        )
    }
}

fn odd_vertex(sample: &Graph, input: &Input) -> Option<String> {
    input
        .graph
        .labels
        .iter()
        .enumerate()
        .find_map(|(vertex, label)| {
            let kind = || labelled("a vertex", sample.label(vertex));
            let degree = input.adjacency.at(vertex as u32).len();
            match input.tables.degrees.finished.get(label) {
                None => Some(format!("no rule makes {}, as vertex {vertex} is", kind())),
                Some(counts) if counts.contains(degree) => None,
                Some(counts) => Some(format!(
                    "vertex {vertex} has {}, and the grammar gives {} {}",
                    count(degree, "edge"),
                    kind(),
                    counts.text()
                )),
            }
        })
}

fn labelled(thing: &str, label: &str) -> String {
    match label {
        "" => format!("{thing} with no label"),
        _ => format!("{thing} labelled {}", quoted(label)),
    }
}

impl Parser<Graph> for GraphParser {
    fn accepts(&self, sample: &Graph, control: &Control) -> Result<bool> {
        let Ok(input) = self.screen(sample)? else {
            return Ok(false);
        };
        Ok(input.chart(false).find_goal(control)?.is_some())
    }

    fn analyse(&self, sample: &Graph, nth: usize, control: &Control) -> Result<Analysis> {
        let input = match self.screen(sample)? {
            Ok(input) => input,
            Err(reason) => return Ok(Analysis::Rejected(reason)),
        };
        let mut chart = input.chart(true);
        let Some(goal) = chart.find_goal(control)? else {
            return Ok(Analysis::Rejected(self.largest_part(&input, &chart)));
        };
        let full = chart.fill(COUNTING_TRIES, control)?;
        Forest::new(chart.into_inferences(), goal).analyse(nth, full, control)
    }
}
