//! CoNLL-U, the format of Universal Dependencies: a word a line, a blank line after a sentence.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::set::Weight;
use super::source::excerpt;
use super::{SampleSet, Source};
use crate::graphs::Graph;
use crate::model::{Place, Result};
use crate::strings::Tokens;

const COLUMNS: [&str; 10] = [
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC",
];
pub(super) const FORM: usize = 1;
pub(super) const UPOS: usize = 3;
const HEAD: usize = 6;
const DEPREL: usize = 7;

struct Word<'a> {
    line: usize,
    fields: [&'a str; COLUMNS.len()],
}

/// A line, and what is wrong with it.
type Fault = (usize, String);

/// Each sentence as the words of one column.
pub(super) fn read_strings(source: &Source, default: usize) -> Result<SampleSet<String>> {
    let column = column(source, default)?;
    let mut spaced = None;
    let mut set = read(source, false, |words| {
        let tokens = words.iter().map(|word| {
            let token = word.value(column)?;
            if token.contains(char::is_whitespace) {
                spaced.get_or_insert(word.line);
            }
            Ok(token.split_whitespace().join("_"))
        });
        tokens.process_results(|mut tokens| tokens.join(" "))
    })?;
    set.tokens = Some(Tokens::Words);
    let note = "a space inside a word is read as `_`, here and further on";
    set.notes.extend(spaced.map(|line| source.note(line, note)));
    Ok(set)
}

/// Each sentence as a tree, with an arrow from each head to its dependents.
pub(super) fn read_trees(source: &Source) -> Result<SampleSet<Graph>> {
    let column = column(source, UPOS)?;
    read(source, true, |words| {
        let mut tree = Graph::new(true);
        for word in words {
            tree.add_vertex(word.value(column)?);
        }
        // Word 0 is the root's head.
        let mut joined = UnionFind::new(words.len() + 1);
        let mut has_root = false;
        for (id, word) in (1..).zip(words) {
            let fault = |cause| {
                (
                    word.line,
                    format!("HEAD {} {cause}", excerpt(word.fields[HEAD])),
                )
            };
            let head = word.fields[HEAD]
                .parse()
                .ok()
                .filter(|&head| head <= words.len());
            let head = head.ok_or_else(|| fault("is no word of this sentence"))?;
            if !joined.union(id, head) {
                return Err(fault("closes a cycle"));
            } else if head > 0 {
                tree.add_edge(head - 1, id - 1, word.value(DEPREL).unwrap_or(""));
            } else if std::mem::replace(&mut has_root, true) {
                return Err(fault("makes a second root"));
            }
        }
        Ok(tree)
    })
}

impl Word<'_> {
    fn value(&self, column: usize) -> Result<&str, Fault> {
        match self.fields[column] {
            "_" if column >= UPOS => Err(format!("this word has no {}", COLUMNS[column])),
            "" => Err(format!("the field {} is empty", COLUMNS[column])),
            value => Ok(value),
        }
        .map_err(|cause| (self.line, cause))
    }
}

fn column(source: &Source, default: usize) -> Result<usize> {
    let Some(wanted) = &source.options.column else {
        return Ok(default);
    };
    let is_wanted =
        |&at: &usize| COLUMNS[at].eq_ignore_ascii_case(wanted) || wanted.parse() == Ok(at + 1);
    (0..COLUMNS.len()).find(is_wanted).ok_or_else(|| {
        let (wanted, all) = (excerpt(wanted), COLUMNS.join(", "));
        Place::file(source.name).error(format!("no column {wanted}; CoNLL-U has {all}"))
    })
}

fn read<S: Weight>(
    source: &Source,
    named: bool,
    mut convert: impl FnMut(&[Word]) -> Result<S, Fault>,
) -> Result<SampleSet<S>> {
    let mut set = SampleSet::new(source.name);
    let mut lines = source.lines().peekable();
    while let Some(first) = lines.next() {
        let mut block = vec![first?];
        let follows = |line: &Result<(usize, &str)>, last: usize| {
            line.as_ref().is_ok_and(|(number, _)| *number == last + 1)
        };
        while let Some(line) = lines.next_if(|line| follows(line, block[block.len() - 1].0)) {
            block.push(line?);
        }
        let (comments, rows): (Vec<_>, Vec<_>) = block
            .iter()
            .partition(|(_, line)| line.trim_start().starts_with('#'));
        let name = comments.iter().find_map(|(_, comment)| {
            let (key, value) = comment.split_once('=')?;
            (named && key.trim_matches(['#', ' ']) == "sent_id").then(|| value.trim())
        });
        if !rows.is_empty() {
            match words(&rows).and_then(|words| convert(&words)) {
                Ok(sample) => set.push(block[0].0, name, sample)?,
                Err((line, cause)) => set.reject(line, cause)?,
            }
        }
    }
    Ok(set)
}

/// The words of a sentence. Multiword tokens (`3-4`) and empty nodes (`5.1`) are not words.
fn words<'a>(rows: &[(usize, &'a str)]) -> Result<Vec<Word<'a>>, Fault> {
    let mut words = Vec::new();
    for &(line, row) in rows {
        let fields = row.trim().split('\t').map(str::trim).collect_vec();
        let fields: [&str; COLUMNS.len()] = fields.try_into().map_err(|fields: Vec<_>| {
            (
                line,
                format!(
                    "expected 10 fields with tabs between them, found {}",
                    fields.len()
                ),
            )
        })?;
        let is_number = |text: &str| text.parse::<usize>().is_ok();
        let parts = fields[0].split_once(['-', '.']);
        if parts.is_some_and(|(first, second)| is_number(first) && is_number(second)) {
            continue;
        }
        let expected = words.len() + 1;
        if fields[0].parse() != Ok(expected) {
            let found = excerpt(fields[0]);
            let rule = "words count from 1, and a blank line ends a sentence";
            return Err((
                line,
                format!("expected the ID {expected}, found {found}: {rule}"),
            ));
        }
        words.push(Word { line, fields });
    }
    match words.is_empty() {
        true => Err((rows[0].0, "this sentence has no word".to_owned())),
        false => Ok(words),
    }
}
