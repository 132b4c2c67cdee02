//! Finding the largest value of a number that is bounded, such as an hour or a byte of an address.
//!
//! Samples seldom show a bound, and the search would not hit on one. Members that do show it are
//! therefore made here, to be learned like samples.

use itertools::Itertools;

use super::reading::Reading;
use super::scan::Prober;
use crate::model::Result;

/// Longer runs of digits are codes rather than quantities.
const MOST_DIGITS: usize = 5;
/// In how many settings a bound is looked for.
const MOST_SETTINGS: usize = 16;

/// For each setting of a number with a fixed digit, members with the values that outline its range.
pub(super) fn find_bounds(prober: &mut Prober, readings: &[Reading]) -> Result<Vec<String>> {
    let shortest = readings.iter().sorted_by_key(|reading| reading.chars.len());
    let numbers = shortest.flat_map(|r| r.bounded_numbers().into_iter().map(move |span| (r, span)));
    let numbers = numbers.filter(|(_, span)| span.len() <= MOST_DIGITS);
    let mut members = Vec::new();
    for (reading, span) in numbers
        .unique_by(|(r, span)| r.setting(span))
        .take(MOST_SETTINGS)
    {
        let width = span.len();
        let written = |value: usize| format!("{value:0width$}");
        let mut fits = |value| -> Result<bool> {
            Ok(prober.replace(&reading.chars, span.clone(), &written(value))? == Some(true))
        };
        let own: usize = reading.text(&span).parse().unwrap_or_default();
        let (mut most, mut beyond) = (own, 10_usize.pow(width as u32));
        while beyond - most > 1 {
            let middle = most.midpoint(beyond);
            *if fits(middle)? {
                &mut most
            } else {
                &mut beyond
            } = middle;
        }
        // Below 255, the digits are free again from 249 down, and from 199 down.
        let steps = (1..width as u32).map(|digits| 10_usize.pow(digits));
        let below = steps.filter_map(|step| (most / step * step).checked_sub(1));
        for value in below.chain([most]).unique().filter(|&value| value != own) {
            if fits(value)? {
                let [before, after] = [0..span.start, span.end..reading.chars.len()];
                members.push(reading.text(&before) + &written(value) + &reading.text(&after));
            }
        }
    }
    Ok(members)
}
