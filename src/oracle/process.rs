//! Child processes that are waited for with a deadline, and never outlive this one.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tempfile::TempPath;

use super::program::Failure;
use super::watchdog::watch;
use crate::model::Control;

/// How often a wait looks at its [`Control`].
const GLANCE_MILLISECONDS: u8 = 20;
/// How much of the end of a program's standard error is kept.
const REMARK_BYTES: usize = 400;

/// The live process groups, each with the file that it was given.
type Groups = BTreeMap<Pid, Option<TempPath>>;

static GROUPS: Mutex<Groups> = Mutex::new(BTreeMap::new());

fn groups() -> MutexGuard<'static, Groups> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every oracle program with all that it started, and lets no other start. For a thread
/// that handles signals to call just before the program exits.
pub fn end_all() {
    let mut groups = groups();
    for (group, _file) in std::mem::take(&mut *groups) {
        let _ = killpg(group, Signal::SIGKILL);
    }
    watch(groups.keys());
    // The lock stays taken, so every thread that deals with an oracle stops where it is.
    std::mem::forget(groups);
}

/// Never returns after [`end_all`], whose kills must not pass for an oracle's crash or its no.
pub(super) fn halt_if_ending() {
    drop(groups());
}

/// When a wait has to end.
pub(super) struct Deadline<'a> {
    began: Instant,
    timeout: Duration,
    control: &'a Control,
}

impl<'a> Deadline<'a> {
    pub fn new(timeout: Duration, control: &'a Control) -> Self {
        Self {
            began: Instant::now(),
            timeout,
            control,
        }
    }

    pub fn check(&self) -> Result<(), Failure> {
        self.control.check().map_err(|_| Failure::Interrupted)?;
        if self.began.elapsed() > self.timeout {
            return Err(Failure::TimedOut);
        }
        Ok(())
    }
}

/// The leader of a process group. Dropping it kills the group.
pub(super) struct Process {
    pub child: Child,
    /// `None` once it is closed.
    stderr: Option<ChildStderr>,
    said: Vec<u8>,
}

impl Process {
    /// Starts the command that `prepare` makes. The file that comes with it lasts as long as the
    /// process. Both are made under the lock, so that [`end_all`] can miss neither.
    pub fn start(
        prepare: impl FnOnce() -> io::Result<(Command, Option<TempPath>)>,
    ) -> Result<Self, Failure> {
        let mut groups = groups();
        let (mut command, file) = prepare()?;
        let started = command.stderr(Stdio::piped()).process_group(0).spawn();
        let mut child = started.map_err(Failure::CannotStart)?;
        groups.insert(group_of(&child), file);
        watch(groups.keys());
        Ok(Self {
            stderr: child.stderr.take(),
            child,
            said: Vec::new(),
        })
    }

    /// Waits for the process to end.
    pub fn wait(&mut self, deadline: &Deadline) -> Result<ExitStatus, Failure> {
        let mut nap = Duration::from_micros(20);
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(status);
            }
            deadline.check()?;
            if self.stderr.is_some() {
                // The pipe closes as the process ends, which ends this wait at once.
                self.poll(None, GLANCE_MILLISECONDS)?;
            } else {
                std::thread::sleep(nap);
                nap = (nap * 2).min(Duration::from_millis(2));
            }
        }
    }

    /// Waits until one of the process's pipes is ready, or closed.
    pub fn wait_for(&mut self, pipe: Pipe, deadline: &Deadline) -> Result<(), Failure> {
        loop {
            if self.poll(Some(pipe), GLANCE_MILLISECONDS)? {
                return Ok(());
            }
            // Something that it started may be holding the pipe open.
            if let Some(status) = self.child.try_wait()?
                && !self.poll(Some(pipe), 0)?
            {
                return Err(Failure::Ended(status));
            }
            deadline.check()?;
        }
    }

    /// Whether the pipe is ready within the time given. Meanwhile standard error is drained, so
    /// that a talkative program never blocks on it.
    pub fn poll(&mut self, pipe: Option<Pipe>, milliseconds: u8) -> io::Result<bool> {
        let stderr = self.stderr.as_ref().map(AsFd::as_fd);
        let pipes = pipe.into_iter().chain(stderr.map(Pipe::Reading));
        let mut watched: Vec<PollFd> = pipes.map(Pipe::watch).collect();
        match poll(&mut watched, milliseconds) {
            Err(Errno::EINTR) => return Ok(false),
            polled => polled?,
        };
        let is_ready = |watched: Option<&PollFd>| watched.is_some_and(|fd| fd.any() != Some(false));
        let ready = pipe.is_some() && is_ready(watched.first());
        if stderr.is_some() && is_ready(watched.last()) {
            self.listen();
        }
        Ok(ready)
    }

    /// The last line that the process wrote to standard error.
    pub fn remark(&mut self) -> String {
        let _ = self.poll(None, 0);
        let said = String::from_utf8_lossy(&self.said);
        said.trim().lines().last().unwrap_or("").trim().to_owned()
    }

    fn listen(&mut self) {
        let mut buffer = [0; 1 << 16];
        match self.stderr.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(length @ 1..)) => self.said.extend_from_slice(&buffer[..length]),
            _ => self.stderr = None,
        }
        (self.said).drain(..self.said.len().saturating_sub(REMARK_BYTES));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let group = group_of(&self.child);
        let _ = killpg(group, Signal::SIGKILL);
        // The leader may have left its group.
        let _ = self.child.kill();
        let mut groups = groups();
        groups.remove(&group);
        watch(groups.keys());
        drop(groups);
        let _ = self.child.wait();
    }
}

fn group_of(leader: &Child) -> Pid {
    Pid::from_raw(leader.id().cast_signed())
}

/// Our end of a pipe to a process.
#[derive(Clone, Copy)]
pub(super) enum Pipe<'fd> {
    Reading(BorrowedFd<'fd>),
    Writing(BorrowedFd<'fd>),
}

impl<'fd> Pipe<'fd> {
    fn watch(self) -> PollFd<'fd> {
        match self {
            Self::Reading(fd) => PollFd::new(fd, PollFlags::POLLIN),
            Self::Writing(fd) => PollFd::new(fd, PollFlags::POLLOUT),
        }
    }
}
