//! Finding the bounds of numbers. Samples seldom show one, and the search would not hit on it.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::prober::Prober;
use super::reading::Reading;
use super::{Bounds, Unit};
use crate::learn::guided_strings::bisect::last_with;
use crate::model::Result;

/// Longer runs of digits are codes rather than quantities.
const MOST_DIGITS: usize = 6;
/// In how many places a bound is looked for.
const MOST_SEARCHES: usize = 24;
/// How many values within the bounds must fit.
const CHECKS: u32 = 4;

/// A number in a member.
struct Slot<'s, 'a, 'b> {
    prober: &'s mut Prober<'a, 'b>,
    chars: &'s [char],
    span: Range<usize>,
}

/// Marks the numbers that are bounded. One in which a 9 did not fit shows the bounds, which are
/// then tried on the others.
pub(super) fn find_numbers(prober: &mut Prober, readings: &mut [Reading]) -> Result<()> {
    let numbers = readings
        .iter()
        .flat_map(|r| r.numbers().map(move |span| (r, span)));
    let telling = numbers.filter(|(r, span)| r.is_bounded(span) && span.len() <= MOST_DIGITS);
    let largest = telling.sorted_by_key(|(r, span)| Reverse((span.len(), &r.chars[span.clone()])));
    let (mut known, mut found) = (FxHashMap::default(), Vec::new());
    for (reading, span) in largest
        .unique_by(|(r, span)| r.outline(span.start))
        .take(MOST_SEARCHES)
    {
        let (place, chars) = (
            reading.outline(span.start),
            &lowered(prober, reading, &span)?,
        );
        let bounds = Slot {
            prober,
            chars,
            span,
        }
        .bounds()?;
        found.extend(bounds.filter(|bounds| !found.contains(bounds)));
        known.insert(place, bounds);
    }
    for reading in readings.iter_mut().filter(|_| !found.is_empty()) {
        for span in reading.numbers().collect_vec() {
            let units = reading.chars[span.clone()]
                .iter()
                .map(|&c| c as Unit)
                .collect_vec();
            let holds = |bounds: &Bounds| bounds.matches(&units).is_some();
            let place = reading.outline(span.start);
            if !known.contains_key(&place) {
                let mut slot = Slot {
                    prober,
                    chars: &reading.chars,
                    span: span.clone(),
                };
                known.insert(
                    place.clone(),
                    slot.first_that_fits(found.iter().copied().filter(holds))?,
                );
            }
            if let Some(bounds) = known[&place].filter(holds) {
                reading.groups[span.clone()].fill(None);
                reading.bounded.push((span, bounds));
            }
        }
    }
    Ok(())
}

/// A sample with its other bounded numbers made small, if it then is still a member. Not every
/// month has a day 31.
fn lowered(prober: &mut Prober, reading: &Reading, but: &Range<usize>) -> Result<Vec<char>> {
    let mut chars = reading.chars.clone();
    for span in reading
        .numbers()
        .filter(|span| span != but && reading.is_bounded(span))
    {
        chars[span.clone()].fill('0');
        chars[span.start] = '1';
    }
    let fits = prober.admits(&reading.chars, 0..chars.len(), &String::from_iter(&chars))?;
    Ok(if fits { chars } else { reading.chars.clone() })
}

impl Slot<'_, '_, '_> {
    fn fits(&mut self, value: u32, width: usize) -> Result<bool> {
        let text = format!("{value:0width$}");
        self.prober.admits(self.chars, self.span.clone(), &text)
    }

    fn bounds(&mut self) -> Result<Option<Bounds>> {
        let (width, text) = (
            self.span.len(),
            String::from_iter(&self.chars[self.span.clone()]),
        );
        let own: u32 = text.parse().unwrap_or(0);
        let rest = (10_u32.pow(width as u32) - own) as usize;
        let most = own + last_with(rest, |more| self.fits(own + more as u32, width))? as u32;
        let may_pad = self.fits(1, width)?;
        let must_pad = may_pad && !self.fits(1, 1)?;
        let shortest = if must_pad { width } else { 1 };
        let least = u32::from(!self.fits(0, shortest)?);
        let mut is_range =
            most.to_string().len() == width && !self.fits(10_u32.pow(width as u32), 1)?;
        // A fixed digit may mean something else, such as a base or a check digit.
        for nth in 0..CHECKS {
            is_range = is_range && self.fits(1 + most / CHECKS * nth, shortest)?;
        }
        Ok(is_range.then_some(Bounds {
            least,
            most,
            may_pad,
            must_pad,
        }))
    }

    fn first_that_fits(&mut self, all: impl Iterator<Item = Bounds>) -> Result<Option<Bounds>> {
        for bounds in all {
            if self.fits(bounds.most, 1)? && !self.fits(bounds.most + 1, 1)? {
                return Ok(Some(bounds));
            }
        }
        Ok(None)
    }
}
