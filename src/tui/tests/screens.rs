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
    let parts = |all: &'static [&'static str]| all.iter().copied();
    let orders = itertools::iproduct!(
        parts(&["", " and jump", " after look left", " and run right twice"]),
        parts(&["walk", "look", "jump", "run"]),
        parts(&["", " left", " around right"]),
        parts(&["", " twice"])
    );
    let lines = orders.map(|(then, verb, way, times)| format!("{verb}{way}{times}{then}\n"));
    let mut driver = Driver::file("orders.txt", &lines.collect::<String>());
    assert_snapshot!(driver.press("l Right Enter 3").screen());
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
