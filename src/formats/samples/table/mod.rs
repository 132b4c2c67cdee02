//! CSV and TSV: one column holds the samples, as strings or as molecules in SMILES.

mod rows;
mod survey;

use super::set::Weight;
use super::source::excerpt;
use super::{SampleSet, Samples, Source, smiles};
use crate::model::Result;
use rows::{Dialect, Row, SURVEYED};
use survey::Survey;

/// Reads a table whose separator is likely to be `usual`. The samples are molecules if
/// `molecules` says so, or if the column's heading does.
pub(super) fn read(source: &Source, usual: u8, molecules: bool) -> Result<Samples> {
    let dialect = Dialect::detect(source, usual);
    let first: Vec<Row> = dialect.rows(source).take(SURVEYED).collect::<Result<_>>()?;
    if first.is_empty() {
        return Ok(Samples::Strings(SampleSet::new(source.name)));
    }
    let survey = Survey::new(source, &first);
    let table = Table {
        column: survey.column(molecules)?,
        source,
        dialect,
        survey,
    };
    if molecules || table.survey.holds_smiles(table.column) {
        // A molecule with no name of its own goes by its SMILES.
        let names = table.survey.names().into_iter().chain([table.column]);
        table
            .collect(&names.collect::<Vec<_>>(), smiles::parse)
            .map(Samples::Graphs)
    } else {
        table
            .collect(&[], |cell| Ok(cell.to_owned()))
            .map(Samples::Strings)
    }
}

struct Table<'a> {
    source: &'a Source<'a>,
    dialect: Dialect,
    survey: Survey<'a>,
    column: usize,
}

impl Table<'_> {
    fn collect<S: Weight>(
        &self,
        names: &[usize],
        parse: impl Fn(&str) -> Result<S, String>,
    ) -> Result<SampleSet<S>> {
        let Survey { header, titles, .. } = self.survey;
        let mut set = SampleSet::new(self.source.name);
        if self.survey.is_surprising(self.column) {
            let (file, number) = (self.source.name, self.column + 1);
            let note = format!("{file}: column {number} is read; --column chooses another");
            set.notes.push(note);
        }
        for (at, row) in self.dialect.rows(self.source).enumerate() {
            let row = row?;
            let note = |note: &str| self.source.note(row.line, note);
            let is_header = header.is_some_and(|header| header.cells().eq(row.cells()));
            if !row.is_well_quoted {
                let cause = "a quote that opens a cell does not close it; a quote inside is `\"\"`";
                set.reject(row.line, cause)?;
            } else if at < titles.len() {
                set.notes.push(note("read as a title above the table"));
            } else if at == titles.len() && is_header {
                let heading = excerpt(row.cell(self.column));
                let guess =
                    format!("{heading} is read as a heading; if it is a sample, pass --header no");
                set.notes
                    .extend(Some(note(&guess)).filter(|_| self.survey.is_guess));
            } else if is_header && row.filled() > 1 {
                set.notes.push(note("read as the header again"));
            } else {
                let name = names
                    .iter()
                    .map(|&at| row.cell(at))
                    .find(|name| !name.is_empty());
                set.push_parsed(row.line, name, self.cell(&row).and_then(&parse))?;
            }
        }
        Ok(set)
    }

    fn cell<'r>(&self, row: &'r Row) -> Result<&'r str, String> {
        let (width, found) = (self.survey.width, row.reach());
        match row.cell(self.column) {
            _ if found > width => Err(format!(
                "this row has {found} cells, and the table {width}; \
                 a cell that holds the separator needs quotes"
            )),
            "" => Err(format!("the cell in column {} is empty", self.column + 1)),
            cell => Ok(cell),
        }
    }
}
