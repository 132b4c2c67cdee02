//! The index against the plain algorithm, on seeded random samples and on worked examples.

pub mod plain;

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use self::plain::{Plain, random_samples, spans};
use super::*;

pub fn index_of(samples: &[impl AsRef<str>], tokens: Tokens, read: usize) -> SubstringIndex {
    let samples = samples.iter().map(|sample| sample.as_ref().to_owned());
    let mut index = SubstringIndex::new(samples.collect(), tokens).unwrap();
    index.seek(read, &Control::default()).unwrap();
    index
}

/// The distinct substrings in order of age.
fn by_age(samples: &[String]) -> Vec<&str> {
    let substrings = samples.iter().flat_map(|w| {
        let spans = spans(w.len()).sorted_by_key(|(i, j)| (j - i) % w.len());
        spans.map(|(i, j)| &w[i..j])
    });
    substrings.unique().collect()
}

#[test]
fn components_equal_the_plain_ones_forward_and_back() {
    let (mut rng, control) = (Rng::with_seed(1), Control::default());
    for _ in 0..150 {
        let samples = random_samples(&mut rng, 14);
        let mut index = index_of(&samples, Tokens::Chars, 0);
        for _ in 0..3 {
            let read = rng.usize(..=samples.len());
            index.seek(read, &control).unwrap();
            let plain = Plain::new(&samples[..read]);
            let order = by_age(&samples[..read]);
            let age = |text: &String| order.iter().position(|u| u == text);
            let mut expected = Vec::from_iter(plain.components().into_iter().map(Vec::from_iter));
            expected.iter_mut().for_each(|c| c.sort_by_key(age));
            expected.sort_by_key(|members| age(&members[0]));

            let components = index.components(0..usize::MAX);
            assert_eq!(components.len(), expected.len(), "{samples:?}");
            for (row, (&component, members)) in components.iter().zip(&expected).enumerate() {
                let limit = rng.usize(1..=members.len());
                let found = index.members(component, limit).into_iter();
                assert_eq!(
                    found.map(|m| index.piece_text(m)).collect_vec(),
                    members[..limit]
                );
                assert_eq!(index.size(component), members.len());
                assert_eq!(index.row(component), row);
                let end = rng.usize(row..=components.len());
                assert_eq!(index.components(row..end), components[row..end]);
            }
            let empty_rules = usize::from(plain.accepts("")) * (1 + order.len().min(1));
            let raw = index.grammar(Form::Raw, &control).unwrap();
            assert_eq!(raw.rules.len(), plain.rule_count() + empty_rules);
        }
    }
}

#[test]
fn occurrences_and_shared_contexts_equal_a_scan() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let samples = random_samples(&mut rng, 12);
        let read = rng.usize(..=samples.len());
        let index = index_of(&samples, Tokens::Chars, read);
        let originals = samples[..read].iter().enumerate().unique_by(|(_, w)| *w);
        let cuts =
            originals.flat_map(|(n, w)| spans(w.len()).sorted().map(move |(i, j)| (n, i..j)));
        let cuts = cuts.collect_vec();
        let place = |found: &Occurrence| (found.sample as usize, index.mark(*found));
        let context =
            |(n, cut): &(usize, Range<usize>)| (&samples[*n][..cut.start], &samples[*n][cut.end..]);
        for text in by_age(&samples) {
            let expected = cuts
                .iter()
                .filter(|(n, cut)| &samples[*n][cut.clone()] == text);
            let found = (index.find(text)).map_or(vec![], |piece| index.occurrences(piece, 999));
            assert_eq!(
                found.iter().map(place).collect_vec(),
                expected.cloned().collect_vec()
            );
            for occurrence in found {
                let own = place(&occurrence);
                let others = cuts
                    .iter()
                    .filter(|&c| *c != own && context(c) == context(&own));
                let sharing = index.sharing(occurrence, 999);
                assert_eq!(
                    sharing.iter().map(place).collect_vec(),
                    others.cloned().collect_vec()
                );
            }
        }
    }
}

#[test]
fn verdicts_equal_cyk() {
    let (mut rng, control) = (Rng::with_seed(3), Control::default());
    let mut verdicts = [0, 0];
    for _ in 0..300 {
        let samples = random_samples(&mut rng, 40);
        let mut index = index_of(&samples, Tokens::Chars, 0);
        for _ in 0..3 {
            let read = rng.usize(..=samples.len().min(20));
            index.seek(read, &control).unwrap();
            let plain = Plain::new(&samples[..read]);
            for (n, sample) in samples.iter().enumerate().skip(read) {
                let expected = plain.accepts(sample);
                let verdict = index.derives(n, &control).unwrap();
                assert_eq!(verdict, expected, "{sample} after {:?}", &samples[..read]);
                verdicts[usize::from(expected)] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

#[test]
fn components_are_not_closed_under_concatenation() {
    let samples = ["ap", "bp", "xa", "z", "xbq", "xaq", "zq"];
    let derives = |read, n| {
        let mut index = index_of(&samples, Tokens::Chars, read);
        index.derives(n, &Control::default()).unwrap()
    };
    assert!(derives(5, 5) && !derives(5, 6) && derives(6, 6));
}

#[test]
fn names_spell_short_pieces_and_number_long_ones() {
    let samples = [
        "the cat sleeps",
        "The s ( 7 200 <= 猫 it's",
        "one two three four five",
    ];
    let index = index_of(&samples, Tokens::Words, 3);
    let name = |text| index.name(index.find(text).unwrap());
    let texts = [
        "the cat sleeps",
        "the",
        "the cat",
        "The s",
        "( 7 200",
        "<= 猫 it's",
    ];
    let names = [
        "S",
        "The",
        "TheCat",
        "The2S2",
        "OpenSevenN200",
        "LessequalW猫Its",
    ];
    assert_eq!(texts.map(name), names);
    assert_eq!(name("one two three four"), "OneTwo_45");
}

#[test]
fn names_are_distinct_and_outlast_later_samples() {
    let mut rng = Rng::with_seed(4);
    let letters = [
        "a", "A", "s", "2", "_", "ß", "İ", "ǅ", "ि", "Ⓐ", "tart", "\u{1b}", " ", " ",
    ];
    for tokens in [Tokens::Words, Tokens::Chars] {
        let mut sample = || {
            (0..16)
                .map(|_| letters[rng.usize(..letters.len())])
                .join("")
        };
        let samples = (0..40).map(|_| sample()).collect_vec();
        let (early, late) = (
            index_of(&samples[..20], tokens, 20),
            index_of(&samples, tokens, 40),
        );
        let mut names = BTreeSet::from([names::OUTER_START.to_owned()]);
        for piece in (0..late.piece_count() as u32).map(Piece) {
            let name = late.name(piece);
            assert!(
                name.chars().all(|c| c.is_alphanumeric() || c == '_'),
                "{name}"
            );
            assert_eq!(late.named(&name), Some(piece));
            let is_early = (piece.0 as usize) < early.piece_count();
            assert_eq!(early.named(&name), is_early.then_some(piece));
            assert!(names.insert(name));
        }
    }
}

#[test]
fn a_long_sample_is_refused_by_name() {
    let samples = [
        "a".repeat(limits::SAMPLE_TOKENS),
        "b".repeat(limits::SAMPLE_TOKENS + 1),
    ];
    assert_eq!(first_excess(&samples[..1], Tokens::Chars), None);
    assert_eq!(first_excess(&samples, Tokens::Words), None);
    assert_eq!(first_excess(&samples, Tokens::Chars).unwrap().sample, 1);
    let error = SubstringIndex::new(samples.into(), Tokens::Chars).err();
    let message = error.unwrap().to_string();
    assert!(
        message.starts_with("sample 2: this sample has 4001 tokens"),
        "{message}"
    );
}
