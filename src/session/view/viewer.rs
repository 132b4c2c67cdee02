//! Answers queries on worker threads and keeps the latest answer to each kind of query.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{Lens, Shown};
use crate::model::{Control, Error, Progress, Result};

/// Called from a worker thread when there is something new to draw.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// What one pane wants to show. Equal queries have equal answers.
pub trait Query<L: Shown>: Clone + PartialEq + Send + 'static {
    /// The answer.
    type View: Send + Sync + 'static;
    /// Costly queries have a thread of their own, and are dropped when no longer wanted.
    const COSTLY: bool;

    /// Works out the answer.
    fn answer(&self, lens: &mut Lens<L>, control: &Control) -> Result<Self::View>;
}

/// The state of a query.
pub enum Fetched<V> {
    /// Its answer.
    Ready(Arc<V>),
    /// No answer yet, but perhaps that of the previous query of its kind.
    Working(Option<Arc<V>>),
    /// Why it has none.
    Failed(String),
}

impl<V> Fetched<V> {
    /// The answer, or the previous one to show in the meantime.
    pub fn latest(&self) -> Option<Arc<V>> {
        match self {
            Self::Ready(view) | Self::Working(Some(view)) => Some(view.clone()),
            _ => None,
        }
    }

    /// The answer to this very query.
    pub fn ready(&self) -> Option<Arc<V>> {
        self.latest().filter(|_| matches!(self, Self::Ready(_)))
    }
}

type Erased = Arc<dyn Any + Send + Sync>;
type Job<L> = Box<dyn FnOnce(&mut Lens<L>) -> Done + Send>;
type Done = (TypeId, Result<Erased>);

#[derive(Default)]
struct Slot {
    /// The query last sent, until its answer goes out of date.
    query: Option<Box<dyn Any>>,
    running: Option<(Control, Instant)>,
    view: Option<Erased>,
    failure: Option<Error>,
    costly: bool,
    wanted: bool,
    quiet: bool,
}

/// The workers and their answers.
pub struct Viewer<L: Shown> {
    /// The quick lane, then the costly one.
    lanes: [Sender<Job<L>>; 2],
    done: Receiver<Done>,
    slots: FxHashMap<TypeId, Slot>,
    names: Arc<crate::session::Names>,
}

impl<L: Shown> Viewer<L> {
    /// Starts the workers, each with a lens of its own.
    pub fn new(lens: impl Fn() -> Lens<L>, wake: &Wake) -> Self {
        let (finished, done) = mpsc::channel();
        let lane = || {
            let (sender, jobs) = mpsc::channel::<Job<L>>();
            let (mut lens, finished, wake) = (lens(), finished.clone(), wake.clone());
            thread::spawn(move || {
                for job in jobs {
                    if finished.send(job(&mut lens)).is_ok() {
                        wake();
                    }
                }
            });
            sender
        };
        Self {
            lanes: [lane(), lane()],
            done,
            slots: FxHashMap::default(),
            names: Arc::default(),
        }
    }

    /// Puts the user's names on nonterminals from now on.
    pub fn set_names(&mut self, names: crate::session::Names) {
        self.names = Arc::new(names);
        self.slots.values_mut().for_each(|slot| slot.query = None);
    }

    /// The state of a query, which is started if it is new. Never waits.
    pub fn get<Q: Query<L>>(&mut self, query: Q) -> Fetched<Q::View> {
        let slot = self.slots.entry(TypeId::of::<Q>()).or_default();
        (slot.wanted, slot.costly, slot.quiet) = (true, Q::COSTLY, false);
        let asked = slot.query.as_ref().and_then(|asked| asked.downcast_ref());
        let view = slot.view.clone().and_then(|view| view.downcast().ok());
        match (&slot.running, asked == Some(&query)) {
            (None, true) => {
                return match (&slot.failure, view) {
                    (None, Some(view)) => Fetched::Ready(view),
                    (None | Some(Error::Interrupted), _) => {
                        Fetched::Failed("Stopped. Esc starts it again.".into())
                    }
                    (Some(error), _) => Fetched::Failed(error.to_string()),
                };
            }
            (None, false) => {
                let (control, names) = (Control::default(), self.names.clone());
                slot.query = Some(Box::new(query.clone()));
                slot.running = Some((control.clone(), Instant::now()));
                let job = move |lens: &mut Lens<L>| {
                    lens.set_names(names);
                    let view = control.check().and_then(|()| query.answer(lens, &control));
                    (TypeId::of::<Q>(), view.map(|view| Arc::new(view) as Erased))
                };
                // A lane ends only by a panic, which the terminal guard reports.
                let _ = self.lanes[usize::from(Q::COSTLY)].send(Box::new(job));
            }
            // A quick query runs to its end, so that fast play still shows something.
            (Some(_), false) if Q::COSTLY => slot.abandon(),
            (Some(_), _) => {}
        }
        Fetched::Working(view)
    }

    /// Like [`get`](Self::get), for an extra that the user is not waiting for.
    pub fn get_quietly<Q: Query<L>>(&mut self, query: Q) -> Fetched<Q::View> {
        let fetched = self.get(query);
        self.slots.entry(TypeId::of::<Q>()).or_default().quiet = true;
        fetched
    }

    /// Takes in finished answers, waiting until the deadline if none has come. Says whether any
    /// had.
    pub fn collect(&mut self, deadline: Instant) -> bool {
        let patience = deadline.saturating_duration_since(Instant::now());
        let first = self
            .is_busy()
            .then(|| self.done.recv_timeout(patience).ok())
            .flatten();
        let any = first.is_some();
        for (kind, result) in first.into_iter().chain(self.done.try_iter()) {
            let slot = self.slots.entry(kind).or_default();
            (slot.running, slot.failure) = (None, None);
            match result {
                Ok(view) => slot.view = Some(view),
                Err(error) => slot.failure = Some(error),
            }
        }
        any
    }

    /// After a frame: drops the costly work that the frame did not ask for.
    pub fn sweep(&mut self) {
        for slot in self.slots.values_mut() {
            if !std::mem::take(&mut slot.wanted) && slot.costly && slot.running.is_some() {
                slot.abandon();
            }
        }
    }

    /// Whether any query is being worked on.
    pub fn is_busy(&self) -> bool {
        self.slots.values().any(|slot| slot.running.is_some())
    }

    /// The progress of the work that has been waited for longest, and when it began.
    pub fn awaited(&self) -> Option<(Progress, Instant)> {
        let awaited = self.slots.values().filter(|slot| !slot.quiet);
        let running = awaited.filter_map(|slot| slot.running.as_ref());
        let (control, since) = running.min_by_key(|(_, since)| *since)?;
        Some((control.progress(), *since))
    }

    /// Stops all work. A stopped query stays so until it changes or is [`retried`](Self::retry).
    pub fn stop(&self) {
        let running = self.slots.values().filter_map(|slot| slot.running.as_ref());
        running.for_each(|(control, _)| control.cancel());
    }

    /// Lets stopped queries run again, and says whether there were any.
    pub fn retry(&mut self) -> bool {
        let stopped = |slot: &&mut Slot| {
            slot.query.is_some() && matches!(slot.failure, Some(Error::Interrupted))
        };
        let slots = self.slots.values_mut().filter(stopped);
        slots.map(|slot| slot.query = None).count() > 0
    }
}

impl Slot {
    fn abandon(&mut self) {
        self.query = None;
        self.running
            .iter()
            .for_each(|(control, _)| control.cancel());
    }
}

impl<L: Shown> Drop for Viewer<L> {
    fn drop(&mut self) {
        self.stop();
    }
}
