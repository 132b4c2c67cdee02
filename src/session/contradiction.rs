//! Two things in a session that cannot both be true.

use indexmap::IndexMap;

use super::{Change, Kind, Origin, Run};
use crate::learn::{Oracle, Question};
use crate::model::wording::yes_or_no;
use crate::model::{Answer, Control, Result, Sample, Source};

/// One reason to take something for a member, or for a non-member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It is among the samples, at these indices. The origin is that of the first.
    Sample(Vec<usize>, Origin),
    /// It is a known non-member.
    NonMember(Origin),
    /// It was answered so.
    Answer(Source),
}

/// A string or graph that is said both to be a member and not to be.
#[derive(Clone, Debug)]
pub struct Contradiction<S> {
    /// What they disagree about.
    pub sample: S,
    /// What says that it is a member.
    pub yes: Claim,
    /// What says that it is not.
    pub no: Claim,
}

impl Claim {
    /// The claim in words, to follow `it is`.
    pub fn describe(&self, member: bool) -> String {
        let answer = yes_or_no(member);
        match self {
            Self::Sample(_, origin) => format!("a sample ({})", origin.place()),
            Self::NonMember(origin) => format!("a known non-member ({})", origin.place()),
            Self::Answer(Source::Person) => format!("answered {answer} by you"),
            Self::Answer(_) => format!("answered {answer} by an oracle"),
        }
    }
}

impl<S: Sample> Contradiction<S> {
    /// The change that lets one side stand, by withdrawing the other.
    pub fn settle(&self, member: bool) -> Change<S> {
        match if member { &self.no } else { &self.yes } {
            Claim::Sample(indices, _) => Change::LeaveOut(indices.clone()),
            Claim::NonMember(_) => Change::Unmark(self.sample.clone()),
            Claim::Answer(_) => Change::Retract(self.sample.clone()),
        }
    }
}

impl<L: Kind> Run<L> {
    /// Where samples, non-members and answers contradict each other.
    pub fn contradictions(&self, control: &Control) -> Result<Vec<Contradiction<L::Sample>>> {
        let state = &self.state;
        let denial = |key: &<L::Sample as Sample>::Key| {
            let marked = state.non_members.get(key);
            let marked = marked.map(|(_, origin)| Claim::NonMember(origin.clone()));
            let no = state.answers.get(key).filter(|answer| !answer.member);
            marked.or(no.map(|answer| Claim::Answer(answer.by)))
        };
        let mut found = IndexMap::new();
        if state.non_members.is_empty() && state.answers.iter().all(|answer| answer.member) {
            return Ok(Vec::new());
        }
        for index in state.samples.kept() {
            control.check()?;
            let sample = state.samples.sample(index);
            let key = sample.key();
            let Some(no) = denial(&key) else { continue };
            let contradiction = found.entry(key).or_insert_with(|| Contradiction {
                sample: sample.clone(),
                yes: Claim::Sample(Vec::new(), state.samples.origin(index).clone()),
                no,
            });
            if let Claim::Sample(indices, _) = &mut contradiction.yes {
                indices.push(index);
            }
        }
        for (key, answer) in state.answers.keyed().filter(|(_, answer)| answer.member) {
            if let Some(no) = denial(key) {
                found.entry(key.clone()).or_insert_with(|| Contradiction {
                    sample: answer.sample.clone(),
                    yes: Claim::Answer(answer.by),
                    no,
                });
            }
        }
        Ok(found.into_values().collect())
    }

    /// The person's answers that an oracle contradicts: a test of it before it takes over.
    pub fn disputed_by(
        &self,
        oracle: &mut dyn Oracle<L::Sample>,
        control: &Control,
    ) -> Result<Vec<Answer<L::Sample>>> {
        let mut disputed = Vec::new();
        for answer in self.answers().iter().filter(|a| a.by == Source::Person) {
            let question = Question::plain(answer.sample.clone());
            if oracle.ask(&question, control)? == Some(!answer.member) {
                disputed.push(answer.clone());
            }
        }
        Ok(disputed)
    }
}
