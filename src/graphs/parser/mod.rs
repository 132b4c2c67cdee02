//! Parsing graphs bottom up, after Chiang, Andreas, Bauer, Hermann, Jones and Knight, "Parsing
//! Graphs with Hyperedge Replacement Grammars" (ACL 2013).
//!
//! An item names a recognised part by its *open* vertices and which of their edges lie inside, so
//! its size does not grow with the part's.

mod chain;
mod chart;
mod degrees;
mod forest;
mod plan;
mod reason;
mod tables;
mod tally;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use chart::{Chart, MOST_DEGREE, MOST_VERTICES};
use forest::Forest;
pub use plan::MOST_PORTS;
use plan::{Operand, Plan};
use tables::Tables;

use super::adjacency::Adjacency;
use super::{Fragment, Graph, GraphGrammar, LabelId};
use crate::grammar::{Analysis, Parser};
use crate::model::{Control, Error, Result};

/// How long to go on after the first derivation, to count the others.
const COUNTING_TRIES: usize = 500_000;

/// Decides membership in the language of a [`GraphGrammar`].
#[derive(Debug)]
pub struct GraphParser {
    directed: bool,
    /// Whether every body is connected, and so every member.
    connected: bool,
    /// Whether no body has a cycle, and so no member.
    acyclic: bool,
    names: Vec<String>,
    edge_labels: FxHashSet<LabelId>,
    /// `None` for the empty language; an error is the message of a limit.
    tables: Result<Option<Tables>, String>,
}

/// A graph that is worth parsing.
struct Input<'a> {
    tables: &'a Tables,
    sample: &'a Graph,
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
            acyclic: rules.iter().all(|(_, body)| body.is_forest()),
            names: rules
                .nonterminals()
                .map(|head| rules.name(head).to_owned())
                .collect(),
            edge_labels: edge_labels.collect(),
            tables,
        })
    }

    /// The graph made ready, or what rules it out at a glance.
    fn screen<'a>(&'a self, sample: &'a Graph) -> Result<Result<Input<'a>, String>> {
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
            sample,
            graph,
            adjacency,
        };
        if let Some(reason) = self.oddity(&input) {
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
