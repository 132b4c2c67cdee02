//! The loop that feeds the screens. It sleeps unless something happens.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crossterm::event::{Event, MouseEventKind};

use super::app::App;
use super::terminal::{Guard, Message};
use crate::session::view::Wake;

/// How long a frame waits for its views, so that quick ones never show stale.
const PATIENCE: Duration = Duration::from_millis(3);
/// The least time between frames that no input caused.
const FRAME: Duration = Duration::from_millis(16);

/// The channel that the terminal and all workers write to.
pub struct Inbox {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    /// Set while a wake-up is on its way, so that a million verdicts send one.
    woken: Arc<AtomicBool>,
}

impl Inbox {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self {
            sender,
            receiver,
            woken: Arc::default(),
        }
    }

    pub fn wake(&self) -> Wake {
        let (sender, woken) = (self.sender.clone(), self.woken.clone());
        Arc::new(move || {
            if !woken.swap(true, SeqCst) {
                // The loop may have ended.
                let _ = sender.send(Message::Wake);
            }
        })
    }

    /// Runs the explorer until it is quit.
    pub fn run(self, app: &mut App) -> io::Result<()> {
        let mut terminal = Guard::take(&self.sender)?;
        let result = self.pump(app, &mut terminal);
        app.end();
        result
    }

    fn pump(&self, app: &mut App, terminal: &mut Guard) -> io::Result<()> {
        loop {
            self.woken.store(false, SeqCst);
            terminal
                .0
                .draw(|frame| app.draw(frame.buffer_mut(), PATIENCE))?;
            let earliest = Instant::now() + FRAME;
            let mut due = app.next_tick().map(|tick| tick.max(earliest));
            loop {
                let wait = |due: Instant| due.saturating_duration_since(Instant::now());
                match self.receiver.recv_timeout(due.map_or(Duration::MAX, wait)) {
                    Ok(Message::Wake) => due = Some(earliest),
                    Ok(Message::Input(Event::Mouse(mouse), _))
                        if mouse.kind == MouseEventKind::Moved => {}
                    Ok(Message::Input(event, at)) => match app.event(event, at) {
                        true => break,
                        false => return Ok(()),
                    },
                    Err(RecvTimeoutError::Timeout) => break,
                    Ok(Message::End) | Err(_) => return Ok(()),
                }
            }
        }
    }
}
