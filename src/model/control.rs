//! Cancelling long work, and watching its progress, from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Error, Result};

/// A handle shared between some work and whoever waits for it. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    report: Arc<Report>,
}

#[derive(Debug, Default)]
struct Report {
    done: AtomicU64,
    stage: Mutex<(&'static str, u64)>,
}

/// How far the work has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as `reading samples`.
    pub stage: &'static str,
    /// Steps finished.
    pub done: u64,
    /// Steps in all, or 0 if that is unknown.
    pub total: u64,
}

impl Control {
    /// A handle for a part of the work: cancelled along with this one, but with a progress of
    /// its own that does not hide that of the whole.
    pub fn quiet(&self) -> Self {
        Self {
            cancelled: self.cancelled.clone(),
            report: Arc::default(),
        }
    }

    /// Asks the work to stop at its next [`check`](Self::check).
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails with [`Error::Interrupted`] once cancelled. Cheap enough for inner loops.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        Ok(())
    }

    /// Starts a stage of `total` steps; 0 means unknown.
    pub fn begin(&self, stage: &'static str, total: usize) {
        *self.stage() = (stage, total as u64);
        self.report.done.store(0, Relaxed);
    }

    /// Reports `done` steps of the current stage, then does a [`check`](Self::check).
    #[inline]
    pub fn reach(&self, done: usize) -> Result<()> {
        self.report.done.store(done as u64, Relaxed);
        self.check()
    }

    /// The latest report.
    pub fn progress(&self) -> Progress {
        let (stage, total) = *self.stage();
        Progress {
            stage,
            done: self.report.done.load(Relaxed),
            total,
        }
    }

    fn stage(&self) -> MutexGuard<'_, (&'static str, u64)> {
        self.report
            .stage
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}
