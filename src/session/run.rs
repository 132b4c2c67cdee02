//! A snapshot of a session, for another thread to learn from.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::state::State;
use super::{Kind, Names, Origin, SampleList};
use crate::grammar::{Form, SubstitutionGraph};
use crate::learn::{Algorithm, Classroom, Evidence, Learner, Observer, Oracle, Order, Settings};
use crate::model::{Answers, Control, Error, Result};

/// For so many rounds, a learner that contradicts stored answers is given just the oldest. Later
/// answers then cannot change its course, and a resumed session meets the same questions.
const PATIENT_ROUNDS: usize = 8;

/// Everything that decides what is learned. It is cheap to make and to clone, and borrows nothing.
#[derive(Clone, Debug)]
pub struct Run<L: Kind> {
    pub(super) state: State<L::Sample>,
    /// Made on first use, and shared until the samples or the settings change.
    pub(super) plan: Arc<OnceLock<Plan<L::Sample>>>,
    pub(super) max_questions: usize,
}

#[derive(Debug)]
pub(super) struct Plan<S> {
    settings: Settings,
    evidence: Evidence<S>,
    order: Vec<usize>,
}

/// A finished run.
pub struct Outcome<L: Kind> {
    /// The learner, which has read every sample.
    pub learner: Box<dyn Learner<L>>,
    /// The number of questions put to the oracle in this run.
    pub questions: usize,
    /// The session's answers, then the new ones.
    pub answers: Arc<Answers<L::Sample>>,
    names: Names,
}

impl<L: Kind> Outcome<L> {
    /// The learned grammar, with the names that the user chose.
    pub fn grammar(&mut self, form: Form, control: &Control) -> Result<L> {
        let mut grammar = self.learner.grammar(form, control)?;
        match self.learner.substitution_graph() {
            Some(graph) => self.names.inherited(graph).apply(&mut grammar),
            None => self.names.apply(&mut grammar),
        }
        Ok(grammar)
    }
}

impl<L: Kind> Run<L> {
    /// The same run, with at most this many new questions.
    pub fn max_questions(self, most: Option<usize>) -> Self {
        Self {
            max_questions: most.unwrap_or(usize::MAX),
            ..self
        }
    }

    /// The settings, with defaults filled in.
    pub fn settings(&self) -> &Settings {
        &self.plan().settings
    }

    /// The learner.
    pub fn algorithm(&self) -> Algorithm {
        self.state.algorithm()
    }

    /// The samples that are not left out, in reading order, and the known non-members.
    pub fn evidence(&self) -> &Evidence<L::Sample> {
        &self.plan().evidence
    }

    /// For each sample of the evidence, its index among the session's.
    pub fn order(&self) -> &[usize] {
        &self.plan().order
    }

    /// The session's samples.
    pub fn samples(&self) -> &SampleList<L::Sample> {
        &self.state.samples
    }

    /// The known non-members.
    pub fn non_members(&self) -> impl ExactSizeIterator<Item = &(L::Sample, Origin)> {
        self.state.non_members.values()
    }

    /// The answers so far.
    pub fn answers(&self) -> &Answers<L::Sample> {
        &self.state.answers
    }

    /// The names that the user chose.
    pub fn names(&self) -> &Names {
        &self.state.names
    }

    /// The substitution graph of the evidence, with no sample read yet.
    pub fn substitution_graph(&self, control: &Control) -> Result<Box<dyn SubstitutionGraph<L>>> {
        L::substitution_graph(self.evidence().samples.clone(), self.settings(), control)
            .map_err(|error| self.placed(error))
    }

    /// The substitution graph with every sample read.
    pub fn whole_graph(&self, control: &Control) -> Result<Box<dyn SubstitutionGraph<L>>> {
        let mut graph = self.substitution_graph(control)?;
        control.begin("merging", self.order().len());
        let sought = graph.seek(self.order().len(), control);
        sought.map_err(|error| self.placed(error))?;
        Ok(graph)
    }

    /// The samples beyond the learner's limits, by their index in the session, each with the
    /// reason. [`learn`](Self::learn) fails unless they are left out.
    pub fn refusals(&self, control: &Control) -> Result<Vec<(usize, String)>> {
        let refusals = L::refusals(&self.evidence().samples, self.settings(), control)?;
        let renumbered = refusals
            .into_iter()
            .map(|(at, why)| (self.order()[at], why));
        Ok(renumbered.sorted().collect())
    }

    /// Runs the learner over all samples. Stored answers are used before the oracle is asked.
    pub fn learn(
        &self,
        oracle: Option<&mut dyn Oracle<L::Sample>>,
        observer: &mut dyn Observer<L>,
        control: &Control,
    ) -> Result<Outcome<L>> {
        if let Some((index, why)) = self.refusals(control)?.into_iter().next() {
            return Err(self.samples().origin(index).place().error(why));
        }
        let mut classroom = match oracle {
            Some(oracle) => Classroom::new(self.evidence(), oracle, control),
            None => Classroom::without_oracle(self.evidence(), control),
        }
        .knowing(
            self.state.answers.clone(),
            self.state.put_off.keys().cloned(),
        )
        .max_questions(self.max_questions)
        .watched_by(observer);
        let (samples, asks) = (self.samples(), self.algorithm().asks());
        if let Some(first) = samples.kept().next().filter(|_| asks) {
            classroom.check_oracle(samples.sample(first), samples.origin(first).place())?;
        }
        let learner = self.teach_until_agreed(&mut classroom, control);
        Ok(Outcome {
            learner: learner.map_err(|error| self.placed(error))?,
            questions: classroom.questions(),
            answers: classroom.table().clone(),
            names: self.state.names.clone(),
        })
    }

    /// Some answers were given to another learner, or before an earlier answer was changed, and
    /// this learner may never ask for them. A guided grammar must agree with them all the same.
    fn teach_until_agreed(
        &self,
        classroom: &mut Classroom<'_, L>,
        control: &Control,
    ) -> Result<Box<dyn Learner<L>>> {
        let mut round = 0;
        loop {
            let mut learner = L::learner(classroom.evidence().clone(), self.settings(), control)?;
            if self.settings().batch {
                classroom.teach_at_once(&mut *learner)?;
            } else {
                classroom.teach(&mut *learner)?;
            }
            if self.algorithm() != Algorithm::Guided {
                return Ok(learner);
            }
            let mut wrong = classroom.contradicted_by(&mut *learner)?;
            if wrong.is_empty() {
                return Ok(learner);
            }
            round += 1;
            if round <= PATIENT_ROUNDS {
                wrong.truncate(1);
            }
            classroom.insist(&wrong);
        }
    }

    /// Names the file and line of a sample that an error knows only by its index.
    fn placed(&self, error: Error) -> Error {
        match error {
            // Past the order's end are answers that the learner was given as samples.
            Error::Sample { index, cause } if index < self.order().len() => self
                .samples()
                .origin(self.order()[index])
                .place()
                .error(cause),
            other => other,
        }
    }

    fn plan(&self) -> &Plan<L::Sample> {
        self.plan.get_or_init(|| {
            let list = self.samples();
            let mut order = list.kept().collect_vec();
            let mut samples = list.select(&order);
            let mut settings = self.state.settings.clone();
            settings.learner = Some(self.algorithm());
            L::resolve(&mut settings, &samples);
            match settings.order {
                Order::File => {}
                Order::Shortest => {
                    order.sort_by_cached_key(|&index| L::size(list.sample(index), &settings));
                }
                Order::Shuffled => fastrand::Rng::with_seed(settings.seed).shuffle(&mut order),
            }
            if settings.order != Order::File {
                samples = list.select(&order);
            }
            let non_members = self.state.non_members.values();
            let non_members = non_members.map(|(sample, _)| sample.clone()).collect();
            Plan {
                settings,
                evidence: Evidence {
                    samples,
                    non_members,
                },
                order,
            }
        })
    }
}
