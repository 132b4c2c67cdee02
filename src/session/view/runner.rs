//! The learner's thread: it reports to a [`Timeline`](super::Timeline), and waits for its orders.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::{Hypothesis, Shown, Status, Wake};
use crate::grammar::Form;
use crate::learn::exhaustive::Table;
use crate::learn::{Algorithm, Learner, Observer, Oracle, Question, Reply, Verdict};
use crate::model::{Answer, Control, Error, Result, Source};
use crate::session::{OracleSpec, Run};

/// With a helper at full speed, building hypotheses takes at most one part in so many of the time.
const HYPOTHESIS_SHARE: u32 = 8;

/// Who answers the questions.
#[derive(Clone, Debug)]
pub enum Answerer {
    /// The person at the keyboard.
    Person,
    /// A program or a grammar, which is first tried on the person's answers.
    Untested(OracleSpec),
    /// A program or a grammar.
    Trusted(OracleSpec),
}

pub(super) enum Notice<L: Shown> {
    Verdict(usize, Verdict, Option<Arc<Hypothesis<L>>>),
    Hypothesis(Arc<Hypothesis<L>>),
    Table(Table),
    /// What [`Timeline`](super::Timeline) keeps under these names.
    Ended {
        missed: Vec<usize>,
        ran_out: bool,
        doubt: Option<String>,
    },
    Status(Status<L::Sample>),
}

pub(super) enum Order {
    Allow(usize),
    Reply(Option<bool>),
    Pace(Duration),
    Stop,
}

/// The learner's ends of the channels to its timeline.
pub(super) struct Wires<L: Shown> {
    pub notices: Sender<Notice<L>>,
    pub orders: Receiver<Order>,
    pub answers: Sender<Answer<L::Sample>>,
    pub wake: Wake,
}

pub(super) struct Runner<L: Shown> {
    run: Run<L>,
    wires: Wires<L>,
    control: Control,
    allowed: Cell<usize>,
    pace: Cell<Duration>,
    reply: Cell<Option<Option<bool>>>,
    /// While a helper answers: when another hypothesis may be built for the screen.
    next_hypothesis: Cell<Option<Instant>>,
}

impl<L: Shown> Runner<L> {
    pub fn new(run: Run<L>, wires: Wires<L>, control: Control) -> Self {
        Self {
            run,
            wires,
            control,
            allowed: Cell::default(),
            pace: Cell::default(),
            reply: Cell::default(),
            next_hypothesis: Cell::default(),
        }
    }

    pub fn run(self, answerer: &Answerer) {
        let status = self.learn(answerer).unwrap_or_else(|error| match error {
            Error::Interrupted => Status::Stopped,
            error => Status::Failed(error.to_string()),
        });
        self.notify(Notice::Status(status));
    }

    fn learn(&self, answerer: &Answerer) -> Result<Status<L::Sample>> {
        let (run, control) = (&self.run, &self.control);
        let refusals = run.refusals(control)?;
        if !refusals.is_empty() {
            return Ok(Status::Refused(refusals));
        }
        if let Some(contradiction) = run.contradictions(control)?.into_iter().next() {
            return Ok(Status::Contradicted(contradiction));
        }
        if run.order().is_empty() || !self.asks() && run.settings().batch {
            return Ok(Status::Done);
        }
        let mut helper = match answerer {
            Answerer::Untested(spec) | Answerer::Trusted(spec) if self.asks() => {
                Some(spec.start::<L>()?)
            }
            _ => None,
        };
        if let (Answerer::Untested(_), Some(helper)) = (answerer, &mut helper) {
            let disputed = run.disputed_by(helper.as_mut(), control)?;
            if !disputed.is_empty() {
                return Ok(Status::Disputed(disputed));
            }
        }
        self.wait_until(None, || self.allowed.get() > 0)?;
        self.next_hypothesis
            .set(helper.is_some().then(Instant::now));
        let mut desk = Desk {
            runner: self,
            helper,
        };
        let mut outcome = run.learn(Some(&mut desk), &mut &*self, control)?;
        if self.asks() {
            let grammar = hypothesis(&mut |form| outcome.learner.grammar(form, control))?;
            self.notify(Notice::Hypothesis(grammar));
        }
        self.notify(Notice::Ended {
            missed: outcome.learner.missed().to_vec(),
            ran_out: self.asks() && outcome.questions == run.max_questions,
            doubt: outcome.learner.doubt().map(str::to_owned),
        });
        Ok(Status::Done)
    }

    fn asks(&self) -> bool {
        self.run.algorithm().asks()
    }

    fn notify(&self, notice: Notice<L>) {
        if self.wires.notices.send(notice).is_ok() {
            (self.wires.wake)();
        }
    }

    /// Takes the orders that have come, then waits for more until `done` or the deadline.
    fn wait_until(&self, deadline: Option<Instant>, done: impl Fn() -> bool) -> Result<()> {
        loop {
            let patience = match deadline {
                _ if done() => Duration::ZERO,
                Some(deadline) => deadline.saturating_duration_since(Instant::now()),
                None => Duration::MAX,
            };
            match self.wires.orders.recv_timeout(patience) {
                Ok(Order::Allow(samples)) => self.allowed.set(samples),
                Ok(Order::Reply(member)) => self.reply.set(Some(member)),
                Ok(Order::Pace(pause)) => self.pace.set(pause),
                Err(RecvTimeoutError::Timeout) => return Ok(()),
                Ok(Order::Stop) | Err(_) => return Err(Error::Interrupted),
            }
        }
    }
}

fn hypothesis<L>(build: &mut dyn FnMut(Form) -> Result<L>) -> Result<Arc<Hypothesis<L>>> {
    Ok(Arc::new(Hypothesis {
        readable: build(Form::Readable)?,
        raw: build(Form::Raw)?,
    }))
}

impl<L: Shown> Observer<L> for &Runner<L> {
    fn verdict(
        &mut self,
        index: usize,
        verdict: Verdict,
        learner: &mut dyn Learner<L>,
    ) -> Result<()> {
        // The exhaustive learner may also drop rules on a sample that it parses.
        let changed = verdict == Verdict::Rebuilt || self.run.algorithm() == Algorithm::Exhaustive;
        let build = || hypothesis(&mut |form| learner.grammar(form, &self.control));
        let grammar = (self.asks() && changed).then(build).transpose()?;
        self.notify(Notice::Verdict(index, verdict, grammar));
        let is_last = index + 1 == self.run.order().len();
        self.wait_until(None, || is_last || self.allowed.get() > index + 1)
    }

    fn answer(&mut self, answer: &Answer<L::Sample>) -> Result<()> {
        // The person's answers are on disk before they get here.
        if answer.by != Source::Person && self.wires.answers.send(answer.clone()).is_ok() {
            (self.wires.wake)();
        }
        Ok(())
    }

    fn hypothesis(&mut self, build: &mut dyn FnMut(Form) -> Result<L>) -> Result<()> {
        let start = Instant::now();
        if self.next_hypothesis.get().is_some_and(|due| start < due) && self.pace.get().is_zero() {
            return Ok(());
        }
        self.notify(Notice::Hypothesis(hypothesis(build)?));
        let later = start + start.elapsed() * HYPOTHESIS_SHARE;
        self.next_hypothesis.update(|due| due.and(Some(later)));
        Ok(())
    }

    fn table(&mut self, table: &Table) -> Result<()> {
        self.notify(Notice::Table(table.clone()));
        Ok(())
    }
}

/// Where questions go: to the person, or to a helper while the person watches.
struct Desk<'a, L: Shown> {
    runner: &'a Runner<L>,
    helper: Option<Box<dyn Oracle<L::Sample> + Send>>,
}

impl<L: Shown> Oracle<L::Sample> for Desk<'_, L> {
    fn ask(&mut self, question: &Question<L::Sample>, control: &Control) -> Result<Option<bool>> {
        let runner = self.runner;
        let Some(helper) = &mut self.helper else {
            runner.notify(Notice::Status(Status::Asking(question.clone())));
            runner.wait_until(None, || runner.reply.get().is_some())?;
            return Ok(runner.reply.take().flatten());
        };
        // The check of the first sample comes before any step, where the screen has nothing to show.
        if question.reason.is_empty() {
            return helper.ask(question, control);
        }
        let pace = runner.pace.get();
        runner.notify(Notice::Status(Status::Watching(question.clone())));
        runner.wait_until(Some(Instant::now() + pace), || runner.pace.get() < pace)?;
        let member = helper.ask(question, control);
        runner.notify(Notice::Status(Status::Learning));
        member
    }

    fn source(&self) -> Source {
        self.helper
            .as_ref()
            .map_or(Source::Person, |helper| helper.source())
    }

    fn remark(&mut self) -> String {
        let helper = self.helper.as_mut();
        helper.map_or_else(String::new, |helper| helper.remark())
    }

    fn ask_all(
        &mut self,
        questions: &[&Question<L::Sample>],
        control: &Control,
        reply: &mut Reply<'_>,
    ) -> Result<()> {
        for (at, question) in questions.iter().enumerate() {
            self.runner.wait_until(None, || true)?;
            if let Some(helper) = self
                .helper
                .as_mut()
                .filter(|_| self.runner.pace.get().is_zero())
            {
                let mut shifted = |more, member, by| reply(at + more, member, by);
                return helper.ask_all(&questions[at..], control, &mut shifted);
            }
            reply(at, self.ask(question, control)?, self.source())?;
        }
        Ok(())
    }
}
