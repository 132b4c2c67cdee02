//! Strings marked as members or not, as in the Abbadingo and StaMinA competitions.

use itertools::Itertools;

use super::source::excerpt;
use super::{SampleSet, Source};
use crate::model::{Result, wording};
use crate::strings::Tokens;

/// A string, and whether it is a member, if the file says.
type Labelled = (String, Option<bool>);

/// The header `count alphabet-size`, then lines of `label length symbol…`.
pub(super) fn read_abbadingo(source: &Source) -> Result<SampleSet<String>> {
    let mut lines = source.statements();
    let Some((first, header)) = lines.next().transpose()? else {
        return Ok(SampleSet::new(source.name));
    };
    let numbers = header.split_whitespace().map(str::parse::<usize>);
    let Some((Ok(count), Ok(_))) = numbers.collect_tuple() else {
        let cause = "expected the number of strings and the size of the alphabet";
        return Err(source.error(first, format!("{cause}, found {}", excerpt(header))));
    };
    let mut set = collect(source, lines, abbadingo)?;
    let found = set.len() + set.unreadable.len();
    if found != count {
        set.reject(
            first,
            format!(
                "the header promises {}, but the file has {found}",
                wording::count(count, "string")
            ),
        )?;
    }
    Ok(set)
}

/// Lines of `+`, `-` or `?`, then the symbols.
pub(super) fn read_stamina(source: &Source) -> Result<SampleSet<String>> {
    collect(source, source.statements(), |line| {
        let mut words = line.split_whitespace();
        let member = label(words.next(), ["+", "-", "?"])?;
        Ok((words.join(" "), member))
    })
}

fn abbadingo(line: &str) -> Result<Labelled, String> {
    let mut words = line.split_whitespace();
    let member = label(words.next(), ["1", "0", "-1"])?;
    let length = words.next().and_then(|length| length.parse::<usize>().ok());
    let length = length.ok_or("expected the string's length after its label")?;
    match words.clone().count() {
        found if found == length => Ok((words.join(" "), member)),
        found => Err(format!(
            "the length is given as {length}, but it is {found}"
        )),
    }
}

fn label(word: Option<&str>, [yes, no, unknown]: [&str; 3]) -> Result<Option<bool>, String> {
    match word.unwrap_or_default() {
        word if word == yes || word == no => Ok(Some(word == yes)),
        word if word == unknown => Ok(None),
        word => Err(format!(
            "expected `{yes}`, `{no}` or `{unknown}` and then a space, found {}",
            excerpt(word)
        )),
    }
}

/// A file with no verdict at all is a test set, to be checked. Among verdicts, a string without
/// one is neither to be learned from nor to be refused.
fn collect<'a>(
    source: &Source,
    lines: impl Iterator<Item = Result<(usize, &'a str)>>,
    parse: impl Fn(&str) -> Result<Labelled, String>,
) -> Result<SampleSet<String>> {
    let mut set = SampleSet::new(source.name);
    set.tokens = Some(Tokens::Words);
    let lines: Vec<_> = lines.try_collect()?;
    let has_verdicts = lines
        .iter()
        .any(|(_, line)| matches!(parse(line), Ok((_, Some(_)))));
    for (number, line) in lines {
        source.control.check()?;
        match parse(line) {
            Ok((string, Some(false))) => set.push_negative(number, string)?,
            Ok((_, None)) if has_verdicts => set.reject(
                number,
                "this string is marked as neither a member nor a non-member",
            )?,
            parsed => set.push_parsed(number, None, parsed.map(|(string, _)| string))?,
        }
    }
    if !has_verdicts {
        let note = "no string is marked as a member or not, so all are read as samples";
        set.notes.push(format!("{}: {note}", source.name));
    }
    Ok(set)
}
