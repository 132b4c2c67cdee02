//! A progress bar for long work, on a terminal only.

use std::io::{IsTerminal, stderr, stdout};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::Control;

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);

/// Does some work, showing what it reports to its [`Control`].
pub fn with_progress<T>(work: impl FnOnce(&Control) -> T) -> T {
    let control = &Control::default();
    if !stderr().is_terminal() {
        return work(control);
    }
    std::thread::scope(|scope| {
        let (_working, done) = channel();
        scope.spawn(move || show(control, &done));
        work(control)
    })
}

/// The same for work that prints as it goes. On a terminal the output itself shows the progress.
pub fn while_printing<T>(work: impl FnOnce(&Control) -> T) -> T {
    match stdout().is_terminal() {
        true => work(&Control::default()),
        false => with_progress(work),
    }
}

fn show(control: &Control, done: &Receiver<()>) {
    let goes_on = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !goes_on(PATIENCE) {
        return;
    }
    let bar = ProgressBar::no_length();
    loop {
        let progress = control.progress();
        let template = match (progress.done, progress.total) {
            (0, 0) => "{spinner} {msg} {elapsed}",
            (_, 0) => "{spinner} {msg} {human_pos} {elapsed}",
            _ => "{spinner} {msg} {wide_bar} {percent:>3}% {elapsed}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.update(|state| {
            state.set_len(progress.total);
            state.set_pos(progress.done);
        });
        bar.set_message(progress.stage);
        if !goes_on(FRAME) {
            return bar.finish_and_clear();
        }
    }
}
