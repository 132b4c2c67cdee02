//! Algorithm 1's rules by their left halves, kept up to date as the graph grows.
//!
//! Only rules whose right half is a token or a shared piece are needed: any other right half has one
//! member, whose own parts can be joined to the left half one at a time.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use crate::model::{Control, Merge, Piece, Result};
use crate::strings::cyk::{Join, Joins};
use crate::strings::index::graph::Graph;
use crate::strings::index::text::{Side, Span};

/// The most rules that are taken in, repeats included.
const MOST_RULES: usize = 16_000_000;

/// The rules that have one left half.
#[derive(Clone, Default)]
struct List {
    joins: SmallVec<[Join; 2]>,
    /// How many there were when repeats were last dropped.
    distinct: u32,
    /// The number of merges when its symbols were last made leaders; 0 if some may not be.
    merges: u32,
}

/// The rules. A symbol is the piece that leads a component in `leaders`.
#[derive(Default)]
pub struct Rules {
    leaders: UnionFind<u32>,
    lists: Vec<List>,
    rights: FixedBitSet,
    /// How much of the text, and how many merges, have been taken in.
    horizon: u32,
    merges: u32,
    count: usize,
}

impl Rules {
    /// The symbol of a piece's component.
    pub fn symbol(&self, piece: Piece) -> u32 {
        self.leaders.find(piece.0)
    }

    /// Takes in what the graph has gained. False if the rules become too many.
    pub fn update(&mut self, graph: &Graph, control: &Control) -> Result<bool> {
        let (old_pieces, pieces) = (self.lists.len(), graph.piece_count() as usize);
        self.lists.resize(pieces, List::default());
        self.rights.grow(pieces);
        for _ in old_pieces..pieces {
            self.leaders.new_set();
        }
        for merge in &graph.components.merges()[self.merges as usize..] {
            control.check()?;
            self.merge(merge);
            // A piece that was alone may now be a right half, wherever it has stood.
            for piece in merge.components.map(|piece| piece.0 as usize) {
                if !self.rights.put(piece) && piece < old_pieces {
                    let first = graph.substrings.span(Piece(piece as u32));
                    let _ = graph.substrings.visit(first, self.horizon, |span| {
                        self.add_uses(graph, span, piece as u32);
                        ControlFlow::<()>::Continue(())
                    });
                }
            }
            if self.count > MOST_RULES {
                return Ok(false);
            }
        }
        for start in self.horizon..graph.horizon() {
            control.check()?;
            let len = graph.substrings.rest(start);
            for (len, piece) in graph.substrings.prefixes(Span { start, len }) {
                if len == 1 || self.rights[piece.0 as usize] {
                    self.rights.insert(piece.0 as usize);
                    self.add_uses(graph, Span { start, len }, piece.0);
                }
            }
            if self.count > MOST_RULES {
                return Ok(false);
            }
        }
        self.horizon = graph.horizon();
        Ok(true)
    }

    fn merge(&mut self, merge: &Merge) {
        let [a, b] = merge.components.map(|piece| self.leaders.find_mut(piece.0));
        self.leaders.union(a, b);
        let mut lists = [a, b].map(|old| std::mem::take(&mut self.lists[old as usize]));
        lists.sort_unstable_by_key(|list| list.joins.len());
        let [shorter, mut longer] = lists;
        longer.joins.extend_from_slice(&shorter.joins);
        self.lists[self.leaders.find_mut(a) as usize] = longer;
        self.merges += 1;
    }

    /// Adds a rule for each piece that first stands where it ends with this span.
    fn add_uses(&mut self, graph: &Graph, span: Span, right: u32) {
        for left in graph.spans_beside(span.start, Side::Left) {
            let whole = Span::between(left.start, span.end());
            if graph
                .substrings
                .new_lengths(whole.start)
                .contains(&whole.len)
            {
                let [left, head] = [left, whole].map(|span| graph.substrings.piece(span).0);
                let list = &mut self.lists[self.leaders.find_mut(left) as usize];
                list.joins.push(Join { right, head });
                list.merges = 0;
                self.count += 1;
            }
        }
    }
}

impl Joins for Rules {
    fn symbols(&self) -> usize {
        self.lists.len()
    }

    fn nothing(&self) -> Option<u32> {
        None
    }

    #[inline]
    fn is_right(&self, symbol: u32) -> bool {
        self.rights.contains(symbol as usize)
    }

    #[inline]
    fn of(&mut self, left: u32) -> [&[Join]; 2] {
        let list = &mut self.lists[left as usize];
        if list.merges != self.merges {
            list.merges = self.merges;
            for join in &mut list.joins {
                join.right = self.leaders.find_mut(join.right);
                join.head = self.leaders.find_mut(join.head);
            }
            // Sorting pays only once the list has grown by a part.
            if list.joins.len() > 4 + list.distinct as usize * 5 / 4 {
                list.joins.sort_unstable();
                list.joins.dedup();
                list.distinct = list.joins.len() as u32;
            }
        }
        [&[], &list.joins]
    }
}
