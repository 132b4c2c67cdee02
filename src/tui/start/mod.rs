//! The start screen: lessons, the user's own data, and saved sessions.

mod draw;

use std::path::PathBuf;
use std::time::Instant;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Shared;
use super::action::Action;
use super::app::{Input, Next, PROGRESS_TICK, Screen};
use super::figures::Figures;
use super::lesson::Lesson;
use super::open::Open;
use super::task::Task;
use super::widgets::{Cursor, Field};
use crate::formats::samples::Samples;
use crate::learn::Settings;
use crate::model::Result;
use crate::session::{AnySession, Session, Store, Summary};

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Heading(&'static str),
    Lesson(usize),
    Open,
    TypeStrings,
    TypeGraphs,
    Saved(usize),
}

type Saved = (PathBuf, Result<Summary, String>);

#[derive(Default)]
struct List {
    entries: Vec<Entry>,
    cursor: Cursor,
    area: Rect,
}

// The two lists.
const LESSONS: usize = 0;
const OWN_DATA: usize = 1;

/// The user's own data begins with these, and the saved sessions follow.
const BEGINNINGS: [Entry; 3] = [Entry::Open, Entry::TypeStrings, Entry::TypeGraphs];

pub struct Start {
    shared: Shared,
    lessons: Vec<Lesson>,
    saved: Vec<Saved>,
    lists: [List; 2],
    /// The index of the list that has the focus.
    focus: usize,
    listing: Option<Task<Vec<Saved>>>,
    listed: bool,
    opening: Option<Task<AnySession>>,
    opened: Option<AnySession>,
    renaming: Option<Field>,
    deleting: bool,
    error: Option<String>,
    figures: Figures,
}

fn heading(lesson: &Lesson) -> &'static str {
    match (&lesson.samples, &lesson.teacher) {
        (Samples::Graphs(_), _) => "GRAPHS · you answer yes or no",
        (_, Some(_)) => "STRINGS · you answer yes or no",
        _ => "STRINGS · watch, step, rewind",
    }
}

impl Start {
    pub fn new(shared: Shared) -> Result<Self> {
        let lessons = Lesson::built_in()?;
        let mut entries = Vec::new();
        for (at, lesson) in lessons.iter().enumerate() {
            let heading = Entry::Heading(heading(lesson));
            entries.extend((!entries.contains(&heading)).then_some(heading));
            entries.push(Entry::Lesson(at));
        }
        let mut lists = [entries, BEGINNINGS.into()].map(|entries| List {
            entries,
            ..List::default()
        });
        lists[LESSONS].cursor.selected = 1;
        Ok(Self {
            shared,
            lessons,
            saved: Vec::new(),
            lists,
            focus: LESSONS,
            listing: None,
            listed: false,
            opening: None,
            opened: None,
            renaming: None,
            deleting: false,
            error: None,
            figures: Figures::default(),
        })
    }

    fn entry(&self) -> Entry {
        let List {
            entries, cursor, ..
        } = &self.lists[self.focus];
        entries[cursor.selected.min(entries.len() - 1)]
    }

    fn list_saved(&mut self) {
        let store = self.shared.store.clone();
        self.listing = Some(Task::start(&self.shared.wake, move |control| {
            let summary =
                |path: &PathBuf| Store::summary(path, control).map_err(|error| error.to_string());
            Ok(store
                .list()
                .iter()
                .map(|path| (path.clone(), summary(path)))
                .collect())
        }));
    }

    /// Arrows run on from one list into the other, and pass over headings.
    fn move_cursor(&mut self, action: Action) {
        let List {
            entries, cursor, ..
        } = &mut self.lists[self.focus];
        match (action, self.focus, cursor.selected) {
            (Action::Down, LESSONS, last) if last + 1 == entries.len() => self.focus = OWN_DATA,
            (Action::Up, OWN_DATA, 0) => self.focus = LESSONS,
            _ => _ = cursor.act(action),
        }
        if matches!(self.entry(), Entry::Heading(_)) {
            let cursor = &mut self.lists[self.focus].cursor;
            cursor.shift(if action == Action::Up && cursor.selected > 0 {
                -1
            } else {
                1
            });
        }
    }

    fn choose(&mut self, entry: Entry) -> Result<Next> {
        let typed = |any: AnySession| {
            let settings = self.shared.choices.over(&Settings::default());
            let any = self.shared.begin(any, "typed samples", settings, None)?;
            Ok(Next::Push(self.shared.explore(any, None, None)))
        };
        match entry {
            Entry::Heading(_) => Ok(Next::Stay),
            Entry::Lesson(at) => self.shared.lesson(self.lessons[at].clone()).map(Next::Push),
            Entry::Open => Ok(Next::Push(Box::new(Open::new(self.shared.clone())))),
            Entry::TypeStrings => typed(AnySession::Strings(Session::default())),
            Entry::TypeGraphs => typed(AnySession::Graphs(Session::default())),
            Entry::Saved(at) => {
                let path = self.saved[at].0.clone();
                self.opening = Some(Task::start(&self.shared.wake, move |control| {
                    AnySession::open(&path, control)
                }));
                Ok(Next::Stay)
            }
        }
    }

    fn take_input(&mut self, input: &Input) -> Result<Next> {
        let saved = match self.entry() {
            Entry::Saved(at) => Some(self.saved[at].0.clone()),
            _ => None,
        };
        if let (Some(mut field), Some(path)) = (self.renaming.take(), &saved) {
            match input {
                Input::Key(key, _) if key.code == KeyCode::Esc => return Ok(Next::Stay),
                Input::Key(key, _) if key.code == KeyCode::Enter => {
                    self.listed = false;
                    return Store::rename(path, field.text().trim()).map(|()| Next::Stay);
                }
                Input::Key(key, _) => _ = field.key(*key),
                Input::Paste(text) => field.paste(text),
                _ => {}
            }
            self.renaming = Some(field);
            return Ok(Next::Stay);
        }
        let deleting = std::mem::take(&mut self.deleting);
        match (input, input.action(), saved) {
            (_, Some(Action::Enter), Some(path)) if deleting => {
                self.listed = false;
                Store::delete(&path)?;
            }
            (_, Some(Action::Delete), Some(_)) => self.deleting = true,
            (_, Some(Action::Rename), Some(_)) => self.renaming = Some(Field::default()),
            (_, Some(Action::Enter), _) => return self.choose(self.entry()),
            (_, Some(Action::Open), _) => return self.choose(Entry::Open),
            (_, Some(Action::Add), _) => return self.choose(Entry::TypeStrings),
            (_, Some(Action::Quit), _) => return Ok(Next::Quit),
            (_, Some(Action::Help), _) => {
                return Ok(Next::Help(include_str!("../../../assets/help/start.txt")));
            }
            (_, Some(Action::Back), _) => self.opening = None,
            (_, Some(Action::NextPane | Action::PreviousPane), _) => self.focus = 1 - self.focus,
            (_, Some(action), _) => self.move_cursor(action),
            (Input::Scroll(_, rows), ..) => {
                self.move_cursor(if *rows < 0 { Action::Up } else { Action::Down })
            }
            (Input::Click(at), ..) => {
                if let Some(list) = self.lists.iter().position(|list| list.area.contains(*at)) {
                    let List { cursor, area, .. } = &mut self.lists[list];
                    cursor.click(usize::from(at.y - area.y).wrapping_sub(1));
                    self.focus = list;
                    self.move_cursor(Action::Enter);
                }
            }
            _ => {}
        }
        Ok(Next::Stay)
    }
}

impl Screen for Start {
    fn draw(&mut self, buffer: &mut Buffer) {
        if !std::mem::replace(&mut self.listed, true) {
            self.list_saved();
        }
        self.draw_screen(buffer);
    }

    fn input(&mut self, input: Input) -> Next {
        let result = self.take_input(&input);
        self.error = result.as_ref().err().map(ToString::to_string);
        result.unwrap_or(Next::Stay)
    }

    fn poll(&mut self, deadline: Instant) -> bool {
        if let Some(Ok(saved)) = Task::take(&mut self.listing, deadline) {
            let resumable = (0..saved.len()).map(Entry::Saved);
            self.lists[OWN_DATA].entries = BEGINNINGS.into_iter().chain(resumable).collect();
            self.saved = saved;
            return true;
        }
        match Task::take(&mut self.opening, deadline) {
            Some(Ok(any)) => self.opened = Some(any),
            Some(Err(error)) => self.error = Some(error.to_string()),
            None => return false,
        }
        true
    }

    fn successor(&mut self) -> Option<Box<dyn Screen>> {
        self.opened.take().map(|any| self.shared.resume(any))
    }

    fn next_tick(&self) -> Option<Instant> {
        self.opening
            .as_ref()
            .map(|_| Instant::now() + PROGRESS_TICK)
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.listing.is_some() || self.opening.is_some()
    }

    fn resume(&mut self) {
        self.listed = false;
    }
}
