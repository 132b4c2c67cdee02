//! Damaged files must give samples or a message, never a panic.

use fastrand::Rng;

use super::*;
use crate::formats::fuzz;

/// Pieces of any other format are mixed in.
fn damage(text: &str, rng: &mut Rng) -> String {
    fuzz::damage(text, FILES[rng.usize(..FILES.len())].1, rng)
}

#[test]
fn damaged_files_give_samples_or_a_placed_message() {
    // Side by side, so that each reader has the whole time.
    std::thread::scope(|scope| {
        for (format, clean) in FILES {
            scope.spawn(move || {
                fuzz::run(format.name(), 1500, |rng| try_damaged(format, clean, rng))
            });
        }
    });
}

fn try_damaged(format: SampleFormat, clean: &str, rng: &mut Rng) {
    let text = damage(clean, rng);
    let column = rng.choice([None, None, None, Some("2"), Some("text")]);
    let options = ReadOptions {
        column: column.flatten().map(str::to_owned),
        ..from(format)
    };
    drop(format.declared_encoding("f", text.as_bytes()));
    match try_read("f", &text, &options) {
        Ok(samples) => assert!(!samples.is_empty()),
        Err(Error::Input { place, .. }) => {
            let lines = 1..=text.split(['\n', '\r']).count();
            assert!(
                place.line.is_none_or(|line| lines.contains(&line)),
                "{text:?}"
            );
        }
        Err(error) => assert!(matches!(error, Error::Limit(_)), "{error}"),
    }
}

#[test]
fn damaged_tu_folders_give_samples_or_a_message() {
    let folder = tempfile::tempdir().unwrap();
    fuzz::run("tu", 150, |rng| {
        let victim = rng.usize(..graphs::TU.len());
        for (at, (name, text)) in graphs::TU.into_iter().enumerate() {
            let text = if at == victim {
                &damage(text, rng)
            } else {
                text
            };
            fs::write(folder.path().join(name), text).unwrap();
        }
        let result = read_path(folder.path());
        assert!(matches!(
            result,
            Ok(Samples::Graphs(_)) | Err(Error::Input { .. })
        ));
    });
}
