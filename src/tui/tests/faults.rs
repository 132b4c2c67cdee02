//! Faults that terminal programs are prone to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{panic, thread};

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use crate::formats::fuzz;
use crate::learn::Algorithm;
use crate::tui::Launch;
use crate::tui::lesson::Lesson;
use crate::tui::testing::{Driver, key};

#[test]
fn a_very_ambiguous_sentence_has_its_trees_counted() {
    let mut driver = Driver::lesson("letter");
    driver.press("End 4").type_text(&"a".repeat(40));
    driver
        .shows("✓ accepted")
        .shows("1 of 680425371729975800390");
}

#[test]
fn the_cursor_stays_in_view_after_wide_text() {
    let mut driver = Driver::lesson("letter");
    driver
        .press("End 4")
        .type_text(&"猫".repeat(50))
        .type_text("犬");
    driver.shows("猫犬 ").shows("✗ rejected ┃");
}

#[test]
fn control_characters_show_as_symbols_everywhere() {
    let mut driver = Driver::file(
        "odd.jsonl",
        "\"a\\tb\"\n\"a\\u001b[2Jb\"\n\"a\\u202e\\nb\"\n",
    );
    driver.shows("a⇥b").shows("a␛[2Jb");
    for keys in ["Left", "Right", "2", "v", "3", "v", "1 e", "Esc"] {
        let screen = driver.press(keys).screen();
        assert!(!screen.contains(['\t', '\u{1b}', '\u{202e}']), "{screen:?}");
        assert_eq!(screen.lines().count(), 24);
    }
}

#[test]
fn any_size_of_window_leaves_the_screen_as_it_was() {
    let mut driver = Driver::lesson("pets");
    for keys in [
        "End Down Down",
        "+",
        "?",
        "Esc 2 Down",
        "3",
        "v",
        "4 a",
        "Esc e",
        "Esc l",
        "Esc o",
        "Esc 1 Esc Esc",
    ] {
        let before = driver.press(keys).screen();
        for (width, height) in [
            (80, 5),
            (20, 24),
            (1, 1),
            (0, 0),
            (1, 24),
            (3, 3),
            (200, 60),
        ] {
            driver.resize(width, height);
        }
        assert_eq!(driver.resize(80, 24).screen(), before, "after {keys}");
    }
}

#[test]
fn the_last_of_more_than_65536_components_is_shown() {
    let line = |n: usize| itertools::join((0..100).map(|at| format!("w{n}x{at}")), " ") + "\n";
    let mut driver = Driver::file("long.txt", &(0..14).map(line).collect::<String>());
    driver.shows("70,687").press("J").shows("▸ W13x1W13x2");
}

#[test]
fn the_grounds_of_a_rule_outlast_a_change_of_the_grammar() {
    let mut launch = Launch {
        lesson: Some("ladders".into()),
        ..Launch::default()
    };
    launch.choices.learner = Some(Algorithm::Substitution);
    let mut driver = Driver::new(launch);
    driver.press("End 2 w").shows("uses the rule");
    driver
        .press("x")
        .shows("is left out")
        .shows("Behind the rule");
}

#[test]
fn the_export_dialog_is_gone_in_the_frame_that_says_saved() {
    let mut driver = Driver::lesson("pets");
    let path = driver.folder.path().join("pets.cfg");
    driver.press("End e Ctrl-u");
    driver.type_text(path.to_str().unwrap());
    driver.event(Event::Key(key("Enter")));
    driver.glance();
    driver.shows("Saved ").hides("Save as");
}

#[test]
fn the_bars_of_one_nonterminal_stand_in_one_column() {
    let mut driver = Driver::lesson("brackets");
    let screen = driver.press("Right").screen();
    let panes = screen.lines().filter_map(|row| row.rsplit('│').nth(1));
    let below = panes.skip_while(|row| row.trim() != "Unlearned").skip(1);
    let columns: Vec<_> = below.filter_map(|row| row.find(['→', '|'])).collect();
    assert_eq!(columns, [3, 3, 3], "{screen}");
}

#[test]
fn a_small_window_opens_on_the_text_of_a_lesson() {
    let mut driver = Driver::lesson("letter");
    driver.resize(60, 18).shows("Every sample fits");
    driver.press("Right").shows("Components");
}

#[test]
fn a_generated_name_gives_way_to_the_same_chosen_one() {
    let mut driver = Driver::lesson("tail");
    driver.press("End K Down r").type_text("S").press("Enter");
    driver.shows("┃  S_ ").shows("┃▸ S ");
    driver.press("2").shows("What S_ makes").shows("╭─ S_ ─");
    driver
        .press("r")
        .type_text("Word")
        .press("Enter")
        .shows("What Word makes");
}

#[test]
fn marking_a_generated_sample_as_wrong_is_a_contradiction() {
    let mut driver = Driver::lesson("robot");
    driver.press("End g !").shows("which stands?");
}

#[test]
fn why_explains_the_piece_that_was_found() {
    let mut driver = Driver::lesson("pets");
    driver.press("End /").type_text("dog").press("Enter w");
    driver.shows("First ‹ dog ›    Second ‹ cat ›");
}

/// A worker's panic ends the real program, but a test would not notice it. Workers have no names.
fn watch_workers() -> &'static AtomicBool {
    static PANICKED: AtomicBool = AtomicBool::new(false);
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        PANICKED.fetch_or(thread::current().name().is_none(), Relaxed);
        report(panic);
    }));
    &PANICKED
}

#[test]
fn random_keys_clicks_and_sizes_never_panic() {
    let panicked = watch_workers();
    let lessons = Lesson::built_in().unwrap();
    let mut turns = (0..).map(|turn| (turn / lessons.len(), &lessons[turn % lessons.len()]));
    fuzz::run("explorer", lessons.len() as u64, |rng| {
        let (round, lesson) = turns.next().unwrap();
        let lesson = Some(lesson.id.clone().into());
        let mut launch = Launch {
            lesson,
            ..Launch::default()
        };
        let learners = [
            None,
            Some(Algorithm::Substitution),
            Some(Algorithm::Guided),
            Some(Algorithm::Exhaustive),
        ];
        launch.choices.learner = learners[round % learners.len()];
        let mut driver = Driver::new(launch);
        let mut outward = false;
        for _ in 0..if round == 0 { 120 } else { 600 } {
            if rng.u8(..30) == 0 {
                let area = ratatui::layout::Rect::new(0, 0, rng.u16(..130), rng.u16(..40));
                driver.buffer.resize(area);
            }
            let mut event = random_event(rng);
            // Enter in these two dialogs would save a file or run a command.
            let is = |name| event == Event::Key(key(name));
            if is("e") || is("h") {
                outward = true;
            } else if is("Enter") && std::mem::take(&mut outward) {
                event = Event::Key(key("Esc"));
            }
            assert!(driver.event(event));
            driver.glance();
            assert!(!panicked.load(Relaxed), "a worker has panicked");
        }
    });
}

fn random_event(rng: &mut fastrand::Rng) -> Event {
    const NAMED: [&str; 14] = [
        "Left",
        "Right",
        "Right",
        "Up",
        "Down",
        "Home",
        "End",
        "Esc",
        "Tab",
        "BackTab",
        "Backspace",
        "PgUp",
        "PgDn",
        "Delete",
    ];
    let chars: Vec<char> = "1234?/zvwuUe,.<> -+ax!lcrgt[]ynshdJKb猫".chars().collect();
    let modifiers = KeyModifiers::NONE;
    let (column, row) = (rng.u16(..90), rng.u16(..30));
    let mouse = |kind| {
        Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers,
        })
    };
    match rng.u8(..20) {
        0 => mouse(MouseEventKind::Down(MouseButton::Left)),
        1 => mouse(MouseEventKind::ScrollDown),
        2 => Event::Paste(["a -- b", "ab\nb", "\t\u{1b}"][rng.usize(..3)].into()),
        3 => Event::Key(key("Enter")),
        4 => Event::Key(KeyEvent::new(KeyCode::Right, KeyModifiers::SHIFT)),
        5..=10 => Event::Key(key(NAMED[rng.usize(..NAMED.len())])),
        _ => Event::Key(KeyCode::Char(chars[rng.usize(..chars.len())]).into()),
    }
}
