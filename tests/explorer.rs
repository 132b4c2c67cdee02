//! The real explorer, in a pseudo-terminal.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
const END: &str = "\x1b[F";
const RIGHT: &str = "\x1b[C";

/// The user's side of the terminal.
struct Master {
    pty: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
}

struct Terminal {
    master: Option<Master>,
    first_modes: String,
    parser: vt100::Parser,
    child: Box<dyn Child + Send + Sync>,
}

fn modes(pty: &dyn MasterPty) -> String {
    format!("{:?}", pty.get_termios().unwrap().local_flags)
}

impl Terminal {
    fn run(folder: &Path, arguments: &[&str], no_colour: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_subgram"));
        command.args(arguments);
        command.cwd(folder);
        command.env("SUBGRAM_STATE_DIR", folder.join("state"));
        command.env("NO_COLOR", no_colour);
        let (first_modes, (sender, output)) = (modes(&*pair.master), mpsc::channel());
        let mut reader = pair.master.try_clone_reader().unwrap();
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes)
                && sender.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        let keys = pair.master.take_writer().unwrap();
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            master: Some(Master {
                pty: pair.master,
                keys,
                output,
            }),
            first_modes,
            parser: vt100::Parser::new(24, 80, 0),
        }
    }

    fn read(&mut self) {
        sleep(Duration::from_millis(10));
        for bytes in self
            .master
            .iter()
            .flat_map(|master| master.output.try_iter())
        {
            self.parser.process(&bytes);
        }
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        self.master
            .as_mut()
            .unwrap()
            .keys
            .write_all(keys.as_bytes())
            .unwrap();
        self
    }

    fn signal(&self, signal: Signal) {
        kill(
            Pid::from_raw(self.child.process_id().unwrap() as i32),
            signal,
        )
        .unwrap();
    }

    /// The reader lets go of the terminal at the next output, which a resize brings.
    fn close(&mut self) {
        let Master { pty, output, .. } = self.master.take().unwrap();
        drop(output);
        pty.resize(PtySize {
            rows: 25,
            ..PtySize::default()
        })
        .unwrap();
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !done(self) {
            assert!(
                Instant::now() < deadline,
                "no {what}:\n{}",
                self.parser.screen().contents()
            );
            self.read();
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |terminal| {
            terminal.parser.screen().contents().contains(text)
        })
    }

    fn ends(&mut self) -> ExitStatus {
        self.until("end", |terminal| {
            terminal.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap()
    }

    fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        modes(&*self.master.as_ref().unwrap().pty) == self.first_modes
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
    }

    fn has_colour(&self) -> bool {
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        let mut cells = cells.filter_map(|(row, column)| self.parser.screen().cell(row, column));
        cells.any(|cell| cell.fgcolor() != vt100::Color::Default)
    }

    fn answer_three(&mut self) {
        self.shows("paused").send(END);
        for number in 1..=3 {
            self.shows(&format!("Question {number}:"));
            sleep(Duration::from_millis(150));
            self.send("n");
        }
        self.shows("3 answers saved");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_newcomer_steps_through_a_lesson_and_quits() {
    let folder = TempDir::new().unwrap();
    let mut terminal = Terminal::run(folder.path(), &[], "");
    terminal.shows("New here?").send("\r").shows("sample 0/2");
    terminal
        .send(RIGHT)
        .send(RIGHT)
        .shows("aa and a are both samples");
    assert!(terminal.shows("2 rules").has_colour() && !terminal.is_restored());
    assert!(terminal.send("q").ends().success());
    terminal.until("restored terminal", |terminal| terminal.is_restored());
    assert!(
        !folder.path().join("state").exists(),
        "nothing was typed, so nothing is kept"
    );
}

#[test]
fn a_file_plays_to_its_end_with_no_colour_if_asked() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("pairs.txt"), "c\nacb\n").unwrap();
    let mut terminal = Terminal::run(folder.path(), &["pairs.txt"], "1");
    assert!(
        !terminal
            .shows("sample 2/2 · done")
            .shows("7 rules")
            .has_colour()
    );
}

#[test]
fn a_signal_restores_the_terminal() {
    for signal in [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP] {
        let folder = TempDir::new().unwrap();
        let mut terminal = Terminal::run(folder.path(), &["--lesson", "pets"], "");
        terminal.shows("paused");
        terminal.signal(signal);
        terminal.ends();
        terminal.until(signal.as_str(), |terminal| terminal.is_restored());
    }
}

#[test]
fn ctrl_c_and_a_closed_terminal_end_a_hanging_oracle_too() {
    for close in [false, true] {
        let folder = TempDir::new().unwrap();
        let oracle = "sh -c 'echo $$ > pid; exec sleep 600'";
        let arguments = [
            "--lesson",
            "paths",
            "--oracle-cmd",
            oracle,
            "--oracle-timeout",
            "600",
        ];
        let mut terminal = Terminal::run(folder.path(), &arguments, "");
        let pid = || {
            fs::read_to_string(folder.path().join("pid"))
                .ok()?
                .trim()
                .parse::<i32>()
                .ok()
        };
        terminal
            .shows("paused")
            .send(END)
            .until("oracle", |_| pid().is_some());
        match close {
            true => terminal.close(),
            false => _ = terminal.send("\x03"),
        }
        terminal.ends();
        terminal.until("restored terminal", |terminal| {
            close || terminal.is_restored()
        });
        terminal.until("end of the oracle", |_| {
            let state = Command::new("ps")
                .args(["-o", "stat=", "-p", &pid().unwrap().to_string()])
                .output();
            matches!(state.unwrap().stdout.trim_ascii(), [] | [b'Z', ..])
        });
    }
}

#[test]
fn answers_survive_a_closed_terminal_and_a_kill() {
    for close in [true, false] {
        let folder = TempDir::new().unwrap();
        let mut terminal = Terminal::run(folder.path(), &["--lesson", "brackets"], "");
        terminal.answer_three();
        match close {
            true => terminal.close(),
            false => terminal.signal(Signal::SIGKILL),
        }
        terminal.ends();
        let mut terminal = Terminal::run(folder.path(), &[], "");
        terminal
            .shows("3 answers")
            .send("\tJ\r")
            .shows("Question 4:");
    }
}

#[test]
fn a_bad_file_is_reported_before_the_terminal_is_taken() {
    let folder = TempDir::new().unwrap();
    let mut terminal = Terminal::run(folder.path(), &["missing.txt"], "");
    assert_eq!(terminal.ends().exit_code(), 2);
    assert!(terminal.shows("missing.txt").is_restored());
}

#[test]
fn without_a_terminal_it_says_to_use_learn() {
    let output = Command::new(env!("CARGO_BIN_EXE_subgram"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("subgram learn"));
}
