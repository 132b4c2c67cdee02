//! Programs as oracles.

use std::sync::Arc;

use super::*;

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
fn answers_outlast_a_failed_oracle_even_with_no_session() {
    let desk = Desk::new();
    let learn = "subgram learn pairs.txt --oracle-stream";
    let advice = "the answers so far are kept: add --session ";
    desk.fails(
        &format!("{learn} \"sh stream.sh exit\""),
        &[advice, "state/pairs-1.session"],
    );
    let resumed = desk.ok(&format!(
        "{learn} 'sh stream.sh' --session state/pairs-1.session"
    ));
    // Only the check of the first sample is repeated.
    assert_eq!(desk.ok("sort asked | uniq -d"), "\"c\"\n");
    assert_eq!(resumed, desk.ok(&format!("{learn} 'sh stream.sh'")));
    assert_eq!(desk.ok("ls state"), "pairs-1.session\n");
    desk.fails(
        &format!("{learn} 'sh stream.sh' > /dev/full"),
        &["state/pairs-2.session"],
    );
}

#[test]
fn slow_answers_are_kept_with_no_session_until_the_run_succeeds() {
    let desk = Desk::new();
    let learn = "subgram learn pairs.txt --oracle-stream";
    desk.ok(&format!("{learn} \"sh stream.sh 'sleep 1.1'\""));
    assert_eq!(desk.ok("ls state"), "");
    // The fourth answer is slow, and the fifth question stops the program.
    desk.write(
        "stop.sh",
        "sleep 1.1; echo no; read -r line; kill -TERM $PPID; sleep 60",
    );
    let stopped = desk.run(&format!("{learn} \"sh stream.sh '. ./stop.sh'\"; true"));
    assert!(stopped.err.contains("state/pairs-1.session"), "{stopped:?}");
    assert_eq!(desk.answers("state/pairs-1.session"), 4);
    desk.fails(
        "subgram learn pairs.txt --trace state/pairs-1.session",
        &["is a session"],
    );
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
fn not_even_sigkill_leaves_a_hanging_oracle_behind() {
    let desk = Desk::new();
    let (mut child, ids) = desk.hang();
    stop(&mut child, Signal::SIGKILL);
    eventually(|| ids.iter().all(|id| has_ended(id)));
}
