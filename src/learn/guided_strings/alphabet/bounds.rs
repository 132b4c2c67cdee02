//! Numbers that are bounded, such as an hour or a byte of an address. Each range is one token.

use std::ops::RangeInclusive;

use super::Unit;

/// The numbers between two values, and how they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
    /// Whether zeros may come first, up to the width of the largest.
    pub may_pad: bool,
    /// Whether they must.
    pub must_pad: bool,
}

impl Bounds {
    fn width(self) -> usize {
        self.most.to_string().len()
    }

    /// The values that are written with so many digits.
    fn values(self, digits: usize) -> Option<RangeInclusive<u32>> {
        let fewest = if self.must_pad { self.width() } else { 1 };
        let digits = (fewest..=self.width())
            .contains(&digits)
            .then_some(digits as u32)?;
        let first = match digits == 1 || self.may_pad {
            true => 0,
            false => 10_u32.pow(digits - 1),
        };
        let values = self.least.max(first)..=self.most.min(10_u32.pow(digits) - 1);
        (!values.is_empty()).then_some(values)
    }

    /// How many digits these units begin with, if they spell one of the numbers.
    pub fn matches(self, units: &[Unit]) -> Option<usize> {
        let digits = units
            .iter()
            .map_while(|&unit| char::from_u32(unit)?.to_digit(10));
        let length = digits.clone().take(self.width() + 1).count();
        let values = self.values(length)?;
        values
            .contains(&digits.fold(0, |value, digit| 10 * value + digit))
            .then_some(length)
    }

    /// The same texts as rows of digits, each digit from a range: 200 to 249 is `2`, `0-4`, `0-9`.
    pub fn rows(self) -> Vec<Vec<RangeInclusive<char>>> {
        let rows_of = |digits: usize| {
            let ends = self.values(digits)?.into_inner();
            let [low, high] = [ends.0, ends.1].map(|end| format!("{end:0digits$}").into_bytes());
            Some(rows_between(&low, &high))
        };
        (1..=self.width()).filter_map(rows_of).flatten().collect()
    }
}

fn rows_between(low: &[u8], high: &[u8]) -> Vec<Vec<RangeInclusive<char>>> {
    let (Some((&first, low)), Some((&last, high))) = (low.split_first(), high.split_first()) else {
        return vec![Vec::new()];
    };
    let (zeros, nines) = (vec![b'0'; low.len()], vec![b'9'; low.len()]);
    // The first and the last leading digit may take only some of what can follow the others.
    let (from, to) = (
        first + u8::from(low != zeros),
        last - u8::from(high != nines),
    );
    let blocks = match first == last {
        true => vec![(first, last, low, high)],
        false => vec![
            (first, from - 1, low, &nines[..]),
            (from, to, &zeros, &nines),
            (to + 1, last, &zeros, high),
        ],
    };
    let rows = blocks
        .into_iter()
        .filter(|block| block.0 <= block.1)
        .flat_map(|(from, to, low, high)| {
            let lead = vec![char::from(from)..=char::from(to)];
            rows_between(low, high)
                .into_iter()
                .map(move |rest| [lead.clone(), rest].concat())
        });
    rows.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_matching_agree_with_the_plain_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let (most, padding) = (rng.u32(1..1000), rng.u8(..3));
            let bounds = Bounds {
                least: rng.u32(..=most),
                most,
                may_pad: padding > 0,
                must_pad: padding > 1,
            };
            let (rows, width) = (bounds.rows(), most.to_string().len());
            for (digits, value) in
                (1..=4).flat_map(|digits| (0..1100).map(move |value| (digits, value)))
            {
                let text = format!("{value:0digits$}");
                let is_written = match padding {
                    0 => text == value.to_string(),
                    1 => text.len() <= width,
                    _ => text.len() == width,
                };
                let expected = is_written && (bounds.least..=most).contains(&value);
                let units: Vec<Unit> = format!("{text}.").chars().map(Unit::from).collect();
                assert_eq!(
                    bounds.matches(&units),
                    expected.then_some(text.len()),
                    "{bounds:?} {text}"
                );
                let spells = |row: &&Vec<RangeInclusive<char>>| {
                    row.len() == text.len()
                        && row
                            .iter()
                            .zip(text.chars())
                            .all(|(range, c)| range.contains(&c))
                };
                assert_eq!(
                    rows.iter().filter(spells).count(),
                    usize::from(expected),
                    "{bounds:?} {text}"
                );
            }
        }
    }
}
