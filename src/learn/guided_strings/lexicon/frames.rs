//! Joining fixed spaces to the keywords and marks that always have them.
//!
//! Where spaces are exact, `a = 1` would be five tokens, and rules could be cut at any of them.
//! With `' = '` as one token it is three, as in a freely spaced language.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Lexeme;
use super::prober::{Place, Prober};
use super::shape::Shape;
use crate::model::Result;

/// A token of a sample: the index of the sample, and its own.
type Occurrence = (usize, usize);

fn literal(sample: &[Lexeme], at: usize) -> Option<&str> {
    sample.get(at)?.0.as_ref()?.literal()
}

/// The index of the token before this one, or of the one after.
fn beside(at: usize, after: bool) -> usize {
    if after { at + 1 } else { at.wrapping_sub(1) }
}

/// A keyword or mark takes the space on a side where all its occurrences have one, those with the
/// most different neighbours first.
pub fn absorb_spaces(samples: &mut [Vec<Lexeme>], prober: &mut Prober) -> Result<()> {
    let mut claims = Vec::new();
    for group in occurrences(samples) {
        let is_spaced = |after| {
            group
                .iter()
                .all(|&(s, at)| literal(&samples[s], beside(at, after)) == Some(" "))
        };
        let sides = [false, true]
            .into_iter()
            .filter(|&after| is_spaced(after))
            .collect_vec();
        if sides.is_empty() || is_operand(samples, &group, prober)? {
            continue;
        }
        for after in sides {
            let beyond = |&(s, at): &Occurrence| samples[s].get(beside(beside(at, after), after));
            let strength = (group.iter().map(beyond).unique().count(), group.len());
            claims.push((strength, group.clone(), after));
        }
    }
    claims.sort_by_key(|claim| Reverse(claim.0));
    for (_, group, after) in claims {
        if group
            .iter()
            .all(|&(s, at)| literal(&samples[s], beside(at, after)) == Some(" "))
        {
            for (sample, at) in group {
                samples[sample][beside(at, after)].0 = Some(Shape::Literal(String::new()));
                if let Some(Shape::Literal(text)) = &mut samples[sample][at].0 {
                    text.insert(if after { text.len() } else { 0 }, ' ');
                }
            }
        }
    }
    for sample in samples {
        sample.retain(|(shape, _)| shape.as_ref().and_then(Shape::literal) != Some(""));
    }
    Ok(())
}

/// The occurrences of each fixed token. A mark with spaces on both sides is told from the same mark
/// without, as subtraction is from negation.
fn occurrences(samples: &[Vec<Lexeme>]) -> Vec<Vec<Occurrence>> {
    let mut groups: indexmap::IndexMap<(&str, bool), Vec<Occurrence>> = Default::default();
    for (index, sample) in samples.iter().enumerate() {
        for at in 0..sample.len() {
            if let Some(text) = literal(sample, at).filter(|text| !text.trim().is_empty()) {
                let is_mark = !text.contains(|c: char| c.is_alphanumeric() || "()[]{}".contains(c));
                let is_apart = [false, true]
                    .iter()
                    .all(|&after| literal(sample, beside(at, after)) == Some(" "));
                groups
                    .entry((text, is_mark && is_apart))
                    .or_default()
                    .push((index, at));
            }
        }
    }
    groups.into_values().collect()
}

/// Whether a token can be replaced by a name and can be doubled. It then stands where names do,
/// and owns no space.
fn is_operand(samples: &[Vec<Lexeme>], group: &[Occurrence], prober: &mut Prober) -> Result<bool> {
    let Some(&(sample, at)) = group
        .iter()
        .min_by_key(|(sample, _)| samples[*sample].len())
    else {
        return Ok(false);
    };
    let spell = |(nth, (shape, spaced)): (usize, &Lexeme)| {
        let text = shape
            .as_ref()
            .map(|shape| shape.example(nth))
            .unwrap_or_default();
        if *spaced { format!(" {text}") } else { text }
    };
    let texts = samples[sample].iter().enumerate().map(spell).collect_vec();
    let start = texts[..at].iter().map(String::len).sum();
    let (text, own) = (texts.concat(), &texts[at]);
    let probes = ["qz".into(), format!("{own} {own}")];
    prober.all_fit(Place::new(&text, start..start + own.len()), probes)
}
