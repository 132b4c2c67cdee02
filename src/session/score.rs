//! How good a grammar is: precision, recall, and the shortest samples that it gets wrong.

use itertools::Itertools;
use rayon::prelude::*;

use super::Kind;
use crate::grammar::{Parser, Sampling};
use crate::learn::{Oracle, Question, Settings};
use crate::model::{Answer, Answers, Control, Result, Sample};
use crate::oracle::GrammarOracle;

/// The usual number of samples to generate.
pub const SCORE_COUNT: usize = 200;

/// So many of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// Those that were right.
    pub hits: usize,
    /// All that were tried.
    pub total: usize,
}

impl Share {
    /// From 0 to 1, or `None` if nothing was tried.
    pub fn ratio(self) -> Option<f64> {
        (self.total > 0).then(|| self.hits as f64 / self.total as f64)
    }

    fn of(verdicts: &[bool], right: bool) -> Self {
        Self {
            hits: verdicts.iter().filter(|&&verdict| verdict == right).count(),
            total: verdicts.len(),
        }
    }
}

/// The figures of one grammar.
#[derive(Clone, Debug)]
pub struct Score<S> {
    /// The members among what it derives.
    pub precision: Share,
    /// Whether precision is that of generated samples, and not of the test samples.
    pub generated: bool,
    /// The members that it derives.
    pub recall: Share,
    /// The non-members that it rejects.
    pub rejected: Share,
    /// Members that it rejects, shortest first.
    pub missed: Vec<S>,
    /// Non-members that it derives, shortest first.
    pub extra: Vec<S>,
}

impl<S> Score<S> {
    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> Option<f64> {
        let (precision, recall) = (self.precision.ratio()?, self.recall.ratio()?);
        Some(2.0 * precision * recall / (precision + recall).max(f64::MIN_POSITIVE))
    }
}

/// What is known of the true language. It can score one grammar after another, and asks its
/// oracle nothing twice.
pub struct Scorer<L: Kind> {
    members: Vec<L::Sample>,
    non_members: Vec<L::Sample>,
    /// A reference's shortest members. They find short differences, but would bias the figures.
    shortest: Vec<L::Sample>,
    oracle: Option<Box<dyn Oracle<L::Sample> + Send>>,
    answers: Answers<L::Sample>,
    count: usize,
    seed: u64,
}

impl<L: Kind> Scorer<L> {
    /// Knows nothing yet. Grammars will be asked for `count` random members from this seed.
    pub fn new(count: usize, seed: u64) -> Self {
        Self {
            members: Vec::new(),
            non_members: Vec::new(),
            shortest: Vec::new(),
            oracle: None,
            answers: Answers::default(),
            count,
            seed,
        }
    }

    /// Adds held-out samples.
    pub fn add(
        &mut self,
        members: impl IntoIterator<Item = L::Sample>,
        non_members: impl IntoIterator<Item = L::Sample>,
    ) {
        self.members.extend(members);
        self.non_members.extend(non_members);
    }

    /// Has an oracle judge what grammars generate.
    pub fn judge_by(&mut self, oracle: Box<dyn Oracle<L::Sample> + Send>) {
        self.oracle = Some(oracle);
    }

    /// Takes a grammar as the truth. It supplies the members, unless some were added before.
    pub fn compare_with(&mut self, reference: &L, control: &Control) -> Result<()> {
        if self.members.is_empty() {
            self.members = reference.generate(self.count, Sampling::Random(self.seed), control)?;
        }
        self.shortest = reference.generate(self.count, Sampling::Shortest, control)?;
        self.judge_by(Box::new(GrammarOracle::new(reference)));
        Ok(())
    }

    /// Scores a grammar.
    pub fn score(&mut self, grammar: &L, control: &Control) -> Result<Score<L::Sample>> {
        let parser = grammar.prepare(control)?;
        let derives = |samples: &[L::Sample]| -> Result<Vec<bool>> {
            let accepts = |sample| parser.accepts(sample, control);
            samples.par_iter().map(accepts).collect()
        };
        control.begin("scoring", 0);
        let (members, non_members) = (derives(&self.members)?, derives(&self.non_members)?);
        let mut missed = those(&self.members, &members, false);
        missed.extend(those(&self.shortest, &derives(&self.shortest)?, false));
        let mut extra = those(&self.non_members, &non_members, true);
        let (recall, rejected) = (Share::of(&members, true), Share::of(&non_members, false));
        let mut precision = Share::default();
        if self.oracle.is_some() {
            for sampling in [Sampling::Shortest, Sampling::Random(self.seed)] {
                let made = grammar.generate(self.count, sampling, control)?;
                let verdicts = self.judge(&made, control)?;
                extra.extend(those(&made, &verdicts, false));
                precision = Share::of(&verdicts, true);
            }
        } else if recall.total > 0 && rejected.total > 0 {
            precision.hits = recall.hits;
            precision.total = recall.hits + extra.len();
        }
        Ok(Score {
            precision,
            generated: self.oracle.is_some(),
            recall,
            rejected,
            missed: shortest_first::<L>(missed),
            extra: shortest_first::<L>(extra),
        })
    }

    fn judge(&mut self, samples: &[L::Sample], control: &Control) -> Result<Vec<bool>> {
        let answers = &mut self.answers;
        let open = (samples.iter()).filter(|sample| answers.get(&sample.key()).is_none());
        let questions = open.cloned().map(Question::plain).collect_vec();
        control.begin("asking the oracle", questions.len());
        if let Some(oracle) = &mut self.oracle {
            let questions = questions.iter().collect_vec();
            oracle.ask_all(&questions, control, &mut |at, member, by| {
                let sample = questions[at].sample.clone();
                let member = member == Some(true);
                answers.insert(Answer { sample, member, by });
                control.reach(at)
            })?;
        }
        let member = |sample: &L::Sample| answers.get(&sample.key()).is_some_and(|a| a.member);
        Ok(samples.iter().map(member).collect())
    }
}

/// The samples that have this verdict.
fn those<S: Clone>(samples: &[S], verdicts: &[bool], wanted: bool) -> Vec<S> {
    let judged = samples.iter().zip(verdicts);
    let chosen = judged.filter(|(_, verdict)| **verdict == wanted);
    chosen.map(|(sample, _)| sample.clone()).collect()
}

fn shortest_first<L: Kind>(samples: Vec<L::Sample>) -> Vec<L::Sample> {
    let distinct = samples.into_iter().unique_by(Sample::key);
    let size = |sample: &L::Sample| L::size(sample, &Settings::default());
    distinct.sorted_by_cached_key(size).collect()
}
