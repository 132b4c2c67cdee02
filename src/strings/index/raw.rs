//! Algorithm 1's rules. None is stored: each is a token, or a split of a piece in two.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::graph::Graph;
use super::limits;
use super::names::Names;
use super::text::{Span, Token};
use crate::grammar::{Nonterminal, Rules};
use crate::model::{Control, Piece, Result};
use crate::strings::Symbol;

/// The right side of a rule, with components known by their oldest members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Body {
    Token(Token),
    Pair(Piece, Piece),
}

/// Some of the rules, in the order in which they were added.
pub struct Excerpt<'a> {
    graph: &'a Graph,
    heads: IndexSet<Piece, FxBuildHasher>,
    rules: Vec<(Piece, Body)>,
}

impl<'a> Excerpt<'a> {
    /// No rules yet, and these components as the first nonterminals.
    pub fn new(graph: &'a Graph, heads: impl IntoIterator<Item = Piece>) -> Self {
        Self {
            graph,
            heads: heads.into_iter().collect(),
            rules: Vec::new(),
        }
    }

    /// Every rule, unless there are more than `limit`.
    pub fn whole(graph: &'a Graph, limit: usize, control: &Control) -> Result<Self> {
        let count = graph.piece_count() as usize - graph.components.merges().len();
        if count > limit {
            return Err(limits::too_many_rules());
        }
        control.begin("listing rules", count);
        let mut excerpt = Self::new(graph, []);
        let horizon = graph.horizon();
        for sample in (graph.text.originals()).take_while(|sample| sample.start < horizon) {
            for component in graph.components_from(sample) {
                control.reach(excerpt.heads.len())?;
                excerpt.heads.insert(component);
                let room = limit - excerpt.rules.len();
                excerpt.add_component(component, room + 1, usize::MAX, control)?;
                if excerpt.rules.len() > limit {
                    return Err(limits::too_many_rules());
                }
            }
        }
        Ok(excerpt)
    }

    /// Adds the first `limit` rules that the oldest `members` of a component give.
    pub fn add_component(
        &mut self,
        component: Piece,
        limit: usize,
        members: usize,
        control: &Control,
    ) -> Result<()> {
        let graph = self.graph;
        let spans = graph.members(component, members).into_iter();
        let spans = spans.map(|member| graph.substrings.span(member));
        let mut seen = FxHashSet::default();
        let spans = spans.take_while(|_| control.check().is_ok());
        let bodies = spans.flat_map(|span| bodies(graph, span));
        let distinct = bodies.filter(|&body| seen.insert(body)).take(limit);
        self.rules.extend(distinct.map(|body| (component, body)));
        control.check()
    }

    /// Adds the rule of a span of one token, or else the one that splits it after `len` tokens.
    pub fn add_split(&mut self, span: Span, len: u32) {
        let rule = (self.graph.component(span), body(self.graph, span, len));
        self.rules.push(rule);
    }

    /// Adds rules that derive a span's own tokens.
    pub fn add_literal(&mut self, span: Span) {
        for len in 0..span.len {
            let (start, prefix) = (span.start + len, span.split(len + 1).0);
            self.add_split(prefix, len);
            self.add_split(Span { start, len: 1 }, 0);
        }
    }

    /// Drops the rules that were added before.
    pub fn dedup(&mut self) {
        let mut seen = FxHashSet::default();
        self.rules.retain(|&rule| seen.insert(rule));
    }

    pub fn into_rules(mut self, names: &Names, control: &Control) -> Result<Rules<Vec<Symbol>>> {
        let mut rules = Rules::default();
        for &head in &self.heads {
            control.check()?;
            rules.declare(names.name(self.graph, head));
        }
        for &(head, body) in &self.rules {
            control.check()?;
            let mut declare = |piece| {
                let (number, is_new) = self.heads.insert_full(piece);
                if is_new {
                    rules.declare(names.name(self.graph, piece));
                }
                Nonterminal(number as u32)
            };
            let head = declare(head);
            let body = match body {
                Body::Token(token) => {
                    vec![Symbol::Terminal(self.graph.text.spelling(token).clone())]
                }
                Body::Pair(left, right) => [left, right]
                    .map(|piece| Symbol::Nonterminal(declare(piece)))
                    .into(),
            };
            rules.add(head, body);
        }
        Ok(rules)
    }
}

fn bodies(graph: &Graph, span: Span) -> impl Iterator<Item = Body> {
    (1..span.len.max(2)).map(move |len| body(graph, span, len))
}

fn body(graph: &Graph, span: Span, len: u32) -> Body {
    if span.len == 1 {
        return Body::Token(graph.text.at(span.start));
    }
    let (left, right) = span.split(len);
    Body::Pair(graph.component(left), graph.component(right))
}
