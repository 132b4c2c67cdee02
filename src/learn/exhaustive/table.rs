//! The contexts F, the pieces K, and the answers between them.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::at_most;
use super::examiner::{Examiner, Foresight};
use crate::graphs::{Alphabet, Cut, Fragment, FragmentKey, Graph};
use crate::model::Result;

const MOST_FRAGMENTS: usize = 20_000;
const MOST_CELLS: usize = 20_000_000;

/// Whether a context takes a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Not yet asked.
    Open,
    /// It does.
    Yes,
    /// It does not.
    No,
    /// A no without asking: the degree is too high, or there is a loop or a parallel edge.
    RuledOut,
    /// No answer could be had. It counts as a no.
    Unanswered,
    /// Their ranks differ.
    Unfit,
}

/// A context of F, or a piece of K.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The fragment. Its labels are in the table's [`alphabet`](Table::alphabet).
    pub fragment: Fragment,
    /// The index of the first sample that has it.
    pub sample: usize,
    /// The number of edges in that sample.
    pub sample_edges: usize,
}

type Entries = IndexMap<FragmentKey, Entry, FxBuildHasher>;
/// Rows and columns, grouped by their graph.
type OpenCells = IndexMap<FragmentKey, Vec<(usize, usize)>, FxBuildHasher>;

/// The exhaustive learner's state, as plain data. A clone shares nearly all of it.
///
/// Row 0 is the empty context. Rows and columns are only added, until a default such as the
/// degree grows and the table starts again.
#[derive(Clone, Debug, Default)]
pub struct Table {
    alphabet: Arc<Alphabet>,
    contexts: Arc<Entries>,
    pieces: Arc<Entries>,
    rows: Vec<Arc<Vec<Cell>>>,
    open: usize,
    current: Option<(usize, usize)>,
}

impl Table {
    /// The size of F.
    pub fn context_count(&self) -> usize {
        self.contexts.len()
    }

    /// The size of K.
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// The context of a row.
    pub fn context(&self, row: usize) -> &Entry {
        &self.contexts[row]
    }

    /// The piece of a column.
    pub fn piece(&self, column: usize) -> &Entry {
        &self.pieces[column]
    }

    /// The name of a row's nonterminal: `S`, `F1`, `F2`, …
    pub fn context_name(row: usize) -> String {
        match row {
            0 => "S".into(),
            _ => format!("F{row}"),
        }
    }

    /// The name of a column: `K1`, `K2`, …
    pub fn piece_name(column: usize) -> String {
        format!("K{}", column + 1)
    }

    /// The labels of the fragments.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// One cell for each piece.
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.rows[row]
    }

    /// The graph that a cell is about, and where its piece lies. `None` if their ranks differ.
    pub fn glued(&self, row: usize, column: usize) -> Option<(Graph, Cut)> {
        let (context, piece) = (&self.context(row).fragment, &self.piece(column).fragment);
        (context.rank == piece.rank).then(|| {
            (
                context.glue(piece).to_graph(&self.alphabet),
                context.seam(piece),
            )
        })
    }

    /// The number of open cells. One answer can close several. Once there are none, the rule
    /// tests follow, which may ask more.
    pub fn open_cells(&self) -> usize {
        self.open
    }

    /// The row and column of the question being asked; `None` during rule tests.
    pub fn current(&self) -> Option<(usize, usize)> {
        self.current
    }

    pub(super) fn new(alphabet: Arc<Alphabet>) -> Self {
        Self {
            alphabet,
            ..Self::default()
        }
    }

    /// The row of a context with its ports in another order.
    pub(super) fn turned(&self, row: usize, order: &[usize]) -> usize {
        let context = &self.context(row).fragment;
        let vertices = order
            .iter()
            .copied()
            .chain(context.rank..context.labels.len());
        let turned = context.renumbered(&Vec::from_iter(vertices.map(|vertex| vertex as u32)));
        self.contexts.get_index_of(&turned.key()).unwrap_or(row)
    }

    /// Takes contexts of a sample into F.
    pub(super) fn context_adder(
        &mut self,
        index: usize,
        sample: &Fragment,
    ) -> impl FnMut(Fragment) -> Result<()> {
        adder(&mut self.contexts, index, sample)
    }

    /// Takes pieces of a sample into K.
    pub(super) fn piece_adder(
        &mut self,
        index: usize,
        sample: &Fragment,
    ) -> impl FnMut(Fragment) -> Result<()> {
        adder(&mut self.pieces, index, sample)
    }

    /// Gives each new row and column its cells, and then asks about the open ones.
    pub(super) fn fill(&mut self, examiner: &mut Examiner) -> Result<()> {
        let questions = self.extend(examiner)?;
        let control = examiner.control();
        control.begin("filling the table", questions.len());
        for (done, cells) in questions.values().enumerate() {
            control.reach(done)?;
            let (row, column) = cells[0];
            self.current = Some((row, column));
            examiner.show(self)?;
            let reason = |_| self.reason(row, column);
            let answer = examiner.takes(self, &[row], &self.piece(column).fragment, reason)?[0];
            for &(row, column) in cells {
                Arc::make_mut(&mut self.rows[row])[column] = answer;
            }
            self.open -= cells.len();
        }
        self.current = None;
        examiner.show(self)
    }

    /// Gives the table its new cells, and returns the open ones.
    fn extend(&mut self, examiner: &Examiner) -> Result<OpenCells> {
        at_most(
            self.contexts.len() * self.pieces.len(),
            MOST_CELLS,
            "cells in its table",
        )?;
        let (mut questions, control) = (OpenCells::default(), examiner.control());
        control.begin("laying out the table", self.contexts.len());
        self.rows.resize(self.contexts.len(), Arc::default());
        for (row, (cells, context)) in self.rows.iter_mut().zip(self.contexts.values()).enumerate()
        {
            let cells = Arc::make_mut(cells);
            for (column, piece) in self.pieces.values().enumerate().skip(cells.len()) {
                control.reach(row)?;
                cells.push(match examiner.foresee(&context.fragment, &piece.fragment) {
                    Foresight::Settled(cell) => cell,
                    Foresight::Open(key) => {
                        questions.entry(key).or_default().push((row, column));
                        self.open += 1;
                        Cell::Open
                    }
                });
            }
            examiner.check_questions(questions.len())?;
        }
        Ok(questions)
    }

    fn reason(&self, row: usize, column: usize) -> String {
        let (context, piece) = (Self::context_name(row), Self::piece_name(column));
        format!(
            "The context {context} is {}. The piece {piece} is {}. They have not been tried together.\n\
             Yes: the piece may stand in this context.\n\
             No: a rule that would put it there is dropped.",
            self.context(row).origin(),
            self.piece(column).origin(),
        )
    }
}

impl Entry {
    /// Such as `4 of the 7 edges of sample 2`.
    pub(super) fn origin(&self) -> String {
        let (edges, sample) = (self.fragment.links.len(), self.sample + 1);
        match (edges, self.fragment.labels.len()) {
            (_, 0) => "empty".into(),
            (0, 1) => "a single vertex".into(),
            (0, size) => format!("{size} vertices with no edge"),
            _ if edges == self.sample_edges => format!("all of sample {sample}"),
            _ => format!(
                "{edges} of the {} edges of sample {sample}",
                self.sample_edges
            ),
        }
    }
}

/// Adds fragments of one sample, each once up to isomorphism.
fn adder(
    entries: &mut Arc<Entries>,
    index: usize,
    sample: &Fragment,
) -> impl FnMut(Fragment) -> Result<()> {
    let entries = Arc::make_mut(entries);
    move |fragment: Fragment| {
        entries.entry(fragment.key()).or_insert_with(|| Entry {
            fragment: fragment.in_reading_order(),
            sample: index,
            sample_edges: sample.links.len(),
        });
        at_most(entries.len(), MOST_FRAGMENTS, "fragments")
    }
}
