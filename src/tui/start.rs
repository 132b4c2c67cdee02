//! The start screen: lessons, the user's own data, and saved sessions.

use std::path::PathBuf;
use std::time::Instant;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::action::Action;
use super::app::{Input, Next, Screen};
use super::figures::{Drawn, Figures};
use super::lesson::Lesson;
use super::open::Open;
use super::task::Task;
use super::widgets::text::{self, Row, count, span};
use super::widgets::{Chrome, Cursor, Field, Panel, progress_text};
use super::{Shared, theme};
use crate::formats::samples::Samples;
use crate::graphs::GraphGrammar;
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

pub struct Start {
    shared: Shared,
    lessons: Vec<Lesson>,
    saved: Vec<Saved>,
    /// The lessons, then the user's own data: each list with its cursor and its place.
    lists: [(Vec<Entry>, Cursor, Rect); 2],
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
        let own = vec![Entry::Open, Entry::TypeStrings, Entry::TypeGraphs];
        let mut lists = [entries, own].map(|entries| (entries, Cursor::default(), Rect::ZERO));
        lists[0].1.selected = 1;
        Ok(Self {
            shared,
            lessons,
            saved: Vec::new(),
            lists,
            focus: 0,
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
        let (entries, cursor, _) = &self.lists[self.focus];
        entries[cursor.selected.min(entries.len() - 1)]
    }

    fn row(&self, entry: Entry, width: usize) -> Row {
        let (name, remark) = match entry {
            Entry::Heading(heading) => return span(heading, theme::ACCENT).into(),
            Entry::Lesson(at) => (
                self.lessons[at].title.clone(),
                self.lessons[at].summary.clone(),
            ),
            Entry::Open => ("Open a file…".into(), "o".into()),
            Entry::TypeStrings => ("Type strings".into(), "a".into()),
            Entry::TypeGraphs => ("Type graphs".into(), String::new()),
            Entry::Saved(at) => match &self.saved[at] {
                (_, Ok(summary)) if summary.answers > 0 => (
                    format!("Resume {}", summary.title),
                    count(summary.answers, "answer"),
                ),
                (_, Ok(summary)) => (
                    format!("Resume {}", summary.title),
                    count(summary.samples, "sample"),
                ),
                (path, Err(_)) => (
                    path.file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into(),
                    "cannot be read".into(),
                ),
            },
        };
        let name = format!(" {} ", text::pad(&name, 19.max(width / 2)));
        Row::from(vec![name.into(), span(remark, theme::MUTED)])
    }

    fn draw_preview(&mut self, panel: &mut Panel) {
        let prose = match self.entry() {
            Entry::Lesson(at) => return self.draw_lesson(panel, at),
            Entry::Open => "Learn from a file or a folder of strings or graphs. You see how it will be read before learning starts.".into(),
            Entry::TypeGraphs => "Type graphs such as a -- b -- c -- a, and see each one drawn as you type. Then answer the learner's questions.".into(),
            Entry::Saved(at) => match &self.saved[at] {
                (path, Ok(summary)) => {
                    let counts = [count(summary.samples, "sample"), count(summary.answers, "answer")];
                    format!("{}: {} of {}, {}.\n\n{}", summary.title, counts[0], summary.kind, counts[1], path.display())
                }
                (_, Err(error)) => error.clone(),
            },
            _ => "Type or paste samples, and watch the grammar change with each one.".into(),
        };
        panel.title("Your own data");
        panel.prose(&prose, theme::PLAIN);
    }

    fn draw_lesson(&mut self, panel: &mut Panel, at: usize) {
        let lesson = &self.lessons[at];
        panel.title(&lesson.title);
        panel.footer(&lesson.credit);
        let mut rows = text::wrap(&lesson.text, panel.padded().width, theme::PLAIN);
        rows.extend([Row::default(), span("Samples", theme::STRONG).into()]);
        if let Samples::Strings(set) = &lesson.samples {
            rows.extend(text::wrap(
                &set.members.join(" · "),
                panel.padded().width,
                theme::ACCENT,
            ));
        }
        panel.rows(&rows);
        if let Samples::Graphs(set) = &lesson.samples {
            panel.inner =
                Layout::vertical([Length(rows.len() as u16), Fill(1)]).split(panel.inner)[1];
            let graphs: Vec<_> = set
                .members
                .iter()
                .map(|graph| (graph.clone(), false))
                .collect();
            GraphGrammar::gallery(panel, &mut self.figures, &graphs, &mut Cursor::default());
        }
    }

    /// Arrows run on from one list into the other, and pass over headings.
    fn move_cursor(&mut self, action: Action) {
        let (entries, cursor, _) = &mut self.lists[self.focus];
        match (action, self.focus, cursor.selected) {
            (Action::Down, 0, last) if last + 1 == entries.len() => self.focus = 1,
            (Action::Up, 1, 0) => self.focus = 0,
            _ => _ = cursor.act(action),
        }
        if matches!(self.entry(), Entry::Heading(_)) {
            let cursor = &mut self.lists[self.focus].1;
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
                return Ok(Next::Help(include_str!("../../assets/help/start.txt")));
            }
            (_, Some(Action::Back), _) => self.opening = None,
            (_, Some(Action::NextPane | Action::PreviousPane), _) => self.focus = 1 - self.focus,
            (_, Some(action), _) => self.move_cursor(action),
            (Input::Scroll(_, rows), ..) => {
                self.move_cursor(if *rows < 0 { Action::Up } else { Action::Down })
            }
            (Input::Click(at), ..) => {
                if let Some(list) = self.lists.iter().position(|(.., area)| area.contains(*at)) {
                    let (_, cursor, area) = &mut self.lists[list];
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
            let store = self.shared.store.clone();
            self.listing = Some(Task::start(&self.shared.wake, move |control| {
                let summary = |path: &PathBuf| {
                    Store::summary(path, control).map_err(|error| error.to_string())
                };
                Ok(store
                    .list()
                    .iter()
                    .map(|path| (path.clone(), summary(path)))
                    .collect())
            }));
        }
        let chrome = Chrome::new(buffer.area);
        chrome.title(buffer, "watch a grammar being learned");
        let [left, right] =
            Layout::horizontal([Fill(1), Fill(if chrome.is_small() { 0 } else { 1 })])
                .areas(chrome.body);
        let own = (self.lists[1].0.len() as u16 + 2).min(7.max(left.height / 3));
        let areas: [Rect; 2] = Layout::vertical([Fill(1), Length(own)]).areas(left);
        for (list, title) in ["Lessons", "Your own data"].into_iter().enumerate() {
            let (entries, mut cursor) = (&self.lists[list].0, self.lists[list].1);
            let mut panel = Panel::new(buffer, areas[list], self.focus == list);
            panel.title(title);
            panel.pointer = self.focus == list;
            let width = panel.inner.width.into();
            panel.list(&mut cursor, entries.len(), |row| {
                self.row(entries[row], width)
            });
            (self.lists[list].1, self.lists[list].2) = (cursor, areas[list]);
        }
        if !chrome.is_small() {
            self.draw_preview(&mut Panel::new(buffer, right, false));
        }
        let (sentence, keys) = match (self.entry(), &self.renaming, &self.opening) {
            (_, Some(field), _) => {
                let mut panel = Panel::new(
                    buffer,
                    Layout::vertical([Fill(1), Length(3)]).split(chrome.body)[1],
                    true,
                );
                panel.title("Rename the session");
                field.draw(panel.buffer, panel.padded(), true);
                (String::new(), vec![("Enter", "done"), ("Esc", "back")])
            }
            (.., Some(task)) => (
                progress_text(task.control.progress()),
                vec![("Esc", "stop")],
            ),
            _ if self.deleting => (
                "Delete this session and all its answers, for good?".into(),
                vec![("Enter", "delete"), ("Esc", "keep it")],
            ),
            (Entry::Saved(_), ..) => (
                "It opens where you left it.".into(),
                vec![
                    ("↑↓", "choose"),
                    ("Enter", "resume"),
                    ("r", "rename"),
                    ("Delete", "delete"),
                    ("q", "quit"),
                ],
            ),
            _ => (
                "New here? Press Enter, then → to feed one sample at a time.".into(),
                vec![
                    ("↑↓", "choose"),
                    ("Enter", "start"),
                    ("o", "open a file"),
                    ("a", "type samples"),
                    ("q", "quit"),
                ],
            ),
        };
        match &self.error {
            Some(error) => chrome.sentence(buffer, error, theme::BAD),
            None => chrome.sentence(buffer, &sentence, theme::PLAIN),
        }
        chrome.keys(buffer, &keys, self.renaming.is_none());
    }

    fn input(&mut self, input: Input) -> Next {
        let result = self.take_input(&input);
        self.error = result.as_ref().err().map(ToString::to_string);
        result.unwrap_or(Next::Stay)
    }

    fn poll(&mut self, deadline: Instant) -> bool {
        if let Some(Ok(saved)) = Task::take(&mut self.listing, deadline) {
            self.lists[1].0.truncate(3);
            self.lists[1].0.extend((0..saved.len()).map(Entry::Saved));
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
            .map(|_| Instant::now() + super::app::PROGRESS_TICK)
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.listing.is_some() || self.opening.is_some()
    }

    fn resume(&mut self) {
        self.listed = false;
    }
}
