//! Telling keywords from names and numbers, and finding the characters that those may hold.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alphabet::{
    DIGITS, Group, LOWER, LOWER_HEX, NONZERO, SCRIPTS, UNDERSCORE, UPPER, UPPER_HEX, class_of,
    either, group_of, is_word_char, prefix_length, union,
};
use super::prober::{Place, Prober};
use super::scan::{Found, neighbour};
use super::shape::{Run, Shape};
use crate::model::Result;

/// After a class has been confirmed this often between the same neighbours, it is trusted there.
const TRUST: usize = 1;
/// A word that any name could replace so often is no keyword.
const FAMILIAR: usize = 8;

/// The neighbours of a word, and an example from the group of its first character.
type Setting = (char, char, Option<char>);

/// What has been found out about words.
pub struct Words {
    /// The groups that every class is probed for.
    groups: Vec<Group>,
    /// The marks that some sample has inside or just after a word.
    joiners: Vec<char>,
    keywords: FxHashSet<String>,
    /// The letters and digits that nothing could replace in some setting.
    fixed: FxHashSet<(char, Setting)>,
    /// How often each word was found to stand for any name.
    names: FxHashMap<String, usize>,
    /// The classes found, by setting, with how often each was confirmed.
    classes: Vec<(Setting, Run, usize)>,
    /// Each class of letters and digits, with the marks and scripts that it was found to allow.
    widened: FxHashMap<Run, Run>,
}

impl Words {
    /// Nothing is known yet.
    pub fn new(samples: &[String]) -> Self {
        let chars = || samples.iter().flat_map(|sample| sample.chars());
        let seen = chars().unique().filter_map(group_of);
        let groups = [LOWER, DIGITS, UPPER].into_iter().chain(seen);
        let pairs = samples.iter().flat_map(|s| s.chars().tuple_windows());
        let joins = |&(a, b): &(char, char)| a.is_alphabetic() && "-.$@?!'".contains(b);
        Self {
            groups: groups.unique_by(|group| group.examples).collect(),
            joiners: pairs
                .filter(joins)
                .map(|(_, b)| b)
                .chain(['_'])
                .unique()
                .collect(),
            keywords: FxHashSet::default(),
            fixed: FxHashSet::default(),
            names: FxHashMap::default(),
            classes: Vec::new(),
            widened: FxHashMap::default(),
        }
    }

    /// Whether a word was taken for a name before it proved a keyword, as `if` may be in `if (x);`.
    pub fn has_late_keyword(&self) -> bool {
        self.keywords
            .iter()
            .any(|word| self.names.contains_key(word))
    }

    /// The token that starts at a letter or digit.
    pub fn token(&mut self, text: &str, at: usize, prober: &mut Prober) -> Result<Found> {
        let whole = at..at + prefix_length(&text[at..], is_word_char);
        let first = text[at..].chars().next().unwrap_or_default();
        let alike =
            at..at + prefix_length(&text[whole.clone()], |c| group_of(c) == group_of(first));
        let letters = at..at + prefix_length(&text[at..], |c| c.is_alphabetic() || c == '_');
        for span in [&whole, &letters] {
            if self.keywords.contains(&text[span.clone()]) {
                return Ok(Found::literal(text, span.clone()));
            }
        }
        let one = at..at + first.len_utf8();
        let setting = |end: usize| {
            let sides = (text[..at].chars().rev(), text[end..].chars());
            let group = group_of(first).and_then(|group| group.examples.chars().next());
            (neighbour(sides.0), neighbour(sides.1), group)
        };
        if let Some(found) = self.recall(text, at, setting, false, prober)? {
            return Ok(found);
        }
        if self.fixed.contains(&(first, setting(one.end))) && whole == one {
            return Ok(Found::literal(text, one));
        }
        let mut found = None;
        for span in [whole, letters.clone(), alike].into_iter().dedup() {
            if found.is_none() && !span.is_empty() {
                found = self.run(text, span, prober)?;
            }
        }
        if found.is_none() && letters.len() > one.len() && is_fixed(text, letters.clone(), prober)?
        {
            self.keywords.insert(text[letters.clone()].into());
            return Ok(Found::literal(text, letters));
        }
        if found.is_none() {
            if let Some(found) = self.recall(text, at, setting, true, prober)? {
                return Ok(found);
            }
            found = single(text, one.clone(), prober)?.map(|run| (run, one.clone()));
        }
        let Some((run, span)) = found else {
            self.fixed.insert((first, setting(one.end)));
            return Ok(Found::literal(text, one));
        };
        self.classes.push((setting(span.end), run.clone(), 0));
        *self.names.entry(text[span.clone()].into()).or_default() += 1;
        Ok(Found {
            span,
            shape: Shape::Run(run),
        })
    }

    /// A class that was found after the same left neighbour and before the same right one, though
    /// perhaps not in one place, and that fits here too.
    fn recall(
        &mut self,
        text: &str,
        at: usize,
        setting: impl Fn(usize) -> Setting,
        is_single: bool,
        prober: &mut Prober,
    ) -> Result<Option<Found>> {
        let rank = |(known, run, _): &(Setting, Run, usize)| {
            let end = at + run.length(&text[at..]);
            let here = setting(end);
            let right = |(other, same, _): &(Setting, Run, usize)| other.1 == here.1 && same == run;
            let ends = end > at && (!text[end..].starts_with(is_word_char) || *known == here);
            let familiar = (known.0, known.2) == (here.0, here.2) && self.classes.iter().any(right);
            (ends && familiar && run.rest.is_empty() == is_single).then_some((*known == here, end))
        };
        let ranked = self.classes.iter().map(rank).enumerate();
        let Some(((same, end), index)) = ranked.filter_map(|(at, rank)| Some((rank?, at))).max()
        else {
            return Ok(None);
        };
        let (_, run, confirmed) = self.classes[index].clone();
        // A word that is new here may be a keyword; a number hardly is.
        let is_known = text[at..].starts_with(char::is_numeric)
            || self
                .names
                .get(&text[at..end])
                .is_some_and(|&seen| end - at == 1 || seen >= FAMILIAR);
        if !(same && is_known && confirmed >= TRUST) {
            let count = if run.rest.is_empty() {
                2
            } else {
                run.variety()
            };
            let probes =
                (0..if same && confirmed > 0 { 1 } else { count }).map(|nth| run.example(nth));
            if !prober.all_fit(Place::new(text, at..end), probes)? {
                return Ok(None);
            }
        }
        *self.names.entry(text[at..end].into()).or_default() += 1;
        if same {
            self.classes[index].2 += 1;
        } else {
            self.classes.push((setting(end), run.clone(), 0));
        }
        Ok(Some(Found {
            span: at..end,
            shape: Shape::Run(run),
        }))
    }

    /// The widest class of any length that fits at a span, and the span that it then takes.
    fn run(
        &mut self,
        text: &str,
        span: Range<usize>,
        prober: &mut Prober,
    ) -> Result<Option<(Run, Range<usize>)>> {
        let place = Place::new(text, span.clone());
        let Some((plain, probes)) = self.infer(&text[span.clone()], place, prober)? else {
            return Ok(None);
        };
        let is_new = !self.widened.contains_key(&plain);
        let probes = probes.into_iter().take(if is_new { usize::MAX } else { 0 });
        let examples = (0..plain.variety()).map(|nth| plain.example(nth));
        if !prober.all_fit(place, probes.chain(examples))? {
            return Ok(None);
        }
        if is_new {
            let wide = self.widen(&plain, place, prober)?;
            self.widened.insert(plain.clone(), wide);
        }
        let wide = &self.widened[&plain];
        let longer = span.start..span.start + wide.length(&text[span.start..]);
        if *wide != plain && prober.fits(Place::new(text, longer.clone()), wide.example(0))? {
            return Ok(Some((wide.clone(), longer)));
        }
        Ok(Some((plain, span)))
    }

    /// The class that appending and starting with each group suggests, and probes to confirm it.
    fn infer(
        &self,
        word: &str,
        place: Place,
        prober: &mut Prober,
    ) -> Result<Option<(Run, Vec<String>)>> {
        let own = |c: Option<char>| c.and_then(group_of);
        let Some((head, tail)) = own(word.chars().next()).zip(own(word.chars().last())) else {
            return Ok(None);
        };
        let seed = if word == "0" { "1" } else { word };
        let appended = |group: &Group| format!("{seed}{}", group.probe(2));
        let last = [
            Some(tail),
            hex(tail).filter(|_| word.chars().all(|c| c.is_ascii_hexdigit())),
        ];
        if prober
            .select(place, last.into_iter().flatten(), appended)?
            .is_empty()
        {
            return Ok(None);
        }
        let mut rest = prober.select(place, self.groups.iter().copied(), appended)?;
        if rest.contains(&DIGITS) && !rest.contains(&LOWER) && !rest.contains(&UPPER) {
            let both = format!("{seed}f9a");
            if prober.fits(place, &both)? || prober.fits(place, both.to_uppercase())? {
                rest.extend(prober.select(place, [LOWER_HEX, UPPER_HEX], appended)?);
            }
        }
        let later = union(rest.iter().copied());
        if rest.is_empty() || !word.chars().skip(1).all(|c| later.contains(c)) {
            return Ok(None);
        }
        let ending: String = rest.iter().map(|group| group.probe(1)).collect();
        let started = |group: &Group| match *group {
            DIGITS => format!("0{ending}"),
            _ => group.probe(1) + &ending,
        };
        let openers = rest.iter().copied().chain([head]).unique_by(|g| g.examples);
        let mut first = prober.select(place, openers, started)?;
        let mut zero = false;
        if head == DIGITS && !first.contains(&DIGITS) && prober.fits(place, started(&NONZERO))? {
            first.push(NONZERO);
            zero = prober.fits(place, "0")?;
        }
        let run = Run {
            first: union(first.iter().copied()),
            rest: later,
            zero,
        };
        if first.is_empty() || run.length(word) != word.len() {
            return Ok(None);
        }
        let zeros = rest
            .iter()
            .filter(|_| run.rest.contains('0'))
            .map(|group| group.probe(1) + "0");
        let long = run.example(1) + &ending.repeat(6 / rest.len() + 1) + &zeros.collect::<String>();
        Ok(Some((run, vec![first[first.len() - 1].probe(1), long])))
    }

    /// A class with the marks and scripts that may be part of it. A mark must be allowed doubled
    /// and last, or it is an operator; and not alone, or it is a token of its own.
    fn widen(&self, plain: &Run, place: Place, prober: &mut Prober) -> Result<Run> {
        let mut wide = plain.clone();
        if !plain.rest.contains('z') && !plain.rest.contains('Z') {
            return Ok(wide);
        }
        let word = plain.example(0);
        let marks = self
            .joiners
            .iter()
            .copied()
            .filter(|&c| !plain.rest.contains(c));
        for mark in prober.select(place, marks, |c| {
            format!("{word}{c}{c}{}{c}", &word[word.len() - 1..])
        })? {
            let leads = prober.fits(place, format!("{mark}{mark}"))?;
            if leads && "_-$".contains(mark) {
                wide.first = either(&wide.first, &class_of([mark]));
            }
            if !leads || "_-$".contains(mark) {
                wide.rest = either(&wide.rest, &class_of([mark]));
            }
        }
        let appended = |script: &Group| word.clone() + script.examples;
        if prober.fits(place, appended(&SCRIPTS[0]))? {
            let scripts = union(prober.select(place, SCRIPTS, appended)?);
            if prober.fits(place, SCRIPTS[0].examples)? {
                wide.first = either(&wide.first, &scripts);
            }
            wide.rest = either(&wide.rest, &scripts);
        }
        Ok(wide)
    }
}

/// The hexadecimal digits among some letters.
fn hex(group: Group) -> Option<Group> {
    match group {
        LOWER => Some(LOWER_HEX),
        UPPER => Some(UPPER_HEX),
        _ => None,
    }
}

/// Whether the last letter of a word must stay as it is.
fn is_fixed(text: &str, word: Range<usize>, prober: &mut Prober) -> Result<bool> {
    let last = text[word.clone()].chars().last().unwrap_or_default();
    let group = group_of(last).unwrap_or(UNDERSCORE);
    let group = hex(group).filter(|hex| hex.contains(last)).unwrap_or(group);
    let other = group.examples.chars().find(|&c| c != last).unwrap_or('q');
    let place = Place::new(text, word.end - last.len_utf8()..word.end);
    Ok(!prober.fits(place, String::from(other))?)
}

/// The class of single characters that fits in place of one. Letters of the other case are not
/// tried, since they may be another token that happens to fit.
fn single(text: &str, span: Range<usize>, prober: &mut Prober) -> Result<Option<Run>> {
    let c = text[span.start..].chars().next().unwrap_or_default();
    let place = Place::new(text, span);
    let mut fits = |group: Group| {
        let ends = if group == NONZERO {
            "91"
        } else {
            group.examples
        };
        prober.all_fit(place, ends.chars().take(2).map(String::from))
    };
    let whole = group_of(c).filter(|&group| group != UNDERSCORE);
    let part = whole.map(|group| hex(group).unwrap_or(NONZERO));
    let mut own = None;
    for group in [whole, part].into_iter().flatten() {
        if own.is_none() && group.contains(c) && fits(group)? {
            own = Some(group);
        }
    }
    let mut groups = Vec::from_iter(own);
    if matches!(own, Some(DIGITS | LOWER_HEX | UPPER_HEX)) {
        for (group, wider) in [
            (DIGITS, None),
            (LOWER_HEX, Some(LOWER)),
            (UPPER_HEX, Some(UPPER)),
        ] {
            if fits(group)? && wider.map(&mut fits).transpose()? != Some(true) {
                groups.push(group);
            }
        }
    }
    Ok(own.map(|_| Run::single(union(groups))))
}
