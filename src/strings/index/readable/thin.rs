//! Dropping the rules that the others make needless. Each step keeps the language, so the work
//! may stop anywhere.

use itertools::Itertools;

use super::recognizer::{Budget, Recognizer};
use super::signs::{Coded, Element, Sign, Signs};
use crate::grammar::{Body, Lists, Nonterminal, Rules};
use crate::model::{Control, Result};

/// The last round is the first to drop no more than one rule in this many.
const LEAST_GAIN: usize = 200;
/// With more rules than this a round takes seconds, and must drop an eighth of them.
const MANY_RULES: usize = 50_000;

/// A larger grammar keeps its twins: finding them takes several times its memory.
const TWIN_RULES: usize = 20_000;

/// Thins and tidies until the grammar hardly shrinks, or the budget would not last another round.
/// The tokens are numbered below `tokens`.
pub fn thin(
    rules: &mut Rules<Coded>,
    tokens: usize,
    mut budget: Budget,
    control: &Control,
) -> Result<()> {
    rules.prune();
    loop {
        let before = rules.len();
        let (kept, left) = Round::new(rules, tokens, budget, control)?.run(control)?;
        let mut kept = kept.into_iter();
        for head in rules.nonterminals() {
            rules.bodies_mut(head).retain(|_| kept.next() == Some(true));
        }
        rules.inline(control)?;
        if rules.len() <= TWIN_RULES {
            rules.join_twins_under(control)?;
        }
        let can_go_on = left.steps > (budget.steps - left.steps) / 2;
        budget = left;
        let least_gain = before / if before > MANY_RULES { 8 } else { LEAST_GAIN };
        if rules.len() + least_gain >= before || !can_go_on {
            return Ok(());
        }
    }
}

/// One look at every rule. Signs are the nonterminals, then the tokens.
struct Round<'a> {
    grammar: &'a Rules<Coded>,
    /// Each rule's head, and its place among the head's alternatives.
    rules: Vec<(Nonterminal, u32)>,
    is_kept: Vec<bool>,
    /// For each nonterminal, how many rules it has left, and the rules that use it.
    alternatives: Vec<u32>,
    users: Lists<u32>,
    recognizer: Recognizer,
}

impl<'a> Round<'a> {
    fn new(
        grammar: &'a Rules<Coded>,
        tokens: usize,
        budget: Budget,
        control: &Control,
    ) -> Result<Self> {
        let heads = grammar.nonterminals();
        let count = |head| grammar.bodies(head).len() as u32;
        let places = |head| (0..count(head)).map(move |place| (head, place));
        let uses = || {
            let numbered = (0..).zip(grammar.iter());
            numbered.flat_map(|(rule, (_, body))| body.nonterminals().map(move |n| (n.0, rule)))
        };
        let mut round = Self {
            grammar,
            rules: heads.clone().flat_map(places).collect(),
            is_kept: vec![true; grammar.len()],
            alternatives: heads.clone().map(count).collect(),
            users: Lists::gather(heads.len(), uses),
            recognizer: Recognizer::new(heads.len() + tokens, budget),
        };
        for number in 0..round.rules.len() {
            control.check()?;
            let (head, body) = round.rule(number);
            round.recognizer.add(head, &body);
        }
        Ok(round)
    }

    fn body(&self, number: usize) -> &'a Coded {
        let (head, place) = self.rules[number];
        &self.grammar.bodies(head)[place as usize]
    }

    fn rule(&self, number: usize) -> (Sign, Signs) {
        let signs = self.body(number).elements().map(|element| match element {
            Element::Nonterminal(nonterminal) => nonterminal.0,
            Element::Token(token) => self.alternatives.len() as Sign + token,
        });
        (self.rules[number].0.0, signs.collect())
    }

    /// Whether each rule is kept, and what is left of the budget.
    fn run(mut self, control: &Control) -> Result<(Vec<bool>, Budget)> {
        control.begin("thinning rules", self.rules.len());
        let sizes = || self.grammar.iter().map(|(_, body)| body.size() as u32);
        let longest = sizes().max().unwrap_or(0) as usize;
        let by_size = Lists::gather(longest + 1, || sizes().zip(0_u32..)).into_items();
        for (done, number) in by_size.into_iter().rev().map(|n| n as usize).enumerate() {
            control.reach(done)?;
            let is_only = self.alternatives[self.rules[number].0.index()] == 1;
            if is_only || self.recognizer.budget.steps == 0 {
                continue;
            }
            let (head, body) = self.rule(number);
            let Some(state) = self.recognizer.remove(head, &body) else {
                continue;
            };
            self.is_kept[number] = false;
            if self.is_needless(head, &body) {
                self.alternatives[head as usize] -= 1;
            } else {
                self.recognizer.restore(head, state);
                self.is_kept[number] = true;
            }
        }
        Ok((self.is_kept, self.recognizer.budget))
    }

    /// With a rule taken out: whether the others derive it, or derive each use that it had.
    fn is_needless(&mut self, head: Sign, body: &[Sign]) -> bool {
        if self.recognizer.derives(&[head], body) {
            return true;
        }
        if head == Nonterminal::START.0 {
            return false;
        }
        let users = self.users[head].iter().dedup().map(|&user| user as usize);
        for user in users.filter(|&user| self.is_kept[user]) {
            let (outer, signs) = self.rule(user);
            for at in signs.iter().positions(|&sign| sign == head) {
                let expanded = [&signs[..at], body, &signs[at + 1..]].concat();
                if !self.recognizer.derives(&[outer], &expanded) {
                    return false;
                }
            }
        }
        true
    }
}
