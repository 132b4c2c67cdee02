//! The statements of one graph. Subgraphs nest on a stack of our own, never on the call stack.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::super::source::{MAX_GRAPH, MAX_NESTING, too_large};
use super::{Id, Lexer, Token};
use crate::graphs::{Edge, Graph, Label};
use crate::model::{Control, Result};

/// Some vertices, as stretches of [`Statements::mentions`].
type Group = SmallVec<[Range<usize>; 1]>;

/// The graph itself, or a subgraph.
#[derive(Clone, Default)]
struct Scope<'a> {
    name: Option<Cow<'a, str>>,
    vertex_label: Label,
    edge_label: Label,
    /// Its vertices from earlier openings under the same name.
    earlier: Group,
    first_mention: usize,
    /// The ends so far of the statement being read: `a -- b -- {c d}` has three.
    chain: Vec<Group>,
}

pub(super) struct Statements<'l, 'a> {
    lexer: &'l mut Lexer<'a>,
    directed: bool,
    /// In a strict graph, the one edge that each pair of vertices may have.
    strict: Option<FxHashMap<(usize, usize), usize>>,
    numbers: FxHashMap<Cow<'a, str>, usize>,
    labels: Vec<Label>,
    edges: Vec<Edge>,
    /// Each vertex each time it is named.
    mentions: Vec<usize>,
    scope: Scope<'a>,
    outer: Vec<Scope<'a>>,
    closed: FxHashMap<Cow<'a, str>, Scope<'a>>,
}

impl<'l, 'a> Statements<'l, 'a> {
    pub fn new(lexer: &'l mut Lexer<'a>, directed: bool, strict: bool) -> Self {
        Self {
            lexer,
            directed,
            strict: strict.then(FxHashMap::default),
            numbers: FxHashMap::default(),
            labels: Vec::new(),
            edges: Vec::new(),
            mentions: Vec::new(),
            scope: Scope::default(),
            outer: Vec::new(),
            closed: FxHashMap::default(),
        }
    }

    /// Reads up to and including `end`.
    pub fn until(mut self, end: &Token, control: &Control) -> Result<Graph> {
        while !(self.outer.is_empty() && self.scope.chain.is_empty() && self.lexer.peek() == end) {
            control.reach(self.lexer.offset())?;
            self.step()?;
        }
        self.lexer.advance()?;
        let mut names = vec![""; self.labels.len()];
        for (name, &vertex) in &self.numbers {
            names[vertex] = name;
        }
        Ok(Graph::of(self.directed, self.labels, self.edges).with_names(&names))
    }

    /// Reads a setting, a brace, or one end of an edge.
    fn step(&mut self) -> Result<()> {
        let between_statements = self.scope.chain.is_empty();
        if between_statements {
            if self.lexer.eat(';')? || self.defaults()? {
                return Ok(());
            }
            if !self.outer.is_empty() && self.lexer.eat('}')? {
                return self.close();
            }
            if *self.lexer.peek() == Token::End {
                return Err(self.lexer.expected("`}`"));
            }
        }
        if self.lexer.eat_keyword("subgraph")? {
            let name = self.lexer.eat_id()?;
            return self.open(name);
        }
        if *self.lexer.peek() == Token::Mark('{') {
            return self.open(None);
        }
        let name = self.lexer.id("a vertex")?;
        if between_statements && self.lexer.eat('=')? {
            return self.lexer.id("a value").map(drop);
        }
        let first = self.mentions.len();
        self.vertex(name)?;
        while self.lexer.eat(',')? {
            let name = self.lexer.id("a vertex")?;
            self.vertex(name)?;
        }
        self.after_end(Group::from_elem(first..self.mentions.len(), 1), true)
    }

    /// Reads `node [...]`, `edge [...]` or `graph [...]`, if one comes next.
    fn defaults(&mut self) -> Result<bool> {
        let default = if self.lexer.eat_keyword("node")? {
            Some(&mut self.scope.vertex_label)
        } else if self.lexer.eat_keyword("edge")? {
            Some(&mut self.scope.edge_label)
        } else if self.lexer.eat_keyword("graph")? {
            None
        } else {
            return Ok(false);
        };
        if *self.lexer.peek() != Token::Mark('[') {
            return Err(self.lexer.expected("`[` after this keyword"));
        }
        if let (Some(label), Some(default)) = (self.lexer.attributes()?, default) {
            *default = label.label().into();
        }
        Ok(true)
    }

    fn vertex(&mut self, name: Id<'a>) -> Result<()> {
        let number = *self.numbers.entry(name.text).or_insert_with(|| {
            self.labels.push(self.scope.vertex_label.clone());
            self.labels.len() - 1
        });
        self.mentions.push(number);
        // A port only says where on the vertex an edge is drawn.
        while self.lexer.eat(':')? {
            self.lexer.id("a port")?;
        }
        Ok(())
    }

    fn open(&mut self, name: Option<Id<'a>>) -> Result<()> {
        if self.outer.len() == MAX_NESTING {
            let cause = format!("subgraphs nest past the limit of {MAX_NESTING}");
            return Err(self.lexer.error_at(self.lexer.offset(), cause));
        }
        self.lexer.expect('{')?;
        let name = name.map(|name| name.text);
        let reopened = name.as_ref().and_then(|name| self.closed.remove(name));
        let mut inner = reopened.unwrap_or_else(|| Scope {
            name,
            vertex_label: self.scope.vertex_label.clone(),
            edge_label: self.scope.edge_label.clone(),
            ..Scope::default()
        });
        inner.first_mention = self.mentions.len();
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let outer = self.outer.pop().unwrap_or_default();
        let mut inner = std::mem::replace(&mut self.scope, outer);
        inner.earlier.push(inner.first_mention..self.mentions.len());
        let is_end =
            !self.scope.chain.is_empty() || matches!(self.lexer.peek(), Token::Edge { .. });
        let group = if is_end {
            inner.earlier.clone()
        } else {
            Group::new()
        };
        if let Some(name) = inner.name.clone() {
            self.closed.insert(name, inner);
        }
        self.after_end(group, false)
    }

    /// Goes on to the next end of a chain, or finishes the statement.
    fn after_end(&mut self, group: Group, takes_label: bool) -> Result<()> {
        self.scope.chain.push(group);
        if let Token::Edge { directed } = *self.lexer.peek() {
            if directed != self.directed {
                return Err(self.lexer.expected(match self.directed {
                    true => "`->` in a directed graph",
                    false => "`--` in an undirected graph",
                }));
            }
            return self.lexer.advance().map(drop);
        }
        let label = self.lexer.attributes()?.map(|id| Label::from(id.label()));
        let chain = std::mem::take(&mut self.scope.chain);
        if let ([only], Some(label), true) = (&chain[..], &label, takes_label) {
            for vertex in self.members(only) {
                self.labels[vertex] = label.clone();
            }
        }
        for (tails, heads) in chain.iter().tuple_windows() {
            let heads = self.members(heads);
            for from in self.members(tails) {
                for &to in &heads {
                    self.edge(from, to, label.as_ref())?;
                }
            }
        }
        Ok(())
    }

    fn members(&self, group: &Group) -> SmallVec<[usize; 2]> {
        let mentions = group.iter().flat_map(|part| &self.mentions[part.clone()]);
        let mut members: SmallVec<_> = mentions.copied().collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    fn edge(&mut self, from: usize, to: usize, label: Option<&Label>) -> Result<()> {
        if let Some(known) = &mut self.strict {
            let pair = match self.directed || from <= to {
                true => (from, to),
                false => (to, from),
            };
            let number = *known.entry(pair).or_insert(self.edges.len());
            if let Some(edge) = self.edges.get_mut(number) {
                edge.label = label.unwrap_or(&edge.label).clone();
                return Ok(());
            }
        }
        if self.edges.len() == MAX_GRAPH {
            return Err(self.lexer.error_at(self.lexer.offset(), too_large()));
        }
        let label = label.unwrap_or(&self.scope.edge_label).clone();
        self.edges.push(Edge { from, to, label });
        Ok(())
    }
}
