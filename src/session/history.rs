//! The append-only list of entries, and which of them undo and redo have left in force.

use rustc_hash::FxHashSet;

use super::Change;
use crate::model::Source;

/// An entry's number. Undo and redo name the entry that they act on, and so keep their meaning
/// when a damaged line is cut out of a journal.
pub(super) type Number = u64;

/// What one entry does.
#[derive(Clone, Debug)]
pub(super) enum Event<S> {
    Change(Change<S>),
    Undo(Number),
    Redo(Number),
}

#[derive(Debug)]
pub(super) struct History<S> {
    /// In order of number.
    entries: Vec<(Number, Event<S>)>,
    undone: FxHashSet<Number>,
    undoable: Vec<Number>,
    redoable: Vec<Number>,
    has_samples: bool,
}

impl<S> Default for History<S> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            undone: FxHashSet::default(),
            undoable: Vec::new(),
            redoable: Vec::new(),
            has_samples: false,
        }
    }
}

impl<S> History<S> {
    pub fn entries(&self) -> &[(Number, Event<S>)] {
        &self.entries
    }

    pub fn last_number(&self) -> Number {
        self.entries.last().map_or(0, |(number, _)| *number)
    }

    pub fn next_to_undo(&self) -> Option<Number> {
        self.undoable.last().copied()
    }

    pub fn next_to_redo(&self) -> Option<Number> {
        self.redoable.last().copied()
    }

    pub fn change(&self, number: Number) -> Option<&Change<S>> {
        let at = self.entries.binary_search_by_key(&number, |entry| entry.0);
        match &self.entries[at.ok()?].1 {
            Event::Change(change) => Some(change),
            _ => None,
        }
    }

    /// The changes that are not undone, oldest first.
    pub fn in_force(&self) -> impl Iterator<Item = &Change<S>> {
        self.entries.iter().filter_map(|entry| match entry {
            (number, Event::Change(change)) if !self.undone.contains(number) => Some(change),
            _ => None,
        })
    }

    /// Appends an entry whose number is above all others.
    pub fn push(&mut self, number: Number, event: Event<S>) {
        match &event {
            Event::Change(change) => self.note(number, change),
            Event::Undo(target) => {
                if transfer(*target, &mut self.undoable, &mut self.redoable) {
                    self.undone.insert(*target);
                }
            }
            Event::Redo(target) => {
                if self.undone.remove(target) {
                    self.redoable.retain(|number| number != target);
                    self.undoable.push(*target);
                }
            }
        }
        self.entries.push((number, event));
    }

    fn note(&mut self, number: Number, change: &Change<S>) {
        match change {
            Change::Title(_) | Change::Lesson(_) | Change::Position(_) => return,
            Change::Answer(answer) if answer.by != Source::Person => return,
            // Undo never goes back past opening the session's first files.
            Change::Samples(batch) if !self.has_samples => {
                self.has_samples = true;
                if batch.origins().iter().any(|origin| origin.file.is_some()) {
                    self.undoable.clear();
                } else {
                    self.undoable.push(number);
                }
            }
            _ => self.undoable.push(number),
        }
        self.redoable.clear();
    }
}

/// Moves a number from one stack to the other, if it is there.
fn transfer(number: Number, from: &mut Vec<Number>, to: &mut Vec<Number>) -> bool {
    let found = from.iter().rposition(|&other| other == number);
    found.map(|at| to.push(from.remove(at))).is_some()
}
