//! Taking a few texts out of a language, and nothing else.
//!
//! The texts form a trie. Any other sentence either stops at a node that is not the end of a text,
//! or follows the trie to some node and there takes a token that the trie does not have.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::terminals::one_of;
use crate::grammar::{Nonterminal, Rules};
use crate::learn::guided_strings::alphabet::class_of;
use crate::model::{Control, Result};
use crate::strings::{StringGrammar, Symbol, Tokens};

type Symbols = Vec<Symbol>;
/// An index into the trie; the root is 0.
type Node = usize;

#[derive(Default)]
struct TrieNode<'a> {
    path: Vec<&'a str>,
    children: BTreeMap<&'a str, Node>,
    is_end: bool,
}

struct Subtraction<'a> {
    old: &'a Rules<Symbols>,
    tokens: Tokens,
    trie: Vec<TrieNode<'a>>,
    /// The nodes that a nonterminal's strings lead to from a node.
    stays: IndexMap<(Nonterminal, Node), BTreeSet<Node>>,
}

/// Removes these texts from the language of a grammar whose start is used in no body.
pub fn subtract(grammar: &mut StringGrammar, texts: &[&str], control: &Control) -> Result<()> {
    let old = grammar.rules.clone();
    let mut subtraction = Subtraction {
        old: &old,
        tokens: grammar.tokens,
        trie: trie(texts, grammar.tokens),
        stays: IndexMap::from([((Nonterminal::START, 0), BTreeSet::new())]),
    };
    while subtraction.extend_stays(control)? {}
    subtraction.rewrite(&mut grammar.rules, control)
}

fn trie<'a>(texts: &[&'a str], tokens: Tokens) -> Vec<TrieNode<'a>> {
    let mut trie = vec![TrieNode::default()];
    for text in texts {
        let mut node = 0;
        for token in tokens.split(text) {
            let (parent, new) = (node, trie.len());
            node = *trie[parent].children.entry(token).or_insert(new);
            if node == new {
                let path = [&trie[parent].path[..], &[token]].concat();
                trie.push(TrieNode {
                    path,
                    ..TrieNode::default()
                });
            }
        }
        trie[node].is_end = true;
    }
    trie
}

impl Subtraction<'_> {
    /// One round of the search for `stays`. Returns whether it found anything.
    fn extend_stays(&mut self, control: &Control) -> Result<bool> {
        let (mut changed, mut next) = (false, 0);
        while let Some((&(head, from), _)) = self.stays.get_index(next) {
            control.check()?;
            for body in self.old.bodies(head) {
                let reached =
                    (body.iter()).fold(vec![from], |nodes, symbol| self.follow(&nodes, symbol));
                for node in reached {
                    changed |= self.stays[next].insert(node);
                }
            }
            next += 1;
        }
        Ok(changed)
    }

    /// The nodes that a symbol leads to from some nodes.
    fn follow(&mut self, nodes: &[Node], symbol: &Symbol) -> Vec<Node> {
        let mut reached = Vec::new();
        for &node in nodes {
            match symbol {
                Symbol::Nonterminal(used) => {
                    reached.extend(&*self.stays.entry((*used, node)).or_default())
                }
                Symbol::Terminal(text) => {
                    let step = |at: Node, token| self.trie[at].children.get(token).copied();
                    reached.extend(self.tokens.split(text).try_fold(node, step));
                }
                Symbol::Class(class) => {
                    let children = self.trie[node].children.iter();
                    let matching =
                        children.filter(|(token, _)| token.starts_with(|c| class.contains(c)));
                    reached.extend(matching.map(|(_, &child)| child));
                }
            }
        }
        reached.into_iter().sorted_unstable().dedup().collect()
    }

    fn rewrite(&mut self, rules: &mut Rules<Symbols>, control: &Control) -> Result<()> {
        // For each pair in `stays`, a nonterminal for those of its strings that leave the trie.
        let leaving = self
            .stays
            .keys()
            .map(|_| rules.declare("Except"))
            .collect_vec();
        for ((head, from), &new) in self.stays.keys().copied().zip(&leaving).collect_vec() {
            control.check()?;
            for body in self.old.bodies(head) {
                let mut nodes = vec![from];
                for (at, symbol) in body.iter().enumerate() {
                    for &node in &nodes {
                        if let Some(exit) = self.exit(node, symbol, &leaving) {
                            rules.add(
                                new,
                                [&self.path(from, node), &[exit][..], &body[at + 1..]].concat(),
                            );
                        }
                    }
                    nodes = self.follow(&nodes, symbol);
                }
            }
        }
        let stops = self.stays[0]
            .iter()
            .filter(|&&node| !self.trie[node].is_end);
        let prefix = rules.declare("Prefix");
        *rules.bodies_mut(prefix) = stops.map(|&node| self.path(0, node)).collect();
        let choices = [leaving[0], prefix].map(|head| vec![Symbol::Nonterminal(head)]);
        *rules.bodies_mut(Nonterminal::START) = choices.to_vec();
        Ok(())
    }

    /// The strings of a symbol that leave the trie from a node.
    fn exit(&mut self, node: Node, symbol: &Symbol, leaving: &[Nonterminal]) -> Option<Symbol> {
        match symbol {
            Symbol::Nonterminal(used) => {
                let index = self.stays.get_index_of(&(*used, node))?;
                Some(Symbol::Nonterminal(leaving[index]))
            }
            Symbol::Terminal(_) => self
                .follow(&[node], symbol)
                .is_empty()
                .then(|| symbol.clone()),
            Symbol::Class(class) => {
                let taken = self.trie[node]
                    .children
                    .keys()
                    .flat_map(|token| token.chars());
                let others = class.intersection(&class_of(taken).complement());
                (!others.is_empty()).then(|| one_of(&others))
            }
        }
    }

    fn path(&self, from: Node, to: Node) -> Symbols {
        let tokens = self.trie[to].path[self.trie[from].path.len()..].iter();
        tokens
            .map(|&token| Symbol::Terminal(token.into()))
            .collect()
    }
}
