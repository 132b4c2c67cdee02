//! Runs the commands that the manual shows.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines below it are
//! what it prints. A line `…` stands for any lines. The commands of a page run in order, in a
//! folder that holds copies of `samples/` and `docs/`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use rayon::prelude::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Example<'a> {
    command: String,
    output: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let blocks = page.split("```console\n").skip(1);
    let lines = blocks.flat_map(|block| block.lines().take_while(|line| *line != "```"));
    let mut found: Vec<Example> = Vec::new();
    for line in lines {
        match (line.strip_prefix("$ "), found.last_mut()) {
            (Some(command), _) => found.push(Example {
                command: command.to_owned(),
                output: Vec::new(),
            }),
            (None, Some(last)) if last.command.ends_with('\\') => {
                last.command += &format!("\n{line}");
            }
            (None, Some(last)) => last.output.push(line),
            (None, None) => panic!("output before any command: {line}"),
        }
    }
    found
}

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        (["…", rest @ ..], _) => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        ([line, rest @ ..], [printed, more @ ..]) => {
            line.trim_end() == printed.trim_end() && fits(rest, more)
        }
        _ => expected.is_empty() && actual.is_empty(),
    }
}

fn pages(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|e| pages(e.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|end| end == "md") => vec![path],
        Err(_) => Vec::new(),
    }
}

/// What a command prints, and whether it ended as a command that works does.
fn run(command: &str, folder: &Path) -> (String, bool) {
    let program = Path::new(env!("CARGO_BIN_EXE_subgram")).parent().unwrap();
    let path = format!("{}:{}", program.display(), env::var("PATH").unwrap());
    let done = Command::new("bash")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .current_dir(folder)
        .env("PATH", path)
        .env("ROOT", ROOT)
        .env("SUBGRAM_STATE_DIR", folder.join("state"))
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let worked = matches!(done.status.code(), Some(0 | 1));
    (String::from_utf8_lossy(&done.stdout).into_owned(), worked)
}

fn faults(page: &Path) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    run(r#"cp -R "$ROOT/samples" "$ROOT/docs" ."#, folder.path());
    let text = fs::read_to_string(page).unwrap();
    let faults = examples(&text).into_iter().filter_map(|example| {
        let (printed, worked) = run(&example.command, folder.path());
        let shows_error = example.output.iter().any(|line| line.contains("subgram: "));
        let lines: Vec<&str> = printed.lines().collect();
        let right = fits(&example.output, &lines) && (worked || shows_error);
        (!right).then(|| format!("{}:\n$ {}\n{printed}", page.display(), example.command))
    });
    faults.collect()
}

#[test]
fn the_commands_in_the_manual_print_what_it_shows() {
    let mut all = pages(Path::new(ROOT).join("docs"));
    all.push(Path::new(ROOT).join("README.md"));
    let faults: Vec<String> = all.par_iter().flat_map(|page| faults(page)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn examples_are_found_and_compared() {
    let page = "```sh\n$ no\n```\n```console\n$ a \\\n  b\none\n…\n$ c\n```\ntext";
    let found = examples(page);
    assert_eq!(found.len(), 2);
    assert_eq!(found[0].command, "a \\\n  b");
    assert!(fits(&found[0].output, &["one", "two", "three"]));
    assert!(!fits(&found[0].output, &["two", "one"]));
    assert!(!fits(&found[1].output, &["anything"]));
}
