//! What each command prints, and how it fails.

use serde_json::json;

use super::*;

#[test]
fn slips_on_the_command_line_get_a_hint() {
    let desk = Desk::new();
    desk.fails("subgram lern pairs.txt", &["did you mean `subgram learn`"]);
    desk.fails(
        "subgram check pairs.txt pairs.cfg",
        &["pairs.txt:1", "the grammar comes first"],
    );
    assert!(
        !desk
            .run("subgram check pairs.txt pairs.txt")
            .err
            .contains("first")
    );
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
    desk.fails("subgram learn $FIXTURES/strings-1.session", &["--session"]);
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

#[test]
fn a_format_may_be_named_by_its_extension() {
    let desk = Desk::new();
    desk.write(
        "path.fgs",
        "S -> { a -- b } | { a [label=C]; b [label=O]; a -- b }",
    );
    for (format, text) in [("smi", "CO"), ("sparse6", ":An"), ("g6", "A_")] {
        let line = format!("echo '{text}' | subgram check path.fgs - --from {format}");
        assert_eq!(desk.ok(&line), format!("yes\t{text}\n"));
    }
}

#[test]
fn an_export_that_narrows_a_class_says_so() {
    let desk = Desk::new();
    desk.write("any.cfg", "S -> [^x]");
    let done = desk.run("subgram export any.cfg --format fuzzingbook");
    assert_eq!((done.status, done.out.contains("\"y\"")), (0, true));
    assert!(done.err.contains("[^x], so its language is smaller"));
}
