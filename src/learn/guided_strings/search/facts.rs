//! What is known about sentences, and what the members suggest about others.

use std::cell::OnceCell;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::learn::guided_strings::rules::{Part, Sentence};

/// The longest runs of tokens by which membership is guessed.
const LONGEST_RUN: usize = 4;
/// Runs are trusted once at most one sample in this many has a run that no other has.
const RARITY: usize = 20;
/// The order of tokens is not looked at in samples that have more pairs of tokens than this.
const MOST_ORDERS: usize = 2_000_000;

/// A pair of tokens is suspect once it alone can explain this many noes.
const SUSPECT: usize = 3;

/// Two tokens side by side.
pub type Pair = (Part, Part);

/// The neighbouring tokens of a sentence, its edges included.
pub fn pairs(sentence: &[Part]) -> impl Iterator<Item = Pair> {
    let edge = std::iter::once(Part::NOTHING);
    let tokens = sentence.iter().copied();
    edge.clone().chain(tokens).chain(edge).tuple_windows()
}

/// Members and non-members. The first word on a sentence stands, and samples speak first.
#[derive(Debug)]
pub struct Facts {
    /// The samples, then the yeses.
    pub members: IndexSet<Sentence, FxBuildHasher>,
    /// The non-members that the rules must not derive.
    pub non_members: IndexSet<Sentence, FxBuildHasher>,
    /// Non-members that no change of rules could shut out at a fair price.
    exceptions: IndexSet<Sentence, FxBuildHasher>,
    samples: usize,
    pairs: FxHashSet<Pair>,
    /// How often a pair was the only unfamiliar one in a non-member.
    blame: FxHashMap<Pair, usize>,
    runs: OnceCell<Option<Runs>>,
}

impl Facts {
    /// What is known before any question.
    pub fn new(samples: &[Sentence], non_members: Vec<Sentence>) -> Self {
        let mut facts = Self {
            members: IndexSet::default(),
            non_members: IndexSet::default(),
            exceptions: IndexSet::default(),
            samples: 0,
            pairs: FxHashSet::default(),
            blame: FxHashMap::default(),
            runs: OnceCell::new(),
        };
        samples.iter().for_each(|s| facts.insert(s.clone(), true));
        facts.samples = facts.members.len();
        non_members.into_iter().for_each(|s| facts.insert(s, false));
        facts
    }

    /// Whether a sentence is a member, if that is known.
    pub fn get(&self, sentence: &[Part]) -> Option<bool> {
        if self.members.contains(sentence) {
            return Some(true);
        }
        (self.non_members.contains(sentence) || self.exceptions.contains(sentence)).then_some(false)
    }

    /// Whether a sentence is a sample's.
    pub fn is_sample(&self, sentence: &[Part]) -> bool {
        self.members
            .get_index_of(sentence)
            .is_some_and(|at| at < self.samples)
    }

    /// Records an answer.
    pub fn insert(&mut self, sentence: Sentence, member: bool) {
        match self.get(&sentence) {
            Some(_) => {}
            None if member => {
                self.pairs.extend(pairs(&sentence));
                self.members.insert(sentence);
            }
            None => {
                if let Ok(pair) = self.strange_pairs(&sentence).exactly_one().map_err(drop) {
                    *self.blame.entry(pair).or_default() += 1;
                }
                self.non_members.insert(sentence);
            }
        }
    }

    /// Records that some spelling of a sentence is not a member, even if another got a yes. Returns
    /// false, and does nothing, if that is known or the sentence is a sample's.
    pub fn overrule(&mut self, sentence: Sentence) -> bool {
        if self.is_sample(&sentence) || self.get(&sentence) == Some(false) {
            return false;
        }
        self.members.shift_remove(&sentence);
        self.non_members.insert(sentence)
    }

    /// Lets the rules derive a non-member. The printed grammar will leave out its text alone.
    pub fn except(&mut self, sentence: &[Part]) {
        self.exceptions
            .extend(self.non_members.shift_take(sentence));
    }

    /// Makes the exceptions binding again.
    pub fn forget_exceptions(&mut self) {
        self.non_members.extend(self.exceptions.drain(..));
    }

    /// The neighbouring tokens of a sentence that no member has.
    pub fn strange_pairs(&self, sentence: &[Part]) -> impl Iterator<Item = Pair> {
        pairs(sentence).filter(|pair| !self.has_pair(*pair))
    }

    /// Whether a sentence has neighbours that no member has and that seem to have caused noes.
    pub fn is_suspect(&self, sentence: &[Part]) -> bool {
        let is_blamed = |pair| self.blame.get(&pair).is_some_and(|&noes| noes >= SUSPECT);
        self.strange_pairs(sentence).any(is_blamed)
    }

    /// Whether some member has these tokens side by side.
    pub fn has_pair(&self, pair: Pair) -> bool {
        self.pairs.contains(&pair)
    }

    /// Whether there are enough samples for [`guess`](Self::guess) to say anything new.
    pub fn can_guess(&self) -> bool {
        self.runs().is_some()
    }

    /// What is known; or, if the samples are so many that they have shown nearly every short run
    /// of tokens, whether the sentence has only such runs.
    /// A guessed no is kept, so that the rules are mended as after a real one.
    pub fn guess(&mut self, sentence: &[Part]) -> Option<bool> {
        if let Some(known) = self.get(sentence) {
            return Some(known);
        }
        let runs = self.runs()?;
        let padded = padded(sentence, runs.length);
        let is_ordered =
            |orders: &FxHashSet<Pair>| ordered(sentence).all(|pair| orders.contains(&pair));
        let member = padded.windows(runs.length).all(|r| runs.seen.contains(r))
            && runs.orders.as_ref().is_none_or(is_ordered);
        self.non_members
            .extend((!member).then(|| sentence.to_vec()));
        Some(member)
    }

    fn runs(&self) -> Option<&Runs> {
        let samples = || self.members.iter().take(self.samples);
        let longest = || {
            let lengths = 2..=LONGEST_RUN;
            lengths.map_while(|n| Runs::saturated(samples(), n)).last()
        };
        self.runs.get_or_init(longest).as_ref()
    }
}

/// Every run of some number of tokens in the samples.
#[derive(Debug)]
struct Runs {
    length: usize,
    seen: FxHashSet<Sentence>,
    /// Which token comes anywhere before which, if the samples have shown nearly all of that too.
    orders: Option<FxHashSet<Pair>>,
}

impl Runs {
    /// Leaving one sample out estimates how often a new member would have an unseen run.
    fn saturated<'a>(samples: impl Iterator<Item = &'a Sentence>, length: usize) -> Option<Self> {
        let samples = samples.map(|s| padded(s, length)).collect_vec();
        let counts = samples.iter().flat_map(|s| s.windows(length)).counts();
        let is_odd = |sample: &&Sentence| sample.windows(length).any(|run| counts[run] == 1);
        let odd = samples.iter().filter(is_odd).count();
        ((odd + 1) * RARITY <= samples.len()).then(|| Self {
            length,
            orders: saturated_orders(&samples),
            seen: counts.keys().map(|run| run.to_vec()).collect(),
        })
    }
}

/// Each token of a sentence with each later one.
fn ordered(sentence: &[Part]) -> impl Iterator<Item = Pair> {
    let tokens = sentence
        .iter()
        .copied()
        .filter(|&token| token != Part::NOTHING);
    tokens.tuple_combinations()
}

fn saturated_orders(samples: &[Sentence]) -> Option<FxHashSet<Pair>> {
    let work: usize = samples.iter().map(|sample| sample.len().pow(2)).sum();
    if work > MOST_ORDERS {
        return None;
    }
    let counts = samples.iter().flat_map(|s| ordered(s).unique()).counts();
    let odd = samples
        .iter()
        .filter(|s| ordered(s).any(|pair| counts[&pair] == 1));
    ((odd.count() + 1) * RARITY <= samples.len()).then(|| counts.into_keys().collect())
}

fn padded(sentence: &[Part], length: usize) -> Sentence {
    let edge = vec![Part::NOTHING; length - 1];
    [&edge, sentence, &edge].concat()
}
