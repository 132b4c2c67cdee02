//! What a list of changes adds up to.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Change, Names, Origin, SampleList};
use crate::learn::{Algorithm, Settings};
use crate::model::{Answers, Result, Sample};

/// The fold of a session's changes. Cheap to clone: the large parts are shared until they change.
#[derive(Clone, Debug)]
pub(super) struct State<S: Sample> {
    pub settings: Settings,
    pub samples: Arc<SampleList<S>>,
    pub non_members: Arc<IndexMap<S::Key, (S, Origin)>>,
    pub answers: Arc<Answers<S>>,
    pub put_off: IndexMap<S::Key, S>,
    pub names: Names,
    pub title: String,
    pub lesson: Option<String>,
    pub position: Option<usize>,
}

impl<S: Sample> Default for State<S> {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            samples: Arc::default(),
            non_members: Arc::default(),
            answers: Arc::default(),
            put_off: IndexMap::new(),
            names: Names::default(),
            title: String::new(),
            lesson: None,
            position: None,
        }
    }
}

impl<S: Sample> State<S> {
    /// The chosen learner, or the one that can use what is known.
    pub fn algorithm(&self) -> Algorithm {
        let informed = !self.non_members.is_empty() || !self.answers.is_empty();
        self.settings.learner.unwrap_or(if informed {
            Algorithm::Guided
        } else {
            Algorithm::Substitution
        })
    }

    /// Whether the change would do anything. Fails if it cannot be made.
    pub fn is_changed_by(&self, change: &Change<S>) -> Result<bool> {
        let left_out = |index| self.samples.left_out().contains(index);
        Ok(match change {
            Change::Settings(settings) => *settings != self.settings,
            Change::Samples(batch) => !batch.is_empty(),
            Change::NonMembers(batch) => {
                let known = |sample: &S| self.non_members.contains_key(&sample.key());
                !batch.samples().iter().all(known)
            }
            Change::Unmark(sample) => self.non_members.contains_key(&sample.key()),
            Change::Answer(new) => {
                let old = self.answers.get(&new.sample.key());
                old.is_none_or(|old| (old.member, old.by) != (new.member, new.by))
            }
            Change::PutOff(sample) => !self.put_off.contains_key(&sample.key()),
            Change::Retract(sample) => {
                let key = sample.key();
                self.answers.get(&key).is_some() || self.put_off.contains_key(&key)
            }
            Change::LeaveOut(indices) => !indices.iter().all(left_out),
            Change::PutBack(indices) => indices.iter().any(left_out),
            Change::Name { generated, chosen } => {
                self.names.check(generated, chosen)?;
                self.names.shown(generated) != chosen
            }
            Change::Title(title) => *title != self.title,
            Change::Lesson(lesson) => Some(lesson) != self.lesson.as_ref(),
            Change::Position(position) => Some(*position) != self.position,
        })
    }

    pub fn apply(&mut self, change: &Change<S>) {
        match change {
            Change::Settings(settings) => self.settings = settings.clone(),
            Change::Samples(batch) => Arc::make_mut(&mut self.samples).push(batch.clone()),
            Change::NonMembers(batch) => {
                let known = Arc::make_mut(&mut self.non_members);
                for (sample, origin) in batch.iter() {
                    let entry = known.entry(sample.key());
                    entry.or_insert_with(|| (sample.clone(), origin.clone()));
                }
            }
            Change::Unmark(sample) => {
                Arc::make_mut(&mut self.non_members).shift_remove(&sample.key());
            }
            Change::Answer(answer) => {
                if !self.put_off.is_empty() {
                    self.put_off.shift_remove(&answer.sample.key());
                }
                Arc::make_mut(&mut self.answers).insert(answer.clone());
            }
            Change::PutOff(sample) => drop(self.put_off.insert(sample.key(), sample.clone())),
            Change::Retract(sample) => {
                let key = sample.key();
                self.put_off.shift_remove(&key);
                Arc::make_mut(&mut self.answers).remove(&key);
            }
            Change::LeaveOut(indices) => Arc::make_mut(&mut self.samples).leave_out(indices),
            Change::PutBack(indices) => Arc::make_mut(&mut self.samples).put_back(indices),
            Change::Name { generated, chosen } => self.names.choose(generated, chosen),
            Change::Title(title) => self.title.clone_from(title),
            Change::Lesson(lesson) => self.lesson = Some(lesson.clone()),
            Change::Position(position) => self.position = Some(*position),
        }
    }
}
