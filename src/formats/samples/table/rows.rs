//! Splitting a table into rows and cells, whichever mark separates them.

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::Source;
use crate::model::Result;

/// How many rows decide the separator, the header and the column.
pub const SURVEYED: usize = 200;

pub struct Row {
    pub line: usize,
    cells: StringRecord,
    /// Whether each quote that opens a cell closes it, and no other.
    pub is_well_quoted: bool,
}

impl Row {
    /// Empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// The number of cells, empty ones included.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn reach(&self) -> usize {
        let last = (0..self.len()).rfind(|&column| !self.cell(column).is_empty());
        last.map_or(0, |column| column + 1)
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

#[derive(Clone, Copy)]
pub struct Dialect {
    separator: u8,
    quoting: bool,
    /// The byte where the rows start.
    start: usize,
}

impl Dialect {
    /// The separator that Excel's `sep=` line names, else the one that splits the rows most
    /// evenly, else the `usual` one.
    pub fn detect(source: &Source, usual: u8) -> Self {
        let with = |separator, start| Self {
            separator,
            quoting: true,
            start,
        };
        let evenness = |dialect: &Self| {
            let rows = dialect.rows(source).take(SURVEYED).flatten().collect_vec();
            let whole = rows.iter().filter(|row| row.is_well_quoted);
            let (width, count) = most_common(whole.map(Row::len))?;
            let is_usual = dialect.separator == usual;
            // Text is full of commas and semicolons: a table of tabs that has none is one column.
            let is_even = width > 1
                && 2 * count > rows.len()
                && (is_usual || usual != b'\t' || count == rows.len());
            is_even.then_some((count, is_usual))
        };
        let mut dialect = match source.text.as_bytes() {
            [b's', b'e', b'p', b'=', mark, b'\n', ..] => with(*mark, 6),
            _ => (b",;|\t".iter().map(|&mark| with(mark, 0)))
                .filter_map(|dialect| Some((evenness(&dialect)?, dialect)))
                .max_by_key(|(evenness, _)| *evenness)
                .map_or(with(usual, 0), |(_, dialect)| dialect),
        };
        // Spreadsheets quote in tables of tabs. Other programs do not, and a quote is just text.
        if dialect.separator == b'\t' && source.text.contains('"') {
            dialect.quoting = dialect.rows(source).flatten().all(|row| row.is_well_quoted);
        }
        dialect
    }

    /// The rows that are not empty.
    pub fn rows<'a>(self, source: &'a Source) -> impl Iterator<Item = Result<Row>> + 'a {
        let text = &source.text[self.start..];
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator)
            .quoting(self.quoting)
            .from_reader(text.as_bytes());
        let mut find_line = source.line_finder();
        let rows = std::iter::from_fn(move || {
            let raw = text
                .get(reader.position().byte() as usize..)?
                .trim_start_matches('\n');
            let offset = source.text.len() - raw.len();
            let (line, mut cells) = (find_line(offset), StringRecord::new());
            match reader.read_record(&mut cells) {
                Ok(false) => None,
                Ok(true) => Some(source.control.reach(offset).map(|()| Row {
                    line,
                    is_well_quoted: !self.quoting || is_well_quoted(raw, &cells),
                    cells,
                })),
                Err(error) => Some(Err(source.error(line, error.to_string()))),
            }
        });
        rows.filter_ok(|row| row.filled() > 0)
    }
}

/// The commonest value, the greater among equals, with its count.
pub fn most_common(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let counts = values.counts().into_iter();
    counts.max_by_key(|&(value, count)| (count, value))
}

/// The csv crate forgives a stray quote, which can swallow many rows. Here the cells must spell
/// the text again.
fn is_well_quoted(mut raw: &str, cells: &StringRecord) -> bool {
    cells.iter().all(|cell| {
        let after = match raw.strip_prefix('"') {
            Some(inside) => (inside.strip_prefix(&cell.replace('"', "\"\"")))
                .and_then(|rest| rest.strip_prefix('"')),
            None => raw.strip_prefix(cell),
        };
        raw = after.and_then(|after| after.get(1..)).unwrap_or_default();
        after.is_some()
    })
}
