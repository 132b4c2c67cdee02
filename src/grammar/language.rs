//! What can be done with a grammar of either kind: parse, explain and generate.

use std::fmt::{self, Debug};

use super::{Body, Derivation, Nonterminal, Rules};
use crate::model::{Control, Result, Sample};

/// A grammar of strings or of graphs.
pub trait Language: Clone + Debug + Send + Sync + 'static {
    /// What the grammar derives.
    type Sample: Sample;
    /// The right side of its rules.
    type Body: Body;
    /// Its parser, which owns its tables.
    type Parser: Parser<Self::Sample>;

    /// The rules.
    fn rules(&self) -> &Rules<Self::Body>;

    /// The rules, to edit.
    fn rules_mut(&mut self) -> &mut Rules<Self::Body>;

    /// A rule's left side in the grammar file's notation: `S`, or `P(a, b)`.
    fn head_text(&self, head: Nonterminal) -> String;

    /// A rule's right side in the grammar file's notation: `'a' S 'b'`, or `{ a -- b }`.
    fn body_text(&self, body: &Self::Body) -> String;

    /// Prepares a parser, to be used on any number of samples.
    fn parser(&self) -> Self::Parser {
        let parser = self.prepare(&Control::default());
        parser.expect("only a cancellation fails this")
    }

    /// Like [`parser`](Self::parser), with cancellation: a million rules take a while.
    fn prepare(&self, control: &Control) -> Result<Self::Parser>;

    /// Up to `count` distinct members; fewer only if the language has no more.
    fn generate(
        &self,
        count: usize,
        sampling: Sampling,
        control: &Control,
    ) -> Result<Vec<Self::Sample>>;
}

/// Decides membership in one grammar's language. Several threads may share it.
pub trait Parser<S>: Send + Sync {
    /// Whether the grammar derives the sample.
    fn accepts(&self, sample: &S, control: &Control) -> Result<bool>;

    /// The sample's `nth` derivation, counted from 0, or why it has none. An `nth` past the
    /// last derivation gives the last.
    fn analyse(&self, sample: &S, nth: usize, control: &Control) -> Result<Analysis>;
}

/// A verdict with its grounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// The grammar derives the sample.
    Derived {
        /// The derivation that was asked for.
        derivation: Derivation,
        /// How many there are.
        trees: TreeCount,
    },
    /// It does not; the text says where parsing fails.
    Rejected(String),
}

/// A number of derivations, which can pass any integer and, with a cyclic grammar, be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeCount {
    /// This many.
    Exactly(u128),
    /// More than this many.
    MoreThan(u128),
}

impl fmt::Display for TreeCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "{count}"),
            Self::MoreThan(u128::MAX) => f.write_str("more than 10^38"),
            Self::MoreThan(count) => write!(f, "more than {count}"),
        }
    }
}

/// Which members to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// All of them, in order of tokens or of edges.
    Shortest,
    /// Random ones of varied size, from this seed.
    Random(u64),
}

/// Two grammars for one learned language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Few rules, as a person would write them.
    #[default]
    Readable,
    /// Every rule as the algorithm states it.
    Raw,
}
