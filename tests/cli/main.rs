//! The command line, oracles and journals, on the real program.

mod commands;
mod oracles;
mod sessions;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::TempDir;

const PAIRS: &str = "# subgram 1, tokens: chars\nS -> 'a' S 'b' | 'c'\n";

/// Says whether a file holds aⁿcbⁿ.
const MEMBER: &str = r#"
word=$(cat "$1"; echo .); word=${word%.}
while case $word in a*b) true;; *) false;; esac; do word=${word#a}; word=${word%b}; done
[ "$word" = c ]"#;

/// The same as a stream, which logs each question, and runs the commands in `$1` in place of its fourth answer.
const STREAM: &str = r#"
n=0
while IFS= read -r line; do
  n=$((n + 1)); [ $n = 4 ] && eval "$1"
  printf '%s\n' "$line" >> asked
  word=${line#\"}; word=${word%\"}
  while case $word in a*b) true;; *) false;; esac; do word=${word#a}; word=${word%b}; done
  if [ "$word" = c ]; then echo yes; else echo no; fi
done"#;

const LEARN: &str = "subgram learn pairs.txt --session s --oracle-stream";

/// A folder with samples and oracles, in which shell commands run.
struct Desk(TempDir);

#[derive(Debug)]
struct Done {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("pairs.txt", "c\nacb\naacbb\naaacbbb\n");
        desk.write("pairs.cfg", PAIRS);
        desk.write("member.sh", MEMBER);
        desk.write("stream.sh", STREAM);
        fs::create_dir(desk.0.path().join("tmp")).unwrap();
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn answers(&self, name: &str) -> usize {
        self.read(name).matches(r#""answer":"#).count()
    }

    fn command(&self, line: &str) -> Command {
        let program = std::path::Path::new(env!("CARGO_BIN_EXE_subgram"));
        let folder = program.parent().unwrap().display();
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", line])
            .current_dir(self.0.path())
            .env("PATH", format!("{folder}:{}", env!("PATH")))
            .env(
                "FIXTURES",
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"),
            )
            .env("TMPDIR", self.0.path().join("tmp"))
            .env("SUBGRAM_STATE_DIR", self.0.path().join("state"))
            .stdin(Stdio::null());
        command
    }

    fn run(&self, line: &str) -> Done {
        let done = self.command(line).output().unwrap();
        Done {
            status: done.status.code().unwrap(),
            out: String::from_utf8(done.stdout).unwrap(),
            err: String::from_utf8(done.stderr).unwrap(),
        }
    }

    /// The output of a command that must succeed in silence.
    fn ok(&self, line: &str) -> String {
        let done = self.run(line);
        assert_eq!((done.status, &*done.err), (0, ""), "{line}");
        done.out
    }

    /// Checks that a command fails with a message that has these parts, and prints no result.
    fn fails(&self, line: &str, parts: &[&str]) {
        let done = self.run(line);
        assert_eq!((done.status, &*done.out), (2, ""), "{line}: {done:?}");
        let plain = done.err.lines().all(|line| line.starts_with("subgram: "));
        let complete = parts.iter().all(|part| done.err.contains(part));
        assert!(plain && complete, "{line}: {}", done.err);
    }

    /// Starts a `learn` whose oracle hangs at the fourth question, with a child of its own.
    /// Returns once it does, with the ids of the oracle and that child.
    fn hang(&self) -> (Child, Vec<String>) {
        let line = format!(
            "exec {LEARN} \"sh stream.sh 'sleep 60 & echo \\$\\$ \\$! > ids; wait'\" --oracle-crash no"
        );
        let child = self.command(&line).stderr(Stdio::null()).spawn().unwrap();
        eventually(|| self.read("ids").ends_with('\n'));
        let ids = self.read("ids");
        (child, ids.split_whitespace().map(String::from).collect())
    }
}

fn eventually(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(30), "it never did");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn has_ended(id: &str) -> bool {
    let zombie = fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|s| s.contains(") Z"));
    zombie || kill(Pid::from_raw(id.trim().parse().unwrap()), None).is_err()
}

fn stop(child: &mut Child, signal: Signal) {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
}
