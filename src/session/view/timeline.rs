//! What a learner has done so far. It runs on its own thread, and only as far as it is let.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::runner::{Answerer, Notice, Order, Runner, Wires};
use super::{Hypothesis, Shown, Source, Wake};
use crate::learn::exhaustive::Table;
use crate::learn::{Question, Verdict};
use crate::model::{Answer, Control, Progress, Sample};
use crate::session::{Contradiction, Run};

/// What the learner is doing.
#[derive(Clone, Debug)]
pub enum Status<S: Sample> {
    /// It works, or waits to be let further.
    Learning,
    /// It waits for the person's answer.
    Asking(Question<S>),
    /// Another oracle is about to answer this.
    Watching(Question<S>),
    /// It has read every sample.
    Done,
    /// It was told to stop.
    Stopped,
    /// These samples, by their index in the session, are beyond its limits, for these reasons.
    Refused(Vec<(usize, String)>),
    /// It cannot start until this is settled.
    Contradicted(Contradiction<S>),
    /// The oracle that was to take over disagrees with these answers.
    Disputed(Vec<Answer<S>>),
    /// It failed.
    Failed(String),
}

/// The verdicts and grammars of one run.
pub struct Timeline<L: Shown> {
    /// What the learner is doing.
    pub status: Status<L::Sample>,
    /// The exhaustive learner's table.
    pub table: Option<Table>,
    /// The samples that its last grammar does not derive, in reading order.
    pub missed: Vec<usize>,
    /// Whether it ended because it could ask no more.
    pub ran_out: bool,
    /// Its own reason to distrust the last grammar.
    pub doubt: Option<String>,
    status_since: Instant,
    verdicts: Vec<Verdict>,
    /// Each step that rebuilt the grammar, with the result.
    rebuilds: Vec<(usize, Source<L>)>,
    /// The grammar since the last verdict, if it has changed.
    current: Option<Source<L>>,
    samples: usize,
    asks: bool,
    allowed: usize,
    notices: Receiver<Notice<L>>,
    orders: Sender<Order>,
    control: Control,
    thread: JoinHandle<()>,
}

impl<L: Shown> Timeline<L> {
    /// Starts a run. What a program or a grammar answers is sent to `answers`, to be recorded.
    pub fn start(
        run: Run<L>,
        answerer: Answerer,
        answers: Sender<Answer<L::Sample>>,
        wake: Wake,
    ) -> Self {
        let ((notify, notices), (orders, obey)) = (mpsc::channel(), mpsc::channel());
        let control = Control::default();
        let (samples, asks) = (run.order().len(), run.algorithm().asks());
        let wires = Wires {
            notices: notify,
            orders: obey,
            answers,
            wake,
        };
        let runner = Runner::new(run, wires, control.clone());
        Self {
            status: Status::Learning,
            table: None,
            missed: Vec::new(),
            ran_out: false,
            doubt: None,
            status_since: Instant::now(),
            verdicts: Vec::new(),
            rebuilds: Vec::new(),
            current: None,
            samples,
            asks,
            allowed: 0,
            notices,
            orders,
            control,
            thread: thread::spawn(move || runner.run(&answerer)),
        }
    }

    /// Takes in what the learner has reported, and says whether there was anything.
    pub fn poll(&mut self) -> bool {
        let notices: Vec<Notice<L>> = self.notices.try_iter().take(100_000).collect();
        let any = !notices.is_empty();
        for notice in notices {
            match notice {
                Notice::Verdict(index, verdict, grammar) => self.note(index, verdict, grammar),
                Notice::Hypothesis(grammar) => self.current = Some(Source::Learned(grammar)),
                Notice::Table(table) => self.table = Some(table),
                Notice::Ended {
                    missed,
                    ran_out,
                    doubt,
                } => (self.missed, self.ran_out, self.doubt) = (missed, ran_out, doubt),
                Notice::Status(status) => {
                    (self.status, self.status_since) = (status, Instant::now())
                }
            }
        }
        // A batch reports no verdicts: every step is then Algorithm 1 on the samples so far.
        if matches!(self.status, Status::Done) {
            let current = self.current.take();
            for index in self.verdicts.len()..self.samples {
                self.note(index, Verdict::Rebuilt, None);
            }
            self.current = current;
        }
        any
    }

    fn note(&mut self, index: usize, verdict: Verdict, grammar: Option<Arc<Hypothesis<L>>>) {
        self.verdicts.truncate(index);
        self.rebuilds.truncate(self.rebuilds_until(index).len());
        self.verdicts.push(verdict);
        self.current = None;
        let source = match grammar {
            Some(grammar) => Some(Source::Learned(grammar)),
            None => (verdict == Verdict::Rebuilt && !self.asks)
                .then_some(Source::Substitution(index + 1)),
        };
        self.rebuilds
            .extend(source.map(|source| (index + 1, source)));
    }

    /// Lets the learner read this many samples. One that asks nothing reads a little ahead, so
    /// that the next step is instant.
    pub fn allow(&mut self, samples: usize) {
        let ahead = if self.asks { 0 } else { 32 };
        if self.allowed != samples + ahead {
            self.allowed = samples + ahead;
            self.order(Order::Allow(self.allowed));
        }
    }

    /// Answers the pending question, or puts it off.
    pub fn reply(&mut self, member: Option<bool>) {
        (self.status, self.status_since) = (Status::Learning, Instant::now());
        self.order(Order::Reply(member));
    }

    /// Sets how long each question is shown before another oracle answers it.
    pub fn pace(&self, pause: Duration) {
        self.order(Order::Pace(pause));
    }

    fn order(&self, order: Order) {
        // A learner that has ended needs no orders.
        let _ = self.orders.send(order);
    }

    /// Stops the learner. What it has done stays.
    pub fn stop(&self) {
        self.control.cancel();
        self.order(Order::Stop);
    }

    /// Stops the learner and gives it a moment to hand in its last answers.
    pub fn finish(&self) {
        self.stop();
        let deadline = Instant::now() + Duration::from_millis(300);
        while !self.thread.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// How long the status has held.
    pub fn since_status(&self) -> Duration {
        self.status_since.elapsed()
    }

    /// The learner's progress.
    pub fn progress(&self) -> Progress {
        self.control.progress()
    }

    /// Whether the learner asks questions.
    pub fn asks(&self) -> bool {
        self.asks
    }

    /// The verdict on each sample read so far.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// The steps up to this one that changed the grammar, each with the result.
    pub fn rebuilds_until(&self, step: usize) -> &[(usize, Source<L>)] {
        &self.rebuilds[..self.rebuilds.partition_point(|(at, _)| *at <= step)]
    }

    /// The first step after this one that rebuilt the grammar, if the learner has come so far.
    pub fn rebuild_after(&self, step: usize) -> Option<usize> {
        let next = self.rebuilds.get(self.rebuilds_until(step).len());
        next.map(|(at, _)| *at)
    }

    /// The grammar as the verdict of a step left it.
    pub fn grammar_after(&self, step: usize) -> Source<L> {
        let last = self.rebuilds_until(step).last();
        last.map_or(Source::Substitution(0), |(_, source)| source.clone())
    }

    /// The grammar at a step; at the newest step, with all that has been learned since.
    pub fn grammar(&self, step: usize) -> Source<L> {
        let current = self.current.clone().filter(|_| step == self.verdicts.len());
        current.unwrap_or_else(|| self.grammar_after(step))
    }

    /// The samples in the substitution graph at a step. Under Algorithm 2, a parsed sample
    /// stays out until the next rebuild.
    pub fn graph(&self, step: usize) -> usize {
        match self.grammar_after(step) {
            Source::Substitution(read) if !self.asks => read,
            _ => step,
        }
    }
}

impl<L: Shown> Drop for Timeline<L> {
    fn drop(&mut self) {
        self.stop();
    }
}
