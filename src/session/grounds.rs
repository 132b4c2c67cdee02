//! The samples and answers behind a rule.

use itertools::Itertools;

use super::{Kind, Run};
use crate::grammar::{Analysis, Body, Nonterminal, Parser, Step};
use crate::model::{Answer, Control, Result};

/// The search ends at this many samples.
const MOST_SAMPLES: usize = 100;
/// How many wider forms of a rule are tried against the noes.
const MOST_VARIANTS: usize = 64;

/// Why a grammar has a rule, and why the rule is no wider.
#[derive(Clone, Debug)]
pub struct Grounds<S> {
    /// The first samples whose derivations use it, by their index in the session.
    pub samples: Vec<usize>,
    /// The yeses whose derivations use it, and the noes that the grammar would derive if the rule
    /// also held with another nonterminal in one place. Oldest first.
    pub answers: Vec<Answer<S>>,
}

impl<L: Kind> Run<L> {
    /// The samples and answers behind one rule of a grammar.
    pub fn behind(&self, grammar: &L, rule: Step, control: &Control) -> Result<Grounds<L::Sample>> {
        let parser = grammar.prepare(control)?;
        let uses = |sample: &L::Sample| -> Result<bool> {
            Ok(match parser.analyse(sample, 0, control)? {
                Analysis::Derived { derivation, .. } => derivation.0.contains(&rule),
                Analysis::Rejected(_) => false,
            })
        };
        let mut samples = Vec::new();
        control.begin("parsing samples", self.samples().len());
        for index in self.samples().kept() {
            control.reach(index)?;
            if samples.len() == MOST_SAMPLES {
                break;
            }
            if uses(self.samples().sample(index))? {
                samples.push(index);
            }
        }
        let has_noes = self.answers().iter().any(|answer| !answer.member);
        let variants = widenings(grammar, rule).take(if has_noes { MOST_VARIANTS } else { 0 });
        let wider: Vec<_> = variants.map(|wider| wider.prepare(control)).try_collect()?;
        let narrows = |no: &L::Sample| -> Result<bool> {
            let verdicts = wider.iter().map(|parser| parser.accepts(no, control));
            Ok(verdicts.process_results(|mut all| all.contains(&true))?
                && !parser.accepts(no, control)?)
        };
        let mut answers = Vec::new();
        for answer in self.answers().iter() {
            control.check()?;
            let bears = if answer.member {
                uses(&answer.sample)?
            } else {
                narrows(&answer.sample)?
            };
            answers.extend(bears.then(|| answer.clone()));
        }
        Ok(Grounds { samples, answers })
    }
}

/// The grammar with a copy of the rule in which one nonterminal, or the head, is another.
fn widenings<L: Kind>(grammar: &L, rule: Step) -> impl Iterator<Item = L> {
    let rules = grammar.rules();
    let body = rule.body(rules);
    let rank = |head: Nonterminal| rules.bodies(head).first().map(L::rank);
    let peers = move |of: Nonterminal| {
        let others = rules.nonterminals().filter(move |&other| other != of);
        others.filter(move |&other| rank(other) == rank(of))
    };
    let moved = peers(rule.head).map(|head| (head, body.clone()));
    let changed = body.nonterminals().unique().flat_map(move |old| {
        peers(old).map(move |new| {
            let mut body = body.clone();
            body.renumber(|used| if used == old { new } else { used });
            (rule.head, body)
        })
    });
    moved.interleave(changed).map(|(head, body)| {
        let mut wider = grammar.clone();
        wider.rules_mut().add(head, body);
        wider
    })
}
