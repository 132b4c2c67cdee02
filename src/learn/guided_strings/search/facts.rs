//! What is known about sentences.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::learn::guided_strings::alphabet::{Sentence, Symbol};

/// Two symbols side by side, with nothing for an end of the sentence.
pub type Pair = (Option<Symbol>, Option<Symbol>);

fn pairs(sentence: &[Symbol]) -> impl Iterator<Item = Pair> {
    let symbols = sentence.iter().copied().map(Some);
    [None]
        .into_iter()
        .chain(symbols)
        .chain([None])
        .tuple_windows()
}

/// Members and non-members. The first word on a sentence stands.
#[derive(Debug, Default)]
pub struct Facts {
    answers: BTreeMap<Sentence, bool>,
    /// The neighbours in members.
    pairs: FxHashSet<Pair>,
    /// How often a pair was the only unfamiliar one in a non-member.
    blame: FxHashMap<Pair, usize>,
}

impl Facts {
    /// Whether a sentence is a member, if that is known.
    pub fn get(&self, sentence: &[Symbol]) -> Option<bool> {
        self.answers.get(sentence).copied()
    }

    /// Records an answer.
    pub fn insert(&mut self, sentence: &[Symbol], is_member: bool) {
        if self.answers.contains_key(sentence) {
            return;
        }
        if is_member {
            self.pairs.extend(pairs(sentence));
        } else {
            let strange = pairs(sentence).filter(|pair| !self.pairs.contains(pair));
            if let Ok(pair) = strange.exactly_one() {
                *self.blame.entry(pair).or_default() += 1;
            }
        }
        self.answers.insert(sentence.to_vec(), is_member);
    }

    /// What is known not to fit between two rows of symbols.
    pub fn misfits(&self, before: Sentence, after: &[Symbol]) -> Vec<Sentence> {
        let from = self.answers.range(before.clone()..);
        let alike = from.map_while(|(s, member)| Some((s.strip_prefix(&before[..])?, member)));
        let noes = alike.filter_map(|(rest, member)| rest.strip_suffix(after).filter(|_| !member));
        noes.filter(|middle| is_balanced(middle))
            .map(<[_]>::to_vec)
            .collect()
    }

    /// Nothing if some member has a pair; else how many noes it alone can explain.
    pub fn strangeness(&self, pair: Pair) -> Option<usize> {
        (!self.pairs.contains(&pair)).then(|| self.blame.get(&pair).copied().unwrap_or(0))
    }
}

fn is_balanced(symbols: &[Symbol]) -> bool {
    let step = |depth: usize, symbol: &Symbol| match symbol {
        Symbol::Token(_) => Some(depth),
        Symbol::Open(_) => Some(depth + 1),
        Symbol::Close(_) => depth.checked_sub(1),
    };
    symbols.iter().try_fold(0, step) == Some(0)
}
