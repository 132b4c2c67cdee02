use std::time::Duration;

use super::*;
use crate::learn::{Oracle, Question};
use crate::model::{Control, Error, Result};

/// A shell script as a program. A command's candidate file is its `$0`.
fn script(text: &str) -> Program {
    Program::new(&shell_words::join(["sh", "-c", text])).unwrap()
}

fn impatient(mut program: Program) -> Program {
    program.timeout = Duration::from_millis(100);
    program
}

fn ask(oracle: &mut dyn Oracle<String>, text: &str) -> Result<Option<bool>> {
    oracle.ask(&Question::plain(text.to_owned()), &Control::default())
}

/// The message of a failure, whose kept candidate is checked and removed.
fn failure(oracle: &mut dyn Oracle<String>, candidate: &str) -> String {
    let Err(Error::Oracle(message)) = ask(oracle, candidate) else {
        panic!("the oracle did not fail");
    };
    let (_, path) = message.split_once("The candidate is in ").unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), candidate);
    std::fs::remove_file(path).unwrap();
    message
}

#[test]
fn a_command_gets_exactly_the_candidate() {
    let folder = tempfile::tempdir().unwrap();
    let expected = folder.path().join("expected");
    let candidate = " $(x) 'e\u{301}\"\r\n\0";
    std::fs::write(&expected, candidate).unwrap();
    for stdin in [false, true] {
        let mut program = Program::new(&format!("cmp -s {}", expected.display())).unwrap();
        program.stdin = stdin;
        let mut oracle = CommandOracle::new(program);
        assert_eq!(ask(&mut oracle, candidate).unwrap(), Some(true));
        assert_eq!(ask(&mut oracle, candidate.trim()).unwrap(), Some(false));
    }
}

#[test]
fn the_candidate_file_has_the_suffix() {
    let mut program = script(r#"case "$0" in *.json) exit 0;; esac; exit 7"#);
    let answer = |program: &Program| ask(&mut CommandOracle::new(program.clone()), "").unwrap();
    assert_eq!(answer(&program), Some(false));
    program.suffix = ".json".into();
    assert_eq!(answer(&program), Some(true));
}

#[test]
fn a_failed_command_is_an_error_unless_crashes_are_noes() {
    for (mut program, expected) in [
        (script("echo oops >&2; kill -9 $$"), "oops"),
        (impatient(script("sleep 60")), "timed out"),
        (impatient(script("yes >&2")), "timed out"),
    ] {
        let message = failure(&mut CommandOracle::new(program.clone()), "abc");
        assert!(message.contains(expected), "{message}");
        program.crash_is_no = true;
        let answer = ask(&mut CommandOracle::new(program), "abc");
        assert_eq!(answer.unwrap(), Some(false));
    }
    let mut missing = Program::new("./no-such-program").unwrap();
    missing.crash_is_no = true;
    assert!(failure(&mut CommandOracle::new(missing), "").contains("cannot be started"));
}

#[test]
fn a_file_that_cannot_be_started_comes_with_advice() {
    let message = |name: &str| failure(&mut CommandOracle::new(Program::new(name).unwrap()), "");
    assert!(message("Cargo.toml").contains("write ./Cargo.toml"));
    assert!(message("./Cargo.toml").contains("chmod +x"));
    assert!(!message("./no-such-program").contains(';'));
    // A shell writes it: a file that this process has had open for writing may still be busy.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("script");
    let mut write = script(r#"printf '#!/bin/sh\r\n' > "$0"; chmod +x "$0""#).command();
    assert!(write.arg(&path).status().unwrap().success());
    assert!(message(path.to_str().unwrap()).contains("ended by LF"));
}

#[test]
fn jobs_reply_in_the_order_of_the_questions() {
    let questions = ["0.08", "0", "x", "0.03", "y", "0"].map(|text| Question::plain(text.into()));
    let questions: Vec<&Question<String>> = questions.iter().collect();
    let mut program = script(r#"sleep "$(cat "$0")""#);
    program.jobs = 4;
    let mut heard = Vec::new();
    CommandOracle::new(program)
        .ask_all(&questions, &Control::default(), &mut |at, member, _| {
            heard.push((at, member.unwrap()));
            Ok(())
        })
        .unwrap();
    let expected = [true, true, false, true, false, true];
    assert_eq!(heard, expected.into_iter().enumerate().collect::<Vec<_>>());
}

#[test]
fn a_stream_reads_json_lines_of_any_length() {
    let program =
        script(r#"while read -r q; do case "$q" in '"a\nb'*) echo yes;; *) echo no;; esac; done"#);
    let mut oracle = StreamOracle::new(program);
    assert_eq!(ask(&mut oracle, "a\nb").unwrap(), Some(true));
    assert_eq!(ask(&mut oracle, "").unwrap(), Some(false));
    let long = "a\nb".repeat(30_000);
    assert_eq!(ask(&mut oracle, &long).unwrap(), Some(true));
}

#[test]
fn a_failed_stream_is_an_error() {
    let long = "x".repeat(200_000);
    for (program, candidate, expected) in [
        (script("read q; echo maybe"), "a", "\"maybe\""),
        (script("yes yes"), "a", "more than one line"),
        (script("cat /dev/zero"), "a", "neither yes nor no"),
        (script("echo oops >&2; exit 3"), "a", "oops"),
        (script("sleep 60 & exit 3"), "a", "exit status: 3"),
        (impatient(script("sleep 60")), "a", "timed out"),
        (impatient(script("sleep 60")), &long, "timed out"),
    ] {
        let message = failure(&mut StreamOracle::new(program), candidate);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_late_second_line_is_not_the_next_answer() {
    let folder = tempfile::tempdir().unwrap();
    let [go, done] = ["go", "done"].map(|name| folder.path().join(name));
    let mut oracle = StreamOracle::new(script(&format!(
        "read q; echo yes; until [ -e {go:?} ]; do sleep 0.01; done; echo yes; : > {done:?}; read q"
    )));
    assert_eq!(ask(&mut oracle, "a").unwrap(), Some(true));
    std::fs::write(go, "").unwrap();
    while !done.exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(failure(&mut oracle, "b").contains("more than one line"));
}

#[test]
fn a_stream_that_may_crash_is_started_again() {
    let mut program = script(r#"while read q; do [ "$q" = '"x"' ] && kill -9 $$; echo yes; done"#);
    program.crash_is_no = true;
    let mut oracle = StreamOracle::new(program);
    let answers = ["a", "x", "b"].map(|text| ask(&mut oracle, text).unwrap());
    assert_eq!(answers, [Some(true), Some(false), Some(true)]);
}

#[test]
fn cancelling_is_never_a_no() {
    let mut program = script("sleep 60");
    program.crash_is_no = true;
    let control = Control::default();
    control.cancel();
    let question = Question::plain(String::new());
    let answers = [
        CommandOracle::new(program.clone()).ask(&question, &control),
        StreamOracle::new(program).ask(&question, &control),
    ];
    assert!(answers.iter().all(|a| matches!(a, Err(Error::Interrupted))));
}
