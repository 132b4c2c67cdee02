//! Matching the text beside a position against the items beside a place in the sentence.

use rustc_hash::FxHashSet;

use super::chart::{Chart, Part};
use super::sentence::Sentence;
use crate::model::{Control, Result};
use crate::strings::index::text::Side;

/// The text up to `edge` matches the sentence up to `place`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reach {
    pub edge: u32,
    pub place: u32,
}

/// Everywhere that one walk got to, its origin first.
#[derive(Default)]
pub struct Walk {
    reaches: Vec<Reach>,
    /// For each reach but the origin, the one before it and the step from there.
    steps: Vec<(usize, Part)>,
    seen: FxHashSet<Reach>,
    /// The places and spans that all walks so far have looked at.
    pub work: usize,
}

impl Walk {
    /// Walks to one side, over tokens and shared pieces whose classes have items to match.
    pub fn run(
        &mut self,
        (sentence, chart): (&Sentence, &Chart),
        origin: Reach,
        side: Side,
        control: &Control,
    ) -> Result<()> {
        self.reaches.clear();
        self.reaches.push(origin);
        self.steps.clear();
        self.seen.clear();
        let mut done = 0;
        while let Some(&Reach { edge, place }) = self.reaches.get(done) {
            done += 1;
            self.work += 1;
            if !sentence.may_continue(edge, place, side) {
                continue;
            }
            control.check()?;
            for span in sentence.graph.spans_beside(edge, side) {
                self.work += 1;
                let class = sentence.graph.class(span);
                if span.len > 1 && !class.is_shared() {
                    continue;
                }
                for item in chart.with_end(class, side.opposite(), place) {
                    let (edge, place) = match side {
                        Side::Left => (span.start, chart.items[item as usize].from),
                        Side::Right => (span.end(), chart.items[item as usize].to),
                    };
                    if self.seen.insert(Reach { edge, place }) {
                        let len = span.len;
                        self.reaches.push(Reach { edge, place });
                        self.steps.push((done - 1, Part { item, len }));
                    }
                }
            }
        }
        Ok(())
    }

    pub fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    /// The parts that lead to the reach of this index, outermost first.
    pub fn parts(&self, mut reach: usize) -> impl Iterator<Item = Part> {
        std::iter::from_fn(move || {
            let (before, part) = self.steps[reach.checked_sub(1)?];
            reach = before;
            Some(part)
        })
    }
}
