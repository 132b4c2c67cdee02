//! The choices that decide what is learned.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::strings::Tokens;

/// How to learn. A setting left at `None` takes the default that suits the samples.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The learner.
    pub learner: Option<Algorithm>,
    /// Strings: how they are split. The guided learner finds the tokens itself by default.
    pub tokens: Option<Tokens>,
    /// Algorithm 1 on all samples, in place of the Algorithm 2 loop.
    pub batch: bool,
    /// Graphs: the most ports a fragment has.
    pub rank: Option<usize>,
    /// Graphs: the most edges at a vertex.
    pub degree: Option<usize>,
    /// The order in which samples are read.
    pub order: Order,
    /// The seed of a shuffled order.
    pub seed: u64,
}

/// The learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// Positive samples alone: Clark and Eyraud's Algorithms 1 and 2.
    Substitution,
    /// Few questions.
    Guided,
    /// Every question of the graph paper.
    Exhaustive,
}

impl Algorithm {
    /// Whether it asks questions.
    pub fn asks(self) -> bool {
        self != Self::Substitution
    }
}

/// The order in which samples are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// As they were given.
    #[default]
    File,
    /// Fewest tokens or edges first.
    Shortest,
    /// At random.
    Shuffled,
}
