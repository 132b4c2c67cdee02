//! The rules after all, for a small text with many hard sentences.
//!
//! Where nearly every part of a sentence is common, a search reads the same occurrences for
//! sentence after sentence. This table has each rule once, and follows the graph as it grows.
//! It holds only the rules whose right half is a token or a shared piece: any other right half has
//! one member, whose own parts can be joined to the left half one at a time.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::sentence::Sentence;
use crate::model::{Control, Merge, Piece, Result};
use crate::strings::cyk::{self, Cyk, Join, Joins};
use crate::strings::index::graph::Graph;
use crate::strings::index::text::{Side, Span};

/// A larger graph gets no table, and one with more rules loses it.
const MOST_PIECES: usize = 2_000_000;
const MOST_RULES: usize = 16_000_000;

/// In steps of a search: what it costs to take in a piece, and how many rules a parse tries in one.
const PIECE_COST: usize = 64;
const RULES_PER_STEP: usize = 4;

/// The next round of a search costs about this many times all before it.
const NEXT_ROUND: usize = 16;
/// A parse that says yes counts this many times: a search would have left rules to remember.
const YES_WEIGHT: usize = 6;

/// The rules, once they have paid for themselves, and their parser.
#[derive(Default)]
pub struct Table {
    rules: Rules,
    cyk: Cyk,
    /// How many samples the rules are of.
    read: usize,
    /// The steps that recent parses took.
    price: Option<usize>,
    /// The steps that parses would have saved since the rules were last brought up to date.
    forgone: usize,
    is_too_large: bool,
}

impl Table {
    /// To be called before the graph goes back to its first `read` samples.
    pub fn roll_back(&mut self, read: usize) {
        if read < self.read {
            *self = Self::default();
        }
    }

    /// Whether a parse is better than another round of a search that has taken so many steps.
    pub fn is_better(&mut self, sentence: &Sentence, steps: usize) -> bool {
        let pieces = sentence.graph.piece_count() as usize;
        if self.is_too_large || pieces > MOST_PIECES || sentence.words.len() > cyk::LONGEST {
            return false;
        }
        let price = self.price.unwrap_or(pieces / RULES_PER_STEP);
        let saving = (NEXT_ROUND * steps).saturating_sub(price);
        self.forgone += saving;
        saving > 0 && self.forgone >= PIECE_COST * (pieces - self.rules.lists.len())
    }

    /// Whether the start derives a sentence of up to [`cyk::LONGEST`] tokens; none if the rules
    /// or the parse turn out too large.
    pub fn derives(&mut self, sentence: &Sentence, control: &Control) -> Result<Option<bool>> {
        let graph = sentence.graph;
        // Rules that are left half done are dropped.
        let mut rules = std::mem::take(&mut self.rules);
        (self.read, self.forgone) = (graph.read(), 0);
        self.is_too_large = !rules.update(graph, control)?;
        if self.is_too_large {
            return Ok(None);
        }
        self.rules = rules;
        let symbol = |span| self.rules.leaders.find(graph.substrings.piece(span).0);
        let words = sentence.words.iter();
        let symbols: Vec<u32> = words.map(|word| symbol(graph.debut(word.token))).collect();
        let goal = symbol(sentence.start);
        let verdict = (self.cyk).derives(&mut self.rules, goal, symbols.chunks(1), control)?;
        self.is_too_large = verdict.is_none();
        let steps =
            self.cyk.steps() / RULES_PER_STEP * if verdict == Some(true) { YES_WEIGHT } else { 1 };
        self.price = Some(self.price.map_or(steps, |price| (3 * price + steps) / 4));
        Ok(verdict)
    }
}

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
struct Rules {
    leaders: UnionFind<u32>,
    lists: Vec<List>,
    rights: FixedBitSet,
    /// How much of the text, and how many merges, have been taken in.
    horizon: u32,
    merges: u32,
    count: usize,
}

impl Rules {
    /// Takes in what the graph has gained. False if the rules become too many.
    fn update(&mut self, graph: &Graph, control: &Control) -> Result<bool> {
        let (old_pieces, pieces) = (self.lists.len(), graph.piece_count() as usize);
        self.lists.resize(pieces, List::default());
        self.rights.grow(pieces);
        for _ in old_pieces..pieces {
            self.leaders.new_set();
        }
        for merge in &graph.components.merges()[self.merges as usize..] {
            control.check()?;
            self.merge(merge);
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
            if list.joins.len() > 4 + list.distinct as usize * 5 / 4 {
                list.joins.sort_unstable();
                list.joins.dedup();
                list.distinct = list.joins.len() as u32;
            }
        }
        [&[], &list.joins]
    }
}
