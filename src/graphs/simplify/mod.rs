//! Making a learned grammar smaller without changing its language.
//! Learners state every rule that holds, and most follow from the others.

mod prover;
mod standard;

use prover::Prover;
use standard::standard;

use super::{GraphBody, GraphGrammar};
use crate::grammar::{Body, Nonterminal};
use crate::model::{Control, Error, Result};

/// Rules tested times the size of the grammar that tests them. Past this, the rest are kept.
const MOST_EFFORT: usize = 50_000_000;
/// The most rules that are each tested against all the others.
const MOST_RETESTED: usize = 300;

type Rule = (Nonterminal, GraphBody);

impl GraphGrammar {
    /// A grammar of the same language, without the rules that can be shown to follow from others,
    /// and with nonterminals inlined where that adds no rule.
    pub fn simplified(mut self, control: &Control) -> Result<Self> {
        self.drop_void_calls();
        self.drop_implied(control)?;
        loop {
            let before = self.rules.len();
            self.standardise(control)?;
            self.rules.tidy(control)?;
            if self.rules.len() <= MOST_RETESTED {
                self.drop_dispensable(control)?;
                while self.rules.unfold_one() {}
                self.rules.prune();
            }
            if self.rules.len() == before || self.rules.len() > 100 * MOST_RETESTED {
                self.standardise(control)?;
                return Ok(self);
            }
        }
    }

    /// Numbers each body's vertices canonically, so that isomorphic bodies are equal.
    fn standardise(&mut self, control: &Control) -> Result<()> {
        for head in self.rules.nonterminals() {
            for body in self.rules.bodies_mut(head) {
                control.check()?;
                *body = standard(body, self.directed);
            }
            self.rules.bodies_mut(head).sort_by_key(size);
        }
        self.rules.dedup();
        Ok(())
    }

    fn take_rules(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for head in self.rules.nonterminals() {
            rules.extend(
                self.rules
                    .bodies_mut(head)
                    .drain(..)
                    .map(|body| (head, body)),
            );
        }
        rules
    }

    fn put_rules(&mut self, rules: Vec<Rule>) {
        rules
            .into_iter()
            .for_each(|(head, body)| self.rules.add(head, body));
        self.rules.prune();
    }

    fn ranks(&self) -> Vec<usize> {
        self.rules
            .nonterminals()
            .map(|head| self.rank(head))
            .collect()
    }

    /// Takes the rules simplest first, and keeps those that the earlier ones do not derive.
    fn drop_implied(&mut self, control: &Control) -> Result<()> {
        let ranks = self.ranks();
        if ranks.len() * self.rules.len() > MOST_EFFORT {
            return Ok(());
        }
        let weights = self.least_costs(size, control)?;
        let mut rules = self.take_rules();
        rules.sort_by_cached_key(|(_, body)| {
            let lightest = body
                .nonterminals()
                .map(|callee| weights[callee.index()])
                .min();
            (lightest, body.total(size(body), &weights))
        });
        control.begin("simplifying the grammar", rules.len());
        let (mut kept, mut effort) = (Vec::new(), 0);
        let (mut prover, mut known) = (Prover::new(&kept, &ranks, self.directed, control)?, 0);
        for (done, rule) in rules.into_iter().enumerate() {
            control.reach(done)?;
            effort += ranks.len() + known;
            if effort > MOST_EFFORT || !prover.derives(rule.0, &rule.1, control)? {
                kept.push(rule);
            }
            if effort <= MOST_EFFORT && kept.len() > known + (known + ranks.len()) / 64 {
                (prover, known) = (
                    Prover::new(&kept, &ranks, self.directed, control)?,
                    kept.len(),
                );
            }
        }
        self.put_rules(kept);
        Ok(())
    }

    /// Drops each rule, largest first, that the others derive; or all of whose cases they derive,
    /// taking the rules of one call as the cases.
    fn drop_dispensable(&mut self, control: &Control) -> Result<()> {
        let ranks = self.ranks();
        let mut rules = self.take_rules();
        rules.sort_by_key(|(_, body)| (body.calls.len(), size(body)));
        for at in (0..rules.len()).rev() {
            let (head, body) = rules.remove(at);
            let prover = Prover::new(&rules, &ranks, self.directed, control)?;
            let mut follows = prover.derives(head, &body, control)?;
            for (nth, callee) in body.nonterminals().enumerate() {
                let mut cases = rules.iter().filter(|rule| rule.0 == callee);
                follows = follows
                    || cases.try_fold(true, |all, (_, case)| {
                        Ok::<_, Error>(
                            all && prover.derives(head, &body.substitute(nth, case), control)?,
                        )
                    })?;
            }
            if !follows {
                rules.insert(at, (head, body));
            }
        }
        self.put_rules(rules);
        Ok(())
    }
}

fn size(body: &GraphBody) -> usize {
    body.labels.len() + body.edges.len() + body.calls.len()
}
