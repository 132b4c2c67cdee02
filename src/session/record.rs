//! The journal's format: how entries are spelled as lines of JSON.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::history::{Event, Number};
use super::{Batch, Change, Kind, Origin};
use crate::learn::Settings;
use crate::model::{Answer, Result, Sample, Source};

/// The newest format that this program reads, and the one it writes.
pub(super) const VERSION: u64 = 1;

/// A journal's first line.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Header {
    #[serde(rename = "subgram-session")]
    pub version: u64,
    #[serde(default)]
    pub kind: String,
}

/// Each of the other lines.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Line<'a> {
    pub n: Number,
    #[serde(flatten)]
    pub record: Record<'a>,
}

type Text<'a> = Cow<'a, str>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Record<'a> {
    Settings(Settings),
    Samples(Vec<Item<'a>>),
    NonMembers(Vec<Item<'a>>),
    Unmark(Text<'a>),
    Answer {
        member: bool,
        by: Source,
        text: Text<'a>,
    },
    PutOff(Text<'a>),
    Retract(Text<'a>),
    LeaveOut(Vec<usize>),
    PutBack(Vec<usize>),
    Name {
        generated: String,
        chosen: String,
    },
    Title(String),
    Lesson(String),
    Position(usize),
    Undo(Number),
    Redo(Number),
}

/// A sample in a list. Its file is that of the item before it, unless it says otherwise; the
/// empty name stands for the keyboard.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Item<'a> {
    text: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Box<str>>,
}

impl<'a> Record<'a> {
    pub fn of<L: Kind>(event: &'a Event<L::Sample>) -> Self {
        let change = match event {
            Event::Change(change) => change,
            Event::Undo(number) => return Self::Undo(*number),
            Event::Redo(number) => return Self::Redo(*number),
        };
        match change {
            Change::Settings(settings) => Self::Settings(settings.clone()),
            Change::Samples(batch) => Self::Samples(items::<L>(batch)),
            Change::NonMembers(batch) => Self::NonMembers(items::<L>(batch)),
            Change::Unmark(sample) => Self::Unmark(sample.text()),
            Change::Answer(answer) => Self::Answer {
                member: answer.member,
                by: answer.by,
                text: answer.sample.text(),
            },
            Change::PutOff(sample) => Self::PutOff(sample.text()),
            Change::Retract(sample) => Self::Retract(sample.text()),
            Change::LeaveOut(indices) => Self::LeaveOut(indices.clone()),
            Change::PutBack(indices) => Self::PutBack(indices.clone()),
            Change::Name { generated, chosen } => Self::Name {
                generated: generated.clone(),
                chosen: chosen.clone(),
            },
            Change::Title(title) => Self::Title(title.clone()),
            Change::Lesson(lesson) => Self::Lesson(lesson.clone()),
            Change::Position(position) => Self::Position(*position),
        }
    }

    pub fn into_event<L: Kind>(self) -> Result<Event<L::Sample>> {
        Ok(Event::Change(match self {
            Self::Undo(number) => return Ok(Event::Undo(number)),
            Self::Redo(number) => return Ok(Event::Redo(number)),
            Self::Settings(settings) => Change::Settings(settings),
            Self::Samples(items) => Change::Samples(batch::<L>(items)?),
            Self::NonMembers(items) => Change::NonMembers(batch::<L>(items)?),
            Self::Unmark(text) => Change::Unmark(L::read_sample(&text)?),
            Self::Answer { member, by, text } => {
                let sample = L::read_sample(&text)?;
                Change::Answer(Answer { sample, member, by })
            }
            Self::PutOff(text) => Change::PutOff(L::read_sample(&text)?),
            Self::Retract(text) => Change::Retract(L::read_sample(&text)?),
            Self::LeaveOut(indices) => Change::LeaveOut(indices),
            Self::PutBack(indices) => Change::PutBack(indices),
            Self::Name { generated, chosen } => {
                super::Names::default().check(&generated, &chosen)?;
                Change::Name { generated, chosen }
            }
            Self::Title(title) => Change::Title(title),
            Self::Lesson(lesson) => Change::Lesson(lesson),
            Self::Position(position) => Change::Position(position),
        }))
    }
}

fn items<L: Kind>(batch: &Batch<L::Sample>) -> Vec<Item<'_>> {
    let mut file = &None;
    let items = batch.iter().map(|(sample, origin)| {
        let moved = std::mem::replace(&mut file, &origin.file) != &origin.file;
        Item {
            text: L::write_sample(sample),
            file: moved.then(|| origin.file.clone().unwrap_or_default()),
            line: origin.line,
            name: origin.name.clone(),
        }
    });
    items.collect()
}

fn batch<L: Kind>(items: Vec<Item<'_>>) -> Result<Batch<L::Sample>> {
    let mut file = None;
    let pairs = items.into_iter().map(|item| {
        if let Some(name) = item.file {
            file = (!name.is_empty()).then_some(name);
        }
        let origin = Origin {
            file: file.clone(),
            line: item.line,
            name: item.name,
        };
        Ok((L::read_sample(&item.text)?, origin))
    });
    pairs.collect()
}
