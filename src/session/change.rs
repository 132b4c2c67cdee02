//! What can come into a session from outside.

use std::sync::Arc;

use crate::learn::Settings;
use crate::model::wording::{count, yes_or_no};
use crate::model::{Answer, Place, Sample};

/// One step in the life of a session.
#[derive(Clone, Debug)]
pub enum Change<S> {
    /// Replaces the settings.
    Settings(Settings),
    /// Adds members of the language.
    Samples(Batch<S>),
    /// Adds known non-members.
    NonMembers(Batch<S>),
    /// Takes back that this is a known non-member.
    Unmark(S),
    /// Stores an answer, in the place of any earlier one about the same sample.
    Answer(Answer<S>),
    /// Leaves a question unanswered. A person is not asked it until it is retracted.
    PutOff(S),
    /// Withdraws an answer or a put-off question, which can then be asked afresh.
    Retract(S),
    /// Learns without the samples at these indices.
    LeaveOut(Vec<usize>),
    /// Learns from them again.
    PutBack(Vec<usize>),
    /// Renames a nonterminal.
    Name {
        /// The name that the learner gave it.
        generated: String,
        /// The name that the user chose.
        chosen: String,
    },
    /// Names the session.
    Title(String),
    /// Says which lesson the session began as.
    Lesson(String),
    /// Says how many samples the user has stepped through.
    Position(usize),
}

impl<S: Sample> Change<S> {
    /// The change in a few words, to follow `Undid` or `Redid`.
    pub fn describe(&self) -> String {
        match self {
            Self::Settings(_) => "the change of settings".into(),
            Self::Samples(batch) => format!("adding {}", count(batch.len(), "sample")),
            Self::NonMembers(batch) => format!("marking {}", count(batch.len(), "non-member")),
            Self::Unmark(_) => "unmarking a non-member".into(),
            Self::Answer(answer) => format!("the answer {}", yes_or_no(answer.member)),
            Self::PutOff(_) => "putting off a question".into(),
            Self::Retract(_) => "withdrawing an answer".into(),
            Self::LeaveOut(some) => format!("leaving out {}", count(some.len(), "sample")),
            Self::PutBack(some) => format!("putting back {}", count(some.len(), "sample")),
            Self::Name { chosen, .. } => format!("the name {chosen}"),
            Self::Title(title) => format!("the title {title}"),
            Self::Lesson(_) => "opening a lesson".into(),
            Self::Position(_) => "a step".into(),
        }
    }
}

/// Where a sample came from. The default is the keyboard.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The file, unless it was typed.
    pub file: Option<Arc<str>>,
    /// Its first line there.
    pub line: Option<usize>,
    /// Its name, in a format that has names.
    pub name: Option<Box<str>>,
}

impl Origin {
    /// The place, for a message.
    pub fn place(&self) -> Place {
        Place {
            line: self.line,
            ..Place::file(self.file.as_deref().unwrap_or("typed text"))
        }
    }
}

/// Samples that came together, each with its origin. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Batch<S> {
    samples: Arc<[S]>,
    origins: Arc<Vec<Origin>>,
}

impl<S> Batch<S> {
    /// Samples with one origin each.
    pub(super) fn new(samples: Vec<S>, origins: Vec<Origin>) -> Self {
        Self {
            samples: samples.into(),
            origins: Arc::new(origins),
        }
    }

    /// Samples that come from no file.
    pub fn typed(samples: impl IntoIterator<Item = S>) -> Self {
        let samples = samples.into_iter();
        samples.map(|sample| (sample, Origin::default())).collect()
    }

    /// The samples.
    pub fn samples(&self) -> &Arc<[S]> {
        &self.samples
    }

    /// Their origins.
    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    /// Each sample with its origin.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&S, &Origin)> {
        self.samples.iter().zip(self.origins.iter())
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        Self::typed([])
    }
}

impl<S> FromIterator<(S, Origin)> for Batch<S> {
    fn from_iter<I: IntoIterator<Item = (S, Origin)>>(pairs: I) -> Self {
        let (samples, origins) = pairs.into_iter().unzip();
        Self::new(samples, origins)
    }
}
