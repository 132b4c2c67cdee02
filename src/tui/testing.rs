//! Drives the explorer with no terminal, and reads its screen.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::{Launch, launch};
use crate::formats::samples::{ReadOptions, read_str};
use crate::model::{Control, Source};
use crate::session::{AnySession, Store};

pub struct Driver {
    app: App,
    pub buffer: Buffer,
    pub folder: TempDir,
}

impl Driver {
    pub fn new(launch: Launch) -> Self {
        Self::in_folder(launch, TempDir::new().unwrap())
    }

    pub fn in_folder(launch: Launch, folder: TempDir) -> Self {
        let store = Store::at(folder.path().join("state"));
        let mut driver = Self {
            app: launch::app(launch, store, Arc::new(|| {})).unwrap(),
            buffer: Buffer::empty(Rect::new(0, 0, 80, 24)),
            folder,
        };
        driver.settle();
        driver
    }

    pub fn lesson(name: impl AsRef<Path>) -> Self {
        Self::new(Launch {
            lesson: Some(name.as_ref().to_owned()),
            ..Launch::default()
        })
    }

    /// A file of this name and text, read to its end.
    pub fn file(name: &str, text: &str) -> Self {
        let samples = read_str(name, text, &ReadOptions::default(), &Control::default()).unwrap();
        let session = AnySession::begin(samples, Default::default(), Some(Source::Person)).unwrap();
        let mut driver = Self::new(Launch {
            session: Some(session),
            ..Launch::default()
        });
        driver.press("End");
        driver
    }

    pub fn into_folder(self) -> TempDir {
        self.folder
    }

    /// Draws until nothing is at work.
    pub fn settle(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            self.glance();
            if !self.app.is_busy() {
                return;
            }
            assert!(
                Instant::now() < deadline,
                "still at work:\n{}",
                self.screen()
            );
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Draws one frame, whatever is at work.
    pub fn glance(&mut self) {
        self.app.draw(&mut self.buffer, Duration::from_millis(2));
    }

    /// False once the explorer has ended.
    pub fn event(&mut self, event: Event) -> bool {
        self.app.event(event, Instant::now())
    }

    /// Presses keys named as in `Right Right w Enter`.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split(' ') {
            self.event(Event::Key(key(name)));
            self.settle();
        }
        self
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for c in text.chars() {
            self.event(Event::Key(KeyCode::Char(c).into()));
            self.glance();
        }
        self.settle();
        self
    }

    /// Answers as a person would: not in the same instant as the last time.
    pub fn answer(&mut self, key: &str) -> &mut Self {
        std::thread::sleep(Duration::from_millis(110));
        self.press(key)
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.settle();
        self
    }

    pub fn screen(&self) -> String {
        let row = |cells: &[ratatui::buffer::Cell]| {
            let mut text = String::new();
            for (x, cell) in cells.iter().enumerate() {
                // A wide character covers the cell after it.
                if text.width() <= x {
                    text += cell.symbol();
                }
            }
            text.trim_end().to_owned() + "\n"
        };
        self.buffer
            .content
            .chunks(self.buffer.area.width.max(1).into())
            .map(row)
            .collect()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(
            self.screen().contains(text),
            "no {text:?} in:\n{}",
            self.screen()
        );
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert!(
            !self.screen().contains(text),
            "{text:?} in:\n{}",
            self.screen()
        );
        self
    }
}

pub fn key(name: &str) -> KeyEvent {
    use KeyCode::*;
    let named = [
        ("Left", Left),
        ("Right", Right),
        ("Up", Up),
        ("Down", Down),
        ("Home", Home),
        ("End", End),
        ("Enter", Enter),
        ("Esc", Esc),
        ("Tab", Tab),
        ("BackTab", BackTab),
        ("Delete", Delete),
        ("Backspace", Backspace),
        ("PgUp", PageUp),
        ("PgDn", PageDown),
        ("Space", Char(' ')),
    ];
    let (name, modifiers) = match name.strip_prefix("Ctrl-") {
        Some(name) => (name, KeyModifiers::CONTROL),
        None => (name, KeyModifiers::NONE),
    };
    let code = named
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, code)| *code);
    KeyEvent::new(
        code.unwrap_or_else(|| Char(name.parse().unwrap())),
        modifiers,
    )
}
