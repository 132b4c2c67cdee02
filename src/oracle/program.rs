//! How an oracle program is run, and what is made of its failures.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use nix::errno::Errno;
use tempfile::NamedTempFile;

use crate::model::{Error, Result};

/// A command line, and the terms on which it answers.
#[derive(Clone, Debug)]
pub struct Program {
    name: String,
    arguments: Vec<String>,
    /// The longest wait for one answer.
    pub timeout: Duration,
    /// Whether a crash or a time-out is a no, for a parser that is known to do either.
    pub crash_is_no: bool,
    /// Whether a command gets the candidate on standard input, and not as an argument.
    pub stdin: bool,
    /// The ending of the name of a candidate's file.
    pub suffix: String,
    /// How many copies of a command may run at once.
    pub jobs: usize,
}

/// Why a program gave no answer.
#[derive(Debug)]
pub(super) enum Failure {
    Interrupted,
    CannotStart(io::Error),
    Ended(ExitStatus),
    TimedOut,
    /// It printed this, which is no answer.
    Nonsense(String),
    /// It printed more than one line for one question.
    Flood,
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Program {
    /// The default for [`timeout`](Self::timeout).
    pub const TIMEOUT: Duration = Duration::from_secs(10);

    /// Splits a command line into words, as a shell would. No shell runs it.
    pub fn new(line: &str) -> Result<Self> {
        let unusable = |why| Error::Settings(format!("the oracle command {line:?} {why}"));
        let words = shell_words::split(line).map_err(|_| unusable("has a quote left open"))?;
        let mut words = words.into_iter();
        Ok(Self {
            name: words.next().ok_or_else(|| unusable("is empty"))?,
            arguments: words.collect(),
            timeout: Self::TIMEOUT,
            crash_is_no: false,
            stdin: false,
            suffix: String::new(),
            jobs: 1,
        })
    }

    /// The command line.
    pub fn line(&self) -> String {
        shell_words::join(std::iter::once(&self.name).chain(&self.arguments))
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.name);
        command.args(&self.arguments);
        command
    }

    /// A temporary file that holds exactly the candidate.
    pub(super) fn write(&self, candidate: &str) -> io::Result<NamedTempFile> {
        let mut file = tempfile::Builder::new()
            .prefix("subgram-candidate-")
            .suffix(&self.suffix)
            .tempfile()?;
        file.write_all(candidate.as_bytes())?;
        Ok(file)
    }

    /// The likely reason why a program that is there cannot be started.
    fn advice(&self, why: &io::Error) -> String {
        let name = &self.name;
        match why.raw_os_error().map(Errno::from_raw) {
            _ if !Path::new(name).is_file() => String::new(),
            _ if !name.contains('/') => format!("; for the file in this folder, write ./{name}"),
            Some(Errno::EACCES) => "; make it executable with chmod +x".to_owned(),
            Some(Errno::ENOEXEC | Errno::ENOENT) => {
                "; a script needs a first line such as #!/usr/bin/env python3, ended by LF alone"
                    .to_owned()
            }
            _ => String::new(),
        }
    }

    /// Turns a failure into an error that says what to do, or into a no if the user allows that.
    pub(super) fn judge(&self, failure: Failure, candidate: &str, remark: &str) -> Result<bool> {
        const OR_NO: &str = "pass --oracle-crash no to count this as a no";
        super::process::halt_if_ending();
        let what = match failure {
            Failure::Interrupted => return Err(Error::Interrupted),
            Failure::Ended(_) | Failure::TimedOut if self.crash_is_no => return Ok(false),
            Failure::CannotStart(why) => format!("cannot be started: {why}{}", self.advice(&why)),
            Failure::Ended(status) => format!("ended with no answer ({status}); {OR_NO}"),
            Failure::TimedOut => format!(
                "timed out: no answer in {} s (a stream must flush each line); raise --oracle-timeout, \
                 or {OR_NO}",
                self.timeout.as_secs_f64()
            ),
            Failure::Nonsense(text) => format!("printed {text:?}, which is neither yes nor no"),
            Failure::Flood => "printed more than one line for one question".to_owned(),
            Failure::Io(why) => format!("cannot be given the candidate: {why}"),
        };
        let mut message = format!("`{}` {what}", self.line());
        if !remark.is_empty() {
            message += &format!(". It last said {remark:?}");
        }
        if let Ok((_, path)) = self.write(candidate).and_then(|file| Ok(file.keep()?)) {
            message += &format!(". The candidate is in {}", path.display());
        }
        Err(Error::Oracle(message))
    }
}
