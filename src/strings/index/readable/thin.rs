//! Dropping the rules that the others make needless. Each step keeps the language, so the work
//! may stop anywhere.

use std::cmp::Reverse;

use itertools::Itertools;

use super::recognizer::{Budget, Recognizer, Sign};
use crate::grammar::{Nonterminal, Rules};
use crate::model::{Control, Result};
use crate::strings::Symbol;
use crate::strings::index::text::Text;

/// The last round is the first to drop no more than one rule in this many.
const LEAST_GAIN: usize = 200;

/// Joining twins takes many sweeps and cannot be cancelled, so a larger grammar goes without.
const TWIN_RULES: usize = 20_000;

/// Thins and tidies until the grammar hardly shrinks, or the budget is spent.
pub fn thin(
    rules: &mut Rules<Vec<Symbol>>,
    text: &Text,
    mut budget: Budget,
    control: &Control,
) -> Result<()> {
    loop {
        rules.prune();
        let before = rules.len();
        let mut round = Round::new(rules, text, budget);
        round.run(control)?;
        let mut kept = round.rules.iter().map(|rule| rule.is_kept);
        for head in rules.nonterminals() {
            rules.bodies_mut(head).retain(|_| kept.next() == Some(true));
        }
        rules.inline();
        if rules.len() <= TWIN_RULES {
            rules.join_twins();
        }
        budget = round.recognizer.budget;
        if rules.len() + before / LEAST_GAIN >= before || budget.steps == 0 {
            return Ok(());
        }
    }
}

struct Rule {
    head: Sign,
    body: Vec<Sign>,
    is_kept: bool,
}

/// One look at every rule. Signs are the nonterminals, then the tokens.
struct Round {
    rules: Vec<Rule>,
    /// For each nonterminal, how many rules it has left, and the rules that use it.
    alternatives: Vec<usize>,
    users: Vec<Vec<usize>>,
    recognizer: Recognizer,
}

impl Round {
    fn new(rules: &Rules<Vec<Symbol>>, text: &Text, budget: Budget) -> Self {
        let count = rules.nonterminals().len();
        let sign = |symbol: &Symbol| match symbol {
            Symbol::Nonterminal(nonterminal) => Some(nonterminal.0),
            Symbol::Terminal(spelling) => Some(count as Sign + text.token(spelling)?),
            Symbol::Class(_) => None,
        };
        let mut round = Self {
            rules: Vec::new(),
            alternatives: (rules.nonterminals().map(|head| rules.bodies(head).len())).collect(),
            users: vec![Vec::new(); count],
            recognizer: Recognizer::new(count + text.debuts().len(), budget),
        };
        for (number, (Nonterminal(head), body)) in rules.iter().enumerate() {
            let body = body.iter().filter_map(sign).collect_vec();
            for &used in body.iter().filter(|&&used| (used as usize) < count) {
                let users = &mut round.users[used as usize];
                users.extend((users.last() != Some(&number)).then_some(number));
            }
            round.recognizer.add(head, &body);
            let is_kept = true;
            round.rules.push(Rule {
                head,
                body,
                is_kept,
            });
        }
        round
    }

    fn run(&mut self, control: &Control) -> Result<()> {
        control.begin("thinning rules", self.rules.len());
        let mut order = Vec::from_iter((0..self.rules.len()).rev());
        order.sort_by_key(|&number| Reverse(self.rules[number].body.len()));
        for (done, number) in order.into_iter().enumerate() {
            control.reach(done)?;
            let head = self.rules[number].head;
            if self.alternatives[head as usize] == 1 || self.recognizer.budget.steps == 0 {
                continue;
            }
            self.recognizer.remove(head, &self.rules[number].body);
            self.rules[number].is_kept = false;
            if self.is_needless(number) {
                self.alternatives[head as usize] -= 1;
            } else {
                self.recognizer.add(head, &self.rules[number].body);
                self.rules[number].is_kept = true;
            }
        }
        Ok(())
    }

    /// With a rule taken out: whether the others derive it, or derive each use that it had.
    fn is_needless(&mut self, number: usize) -> bool {
        let Rule { head, body, .. } = &self.rules[number];
        if self.recognizer.derives(&[*head], body) {
            return true;
        }
        let users = self.users[*head as usize]
            .iter()
            .map(|&user| &self.rules[user]);
        *head != Nonterminal::START.0
            && users.filter(|user| user.is_kept).all(|user| {
                user.body.iter().positions(|sign| sign == head).all(|at| {
                    let expanded = [&user.body[..at], body, &user.body[at + 1..]].concat();
                    self.recognizer.derives(&[user.head], &expanded)
                })
            })
    }
}
