//! The normal form that both generators use: bodies of one or two symbols, no empty string and
//! no cycle of unit rules. Every step down a derivation then comes nearer to its end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{FIRST_LONG_TOKEN, Token};
use crate::grammar::Lists;
use crate::model::{Control, Result};
use crate::strings::CharClass;
use crate::strings::flat::{Flat, SymbolId};

/// A number of tokens. Sums stop at [`LONGEST`].
pub type Length = u32;

/// Stands for every length from here on, and for no bound.
pub const LONGEST: Length = Length::MAX / 4;

/// The length of a symbol that derives nothing, or that no member uses.
pub const NEVER: Length = Length::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Token(Token),
    /// An index into [`Binary::classes`].
    Class(u32),
    Unit(SymbolId),
    Pair(SymbolId, SymbolId),
}

/// A head and its rule.
pub type Production = (SymbolId, Rule);

impl Rule {
    pub fn symbols(self) -> impl Iterator<Item = SymbolId> {
        let symbols = match self {
            Self::Token(_) | Self::Class(_) => [None, None],
            Self::Unit(only) => [Some(only), None],
            Self::Pair(left, right) => [Some(left), Some(right)],
        };
        symbols.into_iter().flatten()
    }

    /// Its length, if its symbols have these.
    #[inline]
    pub fn length(self, lengths: &[Length]) -> Length {
        match self {
            Self::Token(_) | Self::Class(_) => 1,
            Self::Unit(only) => lengths[only as usize],
            Self::Pair(left, right) => sum(lengths[left as usize], lengths[right as usize]),
        }
    }
}

#[inline]
pub fn sum(first: Length, second: Length) -> Length {
    if first.max(second) == NEVER {
        NEVER
    } else {
        (first + second).min(LONGEST)
    }
}

/// The shortest context of a symbol: the rule that it lies in, whose head has its own context.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub symbol: SymbolId,
    /// The number of tokens around the symbol.
    pub length: Length,
    /// The rule's head and body; `None` for the start.
    pub parent: Option<Production>,
}

/// A grammar of the same language less the empty string. A unit rule's body has a lower number
/// than its head.
#[derive(Debug)]
pub struct Binary {
    pub has_empty: bool,
    /// Each class in three parts: printable ASCII, all from `¡` on, and the control characters.
    pub classes: Vec<[CharClass; 3]>,
    /// Only rules that derive something.
    pub rules: Lists<Rule>,
    /// The length of each symbol's shortest string.
    pub least: Vec<Length>,
    /// The rule of each symbol's shortest string, after those of the symbols that it uses.
    pub shortest: Vec<Production>,
    /// The symbols that members use, from the start on, each after its parent.
    pub contexts: Vec<Context>,
}

impl Binary {
    pub fn new(flat: &Flat, control: &Control) -> Result<Self> {
        let (count, mut rules) = binarise(flat);
        control.check()?;
        let numbers = join_unit_cycles(count, &mut rules);
        control.check()?;
        let (least, shortest) = shortest_rules(count, &rules, control)?;
        rules.retain(|(_, rule)| rule.length(&least) != NEVER);
        let parts = [
            CharClass::new([' '..='~']),
            CharClass::new(['¡'..=char::MAX]),
            CharClass::new(['\0'..='\x1F', '\x7F'..='\u{A0}']),
        ];
        let split = |class: &CharClass| parts.each_ref().map(|part| class.intersection(part));
        let mut binary = Self {
            has_empty: flat.nullable.first() == Some(&true),
            classes: flat.classes.iter().map(split).collect(),
            rules: Lists::group(count, rules),
            least,
            shortest,
            contexts: Vec::new(),
        };
        if flat.nonterminals > 0 && binary.least[numbers[0] as usize] != NEVER {
            binary.find_contexts(numbers[0], control)?;
        }
        Ok(binary)
    }

    /// The characters of a class, printable ASCII first.
    pub fn characters(&self, class: u32) -> impl Iterator<Item = char> {
        let parts = self.classes[class as usize].iter();
        parts.flat_map(CharClass::ranges).flatten()
    }

    /// Dijkstra's algorithm from the start.
    fn find_contexts(&mut self, start: SymbolId, control: &Control) -> Result<()> {
        let mut best = vec![(NEVER, None); self.least.len()];
        best[start as usize].0 = 0;
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((length, symbol))) = queue.pop() {
            control.check()?;
            let (known, parent) = best[symbol as usize];
            if length > known {
                continue;
            }
            self.contexts.push(Context {
                symbol,
                length,
                parent,
            });
            for &rule in &self.rules[symbol] {
                for used in rule.symbols() {
                    let beside = rule.length(&self.least) - self.least[used as usize];
                    let around = sum(length, beside);
                    if around < best[used as usize].0 {
                        best[used as usize] = (around, Some((symbol, rule)));
                        queue.push(Reverse((around, used)));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The number of symbols, helpers included, and their rules.
fn binarise(flat: &Flat) -> (usize, Vec<Production>) {
    let classes = (0..flat.classes.len() as u32).map(Rule::Class);
    let tokens = (FIRST_LONG_TOKEN..)
        .zip(&flat.tokens)
        .map(|(number, token)| {
            Rule::Token(token.chars().exactly_one().map_or(number, Token::from))
        });
    let mut rules = (flat.nonterminals as SymbolId..)
        .zip(classes.chain(tokens))
        .collect_vec();
    let mut nullable = flat.nullable.clone();
    let mut pending = Vec::new();
    for (step, body) in flat.iter() {
        pending.push((step.head.0, body));
        while let Some((head, body)) = pending.pop() {
            if body.len() < 2 {
                rules.extend(body.first().map(|&only| (head, Rule::Unit(only))));
                continue;
            }
            // Cutting in the middle gives each symbol a fair share of a random length.
            let halves: [_; 2] = body.split_at(body.len() / 2).into();
            let [left, right] = halves.map(|half| {
                if let &[only] = half {
                    return only;
                }
                let helper = nullable.len() as SymbolId;
                nullable.push(half.iter().all(|&symbol| nullable[symbol as usize]));
                pending.push((helper, half));
                helper
            });
            rules.push((head, Rule::Pair(left, right)));
            for (kept, dropped) in [(left, right), (right, left)] {
                rules.extend(nullable[dropped as usize].then_some((head, Rule::Unit(kept))));
            }
        }
    }
    (nullable.len(), rules)
}

/// Renumbers the symbols so that unit rules lead downward, and returns the new numbers.
fn join_unit_cycles(count: usize, rules: &mut Vec<Production>) -> Vec<SymbolId> {
    let mut units = DiGraph::<(), ()>::with_capacity(count, 0);
    for _ in 0..count {
        units.add_node(());
    }
    for &(head, rule) in rules.iter() {
        if let Rule::Unit(only) = rule {
            units.add_edge(NodeIndex::from(head), NodeIndex::from(only), ());
        }
    }
    let mut numbers = vec![0; count];
    for (number, cycle) in (0..).zip(kosaraju_scc(&units)) {
        for symbol in cycle {
            numbers[symbol.index()] = number;
        }
    }
    let new = |symbol: SymbolId| numbers[symbol as usize];
    rules.retain_mut(|(head, rule)| {
        *head = new(*head);
        *rule = match *rule {
            Rule::Unit(only) => Rule::Unit(new(only)),
            Rule::Pair(left, right) => Rule::Pair(new(left), new(right)),
            leaf => leaf,
        };
        *rule != Rule::Unit(*head)
    });
    numbers
}

/// For each symbol, the indices of the rules that use it, with repeats.
pub fn users(count: usize, rules: &[Production]) -> Lists<u32> {
    let uses = (0..)
        .zip(rules)
        .flat_map(|(index, (_, rule))| rule.symbols().map(move |used| (used, index)));
    Lists::group(count, uses.collect())
}

/// Knuth's generalisation of Dijkstra's algorithm.
fn shortest_rules(
    count: usize,
    rules: &[Production],
    control: &Control,
) -> Result<(Vec<Length>, Vec<Production>)> {
    let users = users(count, rules);
    let (mut least, mut offered) = (vec![NEVER; count], vec![NEVER; count]);
    let mut shortest = Vec::new();
    let leaves = rules
        .iter()
        .positions(|(_, rule)| rule.symbols().next().is_none());
    let mut queue: BinaryHeap<_> = leaves.map(|index| Reverse((1, index as u32))).collect();
    while let Some(Reverse((length, index))) = queue.pop() {
        control.check()?;
        let (head, rule) = rules[index as usize];
        if least[head as usize] != NEVER {
            continue;
        }
        least[head as usize] = length;
        shortest.push((head, rule));
        for &user in &users[head] {
            let (head, rule) = rules[user as usize];
            let length = rule.length(&least);
            if length < offered[head as usize] {
                offered[head as usize] = length;
                queue.push(Reverse((length, user)));
            }
        }
    }
    Ok((least, shortest))
}
