//! Derivation trees, stored flat so that one 10,000 levels deep needs no recursion.

use super::{Body, Nonterminal, Rules};

/// One use of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The nonterminal that is rewritten.
    pub head: Nonterminal,
    /// The index of the body among the head's alternatives.
    pub alternative: usize,
}

/// A derivation tree in preorder: each step is followed by one subtree for each nonterminal
/// of its body.
///
/// Under `S -> 'a' S 'b' | 'c'`, the string `acb` is the steps `(S, 0)`, `(S, 1)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Derivation(pub Vec<Step>);

impl Step {
    /// The body of the rule that is used.
    pub fn body<B: Body>(self, rules: &Rules<B>) -> &B {
        &rules.bodies(self.head)[self.alternative]
    }
}

impl Derivation {
    /// Each step with its depth in the tree; the root's is 0.
    pub fn walk<B: Body>(&self, rules: &Rules<B>) -> impl Iterator<Item = (usize, Step)> {
        let mut depths_to_come = Vec::new();
        self.0.iter().map(move |&step| {
            let depth = depths_to_come.pop().unwrap_or(0);
            depths_to_come.extend(step.body(rules).nonterminals().map(|_| depth + 1));
            (depth, step)
        })
    }
}
