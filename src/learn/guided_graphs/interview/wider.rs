//! Drafts that make more than the best one does, where no small graph shows it.
//!
//! The shortest draft is often a little too narrow: it makes every small member, and fails only
//! where several branches meet.

use itertools::Itertools;

use crate::learn::guided_graphs::draft::{Cost, Draft, Generator, PATIENCE, Parser};
use crate::learn::guided_graphs::inquiry::{Inquiry, LARGE};
use crate::learn::guided_graphs::search::widenings;
use crate::learn::guided_graphs::shape::Shape;
use crate::learn::guided_graphs::store::Id;
use crate::model::{Control, Result};

/// Rivals are tried that cost up to this much more than the best draft.
const MARGIN: Cost = 14;
const MOST_RIVALS: usize = 24;
/// Up to this size a suspect makes many graphs of each size, and all are parsed.
const SMALL: usize = 8;
const SMALL_WIDTH: usize = 24;
/// Past it, it makes this many of each size, and this many of the largest are parsed.
const WIDTH: usize = 6;
const TESTS: usize = 6;
/// The work allowed for all suspects of one draft.
const WORK: usize = 20_000_000;

/// The drafts that may be wider than one best draft, and are yet to be compared with it.
pub struct Suspects {
    /// The likeliest last.
    drafts: Vec<Draft>,
    work_left: usize,
}

impl Suspects {
    pub fn of(inquiry: &mut Inquiry, control: &Control) -> Result<Self> {
        let rivals = inquiry
            .rivals(MARGIN, MOST_RIVALS, control)?
            .into_iter()
            .map(|(_, rival)| rival);
        let drafts = widenings(&mut inquiry.store, &inquiry.best)
            .into_iter()
            .interleave(rivals);
        let mut drafts = drafts
            .unique()
            .filter(|draft| *draft != inquiry.best)
            .collect_vec();
        drafts.reverse();
        Ok(Self {
            drafts,
            work_left: WORK,
        })
    }

    /// A small graph that the best draft rejects, from the next suspect that no answer refutes.
    pub fn next_graph(&mut self, inquiry: &mut Inquiry, control: &Control) -> Result<Option<Id>> {
        let counterexamples = inquiry.counterexamples();
        let Inquiry {
            store,
            best,
            habits,
            ..
        } = inquiry;
        let deadline = store.work + self.work_left;
        let keep = |shape: &Shape| habits.allow(shape);
        let mut narrow = Parser::new(store, best, PATIENCE);
        let mut found = None;
        while let Some(wider) = self
            .drafts
            .pop_if(|_| found.is_none() && store.work < deadline)
        {
            control.check()?;
            let mut parser = Parser::new(store, &wider, PATIENCE);
            if counterexamples
                .iter()
                .all(|&graph| parser.rejects(store, graph))
            {
                let mut made = Generator::new(&wider, SMALL_WIDTH, &keep).up_to(store, SMALL);
                let small = made.len();
                let mut generator = Generator::new(&wider, WIDTH, &keep);
                generator.up_to(store, SMALL);
                made.extend(generator.up_to(store, LARGE - 2));
                let mut is_new = |graph: &Id| narrow.rejects(store, *graph);
                let mut tests = made[..small]
                    .iter()
                    .chain(made[small..].iter().rev().take(TESTS));
                if tests.any(&mut is_new) {
                    found = made.into_iter().find(is_new);
                }
            }
        }
        self.work_left = deadline.saturating_sub(store.work);
        Ok(found)
    }
}
