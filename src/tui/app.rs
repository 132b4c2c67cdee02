//! The stack of screens, and what each screen must do.

use std::time::{Duration, Instant};

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::action::Action;
use super::help::Help;
use super::theme;

/// How often a progress bar moves.
pub const PROGRESS_TICK: Duration = Duration::from_millis(80);

/// What the user did.
pub enum Input {
    /// A key, and when it was read.
    Key(KeyEvent, Instant),
    Paste(String),
    Click(Position),
    /// The wheel, turned by this many rows.
    Scroll(Position, isize),
}

impl Input {
    /// The action of a key.
    pub fn action(&self) -> Option<Action> {
        match self {
            Self::Key(key, _) => Action::of(*key),
            _ => None,
        }
    }
}

/// Where to go after an input.
pub enum Next {
    Stay,
    Help(&'static str),
    Push(Box<dyn Screen>),
    Back,
    Quit,
}

pub trait Screen {
    fn draw(&mut self, buffer: &mut Buffer);

    fn input(&mut self, input: Input) -> Next;

    /// Takes in the work of other threads, waiting at most until the deadline. Says whether
    /// there is more to draw.
    fn poll(&mut self, _deadline: Instant) -> bool {
        false
    }

    /// The screen that background work has made ready. It replaces all above the start screen.
    fn successor(&mut self) -> Option<Box<dyn Screen>> {
        None
    }

    /// When to draw again if nothing happens.
    fn next_tick(&self) -> Option<Instant> {
        None
    }

    /// Whether the screen is still to change of its own accord.
    #[cfg(test)]
    fn is_busy(&self) -> bool;

    /// The screen above has closed.
    fn resume(&mut self) {}

    /// The screen is about to close. It may refuse once, to warn; an error is the warning.
    fn close(&mut self) -> Result<(), String> {
        Ok(())
    }
}

pub struct App {
    screens: Vec<Box<dyn Screen>>,
    help: Option<Help>,
    colour: bool,
    /// What could not be saved, to be printed once the terminal is back.
    pub warning: Option<String>,
}

impl App {
    pub fn new(screens: Vec<Box<dyn Screen>>) -> Self {
        Self {
            screens,
            help: None,
            colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            warning: None,
        }
    }

    /// Draws a frame. Drawing is what asks for views, so it is repeated as they come in.
    pub fn draw(&mut self, buffer: &mut Buffer, patience: Duration) {
        let Some(screen) = self.screens.last_mut() else {
            return;
        };
        let deadline = Instant::now() + patience;
        screen.poll(Instant::now());
        loop {
            buffer.reset();
            screen.draw(buffer);
            // Each poll that finds something is followed by a draw.
            if Instant::now() >= deadline || !screen.poll(deadline) {
                break;
            }
        }
        if let Some(successor) = screen.successor() {
            if self.close_above(1) {
                self.screens.push(successor);
            }
            return self.draw(buffer, patience);
        }
        if let Some(help) = &mut self.help {
            help.draw(buffer);
        }
        if !self.colour {
            theme::remove_colour(buffer);
        }
    }

    pub fn next_tick(&self) -> Option<Instant> {
        self.screens.last()?.next_tick()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.screens.last().is_some_and(|screen| screen.is_busy())
    }

    /// Takes an event. False once the explorer has ended.
    pub fn event(&mut self, event: Event, at: Instant) -> bool {
        let next = match (input(event, at), &mut self.help, self.screens.last_mut()) {
            (Some(Input::Key(key, _)), ..) if is_interrupt(key) => {
                self.end();
                Next::Stay
            }
            (Some(input), Some(help), _) => help.input(&input),
            (Some(input), None, Some(screen)) => screen.input(input),
            _ => Next::Stay,
        };
        match next {
            Next::Stay => {}
            Next::Help(text) => self.help = Some(Help::new(text)),
            Next::Back if self.help.is_some() => self.help = None,
            Next::Back => _ = self.close_above(self.screens.len().max(2) - 1),
            Next::Push(screen) => self.screens.push(screen),
            Next::Quit => _ = self.close_above(0),
        }
        !self.screens.is_empty()
    }

    /// False if a screen refuses; it is then the one on top.
    fn close_above(&mut self, kept: usize) -> bool {
        self.help = None;
        while self.screens.len() > kept {
            if self
                .screens
                .last_mut()
                .is_some_and(|top| top.close().is_err())
            {
                return false;
            }
            self.screens.pop();
        }
        self.screens.iter_mut().for_each(|screen| screen.resume());
        true
    }

    /// Closes every screen, whatever it says.
    pub fn end(&mut self) {
        while let Some(mut screen) = self.screens.pop() {
            self.warning = screen.close().err().or(self.warning.take());
        }
    }
}

fn is_interrupt(key: KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
}

fn input(event: Event, at: Instant) -> Option<Input> {
    Some(match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => Input::Key(key, at),
        Event::Paste(text) => Input::Paste(text),
        Event::Mouse(mouse) => {
            let position = Position::new(mouse.column, mouse.row);
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Input::Click(position),
                MouseEventKind::ScrollUp => Input::Scroll(position, -3),
                MouseEventKind::ScrollDown => Input::Scroll(position, 3),
                _ => return None,
            }
        }
        _ => return None,
    })
}
