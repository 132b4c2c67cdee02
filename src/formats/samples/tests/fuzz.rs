//! Damaged files must give samples or a message, never a panic. `SUBGRAM_FUZZ_ROUNDS` sets the
//! number of files for each reader.

use fastrand::Rng;

use super::*;

const ODD: [&str; 24] = [
    "\n",
    "\r",
    "\t",
    " ",
    "\"",
    "\\",
    "(",
    ")",
    "{",
    "}",
    "<",
    ">",
    "[",
    "]",
    "é",
    "猫",
    "\u{301}",
    "\u{feff}",
    "~~",
    "%",
    "-",
    "0",
    "99999999999999999999",
    "sep=é\n",
];

fn damage(text: &str, rng: &mut Rng) -> String {
    let mut chars = text.chars().collect_vec();
    for _ in 0..rng.usize(1..6) {
        let start = rng.usize(..=chars.len());
        let end = (start + rng.usize(..12)).min(chars.len());
        let (removed, put): (_, Vec<char>) = match rng.usize(..6) {
            0 => (start..end, Vec::new()),
            1 => (start..chars.len(), Vec::new()),
            2 => (start..start, chars[start..end].repeat(rng.usize(..20))),
            3 => (start..end.min(start + 1), vec![rng.char(' '..='~')]),
            4 => {
                let other = FILES[rng.usize(..FILES.len())].1.chars();
                (
                    start..start,
                    other.skip(rng.usize(..40)).take(rng.usize(..30)).collect(),
                )
            }
            _ => (start..start, ODD[rng.usize(..ODD.len())].chars().collect()),
        };
        chars.splice(removed, put);
    }
    chars.into_iter().collect()
}

fn rounds() -> u64 {
    std::env::var("SUBGRAM_FUZZ_ROUNDS").map_or(1_500, |rounds| rounds.parse().unwrap())
}

#[test]
fn damaged_files_give_samples_or_a_placed_message() {
    for (seed, (format, clean)) in itertools::iproduct!(0..rounds(), FILES) {
        let mut rng = Rng::with_seed(seed);
        let text = damage(clean, &mut rng);
        let options = ReadOptions {
            column: rng
                .choice([None, None, None, Some("2"), Some("text")])
                .flatten()
                .map(str::to_owned),
            ..from(format)
        };
        let result = std::panic::catch_unwind(|| {
            drop(format.declared_encoding("f", text.as_bytes()));
            try_read("f", &text, &options)
        });
        match result.unwrap_or_else(|_| panic!("{format} panics on {text:?}")) {
            Ok(samples) => assert!(!samples.is_empty()),
            Err(Error::Input { place, .. }) => {
                let lines = text.split(['\n', '\r']).count();
                assert!(
                    place.line.is_none_or(|line| (1..=lines).contains(&line)),
                    "{text:?}"
                );
            }
            Err(error) => assert!(matches!(error, Error::Limit(_)), "{error}"),
        }
    }
}

#[test]
fn damaged_tu_folders_give_samples_or_a_message() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..rounds() / 10 {
        let mut rng = Rng::with_seed(seed);
        let victim = rng.usize(..graphs::TU.len());
        for (at, (name, text)) in graphs::TU.into_iter().enumerate() {
            let text = if at == victim {
                &damage(text, &mut rng)
            } else {
                text
            };
            fs::write(folder.path().join(name), text).unwrap();
        }
        let result = read(
            &[folder.path()],
            &ReadOptions::default(),
            &Control::default(),
        );
        assert!(matches!(
            result,
            Ok(Samples::Graphs(_)) | Err(Error::Input { .. })
        ));
    }
}
