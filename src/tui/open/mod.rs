//! Opening a file: every guess about it is shown, and can be changed, before learning starts.

mod draw;
mod finder;
mod preview;

use std::path::PathBuf;
use std::time::Instant;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::action::Action;
use super::app::{Input, Next, PROGRESS_TICK, Screen};
use super::figures::Figures;
use super::task::Task;
use super::widgets::{Choice, Choices, Cursor};
use super::{Shared, options};
use crate::formats::samples::{ReadOptions, SampleFormat, Samples};
use crate::learn::Settings;
use crate::model::wording::count;
use crate::session::AnySession;
use finder::Finder;
use preview::Preview;

const FORMAT: &str = "Format";
const COLUMN: &str = "Column";
const HEADER: &str = "Header";

// The panes, in the order of the Tab key.
const FINDER: usize = 0;
const GUESSES: usize = 1;
const PREVIEW: usize = 2;

pub struct Open {
    shared: Shared,
    finder: Finder,
    focus: usize,
    areas: [Rect; 3],
    reading: ReadOptions,
    settings: Settings,
    choices: Choices,
    /// The file that the preview is of.
    path: Option<PathBuf>,
    preview: Option<Result<Preview, String>>,
    scroll: Cursor,
    figures: Figures,
    loading: Option<Task<Preview>>,
    /// Set by Enter, until the file has been read.
    confirmed: bool,
    opening: Option<Task<(AnySession, Option<String>)>>,
    opened: Option<(AnySession, Option<String>)>,
}

impl Open {
    pub fn new(shared: Shared) -> Self {
        let mut open = Self {
            finder: Finder::default(),
            focus: FINDER,
            areas: [Rect::ZERO; 3],
            reading: shared.reading.clone(),
            settings: Settings::default(),
            choices: Choices::default(),
            path: None,
            preview: None,
            scroll: Cursor::default(),
            figures: Figures::default(),
            loading: None,
            confirmed: false,
            opening: None,
            opened: None,
            shared,
        };
        open.finder.search();
        open.select();
        open
    }

    /// Another file starts from fresh guesses.
    fn select(&mut self) {
        let path = self.finder.path();
        if path != self.path {
            (self.path, self.preview, self.choices) = (path, None, Choices::default());
            self.reading = self.shared.reading.clone();
            self.settings = self.shared.choices.over(&Settings::default());
            self.load();
        }
    }

    fn load(&mut self) {
        let (options, settings) = (self.reading.clone(), self.settings.clone());
        // A pipe or a device might never end.
        let path = self
            .path
            .clone()
            .filter(|path| path.is_file() || path.is_dir());
        self.loading = path.map(|path| {
            Task::start(&self.shared.wake, move |control| {
                Preview::of(&path, &options, settings, control)
            })
        });
        (self.confirmed, self.scroll) = (false, Cursor::default());
    }

    fn show(&mut self, preview: Result<Preview, String>) {
        let current = self.path.as_ref().map(|path| self.reading.format_of(path));
        let formats = SampleFormat::ALL.iter().map(|format| format.description());
        let chosen = SampleFormat::ALL
            .iter()
            .position(|format| Some(*format) == current);
        self.choices.rows = vec![Choice::new(FORMAT, formats, chosen.unwrap_or(0))];
        if let Some(SampleFormat::Csv | SampleFormat::Tsv) = current {
            let column = self
                .reading
                .column
                .as_ref()
                .and_then(|column| column.parse().ok());
            let headers = ["as it looks", "none", "first row"];
            self.choices.rows.extend([
                options::number(COLUMN, "as it looks", 30, column),
                Choice::new(
                    HEADER,
                    headers,
                    self.reading
                        .header
                        .map_or(0, |header| 1 + usize::from(header)),
                ),
            ]);
        }
        if let Ok(preview) = &preview {
            let is_text = matches!(preview.samples, Samples::Strings(_));
            self.choices
                .rows
                .extend(options::reading(&preview.settings, is_text));
        }
        self.preview = Some(preview);
    }

    fn change_choice(&mut self, action: Action) {
        if self.choices.act(action) {
            let format = self.choices.changed(FORMAT).map(|at| SampleFormat::ALL[at]);
            self.reading.from = format.or(self.reading.from);
            if let Some(at) = self.choices.changed(COLUMN) {
                self.reading.column = (at > 0).then(|| at.to_string());
            }
            if let Some(at) = self.choices.changed(HEADER) {
                self.reading.header = (at > 0).then_some(at == 2);
            }
            self.settings = options::apply(&self.choices, &self.settings);
            self.choices.settle();
            self.load();
        }
    }

    fn begin(&mut self) {
        let Some(Ok(Preview { samples, .. })) = self.preview.take_if(|preview| preview.is_ok())
        else {
            return;
        };
        let name = self
            .path
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
            .unwrap_or_default();
        let title = name
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let (shared, settings) = (self.shared.clone(), self.settings.clone());
        self.opening = Some(Task::start(&self.shared.wake, move |_| {
            let skipped = Some(samples.unreadable().len()).filter(|&skipped| skipped > 0);
            let message = skipped.map(|skipped| {
                format!(
                    "Left out {} that could not be read.",
                    count(skipped, "record")
                )
            });
            let any = AnySession::suited_to(&samples);
            Ok((shared.begin(any, &title, settings, Some(samples))?, message))
        }));
    }

    fn cursor(&mut self, pane: usize) -> &mut Cursor {
        match pane {
            FINDER => &mut self.finder.cursor,
            GUESSES => &mut self.choices.cursor,
            _ => &mut self.scroll,
        }
    }
}

impl Screen for Open {
    fn draw(&mut self, buffer: &mut Buffer) {
        self.draw_screen(buffer);
    }

    fn input(&mut self, input: Input) -> Next {
        let typed = self.focus == FINDER
            && match &input {
                Input::Key(key, _) => self.finder.field.key(*key),
                Input::Paste(text) => {
                    self.finder.field.paste(text.trim());
                    true
                }
                _ => false,
            };
        match (&input, input.action()) {
            _ if typed => self.finder.search(),
            (Input::Key(key, _), _) if key.code == KeyCode::Esc && self.focus != FINDER => {
                self.focus = FINDER
            }
            (_, Some(Action::Back)) => return Next::Back,
            (_, Some(Action::Quit)) => return Next::Quit,
            (_, Some(Action::Help)) => {
                return Next::Help(include_str!("../../../assets/help/open.txt"));
            }
            (_, Some(Action::Enter)) => self.confirmed = !self.finder.descend(),
            (_, Some(Action::NextPane)) => self.focus = (self.focus + 1) % 3,
            (_, Some(Action::PreviousPane)) => self.focus = (self.focus + 2) % 3,
            (_, Some(action)) if self.focus == GUESSES => self.change_choice(action),
            (_, Some(action)) => _ = self.cursor(self.focus).act(action),
            (Input::Scroll(at, rows), _) if self.areas[PREVIEW].contains(*at) => {
                self.scroll.shift(*rows)
            }
            (Input::Scroll(_, rows), _) => self.finder.cursor.shift(*rows),
            (Input::Click(at), _) => {
                let under = self.areas.iter().position(|area| area.contains(*at));
                self.focus = under.unwrap_or(FINDER);
                let row = usize::from(at.y).wrapping_sub(usize::from(self.areas[self.focus].y) + 1);
                self.cursor(self.focus).click(row);
            }
            _ => {}
        }
        self.select();
        Next::Stay
    }

    fn poll(&mut self, deadline: Instant) -> bool {
        let preview = Task::take(&mut self.loading, deadline);
        let mut changed = preview
            .map(|preview| self.show(preview.map_err(|error| error.to_string())))
            .is_some();
        if self.loading.is_none() && std::mem::take(&mut self.confirmed) {
            self.begin();
        }
        if let Some(opened) = Task::take(&mut self.opening, deadline) {
            match opened {
                Ok(opened) => self.opened = Some(opened),
                Err(error) => self.preview = Some(Err(error.to_string())),
            }
            changed = true;
        }
        changed
    }

    fn successor(&mut self) -> Option<Box<dyn Screen>> {
        self.opened
            .take()
            .map(|(any, message)| self.shared.explore(any, None, message))
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.loading.is_some() || self.opening.is_some()
    }

    fn next_tick(&self) -> Option<Instant> {
        self.loading
            .as_ref()
            .map(|_| Instant::now() + PROGRESS_TICK)
    }
}
