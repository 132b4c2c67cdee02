//! Random members of varied size.
//!
//! Choosing rules blindly gives either tiny strings or endless ones. So each member is given a
//! budget of tokens, which is shared out on the way down, and only rules that fit are chosen.

use fastrand::Rng;
use itertools::Itertools;

use super::binary::{self, Binary, LONGEST, Length, Production, Rule, sum};
use super::{Members, Token};
use crate::grammar::Lists;
use crate::model::Result;
use crate::strings::CharClass;
use crate::strings::flat::SymbolId;

/// Sampling gives up after this many repeats in a row, or this many for each member.
const REPEATS_IN_A_ROW: usize = 200;
const REPEATS_PER_MEMBER: usize = 4;

/// Budgets start from a spread that lets every rule be used, within these bounds.
const LEAST_SPREAD: Length = 24;
const MOST_SPREAD: Length = 1000;

/// A class up to this size is taken to be meant in full.
const SMALL_CLASS: usize = 100;

/// How many of the first characters beyond ASCII a large class gives now and then. From `¡` on,
/// these stop short of the accents that combine.
const RARE_CHARACTERS: usize = 400;

struct Sampler<'a> {
    grammar: &'a Binary,
    /// The length of each symbol's longest string.
    most: Vec<Length>,
    /// Each symbol's rules with their least lengths, shortest first.
    rules: Lists<(Length, Rule)>,
    /// Those of them that make the symbol's longest strings.
    growing: Lists<(Length, Rule)>,
    rng: Rng,
    /// The symbols still to be expanded, with their budgets.
    pending: Vec<(SymbolId, Length)>,
}

/// Adds random members until there are enough, or new ones have become rare.
pub fn sample(grammar: &Binary, seed: u64, members: &mut Members) -> Result<()> {
    let Some(start) = grammar.contexts.first().map(|context| context.symbol) else {
        return Ok(());
    };
    let mut sampler = Sampler::new(grammar, seed);
    let least = grammar.least[start as usize];
    let widest = f64::from(sampler.most[start as usize] - least + 1);
    let usual = f64::from(usual_spread(grammar, least));
    let mut spread = usual;
    let (mut repeats, mut in_a_row) = (0, 0);
    let mut tokens = Vec::new();
    while !members.is_full()
        && in_a_row < REPEATS_IN_A_ROW
        && repeats < REPEATS_IN_A_ROW + REPEATS_PER_MEMBER * members.found.len()
    {
        spread = spread.min(widest);
        let slack = (sampler.rng.f64() * spread) as Length;
        members.check_memory((least + slack) as usize * 8)?;
        tokens.clear();
        if !(grammar.has_empty && slack == 0 && sampler.rng.bool()) {
            sampler.derive(start, least + slack, &mut tokens);
        }
        // Short members run out first, so repeats call for longer ones.
        if members.offer(&tokens)? {
            in_a_row = 0;
            spread = usual.max(spread * 0.98);
        } else {
            in_a_row += 1;
            repeats += 1;
            spread *= 1.02;
        }
    }
    Ok(())
}

/// How much longer than the shortest member, of length `least`, a member must be to use any rule.
fn usual_spread(grammar: &Binary, least: Length) -> Length {
    let needs = grammar.contexts.iter().flat_map(|context| {
        let rules = grammar.rules[context.symbol].iter();
        rules.map(|rule| sum(context.length, rule.length(&grammar.least)))
    });
    (LEAST_SPREAD + needs.max().unwrap_or(least) - least).min(MOST_SPREAD)
}

/// The length of each symbol's longest string. A symbol that reaches a cycle has no bound.
fn longest(grammar: &Binary, rules: &[Production]) -> Vec<Length> {
    let count = grammar.least.len();
    let users = binary::users(count, rules);
    let mut missing = vec![0_usize; count];
    for &(head, rule) in rules {
        missing[head as usize] += rule.symbols().count();
    }
    let mut most = vec![LONGEST; count];
    let mut ready = missing.iter().positions(|&left| left == 0).collect_vec();
    while let Some(symbol) = ready.pop() {
        let own = grammar.rules[symbol as SymbolId].iter();
        most[symbol] = own.map(|rule| rule.length(&most)).max().unwrap_or(0);
        for &user in &users[symbol as SymbolId] {
            let head = rules[user as usize].0 as usize;
            missing[head] -= 1;
            ready.extend((missing[head] == 0).then_some(head));
        }
    }
    most
}

impl<'a> Sampler<'a> {
    fn new(grammar: &'a Binary, seed: u64) -> Self {
        let count = grammar.least.len();
        let mut rules = Vec::new();
        for head in grammar.contexts.iter().map(|context| context.symbol) {
            let first = rules.len();
            rules.extend(grammar.rules[head].iter().map(|&rule| (head, rule)));
            rules[first..].sort_by_key(|(_, rule)| rule.length(&grammar.least));
        }
        let most = longest(grammar, &rules);
        let measured = |&(head, rule): &Production| (head, (rule.length(&grammar.least), rule));
        let growing =
            (rules.iter()).filter(|(head, rule)| rule.length(&most) == most[*head as usize]);
        Self {
            grammar,
            growing: Lists::group(count, growing.map(measured).collect()),
            rules: Lists::group(count, rules.iter().map(measured).collect()),
            most,
            rng: Rng::with_seed(seed),
            pending: Vec::new(),
        }
    }

    /// Appends a string of `start` that has at most `budget` tokens, and usually about as many.
    fn derive(&mut self, start: SymbolId, budget: Length, tokens: &mut Vec<Token>) {
        self.pending.push((start, budget));
        let mut unspent = 0;
        while let Some((symbol, budget)) = self.pending.pop() {
            let budget = budget + std::mem::take(&mut unspent);
            match self.choose(symbol, budget) {
                Rule::Token(token) => {
                    tokens.push(token);
                    unspent = budget - 1;
                }
                Rule::Class(class) => {
                    tokens.extend(self.character(class));
                    unspent = budget - 1;
                }
                Rule::Unit(only) => self.pending.push((only, budget)),
                Rule::Pair(left, right) => {
                    let [l, r] = [left as usize, right as usize];
                    let highest = self.most[l].min(budget - self.grammar.least[r]);
                    let lowest = self.grammar.least[l].max(budget.saturating_sub(self.most[r]));
                    let share = self.rng.u32(lowest.min(highest)..=highest);
                    self.pending
                        .extend([(right, budget - share), (left, share)]);
                }
            }
        }
    }

    /// Any rule that fits. The further it falls short of the budget, the likelier it is to be
    /// changed for one that grows.
    fn choose(&mut self, symbol: SymbolId, budget: Length) -> Rule {
        let rules = &self.rules[symbol];
        if let [(_, only)] = rules {
            return *only;
        }
        let fitting =
            |rules: &[(Length, Rule)]| rules.partition_point(|rule| rule.0 <= budget) as u32;
        let rule = rules[self.rng.u32(..fitting(rules)) as usize].1;
        let most = rule.length(&self.most);
        if most >= budget || self.rng.u32(..budget) < most {
            return rule;
        }
        let growing = &self.growing[symbol];
        match fitting(growing) {
            0 => rule,
            count => growing[self.rng.u32(..count) as usize].1,
        }
    }

    /// A character of a class. A large class, such as `[^"]`, nearly always gives printable ASCII.
    fn character(&mut self, class: u32) -> Option<Token> {
        let parts = &self.grammar.classes[class as usize];
        let [ascii, wide, controls] = parts.each_ref().map(CharClass::len);
        let among = if ascii == 0 || ascii + wide + controls <= SMALL_CLASS {
            0..ascii + wide + controls
        } else if wide > 0 && self.rng.u32(..64) == 0 {
            ascii..ascii + wide.min(RARE_CHARACTERS)
        } else {
            0..ascii
        };
        let nth = self.rng.u32(among.start as u32..among.end as u32);
        self.grammar
            .characters(class)
            .nth(nth as usize)
            .map(Token::from)
    }
}
