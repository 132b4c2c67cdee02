//! Finding letters that only some others can stand for, such as the files `a` to `h` of chess or the
//! bases `ACGT`. Each spelling would otherwise be taken for a keyword of its own.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Group;
use super::prober::Prober;
use super::reading::{Reading, Setting};
use crate::model::Result;

/// Fewer letters than this are learned one by one.
const FEWEST: usize = 4;
/// With how many other spellings a known part is tried, and the parts of one word together.
const TRIES: usize = 3;

/// The groups of a letter and of its two neighbours.
type Surroundings = [Option<Group>; 3];

fn surroundings(reading: &Reading, at: usize) -> Surroundings {
    [at, at.wrapping_sub(1), at + 1].map(|at| Group::of(*reading.chars.get(at)?))
}

struct Finder<'p, 'a, 'b> {
    prober: &'p mut Prober<'a, 'b>,
    /// The letters of the samples by their surroundings, those of keywords first.
    peers: FxHashMap<Surroundings, Vec<char>>,
    parts: Vec<Group>,
    /// By a group, a part and a kind of place: whether the group is wrong there.
    narrowed: FxHashMap<(Group, Group, Surroundings, Setting), bool>,
}

/// Gives each character of a keyword the part of its group that can stand in its place, if any can.
pub(super) fn find_parts(prober: &mut Prober, readings: &mut [Reading]) -> Result<()> {
    let places = readings
        .iter()
        .flat_map(|r| r.words().into_iter().flatten().map(move |at| (r, at)));
    let fixed_first = places.sorted_by_key(|&(reading, at)| reading.groups[at].is_some());
    let peers = fixed_first.map(|(reading, at)| (surroundings(reading, at), reading.chars[at]));
    let mut finder = Finder {
        peers: peers.unique().into_group_map().into_iter().collect(),
        parts: Vec::new(),
        narrowed: FxHashMap::default(),
        prober,
    };
    let mut readings = readings
        .iter_mut()
        .sorted_by_key(|r| r.chars.len())
        .collect_vec();
    // A part that a later word shows may be that of an earlier word which had no peer to show it.
    for _ in 0..2 {
        let mut known = FxHashMap::default();
        for reading in &mut readings {
            finder.narrow(reading)?;
            for word in reading.keywords().into_iter().chain(reading.fixed_digits()) {
                // What a single character may be depends on what it stands among.
                let whole = if word.len() == 1 {
                    reading.widened(&word)
                } else {
                    word.clone()
                };
                let key = (reading.text(&whole), word.start - whole.start);
                if !known.contains_key(&key) {
                    known.insert(key.clone(), finder.parts_of(reading, word.clone())?);
                }
                reading.groups[word].copy_from_slice(&known[&key]);
            }
        }
    }
    Ok(())
}

impl Finder<'_, '_, '_> {
    /// A character may have passed for any of its group by the luck of the one that was tried.
    fn narrow(&mut self, reading: &mut Reading) -> Result<()> {
        for at in 0..reading.chars.len() {
            let (own, place) = (reading.chars[at], reading.setting(&(at..at + 1)));
            let Some(group) = reading.groups[at].filter(|group| !group.is_part()) else {
                continue;
            };
            for &part in self.parts.iter().filter(|part| part.contains(own)) {
                // The hexadecimal digits are wrong if more fit, and a whole group if fewer do.
                let is_hex = group.is_hex();
                let (has, lacks) = if is_hex { (part, group) } else { (group, part) };
                let Some(telling) = has.examples().find(|&c| !lacks.contains(c)) else {
                    continue;
                };
                let key = (group, part, surroundings(reading, at), place);
                if !self.narrowed.contains_key(&key) {
                    let fits =
                        self.prober
                            .admits(&reading.chars, at..at + 1, &String::from(telling))?;
                    self.narrowed.insert(key, fits == is_hex);
                }
                if self.narrowed[&key] {
                    reading.groups[at] = None;
                }
            }
        }
        Ok(())
    }

    /// The part that can stand for each character of a keyword.
    fn parts_of(&mut self, reading: &Reading, word: Range<usize>) -> Result<Vec<Option<Group>>> {
        // Most words are true keywords, and the last letter of each case shows it.
        let case = |at: usize| Group::of(reading.chars[at]);
        let mut groups = vec![None; word.len()];
        for at in word
            .clone()
            .filter(|&at| at + 1 == word.end || case(at) != case(at + 1))
        {
            groups[at - word.start] = self.part_at(reading, at)?;
        }
        for at in word.clone() {
            if groups.iter().any(Option::is_some) {
                groups[at - word.start] = self.part_at(reading, at)?;
            }
        }
        // The letters that may follow `C` in the name of an element may not follow `N`.
        for nth in (0..TRIES).filter(|_| groups.iter().flatten().count() > 1) {
            let letter = |(at, group): (usize, &Option<Group>)| {
                let own = reading.chars[at];
                let others = group
                    .iter()
                    .flat_map(|g| g.examples())
                    .filter(|&c| c != own);
                others.cycle().nth(nth + at).unwrap_or(own)
            };
            let text: String = word.clone().zip(&groups).map(letter).collect();
            if !self.prober.admits(&reading.chars, word.clone(), &text)? {
                return Ok(vec![None; word.len()]);
            }
        }
        Ok(groups)
    }

    /// Tries the known parts; then a peer and a neighbour in the alphabet; then, if either fits, all.
    fn part_at(&mut self, reading: &Reading, at: usize) -> Result<Option<Group>> {
        let own = reading.chars[at];
        let Some(whole) = Group::of(own).filter(|_| own.is_ascii()) else {
            return Ok(None);
        };
        let mut fit = |letters: Vec<char>| -> Result<Vec<bool>> {
            let texts = letters.into_iter().map(String::from).collect_vec();
            let answers = self
                .prober
                .replace_by_each(&reading.chars, at..at + 1, &texts)?;
            Ok(answers
                .into_iter()
                .map(|answer| answer == Some(true))
                .collect())
        };
        for &part in self.parts.iter().filter(|part| part.contains(own)) {
            let others = part.examples().filter(|&c| c != own).take(TRIES);
            if others
                .map(|c| fit(vec![c]))
                .process_results(|mut all| all.all(|one| one[0]))?
            {
                return Ok(Some(part));
            }
        }
        let peer = self.peers[&surroundings(reading, at)]
            .iter()
            .copied()
            .find(|&c| c != own);
        let next = [own as u8 - 1, own as u8 + 1]
            .map(char::from)
            .into_iter()
            .find(|&c| whole.contains(c));
        if !fit(peer.into_iter().chain(next).collect())?.contains(&true) {
            return Ok(None);
        }
        let verdicts = whole.examples().zip(fit(whole.examples().collect())?);
        let part = whole.without(verdicts.filter(|(_, fits)| !fits).map(|(c, _)| c));
        if let Some(hex) = whole.hex().filter(|hex| hex.class() == part.class()) {
            return Ok(Some(hex));
        }
        let is_useful = part.is_part() && part.examples().count() >= FEWEST;
        self.parts.extend(is_useful.then_some(part));
        Ok(is_useful.then_some(part))
    }
}
