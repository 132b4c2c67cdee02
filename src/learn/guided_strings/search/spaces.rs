//! Finding where white space may stand, once the rules are known.

use itertools::Itertools;

use super::Search;
use super::explore::cuts;
use crate::learn::guided_strings::lexicon::{Place, Prober};
use crate::learn::guided_strings::rules::Part;
use crate::model::Result;

impl Search<'_, '_> {
    /// Tries a space between each two slots of each rule, and at the ends of a sentence.
    pub(super) fn probe_spaces(&mut self) -> Result<()> {
        let state = &mut *self.state;
        if !state.lexicon.has_layout() || !self.teacher.is_available() {
            return Ok(());
        }
        let mut places = Vec::new();
        for (nth, tree) in state.bases().iter().enumerate() {
            let token = |at: usize| tree.sentence.get(at).copied().unwrap_or(Part::NOTHING);
            let cuts = cuts(tree);
            let skipped = usize::from(nth > 0);
            for &at in &cuts[skipped..cuts.len() - skipped] {
                let (text, span) = state.lexicon.spell(&tree.sentence, at..at, 0);
                places.push(((token(at.wrapping_sub(1)), token(at)), text, span));
            }
        }
        let places = places.iter().unique_by(|(pair, ..)| pair);
        let places = places.map(|(pair, text, span)| (*pair, Place::new(text, span.clone())));
        let mut prober = Prober::new(self.record, self.teacher);
        state
            .lexicon
            .probe_layout(&places.collect_vec(), &mut prober)
    }
}
