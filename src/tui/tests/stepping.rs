//! Moving through a string session, and changing it.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::tui::Launch;
use crate::tui::testing::Driver;

fn mouse(driver: &mut Driver, kind: MouseEventKind, column: u16, row: u16) {
    let modifiers = KeyModifiers::NONE;
    driver.event(Event::Mouse(MouseEvent {
        kind,
        column,
        row,
        modifiers,
    }));
    driver.settle();
}

#[test]
fn stepping_back_shows_what_was_shown_before() {
    for (lesson, forward, back, steps) in [
        ("pets", "Right", "Left", 10),
        ("sums", ">", "<", 5),
        ("pairs", ".", ",", 12),
    ] {
        let mut driver = Driver::lesson(lesson);
        let mut seen = Vec::new();
        for _ in 0..steps {
            seen.push(driver.screen());
            driver.press(forward);
        }
        while let Some(before) = seen.pop() {
            assert_eq!(driver.press(back).screen(), before);
        }
    }
}

#[test]
fn a_line_shows_only_what_has_been_done_by_then() {
    let mut driver = Driver::lesson("letter");
    driver.press("Right .").shows("▶   output G");
    driver
        .press(".")
        .shows("Read sample 2: \"aa\"")
        .shows("2 · aa");
    driver
        .press(".")
        .shows("must be rebuilt")
        .shows("1 substring");
    driver.press(".").shows("2 substrings").shows("1 rule");
    driver.press(".").shows("2 rules").shows("+   | S S");
}

#[test]
fn the_two_algorithms_differ_on_a_growing_tail() {
    let mut driver = Driver::lesson("tail");
    driver.press("End").shows("3 ✓ abb").shows("3 rules");
    driver.press("l Right Enter").shows("4 rules");
    driver.press("u").shows("3 rules");
}

#[test]
fn leaving_a_sample_out_splits_a_component_and_undo_joins_it() {
    let mut driver = Driver::lesson("pets");
    driver.press("> > > > > > w").shows("Both are in Cat");
    driver.press("x").shows("one is in Cat, the other in Bird");
    driver
        .press("u")
        .shows("Both are in Cat")
        .shows("sample 7/10");
}

#[test]
fn a_chosen_name_wins_a_merge() {
    let mut driver = Driver::lesson("pets");
    driver
        .press("> > > > > r")
        .type_text("Noun")
        .press("Enter")
        .shows("Noun → 'bird'");
    driver
        .press("Right")
        .shows("Noun → 'cat'")
        .shows("so Bird joins Noun");
    driver.press("u").shows("Cat → 'cat'");
}

#[test]
fn typed_and_pasted_samples_are_learned_and_kept() {
    let mut driver = Driver::new(Launch::default());
    driver.press("a").type_text("c").press("Enter");
    driver.event(Event::Paste("acb\r\n\r\naacbb\r\n".into()));
    driver.press("Esc").shows("3 ✓ aacbb");
    driver.press("2").shows("S → 'a' S 'b'");
    driver
        .press("Esc Esc Esc")
        .shows("Resume typed sampl")
        .shows("3 samples");
    driver
        .press("Tab Down Down Down r")
        .type_text("pairs")
        .press("Enter")
        .shows("Resume pairs");
    driver.press("Enter").shows("sample 3/3");
    driver.press("Esc Esc Delete Esc").shows("Resume pairs");
    driver.press("Delete Enter").hides("Resume");
}

#[test]
fn finding_selects_a_component_a_sample_or_rules() {
    let mut driver = Driver::lesson("pets");
    driver
        .press("End /")
        .type_text("runs")
        .press("Enter")
        .shows("▸ Sleeps");
    driver
        .press("BackTab /")
        .type_text("a fox")
        .press("Enter")
        .shows("▸ 6 ● a fox");
    driver
        .press("2 /")
        .type_text("'FOX")
        .press("Enter")
        .shows("1 of")
        .hides("'dog'");
}

#[test]
fn the_mouse_selects_and_scrolls() {
    let mut driver = Driver::lesson("pets");
    driver.press("End");
    mouse(&mut driver, MouseEventKind::Down(MouseButton::Left), 5, 4);
    driver.shows("┏━ Samples").shows("▸ 3 ● the dog runs");
    mouse(&mut driver, MouseEventKind::ScrollDown, 5, 4);
    driver.shows("▸ 6 ● a fox");
    mouse(&mut driver, MouseEventKind::Down(MouseButton::Left), 35, 0);
    driver.shows("[2 Grammar]");
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let mut driver = Driver::lesson("pairs");
    let path = driver.folder.path().join("pairs.cfg");
    std::fs::write(&path, "mine").unwrap();
    driver
        .press("End e Ctrl-u")
        .type_text(path.to_str().unwrap());
    driver.press("Enter").shows("exists");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    driver.press("Enter").shows("Saved");
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .ends_with("S -> 'a' S 'b' | 'c'\n")
    );
}

#[test]
fn a_file_is_previewed_before_it_is_opened() {
    let mut driver = Driver::new(Launch::default());
    let folder = driver.folder.path().to_owned();
    std::fs::write(folder.join("orders.txt"), "go left\ngo right\n").unwrap();
    std::fs::write(folder.join("broken.jsonl"), "\"a\"\nnot json\n").unwrap();
    driver
        .press("o")
        .type_text(&format!("{}/", folder.display()));
    driver.shows("✗ line 2").shows("1 record cannot be read");
    driver
        .press("Down")
        .shows("go·left")
        .shows("2 samples · 3 symbols");
    driver.press("Tab Down Right").shows("g·o· ·l·e·f·t");
    driver
        .press("Enter End")
        .shows("subgram · orders")
        .shows("sample 2/2");
}

#[test]
fn a_teacher_can_write_a_lesson_in_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.txt");
    let text = "\u{feff}Title: Mine\r\n\r\nWatch.\r\n\r\n== samples ==\r\nx\r\nxy";
    std::fs::write(&path, text).unwrap();
    Driver::lesson(&path)
        .shows("Mine")
        .shows("sample 0/2")
        .shows("2 · xy");
    std::fs::write(&path, "title: Mine\ntokens: letters\n").unwrap();
    let error = crate::tui::lesson::Lesson::open(&path)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("mine.txt:2: unknown variant `letters`"),
        "{error}"
    );
}

#[test]
fn little_merging_is_pointed_out() {
    let lines: String = (0..60).map(|n| format!("a{n} b{n} c{n} d{n}\n")).collect();
    let mut driver = Driver::file("unlike.txt", &lines);
    driver
        .shows("! Little has merged")
        .press("3")
        .shows("600 substrings make 541 components");
}

#[test]
fn the_score_follows_the_step() {
    let mut driver = Driver::lesson("pairs");
    let path = driver.folder.path().join("truth.cfg");
    std::fs::write(&path, "S -> 'a' S 'b' | 'c' | 'd'").unwrap();
    driver
        .press("t")
        .type_text(path.to_str().unwrap())
        .press("Enter")
        .shows("recall 0.000");
    driver
        .press("End")
        .shows("precision 1.000")
        .hides("recall 0.000")
        .hides("recall 1.000");
}
