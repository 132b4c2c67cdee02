//! Why a grammar does not derive a graph: what rules it out at a glance, or how far parsing got.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::{GraphParser, Input};
use crate::graphs::graph::component_count;
use crate::graphs::quoted;
use crate::graphs::text::direction;
use crate::model::wording::count;

impl GraphParser {
    /// What the graph has that no graph of the grammar does.
    pub(super) fn oddity(&self, input: &Input) -> Option<String> {
        (self.odd_edge(input))
            .or_else(|| odd_vertex(input))
            .or_else(|| self.odd_structure(input))
    }

    fn odd_edge(&self, input: &Input) -> Option<String> {
        let sample = input.sample;
        if sample.edge_count() > 0 && sample.is_directed() != self.directed {
            let (given, wanted) = (direction(sample.is_directed()), direction(self.directed));
            return Some(format!(
                "the graph is {given}, and the grammar's graphs are {wanted}"
            ));
        }
        let mut edges = sample.edges().zip(&input.graph.links);
        let (edge, _) = edges.find(|(_, link)| !self.edge_labels.contains(&link.label))?;
        let (from, to) = (input.name(edge.from), input.name(edge.to));
        Some(format!(
            "no rule makes {}, as between vertices {from} and {to}",
            described("an edge", &edge.label)
        ))
    }

    fn odd_structure(&self, Input { graph, .. }: &Input) -> Option<String> {
        let (vertices, edges) = (graph.labels.len(), graph.links.len());
        let count = component_count(vertices, graph.links.iter().map(|link| link.ends().into()));
        if self.connected && count > 1 {
            return Some(format!(
                "the graph has {count} components, and the grammar's graphs are connected"
            ));
        }
        let aside = if graph.directed {
            ", directions aside"
        } else {
            ""
        };
        (self.acyclic && count + edges > vertices)
            .then(|| format!("the graph has a cycle{aside}, and the grammar's graphs have none"))
    }

    /// Names the largest part that a nonterminal derives.
    pub(super) fn largest_part(&self, input: &Input, chart: &Chart) -> String {
        let states = input.tables.plan.states.iter().zip(&self.names);
        let names: FxHashMap<_, _> = states
            .flat_map(|(states, name)| states.iter().map(move |state| (state.1, name)))
            .collect();
        let named = chart
            .items()
            .filter(|(item, edges)| *edges > 0 && names.contains_key(&item.state));
        let Some((item, edges)) = named.min_by_key(|&(_, edges)| Reverse(edges)) else {
            return "no rule fits any part of the graph".into();
        };
        let ports = item.docks.iter().map(|dock| dock.vertex() as usize);
        let ports = ports.map(|port| input.name(port)).join(", ");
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

fn odd_vertex(input: &Input) -> Option<String> {
    let degree = |vertex: usize| input.adjacency.at(vertex as u32).len();
    let allowed = |vertex: usize| (input.tables.degrees.finished).get(&input.graph.labels[vertex]);
    let is_odd = |&vertex: &usize| allowed(vertex).is_none_or(|it| !it.contains(degree(vertex)));
    let vertex = (0..input.graph.labels.len()).find(is_odd)?;
    let (name, kind) = (
        input.name(vertex),
        described("a vertex", input.sample.label(vertex)),
    );
    Some(match allowed(vertex) {
        None => format!("no rule makes {kind}, as vertex {name} is"),
        Some(counts) => format!(
            "vertex {name} has {}, and the grammar gives {kind} {}",
            count(degree(vertex), "edge"),
            counts.text()
        ),
    })
}

impl Input<'_> {
    /// A vertex's name, or else its number.
    fn name(&self, vertex: usize) -> String {
        let name = self.sample.names().and_then(|mut names| names.nth(vertex));
        name.map_or_else(|| vertex.to_string(), String::from)
    }
}

fn described(thing: &str, label: &str) -> String {
    match label {
        "" => format!("{thing} with no label"),
        _ => format!("{thing} labelled {}", quoted(label)),
    }
}
