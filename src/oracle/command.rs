//! A command that is run once for each question, and answers by its exit status.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use super::Program;
use super::process::{Deadline, Process};
use super::program::Failure;
use crate::learn::{Oracle, Question, Reply};
use crate::model::{Control, Result, Sample, Source};

/// Exit status 0 is a yes, and any other is a no.
pub struct CommandOracle {
    program: Program,
    remark: String,
}

impl CommandOracle {
    /// The oracle that runs this program.
    pub fn new(program: Program) -> Self {
        Self {
            program,
            remark: String::new(),
        }
    }
}

impl<S: Sample> Oracle<S> for CommandOracle {
    fn ask(&mut self, question: &Question<S>, control: &Control) -> Result<Option<bool>> {
        let candidate = question.sample.text();
        decide(&self.program, &candidate, control, &mut self.remark).map(Some)
    }

    fn source(&self) -> Source {
        Source::Program
    }

    fn remark(&mut self) -> String {
        self.remark.clone()
    }

    fn ask_all(
        &mut self,
        questions: &[&Question<S>],
        control: &Control,
        reply: &mut Reply<'_>,
    ) -> Result<()> {
        let (program, next) = (&self.program, &AtomicUsize::new(0));
        let (sender, results) = mpsc::channel();
        std::thread::scope(|scope| {
            for _ in 0..program.jobs.clamp(1, questions.len().max(1)) {
                let sender = sender.clone();
                scope.spawn(move || {
                    let take = || Some(next.fetch_add(1, Relaxed));
                    for at in std::iter::from_fn(take).take_while(|&at| at < questions.len()) {
                        let candidate = questions[at].sample.text();
                        let result = decide(program, &candidate, control, &mut String::new());
                        if result.is_err() {
                            next.store(questions.len(), Relaxed);
                        }
                        if sender.send((at, result)).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            reply_in_order(results, reply)
        })
    }
}

/// Hands answers over in the order of their questions, whichever job finished first. After a
/// failure, those that were under way are still handed over: each may have been costly.
fn reply_in_order(
    results: mpsc::Receiver<(usize, Result<bool>)>,
    reply: &mut Reply<'_>,
) -> Result<()> {
    let (mut waiting, mut due) = (BTreeMap::new(), 0);
    let mut failure = None;
    for (at, result) in results {
        waiting.insert(at, result);
        while let Some(result) = waiting.remove(&due) {
            match result {
                Ok(member) => reply(due, Some(member), Source::Program)?,
                Err(error) => failure = failure.or(Some(error)),
            }
            due += 1;
        }
    }
    failure.map_or(Ok(()), Err)
}

fn decide(
    program: &Program,
    candidate: &str,
    control: &Control,
    remark: &mut String,
) -> Result<bool> {
    control.check()?;
    let answer = start(program, candidate).and_then(|mut process| {
        let status = process.wait(&Deadline::new(program.timeout, control));
        *remark = process.remark();
        let status = status?;
        let code = status.code().ok_or(Failure::Ended(status))?;
        Ok(code == 0)
    });
    answer.or_else(|failure| program.judge(failure, candidate, remark))
}

fn start(program: &Program, candidate: &str) -> Result<Process, Failure> {
    Process::start(|| {
        let file = program.write(candidate)?;
        let mut command = program.command();
        if program.stdin {
            command.stdin(file.reopen()?);
        } else {
            command.arg(file.path()).stdin(Stdio::null());
        }
        command.stdout(Stdio::null());
        Ok((command, Some(file.into_temp_path())))
    })
}
