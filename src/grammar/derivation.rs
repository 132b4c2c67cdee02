//! Derivation trees, stored flat so that one 10,000 levels deep needs no recursion.

use super::Nonterminal;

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
