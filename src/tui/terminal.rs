//! The terminal: taken over while the explorer runs, and given back however the program ends.

use std::io::{self, IsTerminal, Stdout};
use std::os::fd::AsFd;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// What the event loop waits for.
pub enum Message {
    /// A key, a click, a paste or a resize, and when it was read.
    Input(event::Event, Instant),
    /// A worker has something new.
    Wake,
    /// A signal came, or the terminal is gone.
    End,
}

/// Restores the terminal when dropped.
pub struct Guard(pub Terminal<CrosstermBackend<io::BufWriter<Stdout>>>);

impl Guard {
    /// Whether there is a terminal to take.
    pub fn is_possible() -> bool {
        io::stdout().is_terminal()
    }

    /// Takes the terminal, and sends its events and any signal to the channel.
    pub fn take(messages: &Sender<Message>) -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // A worker's panic would otherwise leave the screen waiting for it for ever.
            give_back();
            report(panic);
            end(2);
        }));
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        watch(messages, move |_| {
            signals.wait().next();
        });
        terminal::enable_raw_mode()?;
        let backend = CrosstermBackend::new(io::BufWriter::with_capacity(1 << 16, io::stdout()));
        let mut guard = Self(Terminal::new(backend).inspect_err(|_| give_back())?);
        execute!(
            guard.0.backend_mut(),
            EnterAlternateScreen,
            EnableBracketedPaste,
            EnableMouseCapture
        )?;
        watch(messages, |messages| {
            while let Ok(event) = event::read()
                && messages.send(Message::Input(event, Instant::now())).is_ok()
            {}
        });
        // crossterm spins on a closed terminal instead of failing, and no signal may come.
        watch(messages, |_| {
            let stdout = io::stdout();
            let mut hang_up = [PollFd::new(stdout.as_fd(), PollFlags::empty())];
            while poll(&mut hang_up, PollTimeout::NONE) == Err(Errno::EINTR) {}
        });
        Ok(guard)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        give_back();
        // ratatui prints, and so panics, if it cannot show the cursor of a closed terminal.
        if self.0.show_cursor().is_err() {
            end(2);
        }
    }
}

/// Runs `wait` on a thread. When it returns, the explorer is told to end, and made to if it has
/// not within a second.
fn watch(messages: &Sender<Message>, wait: impl FnOnce(&Sender<Message>) + Send + 'static) {
    let messages = messages.clone();
    thread::spawn(move || {
        wait(&messages);
        if messages.send(Message::End).is_ok() {
            thread::sleep(Duration::from_secs(1));
            give_back();
            end(2);
        }
    });
}

/// Errors are ignored: the terminal may be gone, and there is nobody left to tell.
fn give_back() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
}

fn end(status: i32) -> ! {
    crate::oracle::end_all();
    process::exit(status)
}
