//! Whether a context takes a piece: settled by the scope, known already, or asked.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::{Cell, Table, at_most};
use crate::graphs::{Fragment, FragmentKey, GraphGrammar};
use crate::learn::{Question, Teacher};
use crate::model::{Control, Result};

/// Each answer is kept with its graph, in about a kilobyte.
const MOST_QUESTIONS: usize = 1_000_000;

/// The teacher's answers again, under keys that cost no [`Graph`](crate::graphs::Graph).
pub(super) type Known = FxHashMap<FragmentKey, Cell>;

pub(super) enum Foresight {
    Settled(Cell),
    Open(FragmentKey),
}

pub(super) struct Examiner<'a> {
    pub(super) scope: &'a Scope,
    pub(super) known: &'a mut Known,
    pub(super) teacher: &'a mut dyn Teacher<GraphGrammar>,
    /// Set when a question goes unanswered and no later one will fare better.
    pub(super) starved: bool,
}

impl Examiner<'_> {
    pub(super) fn control(&self) -> Control {
        self.teacher.control().clone()
    }

    pub(super) fn show(&mut self, table: &Table) -> Result<()> {
        self.teacher.show_table(table)
    }

    /// Fails if this many more questions would be too many.
    pub(super) fn check_questions(&self, more: usize) -> Result<()> {
        at_most(self.known.len() + more, MOST_QUESTIONS, "questions")
    }

    pub(super) fn foresee(&self, context: &Fragment, piece: &Fragment) -> Foresight {
        if context.rank != piece.rank {
            return Foresight::Settled(Cell::Unfit);
        }
        let graph = context.glue(piece);
        if !self.scope.allows(&graph) {
            return Foresight::Settled(Cell::RuledOut);
        }
        let key = graph.key();
        self.known
            .get(&key)
            .map_or(Foresight::Open(key), |&cell| Foresight::Settled(cell))
    }

    /// The cell for a piece in each of these rows. What is open is asked in one batch.
    pub(super) fn takes(
        &mut self,
        table: &Table,
        rows: &[usize],
        piece: &Fragment,
        reason: impl Fn(usize) -> String,
    ) -> Result<Vec<Cell>> {
        let (mut cells, mut open, mut questions) =
            (Vec::with_capacity(rows.len()), Vec::new(), Vec::new());
        for &row in rows {
            let context = &table.context(row).fragment;
            match self.foresee(context, piece) {
                Foresight::Settled(cell) => cells.push(cell),
                Foresight::Open(key) => {
                    open.push((cells.len(), key));
                    cells.push(Cell::Unanswered);
                    let sample = context.glue(piece).to_graph(table.alphabet());
                    questions.push(Question {
                        sample,
                        mark: context.seam(piece),
                        reason: reason(row).into(),
                    });
                }
            }
        }
        if questions.is_empty() || self.starved {
            return Ok(cells);
        }
        self.check_questions(questions.len())?;
        for ((at, key), answer) in open.into_iter().zip_eq(self.teacher.ask(&questions)?) {
            match answer {
                Some(member) => cells[at] = if member { Cell::Yes } else { Cell::No },
                None => self.starved |= !self.teacher.is_available(),
            }
            self.known.insert(key, cells[at]);
        }
        Ok(cells)
    }
}
