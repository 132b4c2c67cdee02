//! Deciding which white space and comments only lay a sample out, and which are tokens.
//!
//! Layout is taken out before the search for rules, which then sees `x := 1` and `x:=1` as one
//! sentence. A language in which most spaces are needed keeps them all as tokens.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Lexeme;
use super::alphabet::class_of;
use super::prober::{Place, Prober};
use super::scan::Found;
use super::shape::{Run, Shape};
use super::spacing::{Comment, Layout, Spacing};
use crate::model::Result;

/// The most marks that open or close a comment.
const LONGEST_DELIMITER: usize = 4;
/// How many like cases are probed before the rest are taken to be the same.
const ENOUGH: usize = 4;

/// The tokens on the two sides of some white space.
type Sides<'a> = (Option<&'a Shape>, Option<&'a Shape>);

/// White space in a sample, with any comments in it.
#[derive(Clone)]
struct Blank<'a> {
    sides: Sides<'a>,
    place: Place<'a>,
    text: &'a str,
    /// The indices of its tokens.
    tokens: Range<usize>,
}

impl Blank<'_> {
    fn follows_word(&self) -> bool {
        matches!(self.sides, (Some(left), Some(_)) if left.is_wordy(true))
    }

    /// Whether the tokens would run together without it.
    fn parts_words(&self) -> bool {
        let (Some(left), Some(right)) = self.sides else {
            return false;
        };
        let runs_on = right
            .literal()
            .is_some_and(|text| text.starts_with(|c| left.continues_with(c)));
        left.is_wordy(true) && (right.is_wordy(false) || runs_on)
    }
}

/// What may be done to white space between two tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It may be left out.
    Optional,
    /// It is needed only to part a word from what follows.
    Parting,
    /// It is needed, in any amount.
    Elastic,
    /// It is needed as it is.
    Fixed,
}

/// The spacing of the language, and each sample's tokens without its layout.
pub fn separate(
    samples: &[String],
    mut scanned: Vec<Vec<Found>>,
    prober: &mut Prober,
) -> Result<(Spacing, Vec<Vec<Lexeme>>)> {
    let spaces = blanks(samples, &scanned, false).concat();
    let is_inner = |blank: &&Blank| blank.text == " " && blank.place.is_inner();
    let spaces = spaces
        .iter()
        .filter(is_inner)
        .unique_by(|blank| blank.sides);
    let spaces = spaces.collect_vec();
    let mut places = spaces
        .iter()
        .step_by(spaces.len() / 3 + 1)
        .map(|space| space.place)
        .collect_vec();
    // Inside free text anything goes, which shows nothing about layout.
    if scanned
        .iter()
        .flatten()
        .any(|found| found.shape.is_free_text())
    {
        let mut wild = prober
            .ask(places.iter().map(|&place| (place, " q ~^ z ")))?
            .into_iter();
        places.retain(|_| wild.next() == Some(false));
    }
    let comments = find_comments(samples, &scanned, &places, prober)?;
    let breaks_lines = samples.iter().any(|sample| sample.contains('\n'))
        && prober.fits_everywhere(&places, "\n")?
        && lines_join(samples, &scanned, &comments, prober)?;
    let comments = comments
        .into_iter()
        .filter(|c| breaks_lines || c.close != "\n")
        .collect_vec();
    scanned = samples
        .iter()
        .zip(scanned)
        .map(|(text, found)| blank_out(text, found, &comments))
        .collect();

    let blanks = blanks(samples, &scanned, breaks_lines);
    let (roles, is_free) = roles(&blanks.concat(), prober)?;
    let mut layout = Layout::new(comments);
    let mut lexemes = Vec::new();
    for (found, blanks) in scanned.iter().zip(&blanks) {
        let (mut sample, mut spaced, mut next) = (Vec::new(), false, 0);
        let mut push = |found: &[Found], spaced: &mut bool| {
            sample.extend(
                found
                    .iter()
                    .map(|f| (Some(f.shape.clone()), std::mem::take(spaced))),
            );
        };
        for blank in blanks {
            push(&found[next..blank.tokens.start], &mut spaced);
            next = blank.tokens.end;
            let shape = match roles[&blank.sides] {
                role @ (Role::Optional | Role::Parting) => {
                    layout.observe(blank.text, role == Role::Parting);
                    let is_mark = |right: &&Shape| role == Role::Parting && !right.is_wordy(false);
                    layout
                        .wordlike
                        .extend(blank.sides.1.filter(is_mark).cloned());
                    spaced = true;
                    continue;
                }
                Role::Elastic if blank.text.bytes().all(|b| b == b' ') => {
                    Shape::Run(Run::of(class_of([' '])))
                }
                _ => Shape::Literal(blank.text.into()),
            };
            push(&[Found { span: 0..0, shape }], &mut spaced);
        }
        push(&found[next..], &mut spaced);
        sample.push((None, spaced));
        lexemes.push(sample);
    }
    Ok((Spacing::new(is_free.then_some(layout)), lexemes))
}

/// Each sample's stretches of white space. Line breaks are part of them only if they are layout.
fn blanks<'a>(
    samples: &'a [String],
    scanned: &'a [Vec<Found>],
    with_breaks: bool,
) -> Vec<Vec<Blank<'a>>> {
    let is_blank = |found: &Found| {
        found.is_blank()
            && (with_breaks
                || found
                    .shape
                    .literal()
                    .is_some_and(|text| !text.contains(['\n', '\r'])))
    };
    let of_sample = |(text, found): (&'a String, &'a Vec<Found>)| {
        let (mut blanks, mut start) = (Vec::new(), 0);
        for run in found.chunk_by(|a, b| is_blank(a) == is_blank(b)) {
            let tokens = start..start + run.len();
            start = tokens.end;
            if is_blank(&run[0]) {
                let span = run[0].span.start..run[run.len() - 1].span.end;
                let shape = |at: usize| found.get(at).map(|found| &found.shape);
                blanks.push(Blank {
                    sides: (shape(tokens.start.wrapping_sub(1)), shape(tokens.end)),
                    place: Place::new(text, span.clone()),
                    text: &text[span],
                    tokens,
                });
            }
        }
        blanks
    };
    samples.iter().zip(scanned).map(of_sample).collect()
}

/// Whether a space does as well as the line breaks of the samples.
fn lines_join(
    samples: &[String],
    scanned: &[Vec<Found>],
    comments: &[Comment],
    prober: &mut Prober,
) -> Result<bool> {
    let scanned = samples.iter().zip(scanned);
    let scanned = scanned
        .map(|(text, found)| blank_out(text, found.clone(), comments))
        .collect_vec();
    let blanks = blanks(samples, &scanned, true).concat();
    let breaks = blanks.iter().filter(|blank| blank.text.contains('\n'));
    let places = breaks
        .unique_by(|blank| blank.sides)
        .map(|blank| blank.place);
    let places = places.take(4 * ENOUGH).collect_vec();
    Ok(places.is_empty() || prober.fits_everywhere(&places, " ")?)
}

/// The forms of free text, with its marks, that may stand in place of any space.
fn find_comments(
    samples: &[String],
    scanned: &[Vec<Found>],
    spaces: &[Place],
    prober: &mut Prober,
) -> Result<Vec<Comment>> {
    let (mut comments, mut tried) = (Vec::<Comment>::new(), Vec::new());
    for (text, found) in samples.iter().zip(scanned) {
        for Found { span, shape } in found {
            let Shape::Run(run) = shape else { continue };
            let (before, after) = (&text[..span.start], &text[span.end..]);
            if !run.rest.contains(' ') || comments.iter().any(|c| before.ends_with(&c.open)) {
                continue;
            }
            let opening = before
                .bytes()
                .rev()
                .take_while(u8::is_ascii_punctuation)
                .count();
            let closing = after.bytes().take_while(u8::is_ascii_punctuation).count();
            let opens = (1..=opening.min(LONGEST_DELIMITER)).map(|n| &before[before.len() - n..]);
            let closes = (1..=closing.min(LONGEST_DELIMITER)).map(|n| &after[..n]);
            for (open, close) in
                opens.cartesian_product(closes.chain((closing == 0).then_some("\n")))
            {
                if tried.contains(&(open, close)) {
                    continue;
                }
                tried.push((open, close));
                if prober.fits_everywhere(spaces, &format!(" {open}{}{close} ", run.example(0)))? {
                    comments.push(Comment {
                        open: open.into(),
                        inside: run.rest.clone(),
                        close: close.into(),
                    });
                    break;
                }
            }
        }
    }
    Ok(comments)
}

/// The tokens of a sample with each comment turned into a space.
fn blank_out(text: &str, found: Vec<Found>, comments: &[Comment]) -> Vec<Found> {
    let (mut kept, mut end) = (Vec::new(), 0);
    for token in found {
        let start = token.span.start;
        if start < end {
            continue;
        }
        let length = comments
            .iter()
            .find_map(|comment| comment.length(&text[start..]));
        kept.push(match length.filter(|_| token.shape.literal().is_some()) {
            Some(length) => {
                end = start + length;
                Found {
                    span: start..end,
                    shape: Shape::Literal(" ".into()),
                }
            }
            None => token,
        });
    }
    kept
}

type Roles<'a> = IndexMap<Sides<'a>, Role, FxBuildHasher>;

/// The role of white space between each two tokens, and whether the language is freely spaced.
fn roles<'a>(blanks: &[Blank<'a>], prober: &mut Prober) -> Result<(Roles<'a>, bool)> {
    let distinct = blanks.iter().unique_by(|blank| blank.sides);
    let (words, marks): (Vec<&Blank>, Vec<&Blank>) =
        distinct.partition(|blank| blank.parts_words());
    let optional = survey(&marks, "", prober)?;
    let is_free = 2 * optional.iter().filter(|&&fits| fits).count() >= marks.len();
    let mut roles = Roles::default();
    let mut needed = words;
    for (blank, optional) in marks.into_iter().zip(optional) {
        if is_free && optional {
            roles.insert(blank.sides, Role::Optional);
        } else {
            needed.push(blank);
        }
    }
    for (blank, doubles) in needed.iter().zip(survey(&needed, "  ", prober)?) {
        let role = match doubles {
            true if is_free && blank.follows_word() => Role::Parting,
            true => Role::Elastic,
            false => Role::Fixed,
        };
        roles.insert(blank.sides, role);
    }
    Ok((roles, is_free))
}

/// Whether a text may replace each blank. If a spread of them all refuse it, so do the rest.
fn survey(blanks: &[&Blank], probe: &str, prober: &mut Prober) -> Result<Vec<bool>> {
    let spread = blanks.iter().step_by(blanks.len() / (2 * ENOUGH) + 1);
    if !prober
        .ask(spread.map(|blank| (blank.place, probe)))?
        .contains(&true)
    {
        return Ok(vec![false; blanks.len()]);
    }
    prober.ask(blanks.iter().map(|blank| (blank.place, probe)))
}
