//! Each part of the decision on its own, against CYK. In use, one mostly answers before the other.

use fastrand::Rng;

use super::*;
use crate::grammar::{Language, Parser, SubstitutionGraph};
use crate::strings::Tokens;
use crate::strings::index::SubstringIndex;
use crate::strings::index::tests::index_of;
use crate::strings::index::tests::plain::{Plain, random_samples};

/// Calls `test` with an index, a string that it may not have read, and whether it derives that.
fn on_random_strings(seed: u64, mut test: impl FnMut(&SubstringIndex, &String, bool)) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..250 {
        let mut samples = random_samples(&mut rng, 40);
        samples.retain(|sample| !sample.is_empty());
        let read = rng.usize(..=samples.len().min(20));
        let (index, plain) = (
            index_of(&samples, Tokens::Chars, read),
            Plain::new(&samples[..read]),
        );
        for sample in &samples[read / 2..] {
            test(&index, sample, plain.accepts(sample));
        }
    }
}

#[test]
fn a_refutation_is_never_wrong_and_a_full_one_never_missed() {
    let control = Control::default();
    on_random_strings(1, |index, string, is_derived| {
        let Some(sentence) = Sentence::foreign(&index.graph, &index.split(string)) else {
            return assert!(!is_derived);
        };
        let mut parities = Parities::default();
        parities.update(&index.graph);
        let mut refuter = Refuter::new(&sentence, &parities, &control);
        for limit in [1, 2, 4, 8, 16] {
            assert!(
                !(is_derived && refuter.refutes(limit)),
                "{string} at {limit}"
            );
        }
        assert_eq!(refuter.refutes(1 << 20), !is_derived, "{string}");
    });
}

#[test]
fn the_search_for_a_proof_is_exact() {
    let (control, memory, mut chart) = (Control::default(), Memory::default(), Chart::default());
    on_random_strings(2, |index, string, is_derived| {
        if let Some(sentence) = Sentence::foreign(&index.graph, &index.split(string)) {
            let mut search = Search::new(&sentence, &memory, &mut chart, &control);
            let mut outcomes = (0..20).map(|step| search.run(&[], 1 << step).unwrap());
            let outcome = outcomes.find(|&outcome| outcome != Outcome::Undecided);
            assert_eq!(
                outcome.unwrap() != Outcome::Exhausted,
                is_derived,
                "{string}"
            );
        }
    });
}

#[test]
fn the_table_follows_the_graph_forward_and_back() {
    let (mut rng, control, mut verdicts) = (Rng::with_seed(4), Control::default(), [0, 0]);
    for _ in 0..150 {
        let samples = random_samples(&mut rng, 30);
        let (mut index, mut table) = (index_of(&samples, Tokens::Chars, 0), Table::default());
        let mut read = 0;
        for _ in 0..6 {
            read = (read + rng.usize(..8)).saturating_sub(2).min(samples.len());
            table.roll_back(read);
            index.seek(read, &control).unwrap();
            let plain = Plain::new(&samples[..read]);
            for sample in &samples[read / 2..] {
                if let Some(sentence) = Sentence::foreign(&index.graph, &index.split(sample)) {
                    let (verdict, expected) =
                        (table.derives(&sentence, &control), plain.accepts(sample));
                    assert_eq!(
                        verdict.unwrap(),
                        Some(expected),
                        "{sample} after {:?}",
                        &samples[..read]
                    );
                    verdicts[usize::from(expected)] += 1;
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

#[test]
fn the_evidence_derives_a_string_if_the_grammar_does() {
    let control = Control::default();
    on_random_strings(3, |index, string, is_derived| {
        let excerpt = evidence(&index.graph, &index.split(string), &control).unwrap();
        let grammar = index.complete(excerpt.into_rules(index.names(), &control).unwrap());
        assert_eq!(
            grammar.parser().accepts(string, &control).unwrap(),
            is_derived,
            "{string}"
        );
    });
}
