//! Clark and Eyraud's Algorithms 1 and 2, over the substitution graph of either kind of sample.

use super::{Learner, Teacher, Verdict};
use crate::grammar::{Form, Language, SubstitutionGraph};
use crate::model::{Control, Error, Result};

/// A leap must pass over at least this many expected rebuilds, or it saves too little.
const WORTH_A_LEAP: usize = 8;

/// The learner that needs positive samples alone.
///
/// Nothing is ever rebuilt: the graph only grows, and samples that the grammar derives wait
/// outside it until the next one that it does not.
pub struct Substitution<L: Language> {
    graph: Box<dyn SubstitutionGraph<L>>,
    batch: bool,
    /// How many samples the current grammar was made from.
    built: usize,
}

impl<L: Language> Substitution<L> {
    /// A learner over a graph that has read no sample. [`read`](Learner::read) is one turn of
    /// Algorithm 2. [`read_all`](Learner::read_all) gives that algorithm's last grammar or, with
    /// `batch`, Algorithm 1's grammar of all samples.
    pub fn new(graph: Box<dyn SubstitutionGraph<L>>, batch: bool) -> Self {
        Self {
            graph,
            batch,
            built: 0,
        }
    }

    fn rebuild(&mut self, read: usize, control: &Control) -> Result<()> {
        self.graph.seek(read, control)?;
        self.built = read;
        Ok(())
    }

    /// Takes the graph back to the current grammar, after a leap or an interrupted rebuild.
    fn settle(&mut self, control: &Control) -> Result<()> {
        self.graph.seek(self.built, control)
    }

    fn step(&mut self, index: usize, control: &Control) -> Result<Verdict> {
        if self.graph.derives(index, control)? {
            return Ok(Verdict::Parsed);
        }
        self.rebuild(index + 1, control)?;
        Ok(Verdict::Rebuilt)
    }

    /// Algorithm 2's last grammar, from as few verdicts as will do.
    ///
    /// More samples never shrink Algorithm 1's language. So a sample that the grammar of *all*
    /// earlier ones rejects forces a rebuild whatever their verdicts were, and while rebuilds are
    /// frequent it pays to leap ahead and look for one.
    fn last_grammar(&mut self, count: usize, control: &Control) -> Result<()> {
        if let Some(index) = self.graph.last_novelty().filter(|&index| index < count) {
            self.rebuild(index + 1, control)?;
        }
        let mut next = self.built;
        // The recent distance between rebuilds, and where the last failed leap stopped looking.
        let (mut gap, mut no_leap_before) = (1, 0);
        while next < count {
            control.reach(next)?;
            let leap = next.min((count - next) / 2);
            let (from, before) = (next + leap, self.built);
            if next == self.built && next >= no_leap_before && leap >= WORTH_A_LEAP * gap {
                if self.rebuild_within(from, from + leap, control)? {
                    (gap, next) = (blend(gap, self.built - from), self.built);
                } else {
                    no_leap_before = from + leap;
                }
            } else {
                if self.step(next, control)? == Verdict::Rebuilt {
                    gap = blend(gap, self.built - before);
                }
                next += 1;
            }
        }
        Ok(())
    }

    /// Rebuilds at the first sample in `from..to` that the grammar of all earlier ones rejects.
    /// If there is none, leaves the grammar as it was and returns false.
    fn rebuild_within(&mut self, from: usize, to: usize, control: &Control) -> Result<bool> {
        for index in from..to {
            match self.graph.seek(index, control) {
                // Algorithm 2 may never need a graph this large.
                Err(Error::Limit(_) | Error::Sample { .. }) => break,
                outcome => outcome?,
            }
            if self.step(index, control)? == Verdict::Rebuilt {
                return Ok(true);
            }
        }
        self.settle(control)?;
        Ok(false)
    }
}

/// The expected distance to the next rebuild. It rises at once and falls slowly, because rebuilds
/// thin out as the samples converge.
fn blend(expected: usize, latest: usize) -> usize {
    latest.max(expected.midpoint(latest))
}

impl<L: Language> Learner<L> for Substitution<L> {
    fn read(&mut self, index: usize, teacher: &mut dyn Teacher<L>) -> Result<Verdict> {
        self.settle(teacher.control())?;
        self.step(index, teacher.control())
    }

    fn read_all(&mut self, count: usize, teacher: &mut dyn Teacher<L>) -> Result<()> {
        let control = teacher.control();
        control.begin("learning", count);
        match self.batch {
            true => self.rebuild(count, control),
            false => self.last_grammar(count, control),
        }
    }

    fn finish(&mut self, _: &mut dyn Teacher<L>) -> Result<()> {
        Ok(())
    }

    fn grammar(&mut self, form: Form, control: &Control) -> Result<L> {
        self.settle(control)?;
        self.graph.grammar(form, control)
    }

    fn substitution_graph(&self) -> Option<&dyn SubstitutionGraph<L>> {
        Some(self.graph.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::{Classroom, Evidence};
    use crate::strings::index::SubstringIndex;
    use crate::strings::index::tests::plain::{Plain, random_samples};
    use crate::strings::{StringGrammar, Tokens};

    /// The learner's verdicts, or none if it reads all at once, and how many samples it used.
    fn learn(samples: &[String], every_verdict: bool, batch: bool) -> (Vec<Verdict>, usize) {
        let evidence = Evidence {
            samples: samples.into(),
            non_members: [].into(),
        };
        let index = SubstringIndex::new(evidence.samples.clone(), Tokens::Chars).unwrap();
        let mut learner = Substitution::<StringGrammar>::new(Box::new(index), batch);
        let (mut oracle, control) = (|_: &String| false, Control::default());
        let mut teacher = Classroom::new(&evidence, &mut oracle, &control);
        let mut verdicts = Vec::new();
        if every_verdict {
            verdicts.extend((0..samples.len()).map(|n| learner.read(n, &mut teacher).unwrap()));
        } else {
            learner.read_all(samples.len(), &mut teacher).unwrap();
        }
        (verdicts, learner.built)
    }

    #[test]
    fn verdicts_equal_those_of_the_plain_algorithm() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let samples = random_samples(&mut rng, 16);
            let (mut grammar, mut expected) = (Plain::default(), Vec::new());
            for (index, sample) in samples.iter().enumerate() {
                if grammar.accepts(sample) {
                    expected.push(Verdict::Parsed);
                } else {
                    grammar = Plain::new(&samples[..=index]);
                    expected.push(Verdict::Rebuilt);
                }
            }
            assert_eq!(learn(&samples, true, false).0, expected, "{samples:?}");
        }
    }

    #[test]
    fn skipping_verdicts_ends_at_the_same_rebuild() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let samples = random_samples(&mut rng, 400);
            assert_eq!(
                learn(&samples, false, false).1,
                learn(&samples, true, false).1
            );
            assert_eq!(learn(&samples, false, true).1, samples.len());
        }
    }
}
