//! Bringing the samples of files into a session.

use rustc_hash::FxHashMap;

use super::{Batch, Change, Kind, Origin, Session};
use crate::formats::samples::{Record, SampleSet};
use crate::learn::Settings;
use crate::model::{Result, Sample, Source};

impl<L: Kind> Session<L> {
    /// Takes the files that a sitting begins with, and who will answer questions during it.
    pub fn begin(
        &mut self,
        set: Option<SampleSet<L::Sample>>,
        answerer: Option<Source>,
    ) -> Result<()> {
        if let Some(set) = &set {
            self.adopt_tokens(set)?;
        }
        // A person who resumes a session finds it as it was.
        if let Some(from) = answerer.filter(|&by| by != Source::Person || self.samples().is_empty())
        {
            self.expect_answers(from)?;
        }
        set.map_or(Ok(()), |set| self.add(set).map(drop))
    }

    /// Adds the members and non-members of some files, and returns how many members were new.
    /// What the session already holds is not repeated, so a file may be given again.
    pub fn add(&mut self, set: SampleSet<L::Sample>) -> Result<usize> {
        let before = self.samples().len();
        let adopted = self.adopt_tokens(&set);
        let (members, non_members) = batches(set);
        let marked = self.record(Change::NonMembers(non_members));
        let added = self.record(Change::Samples(self.only_new(members)));
        // Each is recorded, in memory at least, before a failure of the journal is reported.
        adopted.and(marked).and(added)?;
        Ok(self.samples().len() - before)
    }

    /// Adds a file of non-members. If its format marks some records as such, only those count.
    pub fn add_non_members(&mut self, set: SampleSet<L::Sample>) -> Result<()> {
        let (_, batch) = batches(set.into_non_members());
        self.record(Change::NonMembers(batch))
    }

    /// The format of a session's first files may say how they are split.
    fn adopt_tokens(&mut self, set: &SampleSet<L::Sample>) -> Result<()> {
        let implied = set.tokens.filter(|_| self.samples().is_empty());
        self.record(Change::Settings(Settings {
            tokens: self.settings().tokens.or(implied),
            ..self.settings().clone()
        }))
    }

    /// Drops as many copies of each sample as the session holds.
    fn only_new(&self, batch: Batch<L::Sample>) -> Batch<L::Sample> {
        if self.samples().is_empty() {
            return batch;
        }
        let mut held = FxHashMap::<_, usize>::default();
        for sample in self.samples().iter() {
            *held.entry(sample.key()).or_default() += 1;
        }
        let new = batch.iter().filter(|(sample, _)| {
            let copies = held.get_mut(&sample.key()).filter(|copies| **copies > 0);
            copies.map(|copies| *copies -= 1).is_none()
        });
        new.map(|(sample, origin)| (sample.clone(), origin.clone()))
            .collect()
    }
}

/// The members, and the non-members.
fn batches<S>(set: SampleSet<S>) -> (Batch<S>, Batch<S>) {
    let members = origins((0..set.members.len()).map(|index| set.member(index)));
    let negatives = origins((0..set.negatives.len()).map(|index| set.negative(index)));
    (
        Batch::new(set.members, members),
        Batch::new(set.negatives, negatives),
    )
}

fn origins<'a, S: 'a>(records: impl Iterator<Item = Record<'a, S>>) -> Vec<Origin> {
    // All samples of a file share one copy of its name.
    let mut file = None;
    let origins = records.map(|record| {
        let place = record.place();
        if file.as_deref() != Some(&*place.file) {
            file = Some(std::sync::Arc::from(place.file));
        }
        Origin {
            file: file.clone(),
            line: place.line,
            name: record.name.map(Box::from),
        }
    });
    origins.collect()
}
