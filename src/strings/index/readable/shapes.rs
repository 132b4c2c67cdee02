//! The ways to cut the members of essential classes, each way once.
//!
//! Essential pieces overlap inside a member, so the ways to cut it can be exponentially many. They
//! are kept as a *shape*: a list of choices, each a prefix followed by one token or essential piece,
//! where the prefix is again a shape unless it is essential itself. `the cat runs` and `a dog
//! sleeps` have one shape as soon as their words have the same classes.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::essential::Essential;
use crate::model::{Control, Result};
use crate::strings::index::graph::{Class, Graph};
use crate::strings::index::limits;
use crate::strings::index::text::{Side, Span};

/// The number of a [`Node`].
pub type NodeId = u32;

/// A symbol of the grammar of shapes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    /// An essential class, or a token that is alone in its class.
    Class(Class),
    /// Any of these pairs.
    Shape(SmallVec<[[NodeId; 2]; 2]>),
}

impl Node {
    pub fn is_class(&self) -> bool {
        matches!(self, Self::Class(_))
    }
}

/// A grammar with the language of the raw one. Node 0 is its start.
#[derive(Default)]
pub struct Shapes {
    /// Each node, with the shortest span that has it.
    pub nodes: IndexMap<Node, Span, FxBuildHasher>,
    /// A class, and the shape of one of its members of several tokens.
    members: Vec<(NodeId, NodeId)>,
    /// A class, and a member that is one token.
    pub tokens: Vec<(NodeId, Span)>,
    /// The nodes of the classes that end a choice, in a table small enough to stay in the cache.
    lasts: FxHashMap<Class, NodeId>,
}

impl Shapes {
    pub fn new(graph: &Graph, start: Span, control: &Control) -> Result<Self> {
        let essential = Essential::new(graph, start, control)?;
        control.begin("cutting members", graph.horizon() as usize);
        let mut shapes = Self::default();
        let start_class = graph.class(start);
        shapes.node(Node::Class(start_class), start);
        let (mut seen, mut prefixes, mut choices) = (FxHashSet::default(), Vec::new(), 0);
        for longest in essential.longest() {
            prefixes.clear();
            for len in 1..=longest.len {
                control.reach(longest.start as usize)?;
                let prefix = longest.split(len).0;
                let class = graph.class(prefix);
                let is_head = essential.contains(class) || class == start_class;
                let class = (is_head || len == 1).then(|| shapes.node(Node::Class(class), prefix));
                let is_new = graph.substrings.first(prefix) == prefix;
                if len == 1 {
                    shapes
                        .tokens
                        .extend(class.filter(|_| is_head && is_new).zip(Some(prefix)));
                } else if class.is_none() || is_new {
                    let known = shapes.nodes.len();
                    let pairs = shapes.cut(graph, &essential, prefix, &prefixes);
                    let count = pairs.len();
                    let shape = shapes.node(Node::Shape(pairs), prefix);
                    choices += if shape as usize >= known { count } else { 0 };
                    if choices > limits::RULES {
                        return Err(limits::too_many_rules());
                    }
                    let Some(class) = class else {
                        prefixes.push(shape);
                        continue;
                    };
                    if seen.insert((class, shape)) {
                        shapes.members.push((class, shape));
                    }
                }
                prefixes.extend(class);
            }
        }
        Ok(shapes)
    }

    /// A shape's choices; none for a class.
    pub fn pairs(&self, node: NodeId) -> &[[NodeId; 2]] {
        match self.nodes.get_index(node as usize) {
            Some((Node::Shape(pairs), _)) => pairs,
            _ => &[],
        }
    }

    /// Each class with each of its shapes, and each prefix with itself, after all that they use.
    pub fn agenda(&self) -> Vec<(NodeId, NodeId)> {
        let nodes = 0..self.nodes.len() as NodeId;
        let mut is_prefix = vec![false; nodes.len()];
        for pair in nodes.clone().flat_map(|node| self.pairs(node)) {
            is_prefix[pair[0] as usize] = true;
        }
        let prefixes = nodes.filter(|&id| is_prefix[id as usize] && !self.pairs(id).is_empty());
        let mut agenda = self.members.clone();
        agenda.extend(prefixes.map(|id| (id, id)));
        agenda.sort_by_cached_key(|&(_, shape)| self.nodes[shape as usize].len);
        agenda
    }

    fn node(&mut self, node: Node, span: Span) -> NodeId {
        let entry = self.nodes.entry(node);
        let id = entry.index() as NodeId;
        let shortest = entry.or_insert(span);
        if span.len < shortest.len {
            *shortest = span;
        }
        id
    }

    /// The choices for a span of several tokens, given the nodes of its proper prefixes.
    fn cut(
        &mut self,
        graph: &Graph,
        essential: &Essential,
        span: Span,
        prefixes: &[NodeId],
    ) -> SmallVec<[[NodeId; 2]; 2]> {
        let first = if essential.ends(span, Side::Right) {
            1
        } else {
            span.len - 1
        };
        let mut pairs = SmallVec::<[[NodeId; 2]; 2]>::new();
        for len in first..span.len {
            let last = span.split(len).1;
            let class = graph.class(last);
            if last.len == 1 || essential.contains(class) {
                let node = self.lasts.get(&class).copied().unwrap_or_else(|| {
                    let node = self.node(Node::Class(class), last);
                    self.lasts.insert(class, node);
                    node
                });
                pairs.push([prefixes[len as usize - 1], node]);
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}
