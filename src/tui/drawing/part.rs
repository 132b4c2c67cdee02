//! A connected part of a figure, measured in cells and ready to be laid out.

use std::cell::Cell;
use std::collections::VecDeque;

use itertools::Itertools;
use petgraph::graph::NodeIndex;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::figure::{Figure, Link, Shape, Vertex};
use super::geometry::{Bounds, Point, point};
use super::visible;
use crate::graphs::arrow;

/// A drawing shows the vertices nearest to the first, up to this many.
const MOST_VERTICES: usize = 200;
const MOST_EDGES: usize = 400;
const LONGEST_CAPTION: i32 = 24;
const LONGEST_LABEL: i32 = 12;

#[derive(Default)]
pub struct Part {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// For each vertex, its edges. A loop comes twice.
    pub around: Vec<Vec<usize>>,
    /// The work done on it so far, counted in cells that the router visits.
    work: Cell<usize>,
}

pub struct Node {
    /// Its number in the figure.
    pub number: usize,
    pub shape: Shape,
    /// The caption in its brackets or between the sides of its box.
    pub text: String,
    /// Its cells, when its centre is the origin.
    pub extent: Bounds,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub link: Link,
    /// The cells that its label takes.
    pub width: i32,
    /// What a message calls it.
    pub name: String,
}

impl Edge {
    pub fn other(&self, end: usize) -> usize {
        self.from + self.to - end
    }
}

/// A figure's parts, and what is too much to draw.
pub struct Parts {
    pub parts: Vec<Part>,
    pub hidden_vertices: usize,
    pub hidden_edges: Vec<String>,
}

impl Parts {
    pub fn new(figure: &Figure, room: Point) -> Self {
        let graph = &figure.graph;
        let mut parts = Vec::new();
        // Each vertex's part, and its number there.
        let mut homes = vec![None; graph.node_count()];
        for members in components(figure) {
            let mut part = Part::default();
            for vertex in members {
                homes[vertex.index()] = Some((parts.len(), part.nodes.len()));
                let degree = graph.neighbors_undirected(vertex).count();
                let node = Node::new(vertex.index(), &graph[vertex], degree, room);
                part.nodes.push(node);
                part.around.push(Vec::new());
            }
            parts.push(part);
        }
        let (mut shown, mut hidden_edges) = (0, Vec::new());
        for edge in graph.raw_edges() {
            let ends = [edge.source(), edge.target()];
            let [from, to] = ends.map(|end| visible(&graph[end].name));
            let name = format!("{from} {} {to}", arrow(edge.weight.directed));
            match ends.map(|end| homes[end.index()]) {
                [Some((part, from)), Some((_, to))] if shown < MOST_EDGES => {
                    shown += 1;
                    parts[part].add_edge(from, to, &edge.weight, name);
                }
                _ => hidden_edges.push(name),
            }
        }
        Self {
            parts,
            hidden_vertices: homes.iter().filter(|home| home.is_none()).count(),
            hidden_edges,
        }
    }
}

/// The vertices of each component, ascending, as far as the limit allows.
fn components(figure: &Figure) -> Vec<Vec<NodeIndex>> {
    let mut seen = vec![false; figure.graph.node_count()];
    let mut left = MOST_VERTICES;
    let mut admit = |vertex: NodeIndex| {
        let is_new = left > 0 && !std::mem::replace(&mut seen[vertex.index()], true);
        left -= usize::from(is_new);
        is_new
    };
    let mut components = Vec::new();
    for first in figure.graph.node_indices() {
        if admit(first) {
            let (mut members, mut next) = (vec![first], 0);
            while let Some(&vertex) = members.get(next) {
                let neighbours = figure.graph.neighbors_undirected(vertex).sorted();
                members.extend(neighbours.filter(|&other| admit(other)));
                next += 1;
            }
            members.sort_unstable();
            components.push(members);
        }
    }
    components
}

impl Node {
    fn new(number: usize, vertex: &Vertex, degree: usize, room: Point) -> Self {
        let caption = shorten(&vertex.caption, (room.x - 6).clamp(6, LONGEST_CAPTION));
        // Each edge needs a cell of its own on the outline. An odd width has a middle.
        let least = ((degree as i32 - 4) / 2).clamp(1, LONGEST_CAPTION) | 1;
        let padding = (least - caption.width() as i32).max(0) as usize;
        let (left, right) = (" ".repeat(padding / 2), " ".repeat(padding.div_ceil(2)));
        let text = match vertex.shape {
            Shape::Atom if degree <= 4 => caption,
            Shape::Port => format!("({left}{caption}{right})"),
            Shape::Nonterminal => format!("║ {left}{caption}{right} ║"),
            _ => format!("[{left}{caption}{right}]"),
        };
        let width = text.width() as i32;
        let half_height = i32::from(vertex.shape == Shape::Nonterminal);
        Self {
            number,
            shape: vertex.shape,
            text,
            extent: Bounds {
                min: point(-((width - 1) / 2), -half_height),
                max: point(width / 2, half_height),
            },
        }
    }

    /// Its cells when its centre is here.
    pub fn cells(&self, centre: Point) -> Bounds {
        Bounds {
            min: self.extent.min + centre,
            max: self.extent.max + centre,
        }
    }
}

/// The text made visible, and cut to at most `width` cells.
fn shorten(text: &str, width: i32) -> String {
    let text = visible(text);
    if text.width() <= width as usize {
        return text.into_owned();
    }
    let mut used = 1;
    let kept = text.graphemes(true).take_while(|grapheme| {
        used += grapheme.width();
        used <= width as usize
    });
    kept.chain(["…"]).collect()
}

impl Part {
    fn add_edge(&mut self, from: usize, to: usize, link: &Link, name: String) {
        self.around[from].push(self.edges.len());
        self.around[to].push(self.edges.len());
        let label = shorten(&link.label, LONGEST_LABEL);
        self.edges.push(Edge {
            from,
            to,
            width: label.width() as i32,
            link: Link { label, ..*link },
            name,
        });
    }

    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn degree(&self, vertex: usize) -> usize {
        self.around[vertex].len()
    }

    pub fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let edges = self.around[vertex].iter();
        edges.map(move |&edge| self.edges[edge].other(vertex))
    }

    /// The width of its narrowest vertex.
    pub fn narrowest(&self) -> i32 {
        let widths = self.nodes.iter().map(|node| node.extent.size().x);
        widths.min().unwrap_or(1)
    }

    pub fn is_directed(&self) -> bool {
        self.edges.iter().any(|edge| edge.link.directed)
    }

    pub fn has(&self, shape: Shape) -> bool {
        self.nodes.iter().any(|node| node.shape == shape)
    }

    /// The vertices that can be reached from `start`, nearest first, each with its distance.
    /// The search goes on only from those that are `open`, and never takes the edge `avoid`.
    pub fn reach(
        &self,
        start: usize,
        avoid: Option<usize>,
        open: impl Fn(usize) -> bool,
    ) -> Vec<(usize, i32)> {
        let mut seen = vec![false; self.len()];
        seen[start] = true;
        let (mut reached, mut queue) = (Vec::new(), VecDeque::from([(start, 0)]));
        while let Some((vertex, distance)) = queue.pop_front() {
            reached.push((vertex, distance));
            if vertex != start && !open(vertex) {
                continue;
            }
            for &edge in self.around[vertex].iter().filter(|&&e| Some(e) != avoid) {
                let other = self.edges[edge].other(vertex);
                if !std::mem::replace(&mut seen[other], true) {
                    queue.push_back((other, distance + 1));
                }
            }
        }
        reached
    }

    /// A vertex that is as far from `start` as any, and its distance.
    pub fn farthest(&self, start: usize) -> (usize, i32) {
        let reached = self.reach(start, None, |_| true);
        reached[reached.len() - 1]
    }
}
