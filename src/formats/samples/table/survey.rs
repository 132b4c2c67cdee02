//! Finding, from a table's first rows, its header and the column that holds the samples.

use itertools::Itertools;

use super::super::smiles;
use super::super::source::excerpt;
use super::Source;
use super::rows::{Row, most_common};
use crate::formats::text::compose;
use crate::model::Result;

/// Headings of columns that hold samples.
const SAMPLES: [&str; 14] = [
    "text",
    "sentence",
    "sample",
    "string",
    "utterance",
    "input",
    "example",
    "expression",
    "command",
    "query",
    "question",
    "word",
    "sequence",
    "line",
];
/// Headings of columns that name them, the better first.
const NAMES: [&str; 4] = ["name", "title", "id", "compound id"];
/// Other headings that no row of data would have.
const OTHERS: [&str; 7] = [
    "label", "class", "index", "date", "count", "split", "category",
];

pub struct Survey<'a> {
    source: &'a Source<'a>,
    pub header: Option<&'a Row>,
    /// Whether the header is only a guess.
    pub is_guess: bool,
    /// The rows above the table.
    pub titles: &'a [Row],
    /// The first rows of data.
    data: &'a [Row],
    pub width: usize,
}

fn is_among(heading: &str, known: &[&str]) -> bool {
    let heading = heading.to_lowercase();
    known.contains(&heading.strip_suffix('s').unwrap_or(&heading))
}

fn is_smiles_heading(heading: &str) -> bool {
    heading.to_lowercase().contains("smiles") && heading.split_whitespace().count() <= 2
}

/// A number, a date or a time, however it is written.
fn is_number(cell: &str) -> bool {
    let digits = cell.trim_matches(|c| "+-−$€£% ".contains(c));
    cell.parse::<f64>().is_ok()
        || digits.starts_with(|c: char| c.is_ascii_digit())
            && (digits.chars()).all(|c| c.is_ascii_digit() || ".,-/: '\u{a0}\u{202f}".contains(c))
}

impl<'a> Survey<'a> {
    /// `rows` is not empty.
    pub fn new(source: &'a Source, rows: &'a [Row]) -> Self {
        let common = |of: fn(&Row) -> usize| most_common(rows.iter().map(of)).map_or(1, |it| it.0);
        let (width, filled) = (common(Row::len), common(Row::filled));
        let first_full = rows.iter().position(|row| row.filled() >= filled.min(2));
        let first_full = first_full.unwrap_or(0);
        let known = known_header(source, rows, first_full);
        let start = known.unwrap_or(first_full);
        let given = source.options.header;
        let has_header =
            given.unwrap_or_else(|| known.is_some() || !is_data(&rows[start], &rows[start + 1..]));
        Self {
            source,
            header: Some(&rows[start]).filter(|_| has_header),
            is_guess: known.is_none() && given.is_none(),
            titles: &rows[..start],
            data: &rows[start + usize::from(has_header)..],
            width: if has_header { rows[start].len() } else { width },
        }
    }

    /// The column that was asked for, or the only plausible one.
    pub fn column(&self, molecules: bool) -> Result<usize> {
        let all =
            |test: &dyn Fn(usize) -> bool| (0..self.width).filter(|&at| test(at)).collect_vec();
        let (found, cause) = match self.source.options.column.as_deref() {
            Some(wanted) => {
                let named = all(&|at| is_same(self.heading(at), wanted));
                let cause = match named.len() {
                    0 => format!("there is no column {}", excerpt(wanted)),
                    _ => format!("several columns are called {}", excerpt(wanted)),
                };
                (vec![named, all(&|at| wanted.parse() == Ok(at + 1))], cause)
            }
            None => {
                let is_text = |at| !self.mostly(at, |cell| cell.is_empty() || is_number(cell));
                let is_other = |at| {
                    [&NAMES[..], &OTHERS]
                        .iter()
                        .any(|it| is_among(self.heading(at), it))
                };
                let found = vec![
                    all(&|at| is_smiles_heading(self.heading(at))),
                    all(&|at| molecules && self.mostly(at, |cell| smiles::parse(cell).is_ok())),
                    all(&|at| is_text(at) && is_among(self.heading(at), &SAMPLES)),
                    all(&|at| is_text(at) && !is_other(at)),
                    all(&|at| is_among(self.heading(at), &SAMPLES)),
                    all(&is_text),
                    all(&|at| self.data.iter().any(|row| !row.cell(at).is_empty())),
                    all(&|_| true),
                ];
                (
                    found,
                    "it is not clear which column holds the samples".to_owned(),
                )
            }
        };
        match found.into_iter().find(|found| !found.is_empty()).as_deref() {
            Some(&[only]) => Ok(only),
            _ => Err(self.source.error(
                self.header.or(self.data.first()).map_or(1, |row| row.line),
                format!(
                    "{cause}; choose one with --column, by name or number: {}",
                    self.menu()
                ),
            )),
        }
    }

    pub fn holds_smiles(&self, column: usize) -> bool {
        is_smiles_heading(self.heading(column))
    }

    /// Whether the user may wonder why this column was taken.
    pub fn is_surprising(&self, column: usize) -> bool {
        let is_usual = self.holds_smiles(column) || is_among(self.heading(column), &SAMPLES);
        self.width > 1 && self.source.options.column.is_none() && !is_usual
    }

    /// The column that names the samples.
    pub fn names(&self) -> Option<usize> {
        let find = |name: &&str| (0..self.width).find(|&at| is_same(self.heading(at), name));
        NAMES.iter().find_map(find)
    }

    fn heading(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.cell(column))
    }

    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self
            .data
            .iter()
            .filter(|row| test(row.cell(column)))
            .count()
            > self.data.len()
    }

    fn menu(&self) -> String {
        let cells = self
            .header
            .or(self.data.first())
            .into_iter()
            .flat_map(Row::cells);
        let entries = (1..)
            .zip(cells)
            .map(|(number, cell)| format!("{number} {}", excerpt(cell)));
        entries.take(30).join(", ")
    }
}

fn is_same(heading: &str, wanted: &str) -> bool {
    heading.to_lowercase() == compose(wanted.trim().into()).to_lowercase()
}

/// The row that has the heading asked for, or else one of the usual headings.
fn known_header(source: &Source, rows: &[Row], first_full: usize) -> Option<usize> {
    let wanted = source.options.column.as_deref();
    if let Some(wanted) = wanted.filter(|wanted| wanted.parse::<usize>().is_err()) {
        return (rows.iter()).position(|row| row.cells().any(|cell| is_same(cell, wanted)));
    }
    let is_headed = |&at: &usize| {
        let others = || {
            rows[at..]
                .iter()
                .filter(|row| !row.cells().eq(rows[at].cells()))
        };
        rows[at].cells().enumerate().any(|(column, cell)| {
            let usual = [&SAMPLES[..], &NAMES, &OTHERS];
            (is_smiles_heading(cell) || usual.iter().any(|known| is_among(cell, known)))
                && others().all(|row| row.cell(column) != cell)
        })
    };
    // A header may also come a little later, under an empty row, a comment or a sparser row.
    let is_set_apart = |&at: &usize| {
        let (above, row) = (&rows[at - 1], &rows[at]);
        row.line > above.line + 1 || above.cell(0).starts_with('#') || above.filled() < row.filled()
    };
    let later = (first_full + 1..rows.len().min(first_full + 6)).filter(is_set_apart);
    [first_full]
        .into_iter()
        .chain(later)
        .chain(0..first_full)
        .find(is_headed)
}

/// Whether a first row is more like those below it than like a header.
fn is_data(first: &Row, below: &[Row]) -> bool {
    let cells = || {
        first
            .cells()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    };
    let heads_numbers = |(at, cell): (usize, &str)| {
        !is_number(cell) && !below.is_empty() && below.iter().all(|row| is_number(row.cell(at)))
    };
    let is_value = |(at, cell): (usize, &str)| {
        let is_molecule = |cell: &str| smiles::parse(cell).is_ok();
        !cell.starts_with(char::is_alphabetic)
            || cell.split_whitespace().count() > 2
            || below.iter().any(|row| row.cell(at) == cell)
            || is_molecule(cell) && below.iter().all(|row| is_molecule(row.cell(at)))
    };
    !cells().any(heads_numbers) && (below.is_empty() || cells().any(is_value))
}
