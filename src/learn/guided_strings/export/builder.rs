//! Turning slots into symbols, and putting the white space back between them.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Sources;
use super::categories::{Categories, Category};
use super::terminals::Terminals;
use crate::grammar::{Nonterminal, Rules};
use crate::learn::guided_strings::lexicon::Gap;
use crate::learn::guided_strings::rules::{Part, Slot};
use crate::strings::{StringGrammar, Symbol};

/// A rule with more optional slots than this names them, in place of listing every choice.
const MOST_LISTED: usize = 1;
/// The most ways in which one rule is written out so that its words stay apart.
const MOST_VARIANTS: usize = 6;

type Symbols = Vec<Symbol>;

/// Whether something must not begin like a word, and whether it must not end like one.
type Marked = [bool; 2];
const FREE: Marked = [false; 2];

/// The rules as a grammar whose start is used in no body. No name is spelled like a `reserved` word.
pub fn build(sources: &Sources, reserved: &[&str]) -> StringGrammar {
    let mut builder = Builder {
        sources,
        categories: Categories::new(sources),
        terminals: Terminals::new(sources.lexicon, reserved),
        edges: sources.rules.edges(),
        rules: Rules::default(),
        heads: FxHashMap::default(),
        pending: VecDeque::new(),
    };
    builder.add_start();
    while let Some((head, category, marked)) = builder.pending.pop_front() {
        *builder.rules.bodies_mut(head) = builder.alternatives(&category, marked);
    }
    StringGrammar {
        rules: builder.rules,
        tokens: sources.lexicon.tokens(),
    }
}

struct Builder<'a> {
    sources: &'a Sources<'a>,
    categories: Categories,
    terminals: Terminals<'a>,
    /// The tokens that can begin each part, and those that can end it.
    edges: [Vec<Vec<Part>>; 2],
    rules: Rules<Symbols>,
    heads: FxHashMap<(Category, Marked), Nonterminal>,
    pending: VecDeque<(Nonterminal, Category, Marked)>,
}

impl Builder<'_> {
    fn add_start(&mut self) {
        let start = self.rules.declare("");
        let category = self.sources.category(Slot::START);
        let (leading, trailing) = (self.gap(&[], &[Slot::START]), self.gap(&[Slot::START], &[]));
        if !category.is_empty() {
            let mut body = Vec::from_iter(self.terminals.gap(leading, &mut self.rules));
            body.push(self.symbol(category, FREE));
            body.extend(self.terminals.gap(trailing, &mut self.rules));
            body.extend(self.terminals.last_comment(&mut self.rules));
            self.rules.add(start, body);
        }
        if self.sources.rules.is_optional(Slot::START) {
            self.rules.add(start, Vec::new());
        }
    }

    /// Which of some slots can be the first to be filled, or the last, and the tokens at that end.
    /// With no slots, it is the edge of the sentence.
    fn outermost(&self, slots: &[Slot], from_end: bool) -> (Vec<Option<Slot>>, Vec<Part>) {
        let (rules, mut slots) = (self.sources.rules, slots.to_vec());
        if slots.is_empty() {
            return (vec![None], vec![Part::NOTHING]);
        }
        if from_end {
            slots.reverse();
        }
        let reached = slots
            .into_iter()
            .take_while_inclusive(|&slot| rules.is_optional(slot));
        let edges = &self.edges[usize::from(from_end)];
        let parts = reached.clone().flat_map(|slot| rules.solid_fillers(slot));
        let tokens = parts
            .flat_map(|part| &edges[part.index()])
            .copied()
            .unique();
        (reached.map(Some).collect(), tokens.collect())
    }

    fn gap(&self, before: &[Slot], after: &[Slot]) -> Gap {
        let lexicon = self.sources.lexicon;
        if !lexicon.has_layout() {
            return Gap::Closed;
        }
        let (before, after) = (self.outermost(before, true), self.outermost(after, false));
        lexicon.gap(
            before.0.into_iter().cartesian_product(after.0),
            &before.1,
            &after.1,
        )
    }

    /// Whether a part can begin, or end, like a word or unlike one.
    fn can_be(&self, part: Part, side: usize, wordy: bool) -> bool {
        let mut tokens = self.edges[side][part.index()].iter();
        tokens.any(|&token| self.sources.lexicon.is_wordy(token, side == 1) == wordy)
    }

    fn symbol(&mut self, mut category: Category, mut marked: Marked) -> Symbol {
        for side in [0, 1] {
            category.retain(|&part| !marked[side] || self.can_be(part, side, false));
            marked[side] &= category.iter().any(|&part| self.can_be(part, side, true));
        }
        if let [token] = category[..]
            && self.sources.rules.is_token(token)
        {
            return self.terminals.token(token, &mut self.rules);
        }
        let head = self
            .heads
            .entry((category, marked))
            .or_insert_with_key(|(category, _)| {
                let head = self.rules.declare("");
                self.pending.push_back((head, category.clone(), marked));
                head
            });
        Symbol::Nonterminal(*head)
    }

    fn alternatives(&mut self, category: &Category, marked: Marked) -> Vec<Symbols> {
        let mut bodies = Vec::new();
        for smaller in self.categories.cover(category) {
            match smaller[..] {
                [rule]
                    if self.sources.rules.is_rule(rule)
                        && (category.len() == 1 || self.categories.is_mentioned_once(rule)) =>
                {
                    bodies.extend(self.rule(rule, marked));
                }
                _ => bodies.push(vec![self.symbol(smaller, marked)]),
            }
        }
        bodies
    }

    fn rule(&mut self, rule: Part, marked: Marked) -> Vec<Symbols> {
        let rules = self.sources.rules;
        let body = rules.body(rule);
        let optional = body
            .iter()
            .filter(|&&slot| rules.is_optional(slot))
            .collect_vec();
        let is_delicate = |at| self.gap(&body[..at], &body[at..]) == Gap::BetweenWords;
        let delicate = marked != FREE || (1..body.len()).any(is_delicate);
        if optional.len() > if delicate { MOST_VARIANTS } else { MOST_LISTED } {
            return vec![self.with_options(body)];
        }
        let choices = optional.iter().powerset().map(|kept| {
            let is_kept = |slot: &&Slot| !rules.is_optional(**slot) || kept.contains(&slot);
            body.iter().filter(is_kept).copied().collect_vec()
        });
        choices
            .flat_map(|slots| self.sequences(&slots, marked))
            .collect()
    }

    /// The ways to write these slots, all filled. Where words could meet, there is either white
    /// space, or a mark on one side.
    fn sequences(&mut self, slots: &[Slot], marked: Marked) -> Vec<Symbols> {
        let mut delicate = 0;
        let mut ways = vec![vec![(Gap::Closed, [false, marked[0]])]];
        for pair in slots.windows(2) {
            let gap = self.gap(&pair[..1], &pair[1..]);
            let has_mark = |side: usize| {
                let mut parts = self.sources.rules.solid_fillers(pair[side]);
                parts.any(|part| self.can_be(part, 1 - side, false))
            };
            delicate += usize::from(gap == Gap::BetweenWords);
            ways.push(match gap {
                Gap::BetweenWords if delicate <= MOST_VARIANTS => {
                    let tight = [0, 1].into_iter().filter(|&side| has_mark(side));
                    let tight = tight.map(|side| (Gap::Closed, [side == 0, side == 1]));
                    [(Gap::Required, FREE)].into_iter().chain(tight).collect()
                }
                _ => vec![(gap, FREE)],
            });
        }
        ways.push(vec![(Gap::Closed, [marked[1], false])]);
        let sequence = |joints: Vec<(Gap, Marked)>| {
            let mut body = Vec::new();
            for (&slot, (before, after)) in slots.iter().zip(joints.iter().tuple_windows()) {
                body.extend(self.terminals.gap(before.0, &mut self.rules));
                body.push(self.symbol(self.sources.category(slot), [before.1[1], after.1[0]]));
            }
            body
        };
        ways.into_iter()
            .multi_cartesian_product()
            .map(sequence)
            .collect()
    }

    /// One body, with a nonterminal for each optional slot. That holds the white space on the side
    /// of the first slot that is always filled.
    fn with_options(&mut self, slots: &[Slot]) -> Symbols {
        let rules = self.sources.rules;
        let anchor = slots
            .iter()
            .take_while(|&&slot| rules.is_optional(slot))
            .count();
        let mut body = Vec::new();
        for (at, &slot) in slots.iter().enumerate() {
            let mut symbols = vec![self.symbol(self.sources.category(slot), FREE)];
            if at < anchor {
                let gap = self.gap(&[slot], &slots[at + 1..]);
                symbols.extend(self.terminals.gap(gap, &mut self.rules));
            } else if at > anchor {
                let gap = self.gap(&slots[..at], &[slot]);
                symbols.splice(..0, self.terminals.gap(gap, &mut self.rules));
            }
            if rules.is_optional(slot) {
                let head = self.rules.declare("");
                *self.rules.bodies_mut(head) = vec![symbols, Vec::new()];
                symbols = vec![Symbol::Nonterminal(head)];
            }
            body.extend(symbols);
        }
        body
    }
}
