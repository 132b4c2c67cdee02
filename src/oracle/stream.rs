//! A program that is started once, and answers line by line.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::time::Duration;

use super::Program;
use super::process::{Deadline, Pipe, Process};
use super::program::Failure;
use crate::learn::{Oracle, Question};
use crate::model::{Control, Result, Sample, Source};

/// A pipe that is ready takes this many bytes without blocking, on every system.
const ATOMIC_WRITE: usize = 512;
/// A longer line is no answer, whatever follows.
const LONGEST_ANSWER: usize = 80;
/// How long a program has to tidy up after its input ends.
const FAREWELL: Duration = Duration::from_millis(500);

/// Sends one JSON string a line, and reads `yes` or `no` for each.
pub struct StreamOracle {
    program: Program,
    /// Started at the first question, and again after one that went wrong.
    running: Option<Conversation>,
}

struct Conversation {
    process: Process,
    questions: ChildStdin,
    answers: ChildStdout,
}

impl StreamOracle {
    /// The oracle that talks to this program.
    pub fn new(program: Program) -> Self {
        Self {
            program,
            running: None,
        }
    }

    fn converse(&mut self, candidate: &str, control: &Control) -> Result<bool, Failure> {
        let deadline = Deadline::new(self.program.timeout, control);
        let conversation = match &mut self.running {
            Some(running) => {
                running.expect_silence(&deadline)?;
                running
            }
            stopped => stopped.insert(Conversation::start(&self.program)?),
        };
        conversation.send(candidate, &deadline)?;
        conversation.receive(&deadline)
    }
}

impl<S: Sample> Oracle<S> for StreamOracle {
    fn ask(&mut self, question: &Question<S>, control: &Control) -> Result<Option<bool>> {
        let candidate = question.sample.text();
        let answer = self.converse(&candidate, control).or_else(|failure| {
            let remark = Oracle::<S>::remark(self);
            // A late answer must not be taken for that of the next question.
            self.running = None;
            self.program.judge(failure, &candidate, &remark)
        });
        answer.map(Some)
    }

    fn source(&self) -> Source {
        Source::Program
    }

    fn remark(&mut self) -> String {
        let running = self.running.as_mut();
        running.map_or_else(String::new, |running| running.process.remark())
    }
}

impl Drop for StreamOracle {
    fn drop(&mut self) {
        if let Some(mut running) = self.running.take() {
            drop(running.questions);
            let _ = (running.process).wait(&Deadline::new(FAREWELL, &Control::default()));
        }
    }
}

impl Conversation {
    fn start(program: &Program) -> Result<Self, Failure> {
        let mut process = Process::start(|| {
            let mut command = program.command();
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            Ok((command, None))
        })?;
        let pipes = process.child.stdin.take().zip(process.child.stdout.take());
        let (questions, answers) = pipes.ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        Ok(Self {
            process,
            questions,
            answers,
        })
    }

    /// A line that comes before its question would put every later answer out of step.
    fn expect_silence(&mut self, deadline: &Deadline) -> Result<(), Failure> {
        let pipe = Pipe::Reading(self.answers.as_fd());
        if self.process.poll(Some(pipe), 0)? {
            return self.receive(deadline).and(Err(Failure::Flood));
        }
        Ok(())
    }

    fn send(&mut self, candidate: &str, deadline: &Deadline) -> Result<(), Failure> {
        let line = serde_json::to_string(candidate).map_err(io::Error::from)? + "\n";
        for chunk in line.as_bytes().chunks(ATOMIC_WRITE) {
            let pipe = Pipe::Writing(self.questions.as_fd());
            self.process.wait_for(pipe, deadline)?;
            if self.questions.write_all(chunk).is_err() {
                // It has stopped reading. What it printed, or how it ended, will say why.
                break;
            }
        }
        Ok(())
    }

    fn receive(&mut self, deadline: &Deadline) -> Result<bool, Failure> {
        let mut heard = Vec::new();
        while !heard.contains(&b'\n') && heard.len() <= LONGEST_ANSWER {
            let pipe = Pipe::Reading(self.answers.as_fd());
            self.process.wait_for(pipe, deadline)?;
            let mut buffer = [0; LONGEST_ANSWER];
            match self.answers.read(&mut buffer)? {
                0 if heard.is_empty() => return Err(Failure::Ended(self.process.wait(deadline)?)),
                0 => break,
                length => heard.extend_from_slice(&buffer[..length]),
            }
        }
        let heard = String::from_utf8_lossy(&heard);
        let (line, more) = heard.split_once('\n').unwrap_or((&heard, ""));
        match line.trim() {
            "yes" | "no" if !more.is_empty() => Err(Failure::Flood),
            "yes" => Ok(true),
            "no" => Ok(false),
            other => Err(Failure::Nonsense(other.to_owned())),
        }
    }
}
