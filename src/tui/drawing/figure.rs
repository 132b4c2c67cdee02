//! What is to be drawn.

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use ratatui::layout::Size;

use super::geometry::point;
use super::names::{body_names, graph_names};
use super::{Drawing, Role, choice, molecule, rule};
use crate::grammar::Nonterminal;
use crate::graphs::{Cut, Graph, GraphBody, GraphGrammar};

/// Vertices with captions and shapes, and edges with labels, directions and weights.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub(super) graph: DiGraph<Vertex, Link>,
    /// Whether to take the least room, even where there is more.
    pub(super) tight: bool,
    /// For a rule, its left side.
    head: Option<Box<Self>>,
    /// For a molecule, the same figure with its atoms named.
    named: Option<Box<Self>>,
}

#[derive(Clone, Debug)]
pub(super) struct Vertex {
    /// What a message calls it.
    pub name: String,
    pub caption: String,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// `[a]`
    Plain,
    /// `[a]`, to be highlighted.
    Selected,
    /// `C`
    Atom,
    /// `(1)`
    Port,
    /// A box three rows high.
    Nonterminal,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub label: String,
    pub directed: bool,
    /// [`Role::Light`], [`Role::Heavy`] or [`Role::Attachment`].
    pub weight: Role,
    pub stroke: Stroke,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stroke {
    Single,
    Double,
    Triple,
    Dashed,
    Dotted,
}

impl Vertex {
    fn named(name: String, label: &str, shape: Shape) -> Self {
        let caption = match label {
            "" => name.clone(),
            _ => format!("{name}:{label}"),
        };
        Self {
            name,
            caption,
            shape,
        }
    }
}

impl Link {
    fn new(label: &str, directed: bool, heavy: bool) -> Self {
        Self {
            label: label.to_owned(),
            directed,
            weight: if heavy { Role::Heavy } else { Role::Light },
            stroke: Stroke::Single,
        }
    }
}

impl Figure {
    /// A graph with its vertices named as in [`graph_text`](super::graph_text). With a cut, the
    /// piece is heavy and the ports are `(1)`, `(2)`, …
    ///
    /// A molecule shows only its elements and bonds; its odd variants name the atoms.
    pub fn graph(graph: &Graph, cut: Option<&Cut>) -> Self {
        let named = Self::with_names(graph, cut.unwrap_or(&Cut::default()));
        if !molecule::is_molecule(graph) {
            return named;
        }
        Self {
            named: Some(Box::new(named.clone())),
            ..named.without_names(graph)
        }
    }

    /// A graph with no names, in as little room as will do.
    pub fn compact(graph: &Graph) -> Self {
        Self {
            tight: true,
            ..Self::with_names(graph, &Cut::default()).without_names(graph)
        }
    }

    /// Captions joined by lines, which are heavy where `true`. One may be highlighted.
    pub fn links(links: &UnGraph<String, bool>, selected: Option<usize>) -> Self {
        let graph = links.map(
            |index, caption| {
                let shape = match selected == Some(index.index()) {
                    true => Shape::Selected,
                    false => Shape::Plain,
                };
                Vertex::named(caption.clone(), "", shape)
            },
            |_, &heavy| Link::new("", false, heavy),
        );
        Self {
            graph: graph.into_edge_type(),
            ..Self::default()
        }
    }

    /// A rule's right side, with its vertices named as in [`rule_text`](super::rule_text).
    pub fn body(grammar: &GraphGrammar, body: &GraphBody) -> Self {
        let mut figure = Self::default();
        for (vertex, name) in body_names(body).into_iter().enumerate() {
            figure.graph.add_node(match vertex.checked_sub(body.rank) {
                None => Vertex::named(name, "", Shape::Port),
                Some(new) => Vertex::named(name, &body.labels[new], Shape::Plain),
            });
        }
        for edge in &body.edges {
            let link = Link::new(&edge.label, grammar.directed, false);
            figure.join(edge.from, edge.to, link);
        }
        for call in &body.calls {
            figure.add_call(grammar.rules.name(call.nonterminal), &call.arguments);
        }
        figure
    }

    /// Both sides of a rule, with the ports in the same places on each.
    pub fn rule(grammar: &GraphGrammar, head: Nonterminal, body: &GraphBody) -> Self {
        let ports = GraphBody {
            rank: body.rank,
            ..GraphBody::default()
        };
        let mut left = Self::body(grammar, &ports);
        left.add_call(grammar.rules.name(head), &(0..body.rank).collect_vec());
        Self {
            head: Some(Box::new(left)),
            ..Self::body(grammar, body)
        }
    }

    /// Draws the figure, within `size` if it can. Variant 0 is the best layout; higher numbers
    /// go round the others. The work is bounded for any figure.
    pub fn draw(&self, size: Size, variant: usize) -> Drawing {
        let room = point(size.width.into(), size.height.into());
        match (&self.head, &self.named) {
            (Some(head), _) => rule::draw(head, self, room, variant),
            (_, Some(named)) if variant % 2 == 1 => choice::draw(named, room, variant / 2),
            (_, Some(_)) => choice::draw(self, room, variant / 2),
            (None, None) => choice::draw(self, room, variant),
        }
    }

    fn with_names(graph: &Graph, cut: &Cut) -> Self {
        let mut figure = Self::default();
        let names = graph_names(graph, &cut.ports);
        for (vertex, name) in names.into_iter().enumerate() {
            let shape = match cut.ports.contains(&vertex) {
                true => Shape::Port,
                false => Shape::Plain,
            };
            let label = graph.label(vertex);
            figure.graph.add_node(Vertex::named(name, label, shape));
        }
        let is_molecule = molecule::is_molecule(graph);
        for (number, edge) in graph.edges().enumerate() {
            let heavy = cut.edges.binary_search(&number).is_ok();
            let link = match molecule::bond(&edge.label).filter(|_| is_molecule) {
                Some(stroke) => Link {
                    stroke,
                    ..Link::new("", false, heavy)
                },
                None => Link::new(&edge.label, graph.is_directed(), heavy),
            };
            figure.join(edge.from, edge.to, link);
        }
        figure
    }

    fn without_names(mut self, graph: &Graph) -> Self {
        let is_molecule = molecule::is_molecule(graph);
        for (number, vertex) in self.graph.node_weights_mut().enumerate() {
            if vertex.shape == Shape::Plain {
                vertex.caption = graph.label(number).to_string();
                vertex.shape = if is_molecule {
                    Shape::Atom
                } else {
                    Shape::Plain
                };
            }
        }
        self
    }

    fn add_call(&mut self, name: &str, arguments: &[usize]) {
        let vertex = Vertex::named(name.to_owned(), "", Shape::Nonterminal);
        let call = self.graph.add_node(vertex).index();
        for (port, &argument) in (1..).zip(arguments) {
            let link = Link {
                label: format!("{port}"),
                directed: false,
                weight: Role::Attachment,
                stroke: Stroke::Dotted,
            };
            self.join(call, argument, link);
        }
    }

    fn join(&mut self, from: usize, to: usize, link: Link) {
        self.graph
            .add_edge(NodeIndex::new(from), NodeIndex::new(to), link);
    }
}
