//! Lists the members in order of length.
//!
//! In the round for length n, each symbol gets the strings that make a member of length n when
//! they are put into its shortest context. So each string that is built gives a member at once,
//! and no symbol ever holds more strings than were asked for, however large the grammar is.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::binary::{Binary, Context, Length, Rule, sum};
use super::ropes::{Fingerprint, Rope, Ropes};
use super::{Members, Token};
use crate::model::Result;
use crate::strings::flat::SymbolId;

/// One symbol's strings of one length, as a range of [`Lister::strings`].
type Cell = (Length, Range<usize>);

struct Lister<'a, 'b> {
    grammar: &'a Binary,
    members: &'a mut Members<'b>,
    ropes: Ropes,
    /// What stands before and after each symbol in its shortest context.
    around: Vec<[Rope; 2]>,
    /// For each symbol, its cells that are not empty, shortest first.
    cells: Vec<Vec<Cell>>,
    strings: Vec<Rope>,
    in_cell: FxHashSet<Fingerprint>,
    in_round: FxHashSet<Fingerprint>,
}

/// Adds the shortest members until there are enough, or no more.
pub fn list(grammar: &Binary, members: &mut Members) -> Result<()> {
    if grammar.has_empty && !members.is_full() {
        members.offer(&[])?;
    }
    let Some(start) = grammar.contexts.first().filter(|_| !members.is_full()) else {
        return Ok(());
    };
    let mut lister = Lister::new(grammar, members);
    // In one round, shorter strings come before the longer ones that are made of them.
    let mut order = grammar.contexts.clone();
    order.sort_unstable_by_key(|context| (Reverse(context.length), context.symbol));
    let mut next = Some(grammar.least[start.symbol as usize]);
    while let Some(length) = next.filter(|_| !lister.members.is_full()) {
        lister.round(&order, length)?;
        next = if lister.in_round.is_empty() {
            lister.next_length(length)
        } else {
            Some(length + 1)
        };
    }
    Ok(())
}

impl<'a, 'b> Lister<'a, 'b> {
    fn new(grammar: &'a Binary, members: &'a mut Members<'b>) -> Self {
        let count = grammar.least.len();
        let mut ropes = Ropes::new();
        let mut shortest = vec![Rope::EMPTY; count];
        for &(head, rule) in &grammar.shortest {
            shortest[head as usize] = match rule {
                Rule::Token(token) => ropes.token(token),
                Rule::Class(class) => {
                    let first = grammar.characters(class).map(Token::from).next();
                    first.map_or(Rope::EMPTY, |token| ropes.token(token))
                }
                Rule::Unit(only) => shortest[only as usize],
                Rule::Pair(l, r) => ropes.join(shortest[l as usize], shortest[r as usize]),
            };
        }
        let mut around = vec![[Rope::EMPTY; 2]; count];
        for context in &grammar.contexts {
            let Some((head, rule)) = context.parent else {
                continue;
            };
            let [before, after] = around[head as usize];
            around[context.symbol as usize] = match rule {
                Rule::Pair(left, right) if left == context.symbol => {
                    [before, ropes.join(shortest[right as usize], after)]
                }
                Rule::Pair(left, _) => [ropes.join(before, shortest[left as usize]), after],
                _ => [before, after],
            };
        }
        Self {
            grammar,
            members,
            ropes,
            around,
            cells: vec![Vec::new(); count],
            strings: Vec::new(),
            in_cell: FxHashSet::default(),
            in_round: FxHashSet::default(),
        }
    }

    /// Finds the members of one length, and sorts them.
    fn round(&mut self, order: &[Context], length: Length) -> Result<()> {
        self.members.check_memory(length as usize * 8)?;
        self.in_round.clear();
        let earlier = self.members.found.len();
        for context in order {
            let own = length.saturating_sub(context.length);
            if own >= self.grammar.least[context.symbol as usize] && !self.members.is_full() {
                self.fill(context.symbol, own)?;
            }
        }
        let mut new = self.members.found.split_off(earlier);
        new.sort_unstable();
        self.members.found.extend(new);
        Ok(())
    }

    /// Finds a symbol's strings of one length.
    fn fill(&mut self, head: SymbolId, length: Length) -> Result<()> {
        self.members.control.check()?;
        let grammar = self.grammar;
        let first = self.strings.len();
        self.in_cell.clear();
        self.in_cell.shrink_to(1024);
        for &rule in &grammar.rules[head] {
            match rule {
                Rule::Token(token) if length == 1 => self.add_tokens(head, [token].into_iter())?,
                Rule::Class(class) if length == 1 => {
                    self.add_tokens(head, grammar.characters(class).map(Token::from))?;
                }
                Rule::Token(_) | Rule::Class(_) => {}
                Rule::Unit(only) => {
                    for at in self.cell(only, length) {
                        self.add(head, self.strings[at], Rope::EMPTY)?;
                    }
                }
                Rule::Pair(left, right) => self.add_pairs(head, [left, right], length)?,
            }
        }
        if self.strings.len() > first {
            self.cells[head as usize].push((length, first..self.strings.len()));
        }
        Ok(())
    }

    fn cell(&self, symbol: SymbolId, length: Length) -> Range<usize> {
        let cells = &self.cells[symbol as usize];
        let found = cells.binary_search_by_key(&length, |cell| cell.0);
        found.map_or(0..0, |at| cells[at].1.clone())
    }

    fn add_tokens(&mut self, head: SymbolId, tokens: impl Iterator<Item = Token>) -> Result<()> {
        for token in tokens {
            if self.members.is_full() {
                break;
            }
            let rope = self.ropes.token(token);
            self.add(head, rope, Rope::EMPTY)?;
        }
        Ok(())
    }

    fn add_pairs(&mut self, head: SymbolId, sides: [SymbolId; 2], length: Length) -> Result<()> {
        let [left, right] = sides.map(|side| self.cells[side as usize].len());
        let fewer = usize::from(right < left);
        for at in 0..left.min(right) {
            let (own, strings) = self.cells[sides[fewer] as usize][at].clone();
            let mut ranges = [
                strings,
                self.cell(sides[1 - fewer], length.saturating_sub(own)),
            ];
            if ranges[1].is_empty() {
                continue;
            }
            ranges.rotate_left(fewer);
            for first in ranges[0].clone() {
                if self.members.is_full() {
                    return Ok(());
                }
                for second in ranges[1].clone() {
                    self.add(head, self.strings[first], self.strings[second])?;
                }
            }
        }
        Ok(())
    }

    /// Gives a symbol the string of these two parts, and offers the member that it makes.
    fn add(&mut self, head: SymbolId, left: Rope, right: Rope) -> Result<()> {
        self.members.control.check()?;
        if self.members.is_full() || !self.in_cell.insert(self.ropes.fingerprint(&[left, right])) {
            return Ok(());
        }
        let string = if right == Rope::EMPTY {
            left
        } else {
            self.ropes.join(left, right)
        };
        self.strings.push(string);
        let [before, after] = self.around[head as usize];
        let member = [before, string, after];
        if self.in_round.insert(self.ropes.fingerprint(&member)) {
            self.members.offer(&self.ropes.tokens(&member))?;
        }
        let sets = (self.in_cell.len() + self.in_round.len()) * 2 * size_of::<Fingerprint>();
        self.members
            .check_memory(self.ropes.bytes() + size_of_val(&self.strings[..]) + sets)
    }

    /// The next length above `length` at which a rule makes something of the strings found so far.
    fn next_length(&self, length: Length) -> Option<Length> {
        let lengths = |symbol: SymbolId| self.cells[symbol as usize].iter().map(|cell| cell.0);
        let past = |known: Length, last: SymbolId| {
            let cells = &self.cells[last as usize];
            let cell = cells.get(cells.partition_point(|cell| sum(known, cell.0) <= length))?;
            Some(sum(known, cell.0))
        };
        let next = |context: &Context, rule: Rule| match rule {
            Rule::Token(_) | Rule::Class(_) => Some(sum(context.length, 1)).filter(|&n| n > length),
            Rule::Unit(only) => past(context.length, only),
            Rule::Pair(left, right) => lengths(left)
                .filter_map(|own| past(sum(context.length, own), right))
                .min(),
        };
        let contexts = self.grammar.contexts.iter();
        contexts
            .flat_map(|context| {
                let rules = self.grammar.rules[context.symbol].iter();
                rules.filter_map(move |&rule| next(context, rule))
            })
            .min()
    }
}
