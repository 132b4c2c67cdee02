//! The command line, oracles and journals, on the real program.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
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

#[test]
fn learn_reports_verdicts_only_on_request_and_learns_the_same() {
    let desk = Desk::new();
    assert_eq!(desk.ok("subgram learn - < pairs.txt"), PAIRS);
    let summary = desk.ok("subgram learn pairs.txt --format summary");
    let traced = "subgram learn pairs.txt --format summary --stats stats --trace trace";
    assert_eq!(desk.ok(traced), summary);
    let stats = desk.json("stats");
    let counts = ["samples", "rebuilds", "questions"].map(|key| &stats[key]);
    assert_eq!(counts, [4, 2, 0]);
    let trace = desk.read("trace");
    let third: Value = serde_json::from_str(trace.lines().nth(2).unwrap()).unwrap();
    let expected = json!({
        "sample": 3, "text": "aacbb", "verdict": "parsed", "substrings": 6, "components": 5
    });
    assert_eq!((third, trace.lines().count()), (expected, 4));
    let rules = |options| desk.ok(&format!("subgram learn pairs.txt --format raw {options}"));
    assert_eq!(
        ["", "--batch"].map(|o| rules(o).lines().count() - 1),
        [7, 39]
    );
}

#[test]
fn check_keeps_the_order_and_one_line_a_sample() {
    let desk = Desk::new();
    let samples = (0..3000).map(|n| format!("{}c{}", "a".repeat(n % 7), "b".repeat(n % 5)));
    desk.write("many.txt", &samples.clone().collect::<Vec<_>>().join("\n"));
    let verdict = |n| if n % 7 == n % 5 { "yes" } else { "no" };
    let expected = (samples.enumerate()).map(|(n, text)| format!("{}\t{text}\n", verdict(n)));
    let done = desk.run("subgram check pairs.cfg many.txt");
    assert_eq!((done.status, done.out), (1, expected.collect()));
    desk.write("odd.jsonl", "\"a\\nb\\u2028\"\n\"\"\n");
    let done = desk.run("subgram check pairs.cfg odd.jsonl");
    assert_eq!(done.out, "no\t\"a\\nb\\u2028\"\nno\t\n");
}

#[test]
fn generated_graphs_can_be_piped_to_check() {
    let desk = Desk::new();
    let grammar = "$FIXTURES/graphs-1.grammar";
    let line = format!("subgram generate {grammar} --count 3 | subgram check {grammar} -");
    assert_eq!(desk.ok(&line).matches("yes\t").count(), 3);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let desk = Desk::new();
    desk.write("many.txt", &"acb\n".repeat(100_000));
    for line in [
        "subgram check pairs.cfg many.txt",
        "subgram generate pairs.cfg --shortest --count 600",
    ] {
        assert_eq!(desk.ok(&format!("{line} | head -n 1")).lines().count(), 1);
    }
}

#[test]
fn a_mistake_is_one_plain_message() {
    let desk = Desk::new();
    desk.write("g.dot", "graph { a -- b }");
    desk.write("escape.cfg", "S -> \x1b[2J");
    desk.fails("subgram learn missing.txt", &["missing.txt"]);
    desk.fails("subgram learn", &["no sample"]);
    desk.fails("subgram pairs.txt", &["learn"]);
    desk.fails("subgram check pairs.cfg g.dot", &["g.dot", "strings"]);
    desk.fails("subgram learn g.dot --format lark", &["graph", "lark"]);
    desk.fails(
        "subgram learn g.dot --learner exhaustive",
        &["--oracle-cmd"],
    );
    desk.fails(
        "subgram learn g.dot --oracle-grammar pairs.cfg",
        &["graphs"],
    );
    desk.fails("subgram learn pairs.txt --stats ./pairs.txt", &["an input"]);
    desk.fails("subgram learn pairs.txt -o pairs.cfg", &["--force"]);
    desk.fails(
        "subgram learn pairs.txt --learner exhaustive",
        &["for graphs"],
    );
    desk.fails("subgram score pairs.cfg", &["--reference"]);
    assert!(!desk.run("subgram generate escape.cfg").err.contains('\x1b'));
    desk.ok("subgram learn pairs.txt -o pairs.cfg --force");
}

#[test]
fn bad_samples_are_named_and_can_be_skipped() {
    let desk = Desk::new();
    let long = "a".repeat(100_000);
    desk.write("unreadable.jsonl", "\"c\"\n{\n\"acb\"\n");
    desk.write("long.txt", &format!("c\n{long}\nacb\n"));
    for file in ["unreadable.jsonl", "long.txt"] {
        let place = format!("{file}:2");
        desk.fails(
            &format!("subgram learn {file} --session s"),
            &[&place, "--skip-bad"],
        );
        assert_eq!(desk.read("s"), "");
        let done = desk.run(&format!("subgram learn {file} --skip-bad"));
        assert_eq!((done.status, &*done.out), (0, PAIRS));
        assert!(done.err.contains(&place));
    }
}

#[test]
fn non_members_are_rejected_or_named() {
    let desk = Desk::new();
    desk.write("no.txt", "aaaacbbbb\n");
    let done = desk.run("subgram learn pairs.txt --negatives no.txt --learner substitution");
    assert_eq!((done.status, &*done.out), (0, PAIRS));
    assert!(done.err.contains("no.txt:1") && done.err.contains("aaaacbbbb"));
    desk.ok("subgram learn pairs.txt --negatives no.txt > g && subgram check g pairs.txt");
    assert_eq!(desk.run("subgram check g no.txt").out, "no\taaaacbbbb\n");
    desk.write("no.txt", "x\nacb\n");
    let line = "subgram learn pairs.txt --negatives no.txt";
    desk.fails(line, &["contradiction", "pairs.txt:2", "no.txt:2"]);
}

#[test]
fn every_oracle_and_any_number_of_jobs_give_one_result() {
    let desk = Desk::new();
    let learn = |name: &str, oracle: &str| {
        let options = format!("--tokens chars --session {name} --stats stats {oracle}");
        let grammar = desk.ok(&format!("subgram learn pairs.txt {options}"));
        (grammar, desk.json("stats")["questions"].as_u64().unwrap())
    };
    let (grammar, questions) = learn("stream", "--oracle-stream 'sh stream.sh'");
    assert_eq!(desk.read("asked").lines().count() as u64, questions);
    assert_eq!(desk.ok("sort asked | uniq -d"), "");
    assert_eq!(desk.ok("grep -xE '\"(c|acb|aacbb)\"' asked"), "\"c\"\n");
    let expected = (grammar, questions);
    assert_eq!(learn("one", "--oracle-cmd 'sh member.sh'"), expected);
    assert_eq!(learn("four", "--oracle-cmd 'sh member.sh' -j 4"), expected);
    assert_eq!(learn("grammar", "--oracle-grammar pairs.cfg"), expected);
    assert_eq!(desk.read("one"), desk.read("four"));
    assert_eq!(desk.ok("ls tmp"), "");
}

#[test]
fn an_oracle_that_rejects_the_first_sample_is_an_error() {
    let desk = Desk::new();
    let line = "subgram learn pairs.txt --oracle-cmd \"sh -c 'echo no module >&2; exit 1'\"";
    desk.fails(line, &["pairs.txt:1", "no module"]);
    desk.run(&format!("{LEARN} 'sh stream.sh' --max-questions 2"));
    desk.fails(
        &format!("{line} --session s"),
        &["pairs.txt:1", "no module"],
    );
    assert_eq!(desk.answers("s"), 2);
}

#[test]
fn a_session_goes_on_where_the_questions_ran_out() {
    let desk = Desk::new();
    let whole = desk.ok("subgram learn pairs.txt --oracle-stream 'sh stream.sh'");
    let asked = desk.ok("cat asked; rm asked");
    let partial = desk.run(&format!("{LEARN} 'sh stream.sh' --max-questions 3"));
    assert_eq!((partial.status, desk.read("asked").lines().count()), (0, 3));
    assert_eq!(desk.ok("subgram learn --session s"), partial.out);
    for _ in 0..2 {
        assert_eq!(desk.ok(&format!("{LEARN} 'sh stream.sh'")), whole);
        assert_eq!(desk.ok("sed 4d asked"), asked, "only the check is repeated");
    }
    assert_eq!(desk.ok("rm pairs.txt; subgram learn --session s"), whole);
    assert!(!desk.read("s").contains("stream.sh"));
}

#[test]
fn a_guided_grammar_agrees_with_answers_that_it_never_asked_for() {
    let desk = Desk::new();
    desk.ok("subgram learn pairs.txt --session s");
    let answer = |n, text: &str, member| json!({"n": n, "answer": {"text": text, "member": member, "by": "person"}});
    let deep = format!("{}c{}", "a".repeat(9), "b".repeat(9));
    let (no, yes) = (answer(50, &deep, false), answer(51, "xyzzy", true));
    desk.write("s", &format!("{}{no}\n{yes}\n", desk.read("s")));
    desk.write("asked.txt", &format!("{deep}\nxyzzy\n"));
    desk.ok("subgram learn --session s > g && subgram check g pairs.txt");
    let verdicts = desk.run("subgram check g asked.txt | cut -f 1").out;
    assert_eq!(verdicts, "no\nyes\n");
}

#[test]
fn options_that_conflict_with_a_session_leave_it_as_it_was() {
    let desk = Desk::new();
    desk.write("g.dot", "graph { a -- b }");
    desk.ok("subgram learn pairs.txt --session s");
    let before = desk.read("s");
    for option in ["--tokens words", "--batch", "--order shortest"] {
        let line = format!("subgram learn --session s {option}");
        desk.fails(&line, &["conflicts", "--change-settings"]);
    }
    desk.fails("subgram learn g.dot --session s", &["g.dot", "strings"]);
    desk.ok("subgram learn pairs.txt --session s --tokens chars --stats stats");
    assert_eq!(desk.json("stats")["samples"], 4);
    assert!(desk.read("s").starts_with(&before));
    let changed = desk.ok("subgram learn --session s --tokens words --change-settings");
    assert!(changed.contains("tokens: words"));
    assert_eq!(desk.ok("subgram learn --session s"), changed);
}

#[test]
fn a_failed_oracle_costs_no_answer() {
    for (fault, said) in [
        ("sleep 60 & echo \\$! > id; wait", "timed out"),
        ("sleep 60 & echo \\$! > id; kill -9 \\$\\$", "signal"),
        ("sleep 60 & echo \\$! > id; yes no", "more than one line"),
        ("sleep 60 & echo \\$! > id; echo perhaps; wait", "perhaps"),
    ] {
        let desk = Desk::new();
        let timeout = if said == "timed out" { 1 } else { 30 };
        let line = format!("{LEARN} \"sh stream.sh '{fault}'\" --oracle-timeout {timeout}");
        desk.fails(&line, &[said, "The candidate is in"]);
        assert_eq!(desk.answers("s"), 3);
        eventually(|| has_ended(&desk.read("id")));
    }
}

#[test]
fn a_signal_ends_the_oracle_and_keeps_the_answers() {
    for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGINT] {
        // Under `nohup` the child would inherit an ignored signal, but it inherits no handler.
        signal_hook::flag::register_conditional_default(signal as i32, Arc::new(true.into()))
            .unwrap();
        let desk = Desk::new();
        let (mut child, ids) = desk.hang();
        stop(&mut child, signal);
        eventually(|| ids.iter().all(|id| has_ended(id)));
        assert_eq!(desk.answers("s"), 3);
        desk.ok(&format!("{LEARN} 'sh stream.sh'"));
        assert_eq!(desk.ok("sort asked | uniq -d"), "\"c\"\n");
    }
}

#[test]
fn a_session_serves_one_program_at_a_time() {
    let desk = Desk::new();
    let (mut child, _) = desk.hang();
    let before = desk.read("s");
    desk.fails("subgram learn --session s", &["another subgram"]);
    assert_eq!(desk.read("s"), before);
    stop(&mut child, Signal::SIGTERM);
}

#[test]
fn a_file_that_cannot_be_resumed_is_left_untouched() {
    let desk = Desk::new();
    desk.ok(&format!("{LEARN} 'sh stream.sh'"));
    let (whole, answers) = (desk.read("s"), desk.answers("s"));
    let mut lines: Vec<&str> = whole.lines().collect();
    lines[5] = "{\"n\":5,\"answ";
    for (text, said) in [
        (whole.replacen(":1,", ":2,", 1), "newer"),
        ("c\nacb\n".to_owned(), "not a subgram session"),
        ("{\"a\":1}".to_owned(), "not a subgram session"),
        (lines.join("\n"), "s:6"),
    ] {
        desk.write("s", &text);
        desk.fails(&format!("{LEARN} 'sh stream.sh'"), &[said]);
        assert_eq!(desk.read("s"), text);
    }
    desk.ok("sed 6d s > mended && subgram learn --session mended --stats stats");
    assert_eq!(desk.json("stats")["answers"], answers - 1);
}

#[test]
fn a_torn_last_line_costs_one_answer_at_most() {
    let desk = Desk::new();
    let grammar = desk.ok(&format!("{LEARN} 'sh stream.sh'"));
    let whole = desk.read("s");
    desk.write("s", &whole[..whole.len() - 9]);
    assert_eq!(
        desk.ok(&format!("{LEARN} 'sh stream.sh' --stats stats")),
        grammar
    );
    assert_eq!(desk.json("stats")["questions"], 1);
    assert_eq!(desk.read("s"), whole);
}

#[test]
fn a_journal_that_cannot_be_written_is_reported_at_once() {
    let desk = Desk::new();
    let line = "subgram learn pairs.txt --oracle-stream 'sh stream.sh' --session";
    desk.fails(&format!("{line} pairs.txt/s"), &["pairs.txt/s"]);
    desk.fails(&format!("ulimit -f 0; {line} s"), &["s: "]);
    assert_eq!(desk.read("asked"), "");

    let grammar = desk.ok("subgram learn pairs.txt --oracle-grammar pairs.cfg");
    let full =
        desk.run("ulimit -f 1; subgram learn pairs.txt --oracle-grammar pairs.cfg --session s");
    assert_eq!((full.status, full.out), (2, grammar));
    assert!(full.err.contains("kept in memory"), "{}", full.err);
    assert!(desk.answers("s") > 0);
    desk.ok("subgram learn --oracle-grammar pairs.cfg --session s");
}

#[test]
fn a_read_only_session_still_gives_its_grammar() {
    let desk = Desk::new();
    let grammar = desk.ok(&format!("{LEARN} 'sh stream.sh'"));
    assert_eq!(desk.ok("chmod a-w s && subgram learn --session s"), grammar);
}

#[test]
fn files_of_version_1_still_open() {
    let desk = Desk::new();
    for (kind, answers) in [("strings", 3), ("graphs", 3)] {
        desk.ok(&format!("cp $FIXTURES/{kind}-1.session s"));
        desk.ok("subgram learn --session s --stats stats > g");
        let stats = desk.json("stats");
        assert_eq!(
            [&stats["samples"], &stats["left_out"], &stats["answers"]],
            [3, 1, answers]
        );
        assert!(desk.read("g").contains("Top"));
        let line = format!("subgram generate $FIXTURES/{kind}-1.grammar --shortest --count 2");
        desk.ok(&format!("{line} | subgram check g -"));
    }
}

#[test]
fn help_completions_and_the_manual_name_the_options() {
    let desk = Desk::new();
    assert!(
        desk.ok("subgram --version")
            .contains(env!("CARGO_PKG_VERSION"))
    );
    for line in [
        "learn --help",
        "completions bash",
        "completions zsh",
        "completions fish",
    ] {
        assert!(
            desk.ok(&format!("subgram {line}"))
                .contains("oracle-stream")
        );
    }
    assert!(desk.ok("subgram manual").contains(".TH subgram 1"));
    desk.ok("subgram manual --into man && grep -q explain man/subgram-check.1");
}
