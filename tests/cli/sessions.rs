//! Journals: resuming, and what can go wrong with the file.

use serde_json::json;

use super::*;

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
fn a_journal_that_fills_up_moves_to_the_state_folder() {
    let desk = Desk::new();
    let grammar = desk.ok(&format!("{LEARN} 'sh stream.sh'"));
    let answers = desk.answers("s");
    // Blank lines bring the file to the limit of size. A fresh copy has none, and so has room.
    desk.run(&format!("rm s; {LEARN} 'sh stream.sh' --max-questions 1"));
    desk.write("s", &format!("{:\n<1$}", desk.read("s"), 32 << 10));
    let full = desk.run(&format!("ulimit -f 32; {LEARN} 'sh stream.sh'"));
    assert_eq!((full.status, &full.out), (2, &grammar));
    let moved = "state/pairs-1.session";
    assert!(full.err.contains("go on with --session") && full.err.contains(moved));
    assert_eq!([desk.answers("s"), desk.answers(moved)], [1, answers]);
    assert_eq!(
        desk.ok(&format!("subgram learn --session {moved}")),
        grammar
    );
}
