//! The ways to cut the members of essential classes, each way once.
//!
//! Essential pieces overlap inside a member, so the ways to cut it can be exponentially many. They
//! are kept as a *shape*: a list of choices, each a prefix followed by one token or essential piece,
//! where the prefix is again a shape unless it is essential itself. `the cat runs` and `a dog
//! sleeps` have one shape as soon as their words have the same classes.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::essential::Essential;
use crate::grammar::Lists;
use crate::model::{Control, Result};
use crate::strings::index::graph::{Class, Graph};
use crate::strings::index::limits;
use crate::strings::index::text::{Side, Span};

/// The number of a [`Node`].
pub type NodeId = u32;

/// A symbol of the grammar of shapes: any of some pairs or, with none, a class. That is an
/// essential one, or a token that is alone in its class.
#[derive(Clone, Copy)]
struct Node {
    /// The shortest span that has it.
    span: Span,
    /// Where its pairs end. They start where those of the node before it end.
    end: u32,
}

type Pairs = SmallVec<[[NodeId; 2]; 8]>;

/// A grammar with the language of the raw one. Node 0 is its start.
#[derive(Default)]
pub struct Shapes {
    nodes: Vec<Node>,
    pairs: Vec<[NodeId; 2]>,
    /// Each class with each shape of a member of several tokens, and each prefix with itself,
    /// after all that they use.
    pub agenda: Vec<(NodeId, NodeId)>,
    /// A class, and a member that is one token.
    pub tokens: Vec<(NodeId, Span)>,
}

impl Shapes {
    pub fn new(graph: &Graph, start: Span, control: &Control) -> Result<Self> {
        let mut cutter = Cutter {
            graph,
            essential: Essential::new(graph, start, control)?,
            start: graph.class(start),
            shapes: Self::default(),
            classes: FxHashMap::default(),
            table: HashTable::new(),
            members: FxHashSet::default(),
        };
        control.begin("cutting members", graph.horizon() as usize);
        cutter.class(cutter.start, start);
        for position in 0..graph.horizon() {
            cutter.cut_prefixes(cutter.essential.longest(position), control)?;
        }
        let mut shapes = std::mem::take(&mut cutter.shapes);
        drop(cutter);
        shapes.complete_agenda();
        Ok(shapes)
    }

    /// Frees all but the spans and the tokens, and tells which nodes are classes.
    pub fn forget_choices(&mut self) -> FixedBitSet {
        let classes = (0..self.len()).filter(|&node| self.is_class(node as NodeId));
        let classes = classes.collect();
        (self.pairs, self.agenda) = Default::default();
        classes
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The shortest span that has a node.
    pub fn span(&self, node: NodeId) -> Span {
        self.nodes[node as usize].span
    }

    pub fn is_class(&self, node: NodeId) -> bool {
        self.pairs(node).is_empty()
    }

    /// A shape's choices; none for a class.
    #[inline]
    pub fn pairs(&self, node: NodeId) -> &[[NodeId; 2]] {
        let end = |node: NodeId| self.nodes[node as usize].end as usize;
        &self.pairs[node.checked_sub(1).map_or(0, end)..end(node)]
    }

    fn complete_agenda(&mut self) {
        let mut is_prefix = FixedBitSet::with_capacity(self.len());
        is_prefix.extend(self.pairs.iter().map(|pair| pair[0] as usize));
        let prefixes = || is_prefix.ones().map(|node| node as NodeId);
        let members = std::mem::take(&mut self.agenda);
        let by_length = Lists::gather(limits::SAMPLE_TOKENS + 1, || {
            let shapes = prefixes().filter(|&node| !self.is_class(node));
            let tasks = members
                .iter()
                .copied()
                .chain(shapes.map(|node| (node, node)));
            tasks.map(|task| (self.span(task.1).len, task))
        });
        self.agenda = by_length.into_items();
    }

    /// Notes that a span has this node, which is new if it is the next.
    fn sight(&mut self, node: NodeId, pairs: &[[NodeId; 2]], span: Span) -> NodeId {
        match self.nodes.get_mut(node as usize) {
            Some(known) if span.len < known.span.len => known.span = span,
            Some(_) => {}
            None => {
                self.pairs.extend(pairs);
                let end = self.pairs.len() as u32;
                self.nodes.push(Node { span, end });
            }
        }
        node
    }
}

/// The tables that only the making of [`Shapes`] needs.
struct Cutter<'a> {
    graph: &'a Graph,
    essential: Essential,
    start: Class,
    shapes: Shapes,
    classes: FxHashMap<Class, NodeId>,
    /// The nodes that are not classes, by their pairs.
    table: HashTable<NodeId>,
    members: FxHashSet<(NodeId, NodeId)>,
}

impl Cutter<'_> {
    fn cut_prefixes(&mut self, longest: Span, control: &Control) -> Result<()> {
        let mut prefixes = SmallVec::<[NodeId; 32]>::new();
        for len in 1..=longest.len {
            control.reach(longest.start as usize)?;
            let prefix = longest.split(len).0;
            let first = self.graph.substrings.first(prefix);
            let class = self.graph.class(first);
            let is_head = self.essential.contains(class) || class == self.start;
            let node = match is_head || len == 1 {
                true => self.class(class, prefix),
                false => self.shape(prefix, &prefixes)?,
            };
            if is_head && first == prefix {
                self.add_member(node, prefix, &prefixes)?;
            }
            prefixes.push(node);
        }
        Ok(())
    }

    fn add_member(&mut self, class: NodeId, member: Span, prefixes: &[NodeId]) -> Result<()> {
        if member.len == 1 {
            self.shapes.tokens.push((class, member));
        } else {
            let task = (class, self.shape(member, prefixes)?);
            (self.shapes.agenda).extend(self.members.insert(task).then_some(task));
        }
        Ok(())
    }

    fn class(&mut self, class: Class, span: Span) -> NodeId {
        let next = self.shapes.len() as NodeId;
        let node = *self.classes.entry(class).or_insert(next);
        self.shapes.sight(node, &[], span)
    }

    /// The node of a span of several tokens, given those of its proper prefixes.
    fn shape(&mut self, span: Span, prefixes: &[NodeId]) -> Result<NodeId> {
        let pairs = self.choices(span, prefixes);
        let entry = self.table.entry(
            FxBuildHasher.hash_one(&pairs[..]),
            |&node| self.shapes.pairs(node) == &pairs[..],
            |&node| FxBuildHasher.hash_one(self.shapes.pairs(node)),
        );
        let node = *entry.or_insert(self.shapes.len() as NodeId).get();
        if self.shapes.pairs.len() > limits::RULES {
            return Err(limits::too_many_rules());
        }
        Ok(self.shapes.sight(node, &pairs, span))
    }

    fn choices(&mut self, span: Span, prefixes: &[NodeId]) -> Pairs {
        let first = match self.essential.ends(span, Side::Right) {
            true => 1,
            false => span.len - 1,
        };
        let mut pairs = Pairs::new();
        for len in first..span.len {
            let last = span.split(len).1;
            let class = self.graph.class(last);
            if last.len == 1 || self.essential.contains(class) {
                let known = self.classes.get(&class).copied();
                let node = known.unwrap_or_else(|| self.class(class, last));
                pairs.push([prefixes[len as usize - 1], node]);
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}
