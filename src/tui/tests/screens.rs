//! Whole screens, against snapshots.

use insta::assert_snapshot;

use crate::tui::Launch;
use crate::tui::testing::Driver;

fn pets_at_seven() -> Driver {
    let mut driver = Driver::lesson("pets");
    driver.press("Right Right Right Right Right Right Right");
    driver
}

#[test]
fn start() {
    assert_snapshot!(Driver::new(Launch::default()).press("Down").screen());
}

#[test]
fn learn() {
    assert_snapshot!(pets_at_seven().screen());
}

#[test]
fn learn_wide() {
    assert_snapshot!(pets_at_seven().resize(160, 40).screen());
}

#[test]
fn learn_small() {
    assert_snapshot!(pets_at_seven().resize(50, 14).screen());
}

#[test]
fn algorithm_1() {
    assert_snapshot!(pets_at_seven().press("Tab Tab Tab z , , ,").screen());
}

#[test]
fn grammar() {
    assert_snapshot!(Driver::lesson("pets").press("End 2").screen());
}

#[test]
fn why() {
    assert_snapshot!(pets_at_seven().press("w").screen());
}

#[test]
fn try_a_sentence() {
    let mut driver = Driver::lesson("pets");
    driver.press("End 4");
    for kept in ["the cow runs", "the fox big runs", "a big big fox sleeps"] {
        driver.type_text(kept).press("Enter");
    }
    assert_snapshot!(driver.type_text("a big fox sleeps").screen());
}

#[test]
fn everything_merges() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pick = |options: &[&'static str]| options[rng.usize(..options.len())];
    let mut order = || {
        let verb = pick(&["walk", "look", "jump", "run"]);
        [
            verb,
            pick(&["", " left", " right", " around left"]),
            pick(&["", " twice"]),
        ]
        .concat()
    };
    let lines: String = (0..60)
        .map(|n| format!("{} {} {}\n", order(), ["and", "after"][n % 2], order()))
        .collect();
    let mut driver = Driver::file("orders.txt", &lines);
    assert_snapshot!(
        driver
            .press("l Right Enter")
            .shows("swallowed")
            .press("3")
            .screen()
    );
}

#[test]
fn help() {
    assert_snapshot!(pets_at_seven().press("?").screen());
}

#[test]
fn export() {
    assert_snapshot!(
        Driver::lesson("pairs")
            .press("End e Down Down Down")
            .screen()
    );
}

#[test]
fn a_lesson_shows_its_text_until_a_sample_is_read() {
    let mut driver = Driver::lesson("letter");
    driver
        .shows("Think first")
        .press("Right")
        .hides("Think first");
    driver.press("Home").shows("Think first");
}

#[test]
fn a_long_question_is_whole_and_no_vertex_is_named_like_a_label() {
    let mut driver = Driver::lesson("spelling");
    driver
        .press("End")
        .shows("as many b?")
        .shows("[p]")
        .hides("[a]");
}
