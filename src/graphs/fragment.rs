//! Graphs with ports, in the compact form that learners and the generator work on.

use super::adjacency::{Adjacency, Way};
use super::{Alphabet, Edge, Graph, GraphBody, LabelId};

/// An edge of a [`Fragment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    /// The tail; in an undirected graph, either end.
    pub from: u32,
    /// The head; in an undirected graph, the other end.
    pub to: u32,
    /// The label.
    pub label: LabelId,
}

impl Link {
    /// Both ends, as indices.
    pub fn ends(self) -> [usize; 2] {
        [self.from as usize, self.to as usize]
    }

    /// The same edge between renumbered vertices.
    pub fn moved(self, new: impl Fn(usize) -> u32) -> Self {
        let [from, to] = self.ends().map(new);
        Self { from, to, ..self }
    }
}

/// A graph whose first `rank` vertices are its ports. A whole graph has rank 0.
///
/// A context's ports keep their labels; a piece's have [`LabelId::NONE`]. `==` compares the
/// numbering too: for isomorphism, compare [`key`](Self::key)s.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fragment {
    /// Whether edges have a direction.
    pub directed: bool,
    /// The number of ports.
    pub rank: usize,
    /// The label of each vertex, ports included.
    pub labels: Vec<LabelId>,
    /// The edges.
    pub links: Vec<Link>,
}

impl Fragment {
    /// The piece that is `rank` ports and nothing else.
    pub fn ports(directed: bool, rank: usize) -> Self {
        Self {
            directed,
            rank,
            labels: vec![LabelId::NONE; rank],
            links: Vec::new(),
        }
    }

    /// A whole graph, with its vertices and edges numbered as they are.
    pub fn from_graph(graph: &Graph, alphabet: &mut Alphabet) -> Self {
        let labels = graph.labels().map(|label| alphabet.intern(label));
        Self {
            directed: graph.is_directed(),
            rank: 0,
            labels: labels.collect(),
            links: graph.edges().map(|edge| link(&edge, alphabet)).collect(),
        }
    }

    /// A rule's vertices and edges, without its calls.
    pub fn from_body(body: &GraphBody, directed: bool, alphabet: &mut Alphabet) -> Self {
        let mut piece = Self::ports(directed, body.rank);
        let labels = body.labels.iter().map(|label| alphabet.intern(label));
        piece.labels.extend(labels);
        piece.links = body.edges.iter().map(|edge| link(edge, alphabet)).collect();
        piece
    }

    /// The graph, numbered alike. Ports become ordinary vertices.
    pub fn to_graph(&self, alphabet: &Alphabet) -> Graph {
        let labels = self.labels.iter().map(|&id| alphabet.label(id).clone());
        Graph::of(self.directed, labels, self.edges(alphabet))
    }

    /// The piece as the body of a rule with no calls, numbered alike.
    pub fn to_body(&self, alphabet: &Alphabet) -> GraphBody {
        let inner = self.labels[self.rank..].iter();
        GraphBody {
            rank: self.rank,
            labels: inner.map(|&label| alphabet.label(label).clone()).collect(),
            edges: self.edges(alphabet).collect(),
            calls: Vec::new(),
        }
    }

    fn edges(&self, alphabet: &Alphabet) -> impl Iterator<Item = Edge> {
        self.links.iter().map(|link| Edge {
            from: link.from as usize,
            to: link.to as usize,
            label: alphabet.label(link.label).clone(),
        })
    }

    /// Adds a piece, with its port `i` at vertex `at[i]`. Its other vertices and its edges come
    /// after those already here, in their own order.
    pub fn attach(&mut self, piece: &Self, at: &[usize]) {
        debug_assert_eq!(at.len(), piece.rank);
        let first_new = self.labels.len();
        let glued = |vertex: usize| match vertex.checked_sub(piece.rank) {
            Some(new) => (first_new + new) as u32,
            None => at[vertex] as u32,
        };
        self.labels.extend_from_slice(&piece.labels[piece.rank..]);
        let links = piece.links.iter().map(|link| link.moved(glued));
        self.links.extend(links);
    }

    /// The whole graph made of this context and a piece of the same rank.
    pub fn glue(&self, piece: &Self) -> Self {
        let mut whole = self.clone();
        whole.rank = 0;
        whole.attach(piece, &Vec::from_iter(0..self.rank));
        whole
    }

    /// The fragment whose vertex `i` is this one's `order[i]`, with its edges sorted.
    pub fn renumbered(&self, order: &[u32]) -> Self {
        let mut new = vec![0; order.len()];
        for (at, &vertex) in order.iter().enumerate() {
            new[vertex as usize] = at as u32;
        }
        let mut links = self.links.clone();
        for link in &mut links {
            *link = link.moved(|vertex| new[vertex]);
            if !self.directed && link.from > link.to {
                std::mem::swap(&mut link.from, &mut link.to);
            }
        }
        links.sort_unstable();
        Self {
            labels: order.iter().map(|&old| self.labels[old as usize]).collect(),
            links,
            ..*self
        }
    }

    /// The same fragment with its new vertices numbered along its paths, from the ports or else
    /// from the sources and the leaves, so that its text is easy to follow.
    pub fn in_reading_order(&self) -> Self {
        self.renumbered(&self.reading_order())
    }

    pub(super) fn reading_order(&self) -> Vec<u32> {
        let adjacency = Adjacency::new(self);
        let mut roots = Vec::from_iter(0..self.labels.len() as u32);
        roots[self.rank..].sort_by_cached_key(|&vertex| {
            let edges = adjacency.at(vertex);
            (edges.iter().any(|edge| edge.way == Way::In), edges.len())
        });
        let mut order = roots[..self.rank].to_vec();
        let mut seen = vec![false; roots.len()];
        roots.reverse();
        while let Some(vertex) = roots.pop() {
            if !std::mem::replace(&mut seen[vertex as usize], true) {
                order.extend((vertex as usize >= self.rank).then_some(vertex));
                roots.extend(adjacency.at(vertex).iter().rev().map(|edge| edge.other));
            }
        }
        order
    }

    /// Groups some of the vertices by a number below the vertex count. Each group comes with its
    /// subgraph. No edge may join two groups.
    pub(super) fn parts(
        &self,
        vertices: impl IntoIterator<Item = u32>,
        group_of: &[u32],
    ) -> Vec<(Self, Vec<u32>)> {
        let mut parts = vec![(Self::ports(self.directed, 0), Vec::new()); group_of.len()];
        let mut local = vec![None; group_of.len()];
        for vertex in vertices {
            let (part, members) = &mut parts[group_of[vertex as usize] as usize];
            local[vertex as usize] = Some(members.len() as u32);
            part.labels.push(self.labels[vertex as usize]);
            members.push(vertex);
        }
        for &link in &self.links {
            if let [Some(from), Some(to)] = link.ends().map(|end| local[end]) {
                let (part, _) = &mut parts[group_of[link.from as usize] as usize];
                part.links.push(Link { from, to, ..link });
            }
        }
        parts.retain(|(_, members)| !members.is_empty());
        parts
    }

    /// The number of edge ends at each vertex. A loop counts twice.
    pub fn degrees(&self) -> Vec<usize> {
        let mut degrees = vec![0; self.labels.len()];
        for end in self.links.iter().flat_map(|link| link.ends()) {
            degrees[end] += 1;
        }
        degrees
    }

    /// The largest degree.
    pub fn degree(&self) -> usize {
        self.degrees().into_iter().max().unwrap_or(0)
    }

    /// Whether some edge joins a vertex to itself.
    pub fn has_loop(&self) -> bool {
        self.links.iter().any(|link| link.from == link.to)
    }

    /// Whether two edges join the same two vertices, whatever their labels and directions.
    pub fn has_parallel_edges(&self) -> bool {
        let pair = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
        let mut pairs: Vec<_> = self.links.iter().map(pair).collect();
        pairs.sort_unstable();
        pairs.windows(2).any(|two| two[0] == two[1])
    }
}

fn link(edge: &Edge, alphabet: &mut Alphabet) -> Link {
    Link {
        from: edge.from as u32,
        to: edge.to as u32,
        label: alphabet.intern(&edge.label),
    }
}
