//! One piece of work on a thread of its own, cancelled when nobody waits for it any more.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use crate::model::{Control, Result};
use crate::session::view::Wake;

pub struct Task<T> {
    pub control: Control,
    result: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(wake: &Wake, work: impl FnOnce(&Control) -> Result<T> + Send + 'static) -> Self {
        let (control, (sender, result)) = (Control::default(), mpsc::channel());
        let (own, wake) = (control.clone(), wake.clone());
        thread::spawn(move || {
            if sender.send(work(&own)).is_ok() {
                wake();
            }
        });
        Self { control, result }
    }

    /// The result of the task in this slot, if it ends by the deadline. The slot is then empty.
    pub fn take(slot: &mut Option<Self>, deadline: Instant) -> Option<Result<T>> {
        let patience = deadline.saturating_duration_since(Instant::now());
        let result = slot.as_ref()?.result.recv_timeout(patience).ok()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.control.cancel();
    }
}
