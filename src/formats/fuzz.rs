//! What the fuzz tests share. Each tries a fixed number of seeds, and with `SUBGRAM_FUZZ_SECONDS`
//! goes on to further ones for that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;

/// Runs a case for each seed, and returns how many there were.
pub fn run(name: &str, least: u64, mut case: impl FnMut(&mut Rng)) -> u64 {
    let seconds = std::env::var("SUBGRAM_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (began, mut slowest, mut seed) = (Instant::now(), (Duration::ZERO, 0), 0);
    while seed < least || began.elapsed().as_secs() < seconds {
        let start = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        assert!(result.is_ok(), "{name} fails with seed {seed}");
        slowest = slowest.max((start.elapsed(), seed));
        seed += 1;
    }
    let (all, (time, worst)) = (began.elapsed(), slowest);
    println!("{name}: {seed} cases in {all:.0?}; the slowest, seed {worst}, took {time:.0?}");
    seed
}

#[rustfmt::skip]
const ODD: [&str; 24] = [
    "\n", "\r", "\t", " ", "\"", "\\", "(", ")", "{", "}", "<", ">", "[", "]", "é", "猫", "\u{301}",
    "\u{feff}", "~~", "%", "-", "0", "99999999999999999999", "sep=é\n",
];

/// The text after a few random cuts, repeats and insertions, some of them from `other`.
pub fn damage(text: &str, other: &str, rng: &mut Rng) -> String {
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
                let other = other.chars();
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
